"""The types that a text's variables have where a definition does not say."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.signatures import parse_type
from formalist.prose.readings import Unreadable
from formalist.statement.terms import App, Term, Var, children, subterms
from formalist.statement.types import INT, NAT, NUMBERS, PROP, function, list_of, set_of

ANY_NUMBERS = (
    r"(?P<nat>(?i:natural|(?:a|an odd) prime\b|(?:non-?negative|positive) (?:integer|whole number)"
    r"|whole numbers\W+0)"
    r"|ℕ|\\(?:mathbb\W*)?N\b)"
    r"|(?P<int>(?i:integer)|ℤ|\\(?:mathbb\W*)?Z\b)"
    r"|(?P<rat>(?i:rational)|ℚ|\\(?:mathbb\W*)?Q\b)"
    r"|(?P<real>(?i:real)|ℝ|\\(?:mathbb\W*)?R\b)"
    r"|(?P<complex>(?i:complex)|ℂ|\\(?:mathbb\W*)?C\b)"
)
_NATURALS = r"(?:ℕ|\\mathbb\W*N\b\}?)"
_OF_INDICES = re.compile(
    rf"(?:\b(?:with|where|and|us)\W+{_NATURALS}|{_NATURALS}\W+(?:includes|contains|start)).*"
    rf"|0\s*(?:∈|\\in)\s*{_NATURALS}|\b(?:indexed|[Ii]ndices)\b.*"
)
_COMPARISON = re.compile(r"\b(?:[Uu]nlike|Like|As with|Just as)\b[^,]*,?")
_COLLECTION = re.compile(
    r"(?<!counting )\b(subset|set|list|sequence|function|map|relation)(?:s\b|\b(?! (?:of all|=)))",
    re.IGNORECASE,
)
_ARROW = re.compile(r"\\to\b|→|->")
_INCLUDED = re.compile(r"⊆|\\subset")
_NEXT_CLAUSE = re.compile(r"[.;]\s|, and |(?<=[a-z]{3}) and (?=\$?\w(?:, ?\w)*\$? (?:is|are|an?) )")
_KIND = re.compile(
    r"\b(?:variable|letter|everything|we work|we stay"
    r"|number(?=s?\W?(?: \w+)? (?:are|is|in|will|we)\b|\W+mean))"
)
_NAMES = r"(?<![\w\\])(?![aA] (?!and )[a-z]{2}|I )([A-Za-z](?:\$?(?:, ?|,? and )\$?[A-Za-z]\b)*)\$?"
_LETTERS = re.compile(
    rf"{_NAMES}(?: always| will| all| to)*(?: (?:stands? for|denotes?|are|is|be|ranges? over|an?\b"
    rf"|(?=positive|integer|real|natural))| ?(?::|\\colon|⊆|\\subset))"
    r"|\b(?:Fix|For) an? [a-z -]+? \$?([A-Za-z])\b"
)
_QUALITIES = re.compile(
    r"(?<!non)(?<!non-)\bpositive (?:integer|whole|real|number)|\b(?:odd )?prime(?=s?\b(?! [fd]))"
)
_OWN_SIGN = re.compile(
    r"(?<![\w*])([*∗·∘→≤<⊆+]|\\(?:ast|cdot|circ|to|rightarrow|leq?))\$? (?:be|is|denotes?) an? "
    r"(?:\w+ ){0,2}(?:operation|relation|order)"
)
_OWN_ORDER = re.compile(
    r"\(\w, ?(?:≤|<|\\leq?)\)\$?(?: be| is)?(?: an?)? (?:\w+ )?(?:ordered|poset|lattice)"
    r"|(?:ordered set|poset|lattice) \$?\(\w, ?(?:≤|<|\\leq?)\)"
)
_ORDERING = re.compile(r"[≤<≥>]|\\[lg]eq?\b|\b(?:bound|greatest|least|supremum|infimum)")
_FOREIGN = re.compile(r"Some things are (\w+)\.")
"""As `habits.py` words it."""
_FIXED = re.compile(
    r"(?:\b[Ff]ix an? [a-z -]+? \$?\(?([A-Za-z])\b"
    r"|(?<![\w\\])([A-Za-z])(?:_n|ₙ)?\)?(?:_\{[^$]*\})? ?\$? (?:be|is|denotes) an? "
    r"(?:\w+ ){0,2}(?:fixed|relation|sequence|function|preorder|order)\b)(?![^.]*(?:defined|given|=))"
)
_CARRIER = re.compile(
    r"(?:\b(?:on|[Ff]ix) (?:a|the|some) (?:\w+ )?set \$?|\b(?=[A-Z]\$? (?:be|is) an? (?:\S+ )?set\b(?! of)))"
    r"([A-Z])\b(?! ?(?:⊆|\\subset|=)|\$? of)"
)
_BASE = re.compile(r"\bin (?:base \$?(?!10\b|ten\b)\w+|binary)")


@dataclass(frozen=True, slots=True)
class Conventions:
    stated: Mapping[str, Term]
    """By kind: number, set, list, sequence or function; and by letter."""
    usual: Mapping[str, Term]
    """Those of the project's latest definitions."""
    qualities: Mapping[str, tuple[str, ...]]
    """Such as being positive or prime: by letter, and under "number" for all."""
    fixed: tuple[str, ...]
    """The letters that stand for one thing throughout, the latest first."""
    carriers: frozenset[str]
    """The P of "a relation on a set P"."""
    foreign: str
    """What the text computes with besides numbers, such as matrices."""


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
    clauses = [clause for text in standing for clause in _NEXT_CLAUSE.split(" ".join(text.split()))]
    own = (parse_type(text) for c in lexicon.concepts.values() if c.constant for text in c.takes)
    definite = [type for type in own if not any(isinstance(part, Var) for part in subterms(type))]
    usual = {kind_of_type(type): type for type in definite}
    numbers = {part for type in definite for part in subterms(type) if part in NUMBERS}
    if numbers == {NAT, INT}:
        usual["whole number"] = INT
    if len(numbers) > 1:
        usual.pop("number", None)
    stated = dict(each for clause in clauses for each in _stated(clause))
    if "relation" in stated:
        stated.setdefault("number", children(stated["relation"])[0])
    if stated.get("function") in (function(NAT, NAT), function(INT, INT)):
        stated.setdefault("number", children(stated["function"])[0])
    if stated.get("number") in (NAT, INT):
        usual.setdefault("set", set_of(stated["number"]))
    qualities = {
        key: _qualities(clause) for clause in clauses for key, type in _stated(clause) if type in NUMBERS
    }
    text = " ".join(" ".join(standing).split())
    fixed = tuple(found[found.lastindex or 0] for found in _FIXED.finditer(text))
    foreign = "".join(_FOREIGN.findall(text)[:1])
    return Conventions(stated, usual, qualities, fixed[::-1], frozenset(_CARRIER.findall(text)), foreign)


