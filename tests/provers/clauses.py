"""Statements of verbatim clauses, written `"x : T"`, `"[C]"`, `"x := v"`, `"premise"` and `"⊢ claim"`."""

import re

from formalist.lexicon.files import builtin
from formalist.statement.terms import Verbatim
from formalist.statement.tree import Conclusion, Instance, LocalDefinition, Premise, Statement, Variable


def clause(text):
    if not isinstance(text, str):
        return text
    if text.startswith("⊢ "):
        return Conclusion(Verbatim(text[2:]), origin="model")
    if found := re.fullmatch(r"(\S+) (:=?) (.*)", text):
        kind = Variable if found[2] == ":" else LocalDefinition
        return kind(found[1], Verbatim(found[3]), origin="model")
    if found := re.fullmatch(r"\[(.*)\]", text):
        return Instance(Verbatim(found[1]), origin="model")
    return Premise(Verbatim(text), origin="model")


def stated(*texts):
    clauses = [clause(text) for text in texts]
    conclusions = tuple(each for each in clauses if isinstance(each, Conclusion))
    return Statement(tuple(each for each in clauses if not isinstance(each, Conclusion)), conclusions)


async def statuses(place, *texts):
    return [each.status for each in await place.check_clauses(stated(*texts), builtin())]


async def accepted(place, *texts, **options):
    draft = await place.draft(stated(*texts), builtin(), **options)
    [verdict] = await place.check([draft])
    assert verdict.status == "elaborates", f"{draft.text}\n{verdict.message}"
    return draft


async def mended(place, *texts):
    """The last clause once repairs make it elaborate, with their notes, or None."""
    *context, last = texts
    waiting = [(last.removeprefix("⊢ "), ())]
    for text, notes in waiting:
        *_, result = await place.check_clauses(stated(*context, f"⊢ {text}"), builtin())
        if result.status == "elaborates":
            return text, notes
        assert len(waiting) < 30
        waiting += [(repair.text, notes + repair.notes) for repair in await place.repairs(result)]
    return None
