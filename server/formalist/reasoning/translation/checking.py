"""Checking each clause of an outline under those before it, and the repairs that need no model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.provers.protocols import CheckedClause, Place
from formalist.reasoning.translation.outline import Outline, Part, statement_of
from formalist.statement.terms import Term, Var, Verbatim, subterms
from formalist.statement.tree import Assumption, Conclusion, Statement

_WORD = re.compile(r"[^\W\d][\w'′″]*")
_MOST_REPAIRS = 4
"""Of one clause, one after another."""


def names_in_text(text: str) -> set[str]:
    """Postfix marks stay out of a name: `x⁻¹` and `Aᶜ` mention `x` and `A`."""
    return {form for word in _WORD.findall(text) for form in (word, word.rstrip("ᶜᵀᴴˣᵒᵖᵈ²³"))}


def names_in(term: Term) -> set[str]:
    parts = list(subterms(term))
    written = (names_in_text(part.text) for part in parts if isinstance(part, Verbatim))
    return {part.name for part in parts if isinstance(part, Var)}.union(*written)


def composed(outline: Outline, place: Place) -> Statement:
    return statement_of(outline.parts, _borrowed(outline, place))


async def checked(outline: Outline, place: Place, lexicon: Lexicon) -> Outline:
    """Give each translated clause its text and status. The place vets before it elaborates."""

    async def check(parts: Sequence[Part], context: Sequence[Assumption]) -> tuple[Part, ...]:
        statement = statement_of(parts, context)
        translated = any(part.term for part in parts)
        results = iter((await place.check_clauses(statement, lexicon))[len(context) :] if translated else ())
        done = []
        for part in parts:
            if part.term:
                result = next(results)
                part = replace(part, translation=result.text, status=result.status, message=result.message)
            done.append(replace(part, parts=await check(part.parts, context)) if part.parts else part)
            if (clause := part.clause) and not isinstance(clause, Conclusion):
                context = (*context, clause)
        return tuple(done)

    return replace(outline, parts=await check(outline.parts, _borrowed(outline, place)))


async def mended(outline: Outline, place: Place, lexicon: Lexicon) -> Outline:
    """Check it, and respell each failed clause of the model's where that makes the clause elaborate."""
    outline = await checked(outline, place, lexicon)
    for index in range(len(outline.leaves)):
        outline = await _respelled(outline, index, place, lexicon, _MOST_REPAIRS) or outline
    return outline


async def _respelled(
    outline: Outline, index: int, place: Place, lexicon: Lexicon, left: int
) -> Outline | None:
    """A clause may hold several slips, so the likeliest repair is followed up even if it still fails."""
    entry = outline.leaves[index]
    part = entry.part
    if not (left and part.term and part.origin == "model" and part.status in ("failed", "refused")):
        return None
    tried = []
    for repair in await place.repairs(CheckedClause(part.translation, part.status, part.message)):
        respelled = replace(part, term=Verbatim(repair.text), notes=(*part.notes, *repair.notes))
        tried.append(await checked(outline.replaced(entry.label, respelled), place, lexicon))
        if tried[-1].leaves[index].part.status == "elaborates":
            return tried[-1]
    return await _respelled(tried[0], index, place, lexicon, left - 1) if tried else None


def _borrowed(outline: Outline, place: Place) -> list[Assumption]:
    """The file's own variables that the clauses use without declaring them."""
    used = {
        name
        for entry in outline.leaves
        if entry.part.term
        for name in names_in(entry.part.term) - {variable.name for variable in entry.variables}
    }
    return [variable for variable in place.variables if variable.name in used]
