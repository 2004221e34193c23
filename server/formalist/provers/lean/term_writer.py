"""Printing a typed term so that Lean elaborates it to that very term, with few ascriptions.

Lean elaborates a tree of arithmetic operators, with the relation above it, as one unit: it finds the
widest type among the leaves and the expected type, and casts every leaf to it. Parentheses do not end
the tree; exponents and the arguments of functions do. So a cast may go unwritten just where the type is
known in time, and each tree needs one leaf that tells its type. What is left open becomes `ℕ`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Formatter

from formalist.lexicon.concepts import ATOM, Concept, Lexicon, Spelling
from formalist.provers.lean.identifiers import IDENTIFIER, names_in
from formalist.provers.lean.phrases import LEADING, Phrase, Typing, applied, filled
from formalist.provers.lean.vocabulary import Environment, candidates
from formalist.provers.protocols import Inexpressible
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

_OPERATORS = frozenset({"add", "sub", "mul", "div", "mod", "neg", "pow"})
_RELATIONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
_LITERALS = {"cons": ("nil", "[{}]"), "insert": ("empty_set", "{{{}}}")}
_FIXED_ARGUMENTS = frozenset({"Finset.range", "List.range", "List.range'", "Irrational"})
"""Constants whose arguments have one type, like those in the namespace of a number type."""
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
                atomic = all(IDENTIFIER.fullmatch(part) for part in text.split(".")) or text.isdecimal()
                return Phrase(text, ATOM if atomic else 0, Typing.OPEN)
            case Cast(value):
                inner = self._at_least(Typing.RIGID, value)
                return inner if expected else self._ascribed(inner, term)
            case Call(function, args):
                plain = isinstance(function, Var)
                head = self._at_least(Typing.LATE, function)
                printed = [self.phrase(arg, expected=True) if plain else self._settled(arg) for arg in args]
                return applied(head.at(ATOM - 1), printed, head.typing if plain else Typing.LATE)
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
        return self._at_least(_least_typing(term), term)

    def _concept(self, term: App, expected: bool) -> Phrase:
        match term:
            case App(concept, args) if concept in _OPERATORS | _RELATIONS:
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
        on = _head(term.args[0].type) if term.args else ""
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
        relation = root.concept in _RELATIONS
        leaves = [leaf for part in (root.args if relation else [root]) for leaf in _leaves(part)]
        phrases = [self.phrase(leaf, expected=isinstance(leaf, Cast)) for leaf in leaves]
        casts = [index for index, leaf in enumerate(leaves) if isinstance(leaf, Cast)]
        own = (each.typing for each, leaf in zip(phrases, leaves, strict=True) if not isinstance(leaf, Cast))
        typing = Typing.FIRM if expected and not relation else max(own, default=Typing.OPEN)
        if (casts and typing < Typing.FIRM) or (relation and typing < _least_typing(leaves[0])):
            anchor = casts[0] if casts else 0
            phrases[anchor] = self._ascribed(phrases[anchor], leaves[anchor])
            typing = Typing.FIRM
        tree = self._operation(root, iter(phrases))
        return replace(tree, typing=Typing.RIGID if relation else min(typing, tree.typing))

    def _operation(self, term: App, leaves: Iterator[Phrase]) -> Phrase:
        """Put the printed leaves in their places. Its typing is the best that the tree can have."""
        args, typing = [], Typing.FIRM
        for operand in _operands(term):
            if isinstance(operand, App) and operand.concept in _OPERATORS:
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
        if _head(rest) != end:
            return None
        self._spellings(term)
        typing = min(Typing.FIRM, max(each.typing for each in elements)) if end == "nil" else Typing.OPEN
        texts = (each.at(ATOM if each.open_ended else 1) for each in elements)
        return Phrase(brackets.format(", ".join(texts)), typing=typing)

    def _constant(self, name: str, args: Sequence[Term], entry: Concept | None) -> Phrase:
        takes = entry.takes if entry and len(entry.takes) == len(args) else ("A",) * len(args)
        printed = [
            self._at_least(Typing.LATE, arg) if _type_variables(taken) else self.phrase(arg, expected=True)
            for arg, taken in zip(args, takes, strict=True)
        ]
        hidden = name in self.environment.shadowed or name.split(".")[0] in self.variables
        typing = Typing.RIGID if entry and not _type_variables(entry.gives) else Typing.LATE
        return applied(f"_root_.{name}" if hidden else name, printed, typing)

    def _spelled(self, term: App, spellings: Sequence[Spelling]) -> Phrase:
        """Dot notation is for a receiver that is plain; otherwise a later spelling is better."""
        plain = (each for each in spellings if all(_is_plain(term.args[i]) for i in _receivers(each)))
        spelling = next(plain, spellings[0])
        if "{body" in spelling.text:
            return self._big_operator(term, spelling)
        entry = self.lexicon.concepts[term.concept]
        args = self._arguments(term, entry, spelling)
        return filled(spelling, args, self._named(term, spelling), _result_typing(entry, args))

    def _arguments(self, term: App, entry: Concept, spelling: Spelling) -> list[Phrase]:
        """Arguments that are declared alike share a type, so one of them tells it for all."""
        receivers = _receivers(spelling)
        fixed = [i not in receivers and _fixes(spelling, arg) for i, arg in enumerate(term.args)]
        args = [
            self._at_least(Typing.FIRM, arg) if i in receivers else self.phrase(arg, expected=fixed[i])
            for i, arg in enumerate(term.args)
        ]
        for taken in dict.fromkeys(entry.takes):
            alike = [i for i, other in enumerate(entry.takes) if other == taken]
            first = alike[0]
            # The variable of a sum takes its type from the set, and would else take it from the summand.
            least = Typing.FIRM if _head(term.type) == "finset" else _least_typing(term.args[first])
            told = fixed[first] or _is_told_elsewhere(taken, entry)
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
        fixed = not _type_variables(self.lexicon.concepts[term.concept].gives)
        args = [self.phrase(each) if fixed else self._at_least(Typing.FIRM, each) for each in bounds]
        summand = self._settled(body) if fixed else self.phrase(body)
        named = self._named(term, spelling) | {"x": Phrase(self.name(name)), "body": summand}
        return filled(spelling, args, named, min(summand.typing, Typing.FIRM))

    def _binding(self, term: Bind) -> Phrase:
        domain = self.phrase(term.domain).text
        if term.binder == "set":
            self.phrase(app("set", term.domain))
            text = f"{{{self.name(term.name)} : {domain} | {self.phrase(term.body).text}}}"
            return Phrase(text, typing=Typing.FIRM)
        if term.binder == "exists_unique" and "∃!" not in self.environment.tokens:
            return self.phrase(_unique_existence(term, self._fresh(f"{term.name}'", term)))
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
        sign = {"forall": "∀", "exists": "∃", "exists_unique": "∃!"}[term.binder]
        return Phrase(f"{sign} {variables}, {self.phrase(body).text}", LEADING, open_ended=True)


def _head(term: Term | None) -> str:
    return term.concept if isinstance(term, App) else ""


def _operands(term: App) -> Sequence[Term]:
    return term.args[:1] if term.concept == "pow" else term.args


def _leaves(term: Term) -> list[Term]:
    if isinstance(term, App) and term.concept in _OPERATORS:
        return [leaf for operand in _operands(term) for leaf in _leaves(operand)]
    return [term]


def _least_typing(term: Term) -> Typing:
    return Typing.OPEN if term.type == NAT else Typing.LATE


def _type_variables(pattern: str) -> set[str]:
    return set(re.findall(r"\b[A-Z]\b", pattern))


def _receivers(spelling: Spelling) -> list[int]:
    """The arguments that stand before the dot of dot notation."""
    return [int(slot) - 1 for slot in re.findall(r"\{(\d+)\}\.[A-Za-z]", spelling.text)]


def _is_plain(term: Term) -> bool:
    """It is made of variables, so its type is known before the dot without an ascription."""
    if isinstance(term, App):
        return term.concept not in ("pow", "insert") and bool(term.args) and _is_plain(term.args[0])
    return isinstance(term, Var | Call)


def _fixes(spelling: Spelling, argument: Term) -> bool:
    namespace = f"{_head(argument.type).capitalize()}."
    fixing = (name.startswith(namespace) or name in _FIXED_ARGUMENTS for name in spelling.needs)
    return argument.type in NUMBERS and any(fixing)


def _is_told_elsewhere(taken: str, entry: Concept) -> bool:
    """Whether the result tells this type, or a set, list or function among the arguments does."""
    if taken == entry.gives:
        return bool(_type_variables(taken)) and entry.takes != ("A", "set A")
    return any(taken in _type_variables(other) for other in (*entry.takes, entry.gives) if other != taken)


def _result_typing(entry: Concept, args: Sequence[Phrase]) -> Typing:
    def told(variable: str) -> Typing:
        pairs = zip(entry.takes, args, strict=True)
        return max(
            (arg.typing for taken, arg in pairs if variable in _type_variables(taken)), default=Typing.OPEN
        )

    if variables := _type_variables(entry.gives):
        return min(Typing.FIRM, *map(told, variables))
    return Typing.RIGID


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
