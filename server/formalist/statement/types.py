"""The types that every library shares. Any other type is a `Const`, or a `Var` of type `TYPE`."""

from formalist.statement.terms import App, Term, app

TYPE, PROP, BOOL = App("type"), App("prop"), App("bool")
NAT, INT, RAT, REAL, COMPLEX = App("nat"), App("int"), App("rat"), App("real"), App("complex")
NUMBERS: tuple[Term, ...] = (NAT, INT, RAT, REAL, COMPLEX)
"""Each embeds in the next."""

UNKNOWN = App("unknown")
"""The domain of a binder that has not been typed yet."""


def set_of(element: Term) -> App:
    return app("set", element)


def list_of(element: Term) -> App:
    return app("list", element)


def function(domain: Term, codomain: Term) -> App:
    return app("function", domain, codomain)


def widest(*numbers: Term) -> Term:
    return max(numbers, key=NUMBERS.index)
