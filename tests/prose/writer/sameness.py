"""When two statements count as the same."""

from dataclasses import replace

from formalist.statement.terms import App, joined, map_children
from formalist.statement.tree import decompose
from formalist.statement.types import PROP, TYPE


def essence(statement):
    """All but the order of the variables and premises."""
    opened = decompose(normal(statement.as_term()))
    variables = {(variable.name, variable.type) for variable in opened.variables}
    return variables, {premise.term for premise in opened.premises}, opened.claim


def normal(term):
    """`¬ a = b` is `a ≠ b`, and a run of `and`s or of `or`s has no grouping."""
    match term := map_children(term, normal):
        case App("not", (App("eq", sides),)):
            return App("ne", sides)
        case App("and" | "or" as concept, parts):
            return joined(concept, parts)
    # Types and propositions need not say that they are.
    return replace(term, type=None if term.type in (PROP, TYPE, None) else normal(term.type))
