"""Clauses in a row, and how "and", "or" and commas group them."""

from collections.abc import Sequence
from functools import reduce

from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import connect
from formalist.prose.meaning.values import Claim, Rejected
from formalist.statement.terms import Term, children, concept_of, subterms

Chain = tuple[tuple[str, Claim], ...]
"""Clauses, each with the link before it: a comma, `and`, `or`, `, and` or `, or`."""


def link(first: Claim, word: str = "", rest: Chain = ()) -> Chain:
    return (("", first), *((word or linking, claim) for linking, claim in rest[:1]), *rest[1:])


def chained(here: Discourse, chain: Chain, either: bool = False) -> Claim:
    """Where "and" meets "or", commas or "either" say which is outer; otherwise there are two readings."""
    words = [word for word, _ in chain[1:]]
    if not words:
        return chain[0][1]
    if words[-1] == "," and set(words) != {","}:
        raise Rejected
    if words[-1] == "," and declares_a_coefficient(chain[-2][1].term, chain[-1][1].term):
        raise Rejected
    # A comma stands for the next word of its list.
    spelled = [next((w for w in words[i:] if w != ","), "and") for i in range(len(words))]
    kinds = {word.removeprefix(", ") for word in spelled}
    paused = {word.removeprefix(", ") for word in spelled if word.startswith(",")}
    options = sorted(paused if len(paused) == 1 else kinds)
    outer = "or" if either and "or" in kinds else here.choose(options if len(kinds) > 1 else list(kinds))
    groups = [[chain[0][1]]]
    for word, (_, claim) in zip(spelled, chain[1:], strict=True):
        groups += [[]] * word.endswith(outer)
        groups[-1] = [*groups[-1], claim]
    return _folded(outer, [_folded("or" if outer == "and" else "and", group) for group in groups])


def _folded(concept: str, claims: Sequence[Claim]) -> Claim:
    return reduce(lambda left, right: connect(concept, left, right), claims)


def declares_a_coefficient(before: Term, last: Term) -> bool:
    """The end of "x = 2k, k ∈ ℤ" is no claim of its own."""
    return concept_of(last) == "is_a" and concept_of(before) == "eq" and children(last)[0] in subterms(before)
