"""Reading an Agda type as explicit parameters and a result, as far as a vocabulary needs it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import pairwise

from formalist.provers.agda.mixfix import Group, Items, Word, unresolved
from formalist.provers.agda.notation import DECODER
from formalist.provers.agda.tokens import ARROWS, BRACKETS, short_name, tokenize
from formalist.statement.terms import Const, Term, Var, app
from formalist.statement.tree import Definition, Variable
from formalist.statement.types import BOOL, INT, NAT, PROP, RAT, TYPE, function, list_of, set_of

_SHARED = {"ℕ": NAT, "Nat": NAT, "ℤ": INT, "Int": INT, "ℚ": RAT, "Bool": BOOL}
_CONTAINERS = frozenset({"Fin", "Vec", "Maybe"})
_SORT = re.compile(r"(Set|Type|UU)[₀-₉0-9ω]*")
_PROPOSITIONS = re.compile(r"(?i)h?prop(osition)?[₀-₉0-9]*|Ω")


class Signatures:
    def __init__(self, types: Iterable[str] = (), type_variables: Iterable[str] = ()) -> None:
        self._types, self._variables = set(types), set(type_variables)
        self.universes: set[str] = set()
        """The project's own names for `Set`, which it uses for propositions."""

    def add_type(self, name: str) -> None:
        """The name is the project's own, even if a library has one like it."""
        self._types.add(name)

    def add_types(self, signatures: Mapping[str, str]) -> None:
        for name, signature in signatures.items():
            definition = self.definition(name, signature)
            if definition and (definition.result == TYPE or name in _SHARED):
                self.add_type(name)

    def definition(self, name: str, signature: str, documentation: str = "") -> Definition | None:
        """A proof has none."""
        local = Signatures(self._types, self._variables)
        local.universes = self.universes
        parameters, last = local._telescope(_nest(signature))
        result = local._term(last)
        if result is None:
            return None
        if (spread := local._spread(last)) is not None:
            parameters, result = parameters + spread[0], spread[1]
        kinds = {parameter.type for parameter in parameters}
        is_family_of_types = kinds <= {TYPE} or kinds == {TYPE, NAT} or name == DECODER
        if result == TYPE and not is_family_of_types:
            result = PROP
        return Definition(name, tuple(parameters), result, documentation)

    def type(self, text: str) -> Term | None:
        return self._term(_nest(text))

    def _telescope(self, items: Items) -> tuple[list[Variable], Items]:
        *domains, last = _split(items, ARROWS)
        parameters = []
        for domain in domains:
            is_quantified = bool(domain) and domain[0].text in ("∀", "forall")
            binders = domain[is_quantified:]
            if is_quantified or all(map(_is_binder, binders)):
                parameters += [parameter for binder in binders for parameter in self._bind(binder)]
            else:
                parameters.append(Variable("", self._parameter(domain)))
        return parameters, last

    def _bind(self, binder: Word | Group) -> list[Variable]:
        if isinstance(binder, Word):
            return [Variable(binder.text, Const("_"))]
        names, *annotation = _split(binder.items, (":",))
        domain = self._parameter(annotation[0]) if annotation else Const("_")
        if domain == TYPE:
            self._variables.update(name.text for name in names)
        return [Variable(name.text, domain) for name in names] if binder.text == "(" else []

    def _parameter(self, items: Items) -> Term:
        return self._term(items) or Const(_written(items))

    def _spread(self, items: Items) -> tuple[list[Variable], Term] | None:
        """The parameters that the standard library's `Pred`, `Rel`, `Op₁` and `Op₂` abbreviate."""
        name = short_name(items[0].text)
        arity = {"Pred": 1, "Rel": 2, "Op₁": 1, "Op₂": 2}.get(name)
        if arity is None or len(items) < 2 or items[0].text in self._types:
            return None
        carrier = self._parameter(items[1:2])
        return [Variable("", carrier)] * arity, carrier if name.startswith("Op") else PROP

    def _term(self, items: Items) -> Term | None:
        if not items:
            return None
        words = [item.text for item in items]
        if any(arrow in words for arrow in ARROWS):
            parameters, last = self._telescope(items)
            result = self._term(last)
            return result and _curried(parameters, PROP if result == TYPE else result)
        if "×" in words:
            at = words.index("×")
            left, right = self._term(items[:at]), self._term(items[at + 1 :])
            return left and right and app("pair", left, right)
        head, *args = items
        if isinstance(head, Group):
            return None if args or head.text != "(" else self._term(head.items)
        return self._applied(head, [arg for arg in args if not _is_hidden(arg)])

    def _applied(self, word: Word, args: Items) -> Term | None:
        head, name = word.text, short_name(word.text)
        if _PROPOSITIONS.fullmatch(name) or head in self.universes:
            return PROP
        if head not in self._types and _SORT.fullmatch(name):
            return TYPE
        if any(isinstance(arg, Word) and not re.match(r"\w", arg.text) for arg in args):
            return None
        terms = tuple(self._term([arg]) or Var(_written([arg])) for arg in args)
        if head in self._variables and head not in self._types:
            return None if args else Var(head, type=TYPE)
        if head in self._types or name in _CONTAINERS:
            return Const(head, terms)
        if name in ("List", "Pred") and terms:
            return list_of(terms[0]) if name == "List" else set_of(terms[0])
        if spread := self._spread([word, *args]):
            return _curried(*spread)
        if args or not (name in _SHARED or name[:1].isupper()):
            return None
        return _SHARED.get(name) or (Var(name, type=TYPE) if re.fullmatch("[A-Z]", head) else Const(head))


def _curried(parameters: Sequence[Variable], result: Term) -> Term:
    return reduce(lambda codomain, each: function(each.type, codomain), reversed(parameters), result)


def _written(items: Items) -> str:
    return " ".join(
        f"{item.text}{_written(item.items)}{BRACKETS[item.text]}" if isinstance(item, Group) else item.text
        for item in items
    )


def _is_hidden(item: Word | Group) -> bool:
    return isinstance(item, Group) and item.text != "("


def _is_binder(item: Word | Group) -> bool:
    return isinstance(item, Group) and (item.text != "(" or any(each.text == ":" for each in item.items))


def _split(items: Items, separators: Sequence[str]) -> list[Items]:
    cuts = [-1, *(index for index, item in enumerate(items) if item.text in separators), len(items)]
    return [items[start + 1 : end] for start, end in pairwise(cuts)]


def _nest(text: str) -> Items:
    return unresolved(token for token in tokenize(text) if token.kind != "comment")
