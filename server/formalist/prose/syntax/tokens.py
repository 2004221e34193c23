"""Splitting prose into words and formulas. A formula needs no delimiters: its signs hold it together."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from formalist.prose.formula.relations import NUMBER_SETS, RELATIONS
from formalist.prose.formula.symbols import FREE_SIGNS, LETTER, Notation, Symbol, symbols
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span


@dataclass(frozen=True, slots=True)
class Word:
    """A word in lower case, or a punctuation mark."""

    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Run:
    """The symbols of one formula."""

    symbols: tuple[Symbol, ...]
    notation: Notation

    @property
    def span(self) -> Span:
        return Span(self.symbols[0].span.start, self.symbols[-1].span.end)


@dataclass(frozen=True, slots=True)
class _Piece:
    symbol: Symbol
    notation: Notation
    delimited: Span | None = None


_DELIMITED = re.compile(
    r"""\$`(?P<latex0>[^`]+)` | \$\$`(?P<latex1>[^`]+)` | \$\$(?P<latex2>.+?)\$\$ | \$(?P<latex3>[^$]+)\$
    | \\\((?P<latex4>.+?)\\\) | \\\[(?P<latex5>.+?)\\\] | `+(?P<code>[^`]+)`+
    | \\begin\{(?:equation|align|gather|displaymath|math)\*?\}(?P<latex6>.+?)\\end\{\w+\*?\}""",
    re.VERBOSE | re.DOTALL,
)
_LETTERS = rf"(?:{LETTER}|[\u0300-\u036f])+"
_WORD = re.compile(
    rf"(?<![\\\d_^{{])(?<!{LETTER}){_LETTERS}(?:(?:[-‐‑'’]|(?<=[a-z]{{2}})(?:–|--)(?=[A-Z][a-z])){_LETTERS})*"
)
_OPENING, _CLOSING = frozenset("([{⦃⌊⌈⟨"), frozenset(")]}⦄⌋⌉⟩")
_BINDERS = frozenset(["∀", "∃", "∃!", "∄", "fun"])
_CONNECTIVES = frozenset("⇒↔∧∨")
_INFIX = RELATIONS | _CONNECTIVES | {*"+-*/^_×±∪∩∖∘→↦:∸", "mod", "div", "++", "::", "not", "pmod"}
_INFIX |= {*FREE_SIGNS, "#"}
_PREFIX = _BINDERS | {*"¬√∑∏⋃⋂∫,", "frac", "binom", "lim", "hat", "tilde", *"∇∂"}
_TAKES_MORE = _INFIX | _PREFIX
_PUNCTUATION = frozenset('.,;:?"“”«»—\n')
_AS_MARKS = str.maketrans("\n⦃⦄", ",{}")
_WITHOUT_BRACKETS = frozenset(["sin", "cos", "tan", "log", "ln", "exp", "sqrt", "sinh", "cosh", "cot", "sec"])
_LONGEST_PRODUCT = 4
_BESIDE_SIGN = re.compile(r"(?<=\S [+−] )|.. [+=] |(?<=\S = )[A-Z]")
"""The `by` of `ax + by` is no word."""
_EPONYM = re.compile(r"(?!(?:It|Let|There|That|What|Here)\b)[A-Z][^\W\d_]+['’]s")
_BARE_KIND = re.compile(r"\s+(?:function|number|sequence|rule|map|constant)s?\b")
_COMPARISONS = {"<": "less than", "≤": "at most", ">": "greater than", "≥": "at least", "≠": "different from"}
"""As in "every term is ≤ 0"."""
_VERBS = {"=": "equals", "∈": "belongs to"}
_LOOKAHEAD = 16
_MOST_DIGITS = 1000


@dataclass(frozen=True, slots=True)
class Tokenizer:
    vocabulary: Container[str]
    notation: Container[str]
    macros: Mapping[str, str]
    spelling: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Words that the grammar knows as others: French "du" is "de le"."""
    letter_words: str = "aA"
    """Letters that are words too."""

    def split(self, prose: str) -> list[Word | Run]:
        items: list[Word | _Piece] = []
        done = 0
        for match in _DELIMITED.finditer(prose):
            group = match.lastgroup or ""
            notation: Notation = "code" if group == "code" else "latex"
            items += self._bare(prose[done : match.start()], done)
            for symbol in symbols(match[group], match.start(group), notation, self.macros):
                if symbol.kind == "text":
                    items += self._bare(symbol.text, symbol.span.start)
                else:
                    items.append(_Piece(symbol, notation, Span(*match.span())))
            done = match.end()
        items += self._bare(prose[done:], done)
        for symbol in (item.symbol for item in items if isinstance(item, _Piece)):
            if symbol.kind == "number" and len(symbol.text) > _MOST_DIGITS:
                raise Unreadable(f"this is longer than the limit of {_MOST_DIGITS:,} digits", symbol.span)
        return [
            token for found in _grouped(_punctuated(items), self.letter_words) for token in _trimmed(found)
        ]

    def _bare(self, text: str, start: int) -> Iterator[Word | _Piece]:
        done = 0
        for match in _WORD.finditer(text):
            is_operand = len(match[0]) == 2 and _BESIDE_SIGN.match(text, match.start())
            if not is_operand and (
                parts := self._as_words(match[0], text[match.end() : match.end() + _LOOKAHEAD])
            ):
                yield from self._pieces(text[done : match.start()], start + done)
                span = Span(start + match.start(), start + match.end())
                yield from (Word(part, span) for part in parts)
                done = match.end()
        yield from self._pieces(text[done:], start + done)

    def _pieces(self, text: str, start: int) -> Iterator[_Piece]:
        if text.strip():
            yield from (_Piece(symbol, "plain") for symbol in symbols(text, start, "plain", self.macros))

    def _as_words(self, written: str, after: str) -> list[str]:
        """Empty for letters that belong to a formula."""
        word = re.sub(r"^non[-‐‑]", "non", unicodedata.normalize("NFC", written).lower().replace("’", "'"))
        parts = re.findall(r"\w+'?", "let us" if word == "let's" else word)
        if _EPONYM.fullmatch(written):
            # "Heron's sequence" is the Heron sequence, and "Euler's totient" the totient.
            return ["the", *[word.removesuffix("'s")] * bool(_BARE_KIND.match(after))]
        applied = after[:1] in ("(", "^", "_", "²", "³") or (
            word in _WITHOUT_BRACKETS and re.match(r"\s(?:\d|[^\W\d](?![^\W\d])|[(|])", after)
        )
        if (
            (written in self.notation and applied)
            or word in ("pi", "mod", "div")
            or written in ("MOD", "ZMOD")
        ):
            return []
        known = any(part in self.spelling or (part in self.vocabulary and len(part) > 1) for part in parts)
        if not known and max(map(len, parts), default=0) <= _LONGEST_PRODUCT - (len(parts) > 1):
            return []
        return [word for part in parts for word in self.spelling.get(part, [part])]


def _punctuated(items: list[Word | _Piece]) -> list[Word | _Piece]:
    """Turn into words the marks that belong to the sentence and not to a formula."""
    opened: list[tuple[int, bool]] = []
    binding = False
    for index, item in enumerate(items):
        if isinstance(item, Word):
            opened, binding = [(at, True) for at, _ in opened], False
            continue
        if _is_preposition(item, items[max(index - 2, 0) : index]):
            items[index] = _as_word(item)
            continue
        text = item.symbol.text
        binding = binding or text in _BINDERS or (text in "∑∏" and item.notation == "code")
        if text in _OPENING:
            opened.append((index, False))
        elif text in _CLOSING and opened:
            at, holds_words = opened.pop()
            if holds_words and (item.delimited is None or text == "⦄"):
                if text in "}⦄":
                    items[at + 1 : index] = _set_builder(items[at + 1 : index])
                items[at], items[index] = _as_word(items[at]), _as_word(item)
        elif (
            text in _PUNCTUATION
            and (not opened or opened[-1][1])
            and not _holds_formula(items, index, binding)
        ):
            items[index], binding = _as_word(item), False
    return items


def _set_builder(inside: Sequence[Word | _Piece]) -> Iterator[Word | _Piece]:
    """In `{n : n > 0, n is even}` the colon and the commas after it are the sentence's."""
    marks = {at: item.symbol.text for at, item in enumerate(inside) if isinstance(item, _Piece)}
    bars = [at for at, text in marks.items() if text in ("|", "∣")]
    colon = next(
        (at for at, text in marks.items() if text == ":"), bars[0] if len(bars) == 1 else len(inside)
    )
    depth = 0
    for at, item in enumerate(inside):
        text = marks.get(at)
        depth += (text in _OPENING) - (text in _CLOSING)
        if at == colon:
            yield Word(":", _as_word(item).span)
        else:
            yield _as_word(item) if at > colon and text == "," and not depth else item


def _is_preposition(piece: _Piece, before: Sequence[Word | _Piece]) -> bool:
    """The "mod" of "a unit mod m" and of "an inverse of $a$ mod $m$"."""
    match before:
        case [*_, Word()] | [Word("of"), _Piece(delimited=Span())]:
            return piece.symbol.text == "mod" and not piece.delimited
    return False


def _holds_formula(items: Sequence[Word | _Piece], index: int, binding: bool) -> bool:
    item, following = items[index], items[index + 1 : index + 3]
    assert isinstance(item, _Piece)
    texts = [piece.symbol.text for piece in following if isinstance(piece, _Piece)]
    if not following or isinstance(following[0], Word) or following[0].delimited != item.delimited:
        return False
    if item.symbol.text == "\n":
        return texts[0] in _INFIX
    if item.symbol.text == ":" and index and isinstance(items[index - 1], _Piece):
        return bool(item.delimited) or binding or texts[0] in NUMBER_SETS or texts[-1] == "→"
    return binding and item.symbol.text in (",", ".")


def _as_word(item: Word | _Piece) -> Word:
    return item if isinstance(item, Word) else Word(item.symbol.text.translate(_AS_MARKS), item.symbol.span)


def _grouped(items: Sequence[Word | _Piece], letter_words: str) -> Iterator[Word | Run]:
    run: list[_Piece] = []
    depth = 0
    for index, item in enumerate([*items, Word("", Span(0, 0))]):
        if run and (
            isinstance(item, Word)
            or not (
                depth
                or _awaits_argument(run)
                or _joins(run[-1], item, items[index + 1 : index + 2], letter_words)
            )
        ):
            notation: Notation = next((piece.notation for piece in run if piece.notation != "plain"), "plain")
            yield Run(tuple(piece.symbol for piece in run if piece.symbol.text != "\n"), notation)
            run, depth = [], 0
        if isinstance(item, _Piece):
            run.append(item)
            depth += (item.symbol.text in _OPENING) - (item.symbol.text in _CLOSING)
        elif item.text:
            yield item


def _awaits_argument(run: Sequence[_Piece]) -> bool:
    """After `log_2` or `sin^2`."""
    return len(run) > 2 and run[-3].symbol.text in _WITHOUT_BRACKETS and run[-2].symbol.text in "_^"


def _joins(left: _Piece, right: _Piece, following: Sequence[Word | _Piece], letter_words: str) -> bool:
    before, text = left.symbol, right.symbol.text
    if "code" in (left.notation, right.notation) and left.delimited != right.delimited:
        return text in RELATIONS or before.text in RELATIONS
    if left.delimited and right.delimited:
        return left.delimited == right.delimited or text in RELATIONS or before.text in RELATIONS
    if before.text in _PREFIX or before.text in _WITHOUT_BRACKETS or text in _INFIX:
        return True
    if text in "([" and any(
        isinstance(p, _Piece) and p.symbol.text.lower().endswith("mod") for p in following
    ):
        return True
    if before.text in _INFIX or (before.text in ("R", "S") and right.symbol.kind == "number"):
        return True
    if left.delimited or right.delimited:
        return False
    if before.text == "}" and any(isinstance(p, _Piece) and _is_applying(p.symbol) for p in following):
        return True  # The summand of `∑_{k<n} a(k)`.
    # In plain text, spaces do not end a product such as `2 sin x cos x`, but `a` may be an article.
    return not right.symbol.spaced or not (
        before.text in letter_words or text in letter_words or right.symbol.kind == "number"
    )


def _is_applying(symbol: Symbol) -> bool:
    return symbol.text in ("(", "_") and not symbol.spaced


def _trimmed(token: Word | Run) -> Iterator[Word | Run]:
    """A connective at the edge of a formula, or a quantifier after its claim, is part of the sentence."""
    if isinstance(token, Word):
        yield token
        return
    found, depth = token.symbols, 0
    if [symbol.text for symbol in found] == ["…"]:
        yield Word("…", token.span)
        return
    if found[1:] and found[-1].text in _VERBS and token.notation != "code":
        yield from _trimmed(replace(token, symbols=found[:-1]))
        yield from (Word(word, found[-1].span) for word in _VERBS[found[-1].text].split())
        return
    if found[1:] and found[0].text in _COMPARISONS and token.notation != "code":
        yield from (Word(word, found[0].span) for word in _COMPARISONS[found[0].text].split())
        yield from _trimmed(replace(token, symbols=found[1:]))
        return
    texts = [symbol.text for symbol in found]
    modulus = next(
        (i for i, text in enumerate(texts) if text == "pmod" or texts[i : i + 2] == ["(", "mod"]), None
    )
    if modulus is not None and RELATIONS.isdisjoint(texts):
        # As in "x ≡ 0 or 1 (mod 4)", or "x is congruent to 1 (mod 4)".
        rest = found[modulus + 1 :] if texts[modulus] == "pmod" else found[modulus + 2 : -1]
        yield from [replace(token, symbols=found[:modulus])] * bool(modulus)
        yield Word("modulo", found[modulus].span)
        yield from [replace(token, symbols=rest)] * bool(rest)
        return
    if token.notation != "code" and (opening := _side_condition(found)):
        yield from _trimmed(replace(token, symbols=found[:opening]))
        yield from (Word("(", found[opening].span), replace(token, symbols=found[opening + 1 : -1]))
        yield Word(")", found[-1].span)
        return
    for index, symbol in enumerate(found):
        depth += (symbol.text in _OPENING) - (symbol.text in _CLOSING)
        at_edge = symbol.text in _CONNECTIVES and index in (0, len(found) - 1)
        before = found[index - 1].text if index else ""
        bodiless = not index and not any(s.text in ",:.(" or s.text in _BINDERS for s in found[1:])
        trailing = index and before not in _TAKES_MORE and found[0].text not in _BINDERS
        if at_edge or (symbol.text in ("∀", "∃") and not depth and (bodiless or trailing)):
            yield from _trimmed(replace(token, symbols=found[:index])) if index else ()
            yield Word(symbol.text, symbol.span)
            yield from _trimmed(replace(token, symbols=found[index + 1 :])) if found[index + 1 :] else ()
            return
    yield token


def _side_condition(found: Sequence[Symbol]) -> int | None:
    """Where the bracket of "x² ≥ 0 (x ∈ ℝ)" opens."""
    opening = max((index for index, symbol in enumerate(found) if symbol.text == "("), default=None)
    if opening is None or found[-1].text != ")" or not found[opening].spaced:
        return None
    inside = [symbol.text for symbol in found[opening + 1 : -1]]
    follows_claim = opening and found[opening - 1].text not in _TAKES_MORE and found[0].text not in _BINDERS
    is_condition = not RELATIONS.isdisjoint(set(inside) - {"|"}) and not {")", ","} & set(inside)
    return opening if is_condition and follows_claim else None
