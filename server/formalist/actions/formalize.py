"""Turn one comment into statements that the prover has elaborated at that place.

/-- The sum of two odd integers is even. -/
theorem even_add_of_odd (m n : ℤ) (hm : Odd m) (hn : Odd n) : Even (m + n) := by
  sorry
"""

from collections.abc import Sequence
from dataclasses import replace

from formalist.actions.formalize_definition import as_definition, definitions_in
from formalist.actions.limits import PROSE_LENGTH
from formalist.actions.offers import (
    Choice,
    Formalization,
    Offer,
    notes_on,
    offer_of,
    problems_at,
    rejection,
    reservations,
)
from formalist.actions.standing import standing_above
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.project import lexicon_at
from formalist.model.client import Model
from formalist.project import project_of
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.prose.standing import Standing
from formalist.prose.writer import say
from formalist.provers.protocols import Comment, Draft, Inexpressible, Prover, Scanner
from formalist.provers.untrusted import is_untrusted
from formalist.reasoning.suspicions import suspicions
from formalist.reasoning.translation.agreement import Poll, poll
from formalist.reasoning.translation.candidates import Workplace
from formalist.reasoning.translation.outline import outline_of
from formalist.reasoning.translation.translator import Declined
from formalist.statement.source import Diagnostic, Document, FormalistError
from formalist.statement.tree import Variable

__all__ = ["Choice", "Formalization", "Offer", "foresee", "formalize"]
_COULD_NOT = "The model could not formalize this."


async def formalize(
    prover: Prover, document: Document, comment: Comment, model: Model | None = None
) -> Formalization:
    """The model is asked only where the grammar falls short."""
    require_scannable(prover, document)
    at = await workplace(prover, document, comment)
    if (definition := await as_definition(at)) and definition.settled:
        return definition
    result = await by_grammar(at)
    if definition and not result.offers:
        return definition
    return await by_model(at, model, result) if model and needs_model(result) else result


def foresee(scanner: Scanner, document: Document, comment: Comment) -> list[Choice]:
    """The choices to expect. The variables and definitions at the place can change them."""
    try:
        lexicon = lexicon_at(document.path, ())
        defined = definitions_in(scanner, document, comment, lexicon)
        if defined and defined[1].is_whole:
            return _choices([defined[1]], comment)
        standing = standing_above(scanner, document, comment.span.start, lexicon)
        return _choices(_read(comment, lexicon, (), standing), comment)
    except (Unreadable, FormalistError):
        return []


def require_scannable(prover: Prover, document: Document) -> None:
    """Comments cannot be told from code after, say, an unterminated comment."""
    for problem in prover.scanner.problems(document):
        raise FormalistError(f"Line {document.line_of(problem.span.start)}: {problem.message}")


async def workplace(
    prover: Prover, document: Document, comment: Comment, earlier: Sequence[Draft] = ()
) -> Workplace:
    place = await prover.place(document, comment)
    return Workplace(prover, document, comment, place, lexicon_at(document.path, place.definitions), earlier)


async def by_grammar(at: Workplace) -> Formalization:
    comment, place = at.comment, at.place
    try:
        readings = _read(comment, at.lexicon, place.variables, _standing(at))
    except Unreadable as error:
        return Formalization(comment, (), problems_at(comment, "unreadable", str(error), error.spans))

    drafted: list[tuple[Reading, Choice, Draft]] = []
    problems: list[Diagnostic] = []
    for reading, choice in zip(readings, _choices(readings, comment), strict=True):
        try:
            drafted.append((reading, choice, await place.draft(reading.statement, at.lexicon, at.earlier)))
        except Inexpressible as error:
            # Text in backticks is elaborated before it is drafted.
            code = "failed" if is_untrusted(reading.statement) else "inexpressible"
            problems += problems_at(comment, code, str(error))

    verdicts = await place.check([draft for *_, draft in drafted], at.earlier) if drafted else []
    offers: list[Offer] = []
    for (reading, choice, draft), verdict in zip(drafted, verdicts, strict=True):
        if verdict.status == "elaborates":
            outline = outline_of(reading, comment.prose)
            said = say(reading.statement, at.lexicon, project_of(at.document.path).settings.language)
            doubts = suspicions(reading.statement)
            offers.append(Offer(reading, choice, draft, verdict, "grammar", outline, said, doubts))
        else:
            problems += rejection(comment, verdict, draft)
    if offers:
        return Formalization(comment, tuple(offers), reservations(comment, offers))
    unfinished = tuple(outline_of(reading, comment.prose) for reading in readings)
    return Formalization(comment, (), tuple(dict.fromkeys(problems)), unfinished)


