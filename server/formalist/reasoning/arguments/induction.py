"""Finding the variable, the base and the step of an induction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from formalist.prose.arguments.remarks import SUPPOSING, Remark
from formalist.prose.arguments.steps import applied_names
from formalist.prose.elaboration.bounds import at_most
from formalist.reasoning.arguments.blocks import Row, sentence_of
from formalist.reasoning.arguments.situation import Situation, form, offset, unpacked
from formalist.statement.terms import (
    App,
    Call,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    joined,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import decompose
from formalist.statement.types import NAT

_HIGHEST_START = 100
_HIGHEST_UNANNOUNCED = 11
_DEEPEST = 3


@dataclass(frozen=True, slots=True)
class Inductive:
    variable: str
    start: int
    base: Row
    at_base: Situation
    step: Row
    at_step: Situation
    claim: Term
    """What is proved of each number: the goal, or that it holds there and at the next few."""
    earlier: int
    """How many of the step's conjuncts are among its hypotheses."""


def inductive_parts(row: Row, now: Situation) -> Inductive | None:
    """If the row opens with an induction on a variable of the goal."""
    if row[0].role not in ("induction", "base") and not _is_unannounced(row, now):
        return None
    naturals = [name for name in free_names(now.goal) if now.types.get(name) == NAT]
    named = [name for remark in row for name in _variable(remark, now) if name in naturals]
    if not naturals:
        return None
    name = (named or naturals)[0]
    variable = Var(name, type=NAT)
    start = next((n for n in range(_HIGHEST_START) if not at_most(_number(n + 1), variable, now.facts)), 0)
    depth, is_strong = _depth(row, now), any(remark.role == "strong" for remark in row)
    row = [r for r in row[_states_the_goal(row, now) :] if r.role not in ("induction", "strong", "base")]
    claim = joined("and", (_later(now.goal, name, by) for by in range(depth)))
    turn = next(
        (index for index, remark in enumerate(row) if _opens_step(remark, row[0], name, now)), len(row)
    )
    others = tuple(fact for fact in now.facts if name not in free_names(fact))
    given = next((value for remark in row[:turn] if (value := _value(remark))), Num(str(start)))
    at_base = replace(
        now,
        types={other: type for other, type in now.types.items() if other != name},
        facts=others,
        goal=substitute(claim, {name: _number(start)}),
        aliases={**now.aliases, name: given},
    )
    letters = _letters(row[turn:], name, depth, now)
    lag = offset(letters.get(name, variable), name) or 0
    starts_later = any((_start_of(remark, name) or 0) - lag > start for remark in row[turn:])
    at_step = replace(
        replace(now, facts=others).knowing(app("le", _number(start), variable), claim),
        goal=_later(now.goal, name, depth),
        aliases={**now.aliases, **letters},
        # These assume more than the step is given here.
        sure=now.sure and not starts_later and (depth > 1 or not is_strong),
    )
    base = [
        remark for remark in row[:turn] if not _value(remark) and remark.role not in (*SUPPOSING, "unread")
    ]
    return Inductive(name, start, base, at_base, _step(row[turn:], name, at_step), at_step, claim, depth - 1)


def is_structural(row: Row, now: Situation) -> bool:
    """The row opens with an induction on a list, whose cases prose leaves to patterns such as `x ∷ xs`."""
    types = {name: now.types.get(name) for name in free_names(now.goal)}
    named = [types[name] for name in _variable(row[0], now) if name in types]
    candidates = named or list(types.values())
    has_list = any(type and concept_of(type) == "list" for type in candidates)
    return row[0].role == "induction" and has_list and NAT not in candidates


def _depth(row: Row, now: Situation) -> int:
    """How many cases the step goes back: as far as a recurrence does, if the prose uses more than one."""
    starts = {_value(replace(r, term=part)) for r in row if r.term for part in operands("and", r.term)}
    supposed = (part for r in row if r.term and r.role in SUPPOSING for part in operands("and", r.term))
    values = {children(part)[0] for part in supposed if isinstance(next(iter(children(part)), None), Call)}
    if not (any(remark.role == "strong" for remark in row) or len(starts - {None}) > 1 or len(values) > 1):
        return 1
    laws = (fact for fact in now.facts if applied_names(fact) & applied_names(now.goal))
    steps = (_offsets([law], variable.name) for law in laws for variable in decompose(law).variables)
    return min(max([1, *(max(each) - min(each) for each in steps if each)]), _DEEPEST)


def _offsets(terms: Iterable[Term], name: str) -> set[int]:
    """Of the variable in indices and exponents."""
    parts = [part for term in terms for part in subterms(term)]
    places = [arg for part in parts if isinstance(part, Call) for arg in part.args]
    places += [children(part)[-1] for part in parts if concept_of(part) in ("pow", "factorial")]
    return {found for place in places if (found := offset(place, name)) is not None}


def _later(claim: Term, name: str, by: int) -> Term:
    return (
        substitute(claim, {name: App("add", (Var(name, type=NAT), _number(by)), type=NAT)}) if by else claim
    )


