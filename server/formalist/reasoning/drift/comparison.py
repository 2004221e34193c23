"""A reading of a comment against its theorem, clause by clause.

A difference needs evidence: it has the shape of a slip, or values show it. Anything else may be a paraphrase.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.prose.readings import Reading
from formalist.reasoning.alignment import Alignment, Parts, Side, align
from formalist.reasoning.counterexamples import search
from formalist.reasoning.drift.differences import Comparison, Difference
from formalist.reasoning.drift.number_types import binders, type_differences
from formalist.reasoning.drift.slips import (
    Phrase,
    has_same_atoms,
    is_foreign,
    is_instance,
    is_slip,
    is_written_alike,
)
from formalist.reasoning.equivalence import Prove, goal, is_statable
from formalist.reasoning.normal.respelling import ONE, ZERO, respelled
from formalist.statement.terms import App, Bind, Term, Var, app, free_names, subterms
from formalist.statement.tree import Statement, Variable
from formalist.statement.types import INT, NAT, TYPE

_MOST_DIFFERENCES = 2
"""With more, unless clauses are merely missing, the comment puts things in another way."""
_PARTIAL = frozenset({"sub", "div", "mod", "log", "logb", "sqrt"})


async def compare_readings(readings: Sequence[Reading], theorem: Statement, prove: Prove) -> Comparison:
    """The author meant the reading that fits best."""

    def misfit(comparison: Comparison) -> tuple[int, bool, int]:
        differences = comparison.differences
        return sum(not each.harmless for each in differences), not comparison.complete, len(differences)

    return min([await _compare(reading, theorem, prove) for reading in readings], key=misfit)


async def _compare(reading: Reading, theorem: Statement, prove: Prove) -> Comparison:
    said, found = _in_use(Parts.of(reading.statement)), _in_use(Parts.of(theorem))
    if len(said.variables) != len(found.variables):
        ours, theirs = ([variable.name for variable in parts.variables] for parts in (said, found))
        said, found = said.without_abbreviations(theirs), found.without_abbreviations(ours)
    alignment = align(said, found, loose=True)
    clauses, complete = await _Clauses(reading, alignment, prove).differences()
    if sum(not each.harmless and each.found is not None for each in clauses) > _MOST_DIFFERENCES:
        return Comparison()
    types = list(type_differences(reading, alignment, complete))
    replaceable = reading.is_whole and not found.instances and not any(map(_is_general, found.variables))
    return Comparison((*types, *clauses), complete, reading.statement if replaceable else None)


class _Clauses:
    def __init__(self, reading: Reading, alignment: Alignment, prove: Prove) -> None:
        self.reading, self.alignment, self.prove = reading, alignment, prove
        self.said, self.found = alignment.left, alignment.right

    async def differences(self) -> tuple[list[Difference], bool]:
        """And whether they account for every clause."""
        said, found = self.said, self.found
        if not self.alignment.leftovers or self.alignment.is_rearrangement:
            return [], True
        if said.form(said.parts.closed) == found.form(found.parts.closed):
            return [], True
        if _names_a_witness(said, found) or _names_a_witness(found, said):
            return [], False
        said, found = self._without_twins()
        added = {premise.term for premise in self.reading.added}
        ours = [p for p in said.premises if p not in added and not await self._follows(p, self.said)]
        theirs = [p for p in found.premises if not await self._follows(p, self.found)]
        # A premise that was weakened or strengthened still follows in one direction.
        slipped = [(a, b) for a, b in self._slips(said.premises, found.premises) if a in ours or b in theirs]
        slipped += self._slips(said.conclusions, found.conclusions)
        changed = [self._change(*pair) for pair in slipped]
        explained = {id(term) for pair in slipped for term in pair}
        ours, theirs, claimed, proved = (
            [term for term in terms if id(term) not in explained]
            for terms in (ours, theirs, said.conclusions, found.conclusions)
        )

        if len([*changed, *ours, *theirs, *claimed, *proved]) > 1 and self._only_logic_differs():
            return [Difference("logic", said.parts.closed, found.parts.closed)], True
        if ours and any(is_instance(Phrase(a, said.scope), Phrase(b, found.scope)) for a, b in slipped):
            return [], False
        if claimed and proved:
            return changed, False
        alone = len(said.premises) == len(found.premises) == 1 and not changed
        if alone and (ours or theirs) and self._premises_differ(*said.premises, *found.premises):
            return [self._change(*said.premises, *found.premises)], True
        if ours and theirs:
            return changed, False
        unmatched = [
            *map(self._missing, ours),
            *map(self._extra, theirs),
            *(Difference("missing conclusion", claim, None) if not theirs else None for claim in claimed),
            *(Difference("extra conclusion", None, claim, harmless=True) for claim in proved),
        ]
        return changed + [each for each in unmatched if each], None not in unmatched

    def _without_twins(self) -> Iterator[Side]:
        for side, other in ((self.said, self.found), (self.found, self.said)):
            premises = _lacking_twins(side.premises, side, other.premises, other)
            conclusions = _lacking_twins(side.conclusions, side, other.conclusions, other)
            yield replace(side, premises=premises, conclusions=conclusions)

    def _slips(self, ours: Sequence[Term], theirs: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
        others = [Phrase(term, self.found.scope) for term in theirs]
        for term in ours:
            if other := next((each for each in others if is_slip(Phrase(term, self.said.scope), each)), None):
                others.remove(other)
                yield term, other.term

    def _change(self, said: Term, found: Term) -> Difference:
        mended = self.alignment.carried(said) if is_statable(self.alignment) else None
        return Difference("changed", said, found, mended)

    def _only_logic_differs(self) -> bool:
        said, found = (Phrase(side.parts.closed, side.scope) for side in (self.said, self.found))
        return has_same_atoms(said, found) and len(binders(said.term)) == len(binders(found.term))

    def _goal(self, premise: Term, of: Side) -> Statement:
        """That it follows from the other side's premises."""
        theorem, carried = self.found.parts, self.alignment.carried
        if of is self.said:
            return goal(theorem, theorem.premises, carried(premise))
        return goal(theorem, list(map(carried, self.said.parts.premises)), premise)

    async def _follows(self, premise: Term, of: Side) -> bool:
        """Among whole numbers, many cases without a failure suffice."""
        if not is_statable(self.alignment):
            return False
        question = self._goal(premise, of)
        tested = search(question)
        if tested.counterexample:
            return False
        if tested.cases and all(variable.type in (NAT, INT) for variable in question.variables):
            return True
        [proved] = await self.prove([question])
        return tested.cases > 0 if proved is None else proved

    def _premises_differ(self, ours: Term, theirs: Term) -> bool:
        questions = ((ours, self.said), (theirs, self.found))
        return is_statable(self.alignment) and any(search(self._goal(*q)).counterexample for q in questions)

    def _missing(self, premise: Term) -> Difference | None:
        """None if the theorem may say it in a way of its own, by a type or an instance."""
        about, theorem = set(free_names(self.alignment.carried(premise))), self.found.parts
        constrained = {name for instance in theorem.instances for name in free_names(instance)}
        constrained |= {variable.name for variable in theorem.variables if is_foreign(variable.type)}
        paired = {ours.name for ours, _ in self.alignment.pairs}
        if about & constrained or set(free_names(premise)) - paired:
            return None
        return Difference("missing premise", premise, None, harmless=self._only_admits_zero(premise))

    def _only_admits_zero(self, premise: Term) -> bool:
        """Positive integers are often taken as plain naturals. If 0 matters, it is a counterexample."""
        theorem = self.found.parts
        naturals = [Var(variable.name, type=NAT) for variable in theorem.variables if variable.type == NAT]
        positive = {self.found.form(app("le", ONE, n)) for n in naturals}
        signs = positive | {self.found.form(app("le", ZERO, n)) for n in naturals}
        return self.said.form(premise) in positive and signs.isdisjoint(
            map(self.found.form, theorem.premises)
        )

    def _extra(self, premise: Term) -> Difference | None:
        paired = {theirs.name for _, theirs in self.alignment.pairs}
        if set(free_names(premise)) - paired or is_foreign(premise):
            return None
        # A comment that declares nothing is a summary, and prose takes its operations to be defined.
        summary = any(ours.name in self.reading.unstated for ours, _ in self.alignment.pairs)
        harmless = summary or not self.reading.is_whole or _guards(premise, self.found.parts.matrix)
        return Difference("extra premise", None, premise, harmless=harmless)


