"""Tokens as the grammar sees them: words, and formulas sorted by the parts that they can play."""

from collections.abc import Container
from dataclasses import dataclass, replace

from formalist.prose.formula.code import Code
from formalist.prose.formula.names import Names
from formalist.prose.formula.notated import Notated
from formalist.prose.formula.relations import is_proposition
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.tokens import Run, Word
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Call,
    Num,
    Term,
    Var,
    Verbatim,
    children,
    concept_of,
    joined,
    operands,
)
from formalist.statement.types import NUMBERS

TERMINALS = frozenset(
    [
        "<value>",
        "<formula>",
        "<symbol>",
        "<bounded>",
        "<numbers>",
        "<numeral>",
        "<arrow>",
        "<bracketed>",
        "<sign>",
    ]
)
_DECLARING = frozenset(
    [
        "is_a",
        "member",
        "subset",
        "subset_either_way",
        "lt",
        "le",
        "gt",
        "ge",
        "ne",
        "eq",
        "congruent",
        "divides",
    ]
)


@dataclass(frozen=True, slots=True)
class Token:
    keys: frozenset[str]
    """The words and terminals of a grammar that it matches."""
    span: Span
    term: Term | None = None
    problem: Unreadable | None = None


def classify(item: Word | Run, prose: str, names: Names, predicates: Container[str]) -> Token:
    if isinstance(item, Word):
        return Token(frozenset([item.text]), item.span)
    written = item.span.of(prose)
    as_word = [written.lower()] if item.notation == "plain" else []
    code = item.notation == "code"
    signs = (t for t in names.templates if t.is_infix and t.parts[1:-1] == (item.symbols[0].text,))
    if not item.symbols[1:] and (sign := next(signs, None)):
        return Token(frozenset(["<sign>"]), item.span, App(sign.concept, span=item.span))
    try:
        parser = Code(item.symbols, names) if code else Notated(item.symbols, names, item.notation == "latex")
        term = parser.whole()
    except Unreadable as problem:
        if code and len(item.symbols) > 1 and "`" not in written:
            return Token(
                frozenset(["<formula>"]), item.span, Verbatim(" ".join(written.split()), span=item.span)
            )
        return Token(frozenset(as_word), item.span, problem=problem)
    keys = _parts(term, predicates)
    if code and "<formula>" in keys:
        term = joined("and", map(_native, operands("and", term)))
    elif code and keys == {"<value>"}:
        term = _native(term)
    if "<bounded>" in keys and written.startswith("(") and written.endswith(")") and written.count("(") == 1:
        keys.add("<bracketed>")
    return Token(frozenset([*keys, *as_word]), item.span, replace(term, span=term.span or item.span))


def _native(term: Term) -> Term:
    """Marks a formula whose `-` and `/` keep the prover's meaning."""
    return (
        term if isinstance(term, App) and term.concept == "is_a" else App("native", (term,), span=term.span)
    )


def _parts(term: Term, predicates: Container[str]) -> set[str]:
    if isinstance(term, App) and term.concept == "tends":
        return {"<arrow>"}
    if is_proposition(term) or (isinstance(term, App) and term.concept in predicates):
        return {"<formula>", "<bounded>"} if constrained(term) else {"<formula>"}
    roles = {"<symbol>": named(term), "<numbers>": term in NUMBERS, "<numeral>": isinstance(term, Num)}
    is_binary = isinstance(term, Call) and len(term.args) == 2
    roles["<formula>"] = is_binary and children(term)[0] in [*map(Var, "ERS")]
    return {"<value>", *(role for role, plays in roles.items() if plays)}


def named(term: Term) -> list[Var]:
    """The variables that a value can introduce: `x`, the `a` of `(a_n)`, the `f` of `f(x)`, or `(x, y)`."""
    match term:
        case Var():
            return [term]
        case Call(Var() as function, args) | App("insert", (Call(Var() as function, args), App("empty_set"))):
            return [function] if all(isinstance(arg, Var) for arg in args) else []
        case App("tuple", (first, second)) if named(first) and named(second):
            return named(first) + named(second)
    return []


def constrained(term: Term) -> list[Var]:
    """The variables that `x > 0`, `a < x < b` or `f(x) = x²` can introduce, the likeliest first."""
    links = [
        link.args[0] if isinstance(link, App) and link.concept == "native" else link
        for link in operands("and", term)
    ]
    links = [link.args[0] if isinstance(link, App) and link.concept == "not" else link for link in links]
    if not all(isinstance(link, App) and link.concept in _DECLARING for link in links):
        return []
    sides = [link.args[: 1 if link.concept == "is_a" else 2] for link in links if isinstance(link, App)]
    middle = [sides[0][-1]] if len(sides) == 2 and sides[0][-1] == sides[1][0] else []
    defined = [v for v in named(sides[0][0]) if isinstance(links[0], App) and links[0].concept == "eq"]
    middle = [children(side)[0] if concept_of(side) == "abs" else side for side in middle]
    bare = [side for side in (*middle, *(s for pair in sides for s in pair)) if isinstance(side, Var)]
    return list(dict.fromkeys(defined + bare))
