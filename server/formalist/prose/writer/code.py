"""Formulas as code, which can write every term."""

import re

from formalist.prose.writer.formulas import Formulas, Level, Written, elements
from formalist.statement.terms import App, Bind, Call, Cast, Const, Term, Var, Verbatim

_QUANTIFIERS = {"forall": "∀", "exists": "∃", "exists_unique": "∃!"}
_SLOT = re.compile(r"#(\d+)")


class Code(Formulas):
    times, over, modulo = " * ", " / ", "%"

    def quoted(self, term: Term) -> str:
        text = self.text(term)
        return f"`` {text} ``" if "`" in text else f"`{text}`"

    def written(self, term: Term) -> Written:
        if found := elements(term, "cons", "nil"):
            return f"[{self.listed(found)}]", Level.ATOM
        return super().written(term)

    def particular(self, term: Term) -> Written:
        match term:
            case Var(name):
                return name, Level.ATOM
            case Cast(value):
                return "↑" + self.text(value, Level.ATOM), Level.ATOM
            case Verbatim(text):
                return " ".join(text.split()), Level.ATOM if re.fullmatch(r"[\w.']+", text) else Level.BINDER
            case Const(name, args) if _SLOT.search(name):
                return self._notation(name, args)
            case Const(name, args):
                return self._applied(name, args)
            case Call(function, args):
                return self._applied(self.text(function, Level.ATOM), args)
            case Bind("lambda", name, _, body):
                return f"fun {name} ↦ {self.text(body)}", Level.BINDER
            case Bind("set", name, domain, body):
                return f"{{{name} : {self.text(domain)} | {self.text(body)}}}", Level.ATOM
            case Bind(binder, name, domain, body):
                type = self.text(domain, Level.CONNECTIVE)
                return f"{_QUANTIFIERS[binder]} {name} : {type}, {self.text(body)}", Level.BINDER
            case App("pow", (base, exponent)):
                return f"{self.text(base, Level.ATOM)} ^ {self.text(exponent, Level.ATOM)}", Level.PRODUCT
            case App("sum" | "product" as concept, (indices, Bind("lambda", index, _, body))):
                sign, over = "∑" if concept == "sum" else "∏", self.text(indices, Level.LOOSE)
                return f"{sign} {index} ∈ {over}, {self.text(body, Level.PRODUCT)}", Level.LOOSE
            case App("congruent", (left, right, modulus)):
                sides = f"{self.text(left, Level.SUM)} ≡ {self.text(right, Level.SUM)}"
                return f"{sides} [MOD {self.text(modulus)}]", Level.RELATION
            case App(concept, args):
                is_type = concept in self.concepts and self.concepts[concept].gives == "type"
                name = concept.capitalize() if is_type else next(iter(self.names(concept)), concept)
                return self._applied(name, args)
        raise TypeError(f"{term!r} is no term of a statement")

    def _notation(self, template: str, args: tuple[Term, ...]) -> Written:
        """A constant that the prover writes in its own way has a template for a name: `#1[#2]`."""

        def argument(slot: re.Match[str]) -> str:
            before, after = template[: slot.start()].rstrip(), template[slot.end() :]
            enclosed = re.search(r"[\w(\[{⟨,]$", before) and re.match(r"[)\]}⟩,]| [a-z]", after)
            level = Level.BINDER if enclosed else Level.ATOM if after[:1] in (".", "[") else Level.APPLICATION
            return self.text(args[int(slot[1]) - 1], level) if int(slot[1]) <= len(args) else "_"

        level = Level.ATOM if " " not in template else Level.BINDER if template[0].isalpha() else Level.LOOSE
        return _SLOT.sub(argument, template), level

    def _applied(self, head: str, args: tuple[Term, ...]) -> Written:
        texts = (self.text(arg, Level.ATOM) for arg in args)
        bracketed = (f"({text})" if text.startswith("|") else text for text in texts)
        return " ".join([head, *bracketed]), Level.APPLICATION if args else Level.ATOM
