r"""Formulas as mathematicians write them, where `2xy` is a product and `\sin x` needs no brackets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate

from formalist.prose.formula.big_operators import BigOperators
from formalist.prose.formula.names import Names
from formalist.prose.formula.relations import INDEXED, NUMBER_SETS, RELATIONS, is_proposition
from formalist.prose.formula.symbols import FREE_SIGNS, Symbol
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Call,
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
    subterms,
)
from formalist.statement.types import NUMBERS, REAL, UNKNOWN

_OPENERS = frozenset([*"([{⌊⌈√∑∏∫π", "frac", "binom", "bar", "lim", "hat", "tilde", *"⟨∇∂"])
_INTERVALS = {"[]": "closed_interval", "(]": "left_open_interval", "[)": "right_open_interval"}
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan"}
_PARTS = {"+": ">", "-": "<", "*": "≠", **{f"{sign}0": sign for sign in "><≥≤≠"}}
_BESIDE_LISTS = frozenset(["", "++", "::", *"(),=≠", *FREE_SIGNS])
_DIVIDING = ("div", "bracketed_fraction", "quotient")
_FOLDED = frozenset(["min", "max", "gcd", "lcm"])
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MINUS_ONE = app("neg", Num("1"))


class Mathematics(BigOperators):
    def __init__(self, symbols: Sequence[Symbol], names: Names, latex: bool) -> None:
        pieces: list[Symbol] = []
        for symbol, after in zip(symbols, [*symbols[1:], symbols[-1]], strict=True):
            if symbol.kind == "letters" and symbol.text == "pi":
                pieces.append(replace(symbol, kind="sign", text="π"))
            elif symbol.kind == "letters" and symbol.text not in ("MOD", "ZMOD"):
                pieces += names.split(symbol, after.text == "(")
            else:
                pieces.append(symbol)
        super().__init__(pieces, names)
        self.latex = latex

    def whole(self) -> Term:
        """`f : ℕ → ℝ` is a declaration, and `(n : ℤ)` a cast."""
        term = super().whole()
        if isinstance(term, Cast) and term.type and self.symbols[0].text != "(":
            return App("is_a", (term.value, term.type), span=self.since(0))
        return term

    def factor(self) -> Term:
        """Factors side by side. Only such a product has a span, which tells it from one in brackets."""
        start = self.index
        term = self.power()
        while (factor := self.next_factor()) is not None:
            if isinstance(term, Num) and _is_numeric_fraction(factor):
                raise Unreadable("this may be a product or a mixed number", self.since(start))
            term = App("mul", (term, factor), span=self.since(start))
        return term

    def next_factor(self) -> Term | None:
        if self.sign in ("|", "‖") and self.sign != self.fence:
            return self.fenced_factor()
        return self.power() if self.factor_follows() else None

    def factor_follows(self) -> bool:
        if self.next.kind != "sign":
            if self.next.kind == "number":
                before, after = self.symbols[self.index - 1], self.symbols[self.index + 1]
                return after.text == "^" and (
                    before.text == ")" or (before.kind == "letters" and self.next.spaced)
                )
            return not (self.integrating and self.next.text == "d")
        return self.sign in _OPENERS and not any(map(self.ahead, "([[", ("mod", "MOD", "ZMOD")))

    def fenced_factor(self) -> Term | None:
        """`2|x|` is a product, and `2|n` a divisibility."""
        index, fence = self.index, self.fence
        try:
            factor = self.power()
            if not (isinstance(factor, App) and any(map(is_proposition, factor.args))):
                return factor
        except Unreadable:
            pass
        self.index, self.fence = index, fence
        return None

    def sum(self, congruence: bool = False) -> Term:
        """The `mod` that ends `a + b mod n` may be of b or of the sum."""
        match term := super().sum(congruence):
            case App("add" | "sub" as sign, (rest, App("mod", (last, modulus), span=Span() as span))):
                if "mod" in map(concept_of, subterms(rest)):
                    return term
                if not free_names(last):
                    return app("mod", app(sign, rest, last), modulus)
                if not any(concept_of(p) in _DIVIDING and children(p)[1] == modulus for p in subterms(rest)):
                    raise Unreadable("it is unclear what mod applies to; add parentheses", span)
        return term

    def product(self, congruence: bool = False) -> Term:
        """A remainder outside brackets has a span."""
        start = self.index
        if concept_of(term := _associated(super().product(congruence))) != "mod":
            return term
        depths = accumulate((s.text in "({") - (s.text in ")}") for s in self.symbols[start : self.index])
        is_bare = any(
            not depth and symbol.text == "mod"
            for depth, symbol in zip(depths, self.symbols[start:], strict=False)
        )
        return replace(term, span=self.since(start)) if is_bare else term

    def divisor(self) -> Term:
        term = self.signed()
        if isinstance(term, App) and term.concept == "mul" and term.span:
            raise Unreadable("it is unclear how much of this is the divisor; add parentheses", term.span)
        return term

    def power(self) -> Term:
        term = self.atom()
        while True:
            if self.skip("!"):
                term = app("factorial", term) if self.sign != "!" else self.fail()
            elif term in NUMBERS and (sign := self.part_sign()):
                term = app("part", term, Var(sign))
            elif self.skip("^"):
                is_function = isinstance(term, Var) and term.name in self.names.functions
                term = self.raised(term)
                if is_function and self.sign == "(":
                    self.fail("a power of a function may multiply or repeat it")
            else:
                return term

    def part_sign(self) -> str | None:
        """The `+` of `ℝ⁺`, or the `>` of `ℤ_{>0}`."""
        for mark, sign in _PARTS.items():
            if any(self.skip(script, *mark) or self.skip(script, "{", *mark, "}") for script in "^_"):
                return sign
        return None

    def raised(self, base: Term) -> Term:
        if self.skip("∁") or self.skip("{", "∁", "}"):
            return app("complement", base)
        if self.skip("∘") or self.skip("{", "∘", "}"):
            return app("div", app("mul", base, App("pi")), Num("180"))
        is_applied = self.next.text in self.names.functions and self.symbols[self.index + 1].text == "("
        is_negative = self.skip("-")
        is_bare = self.next.kind != "sign"
        exponent = self.atom() if is_applied else self.argument()
        if is_bare and self.runs_on(base, exponent):
            self.fail("it is unclear where the exponent ends; add parentheses")
        if self.skip("^"):
            exponent = self.raised(exponent)
        exponent = app("neg", exponent) if is_negative else exponent
        return app("complement", base) if _is_complement(base, exponent) else app("pow", base, exponent)

    def runs_on(self, base: Term, exponent: Term) -> bool:
        """As in `3^2n`, `e^ix` and `2^1/2`. LaTeX itself ends the exponent there, and `x^2y` is plain."""
        if self.latex or self.next.spaced:
            return False
        is_constant = isinstance(base, Num) or base == Var("e")
        return (
            (is_constant and self.next.kind == "letters")
            or self.sign == "!"
            or (exponent, self.sign) == (Num("1"), "/")
        )

    def argument(self) -> Term:
        if self.skip("{"):
            return self.group()
        if self.skip("-"):
            return app("neg", self.argument())
        if self.next.kind == "letters" and self.next.text not in self.names.notation:
            symbol = self.take()
            return Var(symbol.text, span=symbol.span)
        return self.atom()

    def digit_or_argument(self) -> Term:
        symbol = self.next
        if symbol.kind != "number" or len(symbol.text) == 1:
            return self.argument()
        self.symbols[self.index] = replace(symbol, text=symbol.text[1:])
        return Num(symbol.text[0])

    def group(self) -> Term:
        (term,), closing = self.items(["}", "choose"], most=1)
        return app("choose", term, self.enclosed("}")) if closing == "choose" else _sealed(term)

    def atom(self) -> Term:
        symbol = self.next
        if symbol.kind in ("letters", "command"):
            named = symbol.text in self.names.notation and symbol.text not in self.names.variables
            return self.applied_name() if named or symbol.kind == "command" else self.named()
        match self.sign:
            case "frac" | "binom":
                concept = "div" if self.take().text == "frac" else "choose"
                return app(concept, self.digit_or_argument(), self.digit_or_argument())
            case "√":
                self.take()
                degree = self.enclosed("]") if self.skip("[") else None
                is_bare = self.next.kind != "sign" and not self.latex
                radicand = self.argument()
                if is_bare and self.next.kind == "letters" and not self.next.spaced:
                    self.fail("it is unclear where the root ends; add parentheses")
                return app("root", radicand, degree) if degree else app("sqrt", radicand)
            case "bar":
                self.take()
                return app("conjugate", self.argument())
            case "∑" | "∏":
                return self.big_operator("sum" if self.take().text == "∑" else "product")
            case "⋃" | "⋂":
                return self.big_union()
            case "∫":
                return self.integral()
            case "lim":
                return self.limit()
            case "{" if self.latex:
                self.take()
                return self.group()
        stacked, start = self.ahead("(", "frac"), self.index
        term = self.primary()
        if self.is_singleton(start, term):
            return app("cons", term, App("nil"))
        groups_nothing = self.sign != "^" and (isinstance(term, Var) or concept_of(term) in ("div", "sqrt"))
        if self.symbols[start].text == "[" and groups_nothing:
            raise Unreadable("these brackets may mean the floor; write ⌊ ⌋ or ( )", self.since(start))
        if term == App("pi") and self.sign == "(" and self.symbols[self.index + 2].text == ")":
            self.fail("nothing here says what the function π is")
        if stacked and self.sign != "^" and isinstance(term, App) and term.concept == "div":
            return App("bracketed_fraction", term.args)
        if self.is_function(term) and self.skip("("):
            return Call(term, tuple(self.items(")")[0]))
        if self.sign == "_" and term not in NUMBERS and _indexed(term):
            return self.whole_sequence(term)
        return _sealed(term)

    def is_function(self, term: Term) -> bool:
        """As `f ∘ g` and `f + 2g` are."""
        match term:
            case App("add" | "sub" | "neg" | "mul" | "div", args):
                is_named = any(
                    isinstance(arg, Var) and arg.name in self.names.functions - {"h"} for arg in args
                )
                return is_named or any(map(self.is_function, args))
        return concept_of(term) == "compose"

    def is_singleton(self, start: int, term: Term) -> bool:
        """The brackets of `l ++ [x]` and of `f([x])` group nothing, so they make a list."""
        before = self.symbols[start - 1].text if start else ""
        inside = [symbol.text for symbol in self.symbols[start : self.index]]
        if inside[0] + inside[-1] != "[]" or concept_of(term) in ("nil", "cons", "closed_interval"):
            return False
        return (
            term != REAL
            and not isinstance(term, Bind)
            and before in _BESIDE_LISTS
            and self.next.text in _BESIDE_LISTS
        )

    def whole_sequence(self, term: Term) -> Term:
        """`(a_n)_{n ∈ ℕ}` names the sequence, as `(a_n)` does."""
        if not any(self.skip("_", "{", index, *tail, "}") for index in "nki" for tail in ("", "∈ℕ", "≥0")):
            self.fail("sequences are read as indexed from 0")
        return term

    def variable(self) -> str:
        if self.next.kind != "letters":
            self.fail()
        name = self.take().text
        for digits in (
            self.symbols[self.index + 1].text,
            self.symbols[min(self.index + 2, len(self.symbols) - 1)].text,
        ):
            plain = digits.isdigit() and name not in self.names.sequences
            if plain and (self.skip("_", digits) or self.skip("_", "{", digits, "}")):
                return name + digits.translate(_SUBSCRIPT_DIGITS)
        while name not in self.names.functions and self.skip("'"):
            name += "'"
        return name

    def more_variables(self, names: Sequence[str]) -> bool:
        following = self.symbols[self.index + 1]
        if self.sign == "," and following.kind == "letters" and following.text not in names:
            after = self.symbols[self.index + 2].text
            return (after in (",", ":") or after in RELATIONS) and self.skip(",")
        return self.next.kind == "letters" and self.next.text not in names and following.text in ",:∈"

    def type_follows(self) -> bool:
        return self.symbols[self.index + 1].text in NUMBER_SETS

    def bound(self) -> Term:
        """No product, so that the body may follow without a comma."""
        return app("neg", self.power()) if self.skip("-") else self.power()

    def named(self) -> Term:
        start = self.index
        name = self.variable()
        term: Term = Var(name, span=self.since(start))
        if self.skip("_"):
            term = Call(term, (self.argument(),), type=INDEXED, span=self.since(start))
            if self.sign == "(" and self.symbols[self.index + 2].text in (")", ","):
                self.fail("this may be a product or a family of functions")
            return term
        if name[0] not in self.names.functions and name not in self.names.functions:
            return term
        while self.skip("'"):
            term = app("derivative", term)
        for opening, closing in ("()", "[]"):
            if self.skip("^", "{", "-", "1", "}", opening):
                return app("preimage", term, self.enclosed(closing))
        if self.sign == "[" and not self.next.spaced and self.skip("["):
            return app("image", term, self.enclosed("]"))
        is_applied = not self.ahead("(", "mod") and self.skip("(")
        return Call(term, tuple(self.items(")")[0]), span=self.since(start)) if is_applied else term

    def applied_name(self) -> Term:
        if self.next.text not in self.names.notation:
            self.fail(f"“{self.next.text}” is not a known name")
        start = self.index
        concept, arity = self.names.notation[self.take().text]
        if not arity:
            return App(concept, span=self.since(start))
        base = [self.argument()] if concept == "log" and self.skip("_") else []
        exponent = self.argument() if self.skip("^") else None
        if exponent == _MINUS_ONE:
            concept, exponent = _INVERSES.get(concept) or self.fail("this inverse is not known"), None
        args = self.arguments(arity)
        if not args and arity == 1 and not base and not exponent:
            return Bind("lambda", "x", UNKNOWN, app(concept, Var("x")))
        while concept.startswith("`") and len(args) < arity and self.skip("("):
            args += self.items(")")[0]
        if concept in _FOLDED and len(args) > 2:
            args = [args[0], reduce(lambda right, left: app(concept, left, right), reversed(args[1:]))]
        if len(args) != arity:
            raise Unreadable(f"this takes {arity} argument{'s' * (arity > 1)}", self.since(start))
        term = App("logb" if base else concept, (*base, *args), span=self.since(start))
        return app("pow", term, exponent) if exponent else term

    def arguments(self, arity: int) -> list[Term]:
        if self.skip("(") or (arity > 1 and (self.skip("⦃") or self.skip("{"))):
            return self.items(")⦄}")[0]
        if self.next.kind == "sign" and self.sign not in _OPENERS and self.sign != "|":
            return []
        braced, term = self.sign == "{", self.power()
        while not braced and self.factor_follows() and (self.next.kind == "letters" or self.sign == "π"):
            if self.next.text in self.names.notation:
                break
            term = app("mul", term, self.power())
        if self.sign == "/" and self.symbols[self.index + 1].kind == "number":
            self.fail("it is unclear what is divided; add parentheses")
        return [term]

    def bracketed(self, pair: str, found: Sequence[Term]) -> Term:
        if len(found) == 1 and pair == "[]":
            return found[0]
        if len(found) == 2 and any(App("infinity") in subterms(end) for end in found):
            x = Var(fresh_name("xt", free_names(App("tuple", tuple(found)))))
            sides = zip(pair, found, [(found[0], x), (x, found[1])], strict=True)
            bounds = [
                App("le" if b in "[]" else "lt", args)
                for b, end, args in sides
                if App("infinity") not in subterms(end)
            ]
            return Bind("set", x.name, UNKNOWN, joined("and", bounds)) if bounds else REAL
        if len(found) == 2 and pair in _INTERVALS:
            return App(_INTERVALS[pair], tuple(found))
        return super().bracketed(pair, found)


def _sealed(term: Term) -> Term:
    return replace(term, span=None) if concept_of(term) in ("mul", "mod") else term


def _associated(term: Term) -> Term:
    """`a · 2x` is `a * 2 * x`, as a prover's user would write it."""
    match term:
        case App("mul", (left, App("mul", (middle, right), span=Span()))):
            return app("mul", _associated(app("mul", left, middle)), right)
    return term


def _is_numeric_fraction(term: Term) -> bool:
    return isinstance(term, App) and term.concept == "div" and all(isinstance(arg, Num) for arg in term.args)


def _is_complement(base: Term, exponent: Term) -> bool:
    return exponent == Var("c") and "".join(free_names(base)).isupper()


def _indexed(term: Term) -> bool:
    return isinstance(term, Call) or (isinstance(term, App) and term.concept == "insert")