def needs_model(result: Formalization) -> bool:
    """Sentences that the grammar leaves out may be more than commentary. A time-out would only recur."""
    prose = result.comment.prose
    if (
        not prose.strip()
        or len(prose) > PROSE_LENGTH
        or any(p.code == "not-checked" for p in result.problems)
    ):
        return False
    return all(offer.reading.left_out for offer in result.offers)


async def by_model(at: Workplace, model: Model, so_far: Formalization) -> Formalization:
    """What the grammar found, `so_far`, is kept if the model does no better."""
    found = await poll(at, model.afresh())
    offers = []
    for number, group in enumerate(found.groups, 1):
        offer = min((offer_of(each, at) for each in group), key=lambda o: (len(o.doubts), len(o.notes)))
        offer = _unheeded(offer, at)
        agreement = [f"{len(group)} of {model.samples} samples say this"] if model.samples > 1 else []
        if len(found.groups) == 1 and 2 * len(group) <= model.samples:
            offer = replace(offer, doubts=(*offer.doubts, *agreement))
        offers.append(replace(offer, choice=Choice(number, len(found.groups), (*agreement, *offer.notes))))
    if offers:
        return Formalization(at.comment, tuple(offers), reservations(at.comment, offers))
    unfinished = (*(candidate.outline for candidate in found.failed), *so_far.unfinished)
    problems = (_failure(found, at.comment), *(so_far.problems if so_far.offers else ()))
    return replace(so_far, problems=problems, unfinished=unfinished)


def _failure(found: Poll, comment: Comment) -> Diagnostic:
    if found.failed:
        candidate = found.failed[0]
        fault = candidate.outline.fault
        words = [fault.part.span] if fault and fault.part.span else []
        [problem] = rejection(comment, candidate.verdict, candidate.draft)
        return problems_at(comment, problem.code, f"{_COULD_NOT} {problem.message}", words)[0]
    reason = found.declined[0]
    code = "declined" if isinstance(reason, Declined) else "no-answer"
    return problems_at(comment, code, f"{_COULD_NOT} {reason}")[0]


def _read(
    comment: Comment, lexicon: Lexicon, variables: Sequence[Variable], standing: Sequence[Standing]
) -> list[Reading]:
    if len(comment.prose) > PROSE_LENGTH:
        raise Unreadable(f"The text is longer than the limit of {PROSE_LENGTH:,} characters. Select a part.")
    return read(comment.prose, lexicon, variables, standing=standing)


def _standing(at: Workplace) -> list[Standing]:
    return standing_above(at.prover.scanner, at.document, at.comment.span.start, at.lexicon)


def _unheeded(offer: Offer, at: Workplace) -> Offer:
    """The model was not told of earlier comments."""
    names = {each.name for each in offer.reading.statement.variables}
    doubts = tuple(f"may rest on “{each.sentence}”" for each in _standing(at) if each.letters & names)
    choice = replace(offer.choice, notes=(*offer.notes, *doubts))
    return replace(offer, choice=choice, doubts=(*offer.doubts, *doubts))


def _choices(readings: list[Reading], comment: Comment) -> list[Choice]:
    notes = ((*notes_on(reading, comment), *suspicions(reading.statement)) for reading in readings)
    return [Choice(number, len(readings), each) for number, each in enumerate(notes, 1)]
