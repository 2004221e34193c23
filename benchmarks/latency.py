"""Every feature's latency, in an editor and on the command line, beside the prover's own tools.

    python benchmarks/latency.py --agda-stdlib /usr/share/agda-stdlib --batteries batteries
    python benchmarks/latency.py --only "editor formalize" --only "command line small"

It prints one Markdown table. A ratio under 1 means that Formalist takes less time than the baseline.

    small   a file of 50 lines; one sentence, goal or informal proof; 10 comments; 10 definitions
    large   a file of 5,000 lines in a project of 200; a sentence ten times as long; 100 comments;
            100 definitions; on the command line, 10 goals or informal proofs

The projects are generated. Lean's import the stand-in for Mathlib, and with it all of Lean. After a round to
warm up, an editor's small row is the median of three and its large row is one more. Opening, formalizing all,
learning and the command line are one run each.
The plugin and Agda's interfaces must be in the cache already, so discard a first run.
"""

import argparse
import asyncio
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import agda, command_line, in_editor
from timing.inputs import AGDA, LEAN, SIZES, Sample, lean_project, sample
from timing.rows import HEADING, Row

BATTERIES = "import Std\nimport Batteries.Data.List.Lemmas\n"


def samples(folder: Path, options: argparse.Namespace) -> Iterator[Sample]:
    small, large = SIZES
    yield sample(LEAN, small, lean_project(folder / "small", None))
    imports = BATTERIES if options.batteries else ""
    yield sample(LEAN, large, lean_project(folder / "large", options.batteries), imports)
    if options.agda_stdlib:
        for size in SIZES:
            yield sample(AGDA, size, agda.make_project(folder / f"agda-{size.name}", options.agda_stdlib))


async def main(folder: Path, options: argparse.Namespace) -> None:
    def wanted(row: Row) -> bool:
        return row.is_among(options.only)

    print(HEADING, flush=True)
    for each in samples(folder, options):
        for interface in (in_editor, command_line):
            async for line in interface.lines(each, wanted):
                print(line, flush=True)


def resolved(path: str) -> Path:
    return Path(path).resolve()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", default=[], help="the rows that have all these words")
    parser.add_argument("--batteries", type=resolved, help="a built Batteries, for the large file to import")
    parser.add_argument("--agda-stdlib", type=resolved, help="its folder; without it there are no Agda rows")
    with TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary).resolve(), parser.parse_args()))