def _number(value: int) -> Term:
    return Num(str(value), type=NAT)


def _is_unannounced(row: Row, now: Situation) -> bool:
    """As in "For n = 0 this is clear. Suppose that it holds for n"."""
    is_hypothesis = (remark.role == "assume" and not _value(remark) for remark in row[1:])
    is_cued = any(is_hypothesis) or any(remark.role in ("induction", "step") for remark in row)
    is_first = _value(row[0]) in [Num(str(number)) for number in range(_HIGHEST_UNANNOUNCED)]
    assumes_goal = (_states_the_goal(row[index:], now) for index in range(len(row)))
    return is_cued and (is_first or any(assumes_goal))


def _states_the_goal(row: Row, now: Situation) -> bool:
    """As in "Let P(n) be the claim that…"."""
    term = now.attempt(row[0]) if row[0].role == "assume" else None
    return term is not None and form(term) == form(now.goal)


def _variable(remark: Remark, now: Situation) -> list[str]:
    is_telling = remark.role == "induction" or _value(remark)
    return free_names(now.spoken(remark.term))[:1] if remark.term and is_telling else []


def _value(remark: Remark) -> Term | None:
    """The 0 of "For n = 0"."""
    match remark.term:
        case App("eq", (Var(), Num() as value)):
            return value
    return None


def _opens_step(remark: Remark, first: Remark, name: str, now: Situation) -> bool:
    if _value(remark):
        return False
    speaks_of_it = remark.term and (name in free_names(remark.term) or now.strangers(remark.term))
    is_later = remark.sentence > first.sentence and not isinstance(remark.term, Call)
    return remark.role in ("step", *SUPPOSING) or bool(speaks_of_it and is_later)


def _letters(step: Row, name: str, depth: int, now: Situation) -> dict[str, Term]:
    """The step may speak of k for n, or go from n - 1 to n."""
    telling = (remark for remark in step if not _renames(remark, name) and _start_of(remark, name) is None)
    said = [remark.term for remark in telling if remark.term and not isinstance(remark.term, Call)]
    if not any(name in free_names(term) for term in said):
        letters = [letter for remark in step[:1] if not remark.term for letter in remark.letters]
        letters += [letter for term in said for letter in now.strangers(term)]
        witnesses = {witness for remark in step for witness in remark.witnesses}
        new = sorted((letter for letter in letters if letter not in now.types), key=witnesses.__contains__)
        chosen = ["k"] if "k" in new and new[0] in witnesses else new[:1]
        return {letter: _ahead(name, _lag(said, letter, name, depth, now)) for letter in chosen}
    before = form(substitute(now.goal, {name: App("sub", (Var(name, type=NAT), _number(1)), type=NAT)}))
    hypotheses = (now.attempt(remark) for remark in step if remark.role in SUPPOSING)
    goes_back = any(hypothesis and form(hypothesis) == before for hypothesis in hypotheses)
    lag = _lag(said, name, name, depth, now) or goes_back
    return {name: _ahead(name, lag)} if lag else {}


def _lag(said: Sequence[Term], letter: str, name: str, depth: int, now: Situation) -> int:
    """By how much the step's highest index falls short of that in the goal's next case."""
    own, goals = _offsets(said, letter), _offsets([now.goal], name)
    if not (own and goals and min(own) < min(goals)):
        return 0
    return max(min(max(goals) + depth - max(own), depth), 0)


def _ahead(name: str, by: int) -> Term:
    return app("add", Var(name), Num(str(int(by)))) if by else Var(name)


def _renames(remark: Remark, name: str) -> bool:
    """As in "for n = k" or "for n = k + 1"."""
    match remark.term:
        case App("eq", (Var(subject), Var() | App("add", (Var(), Num("1"))))):
            return subject == name
    return False


def _start_of(remark: Remark, name: str) -> int | None:
    """As in "Assume that it holds for n ≥ 1". The theorem's premises say where the induction starts."""
    match remark.term:
        case App("ge" | "gt" as sign, (Var(subject), Num(digits))) if subject == name and digits.isdecimal():
            return int(digits) + (sign == "gt")
    return None


def _step(row: Row, name: str, now: Situation) -> Row:
    """What it opens by assuming is the hypothesis, or follows from it."""
    first = next((index for index, remark in enumerate(row) if remark.role in SUPPOSING), len(row))
    opening = sentence_of(row[first:]) if not any(remark.term for remark in row[:first]) else []
    kept = []
    for remark in row:
        if _renames(remark, name) or (remark.role in ("step", "assume") and not remark.term):
            continue
        if remark in opening and remark.role == "unread" and not remark.literal:
            continue
        if remark in opening and remark.role in SUPPOSING:
            if _start_of(remark, name) is not None:
                continue
            witnesses = remark.witnesses - {name, *now.aliases}
            remark = replace(remark, role="write", literal=False, witnesses=witnesses)
            typed = now.attempt(remark)
            if typed and now.knows(typed) and not unpacked(typed)[0]:
                continue
        kept.append(remark)
    return kept
