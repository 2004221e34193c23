"""The operations that have a side condition, each with all that is assumed where it stands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from formalist.lexicon.pitfalls import pitfalls
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.traps.findings import Subject, head
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    free_names,
    substitute,
    subterms,
)
from formalist.statement.tree import Assumption, Conclusion, LocalDefinition, Premise, Statement, Variable
from formalist.statement.types import INT, NAT, NUMBERS

TRUNCATION, ROUNDING = "truncated-subtraction", "rounded-division"


@dataclass(frozen=True, slots=True)
class Hazard:
    code: str
    condition: Term
    """When it holds, the operation means what a mathematician means."""
    action: str
    """What it does otherwise."""
    noun: str = "an operation here"


def hazards(term: Term) -> Iterator[Hazard]:
    match term:
        case App("sub", (a, b)) if term.type == NAT:
            yield Hazard(TRUNCATION, app("le", b, a), "is cut off at 0", "a subtraction here")
        case App("div", (a, b)) if term.type in (NAT, INT):
            even = app("or", app("divides", b, a), app("eq", b, Num("0", type=b.type)))
            yield Hazard(ROUNDING, even, "rounds", "a division here")
    for partial in pitfalls().partial:
        if head(term) in partial.names and len(args := children(term)) >= partial.argument:
            value = args[partial.argument - 1]
            zero, one = Num("0", type=value.type), Num("1", type=value.type)
            conditions = {
                "nonzero": app("ne", value, zero),
                "positive": app("lt", zero, value),
                "nonnegative": app("le", zero, value),
                "not one": app("ne", value, one),
            }
            if value.type in NUMBERS:
                yield Hazard(partial.code, conditions[partial.must_be], partial.action)


@dataclass(frozen=True, slots=True)
class Site:
    term: Term
    clause: Premise | Conclusion
    """A definition's body counts as a conclusion."""
    others: Problem
    """The declaration's variables, and its other premises."""
    atom: Term
    """The smallest proposition around it, or else a definition's whole body."""
    binders: tuple[Variable, ...] = ()
    guards: tuple[Term, ...] = ()
    """What the clause's own connectives let it take for granted."""
    quantified: bool = False
    summed: bool = False
    sought: bool | None = None
    """Whether it is under an existence claim. None where the clause does not simply assert it."""
    cast: Cast | None = None
    """The one that carries its result into a wider type."""

    def problem(self, *facts: Term) -> Problem:
        """What holds here, and the facts. Premises about unrelated variables are left out."""
        whole = self.whole_problem(*facts)
        ties = [free_names(fact) for fact in whole.facts]
        needed = {name for term in (self.atom, self.term, *facts) for name in free_names(term)}
        size = -1
        while size != len(needed):
            size = len(needed)
            needed.update(*(names for names in ties if not needed.isdisjoint(names)))
            needed.update(*(free_names(each.type) for each in whole.variables if each.name in needed))
        kept = [fact for fact, names in zip(whole.facts, ties, strict=True) if needed.issuperset(names)]
        return Problem(whole.taken, [each for each in whole.variables if each.name in needed], kept)

    def whole_problem(self, *facts: Term) -> Problem:
        names = self.others.taken | {binder.name for binder in self.binders}
        local = Problem(names, [*self.others.variables, *self.binders], self.others.facts)
        return local.requiring(*self.guards, *facts)

    def obligation(self, goal: Term, *facts: Term) -> Statement:
        whole = self.whole_problem(*facts)
        return Statement((*whole.variables, *map(Premise, whole.facts)), (Conclusion(goal),))


def inlined(statement: Statement) -> Statement:
    """Without local definitions."""
    values: dict[str, Term] = {}
    context: list[Assumption] = []
    for clause in statement.context:
        if isinstance(clause, LocalDefinition):
            values[clause.name] = substitute(clause.term, values)
        elif isinstance(clause, Variable):
            context.append(replace(clause, type=substitute(clause.type, values)))
        else:
            context.append(replace(clause, term=substitute(clause.term, values)))
    claims = (replace(each, term=substitute(each.term, values)) for each in statement.conclusions)
    return Statement(tuple(context), tuple(claims)) if values else statement


def sites(subject: Subject) -> Iterator[Site]:
    statement, value = inlined(subject.statement), subject.declaration.value
    bodies = [Conclusion(value, span=value.span)] if value and not subject.is_theorem else []
    clauses: list[Premise | Conclusion] = [*statement.premises, *statement.conclusions, *bodies]
    for clause in clauses:
        if any(next(hazards(part), None) for part in subterms(clause.term)):
            others = Problem({variable.name for variable in statement.variables}, statement.variables)
            for other in statement.context:
                if other is not clause and not isinstance(other, Variable):
                    others.require(other.term)
            sought = False if isinstance(clause, Conclusion) else None
            yield from _within(Site(clause.term, clause, others, clause.term, sought=sought))


def _within(site: Site) -> Iterator[Site]:
    term = site.term
    if term.type is None:
        site = replace(site, atom=term)
    if next(hazards(term), None):
        yield site

    def inside(part: Term, *guards: Term, asserted: bool = False) -> Iterator[Site]:
        sought = site.sought if asserted or part.type else None
        return _within(replace(site, term=part, guards=(*site.guards, *guards), sought=sought))

    match term:
        case App("and", (a, b)):
            yield from inside(a, b, asserted=True) if site.sought is not False else inside(a, asserted=True)
            yield from inside(b, a, asserted=True)
        case App("or", (a, b)):
            yield from inside(a, negated(b), asserted=True)
            yield from inside(b, negated(a), asserted=True)
        case App("implies", (a, b)):
            yield from inside(a, *_premises(b))
            yield from inside(b, a, asserted=True)
        case Const("ite", (condition, then, otherwise)):
            yield from inside(condition)
            yield from inside(then, condition)
            yield from inside(otherwise, negated(condition))
        case App("sum" | "product", (indices, Bind("lambda") as terms)):
            yield from inside(indices)
            entered = _entered(replace(site, summed=True), terms)
            index = Var(entered.binders[-1].name, type=terms.domain)
            yield from _within(replace(entered, guards=(*site.guards, app("member", index, indices))))
        case Bind(binder):
            sought = None if site.sought is None else site.sought or binder == "exists"
            yield from _within(_entered(replace(site, quantified=True, sought=sought), term))
        case Cast(value):
            yield from _within(replace(site, term=value, cast=term))
        case _:
            if head(term) not in ("add", "sub", "mul", "div", "neg", "pow"):
                site = replace(site, cast=None)
            for part in children(term):
                yield from inside(part)


def _premises(claim: Term) -> list[Term]:
    match claim:
        case App("implies", (premise, rest)):
            return [premise, *_premises(rest)]
    return []


def _entered(site: Site, binding: Bind) -> Site:
    scope = Problem(site.others.taken | {binder.name for binder in site.binders})
    body = scope.bind(binding)
    return replace(site, term=body, binders=(*site.binders, *scope.variables))
