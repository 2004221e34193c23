"""Sentences in a small language that only the project's own vocabulary knows, formalized in Agda.

    python benchmarks/smad_agda.py smad-signature.jsonl smad-natural.jsonl

The signature becomes a module with its words as comments. Agda has checked every statement that is printed.
Whether it is faithful to its sentence is for the reader to judge, so each is shown with its reference.
"""

import asyncio
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from formalist.actions.formalize import formalize
from formalist.provers.agda.prover import AgdaProver
from formalist.statement.source import Document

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


def lines(file: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(file).read_text("utf-8").splitlines()]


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


def declarations(signature: list[dict[str, Any]]) -> Iterator[str]:
    for entry in signature:
        name, type = entry["name"], re.sub(r"\b(Elem|Proof) ", "", entry["type"]).replace("Type", "Set")
        if name in AGDAS_OWN or name.isdigit():
            continue
        type = re.sub(r"^A : Set", "(A : Set)", type)
        type = re.sub(r"\(\w : (\w+ -> \w+)\)\)", r"\1)", type)
        documentation = f"-- | {comment(entry['en'][0], type)}\n" if entry["en"] else ""
        type = re.sub(r"\bProp\b", "Claim", type)
        body = f"{name} : Set\n{name} = Numeral" if name in NUMBERS else f"postulate {name} : {type}"
        yield f"\n{documentation}{body}\n"


def write(path: Path, text: str) -> Document:
    path.write_text(text, "utf-8")
    return Document(path, text)


async def main(signature: str, sentences: str) -> None:
    cases, prover, offered = lines(sentences), AgdaProver(), 0
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "Signature.agda"), HEADER + "".join(declarations(lines(signature))))
        for case in cases:
            text = f"{OPTIONS}module Case where\n\nopen import Signature\n\n-- | {case['informal']}\n"
            document = write(Path(folder, "Case.agda"), text)
            result = await formalize(prover, document, prover.scanner.comments(document)[-1])
            offered += bool(result.settled)
            outcome = (
                result.settled.draft.text if result.settled else f"DECLINED {result.problems[0].message}"
            )
            print(f"{case['informal']}\n  {' '.join(outcome.split())}\n  reference: {case['agda']}")
        await prover.close()
    print(f"{offered} of {len(cases)} are type-correct")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
