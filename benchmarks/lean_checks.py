"""Formalist's Lean session against the usual way, side by side on one file of a built Lake project.

    python benchmarks/lean_checks.py batteries/Batteries/Data/List/Lemmas.lean

Candidates stand at the end of the file, where an edit costs Lean's own server the least.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable
from pathlib import Path
from statistics import median

from leanclient.aio import AsyncLeanLSPClient

from formalist.actions.formalize import formalize
from formalist.provers.lean.project import project_root
from formalist.provers.lean.prover import LeanProver
from formalist.provers.lean.toolchain import find_toolchain
from formalist.statement.source import Document

CANDIDATES = 50
ROUNDS = 9
DOCSTRING = "\n/-- The sum of two odd integers is even. -/\n"
SHAPES = (
    "(m n : Int) (hm : m % 2 = 1) (hn : n % 2 = 1) : (m + n + {}) % 2 = 0",
    "(a b : Nat) (h : a ∣ b) : a ≤ b + {}",
    "(xs ys : List Nat) : (xs ++ ys).length ≤ xs.length + ys.length + {}",
    "(n : Nat) : ∃ k, n * (n + 1) = 2 * k + {}",
    "(n : Nat) : n + {} = []",
)


async def seconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


class Usual:
    """leanclient as it comes, on Lean's own server."""

    def __init__(self, client: AsyncLeanLSPClient, file: Path) -> None:
        self._client, self._path = client, str(file)

    async def accepts(self, text: str) -> bool:
        await self._client.open(self._path, text)
        return not (await self._client.diagnostics(self._path)).has_errors


async def compare(usual: Usual, lean: LeanProver, file: Path, source: str) -> None:
    def diagnostics(text: str) -> Awaitable[object]:
        return lean.diagnostics(Document(file, text), lambda _: None)

    opening = [await seconds(usual.accepts(source)), await seconds(diagnostics(source))]

    document = Document(file, source + DOCSTRING)
    comment = lean.scanner.comments(document)[-1]
    place = await lean.place(document, comment)
    signatures = [SHAPES[i % len(SHAPES)].format(i) for i in range(CANDIDATES)]
    drafts = [place.site.draft("candidate", signature) for signature in signatures]
    start = time.perf_counter()
    accepted = [await usual.accepts(document.edited(draft.edits).text) for draft in drafts]
    one_by_one = time.perf_counter() - start
    if accepted != [verdict.status == "elaborates" for verdict in await place.check(drafts)]:
        sys.exit("The verdicts differ. Does the file have errors of its own?")
    batched = median([await seconds(place.check(drafts)) for _ in range(ROUNDS)])

    edits = [document.edited(draft.edits).text for draft in drafts[:ROUNDS]]
    trips = [(await seconds(usual.accepts(text)), await seconds(diagnostics(text))) for text in edits]
    own, relayed = map(median, zip(*trips, strict=True))

    async def quick_fix(number: int) -> None:
        """On a snapshot that Lean has not seen."""
        typed = Document(file, source + "\n" * number + DOCSTRING)
        if not (await formalize(lean, typed, lean.scanner.comments(typed)[-1])).settled:
            sys.exit("The quick fix offered nothing.")

    fix = median([await seconds(quick_fix(number)) for number in range(ROUNDS)])

    print(f"{file.name}, {source.count(chr(10))} lines; {sum(accepted)} of {CANDIDATES} candidates elaborate")
    print(f"{'':36}{'usual':>11}{'Formalist':>11}{'speed-up':>10}")
    for label, theirs, ours in (
        (f"{CANDIDATES} candidates", one_by_one, batched),
        ("diagnostics on opening", *opening),
        ("diagnostics after an edit", own, relayed),
        ("quick fix, against one such edit", own, fix),
    ):
        print(f"{label:36}{1000 * theirs:8.0f} ms{1000 * ours:8.0f} ms{theirs / ours:9.2f}×")


async def main(file: Path, source: str) -> None:
    root = project_root(file.parent)
    lake = (await find_toolchain(root)).folder / "lake"
    client = AsyncLeanLSPClient(
        str(root), server_command=[str(lake), "serve", "--", "-Dserver.reportDelayMs=0"]
    )
    lean = LeanProver()
    try:
        # Both servers are started, and the plugin is built, before any clock is.
        await client.start()
        await lean.diagnostics(Document(root / "WarmUp.lean", ""), lambda _: None)
        await compare(Usual(client, file), lean, file, source)
    finally:
        await lean.close()
        await client.close()


if __name__ == "__main__":
    path = Path(sys.argv[1]).resolve()
    asyncio.run(main(path, path.read_text("utf-8")))
