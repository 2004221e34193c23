"""Variables as they are brought in: "x, y", "ε > 0"."""

from dataclasses import replace

from formalist.prose.meaning.chains import declares_a_coefficient
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.values import Names, Phrase, Rejected
from formalist.prose.syntax.terminals import constrained, named
from formalist.statement.terms import App, Term, Var, app, free_names, operands, substitute
from formalist.statement.types import NAT


def names(symbol: Term, rest: Names | None = None) -> Names:
    """A condition on the last name covers the ones before it: "a, b > 0"."""
    variables = tuple(named(symbol))
    points = frozenset(free_names(symbol)) - {variable.name for variable in variables}
    if rest is None:
        return Names(variables, points=points)
    # The N of "m, n ≥ N" may be new, but is not listed.
    match rest:
        case Names((_,), (App(_, (Var() as listed, _)),)):
            rest = replace(rest, variables=(listed,), others=())
    if any(variable.name in points | rest.points for variable in variables + rest.variables):
        raise Rejected  # In "the numbers n and s(n)", s is no new name.
    last, used = rest.variables[0], {name for part in rest.conditions for name in free_names(part)}
    if any(variable in rest.variables or variable.name in used for variable in variables):
        raise Rejected
    own = [part for part in rest.conditions if last.name in free_names(part)]
    spread = [substitute(part, {last.name: variable}) for variable in variables for part in own]
    if any(
        isinstance(part, App) and part.concept == "eq" and not isinstance(part.args[0], Var) for part in own
    ):
        raise Rejected
    return Names(variables + rest.variables, (*spread, *rest.conditions))


def counter(symbol: Term) -> Names:
    """Of natural numbers, all but finitely many are those from some point on."""
    if not isinstance(symbol, Var) or symbol.name not in "ijkmn":
        raise Rejected
    return Names(tuple(named(symbol)), (app("is_a", symbol, NAT),))


def bounded(here: Discourse, formula: Term, rest: Names | None = None) -> Names:
    candidates = constrained(formula)
    new = [v for v in candidates if here.first_use.get(v.name, -1) >= here.span.start]
    declares = [p for p in operands("and", formula) if isinstance(p, App) and p.concept == "is_a"]
    variables = tuple(v for p in declares for v in named(p.args[0])) or tuple((new or candidates)[:1])
    others = tuple(variable for variable in new if variable not in variables)
    if rest is None:
        return Names(variables, (formula,), others)
    if not set(variables).isdisjoint(rest.variables) or declares_a_coefficient(formula, rest.conditions[0]):
        raise Rejected
    return Names(variables + rest.variables, (formula, *rest.conditions))


def typing(names: Names) -> Names:
    """As in "x ∈ ℝ", which is never a claim of its own after a comma."""
    if not all(isinstance(part, App) and part.concept == "is_a" for part in names.conditions):
        raise Rejected
    return names


def listed_names(names: Names) -> Phrase:
    if names.conditions:
        raise Rejected
    return Phrase(names.variables)


def names_and(here: Discourse, symbol: Term, rest: Names) -> Names:
    """In "integers a and n > 0", the bound may or may not cover a."""
    spread = names(symbol, rest)
    is_typing = all(isinstance(part, App) and part.concept in ("is_a", "member") for part in rest.conditions)
    return spread if is_typing else here.choose([replace(spread, conditions=rest.conditions), spread])


def variable(here: Discourse, name: str) -> Term:
    here.first_use.setdefault(name, here.span.start)
    return Var(name, span=here.span)


def included(formula: Term) -> Names:
    """As in "A subset T ⊆ S"."""
    match formula:
        case App("subset" | "subset_either_way", (Var() as part, _)) | App(
            "is_a", (Var() as part, App("set"))
        ):
            return Names((part,), (formula,))
    raise Rejected


def held(formula: Term) -> Names:
    """As in "The elements a ∈ A"."""
    match formula:
        case App("member", (Var() as element, _)):
            return Names((element,), (formula,))
    raise Rejected
