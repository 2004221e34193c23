"""Printing what was read gives the same Dedukti term."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from formalist.provers.dedukti.printer import DeduktiExporter
from formalist.provers.dedukti.reader import Reader
from formalist.provers.dedukti.syntax import entries
from formalist.provers.exporting import Declaration, exported
from formalist.provers.protocols import Inexpressible
from formalist.statement.definitions import Equation
from formalist.statement.source import FormalistError
from formalist.statement.terms import App, Const, Num, Var, app
from tests.prose.writer.trees import Trees
from tests.provers.dedukti.sameness import reprinted, term_of
from tests.provers.rocq.test_printer import FIB, N


def read(text):
    reader = Reader()
    return [reader.read(entry) for entry in entries(text.splitlines())]


@pytest.mark.parametrize(
    "text",
    [
        "Shape : Type .",
        "def Shapes : Type := Elem Nat -> Prop .",
        "holds : A : Set -> Elem A -> (Elem A -> Prop) -> Prop .",
        "t : (n : Elem Nat) -> Proof (and (even n) (Lt 1 n)) -> Proof (forall Int (k => if (odd k) false)) .",
        "t : (A : Set) -> Proof (and (equalset (union A emptyset) A) (Eqt (function A A) f (x => x))) .",
        "t : (h : Proof p) -> (Proof p -> Proof q) -> Proof (about h) .",
        "def swapped : (a : Elem Nat) -> (b : Elem (Vec a)) -> Prop := b => a => near b a .",
        "def shadowed : Elem Nat -> Elem Nat -> Elem Nat := x => x => plus x (nd 2) .",
        "def partial : Elem Int -> Elem Int -> Prop := n => divide n .",
        "t : (plus : Elem Nat -> Elem Nat) -> Proof (Eq (plus 1) ((x : Elem Nat => x) logic.one)) .",
        "{|odd name|} : ((x : Elem Nat) -> Proof (even x)) -> Prop .",
    ],
)
def test_an_entry_is_printed_as_the_same_term(text):
    assert term_of(reprinted(text)) == term_of(text)


def test_printed_statements_are_read_back():
    texts = []
    for seed in range(300):
        with suppress(Inexpressible):
            texts.append(
                exported(Declaration("t", "theorem", Trees(Random(seed)).statement()), DeduktiExporter())
            )
    assert len(texts) > 250
    for text in texts:
        assert term_of(reprinted(text)) == term_of(text)
        assert not read(text)[0].constants


def test_sameness_tells_terms_apart():
    assert term_of("t : x : A -> y : A -> P x y .") != term_of("t : y : A -> x : A -> P x y .")


def test_a_base_constant_is_its_concept_until_the_source_says_otherwise():
    use = "t : Proof (and (odd 1) (and (even 1) (prime 1))) .\n"
    own = "def odd : Elem Int -> Prop := n => false . even : Elem Int -> Prop . prime : Set -> Prop .\n"
    before, *_, after = read(use + own + use)
    one = (Num("1"),)
    assert before.statement.claim == app(
        "and", App("odd", one), app("and", App("even", one), App("prime", one))
    )
    assert after.constants == {"odd", "prime"}


def test_comments_rules_and_directives_are_passed_over():
    text = "#REQUIRE a.\n(; one (; two. ;)\n ;) def f (n : Elem Nat) : Elem Nat := n.\n"
    text += "[x] f x --> x.\nthm t : Proof p := q."
    assert [(entry.name, entry.line) for entry in entries(text.splitlines())] == [("f", 3), ("t", 5)]
    assert read(text)[0].body == Var("n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a : Set .\nb : (Set .", "Line 2: expected “\\)”"),
        ("a : Set", "Line 1: the entry does not end"),
        ("a : Set .\n(; open", "Line 2: the comment is not closed"),
        ("a .", "Line 1: expected “:”"),
        (".", "Line 1: expected a name"),
    ],
)
def test_a_fault_is_reported_with_its_line(text, message):
    with pytest.raises(FormalistError, match=message):
        read(text)


def test_equations_become_rules_unless_they_overlap():
    assert DeduktiExporter().write(Declaration.of(FIB)).splitlines()[2:] == [
        "[] fib 1 --> 1 .",
        "[n] fib (succ (succ n)) --> plus (fib (plus n 1)) (fib n) .",
    ]
    otherwise = Equation((N,), Const("fib", (N,)))
    with pytest.raises(Inexpressible, match="overlap"):
        DeduktiExporter().write(Declaration.of(replace(FIB, body=(FIB.body[0], otherwise))))
