"""One short exchange, for a model that was tuned on it: the text goes in, and one proposition comes out.

Training makes its examples with `messages`, so a model is asked exactly what it was taught.
"""

import re
from contextlib import suppress
from dataclasses import replace

from formalist.lexicon.project import lexicon_at
from formalist.model.client import Model
from formalist.model.messages import BadReply, Message
from formalist.model.prompts import Prompts
from formalist.model.replies import TranslationReply
from formalist.project import project_of
from formalist.prose.syntax.asides import without_asides
from formalist.provers.registry import language_of
from formalist.reasoning.drift.docstrings import compare_prose
from formalist.reasoning.translation.candidates import Candidate, Workplace, assembled, automation
from formalist.reasoning.translation.checking import checked, mended
from formalist.reasoning.translation.outline import Outline, Part
from formalist.reasoning.translation.translator import Declined
from formalist.statement.source import Span
from formalist.statement.terms import Verbatim
from formalist.statement.tree import Conclusion, Instance, Premise, Variable

UNCOMPARED = "the grammar could not check it against the text"
"""Unlike other doubts, it is no sign of a fault."""
_DIFFERS = "the grammar reads the text otherwise"
_NUMERAL = re.compile(r"(?<![\w.])(?<!_\{)\d+(?:\.\d+)?")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDLESS = {"0", "1", "2"}
"""Words such as "positive", "successor" and "even" stand for these."""


def messages(prompts: Prompts, language: str, prose: str) -> list[Message]:
    """`language` is a prover's name, such as `lean`."""
    return [
        Message("system", prompts.render("compact", language=language)),
        Message("user", " ".join(prose.split())),
    ]


async def in_one_step(at: Workplace, model: Model, sample: int = 0) -> Candidate:
    prose, language = at.comment.prose, language_of(at.document.path)
    name = language.name if language else at.place.surroundings.fence
    try:
        asked = messages(Prompts(project_of(at.document.path)), name, prose)
        reply = await model.ask_text("translate", asked, sample)
        claim = TranslationReply(translations={"1": reply}).translations["1"]
    except BadReply as fault:
        raise Declined(f"The model gave no usable answer. {fault}") from None
    except ValueError:
        raise Declined("The model's answer is too long to be a statement.") from None
    whole = Span(len(prose) - len(prose.lstrip()), len(prose.rstrip()))
    part = Part("conclusion", " ".join(prose.split()), whole, "model", term=Verbatim(claim))
    outline = Outline((part,), doubts=doubts_on(claim, prose), by_model=True)
    found = await _in_clauses(await assembled(await mended(outline, at.place, at.lexicon), at), at)
    doubts = (*found.outline.doubts, *await _against_the_text(found, at))
    return replace(found, outline=replace(found.outline, doubts=doubts))


def doubts_on(claim: str, prose: str) -> tuple[str, ...]:
    """No quotes tie this reply to the text, so at least their numbers must agree."""
    text = without_asides(prose)
    written, stated = set(_NUMERAL.findall(text)), set(_NUMERAL.findall(claim))
    words = set(re.findall(r"\w+", text.lower()))
    spoken = {str(number) for number, word in enumerate(_NUMBER_WORDS.split()) if word in words}
    return (
        *(f"lacks the text's {each}" for each in sorted(written - stated - {"0"})),
        *(f"has {each}, which the text does not" for each in sorted(stated - written - spoken - _WORDLESS)),
    )


async def _against_the_text(candidate: Candidate, at: Workplace) -> tuple[str, ...]:
    """A tuned model's slips keep the text's words and numbers, so only a whole reading vouches for a reply.

    The library's constants that the reply uses teach the grammar their words, as the project's own do.
    """
    if not (candidate.elaborated and (prove := automation(candidate, at))):
        return ()
    theorem = candidate.elaborated
    borrowed = (each for each in theorem.constants if each.name not in theorem.own)
    lexicon = lexicon_at(at.document.path, (*at.place.definitions, *borrowed))
    with suppress(RecursionError):
        comparison = await compare_prose(at.comment.prose, theorem.statement, lexicon, prove)
        if comparison.differences:
            return (_DIFFERS,)
        if comparison.complete and comparison.stated:
            return ()
    return (UNCOMPARED,)


async def _in_clauses(candidate: Candidate, at: Workplace) -> Candidate:
    """With binders and named premises, as any other statement, if the prover takes that for the same."""
    if not candidate.elaborated:
        return candidate
    [whole], statement = candidate.outline.parts, candidate.elaborated.statement
    blank, parts = replace(whole, says="", notes=()), []
    for clause in statement.clauses:
        match clause:
            case Variable(name, type):
                parts.append(replace(blank, role="variable", name=name, term=type))
            case Instance(term):
                parts.append(replace(blank, role="instance", term=term))
            case Premise(term):
                parts.append(replace(blank, role="premise", term=term))
            case Conclusion(term):
                parts.append(replace(blank, term=term))
    outline = replace(candidate.outline, parts=tuple(parts), notes=whole.notes)
    opened = await assembled(await checked(outline, at.place, at.lexicon), at)
    return opened if opened.elaborated and opened.elaborated.statement == statement else candidate
