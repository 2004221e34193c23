"""Where the blocks of a proof begin and end, which prose leaves to its reader."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from formalist.prose.arguments.remarks import SUPPOSING, Remark
from formalist.prose.formula.relations import negation
from formalist.reasoning.arguments.situation import Situation, form, unpacked
from formalist.statement.terms import (
    App,
    Term,
    Var,
    children,
    concept_of,
    free_names,
    joined,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import Variable

Row = Sequence[Remark]
_OPENING_A_CASE = (*SUPPOSING, "otherwise", "first", "next")


def variables(now: Situation) -> list[Variable]:
    """A function may be written as a capital, and is still applied."""
    capitals = {name.upper(): type for name, type in now.types.items() if concept_of(type) == "function"}
    return [Variable(name, type) for name, type in {**capitals, **now.types}.items()]


def sentence_of(row: Row) -> Row:
    """The remarks that share the first one's sentence."""
    return list(takewhile(lambda remark: remark.sentence == row[0].sentence, row))


def opening(row: Row) -> Row:
    """The remarks that together make one assumption."""
    roles = ("otherwise", *SUPPOSING) if row and row[0].role == "otherwise" else SUPPOSING
    return list(takewhile(lambda remark: remark.role in roles, sentence_of(row))) or row[:1]


def supposed(row: Row, now: Situation) -> Term | None:
    """What a row opens by assuming, with any new variables said to exist."""
    if row and row[0].role in ("first", "next"):
        return next(iter(_alternatives(now)), None)
    said = [remark for remark in opening(row) if remark.term and remark.role in SUPPOSING]
    if not said:
        return None
    whole = joined("and", (remark.term for remark in said if remark.term))
    return now.attempt(
        replace(said[0], term=whole, witnesses=frozenset().union(*(r.witnesses for r in said)))
    )


def defines(row: Row, now: Situation) -> bool:
    """As in "Let t = x + y", or "Suppose n = 2k" where n is known to be even."""
    first = row[0]
    if first.term is None or not now.strangers(now.spoken(first.term)):
        return False
    others = (remark for remark in row[len(opening(row)) :] if remark.role in _OPENING_A_CASE)
    subject = free_names(first.term)[0]
    rivals = [remark for remark in others if not remark.term or subject in free_names(remark.term)[:1]]
    return subject not in now.types or not rivals


def cases(row: Row, now: Situation) -> list[tuple[Term, Row]]:
    """The assumption and the body of each case. The row opens with the first."""
    heads: list[tuple[int, Term | None]] = []
    index = 0
    while index < len(row):
        rest = row[index:]
        is_head = rest[0].role in _OPENING_A_CASE
        term = supposed(rest, now) if is_head and rest[0].role not in ("first", "next") else None
        is_named = rest[0].role not in SUPPOSING or (term and free_names(term) and not now.knows(term))
        heads += [(index, term)] * bool(is_head and is_named and not _names_a_value(rest[0], now))
        index += len(opening(rest)) if is_head else 1
    found: list[tuple[Term, Row]] = []
    alternatives = _alternatives(now)
    for (start, term), (end, _) in pairwise([*_outermost(heads), (len(row), None)]):
        if term is None and len(found) < len(alternatives) and row[start].role in ("first", "next"):
            term = alternatives[len(found)]
        if term is None and not found:
            continue
        term = term or negation(joined("or", (earlier for earlier, _ in found)))
        found.append((term, row[start + len(opening(row[start:])) : end]))
    return found


def _names_a_value(remark: Remark, now: Situation) -> bool:
    return bool(remark.term) and any(name not in now.types for name in free_names(remark.term or App(""))[:1])


def _outermost(heads: list[tuple[int, Term | None]]) -> list[tuple[int, Term | None]]:
    """Two or more cases on other variables, between cases on the first one's, are inside those."""
    subjects = [set(free_names(term)) if term else None for _, term in heads]
    alike = [index for index, subject in enumerate(subjects) if subject in (subjects[0], None)]
    if len(alike) < 2:
        return heads
    inner = (range(a + 1, b) for a, b in pairwise([*alike, len(heads)]) if b - a > 2)
    nested = {index for indices in inner for index in indices}
    return [head for index, head in enumerate(heads) if index not in nested]


def _alternatives(now: Situation) -> list[Term]:
    """Those of the latest disjunction."""
    return next((operands("or", fact) for fact in reversed(now.facts) if concept_of(fact) == "or"), [])


def mirrored(assumption: Term, body: Row) -> tuple[Term, Row] | None:
    """The case that "without loss of generality a ≤ b" leaves out."""
    match assumption:
        case App("le" | "ge" | "lt" | "gt", (Var(a) as first, Var(b) as second)):
            swap = {a: Var(b), b: Var(a)}
            swapped = [replace(r, term=r.term and substitute(r.term, swap), literal=False) for r in body]
            return replace(assumption, args=(second, first)), swapped
    return None


def turn(row: Row, now: Situation) -> int | None:
    """Where the proof of an equivalence turns to its other direction."""
    cued = [index for index, remark in enumerate(row) if remark.role == "converse"]
    is_opposite = argues_backwards if argues_forwards(row, now) else argues_forwards
    later = (i for i in range(len(opening(row)), len(row)) if row[i].role in SUPPOSING)
    return next(iter(cued), None) or next((index for index in later if is_opposite(row[index:], now)), None)


def argues_forwards(row: Row, now: Situation) -> bool:
    return _starts_from(row, children(now.goal), now)


def argues_backwards(row: Row, now: Situation) -> bool:
    return _starts_from(row, children(now.goal)[::-1], now)


def _starts_from(row: Row, sides: Sequence[Term], now: Situation) -> bool:
    """It assumes the premise or one of its cases, or denies the conclusion."""
    start = next((index for index, remark in enumerate(row) if remark.role in SUPPOSING), 0)
    assumption = supposed(row[start:], now)
    if assumption is None:
        return False
    premise, conclusion = sides
    forwards = form(assumption) in (form(premise), form(conclusion, holds=False))
    if forwards != (form(assumption) in (form(conclusion), form(premise, holds=False))):
        return forwards
    mine = set(subterms(unpacked(assumption)[1]))
    ours, theirs = (_overlap(mine, set(subterms(side))) for side in (premise, conclusion))
    return ours > theirs


def _overlap(a: set[Term], b: set[Term]) -> float:
    return len(a & b) / len(a | b)


def goes_on_after_absurdity(row: Row) -> bool:
    """With more than a conclusion, so what was refuted is only a step."""
    last = max((remark.sentence for remark in row if remark.role == "absurd"), default=row[-1].sentence)
    return sum(remark.term is not None and remark.sentence > last for remark in row) > 1


def end_of_proof(row: Row) -> int:
    """Of the claim that the row opens with."""
    closing = [index for index, remark in enumerate(row) if remark.role == "merge"]
    is_argued = any(remark.role in (*SUPPOSING, "induction", "contrary") for remark in row)
    if row[0].role == "aim" or is_argued:
        return closing[-1] if closing and row[0].role == "claimed" else len(row)
    start = len(sentence_of(row))
    reasons = sentence_of(row[start:]) if row[start:] and row[start].role == "indeed" else []
    return closing[0] if closing else start + len(reasons)
