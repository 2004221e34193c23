"""How many of the wordings in smad.jsonl are read to their reference, in each language.

    python benchmarks/smad_wordings.py DATA [--show OUTCOME]

A reading matches if it has the reference's variables, types, premises and claim, up to names, the order of
variables and premises, ¬∃ for ∀¬, and casts (the references compute in one type of numbers). A record that
introduces a constant is no statement, so each of its wordings should be declined.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from formalist.lexicon.files import builtin
from formalist.prose.formula.code import Code
from formalist.prose.formula.definitions import expansion
from formalist.prose.formula.names import Names
from formalist.prose.formula.symbols import symbols
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.prose.writer import say
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Num,
    Term,
    Var,
    free_names,
    joined,
    map_children,
    substitute,
)
from formalist.statement.tree import decompose
from formalist.statement.types import TYPE

OUTCOMES = ("read", "among several", "with a caveat", "declined", "different")
LANGUAGES = ("en", "fr", "sv")
CONCEPTS = {"equalset": "eq", "subseteq": "subset", "difference": "set_difference", "emptyset": "empty_set"}
CONCEPTS |= {"universeset": "universe"}


def reference(lean: str) -> Term | None:
    """None if it speaks of something that the lexicon does not have."""
    binders, claim = re.fullmatch(
        r"axiom \w+((?: \([^:]+ : (?:(?! \([\w ]+ :).)*?\))*) : (.*)", lean
    ).groups()
    text = ""
    for names, type in re.findall(r"\(([\w ]+) : (.*?)\)(?= \([\w ]+ :|$)", binders):
        text += (
            "".join(f"∀ {name} : {type}, " for name in names.split()) if type[0].isupper() else f"({type}) ⇒ "
        )
    claim = re.sub(
        r"(All|Exist) (\w+) \(λ (\w+) =>", lambda m: f"({'∀∃'[m[1] != 'All']} {m[3]} : {m[2]},", claim
    )
    concepts = builtin().concepts
    known = {name: name for name in concepts} | CONCEPTS
    names = Names({name: (concept, len(concepts[concept].takes)) for name, concept in known.items()})
    text = f"{text}({claim})".replace(": Set", ": Set Nat")
    try:
        return with_domains(Code(symbols(text, 0, "code", {}), names).whole())
    except Unreadable:
        return None


def with_domains(term: Term) -> Term:
    match term := map_children(term, with_domains):
        case Bind(binder, name, _, App(_, (App("is_a", (_, domain)), body))):
            return Bind(binder, name, domain, body)
    return term


def skeleton(term: Term, names: dict[str, str]) -> Term:
    """Without types, casts or derived concepts, and with each variable named by its place."""
    match term:
        case Var(name):
            return Var(names.get(name, name))
        case Num(digits):
            return Num(digits)
        case Cast(value):
            return skeleton(value, names)
        case Bind("exists", name, domain, Bind("exists", other, _, body) as second) if (
            uses := free_names(body)
        ) and uses.index(other) < uses.index(name):
            return skeleton(replace(second, body=Bind("exists", name, domain, body)), names)
        case Bind(binder, name, domain, body):
            inner = names | {name: str(len(names))}
            return Bind(binder, inner[name], skeleton(domain, names), skeleton(body, inner))
        case App("set", _):
            return App("set")
        case App("rat"):
            return App("universe")
        case App(concept, args) if concept in builtin().concepts and (means := expansion(concept, builtin())):
            return skeleton(substitute(means, {f"#{i}": arg for i, arg in enumerate(args, 1)}), names)
        case App(concept, args):
            parts = tuple(skeleton(arg, names) for arg in args)
            return joined(concept, parts) if concept in ("and", "or") else App(concept, parts)
    return term


def forms(term: Term) -> Iterator[object]:
    """One for each order of its variables."""
    match term:
        case App("not", (Bind("exists", name, domain, body),)):
            term = Bind("forall", name, domain, App("not", (body,)))
    statement = decompose(term)
    for variables in permutations(variable for variable in statement.variables if variable.type != TYPE):
        names = {variable.name: str(index) for index, variable in enumerate(variables)}
        premises = frozenset(skeleton(premise.term, names) for premise in statement.premises)
        yield tuple(skeleton(v.type, names) for v in variables), premises, skeleton(statement.claim, names)


def outcome(wording: str, expected: Term | None) -> tuple[str, list[str]]:
    try:
        readings = read(wording, builtin())
    except Unreadable as problem:
        return "declined", [str(problem)]
    wanted = set(forms(expected)) if expected else set()
    right = [reading for reading in readings if next(forms(reading.statement.as_term())) in wanted]
    said = [say(reading.statement, builtin()) for reading in readings]
    if readings[1:] and right:
        return "among several", said
    if not any(reading.is_whole for reading in readings):
        return "with a caveat", said
    return "read" if right else "different", said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", choices=OUTCOMES, default="different")
    arguments = parser.parse_args()
    counts: Counter[tuple[str, str, str]] = Counter()
    for line in (arguments.data / "smad.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        kind = "definitions" if record["en"][0].startswith(("Axiom.", "Definition.")) else "theorems"
        expected = reference(record["lean"]) if kind == "theorems" else None
        for language in LANGUAGES:
            for wording in filter(None, record[language]):
                result, details = outcome(wording, expected)
                counts[kind, language, result] += 1
                if result == arguments.show:
                    print(wording, *details, sep="\n    ")
    print(f"\n{'':16}{'wordings':>10}", *(f"{name:>16}" for name in OUTCOMES))
    for kind in ("theorems", "definitions"):
        for language in LANGUAGES:
            row = [counts[kind, language, name] for name in OUTCOMES]
            print(f"{kind:12}{language:4}{sum(row):10}", *(f"{n:9} {n / sum(row):6.1%}" for n in row))


if __name__ == "__main__":
    main()
