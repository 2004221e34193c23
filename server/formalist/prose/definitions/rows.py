"""From the equations as they are written to cases over the same parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.lexicon.signs import ARITHMETIC
from formalist.prose.definitions.notation import head_of
from formalist.prose.definitions.recursion import Case, offset
from formalist.prose.definitions.said import Row
from formalist.prose.meaning.discourse import SELF
from formalist.prose.readings import Unreadable
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    fresh_name,
    map_children,
    substitute,
)
from formalist.statement.types import UNKNOWN


def at_a_point(row: Row) -> Row:
    """A left side that awaits its last argument gets one, and `(f * g)(n)` gives its own up."""
    match row.left:
        case App("bracketed_fraction", args):
            return replace(row, left=App("legendre", args))
        case Call(App(concept) as sign, (Var(name),)) if concept in ARITHMETIC:
            return replace(row, left=sign, value=Bind("lambda", name, UNKNOWN, row.value))
    if not isinstance(row.left, Bind):
        return row
    return at_a_point(replace(row, left=row.left.body, value=Call(row.value, (Var(row.left.name),))))


def by_remainder(row: Row) -> Row:
    """The case `w(2n + 1)` is that of an odd argument, whose half is n."""
    match row.left:
        case Call(_, (App("add", (multiple, Num() as rest)),)):
            pass
        case Call(_, (multiple,)):
            rest = Num("0")
        case _:
            return row
    match multiple:
        case App("mul", (Num() as base, Var(name) as n)) if float(rest.digits) < float(base.digits):
            part = {name: app("quotient", n, base)}
            guard = (app("eq", app("mod", n, base), rest), *(substitute(each, part) for each in row.guard))
            return Row(replace(row.left, args=(n,)), substitute(row.value, part), guard)
    return row


def parameter_names(lefts: Sequence[Sequence[Term]]) -> list[str]:
    """Each parameter is called as it is where it first is a variable, or a variable and a number."""
    taken = {name for left in lefts for pattern in left for name in free_names(pattern)}
    names: list[str] = []
    for patterns in zip(*lefts, strict=True):
        found = next((found[0] for found in map(offset, patterns) if found and found[0] not in names), None)
        names.append(found or fresh_name("nmk" if isinstance(patterns[0], Num) else "lst", {*taken, *names}))
    return names


def cases_of(rows: Sequence[Row], head: Term, args: Sequence[Term], names: Sequence[str]) -> Iterator[Case]:
    for row in rows:
        applied, args = head_of(row.left) if row.left else (head, args)
        variables = [name for pattern in args for name in free_names(pattern)]
        is_linear = len(set(variables)) == len(variables) and all(map(_is_pattern, args))
        if (
            applied != head
            or len(args) != len(names)
            or not is_linear
            or (row.is_last and row is not rows[-1])
        ):
            raise Unreadable(
                "this is no case of the definition", *filter(None, [(row.left or row.value).span])
            )
        own = {found[0]: Var(name) for name, p in zip(names, args, strict=True) if (found := offset(p))}
        patterns, guard = (tuple(substitute(each, own) for each in terms) for terms in (args, row.guard))
        yield Case(patterns, substitute(row.value, own), guard)


def _is_pattern(term: Term) -> bool:
    match term:
        case App("cons", (first, rest)):
            return _is_pattern(first) and _is_pattern(rest)
    return isinstance(term, Num) or concept_of(term) == "nil" or (offset(term) or ("", -1))[1] >= 0


def with_self(term: Term, head: Term) -> Term:
    term = map_children(term, lambda child: with_self(child, head))
    applied, args = head_of(term)
    if applied != head or concept_of(term) == "insert":
        return term
    return Call(SELF, args, span=term.span) if args else term
