"""Read-back on real code: how many declarations get prose, and what that costs beside the prover's own work.

    python benchmarks/read_back.py batteries/Batteries --declarations 400 --seed 1 [--show]

Files are drawn at random from the folders until there are enough declarations. Those that the prover
itself rejects are passed over.
"""

import argparse
import asyncio
import random
import time
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.explain import read_back
from formalist.provers.protocols import Prover
from formalist.provers.registry import Provers, language_of
from formalist.statement.source import Document, FormalistError
from formalist.statement.terms import Verbatim, subterms

MOST_LINES = 600


@dataclass
class Tally:
    files: int = 0
    declarations: int = 0
    said: int = 0
    without_code: int = 0
    with_verbatim: int = 0
    checking: float = 0
    inspecting: float = 0


async def measure(prover: Prover, document: Document, tally: Tally, show: bool) -> None:
    start = time.perf_counter()
    diagnostics = await prover.diagnostics(document, lambda _: None)
    checked = time.perf_counter()
    if any(each.severity == "error" for each in diagnostics):
        raise FormalistError("the prover rejects it")
    found = await prover.inspector.elaborated(document)
    tally.checking += checked - start
    tally.inspecting += time.perf_counter() - checked
    headings = prover.inspector.headings(document)
    tally.files += 1
    tally.declarations += len(headings)
    for heading in {each.name_span for each in headings} - {each.name_span for each in found}:
        print(f"MISSING {document.path}: {heading.of(document.text)}")
    for declaration in found:
        try:
            text = read_back(document.path, declaration)
        except Exception as error:
            print(f"ERROR {document.path}: {declaration.name}: {error!r}")
            continue
        parts = subterms(declaration.statement.as_term())
        tally.said += 1
        tally.without_code += "`" not in text
        tally.with_verbatim += any(isinstance(part, Verbatim) and part.text != "⋯" for part in parts)
        if show:
            print(f"{declaration.name}{declaration.signature_span.of(document.text)}\n  ⟶ {text}")


async def main(files: list[Path], wanted: int, show: bool) -> None:
    tally = Tally()
    async with aclosing(Provers()) as provers:
        for path in files:
            language = language_of(path)
            if language is None or tally.declarations >= wanted:
                continue
            prover, document = provers.of(language), Document(path, path.read_text("utf-8"))
            if document.text.count("\n") <= MOST_LINES and prover.inspector.headings(document):
                try:
                    await measure(prover, document, tally, show)
                except FormalistError as error:
                    print(f"passed over {path}: {error}")
                await prover.release(document)
    print(f"{tally.declarations} declarations in {tally.files} files")
    print(f"  said without an error        {tally.said:6}")
    print(f"  with no code in the prose    {tally.without_code:6}")
    print(f"  with a part kept verbatim    {tally.with_verbatim:6}")
    print(f"  checking {tally.checking:.1f} s, inspecting {tally.inspecting:.1f} s more", end=" ")
    print(f"({tally.inspecting / tally.checking:.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--declarations", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each read-back")
    options = parser.parse_args()
    drawn = sorted(
        file.resolve() for path in options.paths for file in (path, *path.rglob("*")) if file.is_file()
    )
    random.Random(options.seed).shuffle(drawn)
    asyncio.run(main(drawn, options.declarations, options.show))
