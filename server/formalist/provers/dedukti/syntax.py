"""Dedukti's concrete syntax. Its terms are held in the tree's own nodes, before any name is interpreted.

A name is a `Var`, an application a `Call`, an abstraction a `lambda` and a product a `forall`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from formalist.statement.source import FormalistError
from formalist.statement.terms import Bind, Binder, Call, Term, Var
from formalist.statement.types import UNKNOWN

KEYWORDS = frozenset({"def", "defac", "defacu", "thm", "injective", "private", "require", "assert"})

_NAME = r"\{\|(?:(?!\{\|).)*?\|\}|[\w!?][\w!?']*"
_TOKEN = re.compile(rf'-->|->|=>|:=|(?:\w+\.(?=[\w{{]))?(?:{_NAME})|"[^"\n]*"|\S', re.DOTALL)
_IS_NAME = re.compile(r"\{\||[\w!?]")
_COMMENT_MARK = re.compile(r"(\(;|;\))")
_NOT_DECLARATIONS = frozenset({"#", "[", "{", "require", "assert", "defac", "defacu"})


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    type: Term | None
    body: Term | None
    line: int


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    """The declarations and definitions, one at a time. Rewrite rules and directives are passed over."""
    for tokens, line in _sentences(lines):
        if tokens[0] not in _NOT_DECLARATIONS:
            try:
                yield _Parser(tokens, line).entry()
            except RecursionError:
                raise FormalistError(f"Line {line}: the term is nested too deeply.") from None


def _sentences(lines: Iterable[str]) -> Iterator[tuple[list[str], int]]:
    """The tokens up to each full stop, and the line of the first."""
    tokens: list[str] = []
    first = 0
    for number, code in _without_comments(lines):
        for token in _TOKEN.findall(code):
            first = first if tokens else number
            tokens.append(token)
            if token == ".":
                yield tokens, first
                tokens = []
    if tokens:
        raise FormalistError(f"Line {first}: the entry does not end with a full stop.")


def _without_comments(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    opened: list[int] = []
    for number, line in enumerate(lines, 1):
        for piece in _COMMENT_MARK.split(line):
            if piece == "(;":
                opened.append(number)
            elif not opened:
                yield number, piece
            elif piece == ";)":
                opened.pop()
    if opened:
        raise FormalistError(f"Line {opened[0]}: the comment is not closed.")


class _Parser:
    def __init__(self, tokens: list[str], line: int) -> None:
        self._waiting, self._line = tokens[::-1], line

    def entry(self) -> Entry:
        while self._waiting[-1] in KEYWORDS:
            self._waiting.pop()
        name, parameters = self._name(), []
        while self._takes("("):
            parameters.append(self._annotated())
        type = self._term() if self._takes(":") else None
        body = self._term() if self._takes(":=") else None
        if not (type or body):
            self._expect(":")
        self._expect(".")
        for parameter, domain in reversed(parameters):
            type = type and Bind("forall", parameter, domain, type)
            body = body and Bind("lambda", parameter, domain, body)
        return Entry(name, type, body, self._line)

    def _term(self) -> Term:
        if self._second() == "=>" and _IS_NAME.match(self._waiting[-1]):
            return self._bound(self._name(), UNKNOWN)
        if self._second() == ":" and _IS_NAME.match(self._waiting[-1]):
            name = self._name()
            self._expect(":")
            return self._bound(name, self._application())
        if self._waiting[-1] == "(" and self._waiting[-3:-2] == [":"] and self._binds_in_brackets():
            self._expect("(")
            return self._bound(*self._annotated())
        left = self._application()
        return self._bound("", left) if self._waiting[-1] == "->" else left

    def _binds_in_brackets(self) -> bool:
        """`(x : A) -> B` does. So does `(f : A -> B) -> C`, as in Dedukti, but `(x : A => b) c` does not."""
        depth = 0
        for index in range(len(self._waiting) - 1, 0, -1):
            depth += {"(": 1, ")": -1}.get(self._waiting[index], 0)
            if not depth:
                return self._waiting[index - 1] in ("->", "=>")
        return False

    def _annotated(self) -> tuple[str, Term]:
        name = self._name()
        self._expect(":")
        domain = self._term()
        self._expect(")")
        return name, domain

    def _bound(self, name: str, domain: Term) -> Term:
        binder: Binder = "lambda" if self._takes("=>") else "forall"
        if binder == "forall":
            self._expect("->")
        return Bind(binder, name, domain, self._term())

    def _application(self) -> Term:
        head, args = self._atom(), []
        while self._waiting[-1] == "(" or _IS_NAME.match(self._waiting[-1]):
            args.append(self._atom())
        if isinstance(head, Call):
            return replace(head, args=(*head.args, *args))
        return Call(head, tuple(args)) if args else head

    def _atom(self) -> Term:
        if not self._takes("("):
            return Var(self._name())
        term = self._term()
        self._expect(")")
        return term

    def _name(self) -> str:
        if not _IS_NAME.match(self._waiting[-1]):
            raise self._unexpected("a name")
        return self._waiting.pop()

    def _second(self) -> str:
        return self._waiting[-2] if len(self._waiting) > 1 else ""

    def _takes(self, token: str) -> bool:
        return self._waiting[-1] == token and bool(self._waiting.pop())

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            raise self._unexpected(f"“{token}”")

    def _unexpected(self, wanted: str) -> FormalistError:
        return FormalistError(
            f"Line {self._line}: expected {wanted} in this entry, not “{self._waiting[-1]}”."
        )
