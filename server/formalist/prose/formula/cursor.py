"""A position in a formula's symbols."""

from collections.abc import Sequence
from typing import NoReturn

from formalist.prose.formula.symbols import Symbol
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span


class Cursor:
    def __init__(self, symbols: Sequence[Symbol]) -> None:
        last = symbols[-1].span
        self.symbols = [*symbols, Symbol("sign", "", last), Symbol("sign", "", last)]
        self.index = 0

    @property
    def next(self) -> Symbol:
        return self.symbols[self.index]

    @property
    def sign(self) -> str | None:
        """The next symbol if it is a sign; the empty sign at the end."""
        symbol = self.symbols[self.index]
        return symbol.text if symbol.kind == "sign" else None

    def ahead(self, *texts: str) -> bool:
        return tuple(symbol.text for symbol in self.symbols[self.index : self.index + len(texts)]) == texts

    def take(self) -> Symbol:
        if self.sign == "":
            self.fail("this formula stops short")
        self.index += 1
        return self.symbols[self.index - 1]

    def skip(self, *texts: str) -> bool:
        """Pass these symbols, in order, if they come next."""
        found = self.symbols[self.index].text == texts[0] and self.ahead(*texts)
        self.index += len(texts) * found
        return found

    def expect(self, *options: str) -> None:
        if not any(map(self.skip, options)):
            self.fail()

    def since(self, index: int) -> Span:
        return Span(self.symbols[index].span.start, self.symbols[self.index - 1].span.end)

    def fail(self, message: str | None = None) -> NoReturn:
        found = f"“{self.next.text}” cannot be read here" if self.next.text else "this formula stops short"
        raise Unreadable(message or found, self.next.span)
