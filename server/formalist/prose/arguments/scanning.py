"""Scanning a proof for its claims and cues.

Unlike a statement, a proof may be read loosely, since the prover checks every step. What it must not do
is pass off a loose reading as the author's claim.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from inspect import getmembers, isfunction
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.prose.arguments import steps
from formalist.prose.arguments.cursor import Cursor
from formalist.prose.arguments.remarks import Remark
from formalist.prose.arguments.sentence import Scan
from formalist.prose.languages.language import grammar
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.text import actions
from formalist.prose.passage import sentences_of
from formalist.prose.syntax.asides import without_markup
from formalist.prose.syntax.chart import Chart, Grammar
from formalist.prose.syntax.rules import State, load
from formalist.statement.terms import Term, free_names
from formalist.statement.tree import Variable

_SKIPPED = re.compile(
    r"""(?:&&?|\\q?quad)\s*\(?\\(?:text|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}\)?(?=\s*(?:\\\\|\\end))
    | \(\$?\s*(?:⇒|⟹|=>|\\(?:Longr|R)ightarrow|\\implies)\s*\$?\) | https?://\S+
    | \\(?:text(?:bf|rm)?|math(?:bf|rm))\s*\{\s*\([A-E]\)(?:\s|\\\s|~)*\} | \\textbf\s*\{[A-E]\s\}
    | \(\*+\) | \[asy\].*?\[/asy\]""",
    re.VERBOSE | re.DOTALL,
)
"""The reason beside a row of a display, the mark of the forward direction, a link, the letter of a
multiple-choice answer, the tag of an equation, and a drawing."""


def remarks(prose: str, lexicon: Lexicon, variables: Sequence[Variable]) -> list[Remark]:
    """It may raise `Unreadable`, if the prose cannot even be split into words."""
    rules = _grammar(lexicon)
    text = without_markup(_SKIPPED.sub(lambda found: " " * len(found[0]), prose))
    here = Discourse(lexicon, {variable.name: -1 for variable in variables})
    found: list[Remark] = []
    last: Term | None = None
    lost: set[str] = set()
    for number, tokens in enumerate(sentences_of(text, rules, lexicon, variables, cuts="⇒↔")):
        backwards = next((remark.role == "aim" for remark in reversed(found) if remark.term), True)
        scan = Scan(Cursor(text, tokens, Chart(rules, tokens), here), number, last, backwards)
        found += scan.run()
        here, last = scan.cursor.here, scan.last
        lost |= scan.lost
    return _doubted(found, lost, {variable.name for variable in variables})


def _doubted(found: list[Remark], lost: set[str], known: set[str]) -> list[Remark]:
    """A letter from words that were passed over may be tied by them, where "a = k + 1" leaves it free."""
    for index, remark in enumerate(found):
        new = set(free_names(remark.term)) - known if remark.term else set()
        if new & lost and len(new) > 1:
            return [*found[:index], *(replace(each, literal=False) for each in found[index:])]
        known = known | new
    return found


@lru_cache(maxsize=4)
def _grammar(lexicon: Lexicon) -> Grammar:
    return Grammar({**grammar("en", lexicon).categories, **_rules()})


@cache
def _rules() -> dict[str, State]:
    source = Path(__file__).with_name("english.grammar").read_text("utf-8")
    return load(source, {**actions(), **dict(getmembers(steps, isfunction))})
