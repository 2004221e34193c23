"""What the grammar makes of the wordings of the theorems in smad.jsonl, in each language, judged by Lean.

    python -m benchmarks.smad_wordings DATA PROJECT [--wordings N] [--show OUTCOME]

PROJECT is a built Lake project that has `Mathlib`, such as a copy of tests/standin. SMAD's Lean is for a
signature of its own, so the references are printed from its Dedukti. Theorems that need that signature, such
as those on vectors, are left out. A reference that PROJECT cannot elaborate is counted apart.
All the wordings take several minutes.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from contextlib import aclosing
from pathlib import Path
from typing import get_args

from formalist.lab.cases import cases_in
from formalist.lab.corpus import Corpus
from formalist.lab.dedukti_sources import DeduktiSource
from formalist.lab.records import NATURAL, Record, read_records
from formalist.lab.scoring import Outcome, by_grammar, marked
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document


def with_mathlib_references(data: Path) -> list[Record]:
    theorems = [record for record in read_records(data / "smad.jsonl") if record.is_theorem]
    corpus = Corpus(formal=["lean"], natural=[])
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "theorems.dk")).write_text("\n".join(t.dedukti for t in theorems), "utf-8")
        printed = [corpus.record(item) for item in DeduktiSource().items(source)]
    pairs = zip(theorems, printed, strict=True)
    return [theirs.model_copy(update={"lean": ours.lean}) for theirs, ours in pairs if ours]


async def main(options: argparse.Namespace) -> None:
    records, prover = with_mathlib_references(options.data), LeanProver()
    context = Document(options.project / "Smad.lean", "import Mathlib\n")
    outcomes = (*get_args(Outcome), "no reference")
    print(f"{len(records)} theorems\n{'':4}{'wordings':>10}", *(f"{name:>14}" for name in outcomes))
    try:
        for language in NATURAL:
            counts: Counter[str] = Counter()
            cases = cases_in(records, "lean", language, wordings=options.wordings)
            async with aclosing(marked(prover, cases, by_grammar, lambda _: context)) as marks:
                async for mark in marks:
                    counts[outcome := "no reference" if mark.reference_fault else mark.outcome] += 1
                    if outcome == options.show:
                        print(mark.prose, mark.output, mark.reference, mark.reference_fault, sep="\n    ")
            print(
                f"{language:4}{counts.total():10}", *(f"{counts[name]:14}" for name in outcomes), flush=True
            )
    finally:
        await prover.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("project", type=lambda name: Path(name).resolve())
    parser.add_argument("--wordings", type=int, default=1, help="of each theorem; SMAD has up to 12")
    parser.add_argument("--show", help="the outcome whose cases are printed", default="type-correct")
    asyncio.run(main(parser.parse_args()))