def _names_a_witness(side: Side, other: Side) -> bool:
    """One side may have a variable for what the other only assumes to exist."""
    assumes = any(isinstance(premise, Bind) and premise.binder == "exists" for premise in other.premises)
    return assumes and bool(side.premises) and len(side.parts.variables) > len(other.parts.variables)


def _lacking_twins(ours: Sequence[Term], side: Side, theirs: Sequence[Term], other: Side) -> tuple[Term, ...]:
    twins = [Phrase(term, other.scope) for term in theirs]
    return tuple(t for t in ours if not any(is_written_alike(Phrase(t, side.scope), twin) for twin in twins))


def _guards(premise: Term, matrix: Term) -> bool:
    """It may be there to keep a subtraction, a division, a root or a logarithm defined."""
    partial = (part for part in subterms(matrix) if isinstance(part, App) and part.concept in _PARTIAL)
    bounds = isinstance(spelled := respelled(premise), App) and spelled.concept in ("not", "lt", "le")
    return bounds and any(
        set(free_names(premise)) <= set(free_names(part))
        for part in partial
        if part.concept != "sub" or part.type == NAT
    )


def _in_use(parts: Parts) -> Parts:
    used = set(free_names(parts.matrix))
    return replace(parts, variables=tuple(v for v in parts.variables if v.name in used or v.type == TYPE))


def _is_general(variable: Variable) -> bool:
    return variable.type == TYPE or is_foreign(variable.type)
