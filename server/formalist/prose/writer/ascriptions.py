"""Making types and truncation visible: the inverse of the reader's inference and casting.

Casts go, truncated subtraction becomes `monus` and rounding division `quotient`. Where neither a value nor
its surroundings show its type, it is ascribed: `(m - n : ℤ)` is computed in ℤ.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from formalist.lexicon.concepts import Concept
from formalist.lexicon.signatures import parse_type
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Num,
    Term,
    Var,
    children,
    free_names,
    map_children,
)
from formalist.statement.types import INT, NAT, NUMBERS, RAT, REAL

ASCRIBED = "ascribed"
_ARITHMETIC = frozenset(["add", "sub", "mul", "div", "neg", "pow", "abs", "min", "max", "sum", "product"])


@dataclass(frozen=True, slots=True)
class Ascriptions:
    concepts: Mapping[str, Concept]

    def shown(self, term: Term, expected: bool = False) -> Term:
        """`expected` says that the surroundings give its type."""
        if term.type and not expected and not self._is_evident(term):
            return self._ascribed(term)
        match term := _exact(term):
            case Cast(value):
                return self._ascribed(value) if takes_any_type(value) else self.shown(value)
            case App("pow", (base, exponent)):
                plain = exponent.type == REAL and _is_fraction(exponent)
                return replace(term, args=(self.shown(base, True), self.shown(exponent, plain)))
            case App("sum" | "product", (indices, Bind() as summand)):
                summand = replace(summand, body=self.shown(summand.body, True))
                return replace(term, args=(self.shown(indices), summand))
            case App("modulus" | "complex_exp"):
                # Only a complex argument tells them from the real ones.
                return map_children(term, self.shown)
            case Bind("lambda", name, _, Cast(Var(result)) as body) if result == name:
                return replace(term, body=self.shown(body))
            case App(concept, args) if signature := self._signature(term):
                fixed = concept in _ARITHMETIC or (expected and concept not in ("mod", "quotient"))
                return replace(term, args=self._arguments(args, *signature, fixed))
            case App():
                return map_children(term, self.shown)
            case Bind(_, _, domain, body):
                return replace(term, domain=self.shown(domain, True), body=self.shown(body, True))
        head = term.function if isinstance(term, Call) else None
        return map_children(term, lambda child: self.shown(child, child is not head))

    def _ascribed(self, term: Term) -> Term:
        inner = self.shown(term, True)
        return App(ASCRIBED, (inner, self.shown(term.type, True)), type=term.type) if term.type else inner

    def _signature(self, term: App) -> tuple[list[Term], Term] | None:
        concept = self.concepts.get("mod" if term.concept == "quotient" else term.concept)
        if concept is None or len(concept.takes) != len(term.args):
            return None
        return [parse_type(text) for text in concept.takes], parse_type(concept.gives)

    def _arguments(
        self, args: Sequence[Term], parameters: Sequence[Term], result: Term, fixed: bool
    ) -> tuple[Term, ...]:
        told = self._told(args, parameters, result) | set(free_names(result) if fixed else ())
        shown = list(args)
        for index in sorted(range(len(args)), key=lambda index: not children(parameters[index])):
            variables = set(free_names(parameters[index]))
            shown[index] = self.shown(args[index], variables <= told)
            told |= variables
        return tuple(shown)

    def _told(self, args: Sequence[Term], parameters: Sequence[Term], result: Term) -> set[str]:
        """The type variables that arguments settle. A number fits many containers, so it settles few."""
        operator = len(set(parameters)) == 1 and not children(result)
        return {
            name
            for arg, parameter in zip(args, parameters, strict=True)
            if (operator or arg.type not in NUMBERS or _settles(arg, parameter)) and self._is_evident(arg)
            for name in free_names(parameter)
        }

    def _is_evident(self, term: Term) -> bool:
        match term := _exact(term):
            case Num(digits):
                return term.type == (NAT if digits.isdigit() else RAT)
            case Cast() | Bind("lambda"):
                return False
            case App("neg", (Num(),)) if term.type == INT:
                return True
            case App("pow", (base, _)):
                return self._is_evident(base)
            case App("sum" | "product", (_, summand)):
                return self._is_evident(summand.body if isinstance(summand, Bind) else summand)
            case App("mod" | "quotient"):
                return True
            case App(_, args) if signature := self._signature(term):
                return set(free_names(signature[1])) <= self._told(args, *signature)
        return True


def _exact(term: Term) -> Term:
    match term:
        case App("sub") if term.type == NAT:
            return replace(term, concept="monus")
        case App("div") if term.type in (NAT, INT):
            return replace(term, concept="quotient")
    return term


def takes_any_type(term: Term) -> bool:
    """Inside a wider formula, it would be computed at the wider type."""
    term = _exact(term)
    return isinstance(term, Num | Cast) or (isinstance(term, App) and term.concept in _ARITHMETIC)


def _settles(number: Term, parameter: Term) -> bool:
    return number.type == REAL or (parameter in (Var("A"), Var("B")) and isinstance(number, Var))


def _is_fraction(term: Term) -> bool:
    return isinstance(term, App) and term.concept == "div"
