"""A theorem against its comment, however the comment can be read."""

from contextlib import suppress

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.reasoning.drift.comparison import compare_readings
from formalist.reasoning.drift.differences import Comparison
from formalist.reasoning.drift.fragments import fragments
from formalist.reasoning.equivalence import Prove
from formalist.statement.tree import Statement


async def compare_prose(prose: str, theorem: Statement, lexicon: Lexicon, prove: Prove) -> Comparison:
    if readings := _readings(prose, theorem, lexicon):
        return await compare_readings(readings, theorem, prove)
    return Comparison(tuple(fragments(prose, theorem, lexicon)))


def _readings(prose: str, theorem: Statement, lexicon: Lexicon) -> list[Reading]:
    """A variable whose type the prose leaves open has the theorem's, unless the grammar cannot use that."""
    for variables in (theorem.variables, ()) if theorem.variables else ((),):
        with suppress(Unreadable):
            return read(prose, lexicon, variables)
    return []
