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
from formalist.reasoning.drift.slips import Phrase, has_same_atoms, is_foreign, is_slip
from formalist.reasoning.equivalence import Prove, goal, is_statable
from formalist.reasoning.normal.respelling import ONE, respelled
from formalist.statement.terms import App, Term, Var, app, free_names, joined, subterms
from formalist.statement.tree import Statement, Variable
from formalist.statement.types import INT, NAT, TYPE

_MOST_DIFFERENCES = 3
"""With more, the comment is about something else."""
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
    if len(clauses) > _MOST_DIFFERENCES:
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
        added = {premise.term for premise in self.reading.added}
        ours = [p for p in said.premises if p not in added and not await self._follows(p, said, found)]
        theirs = [p for p in found.premises if not await self._follows(p, found, said)]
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
        if claimed and proved:
            shown = not (ours or theirs or changed) and self._claims_differ(claimed, proved)
            return ([self._change(joined("and", claimed), proved[0])], True) if shown else (changed, False)
        if len(ours) == len(theirs) == 1 and not changed and self._premises_differ(ours[0], theirs[0]):
            return [self._change(ours[0], theirs[0])], True
        unmatched = [
            *(self._missing(premise, theirs) for premise in ours),
            *(self._extra(premise, ours) for premise in theirs),
            *(Difference("missing conclusion", claim, None) if not theirs else None for claim in claimed),
            *(Difference("extra conclusion", None, claim, harmless=True) for claim in proved),
        ]
        return changed + [each for each in unmatched if each], None not in unmatched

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

    def _on_right(self, terms: Sequence[Term], side: Side) -> list[Term]:
        return [self.alignment.carried(term) if side is self.said else term for term in terms]

    def _goal(self, premise: Term, of: Side, given: Side) -> Statement:
        [claim] = self._on_right([premise], of)
        return goal(self.found.parts, self._on_right(given.parts.premises, given), claim)

    async def _follows(self, premise: Term, of: Side, given: Side) -> bool:
        """From the other side's premises. Among whole numbers, many cases without a failure suffice."""
        if not is_statable(self.alignment):
            return False
        question = self._goal(premise, of, given)
        tested = search(question)
        if tested.counterexample:
            return False
        whole = all(variable.type in (NAT, INT) for variable in question.variables)
        return (whole and tested.cases > 0) or all(await self.prove([question]))

    def _premises_differ(self, ours: Term, theirs: Term) -> bool:
        questions = ((ours, self.said, self.found), (theirs, self.found, self.said))
        return is_statable(self.alignment) and any(search(self._goal(*q)).counterexample for q in questions)

    def _claims_differ(self, ours: Sequence[Term], theirs: Sequence[Term]) -> bool:
        if len(theirs) > 1 or not is_statable(self.alignment):
            return False
        same = app("iff", self.alignment.carried(joined("and", ours)), theirs[0])
        return bool(search(goal(self.found.parts, self.found.parts.premises, same)).counterexample)

    def _missing(self, premise: Term, unexplained: Sequence[Term]) -> Difference | None:
        """None if the theorem may say it in a way of its own: by a type, an instance or another premise."""
        about = set(free_names(self.alignment.carried(premise)))
        theorem = self.found.parts
        ways = [*unexplained, *theorem.instances]
        ways += [Var(variable.name) for variable in theorem.variables if is_foreign(variable.type)]
        paired = {ours.name for ours, _ in self.alignment.pairs}
        if any(about.intersection(free_names(way)) for way in ways) or set(free_names(premise)) - paired:
            return None
        naturals = (Var(v.name, type=NAT) for v in theorem.variables if v.type == NAT)
        includes_zero = self.said.form(premise) in (self.found.form(app("le", ONE, n)) for n in naturals)
        return Difference("missing premise", premise, None, harmless=includes_zero)

    def _extra(self, premise: Term, unexplained: Sequence[Term]) -> Difference | None:
        about = set(free_names(premise))
        paired = {theirs.name for _, theirs in self.alignment.pairs}
        others = (free_names(self.alignment.carried(other)) for other in unexplained)
        if any(map(about.intersection, others)) or about - paired or is_foreign(premise):
            return None
        # A comment that declares nothing is a summary, and prose takes its operations to be defined.
        summary = any(ours.name in self.reading.unstated for ours, _ in self.alignment.pairs)
        harmless = summary or not self.reading.is_whole or _guards(premise, self.found.parts.matrix)
        return Difference("extra premise", None, premise, harmless=harmless)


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
