"""Witnesses, which are computed without Lean."""

import ast

import pytest

from formalist.provers.lean.proving import structure
from formalist.provers.lean.proving.shapes import Formula, Shape

HEADS = {
    ast.Add: "HAdd.hAdd",
    ast.Sub: "HSub.hSub",
    ast.Mult: "HMul.hMul",
    ast.Div: "HDiv.hDiv",
    ast.Pow: "HPow.hPow",
}


def formula(node, type_):
    if isinstance(node, ast.BinOp):
        right = formula(node.right, "Nat" if isinstance(node.op, ast.Pow) else type_)
        return Formula(head=HEADS[type(node.op)], type=type_, args=(formula(node.left, type_), right))
    return Formula(
        head="variable" if isinstance(node, ast.Name) else "numeral", type=type_, text=ast.unparse(node)
    )


def exists_x(type_, equation):
    sides = tuple(formula(ast.parse(side, mode="eval").body, type_) for side in equation.split(" = "))
    target = Formula(head="exists", type=type_, text="x", args=(Formula(head="Eq", type="", args=sides),))
    return Shape(locals=(), target=target, binders=(), data=None, definitions=(), available=frozenset())


@pytest.mark.parametrize(
    ("type_", "equation", "witness"),
    [
        ("Int", "2 * k + 1 + (2 * k1 + 1) = 2 * x", "k + k1 + 1"),
        ("Nat", "2 * k + 1 + (2 * k1 + 1) = x + x", "k + k1 + 1"),
        ("Nat", "(2 * k + 1) ** 2 = 2 * x + 1", "2 * k + 2 * k ^ 2"),
        ("Int", "2 * x + 1 = 2 * k - (2 * k1 + 1)", "k - k1 - 1"),
        ("Nat", "2 * (a - b) + 4 * c = 2 * x", "(a - b) + 2 * c"),
        ("Nat", "12 = 3 * x", "4"),
        ("Nat", "n + 3 = x + 1", "n + 2"),
        ("Nat", "2 * k = 2 * x + 2", "(2 * k - 2) / 2"),
        ("Int", "n * (n + 1) = 2 * x", "n * (n + 1) / 2"),
        ("Nat", "n = 2 * x + 1", "n / 2"),
        ("Int", "(a + b) ** 2 = x", "(a + b) ^ 2"),
        ("Real", "a = 2 * x + 1", "(a - 1) / 2"),
        ("Int", "a = 2 * x - 1", "(a - (-1)) / 2"),
        ("Int", "a = x * x", None),
        ("Int", "x + a = 2 * x", None),
    ],
)
def test_the_witness_of_a_linear_equation(type_, equation, witness):
    solving = [step.text for step in structure.steps(exists_x(type_, equation)) if step.safe]
    assert solving == ([f"refine ⟨{witness}, ?_⟩"] if witness else [])
