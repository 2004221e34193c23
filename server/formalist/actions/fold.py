"""Use a definition in a statement that spells it out, once the prover has confirmed that nothing changes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from formalist.actions.breakage import described, new_errors
from formalist.provers.folding import Predicate
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Inexpressible, Prover
from formalist.reasoning.alignment import Parts
from formalist.reasoning.interchange import GoalChecker
from formalist.reasoning.patterns.matching import occurrence
from formalist.statement.source import Document, Edit, FormalistError, Span
from formalist.statement.terms import Const, Term, size
from formalist.statement.tree import Conclusion, Premise, Statement

SECONDS = 30.0
"""For each direction. The goals are nearly always easy, so only a busy machine comes near it."""
_LEAST_SIZE = 3
_MOST_OFFERS = 3
_ENTANGLED = "These clauses cannot be taken out of the statement as it is written."


class NotFolded(FormalistError):
    pass


@dataclass(frozen=True, slots=True)
class Fold:
    """The prover has shown that the phrase says the same as the clauses."""

    theorem: Elaborated
    name: str
    phrase: str
    clauses: tuple[Span, ...]

    @property
    def span(self) -> Span:
        return Span(min(self.clauses).start, max(self.clauses).end)


@dataclass(frozen=True, slots=True)
class Rewriting:
    phrase: str
    after: Document
    breaks: str = ""
    """The first new error in the file: in the proof, or where the theorem is used."""


async def theorem_at(prover: Prover, document: Document, offset: int) -> Elaborated | None:
    found = await prover.inspector.elaborated(document, [Span(offset, offset)])
    return next((each for each in found if each.kind == "theorem"), None)


async def usable_definitions(
    prover: Prover, document: Document, offset: int, seconds: float = SECONDS
) -> list[Fold]:
    """The largest first. A theorem that mentions one may be about its unfolding, so is left alone."""
    if not (theorem := await theorem_at(prover, document, offset)):
        return []
    predicates = await prover.folder.predicates(document, theorem)
    matches = [
        match
        for each in sorted(predicates, key=lambda each: -size(each.body))
        if each.name not in theorem.own and size(each.body) >= _LEAST_SIZE
        for match in _matches(each, theorem.statement)
    ]
    found = []
    for clauses, use in matches[:_MOST_OFFERS]:
        with suppress(NotFolded):
            found.append(await confirmed(prover, document, theorem, clauses, use, seconds))
    return found


async def confirmed(
    prover: Prover,
    document: Document,
    theorem: Elaborated,
    clauses: Sequence[int],
    use: Const,
    seconds: float = SECONDS,
) -> Fold:
    """`clauses` index the statement's, in the order of the definition's conjuncts."""
    everything = theorem.statement.clauses
    spans = [span for index in clauses if (span := everything[index].span)]
    if len(spans) < len(clauses) or not all(map(theorem.signature_span.touches, spans)):
        raise NotFolded("Some of these clauses are not written in the statement itself.")
    try:
        phrase = await prover.inspector.phrase(document, theorem, use)
    except Inexpressible as reason:
        raise NotFolded(str(reason)) from reason
    if not any(prover.folder.foldings(document, theorem, spans, phrase)):
        raise NotFolded(_ENTANGLED)
    new = _with(theorem.statement, clauses, use)
    checker = GoalChecker(prover, document, theorem, seconds)
    if not await checker.interchangeable(Parts.of(theorem.statement), Parts.of(new)):
        raise NotFolded(f"The prover did not confirm that `{phrase}` says the same.")
    return Fold(theorem, use.name, phrase, tuple(spans))


async def rewriting(prover: Prover, document: Document, fold: Fold) -> Rewriting:
    """The first way under which the file checks as before, or else the one that gets furthest."""
    harmful: dict[Rewriting, int] = {}
    for edits in prover.folder.foldings(document, fold.theorem, fold.clauses, fold.phrase):
        edited = document.edited(edits)
        if not (errors := await new_errors(prover, document, edited)):
            return Rewriting(fold.phrase, edited)
        signature = prover.folder.signature_at(edited, shifted(edits, fold.theorem.name_span.start))
        if signature and not signature.start <= errors[0].span.start < signature.end:
            left = len(edited.text) - errors[0].span.start
            harmful[Rewriting(fold.phrase, edited, described(errors[0], edited))] = left
    if not harmful:
        raise NotFolded(_ENTANGLED)
    return min(harmful, key=harmful.__getitem__)


def shifted(edits: Iterable[Edit], offset: int) -> int:
    """Where an offset is once the edits are made."""
    return offset + sum(e.growth for e in edits if e.span.end <= offset)


def _matches(predicate: Predicate, statement: Statement) -> Iterator[tuple[Sequence[int], Const]]:
    for kind in (Premise, Conclusion):
        clauses = {
            i: c.term
            for i, c in enumerate(statement.clauses)
            if isinstance(c, Premise | Conclusion) and type(c) is kind
        }
        match = occurrence(predicate.parameters, predicate.body, clauses)
        if match and match.values.keys() >= set(predicate.parameters):
            yield match.clauses, Const(predicate.name, tuple(match.values[p] for p in predicate.parameters))


def _with(statement: Statement, clauses: Sequence[int], use: Term) -> Statement:
    """The use stands where the last of the clauses did, under all the variables that they mention."""
    *earlier, last = sorted(clauses)
    context = enumerate(statement.context)
    conclusions = enumerate(statement.conclusions, len(statement.context))
    return replace(
        statement,
        context=tuple(Premise(use) if i == last else c for i, c in context if i not in earlier),
        conclusions=tuple(Conclusion(use) if i == last else c for i, c in conclusions if i not in earlier),
    )
