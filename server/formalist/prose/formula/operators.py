"""The levels of a formula that every notation shares: connectives, relations, sums, products, brackets."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from formalist.prose.formula.cursor import Cursor
from formalist.prose.formula.names import Names
from formalist.prose.formula.relations import (
    NUMBER_SETS,
    RELATIONS,
    as_type,
    is_congruence,
    is_proposition,
    negation,
    relate,
)
from formalist.prose.formula.series import at_most, fill_dots
from formalist.prose.formula.set_builders import set_builder
from formalist.prose.formula.symbols import Symbol
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Cast,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    fresh_name,
    joined,
    substitute,
)
from formalist.statement.types import NAT, UNKNOWN

_SUMS = {"+": "add", "-": "sub", "±": "±", "∸": "monus", "∪": "union", "∖": "set_difference", "++": "append"}
_PRODUCTS = {
    "*": "mul",
    "×": "cross",
    "/": "div",
    "mod": "mod",
    "div": "quotient",
    "∩": "intersection",
    "∘": "compose",
}
_FENCES = {"|": ("|", "abs"), "‖": ("‖", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_CONSTANTS = {"∅": App("empty_set"), "∞": App("infinity"), "π": App("pi"), "…": App("…"), **NUMBER_SETS}
_BINDERS: dict[str, Binder] = {"∀": "forall", "∃": "exists", "∃!": "exists_unique", "∄": "exists"}


class Operators(Cursor, ABC):
    implications: tuple[str, ...] = ("⇒",)
    """The arrows that never mean "tends to"."""

    def __init__(self, symbols: Sequence[Symbol], names: Names) -> None:
        super().__init__(symbols)
        self.names = names
        self.fence: str | None = None
        """The bar that would close the innermost bracket."""

    @abstractmethod
    def factor(self) -> Term: ...

    @abstractmethod
    def variable(self) -> str: ...

    def whole(self) -> Term:
        term = self.formula()
        self.expect("")
        return term

    def formula(self) -> Term:
        left = self.implication()
        if self.skip("↔"):
            return app("iff", left, self.implication())
        if self.skip("↦") and isinstance(left, Var):
            return Bind("lambda", left.name, UNKNOWN, self.formula())
        if self.fence != "⦄" and self.skip(":"):
            return Cast(left, type=as_type(self.implication()))
        return left

    def implication(self) -> Term:
        left = self.junction("∨", "or", lambda: self.junction("∧", "and", self.negation))
        if self.sign not in ("→", "⇒"):
            return left
        arrow, start = self.take().text, self.index
        right, is_bare = self.implication(), self.symbols[start].text not in ("(", *_BINDERS)
        if arrow == "⇒" and "→" not in self.implications and is_bare and concept_of(right) == "implies":
            self.fail("a chain of ⇒ may claim each step; state them one by one")
        is_claim = arrow in self.implications or is_proposition(left) or is_proposition(right)
        return app("implies" if is_claim else "tends", left, right)

    def junction(self, sign: str, concept: str, part: Callable[[], Term]) -> Term:
        parts = [part()]
        while self.skip(sign):
            parts.append(part())
        return joined(concept, parts) if parts[1:] else parts[0]

    def negation(self) -> Term:
        if self.skip("¬"):
            return negation(self.negation())
        return self.quantified() if self.sign in _BINDERS else self.chain()

    def quantified(self) -> Term:
        sign = self.take().text
        binder = "exists_unique" if sign == "∃" and self.skip("!") else _BINDERS[sign]
        names, conditions = self.bound_variables()
        _ = self.skip(",") or self.skip(":") or self.skip(".")
        body = self.formula()
        for condition in reversed(conditions):
            body = app("implies" if binder == "forall" else "and", condition, body)
        if binder == "exists_unique" and names[1:]:
            self.fail("unique existence takes one variable")
        term = reduce(lambda body, name: Bind(binder, name, UNKNOWN, body), reversed(names), body)
        return negation(term) if sign == "∄" else term

    def bound_variables(self) -> tuple[list[str], list[Term]]:
        """`x y : ℝ`, `x, y ∈ S`, `ε > 0` or `(x : ℕ) (y : ℤ)`."""
        if self.skip("("):
            names, conditions = self.bound_variables()
            self.expect(")")
            more, others = self.bound_variables() if self.sign == "(" else ([], [])
            return names + more, conditions + others
        names = [self.variable()]
        while self.more_variables(names):
            names.append(self.variable())
        if self.sign == ":" and self.type_follows():
            self.take()
            type = as_type(self.implication())
            return names, [app("is_a", Var(name), type) for name in names]
        if self.sign in RELATIONS:
            sign, bound = self.take().text, self.bound()
            return names, [relate(sign, Var(name), bound) for name in names]
        return names, []

    def more_variables(self, names: Sequence[str]) -> bool:
        return self.next.kind == "letters"

    def type_follows(self) -> bool:
        return True

    def bound(self) -> Term:
        return self.sum()

    def chain(self) -> Term:
        """`a < b ≤ c`, or a lone value."""
        start = self.index
        values, signs = [self.sum()], []
        while self.sign == "not" or (self.sign in RELATIONS and not self.at_fence()):
            signs.append((self.skip("not"), self.take().text))
            if signs[-1][1] not in RELATIONS:
                self.fail()
            values.append(self.sum(congruence="≡" in signs[-1] or "≢" in signs[-1]))
        modulus = self.modulus() if signs else None
        if not modulus and [sign for _, sign in signs] in (["="], ["≠"]) and is_congruence(*values):
            values[1], modulus = children(values[1])
        if len(signs) > 1 and any(sign == "≠" for _, sign in signs[:-1]) and signs[-1][1] == "≠":
            self.fail("a chain of ≠ does not say which pairs differ")
        links = []
        for (negated, sign), left, right in zip(signs, values, values[1:], strict=False):
            link = relate(sign, left, right, modulus)
            links.append(replace(negation(link) if negated else link, span=self.since(start)))
        return joined("and", links) if links[1:] else (links or values)[0]

    def at_fence(self) -> bool:
        return self.sign == self.fence or (self.fence == "⦄" and self.sign in ("|", "∣"))

    def modulus(self) -> Term | None:
        if self.skip("pmod") or self.skip("mod"):
            return self.product()
        for opening, closing in (("(", "mod"), ")"), (("[", "MOD"), "]"), (("[", "ZMOD"), "]"):
            if self.skip(*opening):
                return self.enclosed(closing)
        return None

    def sum(self, congruence: bool = False) -> Term:
        first, rest = self.product(congruence), []
        while self.sign in _SUMS:
            rest.append((_SUMS[self.take().text], self.product(congruence)))
        term = self.folded(first, rest, "add", "sum")
        return app("cons", term, self.sum()) if self.skip("::") else term

    def product(self, congruence: bool = False) -> Term:
        first, rest = self.signed(), []
        while self.sign in _PRODUCTS and not (congruence and self.sign == "mod"):
            concept = _PRODUCTS[self.take().text]
            rest.append((concept, self.divisor() if concept == "div" else self.signed()))
        return self.folded(first, rest, "mul", "product")

    def divisor(self) -> Term:
        return self.signed()

    def folded(self, first: Term, rest: Sequence[tuple[str, Term]], operation: str, big: str) -> Term:
        concepts, terms = {concept for concept, _ in rest}, [first, *(term for _, term in rest)]
        if App("…") in terms and rest:
            regular = concepts == {operation} and terms[-2] == App("…")
            return (regular and fill_dots(big, terms[:-2], terms[-1])) or self.fail(
                "the pattern of the dots is unclear"
            )
        if len(concepts & {"union", "set_difference"}) > 1:
            self.fail("∪ beside ∖ needs parentheses")
        return reduce(lambda left, step: app(step[0], left, step[1]), rest, first)

    def signed(self) -> Term:
        if self.sign not in ("-", "+", "±"):
            return self.factor()
        sign, value = self.take().text, self.signed()
        if sign == "+":
            return value
        return _negative(value) if sign == "-" else app("±", value)

    def enclosed(self, closing: str) -> Term:
        (term,), _ = self.items([closing], most=1)
        return term

    def items(self, closings: Sequence[str], most: int | None = None) -> tuple[list[Term], str]:
        outer, self.fence = self.fence, closings[0] if closings[0] in "|‖" else None
        found = [self.formula()]
        while len(found) != most and self.skip(","):
            found.append(self.formula())
        if self.sign not in list(closings):
            self.fail()
        self.fence = outer
        return found, self.take().text

    def primary(self) -> Term:
        """A numeral, a constant, or something in brackets."""
        if self.next.kind == "number":
            follows_comma = self.symbols[self.index - 1].text == "," and not self.next.spaced
            if follows_comma and re.fullmatch(r"0\d\d", self.next.text):
                self.fail("this comma may part thousands or items")
            symbol = self.take()
            return Num(
                symbol.text if "." in symbol.text else symbol.text.lstrip("0") or "0", span=symbol.span
            )
        if self.sign in _CONSTANTS:
            symbol = self.take()
            return replace(_CONSTANTS[symbol.text], span=symbol.span)
        if self.sign in _FENCES:
            closing, concept = _FENCES[self.take().text]
            return app(concept, self.enclosed(closing))
        if self.skip("⦃") or self.skip("{"):
            return self.braces()
        return self.brackets()

    def brackets(self) -> Term:
        if self.skip("[", "]"):
            return App("nil")
        if self.sign not in ("(", "["):
            self.fail()
        opening = self.take().text
        found, closing = self.items(")]")
        return self.bracketed(opening + closing, found)

    def bracketed(self, pair: str, found: Sequence[Term]) -> Term:
        if pair == "()":
            return reduce(lambda right, left: app("tuple", left, right), reversed(found))
        if pair == "[]":
            return collection("cons", "nil", found)
        return self.fail("these brackets do not match")

    def braces(self) -> Term:
        """After the opening brace: a listed set, or a set by a condition."""
        if self.skip("⦄") or self.skip("}"):
            return App("empty_set")
        outer, self.fence = self.fence, "⦄"
        heads = [self.formula()]
        while self.skip(","):
            heads.append(self.formula())
        if isinstance(heads[0], Var) and self.sign == ":" and self.type_follows():
            self.take()
            heads = [app("is_a", heads[0], as_type(self.implication()))]
        self.fence = outer
        if self.skip("⦄") or self.skip("}"):
            return _counted(heads) or collection("insert", "empty_set", heads)
        if heads[1:] or self.take().text not in ("|", "∣", ":"):
            self.fail()
        return set_builder(heads[0], _spread(self.items("⦄}")[0])) or self.fail("this set names no variable")


def collection(add: str, empty: str, elements: Sequence[Term]) -> Term:
    start: Term = App(empty)
    return reduce(lambda rest, element: app(add, element, rest), reversed(elements), start)


def _counted(shown: Sequence[Term]) -> Term | None:
    """`{1, 2, …, n}`, or `{n, n + 1, …, n + k}`."""
    match shown:
        case [Var() as first, second, App("…"), last] if second == app("add", first, Num("1")):
            j = Var(fresh_name("jil", free_names(app("both", first, last))))
            return Bind(
                "set",
                j.name,
                UNKNOWN,
                joined("and", [app("is_a", j, App("whole")), app("le", first, j), at_most(j, last)]),
            )
        case [Num(digits) as first, *next_ones, App("…"), last] if digits.isdigit():
            if next_ones == [Num(str(int(digits) + step + 1)) for step in range(len(next_ones))]:
                k = Var(fresh_name("kji", free_names(last)))
                bounds = [app("le", first, k)] * (digits != "0") + [app("le", k, last)]
                return Bind("set", k.name, UNKNOWN, joined("and", [app("is_a", k, NAT), *bounds]))
    return None


def _negative(term: Term) -> Term:
    """The sign of `-2x` goes on the first factor, as a prover reads `-2 * x`."""
    if isinstance(term, App) and term.concept == "mul" and term.span is not None:
        return replace(term, args=(_negative(term.args[0]), term.args[1]))
    return app("neg", term)


def _spread(conditions: Sequence[Term]) -> list[Term]:
    """`a, b ∈ A` says it of both."""
    spread: list[Term] = []
    for each in reversed(conditions):
        shared = free_names(spread[0])[:1] if spread and isinstance(each, Var) else []
        spread.insert(0, substitute(spread[0], {shared[0]: each}) if shared else each)
    return spread
