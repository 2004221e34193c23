"""A typed term as Agda, in the module's own notation where it has one and else in the library's.

∀ (m n : ℕ) → m ≤ n → m < n + 1
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from string import Formatter

from formalist.lexicon.concepts import APPLICATION, Lexicon, Library, Spelling
from formalist.provers.agda.deciding import computed
from formalist.provers.agda.divisors import NONZERO, is_nonzero_numeral, with_side_conditions
from formalist.provers.agda.notation import Notation, application
from formalist.provers.agda.phrases import INSTANCE_SIDE_CONDITIONS, PHRASES, marked
from formalist.provers.agda.proposition import AS_TYPE, INSTANCE, LET, names_in
from formalist.provers.protocols import Inexpressible
from formalist.provers.spelling import Printed, fill
from formalist.provers.unfolding import extensional, kind_of, part_of, unfold, written_out
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    app,
    fresh_name,
    substitute,
    subterms,
)
from formalist.statement.types import INT, NAT, RAT, TYPE

_LIBRARIES = {"agda_stdlib": "Agda's standard library", "agda": "Agda without its standard library"}
_NUMBERS = {"nat": "natural", "int": "integer", "rat": "rational", "real": "real", "complex": "complex"}
_USE_EQUALITY = frozenset({"ne", "injective"})
_COMPARE_PARTS = frozenset({"eq", "list_member", "no_duplicates", "permutation"})
_LONGEST_UNARY = 5


class Printer:
    def __init__(
        self, lexicon: Lexicon, library: Library, notation: Notation, exists: Callable[[str], bool]
    ) -> None:
        self._lexicon, self._library, self._notation, self._exists = lexicon, library, notation, exists
        self._taken: set[str] = set()
        self._witnesses: dict[Term, str] = {}
        """The name of each divisor's side condition. An instance needs none."""

    def signature(self, term: Term) -> list[str]:
        """The parts of the statement between its outermost arrows."""
        self._taken = names_in(term)
        for part in subterms(term):
            for type_ in subterms(self._notation.own_type(part.type or part)):
                if kind_of(type_) in ("real", "complex"):
                    raise Inexpressible(f"{_LIBRARIES[self._library]} has no {kind_of(type_)} numbers.")
        term = with_side_conditions(
            term, lambda division: not self._own(division) and self._kind(division) != ""
        )
        return self._arrows(term, is_outermost=True)

    def text(self, term: Term) -> str:
        """One clause, to show. Its divisors are taken to be nonzero."""
        self._taken = names_in(term)
        self._witnesses = dict.fromkeys(subterms(term), "")
        return self._print(term).text

    def _print(self, term: Term) -> Printed:
        match term:
            case Var(name):
                return Printed(name)
            case Verbatim(text):
                return Printed(text, 0) if re.search(r"\s", text) else Printed(text)
            case Num():
                return self._numeral(term)
            case Cast():
                return self._cast(term)
            case Const(name, args):
                return self._notation.apply(name, self._each(args))
            case Call(function, args):
                return application(self._print(function), self._each(args))
            case Bind("forall") | App("implies") if not self._notation.judgment:
                return Printed(" → ".join(self._arrows(term)), 0)
            case Bind():
                return self._binder(term)
        assert isinstance(term, App)
        return self._concept(term)

    def _each(self, terms: Sequence[Term]) -> list[Printed]:
        return [self._print(term) for term in terms]

    def _arrows(self, term: Term, is_outermost: bool = False) -> list[str]:
        judgment = self._notation.judgment
        parts, witnesses = [], dict(self._witnesses)

        def proposition(term: Term) -> Printed:
            match term:
                case App(concept, (type_,)) if concept == AS_TYPE:
                    return self._print(type_)
                case Verbatim(text) if judgment and judgment.name.strip("_") in text.split():
                    return self._print(term)
            return self._print(Const(judgment.name, (term,)) if judgment else term)

        while True:
            variables = []
            while isinstance(term, Bind) and term.binder == "forall":
                variables.append(term)
                term = term.body
            if variables:
                parts.append(self._quantified(variables, is_outermost))
            match term:
                case App("implies", (App(concept, (divisor,)), term)) if concept == NONZERO:
                    parts.append(self._side_condition(divisor))
                case App("implies", (App(concept, (instance,)), term)) if concept == INSTANCE:
                    parts.append(f"{{{{_ : {self._print(instance).text}}}}}")
                case App("implies", (App(concept, (Var(name), value)), term)) if concept == LET:
                    parts.append(f"(let {name} = {self._print(value).text})")
                case App("implies", (premise, term)):
                    parts.append(proposition(premise).at(1))
                case _:
                    parts.append(proposition(term).text)
                    self._witnesses = witnesses
                    return parts

    def _quantified(self, variables: list[Bind], is_outermost: bool) -> str:
        groups = []
        for domain, group in groupby(variables, key=lambda variable: variable.domain):
            binding = f"{' '.join(variable.name for variable in group)} : {self._print(domain).text}"
            groups.append(f"{{{binding}}}" if domain == TYPE and is_outermost else f"({binding})")
        return f"∀ {' '.join(groups)}"

    def _side_condition(self, divisor: Term) -> str:
        condition = self._concept(app(NONZERO, divisor)).text
        if self._exists(INSTANCE_SIDE_CONDITIONS):
            self._witnesses[divisor] = ""
            return f".{{{{_ : {condition}}}}}"
        name = self._witnesses[divisor] = self._fresh(
            [f"{divisor.name if isinstance(divisor, Var) else 'd'}≢0"]
        )
        return f"({name} : {condition})"

    def _binder(self, term: Bind) -> Printed:
        domain = self._print(term.domain)
        if own := self._notation.quantifier(term.binder):
            if len(own.parameters) == 1:
                return self._notation.apply(own.name, [self._lambda(term, domain)])
            match self._notation.own_type(term.domain):
                case Const(_, (code,)) if own.parameters[0].type != TYPE:
                    domain = self._print(code)
            return self._notation.apply(own.name, [domain, self._lambda(term)])
        if term.binder in ("lambda", "set"):
            return self._lambda(term, domain)
        is_plain = term.binder == "exists" or not self._has_own_equality(term.domain)
        if is_plain and (spelling := self._spelling(term.binder, "")):
            return fill(marked(spelling), [domain, self._print(term.body)], {"name": Printed(term.name)})
        if term.binder != "exists_unique":
            raise self._lacking(term.binder)
        one, other = Var(term.name, type=term.domain), Var(self._fresh("yz"), type=term.domain)
        same = app("implies", substitute(term.body, {one.name: other}), app("eq", other, one))
        unique = app("and", term.body, Bind("forall", other.name, term.domain, same))
        return self._binder(Bind("exists", term.name, term.domain, unique))

    def _lambda(self, term: Bind, domain: Printed | None = None) -> Printed:
        binding = f"({term.name} : {domain.text})" if domain else term.name
        return Printed(f"λ {binding} → {self._print(term.body).text}", 0)

    def _concept(self, term: App) -> Printed:
        entry = self._lexicon.concepts.get(term.concept)
        if entry and entry.constant:
            return self._print(Const(entry.constant, term.args))
        if term.concept in _NUMBERS and (own_type := self._notation.own_type(term)) != term:
            return self._print(own_type)
        if simpler := extensional(term) or computed(term):
            return self._print(simpler)
        if own := self._own(term):
            return self._notation.apply(own, self._each(term.args))
        carrier = self._notation.carrier
        if term.concept in _COMPARE_PARTS and carrier and carrier in subterms(term.args[0].type or TYPE):
            raise Inexpressible("The library would compare these by ≡, not by this module's ≈.")
        is_bypassed = term.concept in _USE_EQUALITY and self._has_own_equality(term.args[0].type)
        is_bypassed |= term.concept in ("gt", "ge", "iff") and bool(self._own(unfold(term)))
        spelling = None if is_bypassed else self._spelling(term.concept, self._kind(term))
        if spelling and not (spelling.precedence == APPLICATION and written_out(term)):
            if term.concept in ("div", "mod"):
                return self._division(term, spelling)
            return self._fill(spelling, self._each(term.args))
        if simpler := unfold(term):
            return self._print(simpler)
        raise self._lacking(term.concept, term.args[0].type if term.args else None)

    def _own(self, term: Term | None) -> str | None:
        own = self._notation.operator(term.concept, term.args, term.type) if isinstance(term, App) else None
        return own.name if own else None

    def _has_own_equality(self, type_: Term | None) -> bool:
        types = subterms(type_) if type_ else ()
        return any(self._own(app("eq", Var("x", type=each), Var("y", type=each))) for each in types)

    def _kind(self, term: App) -> str:
        """The type that chooses among spellings: the first argument's, or that of the numbers in it."""
        type_ = term.args[0].type if term.args else None
        if term.concept in (
            "sum",
            "product",
            "list_sum",
            "list_product",
            "sorted",
            "first_entry",
            "list_max",
        ):
            type_ = term.type or part_of(type_)
        elif term.concept == "member":
            type_ = term.args[1].type
        elif term.concept == "pow" and term.args[1].type != NAT:
            return ""
        normal = self._notation.normal(type_)
        return kind_of(normal) if kind_of(type_) in ("", kind_of(normal)) else ""

    def _spelling(self, concept: str, kind: str) -> Spelling | None:
        entry = self._lexicon.concepts.get(concept)
        spellings = [
            *(entry.spellings([self._library]) if entry else ()),
            *PHRASES[self._library].get(concept, ()),
        ]
        fitting = (each for each in spellings if not each.on or kind in each.on)
        return next((each for each in fitting if all(map(self._exists, each.needs))), None)

    def _fill(self, spelling: Spelling, args: Sequence[Printed]) -> Printed:
        slots = {slot for _, slot, _, _ in Formatter().parse(spelling.text) if slot and not slot.isdigit()}
        return fill(marked(spelling), args, {slot: Printed(self._fresh([slot])) for slot in sorted(slots)})

    def _phrase(self, name: str, *args: Printed) -> Printed:
        if spelling := self._spelling(name, ""):
            return self._fill(spelling, args)
        raise self._lacking("rational numbers")

    def _division(self, term: App, spelling: Spelling) -> Printed:
        match term.args:
            case (Cast() | Num() as top, Num(digits)) if (
                term.type == RAT and digits.isdecimal() and int(digits)
            ):
                if isinstance(top, Cast) or top.digits.isdecimal():
                    whole = top.value if isinstance(top, Cast) else Num(top.digits, type=NAT)
                    return self._phrase("fraction", self._integer(whole), Printed(digits))
        witness = "" if is_nonzero_numeral(term.args[1]) else self._witnesses.get(term.args[1])
        if witness is None:
            raise Inexpressible(
                "Agda's standard library divides only by a number that is known to be nonzero. "
                "Say that the divisor is."
            )
        quotient = self._fill(spelling, self._each(term.args))
        if witness:
            quotient = Printed(f"({quotient.text}) {{{witness}}}", APPLICATION)
        # The library's remainder of two integers is a natural number.
        return (
            self._phrase("as_int", quotient)
            if (term.concept, self._kind(term)) == ("mod", "int")
            else quotient
        )

    def _numeral(self, term: Num) -> Printed:
        normal = self._notation.normal(term.type)
        if normal in (INT, RAT):
            if spelling := self._spelling(f"{kind_of(normal)} {term.digits}", ""):
                return self._fill(spelling, [])
            value = Fraction(term.digits)
            top = self._phrase("as_int", Printed(str(value.numerator)))
            return top if normal == INT else self._phrase("fraction", top, Printed(str(value.denominator)))
        if normal == self._notation.normal(self._notation.literal) or not term.digits.isdecimal():
            return Printed(term.digits)
        number, previous = int(term.digits), Num(str(int(term.digits) - 1), type=term.type)
        ways = [App("zero" if number == 0 else "one", type=term.type)] if number < 2 else []
        if 0 < number <= _LONGEST_UNARY:
            ways.append(App("successor", (previous,), type=term.type))
        if 1 < number <= _LONGEST_UNARY and self._own(App("one", type=term.type)):
            ways.append(App("add", (previous, Num("1", type=term.type)), type=term.type))
        return next((self._print(way) for way in ways if self._own(way)), Printed(term.digits))

    def _cast(self, term: Cast) -> Printed:
        source, target = self._notation.normal(term.value.type), self._notation.normal(term.type)
        if source == target:
            return self._print(term.value)
        if source not in (NAT, INT) or target not in (INT, RAT):
            raise Inexpressible(
                f"The statement needs {_NUMBERS.get(kind_of(term.type), 'other')} numbers, and this module "
                "has no way to carry its own numbers there."
            )
        whole = self._integer(term.value)
        return whole if target == INT else self._phrase("fraction", whole, Printed("1"))

    def _integer(self, term: Term) -> Printed:
        printed = self._print(term)
        return self._phrase("as_int", printed) if self._notation.normal(term.type) == NAT else printed

    def _fresh(self, preferred: Sequence[str]) -> str:
        name = fresh_name(preferred, self._taken)
        self._taken.add(name)
        return name

    def _lacking(self, concept: str, type_: Term | None = None) -> Inexpressible:
        words = f"{_NUMBERS[concept]} numbers" if concept in _NUMBERS else concept.replace("_", " ")
        match type_ and self._notation.own_type(type_):
            case Const(name) | Var(name):
                return Inexpressible(f"Nothing in scope here means “{words}” for {name}.")
            case App(kind) if kind in _NUMBERS:
                words += f"” on these {_NUMBERS[kind]} numbers"
            case _:
                words += "”"
        return Inexpressible(f"{_LIBRARIES[self._library]} has no “{words}.")
