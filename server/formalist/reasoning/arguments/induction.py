"""Finding the variable, the base and the step of an induction."""

from dataclasses import dataclass, replace

from formalist.prose.arguments.remarks import SUPPOSING, Remark
from formalist.prose.elaboration.bounds import at_most
from formalist.reasoning.arguments.blocks import Row, sentence_of
from formalist.reasoning.arguments.situation import Situation, form, unpacked
from formalist.statement.terms import App, Call, Num, Term, Var, app, free_names, substitute
from formalist.statement.types import NAT

_HIGHEST_START = 100
_HIGHEST_UNANNOUNCED = 11


@dataclass(frozen=True, slots=True)
class Inductive:
    variable: str
    start: int
    base: Row
    at_base: Situation
    step: Row
    at_step: Situation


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
    row = [remark for remark in row[_states_the_goal(row, now) :] if remark.role not in ("induction", "base")]
    turn = next(
        (index for index, remark in enumerate(row) if _opens_step(remark, row[0], name, now)), len(row)
    )
    others = tuple(fact for fact in now.facts if name not in free_names(fact))
    given = next((value for remark in row[:turn] if (value := _value(remark))), Num(str(start)))
    at_base = replace(
        now,
        types={other: type for other, type in now.types.items() if other != name},
        facts=others,
        goal=substitute(now.goal, {name: _number(start)}),
        aliases={**now.aliases, name: given},
    )
    at_step = replace(
        replace(now, facts=others).knowing(app("le", _number(start), variable), now.goal),
        goal=substitute(now.goal, {name: App("add", (variable, _number(1)), type=NAT)}),
        aliases={**now.aliases, **_letters(row[turn:], name, now)},
    )
    base = [
        remark for remark in row[:turn] if not _value(remark) and remark.role not in (*SUPPOSING, "unread")
    ]
    return Inductive(name, start, base, at_base, _step(row[turn:], name, at_step), at_step)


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


def _letters(step: Row, name: str, now: Situation) -> dict[str, Term]:
    """The step may speak of k for n, or go from n - 1 to n."""
    variable = Var(name)
    said = [r.term for r in step if r.term and not _renames(r, name) and not isinstance(r.term, Call)]
    if not any(name in free_names(term) for term in said):
        letters = [letter for remark in step[:1] if not remark.term for letter in remark.letters]
        letters += [letter for term in said for letter in now.strangers(term)]
        witnesses = {witness for remark in step for witness in remark.witnesses}
        new = sorted((letter for letter in letters if letter not in now.types), key=witnesses.__contains__)
        return dict.fromkeys(["k"] if "k" in new and new[0] in witnesses else new[:1], variable)
    before = form(substitute(now.goal, {name: App("sub", (Var(name, type=NAT), _number(1)), type=NAT)}))
    hypotheses = (now.attempt(remark) for remark in step if remark.role in SUPPOSING)
    goes_back = any(hypothesis and form(hypothesis) == before for hypothesis in hypotheses)
    return {name: app("add", variable, Num("1"))} if goes_back else {}


def _renames(remark: Remark, name: str) -> bool:
    """As in "for n = k" or "for n = k + 1"."""
    match remark.term:
        case App("eq", (Var(subject), Var() | App("add", (Var(), Num("1"))))):
            return subject == name
    return False


def _is_a_start(remark: Remark, name: str) -> bool:
    """As in "Assume that it holds for n ≥ 1". The theorem's premises say where the induction starts."""
    match remark.term:
        case App("ge" | "gt", (Var(subject), Num())):
            return subject == name
    return False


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
            if _is_a_start(remark, name):
                continue
            witnesses = remark.witnesses - {name, *now.aliases}
            remark = replace(remark, role="write", literal=False, witnesses=witnesses)
            typed = now.attempt(remark)
            if typed and now.knows(typed) and not unpacked(typed)[0]:
                continue
        kept.append(remark)
    return kept
