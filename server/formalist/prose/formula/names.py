"""What the letters of a text stand for, which decides whether `f(x + 1)` and `ab` are products."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from formalist.prose.formula.symbols import Symbol
from formalist.prose.formula.templates import Template
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import App
from formalist.statement.tree import Variable

_FUNCTION_LETTERS = frozenset("fghFGφψ")
_LIST_NAMES = frozenset(["xs", "ys", "zs"])
_ARITHMETIC = frozenset("+-*/^×=<>≤≥≠∣|!≡")


@dataclass(frozen=True, slots=True)
class Names:
    notation: Mapping[str, tuple[str, int]]
    """The concept that each applied name stands for, and its number of arguments."""
    variables: frozenset[str] = frozenset()
    """Those that stand alone somewhere, or are in scope."""
    functions: frozenset[str] = frozenset()
    sequences: frozenset[str] = frozenset()
    templates: tuple[Template, ...] = ()
    families: Mapping[str, int] = field(default_factory=dict)
    """The project's letters that take a subscript, with their numbers of arguments."""
    higher: frozenset[str] = frozenset()
    """The project's concepts whose values are functions or relations."""

    def split(self, symbol: Symbol, before_bracket: bool) -> list[Symbol]:
        """A run of letters is one known name, or a product of variables; never an unknown word."""
        text, start = symbol.text, symbol.span.start
        is_named = text in self.notation and not (text == "id" and self.variables.issuperset(text))
        if len(text) == 1 or text in self.variables or text in _LIST_NAMES or is_named:
            return [symbol]
        consecutive = max(map(ord, text)) - min(map(ord, text)) < len(text) == len(set(text))
        known = sum(letter in self.variables for letter in text)
        if not (known == len(text) or consecutive or (len(text) == 2 and (known or not before_bracket))):
            raise Unreadable(f"“{text}” is not a known name", symbol.span)
        spans = (Span(start + index, start + index + 1) for index in range(len(text)))
        return [Symbol("letters", letter, span) for letter, span in zip(text, spans, strict=True)]


def survey(
    formulas: Iterable[Sequence[Symbol]],
    notation: Mapping[str, tuple[str, int]],
    scope: Iterable[Variable],
    letters: Mapping[str, tuple[str, int]],
) -> Names:
    """A letter is applied if it is never an operand, and only a function would be used as it is."""
    alone, bracketed, bare, applied, operands, indexed, binary = (set[str]() for _ in range(7))
    for formula in formulas:
        texts = ["", *(symbol.text for symbol in formula), "", "", ""]
        for index, symbol in enumerate(formula, 1):
            if symbol.kind != "letters" or symbol.text in notation or (symbol.text[1:] and not formula[1:]):
                continue
            name, after = symbol.text[-1], "" if texts[index + 2] == "mod" else texts[index + 1]
            operands.update(symbol.text[:-1])
            alone.update([name] * (len(symbol.text) == 1))
            (bracketed if after == "(" else bare).add(name)
            if after == "_" and not texts[index + 2 + (texts[index + 2] == "{")].isdigit():
                indexed.add(name)
            elif after == "(":
                inside = list(takewhile(lambda text: text != ")", texts[index + 2 :]))
                binary.update([name] * ("," in inside and "(" not in inside))
                if "," in inside or len(inside) == 1 == len(inside[0]) or "".join(inside).isdigit():
                    applied.add(name)
            elif after == ":" and "→" in texts[index:]:
                applied.add(name)
            elif after in _ARITHMETIC or texts[index - 1] in _ARITHMETIC or len(symbol.text) > 1:
                operands.add(name)
    applied |= bracketed - bare
    operands -= binary | (applied & letters.keys())
    declared = {variable.name: variable.type for variable in scope}
    functions = {n for n, type in declared.items() if isinstance(type, App) and type.concept == "function"}
    functions |= (_FUNCTION_LETTERS | (applied - operands)) - declared.keys()
    functions |= {name for name, (_, arity) in letters.items() if arity} - operands
    sequences = indexed | (functions & declared.keys())
    return Names(notation, frozenset(alone | declared.keys()), frozenset(functions), frozenset(sequences))
