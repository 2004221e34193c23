"""Scanning a proof for its claims and cues.

Unlike a statement, a proof may be read loosely, since the prover checks every step. What it must not do
is pass off a loose reading as the author's claim.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from inspect import getmembers, isfunction
from pathlib import Path
from typing import Any, Literal

from formalist.lexicon.concepts import Lexicon
from formalist.prose.arguments import steps
from formalist.prose.languages.language import grammar
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.predicates import holds
from formalist.prose.meaning.scope import close
from formalist.prose.meaning.text import actions, interpret, outcomes
from formalist.prose.meaning.values import Claim, Phrase, Rejected
from formalist.prose.passage import sentences_of, span_of
from formalist.prose.syntax.asides import without_markup
from formalist.prose.syntax.chart import Chart, Grammar
from formalist.prose.syntax.rules import State, load
from formalist.prose.syntax.terminals import Token
from formalist.statement.source import Span
from formalist.statement.terms import (
    Bind,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import Variable
from formalist.statement.types import UNKNOWN

Purpose = Literal["claim", "reason", "assume", "if", "write", "choose", "instance", "aim", "claimed"]
Cue = Literal[
    "induction",
    "base",
    "step",
    "contrary",
    "absurd",
    "converse",
    "otherwise",
    "first",
    "next",
    "merge",
    "indeed",
]
Role = Purpose | Cue | Literal["unread"]
_PURPOSES = frozenset(["claim", "reason", "assume", "if", "write", "choose", "instance", "aim", "claimed"])
_SUPPOSING = ("assume", "if")
_GLUE = frozenset(["and", "that", "both", "also", "instead", "with", "where", "(", ")", ","])
_STOPS = frozenset([",", ";", ":", "(", ")", "—", "and", "which", "that", "us", "too", "again", "holds"])
_CLOSING = frozenset(
    {"follows", "completes", "proves", "done", "qed", "required", "desired", "claim", "claimed", "result"}
    | {"cases", "clear", "obvious", "trivial", "immediate", "true", "contradiction"}
)
"""Words that speak of the proof, and so leave nothing unread."""
_LOOSE = frozenset(["sign", "signs", "between", "increasing", "decreasing"])
"""Writers differ on whether these allow equality."""
_GAP = "Ж"
_BACKWARDS = re.compile(r"[($\s]*(?:⇐|⟸|<=|\\(?:Longl|L)eftarrow|\\impliedby)[)$:\s]*")
_SKIPPED = re.compile(
    r"""(?:&&?|\\q?quad)\s*\(?\\(?:text|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}\)?(?=\s*(?:\\\\|\\end))
    | \(\$?\s*(?:⇒|⟹|=>|\\(?:Longr|R)ightarrow|\\implies)\s*\$?\) | https?://\S+""",
    re.VERBOSE,
)
"""The reason beside a row of a display, the mark of the forward direction, and a link."""


@dataclass(frozen=True, slots=True)
class Remark:
    role: Role
    span: Span
    sentence: int
    term: Term | None = None
    """Untyped. An assumption in words alone has none, and that of an induction is its variable."""
    kinds: tuple[Term, ...] = ()
    """What its sentence says of the types of variables."""
    witnesses: frozenset[str] = frozenset()
    """The variables that it says to exist."""
    literal: bool = True
    letters: tuple[str, ...] = ()
    """Those that stand alone in its sentence, as in "the claim holds for k"."""
    reason: str = ""


def remarks(prose: str, lexicon: Lexicon, variables: Sequence[Variable]) -> list[Remark]:
    """It may raise `Unreadable`, if the prose cannot even be split into words."""
    rules = _grammar(lexicon)
    text = without_markup(_SKIPPED.sub(lambda found: " " * len(found[0]), prose))
    here = Discourse(lexicon, {variable.name: -1 for variable in variables})
    found: list[Remark] = []
    last: Term | None = None
    for number, tokens in enumerate(sentences_of(text, rules, lexicon, variables, cuts="⇒↔")):
        backwards = next((remark.role == "aim" for remark in reversed(found) if remark.term), True)
        scan = _Scan(text, tokens, Chart(rules, tokens), here, number, last, backwards)
        found += scan.run()
        here, last = scan.here, scan.last
    return found


