"""Typed terms from the JSON that `Formalist/Expressions.lean` makes of elaborated expressions."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from formalist.lexicon.signatures import parse_type
from formalist.provers.inspection import PROOF
from formalist.provers.lean.patterns import CASTS, Json, Match, Pattern, head
from formalist.statement import types
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Call,
    Cast,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    free_names,
    substitute,
)
from formalist.statement.tree import Variable

TYPES = {
    ("Nat", 0): "nat",
    ("Int", 0): "int",
    ("Rat", 0): "rat",
    ("Real", 0): "real",
    ("Complex", 0): "complex",
    ("Bool", 0): "bool",
    ("Set", 1): "set",
    ("Finset", 1): "finset",
    ("List", 1): "list",
    ("Prod", 2): "pair",
}
"""The concept of a constant with so many explicit arguments."""

_BINDERS: dict[str, Binder] = {
    "Exists": "exists",
    "ExistsUnique": "exists_unique",
    "setOf": "set",
    "Set.ofPred": "set",
}
_ALSO_FITS = {"set": "finset"}


@dataclass
class Decoder:
    own: Mapping[str, str]
    """How the project's constants are written. They stay its own, even one named `Set`."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """How a library's are written, where the full name would mean something else."""
    patterns: Mapping[str, Sequence[Pattern]] = field(default_factory=dict)
    span: Callable[[Sequence[int]], Span] | None = None
    plainly: Collection[str] = ()
    """The concepts that are recognized by name only, and not in a formula that spells them out."""
    spellings: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Those in which each concept was met."""
    _types: dict[str, Term] = field(default_factory=dict)
    _terms: dict[int, tuple[Json, Term]] = field(default_factory=dict)

    def term(self, node: Json) -> Term:
        if id(node) not in self._terms:
            type_, span = self._type(node), self.place(node.get("at"))
            term = self._concept(node, type_, span) or self._plain(node, type_, span)
            self._terms[id(node)] = node, term
        return self._terms[id(node)][1]

    def place(self, extent: Sequence[int] | None) -> Span | None:
        return self.span(extent) if extent and self.span else None

    def _type(self, node: Json) -> Term | None:
        if (text := node.get("type")) and text not in self._types:
            self._types[text] = self.term(json.loads(text))
        return self._types[text] if text else None

    def _all(self, nodes: Sequence[Json]) -> tuple[Term, ...]:
        return tuple(map(self.term, nodes))

    def _plain(self, node: Json, type_: Term | None, span: Span | None) -> Term:
        match node["kind"]:
            case "prop" | "type" as concept:
                return App(concept, span=span)
            case "number":
                return Num(node["digits"], type=type_, span=span)
            case "variable":
                return Var(node["name"], type=type_, span=span)
            case "call":
                return Call(self.term(node["function"]), self._all(node["args"]), type=type_, span=span)
            case "function" | "implies" | "instance" as kind:
                concept = "function" if kind == "function" else "implies"
                return App(concept, self._all([node["domain"], node["body"]]), span=span)
            case "forall" | "lambda" as binder:
                domain, body = self._all([node["domain"], node["body"]])
                return Bind(binder, node["name"], domain, body, type=type_, span=span)
            case "let":
                return substitute(self.term(node["body"]), {node["name"]: self.term(node["value"])})
            case "constant":
                return self._constant(node, type_, span)
            case "proof":
                return PROOF
        return Verbatim(node["text"], type=type_, span=span)

    def _constant(self, node: Json, type_: Term | None, span: Span | None) -> Term:
        name, args = node["name"], self._all(node["args"])
        if name in self.own:
            return Const(self.own[name], args, type=type_, span=span)
        match name, args:
            case _ if (name, len(args)) in TYPES:
                return App(TYPES[name, len(args)], args, span=span)
            case "Exists", [Bind("lambda", _, premise, body)] if node["args"][0]["proof"]:
                return App("and", (premise, body), span=span)
            case _, [Bind("lambda") as function] if name in _BINDERS:
                return replace(function, binder=_BINDERS[name], type=type_, span=span)
            case _, [value] if name in CASTS and type_ in types.NUMBERS and type_ != value.type:
                inner = value.value if isinstance(value, Cast) else value
                return Cast(inner, type=type_, span=span or value.span)
            case "Nat.zero", []:
                return Num("0", type=type_, span=span)
            case "Nat.succ", [value]:
                return App("add", (value, Num("1", type=type_)), type=type_, span=span)
            case "Singleton.singleton", [value] if _fits(types.set_of(Var("A")), type_, {}):
                return App("insert", (value, App("empty_set", type=type_)), type=type_, span=span)
            case "DFunLike.coe", [function, _, *_]:
                return Call(function, args[1:], type=type_, span=span)
        return Const(self.renamed.get(name, name), args, type=type_, span=span)

    def _concept(
        self, node: Json, type_: Term | None, span: Span | None, listed: bool = False
    ) -> Term | None:
        """`listed` says that the place takes a finite set, which core Lean writes as a list."""
        for pattern in () if head(node) in self.own else self.patterns.get(head(node), ()):
            source = pattern.source
            if listed != (source.in_core and source.entry.gives.startswith("finset")):
                continue
            if pattern.size > 1 and source.concept in self.plainly:
                continue
            if term := self._instance_of(pattern, node, type_, span):
                self.spellings[source.concept].add(_outline(pattern.tree))
                return term
        return None

    def _instance_of(
        self, pattern: Pattern, node: Json, type_: Term | None, span: Span | None
    ) -> Term | None:
        # `(f ∘ g) x` is one application to Lean.
        count = len(pattern.tree.get("args", ()))
        if (more := node.get("args", ())[count:]) and pattern.source.entry.gives.startswith("function"):
            args, whole = self._all(more), type_ or types.PROP
            for arg in reversed(args):
                whole = types.function(arg.type or types.PROP, whole)
            function = self._instance_of(pattern, {**node, "args": node["args"][:count]}, whole, None)
            return function and Call(function, args, type=type_, span=span)
        found = pattern.match(node)
        taken = self._arguments(pattern, found) if found else None
        if taken is None or not _is_typed_as(pattern, taken, type_):
            return None
        return App(pattern.source.concept, taken, type=type_, span=span)

    def _arguments(self, pattern: Pattern, found: Match) -> tuple[Term, ...] | None:
        source, args = pattern.source, dict[int, Term]()
        for index, node in found.holes:
            if source.in_core and source.entry.takes[index].startswith("finset"):
                finset = App("finset", (types.NAT,))
                arg = self._concept(node, finset, self.place(node.get("at")), listed=True)
            else:
                arg = self.term(node)
            if arg is None or args.setdefault(index, arg) != arg:
                return None
            if found.bound and not set(found.bound.values()).isdisjoint(free_names(arg)):
                return None
        return tuple(args[index] for index in sorted(args))


