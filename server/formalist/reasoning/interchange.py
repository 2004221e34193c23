"""Whether one statement or definition can stand for another. True means that the prover has checked a proof.

False means only that none was found in the time.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from formalist.lexicon.files import builtin
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Comment, Inexpressible, Prover
from formalist.provers.proving import NoGoal
from formalist.reasoning.alignment import Parts
from formalist.reasoning.equivalence import goal
from formalist.reasoning.search.engine import Search
from formalist.reasoning.search.finishing import proved
from formalist.statement.source import Document, Span
from formalist.statement.terms import App, Const, Term, Var, app, fresh_name, joined, substitute
from formalist.statement.tree import Instance, Statement, Variable
from formalist.statement.types import PROP, TYPE

SECONDS = 8.0
"""For each goal."""
_NAME = "interchange"


async def same_definitions(
    prover: Prover, document: Document, first: str, second: str, seconds: float = SECONDS
) -> bool:
    """Two that the document declares agree on all arguments."""
    declared = await prover.inspector.elaborated(document)
    a, b = ([each for each in declared if f".{each.name}".endswith(f".{name}")] for name in (first, second))
    if not a or not b or not (goals := _agreement(a[-1], b[-1], first, second)):
        return False
    later = max(a[-1], b[-1], key=lambda each: each.span)
    return await GoalChecker(prover, document, later, seconds).all(goals)


@dataclass(frozen=True, slots=True)
class GoalChecker:
    """Tries goals just after a declaration, in copies of the document."""

    prover: Prover
    document: Document
    after: Elaborated
    seconds: float = SECONDS
    _verdicts: dict[Statement, bool] = field(default_factory=dict)

    async def interchangeable(self, a: Parts, b: Parts) -> bool:
        """Over the same variables: each one's premises give the other's, and so do the conclusions."""
        return await self.all(
            [*_both_ways(a, a.premises, b.premises), *_both_ways(a, a.conclusions, b.conclusions)]
        )

    async def all(self, goals: Sequence[Statement]) -> bool:
        for each in goals:
            if not await self.holds(each):
                return False
        return True

    async def holds(self, statement: Statement) -> bool:
        if statement not in self._verdicts:
            self._verdicts[statement] = False
            with suppress(Inexpressible, NoGoal):
                self._verdicts[statement] = await self._is_proved(statement)
        return self._verdicts[statement]

    async def _is_proved(self, statement: Statement) -> bool:
        where = Span(self.after.name_span.start, self.after.span.end)
        place = await self.prover.place(
            self.document, Comment(where, " " * (where.end - where.start), "other")
        )
        draft = await place.draft(statement, builtin(), name=_NAME)
        if (await place.check([draft]))[0].status != "elaborates":
            return False
        document, tactician = self.document.edited(draft.edits), self.prover.tactician
        [hole] = [each for each in tactician.holes(document) if each.name == draft.name]
        async with tactician.opened(document, hole) as bench:
            found = await proved([Search(bench, each) for each in bench.goals], self.seconds)
        return bool(found and not found.replay.assumes)


def _both_ways(over: Parts, ours: Sequence[Term], theirs: Sequence[Term]) -> Iterator[Statement]:
    for given, wanted in ((ours, theirs), (theirs, ours)):
        if missing := [term for term in wanted if term not in given]:
            yield goal(over, given, joined("and", missing))


def _agreement(a: Elaborated, b: Elaborated, first: str, second: str) -> list[Statement]:
    """There is nothing to prove unless they take and give the same types."""
    (over, result), (other, other_result) = _signature(a.statement), _signature(b.statement)
    if (over.variables, result) != (other.variables, other_result):
        return []
    arguments = tuple(Var(v.name, type=v.type) for v in over.variables if v.type != TYPE and not v.in_scope)
    p, q = (Const(name, arguments, type=None if result == PROP else result) for name in (first, second))
    return list(_both_ways(over, [p], [q])) if result == PROP else [goal(over, [], app("eq", p, q))]


def _signature(statement: Statement) -> tuple[Parts, Term]:
    """The parameters, named by position, and the result. `f (n : ℕ) : ℕ` and `f : ℕ → ℕ` are alike."""
    variables, result = statement.variables, statement.claim
    while isinstance(result, App) and result.concept == "function":
        variables, result = [*variables, Variable("", result.args[0])], result.args[1]
    names: dict[str, Term] = {}
    renamed: list[Variable] = []
    for each in variables:
        name = each.name if each.in_scope else fresh_name("xyz", [v.name for v in renamed])
        renamed.append(Variable(name, substitute(each.type, names), each.in_scope))
        names[each.name] = Var(name)
    instances = (substitute(c.term, names) for c in statement.context if isinstance(c, Instance))
    return Parts(tuple(renamed), tuple(instances), (), ()), substitute(result, names)
