"""The types that a text's variables have where a definition does not say."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.signatures import parse_type
from formalist.statement.terms import App, Term, Var, children, subterms
from formalist.statement.types import NAT, NUMBERS, PROP, function, list_of, set_of

_ANY_NUMBERS = (
    r"(?P<nat>(?i:natural|(?:non-?negative|positive) (?:integer|whole number)|whole numbers\W+0)"
    r"|ℕ|\\(?:mathbb\W*)?N\b)"
    r"|(?P<int>(?i:integer)|ℤ|\\(?:mathbb\W*)?Z\b)"
    r"|(?P<rat>(?i:rational)|ℚ|\\(?:mathbb\W*)?Q\b)"
    r"|(?P<real>(?i:real)|ℝ|\\(?:mathbb\W*)?R\b)"
    r"|(?P<complex>(?i:complex)|ℂ|\\(?:mathbb\W*)?C\b)"
)
_KIND = re.compile(
    r"\b(variable|letter|everything|we work|we stay|(?:sub)?set|list|sequence|function"
    r"|relation(?=s|\W+we mean)"
    r"|number(?=s?\W?(?: \w+)? (?:are|is|in|will|we)\b|\W+mean))"
)
_STANDING_FOR = re.compile(r"\b(?:letter|variable)s?(?=.*\b(?:subset|set|list|sequence|function)s\b)")
_LETTERS = re.compile(
    r"(?<![\w\\])([A-Za-z](?:\$?(?:, ?|,? and )\$?[A-Za-z])*)\$?"
    r"(?: always| will| all)* (?:stands? for|denotes?|are|is|be|ranges? over|an?|(?=integer|real|natural))"
)


@dataclass(frozen=True, slots=True)
class Conventions:
    stated: Mapping[str, Term]
    """By kind: number, set, list, sequence or function; and by letter."""
    usual: Mapping[str, Term]
    """Those of the project's latest definitions."""


def kind_of_type(type: Term) -> str:
    match type:
        case App("function", (domain, App("function"))):
            return "relation"
        case App("function", (domain, _)) if domain == NAT:
            return "sequence"
        case App(concept, args) if args:
            return concept
    return "number"


def conventions_in(standing: Sequence[str], lexicon: Lexicon) -> Conventions:
    clauses = (clause for text in standing for clause in re.split(r"[.;]\s|, and ", " ".join(text.split())))
    own = (parse_type(text) for c in lexicon.concepts.values() if c.constant for text in c.takes)
    definite = [type for type in own if not any(isinstance(part, Var) for part in subterms(type))]
    usual = {kind_of_type(type): type for type in definite}
    numbers = {part for type in definite for part in subterms(type) if part in NUMBERS}
    if len(numbers) > 1:
        usual.pop("number", None)
    stated = dict(each for clause in clauses for each in _stated(clause))
    if "relation" in stated:
        stated.setdefault("number", children(stated["relation"])[0])
    return Conventions(stated, usual)


def _stated(clause: str) -> Iterator[tuple[str, Term]]:
    # "Capital letters stand for subsets of ℤ" is about sets.
    kind = _KIND.search(_STANDING_FOR.sub("", clause.lower()))
    types = [App(found.lastgroup or "") for found in re.finditer(_ANY_NUMBERS, clause)]
    if not kind and len(set(types)) == 1 and (letters := _LETTERS.search(clause)):
        yield from ((letter, types[0]) for letter in re.findall(r"\b[A-Za-z]\b", letters[1]))
    if not kind and types[1:] and re.search(r"\bf\b[^=]*(?::|\\colon)[^=]*(?:\\to|→|->)", clause):
        yield "function", function(types[0], types[-1])
    if not kind or not types:
        return
    if kind[1] == "function" or (kind[1] == "sequence" and "function" in clause):
        yield kind[1], function(types[0], types[-1])
    elif len(set(types)) == 1:
        name = kind[1].removeprefix("sub")
        made = {"set": set_of(types[0]), "list": list_of(types[0]), "sequence": function(NAT, types[0])}
        made["relation"] = function(types[0], function(types[0], PROP))
        yield (name, made[name]) if name in made else ("number", types[0])