def _qualities(clause: str) -> tuple[str, ...]:
    found = _QUALITIES.search(clause)
    return tuple(found[0].split()[: -1 if "positive" in found[0] else None]) if found else ()


def refuse_other_meanings(text: str, standing: Sequence[str]) -> None:
    """A text may make `*` an arbitrary operation, or write numbers in another base."""
    for convention in standing:
        if (found := _OWN_SIGN.search(convention)) and re.search(
            rf"[\w)] ?{re.escape(found[1])}(?![a-z]{{2}}) ?[\w(]", text
        ):
            raise Unreadable(f"the text gives {found[1]} a meaning of its own")
        if _OWN_ORDER.search(convention) and _ORDERING.search(text):
            raise Unreadable("the text gives ≤ a meaning of its own")
        if (found := _BASE.search(convention)) and "digit" in text:
            raise Unreadable(f"digits are read in base 10, and the text says “{found[0]}”")


def _stated(clause: str) -> Iterator[tuple[str, Term]]:
    clause = _OF_INDICES.sub("", _COMPARISON.sub("", clause))
    types = [App(found.lastgroup or "") for found in re.finditer(ANY_NUMBERS, clause)]
    collection, kind = _COLLECTION.search(clause), _KIND.search(clause.lower())
    letters = _LETTERS.search(clause)
    word = (
        collection[1].lower()
        if collection
        else "set"
        if letters and _INCLUDED.search(letters[0])
        else "function"
        if types[1:] and _ARROW.search(clause)
        else "number"
    )
    if word != "number" and (arrow := _ARROW.search(clause)):
        before = len(re.findall(ANY_NUMBERS, clause[: arrow.start()]))
        types = types[before - 1 : before + 1] if before else []
    if not types or not (type := _type_of(word, types, clause)):
        return
    yield from (
        (letter, type)
        for letter in re.findall(r"\b[A-Za-z]\b", letters[letters.lastindex or 0] if letters else "")
    )
    if word != "number" and "two" not in clause:
        yield {"subset": "set", "map": "function"}.get(word, word), type
    elif word == "number" and kind and not letters:
        yield word, type


def _type_of(word: str, types: Sequence[Term], clause: str) -> Term | None:
    first, last = types[0], types[-1]
    if word in ("function", "map") and re.search(r"\btwo\b", clause):
        return function(last, function(last, first))
    if word in ("function", "map") or (word == "sequence" and "function" in clause):
        is_reversed = re.search(r"valued\b", clause) and "domain" not in clause
        return function(last, first) if is_reversed else function(first, last)
    made = {
        "set": set_of(first),
        "subset": set_of(first),
        "list": list_of(first),
        "sequence": function(NAT, first),
    }
    made["relation"] = function(first, function(first, PROP))
    return made.get(word, first) if len(set(types)) == 1 else None
