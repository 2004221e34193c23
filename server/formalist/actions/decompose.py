"""Show a statement clause by clause, and let the user correct one.

1  variable    n : ℕ       “a natural number n”  grammar, elaborates
2  premise     Odd n       “n is odd”            grammar, elaborates
3  conclusion  Odd (n ^ 2) “n² is odd”           grammar, elaborates
"""

from dataclasses import dataclass, replace

from formalist.actions.formalize import by_grammar, by_model, needs_model, require_scannable, workplace
from formalist.actions.limits import PROSE_LENGTH
from formalist.actions.offers import Offer, offer_of
from formalist.model.client import Model
from formalist.provers.protocols import Comment, Prover
from formalist.reasoning.translation.candidates import assembled
from formalist.reasoning.translation.checking import checked
from formalist.reasoning.translation.outline import Entry, Outline
from formalist.statement.source import Document, FormalistError
from formalist.statement.terms import Verbatim


@dataclass(frozen=True, slots=True)
class Decomposition:
    comment: Comment
    outline: Outline
    """Its spans are in `comment.prose`."""
    offer: Offer | None
    """The composed statement, if it elaborates."""
    problem: str = ""
    """Why there is no offer."""


async def decompose(
    prover: Prover, document: Document, comment: Comment, model: Model | None = None
) -> list[Decomposition]:
    """One for each reading, the likeliest first. If there is none, a `FormalistError` says why."""
    require_scannable(prover, document)
    at = await workplace(prover, document, comment)
    result = await by_grammar(at)
    if model and needs_model(result):
        result = await by_model(at, model, result)
    found: list[tuple[Outline, Offer | None]] = [(offer.outline, offer) for offer in result.offers]
    found = found or [(outline, None) for outline in result.unfinished[:1]]
    if not found:
        raise FormalistError(f"Could not decompose this. {result.problems[0].message}")
    return [
        Decomposition(
            comment,
            await checked(outline, at.place, at.lexicon),
            offer,
            "" if offer else result.problems[0].message,
        )
        for outline, offer in found
    ]


async def correct(
    prover: Prover, document: Document, comment: Comment, outline: Outline, label: str, translation: str
) -> Decomposition:
    """Give one clause the user's translation (a variable: its type), then recompose and recheck.

    `comment` is where the outline's comment stands in this snapshot. No model is asked.
    """
    part = next((entry.part for entry in outline.entries if entry.label == label), None)
    if part is None:
        raise FormalistError(f"The outline has no clause {label}.")
    if part.in_scope:
        raise FormalistError(f"The file declares {part.name}, so its type is changed there.")
    if not 0 < len(translation.strip()) <= PROSE_LENGTH:
        raise FormalistError(
            f"A clause needs a translation, within the limit of {PROSE_LENGTH:,} characters."
        )
    term = Verbatim(translation.strip())
    part = replace(part, term=term, origin="user", form=None, parts=(), notes=(), doubts=())
    return await recomposed(prover, document, comment, outline.replaced(label, part))


async def recomposed(prover: Prover, document: Document, comment: Comment, outline: Outline) -> Decomposition:
    """Check the outline again, in a snapshot that may be newer than its own."""
    require_scannable(prover, document)
    at = await workplace(prover, document, comment)
    candidate = await assembled(await checked(outline, at.place, at.lexicon), at)
    offer = offer_of(candidate, at) if candidate.verdict.status == "elaborates" else None
    return Decomposition(comment, candidate.outline, offer, candidate.verdict.message)


def as_text(decomposition: Decomposition) -> str:
    """Plain text, for any editor."""
    prose, offer = decomposition.comment.prose, decomposition.offer
    lines = [line for entry in decomposition.outline.entries for line in _lines(entry, prose)]
    if offer:
        read_back = [f"It says: {offer.read_back}"] if offer.read_back else []
        lines += ["", offer.draft.text.strip(), "", f"{offer.summary}.", *read_back]
    else:
        lines += ["", decomposition.problem]
    return "\n".join(lines)


def _lines(entry: Entry, prose: str) -> list[str]:
    part = entry.part
    words = " ".join(part.span.of(prose).split()) if part.span else ""
    source = f"“{words}”" if words else "not in the text"
    says = f"{part.says}, from {source}" if part.says not in ("", words) else source
    heading = " ".join(filter(None, [entry.label, part.role, part.form and f"({part.form})"]))
    translation = f"{part.name} : {part.translation}" if part.name else part.translation
    details = [f"{translation}  [{part.origin}, {part.status}]", *part.message.splitlines()]
    margin = "    " * entry.depth
    return [f"{margin}{heading}: {says}", *(f"{margin}    {line}" for line in details if not part.parts)]
