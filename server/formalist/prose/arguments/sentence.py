"""One sentence of a proof, from left to right: each cue says what the claims after it are for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from formalist.prose.arguments import steps
from formalist.prose.arguments.cursor import STOPS, Cursor, Match
from formalist.prose.arguments.remarks import SUPPOSING, Purpose, Remark
from formalist.prose.meaning.discourse import ANONYMOUS
from formalist.prose.meaning.predicates import holds
from formalist.prose.meaning.scope import close
from formalist.prose.meaning.values import Phrase, Rejected
from formalist.prose.passage import span_of
from formalist.statement.source import Span
from formalist.statement.terms import (
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    operands,
    substitute,
    subterms,
)

_GLUE = frozenset(["and", "that", "both", "also", "instead", "with", "where", "(", ")", ","])
_CLOSING = frozenset(
    {"follows", "completes", "proves", "done", "qed", "required", "desired", "claim", "claimed", "result"}
    | {"cases", "clear", "obvious", "trivial", "immediate", "true", "contradiction"}
    | {"finishes", "concludes", "possibilities", "split", "distinguish", "inclusions", "directions"}
)
"""Words that speak of the proof, and so leave nothing unread."""
_STRONG = frozenset(["strong", "complete"])
_PLAIN_PROPERTIES = ("even", "odd", "positive", "negative", "nonnegative", "divides")
"""After ", which is", these can only be said of the value."""
_LOOSE = frozenset(["sign", "signs", "between", "increasing", "decreasing", "it", "its", "they"])
"""Writers differ on whether the first of these allow equality. A pronoun may mean a whole formula."""
_BACKWARDS = re.compile(r"[($\s]*(?:⇐|⟸|<=|\\(?:Longl|L)eftarrow|\\impliedby)[)$:\s]*")


@dataclass(slots=True)
class Scan:
    cursor: Cursor
    number: int
    last: Term | None
    """The latest chain, whose last value is what "which" or "this" means."""
    backwards: bool
    """The latest claim is one that remains to be shown."""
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
    lost: set[str] = field(default_factory=set)
    """The letters that first occur in a formula that was passed over."""

    def run(self) -> list[Remark]:
        cursor, tokens = self.cursor, self.cursor.tokens
        cursor.here.sentence_start = tokens[0].span.start
        is_method = cursor.longest("<operation on sides>") is not None
        while cursor.rest:
            cue, step = cursor.longest("<cue>"), self._longest_step()
            comment = cursor.longest("<comment>") if self.last and not cursor.has_its_own_subject() else None
            # "It is even" speaks of the latest value sooner than of the latest letter.
            is_comment = comment and step and step.end < comment.end + cursor.sees("it")
            if step and (not cue or step.end > cue.end) and not is_comment:
                self._step(step)
            elif comment and (not cue or comment.end > cue.end):
                self._comment(comment)
            elif cue:
                self._cue(cue)
            else:
                self._pass()
        self._turn_to("claim")
        is_closing = any(token.keys & _CLOSING for token in tokens)
        if not (self.found or self.kinds or is_method or is_closing):
            self._unread("no step could be read here")
        letters = tuple(token.term.name for token in tokens if isinstance(token.term, Var))
        completed = (replace(remark, kinds=tuple(self.kinds), letters=letters) for remark in self.found)
        return list(_reasons_first(list(completed)))

    def _longest_step(self) -> Match | None:
        """It stops before a consequence: that of "A, so that B", or of "Since A, B or C"."""
        cursor = self.cursor
        step = cursor.longest("<step>", cursor.distance_to(",", "so", "that"))
        if step and self.awaited and self.purpose == "reason" and concept_of(step.meaning.term) == "or":
            reason = cursor.longest("<step>", cursor.distance_to(","))
            step = reason if reason and not cursor.sees("by", "from", offset=-1) else step
        if self.awaited and self.purpose == "if" and not step:
            return cursor.longest("<case in brief>")
        return (self.awaited and self.purpose == "write" and cursor.longest("<rewriting>")) or step

    def _cue(self, cue: Match) -> None:
        cursor, role = self.cursor, cue.meaning
        self.doubted |= cursor.sees("⇒")
        # A cue can be an ordinary word, as in "bounded by x = 1" or "the next two are 0 and 1".
        is_in_a_phrase = not self.after_stop and (cursor.sees("the", offset=-1) or cursor.sees("by"))
        self.after_stop = role != "doubt" and not is_in_a_phrase
        span = cursor.take(cue.end)
        words = span.of(cursor.text)
        if role == "doubt":
            self.doubted = True
        elif self.purpose == "assume" and words == "but":
            pass  # As in "Suppose that A but not B".
        elif role == "aside":
            cursor.at = len(cursor.tokens)
        elif role == "same":
            self._turn_to("aim" if self.backwards else "claim", span)
        elif role == "replace":
            self._replacement(span)
        elif role == "hypothesis":
            if cursor.sees(":"):
                self._turn_to("assume", span)
            else:
                self._turn_to(self.purpose, self.awaited)
        elif role not in get_args(Purpose):
            is_named = role == "induction" and cursor.sees("on") and cursor.rest[1:]
            self.found.append(Remark(role, span, self.number, cursor.rest[1].term if is_named else None))
            if role == "induction" and not _STRONG.isdisjoint(words.lower().split()):
                self.found.append(Remark("strong", span, self.number))
            if role == "contrary" and not (self.purpose in SUPPOSING and self.awaited):
                self._turn_to("assume" if words[0] in "SsAa" else "claim", None)
        elif not (self.awaited and self.purpose in (*SUPPOSING, "aim") and role in ("if", "reason", "write")):
            self._turn_to(role, span)

    def _replacement(self, cue: Span) -> None:
        """As in "Replacing x by -x"."""
        match [token.term for token in self.cursor.rest[:3]]:
            case [Var() as variable, None, Term() as value]:
                self.found.append(Remark("instance", cue, self.number, app("eq", variable, value)))
                self.cursor.at += 3

    def _turn_to(self, purpose: Purpose, cue: Span | None = None) -> None:
        text = self.cursor.text
        if self.awaited and (purpose, cue) != (self.purpose, self.awaited):
            is_in_words = self.purpose == "assume" or self.awaited.of(text).lower() == "if"
            self.found += [Remark("assume", self.awaited, self.number)] * is_in_words
        if self.missed:
            self._unread("an assumption here could not be read", literal=False)
        self.purpose, self.awaited, self.missed = purpose, cue, False
        self.supposing = purpose in SUPPOSING and cue is not None and cue.of(text).lower() != "for"

    def _unread(self, reason: str, literal: bool = True) -> None:
        span = span_of(self.cursor.tokens)
        self.found.append(Remark("unread", span, self.number, literal=literal, reason=reason))

    def _pass(self) -> None:
        cursor, token = self.cursor, self.cursor.rest[0]
        if token.problem and (continued := cursor.continued(self.last)):
            self.last = continued
            self._say(cursor.at + 1, [continued])
            return
        written = cursor.take(cursor.at + 1).of(cursor.text)
        if _BACKWARDS.fullmatch(written):
            self.found.append(Remark("converse", token.span, self.number))
        elif token.problem and not written.isalpha():
            self._unread(str(token.problem))
        if token.term and not isinstance(token.term, Var | Call):
            self.lost |= set(free_names(token.term)) - cursor.here.first_use.keys()
        self.after_stop = not token.keys.isdisjoint(STOPS)
        self.missed |= self.supposing and token.keys.isdisjoint([*_GLUE, *STOPS, *_CLOSING, "<numeral>"])
        ends_phrase = not token.keys.isdisjoint([",", ";", ":"])
        if self.awaited:
            ends_label = self.purpose == "if" and cursor.sees("<numeral>", offset=-2)  # "Case 1: n is even"
            if ends_phrase and self.purpose in ("if", "reason", "instance") and not ends_label:
                self._turn_to("claim")
        elif token.keys.isdisjoint(_GLUE) or (ends_phrase and not self._list_goes_on()):
            self._turn_to("claim")

    def _list_goes_on(self) -> bool:
        """The comma of "If a > 0, b > 0, then…" is not that of "If a > 0, a² > 0"."""
        rest = self.cursor.rest
        words = [token for token in rest if token.term is None and token.keys.isdisjoint([",", "and"])]
        if self.purpose in ("write", "choose", "assume"):
            return True
        if self.purpose == "instance":
            return self.cursor.sees("<bounded>") and bool(words)
        return bool(words) and not words[0].keys.isdisjoint(["then", "we"])

    def _step(self, step: Match) -> None:
        cursor, is_sure = self.cursor, step.is_sure
        try:
            term, kinds, witnesses = steps.opened(step.meaning)
        except Rejected:
            term, kinds, witnesses = None, (), frozenset()
        cursor.here = step.after
        self.kinds += kinds
        if term and _is_law(term):
            term = None
        if term and any(name.startswith(steps.SIDE) for name in free_names(term)):
            sides = zip(("left", "right"), steps.ends(self.last) if self.last else (), strict=False)
            term, is_sure = substitute(term, {steps.SIDE + name: value for name, value in sides}), False
        is_sure &= not (term and concept_of(operands("and", term)[0]) == "iff")
        is_sure &= all(token.keys.isdisjoint(_LOOSE) for token in cursor.tokens[cursor.at : step.end])
        if term and steps.ends(term):
            self.last = term
            self.after_stop |= cursor.is_presented() and _is_worked_out(term)
        self._say(step.end, [term] if term else [], is_sure, witnesses)

    def _comment(self, comment: Match) -> None:
        assert self.last is not None
        first, last = steps.ends(self.last)
        is_equation = all(concept_of(link) == "eq" for link in operands("and", self.last))
        # In "x² ≥ 0, as it is a square", nothing is said of the 0.
        values = [first] if isinstance(last, Num) and not is_equation else [last, *[first] * is_equation]
        try:
            said = [steps.without_kinds(close(holds(comment.meaning, Phrase((each,))))) for each in values]
        except Rejected:
            said = []
        if self.purpose not in SUPPOSING or not self.awaited:
            self._turn_to("claim")
        terms = [term for term in said if term]
        is_next_to_it = self.cursor.sees("<formula>", offset=-1) and self.cursor.sees("which", offset=1)
        is_next_to_it &= bool(self.found) and self.found[-1].literal and not self.backwards
        is_plain = all(concept_of(term) in _PLAIN_PROPERTIES for term in terms)
        self._say(comment.end, terms, comment.is_sure and is_equation and is_next_to_it and is_plain)

    def _say(
        self, end: int, terms: Sequence[Term], is_sure: bool = False, witnesses: frozenset[str] = frozenset()
    ) -> None:
        span = self.cursor.take(end)
        literal = is_sure and self.after_stop and not self.doubted and self.cursor.is_at_a_stop()
        self.found += [Remark(self.purpose, span, self.number, t, (), witnesses, literal) for t in terms]
        self.backwards = self.purpose == "aim" if terms else self.backwards
        self.awaited, self.after_stop = None if terms else self.awaited, True


def _is_worked_out(term: Term) -> bool:
    """As in "Their product is ab = 6st", and unlike "One possibility is x = 0"."""
    is_equation = all(concept_of(link) == "eq" for link in operands("and", term))
    return is_equation and all(free_names(side) and not isinstance(side, Var) for side in steps.ends(term))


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
