"""Typing what a definition says of its parameters."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from formalist.lexicon.concepts import Lexicon
from formalist.prose.definitions.conventions import Conventions, kind_of_type
from formalist.prose.elaboration.foresight import is_image
from formalist.prose.elaboration.statements import elaborate, typing_notes
from formalist.prose.formula.definitions import letters
from formalist.prose.meaning.discourse import SELF
from formalist.prose.meaning.scope import TRUE, conjunction
from formalist.prose.readings import Reading, Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    substitute,
    subterms,
)
from formalist.statement.tree import Variable
from formalist.statement.types import INT, NAT, NUMBERS, REAL, TYPE, UNKNOWN, list_of

_COUNTING, _MEASURING = frozenset("nmk"), frozenset("xyztrεδ")
_COLLECTING, _CARRIERS = frozenset("ABSTXY"), frozenset("XY")
_KINDS = dict.fromkeys("fgh", "function") | dict.fromkeys("AB", "set") | dict.fromkeys("RS", "relation")


class UnknownWords(Unreadable):
    """`words` are the words and symbols that nothing defines."""

    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Typed:
    parameters: tuple[Variable, ...]
    conditions: tuple[Term, ...]
    claim: Term
    reading: Reading


@dataclass(frozen=True, slots=True)
class Typer:
    lexicon: Lexicon
    conventions: Conventions

    def settled(
        self, names: Sequence[str], conditions: Sequence[Term], claim: Term, types: Mapping[str, Term]
    ) -> Typed:
        """Types that the prose leaves open follow the text's conventions, as far as they can."""
        given = set(types)
        typed, types = self._first_typed(names, conditions, claim, types)
        self._refuse_terms_as_products(claim, typed)
        self._refuse_foreign_numbers(typed)
        # Numbers come last, since they follow the lists and functions beside them.
        for place in sorted(range(len(names)), key=lambda place: typed.parameters[place].type in NUMBERS):
            name, parameter = names[place], typed.parameters[place]
            if parameter.name in typed.reading.unstated and name not in types:
                for type in self._preferred(name, parameter.type, typed):
                    with suppress(Unreadable):
                        typed = self.typed(names, conditions, claim, {**types, name: type})
                        types = {**types, name: type}
                        break
        numbers = {part for each in typed.parameters for part in subterms(each.type) if part in NUMBERS}
        inner = (part for each in (*typed.conditions, typed.claim) for part in subterms(each))
        # Beside whole numbers alone, "for all a and b" does not range over the reals.
        reals = [
            part for part in inner if isinstance(part, Bind) and part.domain == REAL and not is_image(part)
        ]
        loose = {part.name for part in reals} & typed.reading.unstated
        witnesses = loose & _COUNTING & {part.name for part in reals if part.binder == "exists"}
        is_whole = numbers and numbers <= {NAT, INT}
        if loose := loose - set("εδ") if is_whole else loose & {"n", *witnesses}:
            with suppress(Unreadable):
                whole = dict.fromkeys(loose, INT if INT in numbers else NAT)
                whole |= dict.fromkeys(() if is_whole else witnesses, INT)
                typed, types = self.typed(names, conditions, claim, {**whole, **types}), {**whole, **types}
        shown = {name: each.name for name, each in zip(names, typed.parameters, strict=True)}
        chosen = (
            (shown.get(name, name), type)
            for name, type in types.items()
            if name not in given and name != SELF.name
        )
        taken = typing_notes(chosen, self.lexicon)
        return replace(typed, reading=replace(typed.reading, notes=(*taken, *typed.reading.notes)))

    def _refuse_foreign_numbers(self, typed: Typed) -> None:
        """In a text about matrices, the A of `A² = 0` is hardly a number."""
        loose = typed.reading.unstated - {*_COUNTING, *self.conventions.stated, SELF.name}
        guessed = [each.name for each in typed.parameters if each.type == REAL and each.name in loose]
        if guessed and self.conventions.foreign:
            raise Unreadable(f"the text speaks of {self.conventions.foreign}; say what {guessed[0]} is")

    def _refuse_terms_as_products(self, claim: Term, typed: Typed) -> None:
        """In a text about sequences, `a(n + 1)` is hardly a product."""
        if "sequence" not in {*self.conventions.stated, *self.conventions.usual}:
            return
        guessed = typed.reading.unstated & set("abuv")
        for part in subterms(claim):
            match part:
                case App("mul", (Var(name), App("add" | "sub") as index), span=Span() as span):
                    if name in guessed and not _COUNTING.isdisjoint(free_names(index)):
                        raise Unreadable(
                            f"this may be a product or a term of {name}; say what {name} is", span
                        )

    def _first_typed(
        self, names: Sequence[str], conditions: Sequence[Term], claim: Term, types: Mapping[str, Term]
    ) -> tuple[Typed, Mapping[str, Term]]:
        """`-A` or `f + g` has no type, or the wrong one, until its letters have theirs."""
        stated, usual = self.conventions.stated, self.conventions.usual
        unsaid = [name for name in names if name not in {*types, *map(declared_by, conditions)}]
        lettered = {name: stated[name] for name in unsaid if stated.get(name, NAT) not in NUMBERS}
        lettered |= {name: stated["set"] for name in unsaid if name in "AB" and "set" in stated}
        types = {**lettered, **types}
        try:
            return self.typed(names, conditions, claim, types), types
        except Unreadable:
            mapped = {children(part)[1] for part in subterms(claim) if concept_of(part) == "map"}
            kinds = {name: "list" if Var(name) in mapped else _KINDS.get(name, "") for name in unsaid}
            kinds |= {
                name: "list" for name in names if app("is_a", Var(name), list_of(UNKNOWN)) in conditions
            }
            known = {name: stated.get(kind) or usual.get(kind) for name, kind in kinds.items()}
            if (guessed := {name: type for name, type in known.items() if type} | dict(types)) == types:
                raise
            return self.typed(names, conditions, claim, guessed), guessed

    def _preferred(self, name: str, inferred: Term, typed: Typed) -> Iterator[Term]:
        kind, stated, usual = kind_of_type(inferred), self.conventions.stated, self.conventions.usual
        is_general = any(isinstance(part, Var) for part in subterms(inferred))
        if kind == "number" and name in stated:
            yield stated[name]
        elif kind == "set" and "set" not in {*stated, *usual} and name not in _COLLECTING:
            # Lists have elements too.
            yield from filter(None, [stated.get("list"), usual.get("list")])
        elif kind != "number":
            functions = stated.get("function") if kind == "sequence" and name not in "abuvx" else None
            sequences = stated.get("sequence") or usual.get("sequence")
            yield from filter(None, [sequences] * (kind == "function" and name in "abuv"))
            yield from filter(None, [stated.get(kind), functions, None if is_general else usual.get(kind)])
            if kind == "function" and "function" not in {*stated, *usual}:
                # Beside a function on ℕ, so is one whose domain nothing tells.
                yield from (each.type for each in typed.parameters if _is_given_sequence(each))
        elif inferred in (INT, REAL):
            own = (each.type for each in typed.parameters if children(each.type) and each.name != SELF.name)
            others = [part for type in own for part in subterms(type)]
            elements = {
                children(p.type)[0] for p in typed.parameters if concept_of(p.type) in ("set", "list")
            }
            if name not in _MEASURING:
                elements |= {children(p.type)[1] for p in typed.parameters if _is_given_sequence(p)}
            if inferred not in others and elements in ({NAT}, {INT}) and name not in "εδ":
                yield from elements
            elif inferred not in others and "number" in stated:
                yield stated["number"]
            elif inferred not in others and (name not in _MEASURING or inferred == INT):
                yield from [usual["number"]] if usual.get("number") in (NAT, INT) else []
                yield from [NAT] * (name in _COUNTING and inferred == REAL)
                yield from filter(None, [usual.get("whole number")])

    def typed(
        self, names: Sequence[str], conditions: Sequence[Term], claim: Term, types: Mapping[str, Term]
    ) -> Typed:
        """The `types` replace what the conditions declare."""
        kept = [each for each in conditions if declared_by(each) not in types]
        # An equivalence keeps the claim's own quantifiers and premises apart from the parameters'.
        term: Term = app("iff", TRUE, claim)
        term = app("implies", conjunction(kept), term) if kept else term
        term = reduce(lambda body, name: _for_all(name, body), reversed(names), term)
        term = self._with_carriers(term)
        reading = elaborate(term, self.lexicon, [Variable(name, type) for name, type in types.items()])
        variables = [each for each in reading.statement.variables if each.type != TYPE]
        if any(each.name in names for each in reading.statement.variables if each.type == TYPE):
            raise Unreadable("a whole type cannot be an argument here")
        if stray := [each.name for each in variables[: max(len(variables) - len(names), 0)]]:
            raise unknown(stray, term)
        premises = [each.term for each in reading.statement.premises if each not in reading.added]
        parameters = tuple(replace(each, in_scope=False) for each in variables)
        return Typed(parameters, tuple(premises), children(reading.statement.claim)[1], reading)

    def _with_carriers(self, term: Term) -> Term:
        """An X that is no argument, and only holds things, is the type that a text is about."""
        loose = (
            (_CARRIERS | self.conventions.carriers)
            .intersection(free_names(term))
            .difference(self.conventions.stated, letters(self.lexicon))
        )
        parts = list(subterms(term))
        holding = [children(part)[1] for part in parts if concept_of(part) in ("member", "subset")]
        carriers = (name for name in loose if parts.count(Var(name)) == holding.count(Var(name)))
        return substitute(term, {name: Var(name, type=TYPE) for name in carriers})


def _is_given_sequence(parameter: Variable) -> bool:
    return kind_of_type(parameter.type) == "sequence" and parameter.name != SELF.name


def _for_all(name: str, body: Term) -> Term:
    """Only a binder with a span is reported if its type is not stated."""
    use = next((part for part in subterms(body) if part == Var(name) and part.span), Var(name))
    return Bind("forall", name, UNKNOWN, body, span=use.span or Span(0, 0))


def declared_by(condition: Term) -> str | None:
    match condition:
        case App("is_a", (Var(name), _)):
            return name
    return None


def unknown(names: Sequence[str], term: Term) -> UnknownWords:
    spans = {part.name: part.span for part in subterms(term) if isinstance(part, Var) and part.span}
    problem = UnknownWords(
        f"nothing says what {' and '.join(names)} {'are' if names[1:] else 'is'}",
        *(spans[name] for name in names if name in spans),
    )
    problem.words = tuple(names)
    return problem
