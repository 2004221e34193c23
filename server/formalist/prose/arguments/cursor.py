"""A place in one sentence of a proof: what can be read from there, and what its neighbours say of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from formalist.prose.arguments.steps import ends
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.text import interpret, outcomes
from formalist.prose.passage import sentences_of, span_of
from formalist.prose.syntax.chart import Chart
from formalist.prose.syntax.terminals import Token
from formalist.statement.source import Span
from formalist.statement.terms import Term, Var, substitute
from formalist.statement.tree import Variable
from formalist.statement.types import UNKNOWN

STOPS = frozenset([",", ";", ":", "(", ")", "—", "and", "which", "that", "us", "too", "again", "holds"])
_GAP = "Ж"
_DANGLING = frozenset(["a", "is", "are"])


@dataclass(frozen=True, slots=True)
class Match:
    end: int
    meaning: Any
    after: Discourse
    is_sure: bool
    """It has no other meaning."""


@dataclass(slots=True)
class Cursor:
    text: str
    tokens: Sequence[Token]
    chart: Chart
    here: Discourse
    at: int = 0

    @property
    def rest(self) -> Sequence[Token]:
        return self.tokens[self.at :]

    def take(self, end: int) -> Span:
        span, self.at = span_of(self.tokens[self.at : end]), end
        return span

    def sees(self, *keys: str, offset: int = 0) -> bool:
        index = self.at + offset
        return 0 <= index < len(self.tokens) and not self.tokens[index].keys.isdisjoint(keys)

    def distance_to(self, *words: str) -> int:
        """To where those words next stand in a row, or else to the end."""
        offsets = range(len(self.rest))
        found = (at for at in offsets if all(self.sees(word, offset=at + n) for n, word in enumerate(words)))
        return next(found, len(offsets))

    def longest(self, category: str, most: int | None = None) -> Match | None:
        """Of at most that many tokens."""
        for end in sorted(self.chart.ends(category, self.at), reverse=True):
            if (most is not None and end > self.at + most) or (category != "<cue>" and self._dangles(end)):
                continue
            meanings: list[tuple[int, Any, Discourse]] = []
            for cost, tree in self.chart.parses(category, self.at, end):
                if meanings and cost > meanings[0][0]:
                    break
                meanings += [(cost, *outcome) for outcome in outcomes(self.here, interpret, tree)]
            if meanings:
                _, first, here = meanings[0]
                return Match(end, first, here, all(other == first for _, other, _ in meanings))
        return None

    def is_at_a_stop(self) -> bool:
        """Nothing follows that could qualify the claim just read."""
        if not self.rest or self.sees(*STOPS, "<formula>"):
            return True
        cue = self.longest("<cue>")
        qualifying = ("doubt", "if", "aim", "same", "absurd")
        return cue is not None and cue.meaning not in qualifying and not self.sees("⇒")

    def is_presented(self) -> bool:
        """The formula here comes as a result, and not as an equation to be solved."""
        is_displayed = self.text[: self.rest[0].span.start].rstrip().endswith(("\\[", "$$"))
        is_posed = self.sees("equation", "solve", "solving", offset=-1)
        return self.sees("is", "into", offset=-1) or (is_displayed and not is_posed)

    def has_its_own_subject(self) -> bool:
        """The "is odd" here is said of words before it, and not of a formula."""
        return self.sees("is", "are") and not self.sees("<formula>", offset=-1)

    def continued(self, last: Term | None) -> Term | None:
        """A formula that opens with its sign goes on from the value before it: "which is ≥ 0"."""
        before = [token.term for token in self.tokens[: self.at][-2:] if "<value>" in token.keys]
        subject = next(iter([*before, *(ends(last)[1:] if last else ())]), None)
        variables = [Variable(name, UNKNOWN) for name in self.here.first_use]
        written = self.rest[0].span.of(self.text).replace("$", "")
        found = sentences_of(f"${_GAP} {written}$", self.chart.grammar, self.here.lexicon, variables)
        match subject, found:
            case Term(), [[Token(term=Term() as term)]] if ends(term)[:1] == (Var(_GAP),):
                return substitute(term, {_GAP: subject})
        return None

    def _dangles(self, end: int) -> bool:
        """The "a" of "This is a contradiction" is no variable, nor is "Its square is" a whole clause."""
        following = self.tokens[end : end + 1]
        return not _DANGLING.isdisjoint(self.tokens[end - 1].keys) and any(
            token.keys.isdisjoint([*STOPS, "so", "then", "by", "since", "for", "or"]) for token in following
        )
