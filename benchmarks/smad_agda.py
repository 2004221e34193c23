"""The grammar on the sentences of SMAD that people wrote, in Agda, through `formalist score`.

    python -m benchmarks.smad_agda DATA

The signature becomes a module with its English words as comments, so the project's own vocabulary is used.
Other options, such as --model or --marks FILE, go to `formalist score`.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

from formalist.lab.records import read_lines

# The signature quantifies over sets within a proposition.
OPTIONS = "{-# OPTIONS --type-in-type #-}\n"
# Numerals are Agda's own and every kind of number is one type, as in the signature's original modules.
HEADER = (
    OPTIONS
    + """module Signature where

open import Agda.Builtin.Nat using () renaming (Nat to Numeral)

Claim : Set
Claim = Set
"""
)
NUMBERS = ("Num", "Nat", "Int", "Rat", "Real", "Complex", "Cardinal")
AGDAS_OWN = {"Set", "Prop", "Elem", "Proof", "forall", "Dig", "nd", "nn"}
PREPOSITION = r" (to|by|from|than|modulo|over|between|in base|of size)$"


class Constant(BaseModel):
    name: str
    type: str
    en: list[str]


def comment(word: str, type: str) -> str:
    """The data gives bare words; this puts the arguments around them, by the constant's type."""
    *arguments, result = re.sub(r"\([^()]*\)", "_", type).split(" -> ")
    count = len(arguments)
    if not count:
        return f"the {word}" if word.endswith(" set") or result != "Set" else f"a {word}"
    head, *link = filter(None, re.split(PREPOSITION, word))
    if result != "Prop":
        second = {"in base": "in base", "of size": "of size"}.get("".join(link), "and")
        return f"the {head} of `x`" + f" {second} `y`" * (count == 2)
    if count == 3:
        return f"`x` is {head} to `y` {link[0]} `z`"
    if count == 1 or link:
        return f"`x` is {word}" + " `y`" * (count == 2)
    return f"`x` {word}s `y`" if word.endswith("ide") else f"`x` is a {word} of `y`"


def declarations(signature: Iterable[Constant]) -> Iterator[str]:
    for entry in signature:
        name, type = entry.name, re.sub(r"\b(Elem|Proof) ", "", entry.type).replace("Type", "Set")
        if name in AGDAS_OWN or name.isdigit():
            continue
        type = re.sub(r"^A : Set", "(A : Set)", type)
        type = re.sub(r"\(\w : (\w+ -> \w+)\)\)", r"\1)", type)
        documentation = f"-- | {comment(entry.en[0], type)}\n" if entry.en else ""
        type = re.sub(r"\bProp\b", "Claim", type)
        body = f"{name} : Set\n{name} = Numeral" if name in NUMBERS else f"postulate {name} : {type}"
        yield f"\n{documentation}{body}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    arguments, passed = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        signature = declarations(read_lines(arguments.data / "smad-signature.jsonl", Constant))
        Path(folder, "Signature.agda").write_text(HEADER + "".join(signature), "utf-8")
        context = Path(folder, "Case.agda")
        context.write_text(f"{OPTIONS}module Case where\n\nopen import Signature\n", "utf-8")
        command = ["score", arguments.data / "smad-natural.jsonl", "--formal", "agda", "--context", context]
        sys.exit(subprocess.run([sys.executable, "-m", "formalist", *command, *passed]).returncode)


if __name__ == "__main__":
    main()
