"""Offline learning from lecture notes, through the command line; and how its time grows with the corpus.

    python -m benchmarks.learning NOTES... [--definitions N] [--prover standin|core|agda] [--show]
    python -m benchmarks.learning --scale [--prover …]

Each NOTES folder has `notes.*`, and `theorems.jsonl` with `informal` texts. The documented definitions of
a `Reference.lean` there say how many the notes have; without one, give the number as `--definitions N`.
A definition counts if it is written to a module that compiles or is shown to exist already, and a theorem
if `formalize --write` states it. Neither says that the meaning is right: `--show` prints both files and
the references, to be read.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path

from benchmarks.timing.agda import make_project
from formalist.provers.lean.toolchain import search_path
from formalist.reasoning.learning.notions import AVAILABLE

STANDIN = Path(__file__).parents[1] / "tests" / "standin"
SIZES = ((10, 1), (100, 1), (10, 10), (10, 100))
"""How many definitions, and how much prose around each."""
COLUMNS = ("definitions", "compile", "flagged", "theorems", "stated", "seconds")


def run(root: Path, *command: str) -> subprocess.CompletedProcess[str]:
    offline = {name: value for name, value in os.environ.items() if not name.startswith("FORMALIST_")}
    offline |= {"PATH": search_path(), "XDG_CONFIG_HOME": str(root)}
    return subprocess.run(command, cwd=root, env=offline, capture_output=True, text=True)


def formalist(root: Path, *arguments: str) -> list[dict]:
    done = run(root, sys.executable, "-m", "formalist", *arguments, "--write", "--json")
    if done.returncode > 1 or not done.stdout:
        print(done.stderr, file=sys.stderr)
    return json.loads(done.stdout or "[]")


def make_lean_project(root: Path, prover: str) -> None:
    lakefile = 'name = "notes"\n'
    if prover == "standin":
        lakefile = (shutil.copytree(STANDIN, root, dirs_exist_ok=True) / "lakefile.toml").read_text()
    (root / "lakefile.toml").write_text(f'{lakefile}\n[[lean_lib]]\nname = "Notes"\n')
    run(root, "lake", "build").check_returncode()


def documented(folder: Path) -> int:
    return len(re.findall(r"(?m)^/--", (folder / "Reference.lean").read_text("utf-8")))


def trial(folder: Path, count: int, root: Path, suffix: str, show: bool) -> Counter[str]:
    start, library, file = time.perf_counter(), f"Notes/Defs.{suffix}", root / f"Theorems.{suffix}"
    (root / library).unlink(missing_ok=True)
    entries = formalist(root, "learn", str(next(folder.glob("notes.*")).resolve()), "--into", library)
    theorems = [json.loads(line) for line in (folder / "theorems.jsonl").read_text("utf-8").splitlines()]
    if suffix == "lean":
        header, comment = "import Notes.Defs\n", "\n/-- {} -/\n"
    else:
        header, comment = "module Theorems where\n\nopen import Notes.Defs\n", "\n-- | {}\n"
    file.write_text(header + "".join(comment.format(each["informal"]) for each in theorems), "utf-8")
    results = formalist(root, "formalize", file.name)
    seconds = round(time.perf_counter() - start)

    compiler = (
        ("lake", "build", library) if suffix == "lean" else (sys.executable, "-m", "formalist", "check")
    )
    checked = run(root, *compiler, *[library] * (suffix == "agda"))
    compiles = (root / library).exists() and checked.returncode < 2 and "error:" not in checked.stdout
    if show:
        print(*(path.read_text("utf-8") for path in (root / library, file) if path.exists()), file=sys.stderr)
        lines = [
            f"{e['word']}: {e['status']} {e['uses']} {e['reason']} {e['flags']} {e['notes']}" for e in entries
        ]
        lines += [
            f"{t.get('lean')}  {[p['message'] for p in r['problems']]}"
            for t, r in zip(theorems, results, strict=False)
        ]
        print(*lines, sep="\n", file=sys.stderr)
    return Counter(
        definitions=count,
        compile=min(count, sum(each["status"] in AVAILABLE for each in entries)) * compiles,
        flagged=sum(bool(each["flags"]) for each in entries),
        theorems=len(theorems),
        stated=sum(each["outcome"] == "written" for each in results),
        seconds=seconds,
    )


def generated(count: int, remarks: int = 1) -> str:
    """Chains of ten definitions, each with so many remarks, claims and examples."""
    words = ["".join(letters) + "ish" for letters in product("bdfgklmnprstvz", "aeiou", "bdklmnprt")][:count]
    lines = []
    for index, word in enumerate(words):
        base = f"$n$ is {words[index - 1]}" if index % 10 else f"$n \\ge {index // 10 + 2}$"
        lines.append(f"**Definition.** A natural number $n$ is *{word}* if {base} and $n \\ne {index + 3}$.")
        for number in range(1000, 1000 + remarks):
            lines.append(
                f"It is worth pausing here, as on page {number}, to see what {word} numbers look like."
            )
            lines.append(f"**Theorem.** Every {word} number greater than ${number}$ is positive.")
            lines.append(f"**Example.** ${number}$ is {word}.")
    return "\n\n".join(lines)


def scale(root: Path, suffix: str) -> None:
    print("".join(f"{column:>12}" for column in ("definitions", "passages", "written", "seconds", "again")))
    for count, remarks in SIZES:
        (root / "notes.md").write_text(text := generated(count, remarks), "utf-8")
        times, runs = [time.perf_counter()], []
        for _ in range(2):
            runs.append(
                formalist(root, "learn", "notes.md", "--into", f"Notes/Defs{count}x{remarks}.{suffix}")
            )
            times.append(time.perf_counter())
        new = sum(each["status"] == "new" for each in runs[0])
        passages, first, second = text.count("\n\n") + 1, times[1] - times[0], times[2] - times[1]
        print(f"{count:12}{passages:12}{new:12}{first:12.1f}{second:12.1f}", flush=True)


def main(options: argparse.Namespace, root: Path) -> None:
    suffix = "agda" if options.prover == "agda" else "lean"
    if suffix == "agda":
        root = make_project(root, options.stdlib)
    else:
        make_lean_project(root, options.prover)
    if options.scale:
        scale(root, suffix)
        return
    rows = {
        folder.name: trial(folder, options.definitions or documented(folder), root, suffix, options.show)
        for folder in options.notes
    }
    rows["all"] = total = sum(rows.values(), Counter())
    print(f"{'':12}" + "".join(f"{column:>13}" for column in COLUMNS))
    for name, marks in rows.items():
        print(f"{name:12}" + "".join(f"{marks[column]:13}" for column in COLUMNS))
    for part, whole in (("compile", "definitions"), ("stated", "theorems")):
        print(f"{whole}, {part}: {total[part] / total[whole]:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notes", nargs="*", type=Path, help="folders of notes")
    parser.add_argument("--prover", choices=("standin", "core", "agda"), default="standin")
    parser.add_argument("--stdlib", type=Path, default=Path("/usr/share/agda-stdlib"), help="Agda's library")
    parser.add_argument("--definitions", type=int, metavar="N", help="how many each folder's notes have")
    parser.add_argument("--scale", action="store_true", help="time generated notes of several sizes")
    parser.add_argument("--show", action="store_true", help="print what was written, and why not")
    arguments = parser.parse_args()
    if not (arguments.notes or arguments.scale):
        parser.error("give folders of notes, or --scale")
    if not arguments.definitions and not all((each / "Reference.lean").exists() for each in arguments.notes):
        parser.error("notes without a Reference.lean need --definitions N")
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments, Path(scratch).resolve())
