"""Writing English."""

import re
from collections.abc import Sequence
from typing import ClassVar

from formalist.lexicon.concepts import Concept
from formalist.prose.languages.english import entries, plural
from formalist.prose.writer.voice import Agreement, Order, Voice


class English(Voice):
    language, copula, articles = "en", "is", ("a", "an")
    attributive = r"(?:\w+ly )?[\w-]+"
    phrases: ClassVar = {
        "let": "let {names} be [a |a ||]{kind}",
        "given": "let {names} be given",
        "define": "let {equation}",
        "instances": "assume [an instance|an instance|instances|instances] of {instances}",
        "suppose": "suppose that {claim}",
        "then": "then {claim}",
        "inverted": "{claim}",
        "and": "{left} and {right}",
        "or": "{left} or {right}",
        "implies": "if {left}, then {right}",
        "iff": "{left} if and only if {right}",
        "not": "it is not the case that {claim}",
        "holds": "{claim} holds",
        "fails": "{claim} does not hold",
        "forall": "for [every|every|all|all] {things}, {claim}",
        "exists": "there [is a|is a|are|are] {things} such that {claim}",
        "exists_unique": "there is a unique {things} such that {claim}",
        "infinitely": "there are infinitely many {things} such that {claim}",
        "set": "a set",
        "finset": "a finset",
        "list": "a list",
        "sequence": "a sequence",
        "function": "a function",
        "element": "an element",
        "proof": "a proof",
        "of": "of {what}",
        "of type": "of type {type}",
        "from to": "from {domain} to {codomain}",
        "means": "{name} means that {claim}",
        "is a": "is a {kind}",
        "defined as": "{claim}, defined as {value}",
        "monus": "here ∸ is truncated subtraction, which stops at zero",
        "quotient": "here div is integer division, which drops the remainder",
    }

    def nominal(self, noun: str, adjectives: Sequence[str], agreement: Agreement) -> str:
        bare = noun.partition(" ")[2]
        return " ".join([*adjectives, plural(bare) if agreement.plural else bare])

    def clause(self, subject: str, predicate: str, agreement: Agreement, negated: bool, order: Order) -> str:
        verb, space, rest = predicate.partition(" ")
        if negated and verb in ("is", "are"):
            verb += " not"
        elif negated and agreement.plural:
            verb = f"do not {verb}"
        elif negated:
            forms = [entry.words for entry in entries(f"#1 {verb}", Concept()) if entry.category == "<verb>"]
            verb = f"does not {forms[-1]}" if forms else f"{verb} not"
        return f"{subject} {verb}{space}{rest}"

    def polished(self, sentence: str) -> str:
        return re.sub(r"(?<= )a(?= (?:[aeiAEIO]|o(?!ne)|u(?!ni[^n]|s)))", "an", sentence)
