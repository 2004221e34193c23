"""Tying the clauses that a model lists to the words of the prose, and finding the words that it dropped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.model.replies import ClauseReply, DecompositionReply
from formalist.prose.syntax.asides import without_asides
from formalist.reasoning.translation.checking import names_in_text
from formalist.reasoning.translation.outline import Outline, Part
from formalist.statement.source import Span

_MARKUP = r"[\s$`*\\]"
_SENTENCE = re.compile(r"(?s)\S.*?(?:[.?!](?=\s+[^a-z\s]|\s*\Z)|\Z)")
_MATHEMATICS = re.compile(r"[\d=<>≤≥≠∈∉⊆⊂∣≅]|\\(?:[gln]eq?|in|mid|subset(?:eq)?)\b")
_LETTER = re.compile(r"(?<![\w\\'’{.-])(?![aAI]\b)[A-Za-zΑ-ω](?![\w'’-]|\.\w)")


def sentences(prose: str) -> list[Span]:
    return [Span(*found.span()) for found in _SENTENCE.finditer(without_asides(prose))]


def anchored(reply: DecompositionReply, prose: str, attributes: Sequence[str]) -> tuple[Outline, list[str]]:
    """The outline, and what the model should mend in it. Unmended, each fault shows in the outline."""
    whole, faults = Span(0, len(prose)), list[str]()

    def parts_of(clauses: Sequence[ClauseReply], around: Span) -> Iterator[Part]:
        start = around.start
        for clause in clauses:
            span = located(clause.quote, prose, Span(start, around.end), around, whole)
            start = span.start if span else start
            if clause.quote and not span:
                faults.append(f"The quote “{clause.quote}” is not in the text. Copy one stretch exactly.")
            parts = tuple(parts_of(clause.parts, span or around))
            for name in clause.names or ("",):
                yield Part(clause.role, clause.says, span, "model", name, form=clause.form, parts=parts)

    outline = Outline(tuple(parts_of(reply.clauses, whole)), by_model=True)
    covered = [entry.part.span for entry in outline.entries if entry.part.span]
    left_out = _uncovered(prose, covered)
    commentary = [span for quote in reply.commentary if (span := located(quote, prose, whole))]
    for span in _uncovered(prose, covered + commentary):
        faults.append(f"No clause quotes “{span.of(prose)}”. Add it to a clause, or to `commentary`.")
    misnamed = _misnamed(outline, prose)
    faults += [f"Keep the text's names: {fault}." for fault in misnamed]
    doubts = [*misnamed, *([f"it may also mean: {reply.ambiguity.rstrip('.')}"] if reply.ambiguity else [])]
    chosen = tuple(attribute for attribute in attributes if attribute in reply.attributes)
    named = replace(outline, name=reply.name, attributes=chosen)
    return replace(named, left_out=tuple(left_out), doubts=tuple(doubts)), faults


def located(quote: str, prose: str, *stretches: Span) -> Span | None:
    """Models retype spaces and markup. Case tells variables apart, so it is ignored only as a last resort."""
    letters = re.sub(_MARKUP, "", quote).rstrip(".,")
    pattern = r"\\?" + f"{_MARKUP}*".join(map(re.escape, letters))
    word = rf"(?<![^\W\d_]){pattern}(?![^\W\d_])"
    for attempt in (word, f"(?i){word}", pattern) if letters else ():
        for stretch in stretches:
            if found := re.compile(attempt).search(prose, stretch.start, stretch.end):
                return Span(*found.span())
    return None


def _uncovered(prose: str, covered: Sequence[Span]) -> list[Span]:
    """Whole sentences, and formulas, that nothing quotes. Words that only link clauses need no quote."""
    rest = list(without_asides(prose))
    for span in covered:
        rest[span.start : span.end] = "\0" * (span.end - span.start)
    text, found = "".join(rest), []
    for sentence in sentences(prose):
        for stretch in re.compile(r"[^\0\s][^\0]*(?<!\s)").finditer(text, sentence.start, sentence.end):
            is_sentence = "\0" not in sentence.of(text) and re.search(r"\w", stretch[0])
            if is_sentence or _MATHEMATICS.search(stretch[0]):
                found.append(Span(*stretch.span()))
    return found


def _misnamed(outline: Outline, prose: str) -> list[str]:
    """Variables with a name of the model's own, whose words have a letter that nothing is named after."""
    variables = [entry.part for entry in outline.entries if entry.part.role == "variable"]
    written, declared = names_in_text(prose), {variable.name[0] for variable in variables if variable.name}
    faults = []
    for variable in variables:
        if variable.span and variable.name not in written:
            letters = [each for each in _LETTER.findall(variable.span.of(prose)) if each not in declared]
            if letters and variable.name[:1] not in written:
                faults.append(f"the text has {letters[0]}, and the variable is named {variable.name}")
    return faults
