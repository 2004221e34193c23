"""Letters that the prose never introduces. Most are arbitrary numbers; some cannot be taken so."""

import re
from collections.abc import Sequence, Set

from formalist.prose.formula.relations import INDEXED
from formalist.prose.meaning.scope import TRUE, arguments_of_functions
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    substitute,
    subterms,
)
from formalist.statement.tree import Statement, decompose


def refuse_unknown_things(term: Term, names: Sequence[str]) -> None:
    if not names:
        return
    undefined, hidden = _defined_elsewhere(term), _under_a_witness(term)
    for use in subterms(term):
        if isinstance(use, Var) and use.name in names and use.name in undefined | hidden:
            question = (
                "nothing here says what {} is"
                if use.name in undefined
                else "say whether this holds for all {}"
            )
            raise Unreadable(question.format(use.name), *filter(None, [use.span]))


def refuse_unknown_functions(term: Term, names: Set[str]) -> None:
    """The f of "The function f is continuous" is a certain one, of which only the kind is told."""
    if not names:
        return
    statement = decompose(term)
    for use in (
        children(premise.term) for premise in statement.premises if concept_of(premise.term) == "is_a"
    ):
        if isinstance(name := use[0], Var) and name.name in names and concept_of(use[1]) == "function":
            mentions = sum(name.name in free_names(premise.term) for premise in statement.premises)
            if mentions == 1 and all(_sole_subject(c.term) == [name.name] for c in statement.conclusions):
                raise Unreadable(f"nothing here says what {name.name} is", *filter(None, [name.span]))


def _defined_elsewhere(term: Term) -> set[str]:
    """The F of "F(n) ≤ n²", or the U of "U is bounded"."""
    statement, parts = decompose(term), list(subterms(term))
    premises = [premise.term for premise in statement.premises]
    assumed = {name for premise in premises for name in free_names(premise)}
    described = {name for premise in premises if isinstance(premise, Bind) for name in free_names(premise)}
    described |= {
        arg.name for part in parts if isinstance(part, App) for arg in part.args if isinstance(arg, Var)
    }
    found = {name for claim in statement.conclusions for name in _sole_subject(claim.term)} - assumed
    for part in parts:
        if isinstance(part, Call) and isinstance(function := part.function, Var):
            is_arbitrary = function.name in "fgh" or (part.type == INDEXED and function.name.islower())
            if function.name not in described and not (is_arbitrary and function.name in assumed):
                found.add(function.name)
    return found


def _sole_subject(claim: Term) -> list[str]:
    match claim:
        case App("native" | "not", (inner,)):
            return _sole_subject(inner)
        case App(concept, args) if App("empty_set") not in args:
            mentions, names = [arg for arg in args if free_names(arg)], free_names(claim)[:1]
            alone = [[Var(name)] for name in names] + [
                [app("abs", Var(name))] for name in names if concept == "eq"
            ]
            return names if mentions in alone else []
    return []


def _under_a_witness(term: Term) -> set[str]:
    """In "there is M such that f(x) ≤ M", M may or may not depend on x."""
    hidden: set[str] = set()
    outside: set[str] = set()
    waiting = [term]
    while waiting:
        match part := waiting.pop():
            case Bind("exists"):
                powers = (p for p in subterms(part) if isinstance(p, App) and p.concept == "pow")
                hidden |= arguments_of_functions(part) | {
                    name for p in powers for name in free_names(p.args[1])
                }
            case Bind(_, name, _, body):
                waiting.append(substitute(body, {name: TRUE}))
            case Var(name):
                outside.add(name)
            case _:
                waiting += children(part)
    return hidden - outside


def refuse_new_operation(statement: Statement, text: str) -> None:
    """Assuming "a * b = a + b + 1" of any a and b gives the star a new meaning."""
    for premise in statement.premises:
        others = (statement.claim, *(each.term for each in statement.premises if each is not premise))
        used = {name for term in others for name in free_names(term)}.intersection(free_names(premise.term))
        for part in subterms(premise.term):
            if concept_of(part) != "eq" or concept_of(product := children(part)[0]) != "mul":
                continue
            names = free_names(product)
            star = re.search(r"\s*(?:\*|∗|\\ast)\s*".join(map(re.escape, names)) + r"\s*:?=", text)
            is_general = used.isdisjoint(names) and {*names} <= {*free_names(children(part)[1])}
            if star and is_general and len(names) == 2:
                raise Unreadable("this gives * a new meaning; use another sign", Span(*star.span()))
