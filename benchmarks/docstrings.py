"""The scanner and the reader over the real docstrings of Lean projects, with no prover.

    python benchmarks/docstrings.py FOLDER [--show N]

Prints the share of theorem docstrings that are read whole, and a seeded sample of readings to look through.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.prose.writer import say
from formalist.provers.lean.scanner import LeanScanner
from formalist.statement.source import Document


def main(folder: Path, show: int) -> None:
    counts, samples = Counter[str](), []
    for path in sorted(folder.rglob("*.lean")):
        for declaration in LeanScanner().declarations(Document(path, path.read_text("utf-8"))):
            if declaration.keyword not in ("theorem", "lemma", "example") or not declaration.docstring:
                continue
            prose = declaration.docstring.prose
            try:
                readings = read(prose, builtin())
            except Unreadable:
                counts["declined"] += 1
                continue
            counts["whole" if len(readings) == 1 and readings[0].is_whole else "partly or ambiguously"] += 1
            samples.append((prose, readings))
    for prose, readings in random.Random(0).sample(samples, min(show, len(samples))):
        print(" ".join(prose.split()))
        for reading in readings:
            print("   ", "=" if reading.is_whole else "~", say(reading.statement, builtin()))
    print(", ".join(f"{kind} {count} ({count / counts.total():.1%})" for kind, count in counts.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", type=int, default=0)
    main(**vars(parser.parse_args()))
