"""The configured model on UniGeo and on library_statements.toml, by clause and directly; and our overhead.

    python -m benchmarks.model_translation                 the overhead, on a scripted endpoint
    python -m benchmarks.model_translation DATA            the model; Agda needs standard-library

Direct translation has the same context, checks and repairs, but the whole text is its one clause.
Each result goes to standard error, to be read.
"""

import argparse
import asyncio
import sys
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks import figures, unigeo
from formalist.actions.formalize import formalize, workplace
from formalist.lab.scoring import stated
from formalist.model.client import Endpoint, Model, connect
from formalist.model.configuration import model_settings
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.lean.prover import LeanProver
from formalist.provers.protocols import Prover
from formalist.reasoning.equivalence import alike, equivalent
from formalist.reasoning.translation.candidates import Candidate, Workplace, automation
from formalist.reasoning.translation.outline import Outline, Part
from formalist.reasoning.translation.quotes import sentences
from formalist.reasoning.translation.translator import Declined, Translator
from formalist.statement.source import Document, Span
from formalist.statement.tree import Statement
from tests.model.endpoint import ScriptedEndpoint

UNIGEO_CASES = 20
ROUNDS = 15
COLUMNS = (
    *("cases", "elaborate", "first try", "equivalent", "same figure", "but order", "same claim"),
    *("use learned", "no reference", "calls", "tokens"),
)
"""`same figure` is as `figures.py` compares; `but order` also overlooks where points lie in the figure."""
Table = dict[str, Counter[str]]


async def by_clause(at: Workplace, model: Model) -> Candidate:
    return await Translator(at, model).run()


async def directly(at: Workplace, model: Model) -> Candidate:
    prose = at.comment.prose
    whole = Part("conclusion", "the whole statement, as one closed proposition", Span(0, len(prose)), "model")
    return await Translator(at, model).translated(Outline((whole,)), [s.of(prose) for s in sentences(prose)])


STRATEGIES: dict[str, tuple[Callable[[Workplace, Model], Awaitable[Candidate]], int]] = {
    "by clause": (by_clause, 2),
    "directly": (directly, 1),
}
"""With the calls that each takes when nothing needs repair."""


async def score(at: Workplace, reference: str, strategy: str, endpoint: Endpoint) -> Counter[str]:
    (translate, least), model = STRATEGIES[strategy], endpoint.model()
    try:
        found = await translate(at, model)
        shown = found.draft.text if found.draft else found.verdict.message
    except Declined as reason:
        found, shown = None, str(reason)
    calls = model.usage.calls + model.usage.cached
    marks = Counter({"cases": 1, "calls": calls, "tokens": model.usage.tokens})
    if found and found.draft and found.elaborated:
        ours = (await at.prover.inspector.expanded(at.snapshot_with(found.draft), found.elaborated)).statement
        likeness, differences = await compared(ours, await stated(reference, at), at)
        marks.update(likeness | {"use learned": ours != found.elaborated.statement})
        shown += differences
    if found and found.verdict.status == "elaborates":
        marks.update({"elaborate": 1, "first try": calls <= least})
    print(
        f"\n[{at.document.path.name}, {strategy}] {at.comment.prose.strip()}\n{shown}\n{dict(+marks)}",
        file=sys.stderr,
    )
    return marks


async def compared(ours: Statement, wanted: Candidate, at: Workplace) -> tuple[dict[str, int], str]:
    """UniGeo's references also state what only the diagram shows, so conclusions are compared alone too."""
    if not wanted.elaborated:
        return {"no reference": 1}, ""
    theirs, prove = wanted.elaborated.statement, automation(wanted, at)
    if not at.document.text.startswith(unigeo.HEADER):
        same = await equivalent(ours, theirs, prove)
        return {"equivalent": same, "same claim": same or alike(_claim(ours), _claim(theirs))}, ""
    same = await equivalent(unigeo.up_to_symmetry(ours), unigeo.up_to_symmetry(theirs), prove)
    said, meant = figures.facts_of(ours), figures.facts_of(theirs)
    claim, different = same or said.conclusions == meant.conclusions, said.premises ^ meant.premises
    marks = {
        "equivalent": same,
        "same figure": same or (claim and not different),
        "but order": same or (claim and all(fact.startswith(figures.ORDER) for fact in different)),
        "same claim": claim,
    }
    lacks, adds = (sorted(different & facts.premises) for facts in (meant, said))
    return marks, f"\nlacks {lacks}\nadds {adds}" + f"\nshould conclude {sorted(meant.conclusions)}" * (
        not claim
    )


