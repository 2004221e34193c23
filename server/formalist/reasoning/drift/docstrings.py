"""A theorem against its comment, however the comment can be read."""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.reasoning.drift.comparison import compare_readings
from formalist.reasoning.drift.differences import Comparison
from formalist.reasoning.drift.fragments import fragments
from formalist.reasoning.equivalence import Prove
from formalist.statement.tree import Statement, Variable

_MAY_BE_STRICT = re.compile(r"(?<!strictly )\b(?=(?:increasing|decreasing)\b)")


async def compare_prose(prose: str, theorem: Statement, lexicon: Lexicon, prove: Prove) -> Comparison:
    if not (readings := _readings(prose, theorem, lexicon)):
        return Comparison(tuple(fragments(prose, theorem, lexicon)))
    comparison = await compare_readings(readings, theorem, prove)
    if comparison.differences and (strict := _MAY_BE_STRICT.sub("strictly ", prose)) != prose:
        readings = _readings(strict, theorem, lexicon)
        other = await compare_readings(readings, theorem, prove) if readings else comparison
        if all(difference.harmless for difference in other.differences):
            # Its spans are in the other text, so it can only acquit.
            return Comparison(complete=other.complete)
    return comparison


def _readings(prose: str, theorem: Statement, lexicon: Lexicon) -> list[Reading]:
    """A variable whose type the prose leaves open has the theorem's, unless the grammar cannot use that."""
    alone = _read(prose, lexicon, ())
    unstated = frozenset(name for reading in alone for name in reading.unstated)
    if not theorem.variables or (alone and not unstated):
        return alone
    typed = _read(prose, lexicon, theorem.variables)
    return [replace(reading, unstated=reading.unstated | unstated) for reading in typed] or alone


def _read(prose: str, lexicon: Lexicon, variables: Sequence[Variable]) -> list[Reading]:
    try:
        return read(prose, lexicon, variables)
    except Unreadable:
        return []
