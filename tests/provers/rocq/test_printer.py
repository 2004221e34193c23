"""Rocq accepts what is printed, and computes with it what the tree means."""

import subprocess
from contextlib import suppress
from random import Random

import pytest

from formalist.provers.exporting import Declaration, exported
from formalist.provers.protocols import Inexpressible
from formalist.provers.rocq.printer import HEADER, RocqExporter
from formalist.statement.definitions import Equation, NewDefinition
from formalist.statement.terms import App, Bind, Cast, Const, Num, Var, app
from formalist.statement.tree import Variable, decompose
from formalist.statement.types import COMPLEX, INT, NAT, RAT, REAL, list_of, set_of
from tests.prose.writer.trees import Trees

N, A = Var("n", type=NAT), Var("A")


def coqc(folder, lines):
    (folder / "Printed.v").write_text("\n".join([HEADER, *lines]), "utf-8")
    done = subprocess.run(["coqc", "Printed.v"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def theorem(claim, name="t"):
    return exported(Declaration(name, "theorem", decompose(claim)), RocqExporter())


def number(value, type=NAT):
    return App("neg", (number(-value, type),), type=type) if value < 0 else Num(str(value), type=type)


def value(concept, *args):
    return App(concept, args, type=args[0].type)


def fib(argument):
    return Const("fib", (argument,), type=NAT)


FIB = NewDefinition(
    "fib",
    (Variable("n", NAT),),
    NAT,
    (
        Equation((number(0),), number(0)),
        Equation((number(1),), number(1)),
        Equation((value("add", N, number(2)),), value("add", fib(value("add", N, number(1))), fib(N))),
    ),
)
REST = Var("l", type=list_of(A))
SIZE = NewDefinition(
    "size",
    (Variable("l", list_of(A)),),
    NAT,
    (
        Equation((App("nil", type=list_of(A)),), number(0)),
        Equation(
            (App("cons", (Var("x", type=A), REST), type=list_of(A)),),
            value("add", Const("size", (REST,), type=NAT), number(1)),
        ),
    ),
)


def test_coqc_accepts_random_statements(tmp_path):
    lines = []
    for seed in range(400):
        with suppress(Inexpressible):
            lines.append(theorem(Trees(Random(seed)).statement().as_term(), f"t{seed}"))
    assert len(lines) > 150
    coqc(tmp_path, lines)


def test_values_are_those_of_the_tree(tmp_path):
    seven, two = number(-7, INT), number(-2, INT)
    one = App("cons", (number(5), App("nil", type=list_of(NAT))), type=list_of(NAT))
    square = Bind("lambda", "n", NAT, value("mul", N, N))
    facts = [
        (value("sub", number(2), number(3)), number(0)),
        (value("sub", Cast(number(2), type=INT), number(3, INT)), number(-1, INT)),
        (value("div", seven, number(2, INT)), number(-4, INT)),
        (value("div", seven, two), number(4, INT)),
        (value("mod", seven, two), number(1, INT)),
        (value("pow", two, number(3)), number(-8, INT)),
        (value("neg", value("pow", number(2, INT), number(2))), number(-4, INT)),
        (value("div", number(2, RAT), number(4, RAT)), Num("0.5", type=RAT)),
        (App("sum", (app("from_to", number(2), number(3)), square), type=NAT), number(13)),
        (fib(number(10)), number(55)),
        (Const("size", (one,), type=NAT), number(1)),
    ]
    definitions = [exported(Declaration.of(each), RocqExporter()) for each in (FIB, SIZE)]
    goals = [theorem(app("eq", *fact)).replace("Axiom t :", "Goal") + " reflexivity. Qed." for fact in facts]
    coqc(tmp_path, [*definitions, *goals])


def test_names_that_rocq_would_refuse_or_misread_are_changed():
    big, root = Var("R", type=REAL), Var("α₁", type=REAL)
    claim = Bind("forall", "R", REAL, Bind("forall", "α₁", REAL, app("le", big, root)))
    assert theorem(claim, "m≤n+1") == "Axiom m_le_n_add_1 : forall R' alpha1 : R, (R' <= alpha1)%R."


@pytest.mark.parametrize(
    "claim",
    [
        Bind("forall", "z", COMPLEX, app("true")),
        Bind("forall", "S", set_of(RAT), app("true")),
        app("eq", value("pow", number(0, REAL), Num("0.5", type=REAL)), number(0, REAL)),
    ],
)
def test_what_would_mean_something_else_is_not_printed(claim):
    with pytest.raises(Inexpressible):
        theorem(claim)
