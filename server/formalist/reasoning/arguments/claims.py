"""The moves that leave one goal: a claim, new variables, a witness, an instance of a law."""

from collections.abc import Sequence
from dataclasses import replace

from formalist.prose.arguments.remarks import Remark
from formalist.prose.arguments.steps import applied_names, ends, links
from formalist.prose.readings import Unreadable
from formalist.reasoning.arguments.situation import Situation, unpacked
from formalist.statement.argument import Have, Introduce, Move, Obtain, Unread, Witness
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import Conclusion, Statement, Variable, decompose
from formalist.statement.types import INT, NAT

Made = tuple[list[Move], Situation]


def introduction(now: Situation) -> Made:
    statement = decompose(now.goal)
    if not statement.context:
        return [], now
    now = now.knowing(*(premise.term for premise in statement.premises), variables=statement.variables)
    return [Introduce(tuple(statement.variables))], replace(now, goal=statement.claim)


def made(remark: Remark, now: Situation) -> Made:
    assert remark.term is not None
    term = now.spoken(remark.term)
    try:
        if remark.witnesses or _brings_in(remark, term, now):
            variables, fact = unpacked(now.existence(remark))
            # With no fact about n to rest on, "n = 2k" opens a case.
            old = set(free_names(fact)) - {variable.name for variable in variables}
            is_derived = not old or any(old.intersection(free_names(each)) for each in now.facts)
            literal = remark.literal and now.sure and remark.role != "choose" and is_derived
            obtained = Obtain(variables, fact, literal, span=remark.span)
            return [obtained], now.knowing(fact, variables=variables)
    except Unreadable as problem:
        return [Unread(str(problem), span=remark.span)], replace(now, sure=False)
    if isinstance(term, Call) and now.strangers(term.function):
        return [], now  # As in "P(0) holds".
    moves: list[Move] = []
    for part in links(term):
        try:
            typed, is_exact = _closed(part, term, now)
        except Unreadable as problem:
            moves += [Unread(str(problem), span=remark.span)] * (Unread(str(problem)) not in moves)
            # Its letters may not be the theorem's at all, or it may be a condition on new ones.
            is_harmless = remark.role in ("claim", "reason") and not now.strangers(part)
            now = replace(now, sure=now.sure and is_harmless)
            continue
        literal = remark.literal and now.sure and is_exact and not now.strangers(part)
        if typed not in now.facts and not _is_reflexive(typed):
            moves.append(Have(typed, (), literal, span=remark.span))
            now = now.knowing(typed)
    return moves, now


def instances(settings: Sequence[Remark], now: Situation) -> Made:
    """What "putting x = y = 0" makes of each law among the facts."""
    values: dict[str, Term] = {}
    for equation in reversed([part for remark in settings if remark.term for part in links(remark.term)]):
        match equation:
            case App("eq", (Var(name), value)):
                values.setdefault(name, now.spoken(value))
    found: list[Have] = []
    for law in now.facts:
        variables = decompose(law).variables
        if any(variable.name in values for variable in variables):
            try:
                instance = _instance(law, {v.name: _value(v, values, now) for v in variables})
            except Unreadable:
                continue
            found += [Have(instance, (), False, span=settings[0].span)] * (instance not in now.facts)
    aliases = {name: value for name, value in values.items() if name not in now.types and name not in "xyn"}
    known = now.knowing(*(move.term for move in found))
    return [*found], replace(known, aliases={**now.aliases, **aliases})


def is_setting(remark: Remark, now: Situation) -> bool:
    """It gives a value to a variable of a law, and says nothing of the goal's own."""
    match operands("and", remark.term)[0] if remark.term else None:
        case App("eq", (Var(name), _)) if name in _of_laws(now) and not _is_sought(name, now):
            return remark.role in ("instance", "choose") or name not in now.types
    return False


def _value(variable: Variable, values: dict[str, Term], now: Situation) -> Term | None:
    value = values.get(variable.name, Var(variable.name))
    if now.strangers(value):
        return None
    typed = Cast(value, type=variable.type)
    return children(now.typed(app("eq", typed, typed))[0])[0]


