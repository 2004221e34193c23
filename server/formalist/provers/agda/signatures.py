"""Reading an Agda type as explicit parameters and a result, as far as a vocabulary needs it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from formalist.provers.agda.tokens import ARROWS, BRACKETS, short_name, tokenize
from formalist.statement.terms import Const, Term, Var, app
from formalist.statement.tree import Definition, Variable
from formalist.statement.types import BOOL, INT, NAT, PROP, RAT, TYPE, function, list_of, set_of

DECODER = "Elem"
"""The usual name of the function that takes the code of a type to the type."""

_SHARED = {"ℕ": NAT, "Nat": NAT, "ℤ": INT, "Int": INT, "ℚ": RAT, "Bool": BOOL}
_CONTAINERS = frozenset({"Fin", "Vec", "Maybe"})
_SORT = re.compile(r"(Set|Type|UU)[₀-₉0-9ω]*")
_PROPOSITIONS = re.compile(r"(?i)h?prop(osition)?[₀-₉0-9]*|Ω")


@dataclass(frozen=True, slots=True)
class _Group:
    bracket: str
    items: "list[str | _Group]"

    def __str__(self) -> str:
        return f"{self.bracket}{' '.join(map(str, self.items))}{BRACKETS[self.bracket]}"


_Items = Sequence[str | _Group]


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

    def _telescope(self, items: _Items) -> tuple[list[Variable], _Items]:
        *domains, last = _split(items, ARROWS)
        parameters = []
        for domain in domains:
            is_quantified = bool(domain) and domain[0] in ("∀", "forall")
            binders = [item for item in domain[is_quantified:] if item not in (".", "..")]
            if is_quantified or all(_is_binder(item) for item in binders):
                parameters += [parameter for binder in binders for parameter in self._bind(binder)]
            else:
                parameters.append(Variable("", self._parameter(domain)))
        return parameters, last

    def _bind(self, binder: str | _Group) -> list[Variable]:
        if isinstance(binder, str):
            return [Variable(binder, Const("_"))]
        names, *annotation = _split(binder.items, (":",))
        domain = self._parameter(annotation[0]) if annotation else Const("_")
        if domain == TYPE:
            self._variables.update(map(str, names))
        return [Variable(str(name), domain) for name in names] if binder.bracket == "(" else []

    def _parameter(self, items: _Items) -> Term:
        return self._term(items) or Const(" ".join(map(str, items)))

    def _spread(self, items: _Items) -> tuple[list[Variable], Term] | None:
        """The parameters that the standard library's `Pred`, `Rel`, `Op₁` and `Op₂` abbreviate."""
        arity = {"Pred": 1, "Rel": 2, "Op₁": 1, "Op₂": 2}.get(_short(items[0]))
        if arity is None or len(items) < 2 or items[0] in self._types:
            return None
        carrier = self._parameter(items[1:2])
        return [Variable("", carrier)] * arity, carrier if _short(items[0]).startswith("Op") else PROP

    def _term(self, items: _Items) -> Term | None:
        if not items:
            return None
        if "→" in items or "->" in items:
            parameters, last = self._telescope(items)
            result = self._term(last)
            return result and _curried(parameters, PROP if result == TYPE else result)
        if "×" in items:
            at = items.index("×")
            left, right = self._term(items[:at]), self._term(items[at + 1 :])
            return left and right and app("pair", left, right)
        head, *args = items
        if isinstance(head, _Group):
            return None if args or head.bracket != "(" else self._term(head.items)
        return self._applied(head, [arg for arg in args if not _is_hidden(arg)])

    def _applied(self, head: str, args: _Items) -> Term | None:
        name = _short(head)
        if _PROPOSITIONS.fullmatch(name) or head in self.universes:
            return PROP
        if head not in self._types and _SORT.fullmatch(name):
            return TYPE
        if any(isinstance(arg, str) and not arg[0].isalnum() and arg[0] != "_" for arg in args):
            return None
        terms = tuple(self._term([arg]) or Var(str(arg)) for arg in args)
        if head in self._variables and head not in self._types:
            return None if args else Var(head, type=TYPE)
        if head in self._types or name in _CONTAINERS:
            return Const(head, terms)
        if name in ("List", "Pred") and terms:
            return list_of(terms[0]) if name == "List" else set_of(terms[0])
        if spread := self._spread([head, *args]):
            return _curried(*spread)
        if args or not (name in _SHARED or name[:1].isupper()):
            return None
        return _SHARED.get(name) or (Var(name, type=TYPE) if re.fullmatch("[A-Z]", head) else Const(head))


def _curried(parameters: Sequence[Variable], result: Term) -> Term:
    return reduce(lambda codomain, each: function(each.type, codomain), reversed(parameters), result)


def _short(item: str | _Group) -> str:
    return short_name(str(item))


def _is_hidden(item: str | _Group) -> bool:
    return isinstance(item, _Group) and item.bracket != "("


def _is_binder(item: str | _Group) -> bool:
    return isinstance(item, _Group) and (item.bracket != "(" or ":" in item.items)


def _split(items: _Items, separators: Sequence[str]) -> list[_Items]:
    cuts = [-1, *(index for index, item in enumerate(items) if item in separators), len(items)]
    return [items[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007


def _nest(text: str) -> _Items:
    stack = [_Group("(", [])]
    for word in (token.text for token in tokenize(text) if token.kind != "comment"):
        if word in BRACKETS:
            group = _Group(word, [])
            stack[-1].items.append(group)
            stack.append(group)
        elif word not in BRACKETS.values():
            stack[-1].items.append(word)
        elif len(stack) > 1:
            stack.pop()
    return stack[0].items
