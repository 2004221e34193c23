"""Counterexamples to open claims, and the small changes that would remove them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from formalist.reasoning.counterexamples import Witness, search, witness
from formalist.reasoning.evaluation.evaluator import Evaluator
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.evaluation.values import Value, is_rational
from formalist.reasoning.traps.arithmetic import refutes
from formalist.reasoning.traps.findings import Finding, Rewrite, Subject, head
from formalist.statement.terms import App, Num, Term, Var, app, joined, substitute, subterms
from formalist.statement.tree import Conclusion, Premise, Statement
from formalist.statement.types import INT, NAT, NUMBERS, list_of

_MOST_REPAIRS = 6
_FEWEST_CASES = 3
"""A change that leaves fewer cases than this has removed the claim, not the mistake."""
_MOST_INSTANCES = 8
_MOST_CANDIDATES = 100
_FUEL = 2000
_WRITABLE = (*NUMBERS, list_of(NAT), list_of(INT))


@dataclass(frozen=True, slots=True)
class _Repair:
    code: str
    change: str
    statement: Statement
    rewrite: Rewrite | None


def counterexamples(subject: Subject) -> Iterator[Finding]:
    if not subject.is_open:
        return
    result = subject.search
    if result.counterexample:
        yield _refuted(subject, result.counterexample)
        return
    if not result.exhaustive:
        yield from _instances(subject)
    if result.cases == 0:
        message = "No case could be tested, so nothing is known of counterexamples."
    else:
        cases = f"{result.cases} case{'s' * (result.cases > 1)}"
        message = f"No counterexample in {cases}{', and there are no others' * result.exhaustive}."
    yield Finding("no-counterexample", "hint", subject.declaration.name_span, message)


def _falsity(subject: Subject, found: Witness) -> Finding:
    span = subject.located(*(conclusion.span for conclusion in subject.statement.conclusions))
    message = f"The statement is false for {found}." if str(found) else "The statement is false."
    return Finding("counterexample", "warning", span, message)


def _refuted(subject: Subject, found: Witness) -> Finding:
    finding = _falsity(subject, found)
    for repair in islice(_repairs(subject, found), _MOST_REPAIRS):
        result = search(repair.statement)
        if not result.counterexample and result.cases >= _FEWEST_CASES:
            message = f"{finding.message} With {repair.change}, it holds in the {result.cases} cases tried."
            return replace(finding, code=repair.code, message=message, rewrite=repair.rewrite)
    return finding


def _repairs(subject: Subject, found: Witness) -> Iterator[_Repair]:
    statement = subject.statement
    for variable in (each for each in statement.variables if each.name in subject.nameable):
        for words, bound in _bounds(Var(variable.name, type=variable.type), found.values.get(variable.name)):
            bounded = replace(statement, context=(*statement.context, Premise(bound)))
            yield _Repair("missing-bound", words, bounded, subject.assuming(f"Assume {words}", bound))
    clauses: list[Premise | Conclusion] = [*statement.conclusions, *statement.premises]
    for clause in clauses:
        for words, term in _variants(clause):
            context = tuple(Premise(term) if each is clause else each for each in statement.context)
            claims = tuple(Conclusion(term) if each is clause else each for each in statement.conclusions)
            change = f"{words} in {subject.quoted(clause.span, 'one clause')}"
            written = clause.term in subject.parts
            rewrite = Rewrite(f"Restate with {words}", clause.span, term) if written else None
            yield _Repair("counterexample", change, Statement(context, claims), rewrite)


def _bounds(x: Var, value: Value) -> Iterator[tuple[str, Term]]:
    if x.type == NAT and value in (0, 1):
        yield from (
            (f"{low} < {x.name}", app("lt", Num(str(low), type=NAT), x)) for low in range(int(value), 2)
        )
    elif x.type in NUMBERS and is_rational(value) and value == 0:
        yield f"{x.name} ≠ 0", app("ne", x, Num("0", type=x.type))
    elif isinstance(x.type, App) and x.type.concept == "list" and value == ():
        yield f"{x.name} ≠ []", app("ne", x, App("nil", type=x.type))
    elif isinstance(value, frozenset) and not value:
        yield f"{x.name} ≠ ∅", app("ne", x, App("empty_set", type=x.type))


def _variants(clause: Premise | Conclusion) -> Iterator[tuple[str, Term]]:
    weaker = {"lt": ("≤", "le"), "gt": ("≥", "ge")}
    stronger = {"le": ("<", "lt"), "ge": (">", "gt")}
    changes = weaker if isinstance(clause, Conclusion) else stronger
    if isinstance(term := clause.term, App):
        if term.concept in changes:
            sign, concept = changes[term.concept]
            yield sign, App(concept, term.args)
        if term.concept in ("divides", "subset", *weaker, *stronger):
            yield "the sides swapped", App(term.concept, term.args[::-1])


def _instances(subject: Subject) -> Iterator[Finding]:
    """The smallest cases that evaluation left open may still be refuted by a proof.

    Linear arithmetic sees that no `y` has `y ^ 2 = -1`, and the prover can compute a recursive definition.
    """
    problem = Problem()
    claim = problem.assume(subject.statement.as_term())
    if any(variable.type not in _WRITABLE for variable in problem.variables):
        return
    denial = joined("and", [*problem.facts, negated(claim)])
    computes = any(head(part) in subject.declaration.own for part in subterms(denial))
    evaluator = Evaluator(_FUEL)
    candidates = evaluator.examples(Problem(problem.taken, problem.variables) if computes else problem)
    small = (
        values for values in islice(candidates, _MOST_CANDIDATES) if all(map(_is_whole, values.values()))
    )
    for values in islice((each for each in small if evaluator.truth(denial, each) is None), _MOST_INSTANCES):
        literals = {each.name: _literal(values[each.name], each.type) for each in problem.variables}
        finding = _falsity(subject, witness(problem.variables, values))
        if computes:
            yield replace(finding, provided=Statement((), (Conclusion(substitute(denial, literals)),)))
        elif refutes(Problem(problem.taken).requiring(substitute(claim, literals)).facts):
            yield finding


def _is_whole(value: Value) -> bool:
    return all(map(_is_whole, value)) if isinstance(value, tuple) else is_rational(value) and value % 1 == 0


def _literal(value: Value, type: Term) -> Term:
    match type:
        case App("list", (element,)) if value:
            return App("cons", (_literal(value[0], element), _literal(value[1:], type)), type=type)
        case App("list"):
            return App("nil", type=type)
    size = Num(str(abs(value)), type=type)
    return size if value >= 0 else App("neg", (size,), type=type)
