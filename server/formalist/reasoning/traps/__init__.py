"""Statements that elaborate and mean something else, judged on their types and without their prose."""

from collections.abc import Sequence

from formalist.lexicon.concepts import Lexicon
from formalist.provers.inspection import Elaborated, Inspector
from formalist.statement.source import Diagnostic, Document

CODES: tuple[str, ...] = ()


async def find(
    inspector: Inspector, document: Document, declarations: Sequence[Elaborated], lexicon: Lexicon
) -> list[Diagnostic]:
    return []