def _outline(tree: Json) -> str:
    """`n.factorial` and `Nat.factorial n` are one spelling, and so are `Nat.gcd` and `Int.gcd`."""
    return " ".join([head(tree).rpartition(".")[2], *map(_outline, tree.get("args", ()))])


def _is_typed_as(pattern: Pattern, args: Sequence[Term], type_: Term | None) -> bool:
    """A notation such as `+` or `∣` is its concept in any structure, but `n % 2 = 0` only in the integers."""
    entry, on, solved = pattern.source.entry, pattern.source.spelling.on, dict[str, Term | None]()
    if on and args[0].type not in [App(each) for each in on]:
        return False
    declared = zip((*entry.takes, entry.gives), (*(arg.type for arg in args), type_), strict=True)
    if not all(_fits(parse_type(text), actual, solved) for text, actual in declared):
        return False
    return pattern.size == 1 or solved.get("Z", types.NAT) in (types.NAT, types.INT)


def _fits(declared: Term, actual: Term | None, solved: dict[str, Term | None]) -> bool:
    actual = actual or types.PROP
    match declared, actual:
        case Var(name), _:
            return solved.setdefault(name, actual) == actual
        case App(wanted, parts), App(concept, args) if concept in (wanted, _ALSO_FITS.get(wanted)):
            return all(_fits(part, arg, solved) for part, arg in zip(parts, args, strict=True))
    return False


def decode(node: Json, own: Mapping[str, str]) -> Term:
    return Decoder(own).term(node)


def decode_variable(node: Json, own: Mapping[str, str], in_scope: bool = False) -> Variable:
    return Variable(node["name"], decode(node["type"], own), in_scope, origin="prover")
