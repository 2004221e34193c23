"""Reading a passage as definitions. Every word of a defining sentence is read, or it is declined."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from formalist.lexicon.companions import KINDS
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import with_definitions
from formalist.prose.definitions import settings
from formalist.prose.definitions.building import built
from formalist.prose.definitions.conventions import conventions_in, refuse_other_meanings
from formalist.prose.definitions.declining import unread, with_words
from formalist.prose.definitions.glosses import extents, nameable, with_own_term
from formalist.prose.definitions.layout import flattened
from formalist.prose.definitions.notation import applied_letters, with_new_notation
from formalist.prose.definitions.parameters import Typer, UnknownWords
from formalist.prose.definitions.rules import own_rules
from formalist.prose.definitions.said import Said, Words
from formalist.prose.definitions.spotting import AMENDING, ASIDE, LABEL, NEXT_CASE, emphasized, has_cue
from formalist.prose.formula.definitions import notation
from formalist.prose.languages.language import grammar
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.omissions import sole_modulus
from formalist.prose.meaning.scope import TRUE, assumed, conjunction
from formalist.prose.meaning.text import interpret, outcomes
from formalist.prose.meaning.values import Claim
from formalist.prose.passage import sentences_of, span_of
from formalist.prose.reader import LONGEST_PROSE
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.chart import Chart, Grammar
from formalist.prose.syntax.relation_signs import with_relation_letter
from formalist.prose.syntax.rules import State
from formalist.prose.syntax.terminals import Token
from formalist.prose.syntax.tokens import Run, Tokenizer
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Span
from formalist.statement.terms import Term, concept_of
from formalist.statement.types import PROP

__all__ = ["Passage", "UnknownWords", "read_definitions", "read_passage"]

_SHORT_WORD = re.compile(
    r"\$[^$]*\$|\\\w+|(?<![\w^{])(?=\w*[aeiouy])(?!abc|xy)([A-Za-z][a-z]{2,3})\b(?![(_^])"
)
_APPLIED_NAME = re.compile(r"\b([A-Za-z]{2,})\((?!s\))(?:\w|[xyz]s|\[\])(?:, ?(?:\w|[xyz]s|\[\]))*\)")
_LONG_WORD = re.compile(rf"(?<![\\\w])(?!modulo|between|{'|'.join(KINDS)})[a-z]{{6,}}")
_SEQUENCE = re.compile(r"\bsequence \$?([abuv])\b")
_SAME_BEARER = re.compile(r"\s*(?:It is|They are|We (?:call|say(?: that)?) (?:it|them|they))\b")
_ONE_CASE = re.compile(r"\b(?:if|when|for)\b", re.IGNORECASE)
_NEXT_PART = re.compile(r"(?:[,;] +(?:and|while|whereas)|;) (?:that )?")
_OPENS_ANEW = re.compile(
    r"\s*(?:(?:we )?(?:say|call|write|define)\b|(?:(?!\b(?:if|when)\b)[^,;])*(?<!\w)\*\w)"
)
_MOST_SENTENCES = 5


@dataclass(slots=True)
class Passage:
    definitions: list[NewDefinition] = field(default_factory=list)
    problems: list[Unreadable] = field(default_factory=list)
    """One for each defining sentence that was declined."""


def read_definitions(passage: str, lexicon: Lexicon, standing: Sequence[str] = ()) -> list[NewDefinition]:
    """Raises `Unreadable` if there is none, and `UnknownWords` if that is for want of other definitions."""
    found = read_passage(passage, lexicon, standing)
    if not found.definitions:
        raise found.problems[0]
    return found.definitions


def read_passage(passage: str, lexicon: Lexicon, standing: Sequence[str] = ()) -> Passage:
    """`standing` is earlier text that may say what variables range over. Spans are offsets in the passage."""
    whole = Span(0, len(passage))
    if len(passage) > LONGEST_PROSE:
        return Passage(
            [], [Unreadable(f"this is longer than the limit of {LONGEST_PROSE:,} characters", whole)]
        )
    try:
        text = flattened(passage)
        found = _Reader(passage, text, lexicon, standing).read()
        if not found.definitions:
            lettered, *earlier = (with_relation_letter(each, lexicon, standing) for each in (text, *standing))
            if earlier != list(standing) or lettered != text:
                found = _Reader(passage, lettered, lexicon, earlier).read()
    except Unreadable as problem:
        return Passage([], [problem])
    except RecursionError:
        return Passage([], [Unreadable("this is nested too deeply to read", whole)])
    if not found.definitions and not found.problems:
        found.problems.append(Unreadable("this defines nothing", whole))
    return found


class _Reader:
    def __init__(self, passage: str, text: str, lexicon: Lexicon, standing: Sequence[str]) -> None:
        self._passage, self._text = passage, text
        self._lexicon, self._standing = lexicon, standing
        self._here = Discourse(lexicon)
        self._setting: Term = TRUE
        self._setting_prose: list[str] = []
        self._is_awaited = False
        """The label has promised a definition, and none has come yet."""
        self._coined = {word.lower() for word in _SHORT_WORD.findall(self._text) if word} | {"th"}

    def read(self) -> Passage:
        found, sentences = Passage(), list(self._sentences())
        label, index = LABEL.match(self._passage), 0
        while index < len(sentences):
            span, problem = sentences[index], None
            self._is_awaited = bool(label and not found.definitions)
            if self._is_awaited or has_cue(span.of(self._passage)) or not self._is_statement(span):
                try:
                    count, new = self._definitions_from(sentences[index:])
                except Unreadable as error:
                    problem, (new, rest) = error, self._stepwise(span)
                    if new:
                        found.definitions += new
                        self._lexicon = with_definitions(self._lexicon, new)
                        sentences[index : index + 1] = rest
                        continue
                else:
                    found.definitions += new
                    self._lexicon = with_definitions(self._lexicon, new)
                    index += count
                    continue
            index += 1
            is_last = index == len(sentences) and not found.definitions
            if not (problem and is_last) and self._assume(span):
                continue
            if problem and (has_cue(span.of(self._passage)) or is_last):
                found.problems.append(problem)
                # One case of a declined definition is no definition.
                while index < len(sentences) and NEXT_CASE.match(sentences[index].of(self._text)):
                    index += 1
            elif re.match(r"\s*(?:Let|Suppose|Assume|Fix|Consider)\b", span.of(self._text)):
                # What follows would be read without it.
                found.problems.append(self._unread(self._tokens(span)[0], 0, span))
                break
        return found

    def _sentences(self) -> Iterator[Span]:
        """They take in their delimiters and emphasis."""
        sentences = sentences_of(self._text, self._grammar(), self._lexicon)
        label = LABEL.match(self._passage)
        start = label.end() if label else 0
        for tokens, following in zip(sentences, [*sentences[1:], None], strict=False):
            last, limit = tokens[-1].span.end, following[0].span.start if following else len(self._text)
            gap = re.match(r"[^.]*\.\S*(?:\s*(?:\$\$|\\\]|\\end\{\w+\*?\}))*", self._passage[last:limit])
            end = last + gap.end() if gap and following else limit
            yield Span(start, end)
            start = end

    def _grammar(self) -> Grammar:
        coined = State(words={word: State() for word in self._coined})
        return Grammar({**grammar("en", self._lexicon).categories, **own_rules(), "<coined>": coined})

    def _tokens(self, span: Span) -> tuple[list[Token], Lexicon]:
        """Full stops inside the span count as semicolons."""
        text, rules = " " * span.start + span.of(self._text), self._grammar()
        names = {*notation(self._lexicon), *_APPLIED_NAME.findall(text)}
        items = Tokenizer(rules.words, names, self._lexicon.macros).split(text)
        runs = [item for item in items if isinstance(item, Run)]
        notations = with_new_notation(self._lexicon, runs)
        tokens: list[Token] = []
        is_sure = self._is_awaited or bool(emphasized(span.of(self._passage)))
        stressed = [Span(*found.span("term")) for found in emphasized(self._passage) if self._is_awaited]
        applied = applied_letters(runs).union(_SEQUENCE.findall(text))
        for sentence in sentences_of(text, rules, notations, functions=applied):
            tokens += [Token(frozenset(";"), sentence[0].span)] * bool(tokens)
            tokens += (nameable(token, is_sure, any(map(token.span.touches, stressed))) for token in sentence)
        return with_own_term(tokens, span, self._passage), notations

    def _definitions_from(self, sentences: Sequence[Span]) -> tuple[int, list[NewDefinition]]:
        """From as few of the first sentences as make a whole definition."""
        problems = []
        for count in range(1, min(len(sentences), _MOST_SENTENCES) + 1):
            try:
                found = self._definitions(Span(sentences[0].start, sentences[count - 1].end))
            except Unreadable as problem:
                problems.append(problem)
                continue
            following = sentences[count:][:1]
            if not following or not self._amends(following[0], found):
                return count, found
            problems.append(Unreadable("this may change the definition, and is not understood", *following))
        raise problems[0]

    def _stepwise(self, span: Span) -> tuple[list[NewDefinition], list[Span]]:
        """A later part of a sentence may need the words of an earlier one. With the rest, if any is left."""
        cuts = [*_NEXT_PART.finditer(self._text, span.start, span.end)]
        ends = [*((cut.start(), cut.end()) for cut in cuts), (span.end, span.end)] if cuts else []
        tokens = self._tokens(span)[0] if cuts else []
        remarks = {tokens[end].span.start for _, end in extents(tokens, self._text) if end < len(tokens)}
        original, found = self._lexicon, list[NewDefinition]()
        best: tuple[list[NewDefinition], list[Span]] = [], []
        for end, start in ends:
            with suppress(Unreadable):
                found = [*found, *self._definitions(Span(span.start, end), skip=len(found))]
                self._lexicon, rest = with_definitions(original, found), Span(start, span.end)
                # Otherwise the rest may be one more case or condition.
                if end == span.end or end in remarks:
                    best = found, []
                elif _OPENS_ANEW.match(rest.of(self._passage)):
                    best = found, [rest]
        self._lexicon = original
        return best

    def _amends(self, span: Span, earlier: Sequence[NewDefinition]) -> bool:
        """It may add a case or an exception to what was just defined, as any sentence after `a_0 = 1` may."""
        last, text = earlier[-1], span.of(self._text)
        is_one_case = last.result != PROP and isinstance(last.body, Term) and concept_of(last.body) != "if"
        is_next_case = is_one_case and _ONE_CASE.search(last.prose) and NEXT_CASE.match(text)
        if _SAME_BEARER.match(text) and has_cue(span.of(self._passage)):
            return last.result == PROP
        if re.search(r"\bthe following\b", last.prose):
            return not ASIDE.match(text)
        if not (AMENDING.match(text) or is_next_case or re.fullmatch(".[₀-₉]+", last.name)):
            return False
        reader = _Reader(self._passage, self._text, with_definitions(self._lexicon, earlier), self._standing)
        with suppress(Unreadable):
            known = {text for each in earlier for text in each.notation}
            return any(not known.isdisjoint(each.notation) for each in reader._definitions(span))
        return True

    def _definitions(self, span: Span, skip: int = 0) -> list[NewDefinition]:
        """All but the first `skip`, which the lexicon has."""
        refuse_other_meanings(span.of(self._text), self._standing)
        tokens, notations = self._tokens(span)
        chart, problems = Chart(self._grammar(), tokens), []
        self._here.modulus = sole_modulus(tokens)
        # Words are passed over only if there is no way to read them.
        parts = list(extents(tokens, self._text))
        for is_glossed, (start, end) in [*product([False], parts), (True, (0, len(tokens)))]:
            meanings = self._meanings(chart, start, end, span_of(tokens[start:end]), is_glossed)
            readings: list[list[NewDefinition]] = []
            for meaning in filter(None, (each[skip:] for each in meanings)):
                try:
                    readings.append(self._built(settings.set_in(Claim(self._setting), meaning), notations))
                except Unreadable as problem:
                    problems.append(problem)
            readings = [each for each in readings if not each[0].understood] or readings
            if any(reading != readings[0] for reading in readings):
                raise Unreadable("this can be read in more than one way", span_of(tokens))
            if readings:
                prose = " ".join([*self._setting_prose, span.of(self._passage).strip()])
                return [replace(each, prose=prose, span=span_of(tokens)) for each in readings[0]]
            if problems:
                raise with_words(problems[0], span_of(tokens))
        raise self._unread(tokens, chart.reached, span)

    def _meanings(
        self, chart: Chart, start: int, end: int, span: Span, is_glossed: bool
    ) -> list[tuple[Said, ...]]:
        """Those of the cheapest parses that have any. An emphasized word must be among the new ones."""
        marks = (Span(*found.span("term")) for found in emphasized(self._passage))
        marked = next((mark for mark in marks if mark.touches(span)), None)
        meanings: list[tuple[Said, ...]] = []
        best = None
        for cost, tree in chart.parses("<glossed definition>" if is_glossed else "<definition>", start, end):
            if best is not None and cost > best:
                break
            for meaning, _ in outcomes(replace(self._here, lexicon=self._lexicon), interpret, tree):
                if (not marked or is_glossed or self._names(meaning, marked)) and meaning not in meanings:
                    best = cost
                    meanings.append(meaning)
        return meanings

    def _names(self, meaning: Sequence[Said], term: Span) -> bool:
        """The "triangular" of "a *square triangular* number is one that…" is no condition."""
        words = [p for each in meaning for w in each.wordings for p in w.parts if isinstance(p, Span)]
        long = (Span(*found.span()) for found in _LONG_WORD.finditer(self._text, term.start, term.end))
        return all(any(map(each.touches, words)) for each in (term, *long))

    def _built(self, meaning: Sequence[Said], notations: Lexicon) -> list[NewDefinition]:
        found: list[NewDefinition] = []
        for each in map(self._titled, meaning):
            lexicon = with_definitions(self._lexicon, found)
            new = built(each, self._text, Typer(lexicon, conventions_in(self._standing, lexicon)), notations)
            if any({*new.wordings, *new.notation} & {*old.wordings, *old.notation} for old in found):
                raise Unreadable("this defines one thing twice")
            found.append(new)
        return found

    def _titled(self, meaning: Said) -> Said:
        """In "Definition (aliquot sum). Put s(n) = …", the title gives the words."""
        label = LABEL.match(self._passage)
        title = label and self._is_awaited and re.search(r"\((?:[Tt]he )?([A-Za-z][a-z -]+)\)", label[0])
        if not title or meaning.wordings or not meaning.rows:
            return meaning
        return replace(meaning, wordings=(Words(("the", title[1].lower())),))

    def _is_statement(self, span: Span) -> bool:
        return bool(Chart(self._grammar(), self._tokens(span)[0]).parses("<sentence>"))

    def _assume(self, span: Span) -> bool:
        """Take in a sentence such as "Let n be a positive integer", if it has one reading."""
        parses = Chart(self._grammar(), self._tokens(span)[0]).parses("<assumptions>")
        for best in dict.fromkeys(cost for cost, _ in parses):
            here = replace(self._here, lexicon=self._lexicon)
            found = [
                each for cost, tree in parses if cost == best for each in outcomes(here, interpret, tree)
            ]
            if claims := {assumed(claim).term for claim, _ in found}:
                if len(claims) > 1:
                    return False
                self._setting, self._here = conjunction([self._setting, *claims]), found[0][1]
                self._setting_prose.append(span.of(self._passage).strip())
                return True
        return False

    def _unread(self, tokens: Sequence[Token], reached: int, span: Span) -> Unreadable:
        return unread(self._passage, tokens, reached, span, self._grammar(), self._lexicon)
