"""How many pairs `formalist corpus` writes in a CPU second, and whether its memory stays flat.

    python -m benchmarks.corpus DATA    on the Dedukti of smad.jsonl, with its theorems repeated

A pair is one formal text with one wording, as in SMAD. The time is the whole process's: start-up, reading,
typing, printing, wording and writing. No text or tree is kept between theorems, so repeats cost the same.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from formalist.lab.records import read_records
from formalist.provers.dedukti.reader import Reader
from tests.provers.dedukti.sameness import reprinted, term_of

RUNS = ((1, 15), (12, 15), (12, 60), (100, 15))
"""Wordings a language, and copies of the theorems."""


def source(data: Path, copies: int) -> str:
    records = list(read_records(data / "smad.jsonl"))
    theorems = [record.dedukti for record in records if record.is_theorem]
    copied = [f"c{number}_{text}" for number in range(1, copies) for text in theorems]
    return "\n".join([*(record.dedukti for record in records), *copied])


def measure(path: Path, variants: int) -> str:
    command = [sys.executable, "-m", "formalist", "corpus", path, "--out", path.with_suffix(".jsonl")]
    with subprocess.Popen(
        [*command, "--variants", str(variants), "--json"], stdout=subprocess.PIPE
    ) as process:
        summary = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    seconds, pairs = usage.ru_utime + usage.ru_stime, summary["pairs"]
    counts = f"{variants:9}{summary['records']:9,}{pairs:11,}"
    return f"{counts}{seconds:8.1f}{pairs / seconds:10,.0f}{usage.ru_maxrss / 1024:8.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    texts, reader = [record.dedukti for record in read_records(data / "smad.jsonl")], Reader()
    same = sum(term_of(reprinted(text, reader)) == term_of(text) for text in texts)
    print(f"{same} of {len(texts)} Dedukti entries are read and printed to the same term\n")
    print(f"{'variants':>9}{'records':>9}{'pairs':>11}{'CPU s':>8}{'pairs/s':>10}{'MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for variants, copies in RUNS:
            (path := Path(folder, "smad.dk")).write_text(source(data, copies), "utf-8")
            print(measure(path, variants), flush=True)


if __name__ == "__main__":
    main()
