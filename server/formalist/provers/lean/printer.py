"""A typed statement as idiomatic Lean, for the environment at hand."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from formalist.lexicon.concepts import Lexicon
from formalist.provers.lean.identifiers import is_usable, names_in, renamings, variables_in
from formalist.provers.lean.layout import laid_out
from formalist.provers.lean.term_writer import Writer
from formalist.provers.lean.vocabulary import TOKENS, Environment, wanted
from formalist.statement.terms import Term, Var, Verbatim, app, free_names, fresh_name, subterms
from formalist.statement.tree import (
    Assumption,
    Instance,
    LocalDefinition,
    Premise,
    Statement,
    Variable,
    content,
)
from formalist.statement.types import TYPE

__all__ = ["TOKENS", "Environment", "signature", "term", "wanted"]


def signature(statement: Statement, lexicon: Lexicon, environment: Environment, start: int = 0) -> str:
    """Binders, colon and conclusion, wrapped for a first line that begins at column `start`.

    Raises `Inexpressible` when the libraries at the place cannot state it.
    """
    context = _variables_first([part for clause in statement.context for part in _as_hypothesis(clause)])
    terms = [*map(content, context), statement.claim]
    names = variables_in(terms)
    names |= {clause.name for clause in context if isinstance(clause, Variable | LocalDefinition)}
    in_scope = {variable.name for variable in statement.variables if variable.in_scope}
    writer = writer_for(names, in_scope, lexicon, environment)
    context = [clause for clause in context if not (isinstance(clause, Variable) and clause.in_scope)]
    premises = [clause.term for clause in context if isinstance(clause, Premise)]
    labels = iter(_hypothesis_names(premises, names.union(names_in(terms), writer.renamed.values()), writer))
    outer, claim = _telescope(context, statement.claim, labels, writer)
    return laid_out(outer, claim, start)


def term(term: Term, lexicon: Lexicon, environment: Environment) -> str:
    """One clause, on one line. Its free variables are taken to be bound where it will stand."""
    return writer_for(variables_in([term]), free_names(term), lexicon, environment).standalone(term)


def writer_for(names: set[str], fixed: Collection[str], lexicon: Lexicon, environment: Environment) -> Writer:
    hidden = {constant for constant in environment.constants if constant.split(".")[0] in names}
    environment = replace(environment, shadowed=environment.shadowed | hidden)
    return Writer(lexicon, environment, renamings(names, fixed, environment.tokens), frozenset(names))


def _as_hypothesis(clause: Assumption) -> list[Assumption]:
    """Mathlib names a value by a variable and an equation, which are easier to use than a `let`."""
    if isinstance(clause, LocalDefinition) and (type_ := clause.term.type):
        return [Variable(clause.name, type_), Premise(app("eq", Var(clause.name, type=type_), clause.term))]
    return [clause]


def _variables_first(context: Sequence[Assumption]) -> list[Assumption]:
    """Move each variable before the premises that precede it, where that cannot change a meaning."""
    ordered: list[Assumption] = []
    for clause in context:
        place = len(ordered)
        if isinstance(clause, Variable) and not any(isinstance(p, Verbatim) for p in subterms(clause.type)):
            while place and isinstance(before := ordered[place - 1], Premise):
                if clause.name in names_in([before.term]):
                    break
                place -= 1
        ordered.insert(place, clause)
    return ordered


def _hypothesis_names(premises: Sequence[Term], taken: set[str], writer: Writer) -> list[str]:
    """`hn` or `hab` after the variables; otherwise `h`, or `h₁`, `h₂`… when there are several."""
    labels: list[str | None] = []
    for premise in premises:
        about = free_names(premise)
        label = "h" + "".join(about)
        apt = len(about) in (1, 2) and len(label) <= 5 and is_usable(label, writer.environment.tokens)
        choices = (label, f"{label}'") if apt else ()
        labels.append(next((each for each in choices if each not in taken and each not in labels), None))
    taken = taken | {label for label in labels if label} | ({"h"} if labels.count(None) > 1 else set())
    names: list[str] = []
    for chosen in labels:
        names.append(chosen or fresh_name(["h"], taken.union(names)))
    return names


def _telescope(
    context: Sequence[Assumption], claim: Term, labels: Iterator[str], writer: Writer
) -> tuple[list[str], str]:
    """The binders before the colon, and the rest. A definition of unknown type has to be a `let`."""
    for index, clause in enumerate(context):
        if isinstance(clause, LocalDefinition):
            outer = binders(context[:index], labels, writer)
            inner, rest = _telescope(context[index + 1 :], claim, labels, writer)
            body = f"∀ {' '.join(inner)}, {rest}" if inner else rest
            return outer, f"let {writer.name(clause.name)} := {writer.standalone(clause.term)}; {body}"
    return binders(context, labels, writer), writer.standalone(claim)


def binders(context: Sequence[Assumption], labels: Iterator[str], writer: Writer) -> list[str]:
    inferable = names_in([clause.type for clause in context if isinstance(clause, Variable)])
    binders = []
    for type_, clauses in groupby(context, lambda each: each.type if isinstance(each, Variable) else None):
        if type_ is None:
            for clause in clauses:
                text = writer.standalone(content(clause))
                binders.append(f"[{text}]" if isinstance(clause, Instance) else f"({next(labels)} : {text})")
            continue
        names = [clause.name for clause in clauses if isinstance(clause, Variable)]
        variables = " ".join(map(writer.name, names))
        if type_ == TYPE:
            sort = "Type*" if "Type*" in writer.environment.tokens else "Type _"
            implicit = inferable.issuperset(names)
            binders.append(f"{{{variables} : {sort}}}" if implicit else f"({variables} : {sort})")
        else:
            binders.append(f"({variables} : {writer.standalone(type_)})")
    return binders
