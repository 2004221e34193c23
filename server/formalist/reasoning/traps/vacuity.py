"""Statements that say nothing: contradictory premises, or a trivial conclusion."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from formalist.reasoning.counterexamples import search
from formalist.reasoning.evaluation.evaluator import Evaluator
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.traps.arithmetic import refutes
from formalist.reasoning.traps.findings import Finding, Subject, head
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Num,
    Term,
    Var,
    app,
    children,
    free_names,
    map_children,
    operands,
    substitute,
)
from formalist.statement.tree import Conclusion, Premise, Statement
from formalist.statement.types import NAT, NUMBERS

_FALSE = Conclusion(app("false"))
_FUEL = 300


def contradictory_premises(statement: Statement) -> list[Premise]:
    """Premises that are proved not to hold together. There are none to report if the claim is `False`."""
    if statement.claim == _FALSE.term or not statement.premises:
        return []
    if culprits := _refuted(statement.premises):
        return culprits
    absurd = replace(statement, conclusions=(_FALSE,))
    return statement.premises if search(absurd).satisfiable is False else []


def trivial_conclusions(statement: Statement) -> list[Conclusion]:
    """Those that hold by their form alone, such as `True` or a premise repeated."""
    return [conclusion for conclusion in statement.conclusions if _triviality(conclusion.term, statement)]


def contradictions(subject: Subject) -> Iterator[Finding]:
    statement = subject.statement
    if not subject.is_theorem or not statement.premises or statement.claim == _FALSE.term:
        return
    if subject.is_open and subject.search.satisfiable:
        return
    # A proved lemma may turn an absurdity into any claim at all, on purpose.
    if not subject.is_open and isinstance(statement.claim, Var):
        return
    culprits = _refuted(statement.premises)
    if not culprits and not subject.is_open:
        return
    is_certain = culprits or subject.search.satisfiable is False
    named = " and ".join(subject.quoted(premise.span, "a premise") for premise in culprits)
    problem = "cannot hold" if len(culprits) == 1 else "cannot hold together"
    yield Finding(
        "contradictory-premises",
        "warning",
        subject.located(*(premise.span for premise in reversed(culprits or statement.premises))),
        f"{named[:1].upper() + named[1:] or 'The premises'} {problem}, so the theorem says nothing.",
        provided=None if is_certain else replace(statement, conclusions=(_FALSE,)),
    )


def trivialities(subject: Subject) -> Iterator[Finding]:
    """Proved lemmas are left alone: many say that two spellings are one thing."""
    statement = subject.declaration.statement
    if not subject.is_theorem or subject.declaration.asks:
        return
    for conclusion in statement.conclusions:
        reason = _triviality(conclusion.term, statement)
        if (
            reason
            and not _spelt_twice(subject, conclusion.term)
            and (subject.is_open or (conclusion.term == app("true") and statement.premises))
        ):
            # Among several claims, or with nothing assumed, an evident one is often meant.
            alone = len(statement.conclusions) == 1 and (statement.premises or not _is_law(conclusion.term))
            message = f"{subject.quoted(conclusion.span, 'The conclusion')} says nothing: {reason}."
            yield Finding("trivial-conclusion", "warning" if alone else "hint", conclusion.span, message)


def _spelt_twice(subject: Subject, claim: Term) -> bool:
    """Both sides of `n.succ = n + 1` are one term to us."""
    sides = children(claim)
    if len(sides) != 2 or sides[0] != sides[1]:
        return False
    return len({side.span and "".join(side.span.of(subject.text).split()) for side in sides}) > 1


def _is_law(claim: Term) -> bool:
    return isinstance(claim, App) and any(isinstance(arg, Var) for arg in claim.args)


def _triviality(claim: Term, statement: Statement) -> str | None:
    match claim:
        case App("true"):
            return "it is always true"
        case App("eq" | "iff" | "le" | "ge" | "subset", (a, b)) if a == b:
            return "its two sides are the same"
        case App("le", (Num("0"), n)) | App("ge", (n, Num("0"))) if n.type == NAT:
            return "every natural number is at least 0"
        case Bind("exists", x, _, App("eq", (Var(y), value) | (value, Var(y)))) if x == y:
            if x not in free_names(value):
                return "every term equals something, even one that only has a default value"
    given = (part for premise in statement.premises for part in operands("and", premise.term))
    return "it is one of the premises" if claim in given else None


def _refuted(premises: Sequence[Premise]) -> list[Premise]:
    """A set of them that is contradictory, and that none can be left out of."""

    def clash(chosen: Sequence[tuple[Premise, list[Term]]]) -> bool:
        facts = [fact for _, consequences in chosen for fact in consequences]
        return _FALSE.term in facts or any(negated(fact) in facts for fact in facts) or refutes(facts)

    kept = [(premise, list(_consequences(premise.term))) for premise in premises]
    if not clash(kept):
        return []
    for candidate in list(kept):
        if clash(others := [each for each in kept if each is not candidate]):
            kept = others
    return [premise for premise, _ in kept]


def _consequences(premise: Term) -> Iterator[Term]:
    """Its parts, and what it says of 0 and 1 if it speaks of all numbers."""
    for part in operands("and", premise):
        if not (isinstance(part, Bind) and part.binder == "forall"):
            yield _folded(part) if head(part) == "irrational" or not free_names(part) else part
            continue
        inner = Problem(set(free_names(part)))
        claim = inner.assume(part)
        if all(variable.type in NUMBERS for variable in inner.variables):
            for digit in "01":
                values = {variable.name: Num(digit, type=variable.type) for variable in inner.variables}
                if all(_folded(substitute(guard, values)) == app("true") for guard in inner.facts):
                    yield from map(_folded, operands("and", substitute(claim, values)))


def _folded(term: Term) -> Term:
    """With the parts that have the same value in every case replaced by that."""
    match term:
        case App("irrational", (Cast(),)):
            return _FALSE.term
    if not free_names(term):
        with suppress(ArithmeticError):
            value = Evaluator(_FUEL).compile(term)({})
            if isinstance(value, bool) and term.type is None:
                return app("true" if value else "false")
            if isinstance(value, int) and term.type in NUMBERS and 0 <= value < 2**64:
                return Num(str(value), type=term.type)
    return map_children(term, _folded)
