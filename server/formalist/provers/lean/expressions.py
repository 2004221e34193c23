"""Terms from the JSON that `Formalist/Expressions.lean` makes of elaborated expressions."""

from collections.abc import Mapping
from typing import Any

from formalist.statement import types
from formalist.statement.terms import App, Bind, Call, Const, Num, Term, Var, Verbatim, app
from formalist.statement.tree import Variable

Json = Mapping[str, Any]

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


def decode(node: Json, own: Mapping[str, str]) -> Term:
    """`own` says how the project's constants are written. They stay its own, even one named `Set`."""
    args = tuple(decode(argument, own) for argument in node.get("args", ()))
    match node["kind"]:
        case "prop":
            return types.PROP
        case "type":
            return types.TYPE
        case "number":
            return Num(node["digits"])
        case "function" | "implies" as concept:
            return app(concept, decode(node["domain"], own), decode(node["body"], own))
        case "forall" | "lambda" as binder:
            return Bind(binder, node["name"], decode(node["domain"], own), decode(node["body"], own))
        case "variable":
            return Call(Var(node["name"]), args) if args else Var(node["name"])
        case "constant":
            name = node["name"]
            if name not in own and (name, len(args)) in TYPES:
                return App(TYPES[name, len(args)], args)
            return Const(own.get(name, name), args)
    return Verbatim(node["text"])


def decode_variable(node: Json, own: Mapping[str, str], in_scope: bool = False) -> Variable:
    return Variable(node["name"], decode(node["type"], own), in_scope, origin="prover")