def _claim(statement: Statement) -> Statement:
    return Statement((), statement.conclusions)


async def trial(
    prover: Prover, file: Path, header: str, cases: Sequence[dict[str, str]], endpoint: Endpoint, table: Table
) -> None:
    comment = "\n/-- {} -/\n" if file.suffix == ".lean" else "\n-- | {}\n"
    document = Document(file, header + "".join(comment.format(case["prose"]) for case in cases))
    await asyncio.to_thread(file.write_text, document.text, "utf-8")
    comments = [each for each in prover.scanner.comments(document) if each.state == "unformalized"]
    places = [await workplace(prover, document, each) for each in comments]

    async def run(at: Workplace, reference: str, strategy: str) -> None:
        marks = await score(at, reference, strategy, endpoint)
        table[f"{file.name}, {strategy}"].update(marks)

    pairs = list(zip(places, cases, strict=True))
    await asyncio.gather(*(run(at, case["reference"], each) for at, case in pairs for each in STRATEGIES))


async def trials(options: argparse.Namespace, root: Path, lean: Prover, agda: Prover) -> None:
    table: Table = defaultdict(Counter)
    geometry, library = root / "geometry", root / "library"
    geometry.mkdir()
    library.mkdir()
    unigeo.build_library(options.data, geometry)
    (library / "library.agda-lib").write_text("include: .\ndepend: standard-library\n")
    own = tomllib.loads(Path(__file__).with_name("library_statements.toml").read_text("utf-8"))["files"]
    files = [(library / file["name"], file["header"], file["cases"]) for file in own]
    files.append(
        (geometry / "UniGeo.lean", unigeo.HEADER, unigeo.cases(options.data, UNIGEO_CASES, options.start))
    )
    files = [each for each in files if each[0].name.endswith(options.only)]
    async with connect(model_settings()) as endpoint:
        assert endpoint, "No model is configured."
        await asyncio.gather(
            *(trial(lean if f.suffix == ".lean" else agda, f, *rest, endpoint, table) for f, *rest in files)
        )
    print_table(table)


def print_table(table: Table) -> None:
    print(f"{'':28}" + "".join(f"{column:>13}" for column in COLUMNS))
    for row, marks in sorted(table.items()):
        print(f"{row:28}" + "".join(f"{marks[column]:13,}" for column in COLUMNS))


async def overhead(root: Path, lean: Prover) -> None:
    """All but the model's own time: reading, retrieval, prompts, HTTP, the cache, Lean and the read-back."""
    outline = [
        {"role": "variable", "names": ["a"], "says": "an array of numbers", "quote": "an array a"},
        {"role": "variable", "names": ["x"], "says": "a natural number", "quote": "x"},
        {"role": "conclusion", "says": "a with x pushed is longer than a", "quote": "makes it longer"},
    ]
    translations = {"1": "Array Nat", "3": "a.size < (a.push x).size"}
    file = root / "Overhead.lean"
    file.touch()
    document = Document(file, "/-- Pushing x onto an array a makes it longer. -/\n")
    [comment], seconds = lean.scanner.comments(document), []
    with ScriptedEndpoint() as server:
        async with connect(server.settings()) as endpoint:
            assert endpoint
            for _ in range(ROUNDS + 1):
                server.script({"clauses": outline}, {"translations": translations})
                endpoint.settings = server.settings(name=f"uncached-{uuid4()}")
                model, start = endpoint.model(), time.perf_counter()
                result = await formalize(lean, document, comment, model)
                assert result.settled, result.problems
                seconds.append((time.perf_counter() - start) / model.usage.calls)
    print(f"overhead per round: {median(seconds[1:]) * 1000:.0f} ms, median of {ROUNDS} warm statements")


async def main(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lean, agda = LeanProver(), AgdaProver()
        try:
            if options.data:
                await trials(options, Path(folder), lean, agda)
            else:
                await overhead(Path(folder), lean)
        finally:
            await asyncio.gather(lean.close(), agda.close())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, help="the folder with UniGeo")
    parser.add_argument("--start", type=int, default=0, help="1 or 2 picks another 20 of UniGeo's statements")
    parser.add_argument("--only", default="", help="the end of the names of the files to try, such as .agda")
    asyncio.run(main(parser.parse_args()))