@lru_cache(maxsize=4)
def _grammar(lexicon: Lexicon) -> Grammar:
    return Grammar({**grammar("en", lexicon).categories, **_rules()})


@cache
def _rules() -> dict[str, State]:
    source = Path(__file__).with_name("english.grammar").read_text("utf-8")
    return load(source, {**actions(), **dict(getmembers(steps, isfunction))})


@dataclass(slots=True)
class _Scan:
    """One sentence."""

    text: str
    tokens: Sequence[Token]
    chart: Chart
    here: Discourse
    number: int
    last: Term | None
    """The latest chain, whose last value is what "which" or "this" means."""
    backwards: bool
    """The latest claim is one that remains to be shown."""
    at: int = 0
    purpose: Purpose = "claim"
    awaited: Span | None = None
    """The cue of that purpose, until a claim has followed it."""
    after_stop: bool = True
    doubted: bool = False
    supposing: bool = False
    """The words that are passed over now are part of an assumption."""
    missed: bool = False
    found: list[Remark] = field(default_factory=list)
    kinds: list[Term] = field(default_factory=list)

    def run(self) -> list[Remark]:
        self.here.sentence_start = self.tokens[0].span.start
        while self.at < len(self.tokens):
            cue, step = self._longest("<cue>"), self._longest("<step>")
            comment = self._longest("<comment>") if self.last and not self._follows_a_value() else None
            if step and (not cue or step[0] > cue[0]) and (not comment or step[0] >= comment[0]):
                self._step(*step)
            elif comment and (not cue or comment[0] > cue[0]):
                self._comment(*comment)
            elif cue:
                self._cue(cue[0], cue[1])
            else:
                self._pass()
        self._turn_to("claim")
        if not self.found and not self.kinds and all(t.keys.isdisjoint(_CLOSING) for t in self.tokens):
            self._unread("no step could be read here")
        letters = tuple(token.term.name for token in self.tokens if isinstance(token.term, Var))
        completed = (replace(remark, kinds=tuple(self.kinds), letters=letters) for remark in self.found)
        return list(_reasons_first(list(completed)))

    def _longest(self, category: str) -> tuple[int, Any, Discourse, bool] | None:
        """Its end, its meaning, the discourse after it, and whether it has no other meaning."""
        for end in sorted(self.chart.ends(category, self.at), reverse=True):
            if category != "<cue>" and self._ends_in_an_article(end):
                continue
            meanings: list[tuple[int, Any, Discourse]] = []
            for cost, tree in self.chart.parses(category, self.at, end):
                if meanings and cost > meanings[0][0]:
                    break
                meanings += [(cost, *outcome) for outcome in outcomes(self.here, interpret, tree)]
            if meanings:
                _, first, here = meanings[0]
                return end, first, here, all(other == first for _, other, _ in meanings)
        return None

    def _ends_in_an_article(self, end: int) -> bool:
        """The "a" of "This is a contradiction" is no variable."""
        following = self.tokens[end : end + 1]
        return "a" in self.tokens[end - 1].keys and any(
            token.keys.isdisjoint([*_STOPS, "so", "then", "by", "since", "for", "or"]) for token in following
        )

    def _follows_a_value(self) -> bool:
        """Then "is odd" has a subject of its own."""
        is_bare = not self.tokens[self.at].keys.isdisjoint(["is", "are"])
        return is_bare and not (self.at and "<formula>" in self.tokens[self.at - 1].keys)

    def _cue(self, end: int, role: Any) -> None:
        span, following = span_of(self.tokens[self.at : end]), self.tokens[end : end + 4]
        self.doubted |= "⇒" in self.tokens[self.at].keys
        self.at, self.after_stop = end, role != "doubt" and not self._continues_a_phrase()
        if role == "doubt":
            self.doubted = True
        elif self.purpose == "assume" and span.of(self.text) == "but":
            pass  # As in "Suppose that A but not B".
        elif role == "aside":
            self.at = len(self.tokens)
        elif role == "same":
            self._turn_to("aim" if self.backwards else "claim", span)
        elif role == "replace":
            self._replacement(span, following)
        elif role == "hypothesis":
            is_heading = bool(following) and ":" in following[0].keys
            self._turn_to("assume" if is_heading else self.purpose, span if is_heading else self.awaited)
        elif role not in _PURPOSES:
            named = following[1].term if following[1:] and "on" in following[0].keys else None
            self.found.append(Remark(role, span, self.number, named if role == "induction" else None))
            if role == "contrary" and not (self.purpose in _SUPPOSING and self.awaited):
                self._turn_to("assume" if self.text[span.start] in "SsAa" else "claim", None)
        elif not (
            self.awaited and self.purpose in (*_SUPPOSING, "aim") and role in ("if", "reason", "write")
        ):
            self._turn_to(role, span)

    def _continues_a_phrase(self) -> bool:
        """The cue is an ordinary word, as in "bounded by x = 1" or "the next two are 0 and 1"."""
        here, before = self.tokens[self.at].keys, self.tokens[self.at - 1].keys if self.at else ()
        return not self.after_stop and ("the" in before or "by" in here)

    def _replacement(self, cue: Span, following: Sequence[Token]) -> None:
        """As in "Replacing x by -x"."""
        match [token.term for token in following[:3]]:
            case [Var() as variable, None, Term() as value]:
                self.found.append(Remark("instance", cue, self.number, app("eq", variable, value)))
                self.at += 3

    def _turn_to(self, purpose: Purpose, cue: Span | None = None) -> None:
        if self.awaited and (purpose, cue) != (self.purpose, self.awaited):
            is_in_words = self.purpose == "assume" or self.awaited.of(self.text).lower() == "if"
            self.found += [Remark("assume", self.awaited, self.number)] * is_in_words
        if self.missed:
            self._unread("an assumption here could not be read", literal=False)
        self.purpose, self.awaited, self.missed = purpose, cue, False
        self.supposing = purpose in _SUPPOSING and cue is not None and cue.of(self.text).lower() != "for"

    def _unread(self, reason: str, literal: bool = True) -> None:
        self.found.append(Remark("unread", span_of(self.tokens), self.number, literal=literal, reason=reason))

    def _pass(self) -> None:
        token = self.tokens[self.at]
        written = token.span.of(self.text)
        if token.problem and (continued := self._continued(written)):
            self.last = continued
            self._say(self.at + 1, [continued], False, frozenset())
            return
        self.at += 1
        if _BACKWARDS.fullmatch(written):
            self.found.append(Remark("converse", token.span, self.number))
        elif token.problem and not written.isalpha():
            self._unread(str(token.problem))
        self.after_stop = not token.keys.isdisjoint(_STOPS)
        self.missed |= self.supposing and token.keys.isdisjoint([*_GLUE, *_STOPS, *_CLOSING, "<numeral>"])
        ends_phrase = not token.keys.isdisjoint([",", ";", ":"])
        if self.awaited:
            if ends_phrase and self.purpose in ("if", "reason", "instance") and not self._after_label():
                self._turn_to("claim")
        elif token.keys.isdisjoint(_GLUE) or (ends_phrase and not self._list_goes_on()):
            self._turn_to("claim")

    def _continued(self, written: str) -> Term | None:
        """A formula that opens with its sign goes on from the value before it: "which is ≥ 0"."""
        before = [token.term for token in self.tokens[: self.at][-2:] if "<value>" in token.keys]
        subject = next(iter([*before, *(steps.ends(self.last)[1:] if self.last else ())]), None)
        variables = [Variable(name, UNKNOWN) for name in self.here.first_use]
        found = sentences_of(
            f"${_GAP} {written.replace('$', '')}$", self.chart.grammar, self.here.lexicon, variables
        )
        match subject, found:
            case Term(), [[Token(term=Term() as term)]] if steps.ends(term)[:1] == (Var(_GAP),):
                return substitute(term, {_GAP: subject})
        return None

    def _after_label(self) -> bool:
        """As in "Case 1: n is even"."""
        return self.purpose == "if" and self.at > 1 and "<numeral>" in self.tokens[self.at - 2].keys

    def _list_goes_on(self) -> bool:
        """The comma of "If a > 0, b > 0, then…" is not that of "If a > 0, a² > 0"."""
        rest = self.tokens[self.at :]
        words = [token for token in rest if token.term is None and token.keys.isdisjoint([",", "and"])]
        if self.purpose in ("write", "choose", "assume"):
            return True
        if self.purpose == "instance":
            return bool(rest) and "<bounded>" in rest[0].keys and bool(words)
        return bool(words) and not words[0].keys.isdisjoint(["then", "we"])

    def _step(self, end: int, claim: Claim, here: Discourse, is_sure: bool) -> None:
        try:
            term, kinds, witnesses = steps.opened(claim)
        except Rejected:
            term, kinds, witnesses = None, (), frozenset()
        self.here = here
        self.kinds += kinds
        if term and _is_law(term):
            term = None
        if term and any(name.startswith(steps.SIDE) for name in free_names(term)):
            sides = zip(("left", "right"), steps.ends(self.last) if self.last else (), strict=False)
            term, is_sure = substitute(term, {steps.SIDE + name: value for name, value in sides}), False
        is_sure &= not (term and concept_of(operands("and", term)[0]) == "iff")
        is_sure &= all(token.keys.isdisjoint(_LOOSE) for token in self.tokens[self.at : end])
        if term and steps.ends(term):
            self.last = term
        self._say(end, [term] if term else [], is_sure, witnesses)

    def _comment(self, end: int, predicate: Any, _: Discourse, is_sure: bool) -> None:
        assert self.last is not None
        first, last = steps.ends(self.last)
        is_equation = all(concept_of(link) == "eq" for link in operands("and", self.last))
        try:
            said = [close(holds(predicate, Phrase((value,)))) for value in [last, *[first] * is_equation]]
        except Rejected:
            said = []
        if self.purpose not in _SUPPOSING or not self.awaited:
            self._turn_to("claim")
        self._say(end, said, False, frozenset())

    def _say(self, end: int, terms: Sequence[Term], is_sure: bool, witnesses: frozenset[str]) -> None:
        span, self.at = span_of(self.tokens[self.at : end]), end
        literal = is_sure and self.after_stop and not self.doubted and self._before_stop()
        self.found += [Remark(self.purpose, span, self.number, t, (), witnesses, literal) for t in terms]
        self.backwards = self.purpose == "aim" if terms else self.backwards
        self.awaited, self.after_stop = None if terms else self.awaited, True

    def _before_stop(self) -> bool:
        if self.at == len(self.tokens) or not self.tokens[self.at].keys.isdisjoint([*_STOPS, "<formula>"]):
            return True
        cue = self._longest("<cue>")
        is_arrow = "⇒" in self.tokens[self.at].keys
        return cue is not None and cue[1] not in ("doubt", "if", "aim", "same", "absurd") and not is_arrow


def _is_law(term: Term) -> bool:
    """ "Squares are nonnegative" is reasoning, and no step."""
    names = [*free_names(term), *(part.name for part in subterms(term) if isinstance(part, Bind))]
    return bool(names) and all(name.startswith(ANONYMOUS) for name in names)


def _reasons_first(found: list[Remark]) -> Iterator[Remark]:
    """In "B, because A" the proof needs A before B."""
    trailing = len(found)
    while trailing and found[trailing - 1].role == "reason":
        trailing -= 1
    start = trailing - 1
    while start > 0 and found[start - 1].span == found[start].span:
        start -= 1
    if not trailing or found[start].role != "claim":
        start = trailing
    yield from (*found[:start], *found[trailing:], *found[start:trailing])
