"""What shows only once earlier definitions are unfolded: that a recursion ends, or that a set is finite."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

from formalist.statement.definitions import NewDefinition
from formalist.statement.relations import ascending
from formalist.statement.terms import (
    App,
    Bind,
    Const,
    Num,
    Term,
    Var,
    free_names,
    map_children,
    operands,
    substitute,
)
from formalist.statement.types import NAT, PROP, function

Definitions = Mapping[str, NewDefinition]
_DEEPEST = 6
_NUMBERS = App("finset", (NAT,))


def unfolded(term: Term, definitions: Definitions, depth: int = _DEEPEST) -> Term:
    term = map_children(term, lambda child: unfolded(child, definitions, depth))
    definition = definitions.get(term.name) if isinstance(term, Const) and depth else None
    if isinstance(term, Const) and definition and isinstance(definition.body, Term):
        names = [each.name for each in definition.parameters]
        if len(names) == len(term.args):
            body = unfolded(definition.body, definitions, depth - 1)
            return substitute(body, dict(zip(names, term.args, strict=True)))
    return term


def computable(definition: NewDefinition, earlier: Definitions) -> NewDefinition:
    """It means the same wherever the prose gives it a value."""

    def change(term: Term) -> Term:
        match term := map_children(term, change):
            case Const(definition.name):
                # A prover sees that `f (n / 10)` comes to an end, but not that `f (stem n)` does.
                plain = {name: each for name, each in earlier.items() if name not in each.constants}
                return map_children(term, lambda argument: unfolded(argument, plain))
            case App("filter", (App("below", (App("chosen"),)), Bind(_, name, _, condition))):
                return _listed(name, _opened(condition, earlier), earlier) or term
            case App("filter" | "largest" | "smallest", (among, Bind() as test)):
                return replace(term, args=(among, replace(test, body=_opened(test.body, earlier))))
            case App("if", (condition, *values)):
                return replace(term, args=(_opened(condition, earlier), *values))
            case App("cardinality", (Const(constant) as members,)) if constant in earlier:
                found = unfolded(members, {constant: earlier[constant]})
                if isinstance(found, Bind) and found.domain == NAT:
                    listed = _listed(found.name, found.body, earlier)
                    return App("finset_cardinality", (listed,), type=term.type) if listed else term
        return term

    return (
        replace(definition, body=change(definition.body)) if isinstance(definition.body, Term) else definition
    )


def _opened(condition: Term, earlier: Definitions) -> Term:
    """No prover decides `d ∈ D(n)`, although it may decide the condition that makes the set."""
    match condition := map_children(condition, lambda part: _opened(part, earlier)):
        case App("member", (member, Const(name) as members)) if name in earlier:
            found = unfolded(members, {name: earlier[name]})
            return substitute(found.body, {found.name: member}) if isinstance(found, Bind) else condition
    return condition


def _listed(name: str, condition: Term, earlier: Definitions) -> Term | None:
    """The natural numbers that meet the condition, if it bounds them."""
    bounds = list(_bounds(Var(name, type=NAT), unfolded(condition, earlier)))
    if not bounds:
        return None
    # Every number divides 0, so no one dividend bounds a common divisor.
    limits = [limit for is_size, limit in bounds if is_size][:1] or [limit for _, limit in bounds]
    count = reduce(lambda a, b: App("add", (a, b), type=NAT), [*dict.fromkeys(limits), Num("1", type=NAT)])
    test = Bind("lambda", name, NAT, condition, type=function(NAT, PROP))
    return App("filter", (App("below", (count,), type=_NUMBERS), test), type=_NUMBERS)


def _bounds(member: Var, condition: Term) -> Iterator[tuple[bool, Term]]:
    """The numbers that it does not exceed, marked true, and those that it divides."""
    for part in map(ascending, operands("and", condition)):
        match part:
            case App("lt" | "le" | "divides" as concept, (small, limit)) if small == member:
                if member.name not in free_names(limit):
                    yield concept != "divides", limit
            case Bind("exists", name, _, body) if name != member.name:
                yield from (each for each in _bounds(member, body) if name not in free_names(each[1]))
            case App("eq", sides):
                for product, limit in (sides, sides[::-1]):
                    if member in operands("mul", product) and member.name not in free_names(limit):
                        yield False, limit
