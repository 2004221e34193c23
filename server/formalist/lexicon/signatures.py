"""The types in lexicon entries: `function A (set real)`, with a project's own names in backticks."""

import re
from collections.abc import Iterator
from functools import cache

from formalist.statement.terms import App, Const, Term, Var, children


@cache
def parse_type(text: str) -> Term:
    return _applied(iter(re.findall(r"`[^`]+`|[()]|\w+", text)))


def _applied(pieces: Iterator[str]) -> Term:
    parts: list[Term] = []
    for piece in pieces:
        if piece == ")":
            break
        if piece == "(":
            parts.append(_applied(pieces))
        else:
            parts.append(
                Const(piece[1:-1]) if piece[0] == "`" else Var(piece) if piece[0].isupper() else App(piece)
            )
    match parts:
        case [App(concept, ()), *args]:
            return App(concept, tuple(args))
        case [Const(name, ()), *args]:
            return Const(name, tuple(args))
    return parts[0] if parts else App("")


def type_text(type: Term, variables: dict[Term, str]) -> str:
    """Whatever is not a named type becomes a type variable, with a letter kept in `variables`."""
    if not isinstance(type, App | Const):
        return variables.setdefault(type, f"A{len(variables)}")
    head = type.concept if isinstance(type, App) else f"`{type.name}`"
    return " ".join([head, *(f"({type_text(arg, variables)})" for arg in children(type))])
