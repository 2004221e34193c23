"""A statement as the one proposition that is printed at a place."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from formalist.provers.agda.tokens import KEYWORDS, tokenize
from formalist.provers.untrusted import pieces
from formalist.statement.terms import (
    Bind,
    Const,
    Term,
    Var,
    Verbatim,
    app,
    fresh_name,
    map_children,
    subterms,
)
from formalist.statement.tree import Assumption, Instance, LocalDefinition, Premise, Statement, Variable
from formalist.statement.types import REAL, TYPE

INSTANCE, LET, AS_TYPE = "agda instance", "agda let", "agda type"
"""Stand-ins for what a proposition has no form for: two parts of a telescope, and a type as the claim."""

_NAMES_THE_REALS = re.compile(r"(?i)\breals?\b|ℝ|\\(mathbb|mathbf|Bbb)\W*R|\\R\b")
_SUBSCRIPTS = str.maketrans("0123456789aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", '_{}() ;.@"')


def proposition(statement: Statement, prose: str, carrier: Term | None) -> Term:
    """Variables come first, unless verbatim text may depend on the order.

    Those that the file declares are not bound again.
    """
    variables = [variable for variable in statement.variables if not variable.in_scope]
    others = [clause for clause in statement.context if not isinstance(clause, Variable)]
    unspecified: dict[Term, Term] = {}
    if carrier:
        types = [variable for variable in variables if variable.type == TYPE]
        if len(types) == 1:
            variables.remove(types[0])
            unspecified = {Var(types[0].name): carrier, Var(types[0].name, type=TYPE): carrier}
        elif not _NAMES_THE_REALS.search(prose):
            unspecified = {REAL: carrier}
    context: Sequence[Assumption] = (*variables, *others)
    if any(map(pieces, statement.clauses)):
        context = [_in_place(clause) for clause in statement.context if clause in context]
    term = Statement(tuple(context), statement.conclusions).as_term()
    term = _rewritten(term, lambda part: unspecified.get(part, part))
    renamings = _renamings(term)
    return _rewritten(term, lambda part: _renamed(part, renamings))


def _in_place(clause: Assumption) -> Assumption:
    """Verbatim text finds an instance by search, and a definition by its name."""
    if isinstance(clause, Instance):
        return Premise(app(INSTANCE, clause.term))
    if isinstance(clause, LocalDefinition):
        return Premise(app(LET, Var(clause.name), clause.term))
    return clause


def names_in(term: Term) -> set[str]:
    """Every name that the term binds or mentions."""
    parts = list(subterms(term))
    words = {token.text for part in parts if isinstance(part, Verbatim) for token in tokenize(part.text)}
    return words | {part.name for part in parts if isinstance(part, Var | Bind | Const)}


def _rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """Change every part, within types too."""
    term = map_children(change(term), lambda child: _rewritten(child, change))
    return replace(term, type=_rewritten(term.type, change)) if term.type else term


def _renamings(term: Term) -> dict[str, str]:
    """For bound names that Agda would refuse, take for operators, or let hide a constant."""
    parts = list(subterms(term))
    constants = {part.name for part in parts if isinstance(part, Const)} | KEYWORDS | {"Set", "Prop"}
    taken = constants | names_in(term)
    verbatim = names_in(app("and", *(part for part in parts if isinstance(part, Verbatim))))
    renamings = {}
    for name in dict.fromkeys(part.name for part in parts if isinstance(part, Bind)):
        if name in verbatim:
            continue
        stem, _, index = name.partition("_")
        usable = stem + index.translate(_SUBSCRIPTS) or "x"
        if usable != name or name in constants:
            renamings[name] = fresh_name([usable, f"{usable}′"], taken)
            taken |= {renamings[name]}
    return renamings


def _renamed(term: Term, renamings: Mapping[str, str]) -> Term:
    if isinstance(term, Var | Bind) and term.name in renamings:
        return replace(term, name=renamings[term.name])
    return term
