"""Formulas in plain Unicode, as a mathematician writes them."""

import re
from collections.abc import Container, Mapping, Sequence

from formalist.lexicon.concepts import Concept
from formalist.lexicon.legend import slots
from formalist.lexicon.signs import SIGNS
from formalist.prose.writer.ascriptions import ASCRIBED
from formalist.prose.writer.formulas import Formulas, Level, Written, elements
from formalist.statement.terms import App, Bind, Call, Const, Num, Term, Var, free_names
from formalist.statement.types import NUMBERS

_VARIABLE = re.compile(r"[^\W\d_]s?[₀-₉]*'*")
_RAISED = dict(zip("0123456789nkmij", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵏᵐⁱʲ", strict=True))
_INTERVALS = {"closed_interval": "[]", "left_open_interval": "(]", "right_open_interval": "[)"}


class NotPlain(Exception):
    """Words or code must say it."""


class Plain(Formulas):
    times, over, modulo = " · ", "/", "mod"

    def __init__(self, concepts: Mapping[str, Concept], taken: Container[str]) -> None:
        super().__init__(concepts)
        self._taken = taken

    def written(self, term: Term) -> Written:
        match term:
            case App(
                "mul", (Num(digits), (Var() as letter) | App("pow", (Var() as letter, _)) as factor)
            ) if len(letter.name) == 1:
                return digits + self.text(factor), Level.PRODUCT
            case App("mul", (App("mul", (Num(digits), first)), second)):
                factors = (self.text(factor, Level.APPLICATION) for factor in (first, second))
                return self.times.join([digits, *factors]), Level.PRODUCT
            case App("member", (element, App("open_interval", ends))):
                return f"{self.text(element, Level.LOOSE)} ∈ ({self.listed(ends)})", Level.RELATION
            case App("cons") if elements(term, "cons", "nil"):
                raise NotPlain  # `[a, b]` is an interval here.
        return super().written(term)

    def particular(self, term: Term) -> Written:
        match term:
            case Var(name, type=App("function")) if "'" in name:
                raise NotPlain  # It would be a derivative.
            case Var(name) if _VARIABLE.fullmatch(name):
                return name, Level.ATOM
            case Call(Var() | App("compose" | "derivative") as function, args):
                head = self.text(function, Level.ATOM)
                if not head.startswith("deriv"):
                    return f"{head}({self.listed(args)})", Level.ATOM
            case Bind("lambda", name, _, body):
                return f"{self.text(Var(name))} ↦ {self.text(body, Level.LOOSE)}", Level.BINDER
            case Bind("set", name, domain, body) if domain in NUMBERS:
                return f"{{{self.text(Var(name))} ∈ {self.text(domain)} | {self.text(body)}}}", Level.ATOM
            case App():
                return self._application(term)
            case Const(name, args) if written := self._in_own_notation(name, args):
                return written
        raise NotPlain

    def _in_own_notation(self, constant: str, args: Sequence[Term]) -> Written | None:
        """As a project's definition says that it is written, unless a variable hides the letter."""
        own = (text for each in self.concepts.values() if each.constant == constant for text in each.notation)
        template = next((text for text in own if slots(text) and len(slots(text)) == len(args)), None)
        if template is None or template in SIGNS or "\\" in template or template[0] in self._taken:
            return None
        is_infix = bool(re.match(r"#\d .* #\d", template))
        if is_infix and template.endswith(")"):
            template = "({}){}".format(*template.rsplit(" ", 1))

        def argument(slot: re.Match[str]) -> str:
            value, before = args[int(slot[1]) - 1], template[: slot.start()]
            if before.endswith("_"):
                return text if len(text := self.text(value)) == 1 else f"{{{text}}}"
            is_enclosed = before.endswith(("(", "[", "{", ", ", "⟨", "‖"))
            return self.text(value, Level.LOOSE if is_enclosed else Level.ATOM)

        text = re.sub(r"#(\d)", argument, template)
        return text, Level.LOOSE if is_infix and template[0] == "#" else Level.ATOM

    def _application(self, term: App) -> Written:
        match term:
            case App("pow", (base, exponent)):
                return self.text(base, Level.ATOM) + self._raised(exponent), Level.APPLICATION
            case App("factorial", (value,)):
                return self.text(value, Level.ATOM) + "!", Level.APPLICATION
            case App("sqrt", (value,)):
                return "√" + self._argument(value), Level.APPLICATION
            case App("complement", (value,)) if "".join(free_names(value)).isupper():
                return self.text(value, Level.ATOM) + "ᶜ", Level.APPLICATION
            case App("derivative", (Var("f" | "g" | "h" as name),)) if f"{name}'" not in self._taken:
                return name + "'", Level.ATOM
            case App("logb", (base, value)):
                return f"log_{{{self.text(base)}}}({self.text(value)})", Level.ATOM
            case App(concept, ends) if concept in _INTERVALS:
                return self.listed(ends).join(_INTERVALS[concept]), Level.ATOM
            case App("sum" | "product" as concept, (indices, Bind("lambda", index, _, body))):
                sign = "∑" if concept == "sum" else "∏"
                return f"{sign}{self._range(Var(index), indices)} {self._body(body)}", Level.LOOSE
            case App("integral", (lower, upper, Bind("lambda", name, _, body))) if len(name) == 1:
                return (
                    f"∫_{{{self.text(lower)}}}^{{{self.text(upper)}}} {self._body(body)} d{name}",
                    Level.LOOSE,
                )
        names = [name for name in self.names(term.concept) if name.isalpha()]
        if not names or not term.args:
            raise NotPlain
        return f"{names[0]}({self.listed(term.args)})", Level.ATOM

    def _raised(self, exponent: Term) -> str:
        text = self._argument(exponent)
        if all(character in _RAISED for character in text):
            return "".join(map(_RAISED.__getitem__, text))
        return f"^{text}"

    def _argument(self, term: Term) -> str:
        text, is_ascribed = self.text(term), isinstance(term, App) and term.concept == ASCRIBED
        return text if len(text) == 1 or text.isdecimal() or is_ascribed else f"({text})"

    def _range(self, index: Var, indices: Term) -> str:
        match indices:
            case App("below", (count,)):
                return f"_{{{self.text(App('lt', (index, count)))}}}"
            case App("from_to", (first, last)) if self.text(first) != "0":
                return f"_{{{self.text(first, Level.LOOSE)} ≤ {self.text(App('le', (index, last)))}}}"
            case App("divisors", (number,)):
                return f"_{{{self.text(App('divides', (index, number)))}}}"
        raise NotPlain

    def _body(self, term: Term) -> str:
        """After a space, a numeral or the letter a would end the formula."""
        text = self.text(term, Level.APPLICATION)
        return f"({text})" if re.match(r"[\daA|]", text) else text
