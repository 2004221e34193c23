"""A theorem against its comment, however the comment can be read."""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.prose.standing import Standing
from formalist.reasoning.drift.comparison import compare_readings
from formalist.reasoning.drift.differences import Comparison
from formalist.reasoning.drift.fragments import fragments
from formalist.reasoning.equivalence import Prove
from formalist.statement.tree import Statement, Variable

_MAY_BE_STRICT = re.compile(r"(?<!strictly )\b(?=(?:increasing|decreasing)\b)")


async def compare_prose(
    prose: str, theorem: Statement, lexicon: Lexicon, prove: Prove, standing: Sequence[Standing] = ()
) -> Comparison:
    if not (readings := _readings(prose, theorem, lexicon)):
        return Comparison(tuple(fragments(prose, theorem, lexicon)))
    comparison = await compare_readings(readings, theorem, prove)
    for text, assumed in [(_MAY_BE_STRICT.sub("strictly ", prose), ()), (prose, standing)]:
        is_tried = comparison.differences and (text != prose or assumed)
        readings = _readings(text, theorem, lexicon, assumed) if is_tried else []
        other = await compare_readings(readings, theorem, prove) if readings else None
        if other and all(difference.harmless for difference in other.differences):
            # Its spans are not all in the comment, so it can only acquit.
            return Comparison(complete=other.complete)
    return comparison


def _readings(
    prose: str, theorem: Statement, lexicon: Lexicon, standing: Sequence[Standing] = ()
) -> list[Reading]:
    """A variable whose type the prose leaves open has the theorem's, unless the grammar cannot use that."""
    alone = _read(prose, lexicon, (), standing)
    unstated = frozenset(name for reading in alone for name in reading.unstated)
    if not theorem.variables or (alone and not unstated):
        return alone
    typed = _read(prose, lexicon, theorem.variables, standing)
    return [replace(reading, unstated=reading.unstated | unstated) for reading in typed] or alone


def _read(
    prose: str, lexicon: Lexicon, variables: Sequence[Variable], standing: Sequence[Standing]
) -> list[Reading]:
    try:
        return read(prose, lexicon, variables, standing=standing)
    except Unreadable:
        return []
