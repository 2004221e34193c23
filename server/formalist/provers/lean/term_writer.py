"""Printing a typed term so that Lean elaborates it to that very term, with few ascriptions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Formatter

from formalist.lexicon.concepts import APPLICATION, ATOM, Concept, Lexicon, Spelling
from formalist.provers.lean.identifiers import names_in
from formalist.provers.lean.phrases import LEADING, Phrase, Typing, applied, filled
from formalist.provers.lean.term_typing import (
    OPERATORS,
    dot_receivers,
    fixes,
    has_fragile_power,
    head_of,
    is_plain,
    is_told_elsewhere,
    least_typing,
    result_typing,
    tree_leaves,
    tree_operands,
    type_variables,
)
from formalist.provers.lean.verbatim import precedence_of
from formalist.provers.lean.vocabulary import Environment, candidates
from formalist.provers.protocols import Inexpressible
from formalist.statement.relations import COMPARISONS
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
    free_names,
    fresh_name,
    substitute,
)
from formalist.statement.types import NAT, NUMBERS

_BOUNDS = frozenset({"member", "list_member", "lt", "le", "gt", "ge"})
_LITERALS = {"cons": ("nil", "[{}]"), "insert": ("empty_set", "{{{}}}")}
_MATHLIB_TYPES = {
    "rat": "rational numbers",
    "real": "real numbers",
    "complex": "complex numbers",
    "set": "sets",
    "finset": "finite sets",
}


@dataclass(frozen=True, slots=True)
class Writer:
    lexicon: Lexicon
    environment: Environment
    renamed: Mapping[str, str]
    """The variables that Lean would not accept under their own names."""
    variables: frozenset[str]

    def name(self, variable: str) -> str:
        return self.renamed.get(variable, variable)

    def standalone(self, term: Term) -> str:
        return self._settled(term).text

    def phrase(self, term: Term, *, expected: bool = False) -> Phrase:
        """`expected` says that Lean knows the type of `term` when it comes to it."""
        match term:
            case Var(name):
                return Phrase(self.name(name))
            case Num(digits):
                return Phrase(digits, typing=Typing.OPEN)
            case Verbatim(text):
                return Phrase(text, precedence_of(text), Typing.OPEN)
            case Cast(value):
                inner = self._at_least(Typing.RIGID, value)
                return inner if expected else self._ascribed(inner, term)
            case Call(function, args):
                head = self._at_least(Typing.FIRM, function)
                printed = [self.phrase(arg, expected=True) for arg in args]
                typing = Typing.RIGID if isinstance(function, Var) else Typing.LATE
                return applied(head.at(APPLICATION), printed, typing)
            case Const(name, args):
                entries = (each for each in self.lexicon.concepts.values() if each.constant == name)
                return self._constant(name, args, next(entries, None))
            case Bind():
                return self._binding(term)
            case App():
                return self._concept(term, expected)
        raise TypeError(term)

    def _ascribed(self, phrase: Phrase, term: Term) -> Phrase:
        if term.type is None:
            return phrase
        return Phrase(f"({phrase.text} : {self.phrase(term.type).text})")

    def _at_least(self, typing: Typing, term: Term) -> Phrase:
        phrase = self.phrase(term)
        return phrase if phrase.typing >= typing else self._ascribed(phrase, term)

    def _settled(self, term: Term) -> Phrase:
        """Printed for a place that says nothing of its type."""
        return self._at_least(least_typing(term), term)

    def _concept(self, term: App, expected: bool) -> Phrase:
        match term:
            case App(concept, args) if concept in OPERATORS | COMPARISONS:
                return self._tree(term, expected)
            case App("not", (App("member" | "list_member") as membership,)):
                spelling = self._spellings(membership)[0]
                if spelling.text == "{1:51} ∈ {2:51}":
                    negated = spelling.model_copy(update={"text": spelling.text.replace("∈", "∉")})
                    return self._spelled(membership, [negated])
            case App(concept) if concept in _LITERALS and (literal := self._literal(term)):
                return literal
            case App(concept, args) if (entry := self.lexicon.concepts.get(concept)) and entry.constant:
                return self._constant(entry.constant, args, entry)
        return self._spelled(term, self._spellings(term))

    def _spellings(self, term: App) -> list[Spelling]:
        on = head_of(term.args[0].type) if term.args else ""
        if allowed := list(self.environment.allowed(self.lexicon, term.concept, on)):
            return allowed
        if term.concept in _MATHLIB_TYPES:
            raise Inexpressible(f"{_MATHLIB_TYPES[term.concept]} need Mathlib")
        for part in (*term.args, term):  # A missing type is the better reason, so let it raise first.
            if part.type:
                self.phrase(part.type)
        needs = (name for spelling in candidates(self.lexicon, term.concept, on) for name in spelling.needs)
        if missing := next((name for name in needs if name not in self.environment.constants), None):
            raise Inexpressible(f"this needs `{missing}` from Mathlib, which is not imported here")
        raise Inexpressible(f"no Lean spelling of “{term.concept.replace('_', ' ')}” serves here")

    def _tree(self, root: App, expected: bool) -> Phrase:
        relation = root.concept in COMPARISONS
        leaves = [leaf for part in (root.args if relation else [root]) for leaf in tree_leaves(part)]
        phrases = [self.phrase(leaf, expected=isinstance(leaf, Cast)) for leaf in leaves]
        casts = [index for index, leaf in enumerate(leaves) if isinstance(leaf, Cast)]
        own = (each.typing for each, leaf in zip(phrases, leaves, strict=True) if not isinstance(leaf, Cast))
        typing = Typing.FIRM if expected and not relation else max(own, default=Typing.OPEN)
        # Left open, `2 ^ 10` may get its default type before its surroundings are heard.
        closed = relation or has_fragile_power(root)
        if (casts and typing < Typing.FIRM) or (closed and typing < least_typing(leaves[0])):
            anchor = casts[0] if casts else 0
            phrases[anchor] = self._ascribed(phrases[anchor], leaves[anchor])
            typing = Typing.FIRM
        tree = self._operation(root, iter(phrases))
        return replace(tree, typing=Typing.RIGID if relation else min(typing, tree.typing))

    def _operation(self, term: App, leaves: Iterator[Phrase]) -> Phrase:
        """Put the printed leaves in their places. Its typing is the best that the tree can have."""
        args, typing = [], Typing.FIRM
        for operand in tree_operands(term):
            if isinstance(operand, App) and operand.concept in OPERATORS:
                args.append(self._operation(operand, leaves))
                typing = min(typing, args[-1].typing)
            else:
                args.append(next(leaves))
        if term.concept == "pow":
            natural = term.args[1].type == NAT and term.type in NUMBERS
            args.append(self._at_least(Typing.OPEN if natural else Typing.FIRM, term.args[1]))
            typing = typing if args[-1].typing >= Typing.FIRM else Typing.LATE
        return filled(self._spellings(term)[0], args, {}, typing)

    def _literal(self, term: App) -> Phrase | None:
        end, brackets = _LITERALS[term.concept]
        rest: Term = term
        elements = []
        while isinstance(rest, App) and rest.concept == term.concept:
            element, rest = rest.args
            elements.append(self.phrase(element))
        if head_of(rest) != end:
            return None
        self._spellings(term)
        typing = min(Typing.FIRM, max(each.typing for each in elements)) if end == "nil" else Typing.OPEN
        texts = (each.at(ATOM if each.open_ended else 1) for each in elements)
        return Phrase(brackets.format(", ".join(texts)), typing=typing)

    def _constant(self, name: str, args: Sequence[Term], entry: Concept | None) -> Phrase:
        takes = entry.takes if entry and len(entry.takes) == len(args) else ("A",) * len(args)
        printed = [
            self._at_least(Typing.LATE, arg) if type_variables(taken) else self.phrase(arg, expected=True)
            for arg, taken in zip(args, takes, strict=True)
        ]
        # The name is as the place writes it: a project's own `Nat` is what shadows Lean's.
        hidden = name.split(".")[0] in self.variables
        typing = Typing.RIGID if entry and not type_variables(entry.gives) else Typing.LATE
        return applied(f"_root_.{name}" if hidden else name, printed, typing)

    def _spelled(self, term: App, spellings: Sequence[Spelling]) -> Phrase:
        """Dot notation is for a plain receiver; otherwise the same constant is better written first."""
        alike = (each for each in spellings if each.needs and each.needs == spellings[0].needs)
        plain = (each for each in alike if all(is_plain(term.args[i]) for i in dot_receivers(each)))
        spelling = next(plain, spellings[0])
        if "{body" in spelling.text:
            return self._big_operator(term, spelling)
        entry = self.lexicon.concepts[term.concept]
        args = self._arguments(term, entry, spelling)
        return filled(spelling, args, self._named(term, spelling), result_typing(term.concept, entry, args))

    def _arguments(self, term: App, entry: Concept, spelling: Spelling) -> list[Phrase]:
        """Arguments that are declared alike share a type, so one of them tells it for all."""
        receivers = dot_receivers(spelling)
        fixed = [i not in receivers and fixes(spelling, arg) for i, arg in enumerate(term.args)]
        args = [
            self._at_least(Typing.FIRM, arg) if i in receivers else self.phrase(arg, expected=fixed[i])
            for i, arg in enumerate(term.args)
        ]
        for taken in dict.fromkeys(entry.takes):
            alike = [i for i, other in enumerate(entry.takes) if other == taken]
            first = alike[0]
            # The variable of a sum takes its type from the set, and would else take it from the summand.
            least = Typing.FIRM if head_of(term.type) == "finset" else least_typing(term.args[first])
            told = fixed[first] or is_told_elsewhere(taken, entry)
            if not told and max(args[i].typing for i in alike) < least:
                args[first] = self._ascribed(args[first], term.args[first])
        return args

    def _named(self, term: App, spelling: Spelling) -> dict[str, Phrase]:
        """The slots that are no arguments: types, and the variables that a spelling binds."""
        first = term.args[0].type if term.args else None
        named = {}
        for _, slot, _, _ in Formatter().parse(spelling.text):
            if not slot or slot.isdigit() or slot in named or slot in ("x", "body"):
                continue
            if slot in ("type", "inner"):
                inner = first.args[0] if slot == "inner" and isinstance(first, App) else first
                named[slot] = self.phrase(inner) if inner else Phrase("_")
            elif App(slot) in NUMBERS:
                named[slot] = self.phrase(App(slot))
            else:
                named[slot] = Phrase(self._fresh(slot, term))
        return named

    def _fresh(self, preferred: str, term: Term) -> str:
        taken = names_in([term]) | self.variables | self.environment.tokens
        return fresh_name([preferred], taken.union(self.renamed.values()))

    def _big_operator(self, term: App, spelling: Spelling) -> Phrase:
        """A sum, product or integral: its last argument fills the slots `x` and `body`."""
        *bounds, function = term.args
        if isinstance(function, Bind):
            name, body = function.name, function.body
        else:
            name = self._fresh("k" if term.concept != "integral" else "x", term)
            body = Call(function, (Var(name),), type=term.type)
        fixed = not type_variables(self.lexicon.concepts[term.concept].gives)
        args = [self.phrase(each) if fixed else self._at_least(Typing.FIRM, each) for each in bounds]
        summand = self._settled(body) if fixed else self.phrase(body)
        named = self._named(term, spelling) | {"x": Phrase(self.name(name)), "body": summand}
        return filled(spelling, args, named, min(summand.typing, Typing.FIRM))

    def _binding(self, term: Bind) -> Phrase:
        if (reduced := _without_lambda(term)) is not None:
            return self.phrase(reduced)
        domain = self.phrase(term.domain).text
        if term.binder == "set":
            self.phrase(app("set", term.domain))
            text = f"{{{self.name(term.name)} : {domain} | {self.phrase(term.body).text}}}"
            return Phrase(text, typing=Typing.FIRM)
        if term.binder == "exists_unique" and "∃!" not in self.environment.tokens:
            return self.phrase(_unique_existence(term, self._fresh(f"{term.name}'", term)))
        if bounded := self._bounded(term):
            return bounded
        names, body = [term.name], term.body
        while term.binder != "exists_unique" and _continues(term, body, names):
            assert isinstance(body, Bind)
            names, body = [*names, body.name], body.body
        variables = f"{' '.join(map(self.name, names))} : {domain}"
        if term.binder == "lambda":
            arrow = "↦" if "Type*" in self.environment.tokens else "=>"
            value = self._at_least(Typing.LATE, body)
            return Phrase(
                f"fun {variables} {arrow} {value.text}", LEADING, min(value.typing, Typing.FIRM), True
            )
        return self._quantified(term, variables, body)

    def _bounded(self, term: Bind) -> Phrase | None:
        """`∀ x ∈ s, …` and `∃ n ≥ m, …`, where the bound is a variable and so tells the type."""
        match term.binder, term.body:
            case ("forall", App("implies", (App(relation, (Var(name), Var(bound))) as guard, rest))) | (
                "exists",
                App("and", (App(relation, (Var(name), Var(bound))) as guard, rest)),
            ) if relation in _BOUNDS and name == term.name != bound:
                return self._quantified(term, self.phrase(guard).text, rest)
        return None

    def _quantified(self, term: Bind, variables: str, body: Term) -> Phrase:
        sign = {"forall": "∀", "exists": "∃", "exists_unique": "∃!"}[term.binder]
        return Phrase(f"{sign} {variables}, {self.phrase(body).text}", LEADING, open_ended=True)


def _without_lambda(term: Bind) -> Term | None:
    """`fun x ↦ f a x` is `f a`, for a project's own `f`."""
    match term:
        case Bind("lambda", name, _, Const(constant, (*firsts, Var(last)))) if last == name:
            reduced = Const(constant, tuple(firsts), type=term.type)
            return None if name in free_names(reduced) else reduced
    return None


def _continues(binding: Bind, body: Term, names: Sequence[str]) -> bool:
    """Whether `body` binds one more variable that can share the type annotation."""
    return (
        isinstance(body, Bind)
        and (body.binder, body.domain) == (binding.binder, binding.domain)
        and set(names).isdisjoint([body.name, *free_names(body.domain)])
    )


def _unique_existence(term: Bind, name: str) -> Bind:
    one, other = Var(term.name, type=term.domain), Var(name, type=term.domain)
    same = app("implies", substitute(term.body, {term.name: other}), app("eq", other, one))
    return replace(term, binder="exists", body=app("and", term.body, Bind("forall", name, term.domain, same)))
