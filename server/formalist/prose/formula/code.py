"""Formulas in backticks, where names are whole words and `f x` is an application."""

import re
from functools import reduce

from formalist.prose.formula.operators import Operators
from formalist.statement.terms import App, Bind, Call, Cast, Term, Var, app
from formalist.statement.types import UNKNOWN

_VARIABLE = re.compile(r"#\d|[^\W\d]s?[\d₀-₉']*")
_OPENERS = frozenset("([{⌊⌈πℕℤℚℝℂ∅")
_METHODS = {"sum": "List.sum", "prod": "List.prod", "re": "Re", "im": "Im"}
_TYPES = frozenset(["Nat", "Int", "Rat", "Real", "Complex", "Bool", "Prop", "Type"])
_CONTAINERS = frozenset(["Set", "List", "Finset"])


class Code(Operators):
    implications = ("⇒", "→")

    def whole(self) -> Term:
        """`a b : ℕ` declares each of its names."""
        if any(symbol.text == "≔" for symbol in self.symbols):
            self.fail("a named argument is the prover's own syntax")
        match term := super().whole():
            case Cast(Call(Var() as first, others), type=Term() as type):
                declarations: list[Term] = [App("is_a", (v, type), span=v.span) for v in (first, *others)]
                return reduce(lambda left, right: app("and", left, right), declarations)
            case Cast(Var() as variable, type=Term() as type):
                return App("is_a", (variable, type), span=variable.span)
        return term

    def variable(self) -> str:
        return self.take().text if self.next.kind == "letters" else self.fail()

    def factor(self) -> Term:
        base = self.application()
        return app("pow", base, self.signed()) if self.skip("^") else base

    def application(self) -> Term:
        if self.sign in ("∑", "∏"):
            concept, index = "sum" if self.take().text == "∑" else "product", self.variable()
            self.expect("∈", "in")
            indices = self.sum()
            self.expect(",")
            return app(concept, indices, Bind("lambda", index, UNKNOWN, self.product()))
        if self.skip("fun") or self.skip("λ"):
            name = self.variable()
            self.expect("↦", "⇒")
            return Bind("lambda", name, UNKNOWN, self.formula())
        head = self.argument()
        while self.argument_follows():
            head = _applied(head, self.argument())
        return self.saturated(head)

    def argument_follows(self) -> bool:
        if self.sign in ("|", "‖"):
            return self.sign != self.fence and self.next.spaced and not self.symbols[self.index + 1].spaced
        modulus = self.ahead("[", "MOD") or self.ahead("[", "ZMOD")
        return (self.next.kind != "sign" or self.sign in _OPENERS) and self.next.spaced and not modulus

    def argument(self) -> Term:
        if self.skip("√"):
            return app("sqrt", self.argument())
        term = self.name() if self.next.kind == "letters" else self.primary()
        while self.sign == "!" or (self.next.text.startswith(".") and self.next.kind == "letters"):
            suffix = self.take().text
            term = app("factorial", term) if suffix == "!" else self.methods(term, suffix.split(".")[1:])
        return term

    def name(self) -> Term:
        symbol = self.take()
        head, *methods = symbol.text.split(".")
        if symbol.text in self.names.notation and symbol.text not in self.names.variables:
            return App(self.names.notation[symbol.text][0], span=symbol.span)
        if symbol.text in _TYPES | _CONTAINERS:
            return App(symbol.text.lower(), span=symbol.span)
        if not (_VARIABLE.fullmatch(head) or head in self.names.variables):
            self.index -= 1
            self.fail(f"“{symbol.text}” is not a known name")
        return self.methods(Var(head, span=symbol.span), methods)

    def methods(self, term: Term, methods: list[str]) -> Term:
        for method in methods:
            names = (_METHODS.get(method, ""), f"List.{method}", f"Nat.{method}", f"Function.{method}")
            found = next((self.names.notation[n] for n in names if n in self.names.notation), None)
            if found is None or found[0] == "map":
                self.fail(f"“{method}” is not a known name")
            term = app(found[0], term)
        return term

    def saturated(self, term: Term) -> Term:
        if isinstance(term, App):
            arities = [arity for concept, arity in self.names.notation.values() if concept == term.concept]
            if arities and len(term.args) != arities[0]:
                self.fail(f"{term.concept} takes {arities[0]} arguments")
        return term


def _applied(head: Term, argument: Term) -> Term:
    if isinstance(head, App) and not (head.concept in ("compose", "derivative") and head.args):
        return App(head.concept, (*head.args, argument), span=head.span)
    if isinstance(head, Call):
        return Call(head.function, (*head.args, argument))
    return Call(head, (argument,))
