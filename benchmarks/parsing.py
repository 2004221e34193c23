"""Time to read a sentence into a typed statement, and how it grows with the sentence.

python benchmarks/parsing.py everyday.jsonl
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import process_time

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable

SHAPES = {
    "premises": lambda n: (
        "If " + " and ".join(f"x_{i} is greater than {i}" for i in range(n)) + ", then 1 > 0."
    ),
    "sentences": lambda n: "".join(f"Let x_{i} be a positive real. " for i in range(n)) + "Then x_0 > 0.",
    "terms": lambda n: "For real x, $" + " + ".join(f"{i}x^{i}" for i in range(4 * n)) + " > 0$.",
}


def milliseconds(prose: str) -> float:
    times = []
    for _ in range(7):
        start = process_time()
        with suppress(Unreadable):
            read(prose, builtin())
        times.append(1000 * (process_time() - start))
    return median(times)


def main(file: str) -> None:
    times = [
        milliseconds(json.loads(line)["informal"]) for line in Path(file).read_text("utf-8").splitlines()
    ]
    print(f"a statement: median {median(times):.1f} ms, most {max(times):.1f} ms")
    for name, shape in SHAPES.items():
        assert read(shape(30), builtin())
        short, long = milliseconds(shape(3)), milliseconds(shape(30))
        print(f"ten times the {name}: {short:.1f} ms to {long:.1f} ms ({long / short:.1f}×)")


if __name__ == "__main__":
    main(sys.argv[1])