def _instance(law: Term, values: dict[str, Term | None]) -> Term:
    given = {name: value for name, value in values.items() if value}

    def without_binders(term: Term) -> Term:
        if concept_of(term) == "implies":
            return app("implies", children(term)[0], without_binders(children(term)[1]))
        if not isinstance(term, Bind) or term.binder != "forall":
            return term
        body = without_binders(term.body)
        return body if term.name in given else replace(term, body=body)

    return substitute(without_binders(law), given)


def _of_laws(now: Situation) -> set[str]:
    return {variable.name for fact in now.facts for variable in decompose(fact).variables}


def _is_sought(name: str, now: Situation) -> bool:
    return name not in now.types and any(variable.name == name for variable in unpacked(now.goal)[0])


def witness(remark: Remark, now: Situation) -> Made | None:
    """As in "Take a = k + 1 and b = k", where the goal asks for such numbers."""
    parts = operands("and", now.spoken(remark.term)) if remark.term else []
    given = {free_names(part)[0]: children(part)[1] for part in parts if _is_assignment(part, now)}
    match now.goal:
        case Bind("exists", bound, domain, body) if bound in given or (given and remark.role == "choose"):
            name = bound if bound in given else next(iter(given))
            try:
                typed = _value(Variable(name, domain), given, now)
            except Unreadable:
                return None
        case _:
            return None
    assert typed is not None
    after = replace(now, goal=substitute(body, {bound: typed}), aliases={**now.aliases, name: given[name]})
    more, after = witness(remark, after) or introduction(after)
    return [Witness((typed,), span=remark.span), *more], after


def _is_assignment(term: Term, now: Situation) -> bool:
    match term:
        case App("eq", (Var(name), value)):
            return name not in now.types and not now.strangers(value)
    return False


def _brings_in(remark: Remark, term: Term, now: Situation) -> bool:
    """As in "Let t = x + y", or "so n = 2k", which gives a known whole number its form."""
    new = set(now.strangers(term)) - {"e", "i"} - _of_laws(now)
    first = operands("or", operands("and", term)[0])[0]
    if not new or new & applied_names(term) or concept_of(first) != "eq":
        return False
    subject = free_names(children(first)[0])
    is_form = bool(subject) and all(now.types.get(name) in (NAT, INT) for name in subject)
    is_typed = any(name in new for kind in remark.kinds for name in free_names(kind))
    return is_form or is_typed or remark.role in ("write", "assume", "choose", "instance")


def _closed(term: Term, around: Term, now: Situation) -> tuple[Term, bool]:
    """A letter of a law that is no variable here stands for any value that the law is about."""
    letters = {name for name in now.strangers(term) if not _is_unknown(name, term)}
    laws = [law for law in map(decompose, now.facts) if letters & {v.name for v in law.variables}]
    if not laws:
        return now.typed(term, around)
    variables = {v.name: v for law in reversed(laws) for v in law.variables if v.name in letters}
    inside = now.knowing(variables=list(variables.values()))
    shared = (p for p in laws[0].premises if all(p.term in [q.term for q in law.premises] for law in laws))
    premises = [premise for premise in shared if not inside.strangers(premise.term)]
    typed, is_exact = inside.knowing(*(premise.term for premise in premises)).typed(term, around)
    return Statement((*variables.values(), *premises), (Conclusion(typed),)).as_term(), is_exact


def _is_unknown(name: str, term: Term) -> bool:
    """As in "x² + ax + b = 0" and "x > 4"."""
    sides = children(term) if ends(term) else ()
    own = [side for side in sides if name in free_names(side)]
    if len(own) != 1 or any(isinstance(part, Call) for part in subterms(own[0])):
        return False
    return concept_of(term) == "eq" or isinstance(own[0], Var)


def _is_reflexive(term: Term) -> bool:
    return concept_of(term) == "eq" and children(term)[0] == children(term)[1]
