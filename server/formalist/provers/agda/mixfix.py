"""Parsing an Agda expression whose names are resolved. What cannot be parsed stays as `Verbatim` text.

The result is raw: a `Const` has its name as written, an arrow is a `forall` over `_`, a binder with no
annotation has an unknown domain, and hidden arguments are left out.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from formalist.provers.agda.highlighting import Meaning
from formalist.provers.agda.notation import Fixity
from formalist.provers.agda.tokens import ARROWS, BRACKETS, KEYWORDS, Token, name_parts, short_name
from formalist.statement.source import Span
from formalist.statement.terms import Bind, Binder, Call, Const, Num, Term, Var, Verbatim
from formalist.statement.types import UNKNOWN

ANONYMOUS, INSTANCE = "_", "⦃"
"""The names of binders that have none."""

_LAMBDAS, _FORALLS = ("λ", "\\"), ("∀", "forall")
_EXISTENTIALS = ("∃-syntax", "Σ-syntax")
_LONGEST = 200
_DEEPEST = 70
_LOWEST = float("-inf")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    span: Span
    meaning: Meaning | None = None

    @property
    def base(self) -> str:
        return _base(self.text)

    @property
    def is_operator(self) -> bool:
        return bool(self.meaning and self.meaning.is_operator)

    @property
    def operator(self) -> str:
        """The mixfix name that starts with this word."""
        name = self.meaning.site.alias if self.meaning else ""
        if "_" not in name or name_parts(name)[:1] != [self.base]:
            raise _Unparsed
        return self.text.removesuffix(self.base) + name

    @property
    def fixity(self) -> Fixity:
        return (self.meaning and self.meaning.site.fixity) or Fixity()


@dataclass(frozen=True, slots=True)
class Group:
    text: str
    """Its opening bracket."""
    span: Span
    items: "Sequence[Word | Group]"


Items = Sequence[Word | Group]


@dataclass(frozen=True, slots=True)
class Binding:
    name: str
    domain: Term
    span: Span
    is_explicit: bool = True


class _Unparsed(Exception):
    pass


def nested(words: Iterable[Word]) -> Items:
    stack: list[tuple[Word | None, list[Word | Group]]] = [(None, [])]
    for word in words:
        if word.text in BRACKETS:
            stack.append((word, []))
        elif (opening := stack[-1][0]) and word.text == BRACKETS[opening.text]:
            group = Group(opening.text, Span(opening.span.start, word.span.end), stack.pop()[1])
            match group:
                case Group("{", span, [Group("{", inner, items)]) if inner.start == span.start + 1:
                    group = Group(INSTANCE, span, items)
            stack[-1][1].append(group)
        elif word.text not in (".", ".."):  # Irrelevance changes no meaning.
            stack[-1][1].append(word)
    return stack[0][1]


def unresolved(tokens: Iterable[Token]) -> Items:
    """Nested by their brackets, with no meanings."""
    return nested(Word(token.text, token.span) for token in tokens)


class Parser:
    def __init__(self, text: str) -> None:
        self._text, self._depth = text, 0
        self.meanings: dict[str, Meaning] = {}
        """Of each name that was met, by its full form as written, such as `ℤ._+_`."""
        self.by_place: dict[Span | None, Meaning] = {}
        """Of the head of each `Const`, since constructors share names."""

    def expression(self, items: Items) -> Term:
        if not items:
            return Verbatim("()")
        self._depth += 1
        try:
            return self._expression(items)
        except _Unparsed:
            span = _extent(items)
            return Verbatim(" ".join(span.of(self._text).split()), span=span)
        finally:
            self._depth -= 1

    def bindings(self, items: Items) -> Iterator[Binding]:
        for item in items:
            if isinstance(item, Word):
                yield Binding(item.text, UNKNOWN, item.span)
            elif item.items and item.items[0].text not in ("let", "open"):
                colon = _find(item.items, (":",))
                domain = UNKNOWN if colon is None else self.expression(item.items[colon + 1 :])
                if item.text == INSTANCE and colon is None:
                    yield Binding(INSTANCE, self.expression(item.items), item.span, is_explicit=False)
                    continue
                # `{A = B : Set}` binds `B`.
                first = (_find(item.items[:colon], ("=",)) or -1) + 1
                for name in (word for word in item.items[first:colon] if word.text not in ("@", "0", "ω")):
                    written = INSTANCE if item.text == INSTANCE else name.text
                    yield Binding(written, domain, name.span, item.text == "(")

    def telescope(self, items: Items) -> tuple[list[Binding], Items]:
        """The bindings before the arrows, and what is left."""
        found: list[Binding] = []
        while True:
            if [item.text for item in items[:2]] == ["let", "open"] and (end := _find(items, ("in",))):
                items = items[end + 1 :]
            arrow = _find(items, (*ARROWS, *_LAMBDAS, "let"))
            if not arrow or items[arrow].text not in ARROWS:
                return found, items
            domain, items = items[:arrow], items[arrow + 1 :]
            if domain[0].text in _FORALLS:
                found += self.bindings(domain[1:])
            elif all(isinstance(each, Group) and _binds(each) for each in domain):
                found += self.bindings(domain)
            else:
                found.append(Binding(ANONYMOUS, self.expression(domain), _extent(domain)))

    def _expression(self, items: Items) -> Term:
        if len(items) > _LONGEST or self._depth > _DEEPEST:
            raise _Unparsed
        if items[0].text in _LAMBDAS:
            arrow = _find(items, ARROWS)
            if not arrow or items[1].text == "where":
                raise _Unparsed
            shown = [each for each in self.bindings(items[1:arrow]) if each.is_explicit]
            return _bound("lambda", shown, self.expression(items[arrow + 1 :]), items)
        bindings, rest = self.telescope(items)
        if len(rest) < len(items):
            return _bound("forall", bindings, self.expression(rest), items)
        meanings = (each.meaning for each in items if isinstance(each, Word))
        fixities = [meaning.site.fixity for meaning in meanings if meaning and meaning.is_operator]
        if len(fixities) > 1 and None in fixities:
            raise _Unparsed
        operators = _Operators(self, items)
        term = operators.at_least(_LOWEST)
        if not operators.is_done:
            raise _Unparsed
        return term

    def applied(self, word: Word, name: str, args: Sequence[Term], span: Span) -> Term:
        if word.meaning and "_" in word.base and word.base != word.meaning.site.alias:
            raise _Unparsed  # A section, such as `(_+ 1)`.
        if word.meaning:
            self.meanings[name] = self.by_place[span] = word.meaning
        if word.meaning and not word.meaning.is_variable:
            return Const(name, tuple(args), span=span)
        if name.isdecimal():
            return Num(name, span=span)
        if word.meaning is None and (name in KEYWORDS or name[0] in "\"'{") and name != "_":
            raise _Unparsed
        return Call(Var(name, span=word.span), tuple(args), span=span) if args else Var(name, span=span)

    def extended(self, function: Term, args: Sequence[Term], span: Span) -> Term:
        if isinstance(function, Const | Call):
            if isinstance(function, Const):
                self.by_place[span] = self.by_place[function.span]
            return replace(function, args=(*function.args, *args), span=span)
        return Call(function, tuple(args), span=span)


class _Operators:
    """Precedence climbing over one level of brackets."""

    def __init__(self, parser: Parser, items: Items) -> None:
        self._parser, self._items, self._at = parser, items, 0
        self._awaited: list[str] = []

    @property
    def is_done(self) -> bool:
        return self._at == len(self._items)

    def at_least(self, level: float) -> Term:
        start = self._at
        term = self._operand()
        while (word := self._operator()) and word.fixity.level >= level:
            name = word.operator
            if not _base(name).startswith("_"):
                raise _Unparsed
            term = self._operation(word, name, [term], start)
        return term

    def _operator(self) -> Word | None:
        word = None if self.is_done else self._items[self._at]
        return (
            word
            if isinstance(word, Word) and word.is_operator and word.base not in self._awaited[-1:]
            else None
        )

    def _operand(self) -> Term:
        start, first = self._at, self._items[self._at] if not self.is_done else None
        if isinstance(first, Word) and first.meaning and first.is_operator:
            if first.meaning.site.name in _EXISTENTIALS:
                return self._existential(first.fixity.level)
            if (name := first.operator).endswith("_"):
                return self._operation(first, name, [], start)
        head, args = self._atom(), list[Term]()
        while self._continues():
            if self._items[self._at].text in ("{", INSTANCE):
                self._at += 1
            else:
                args.append(self._atom())
        return self._parser.extended(head, args, self._since(start)) if args else head

    def _continues(self) -> bool:
        """Whether an argument comes next."""
        if self.is_done or not isinstance(word := self._items[self._at], Word):
            return not self.is_done
        if word.base in self._awaited[-1:]:
            return False
        return not word.is_operator or "_" not in _ends(word.operator)

    def _atom(self) -> Term:
        if self.is_done:
            raise _Unparsed
        item, start = self._items[self._at], self._at
        if item.text in _LAMBDAS:
            self._at = len(self._items)
            return self._parser.expression(self._items[start:])
        if isinstance(item, Word) and item.is_operator:
            return self._operation(item, item.operator, [], start)
        self._at += 1
        if isinstance(item, Word):
            return self._parser.applied(item, item.text, (), item.span)
        return self._parser.expression(item.items)

    def _operation(self, word: Word, name: str, args: list[Term], start: int) -> Term:
        if _base(name).startswith("_") != bool(args):
            raise _Unparsed
        self._at += 1
        for part in name_parts(_base(name))[1:]:
            self._awaited.append(part)
            args.append(self.at_least(_LOWEST))
            self._skip(self._awaited.pop())
        if name.endswith("_"):
            fixity = word.fixity
            is_greedy = fixity.keyword == "infixr" or not _base(name).startswith("_")
            args.append(self.at_least(fixity.level + (0 if is_greedy else 1e-6)))
        return self._parser.applied(word, name, args, self._since(start))

    def _existential(self, level: float) -> Term:
        """`∃[ x ] P` and `Σ[ x ∈ A ] P`."""
        start = self._at
        domain: Term = UNKNOWN
        if len(self._items) < start + 4 or self._items[start].text[-2:] not in ("∃[", "Σ["):
            raise _Unparsed
        name, self._at = self._items[start + 1].text, start + 2
        if self._items[self._at].text == "∈":
            self._at += 1
            self._awaited.append("]")
            domain = self.at_least(_LOWEST)
            self._awaited.pop()
        self._skip("]")
        if name in BRACKETS:
            raise _Unparsed
        return Bind("exists", name, domain, self.at_least(level), span=self._since(start))

    def _skip(self, part: str) -> None:
        if self.is_done or self._items[self._at].text != part:
            raise _Unparsed
        self._at += 1

    def _since(self, start: int) -> Span:
        return _extent(self._items[start : self._at])


def notation(name: str) -> str | None:
    """`#1 + #2` for `_+_`."""
    base = _base(name)
    if "_" not in base or not name_parts(base) or base.count("_") > 9:
        return None
    slots, first = (f"#{index}" for index in range(1, 10)), name_parts(base)[0]
    qualified = base.replace(first, name.removesuffix(base) + first, 1)
    return re.sub("_", lambda _: f" {next(slots)} ", qualified).strip()


def _base(name: str) -> str:
    return short_name(name) or name


def _ends(name: str) -> str:
    return _base(name)[0] + name[-1]


def _find(items: Items, texts: Sequence[str]) -> int | None:
    return next((index for index, item in enumerate(items) if item.text in texts), None)


def _extent(items: Items) -> Span:
    return Span(items[0].span.start, items[-1].span.end)


def _binds(group: Group) -> bool:
    return group.text != "(" or _find(group.items, (":",)) is not None


def _bound(binder: Binder, bindings: Sequence[Binding], body: Term, items: Items) -> Term:
    for index, each in reversed(list(enumerate(bindings))):
        span = Span(each.span.start if index else items[0].span.start, items[-1].span.end)
        body = Bind(binder, each.name, each.domain, body, span=span)
    return body
