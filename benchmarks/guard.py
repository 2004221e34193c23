"""How much real text the guards refuse: the signatures and proofs of the theorems in real files.

    python benchmarks/guard.py batteries/Batteries/Data/List aesop/AesopTest/List.lean agda-stdlib/src

Each argument is a project, a folder or a file. Lean text is vetted where it stands, so a file whose imports
are not built is passed over. A tactic that spans several lines counts as all of them.
"""

import asyncio
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from formalist.provers.agda.guard import objection
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.surroundings import stated
from formalist.provers.lean import keywords
from formalist.provers.lean.errors import ImportsFailed
from formalist.provers.lean.guard import LeanGuard
from formalist.provers.lean.outline import Command, Outline, outline
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.lean.surroundings import before_proof
from formalist.statement.source import Document, Edit, Span

ENOUGH = 1_500
"""Of signatures and of tactic lines, from one argument."""


@dataclass
class Tally:
    count: int = 0
    refused: Counter[str] = field(default_factory=Counter)

    def add(self, text: str, reason: str | None, weight: int = 1) -> None:
        self.count += weight
        if reason:
            self.refused[f"{reason[:70]}  ←  {' '.join(text.split())[:70]}"] += weight


def pieces(text: str, cut: Outline, theorem: Command) -> tuple[str, list[str]]:
    """Its signature, and the outermost tactics of its proof."""
    head = before_proof(cut, theorem)
    start = [token.text for token in head].index(theorem.keyword) + (theorem.keyword != "example")
    signature = re.sub(r"^\.\{[^}]*\}", "", text[head[start].end : head[-1].end])
    proof = theorem.tokens[len(head) :]
    if [token.text for token in proof[:2]] != [":=", "by"] or len(proof) < 3:
        return signature, []
    block = " " * proof[2].column + text[proof[2].start : proof[-1].end]
    block = re.split(r"\n\s*(?:termination_by|decreasing_by|where)\b", block)[0]
    if not proof[2].breaks:
        return signature, [block]
    return signature, re.split(r"(?<! in)\n+(?=[^\s|<-])(?!with|then|else|_ )", dedent(block))


async def vet_lean(session: Session, document: Document, signatures: Tally, tactics: Tally) -> None:
    cut = outline(document.text)
    theorems = [each for each in cut.commands if each.keyword in keywords.THEOREMS]
    # Theorems add no syntax, so Lean is spared checking them.
    rest = document.edited(Edit(each.span, " " * len(each.span.of(document.text))) for each in theorems)
    for theorem in theorems:
        start = theorem.span.start
        opens = tuple(
            text for span in theorem.preamble if (text := span.of(document.text)).startswith("open")
        )
        guard = LeanGuard(session, Site(rest, Span(start, start), "", prefixes=opens))
        signature, steps = pieces(document.text, cut, theorem)
        namespace = "".join(
            re.findall(rf"{theorem.keyword} (?!_root_)(\S+)\.[^\s.{{]", theorem.span.of(document.text))[:1]
        )
        signatures.add(signature, *await guard.vet("signature", [signature], namespace))
        for step, reason in zip(steps, await guard.vet("tactic", steps, namespace), strict=True):
            tactics.add(step, reason, sum(bool(line.strip()) for line in step.split("\n")))
    await session.release(document)


def documents(path: Path) -> Iterator[Document]:
    for file in [path] if path.is_file() else sorted(path.rglob("*")):
        if file.suffix in (".lean", ".agda") and ".lake" not in file.parts:
            yield Document(file, file.read_text("utf-8"))


def agda_signatures(document: Document) -> Iterator[str]:
    for item in stated(outline_of(document)):
        if item.kind == "signature":
            yield document.text[item.head[len(item.names)].span.start : item.span.end]


async def measure(path: Path) -> dict[str, Tally]:
    signatures, tactics, session = Tally(), Tally(), Session()
    try:
        for document in documents(path):
            if document.path.suffix == ".agda":
                for signature in agda_signatures(document):
                    signatures.add(signature, objection(signature, "signature"))
            elif min(signatures.count, tactics.count) < ENOUGH:
                try:
                    await vet_lean(session, document, signatures, tactics)
                except ImportsFailed:
                    print(f"passed over {document.path}", file=sys.stderr)
    finally:
        await session.close()
    return {"signatures": signatures, "tactic lines": tactics}


async def main(paths: list[Path]) -> None:
    for path in paths:
        for kind, tally in (await measure(path)).items():
            if tally.count:
                refused, share = tally.refused.total(), tally.refused.total() / tally.count
                print(f"{path.name:28} {kind:13} {tally.count:6} refused {refused:4} {share:7.2%}")
                for reason, count in tally.refused.most_common(12):
                    print(f"  {count:4}  {reason}")


if __name__ == "__main__":
    asyncio.run(main([Path(argument).resolve() for argument in sys.argv[1:]]))
