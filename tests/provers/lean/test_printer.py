"""The text that the printer writes. That it means the right thing is tested in test_printer_elaboration."""

from dataclasses import replace

import pytest

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.files import builtin
from formalist.prose.elaboration.overloads import PROJECTS_ONLY
from formalist.provers.lean.names import theorem_name
from formalist.provers.lean.printer import TOKENS, Environment, signature, term, wanted
from formalist.provers.protocols import Inexpressible
from formalist.statement.terms import App, Bind, Call, Cast, Const, Num, Term, Var, Verbatim
from formalist.statement.tree import Conclusion, Instance, LocalDefinition, Premise, Statement, Variable
from formalist.statement.types import COMPLEX, INT, NAT, RAT, REAL, TYPE, function, list_of, set_of

LEXICON = builtin()
MATHLIB = Environment(
    frozenset(wanted(LEXICON)),
    tokens=frozenset(token for token in TOKENS if not token.isalpha() or token in "ℕℤℚℝℂᶜ") - {"𝓝[≠]"},
)
CORE = Environment(frozenset({"Nat", "Int", "Rat", "List", "List.range", "List.sum", "Int.natAbs"}))

a, b, n, m, p = Var("a", type=INT), Var("b", type=INT), *(Var(name, type=NAT) for name in "nmp")
x, y, s, own = Var("x", type=REAL), Var("y", type=REAL), Var("s", type=set_of(REAL)), Const("Peano.Nat")


def of(type_, concept, *args):
    """An application whose plain numbers have the type of its first term, or else its own."""
    like = next((arg.type for arg in args if isinstance(arg, Term)), type_)
    terms = (arg if isinstance(arg, Term) else Num(str(arg), type=like) for arg in args)
    return App(concept, tuple(terms), type=type_)


def holds(concept, *args):
    return of(None, concept, *args)


def power(base, exponent):
    exponent = exponent if isinstance(exponent, Term) else Num(str(exponent), type=NAT)
    return App("pow", (base, exponent), type=base.type)


def bind(binder, variable, body, type_=None):
    return Bind(binder, variable.name, variable.type, body, type=type_)


def stating(*clauses):
    """Variables are declared, other terms assumed, and the last is claimed."""
    context = (
        Variable(each.name, each.type)
        if isinstance(each, Var)
        else Premise(each)
        if isinstance(each, Term)
        else each
        for each in clauses[:-1]
    )
    return Statement(tuple(context), (Conclusion(clauses[-1]),))


def sum_over(over, variable, body):
    return App("sum", (over, bind("lambda", variable, body, function(NAT, body.type))), type=body.type)


FINSET, SET, LIST = App("finset", (NAT,)), set_of(REAL), list_of(INT)
EMPTY, NIL = App("empty_set", type=SET), App("nil", type=LIST)
ONE, TWO = Num("1", type=REAL), Num("2", type=REAL)
SEQUENCE = Var("u", type=function(NAT, REAL))
TEXTS = {
    "(n : ℤ) - 1 < n": holds("lt", of(INT, "sub", Cast(n, type=INT), 1), Cast(n, type=INT)),
    "a ^ p ≡ a [ZMOD p]": holds("congruent", power(a, p), a, Cast(p, type=INT)),
    "Irrational (a + x)": holds("irrational", of(REAL, "add", Cast(a, type=REAL), x)),
    "Irrational √2": holds("irrational", of(REAL, "sqrt", 2)),
    "(4 : ℤ) ∣ 5 ^ n - 1": holds("divides", 4, of(INT, "sub", power(Num("5", type=INT), n), 1)),
    "¬3 ∣ a": holds("not", holds("divides", 3, a)),
    "(1 : ℚ) / 2 = 3 / 6": holds("eq", of(RAT, "div", 1, 2), of(RAT, "div", 3, 6)),
    "2 ^ 10 % 7 = 2": holds("eq", of(NAT, "mod", power(Num("2", type=NAT), 10), 7), 2),
    "x ^ (1 / 2 : ℝ) = √x": holds("eq", power(x, of(REAL, "div", 1, 2)), of(REAL, "sqrt", x)),
    "x ^ (-1 : ℤ) = y": holds("eq", power(x, of(INT, "neg", 1)), y),
    "x = (n - 1 : ℕ)": holds("eq", x, Cast(of(NAT, "sub", n, 1), type=REAL)),
    "-(-x) = x": holds("eq", of(REAL, "neg", of(REAL, "neg", x)), x),
    "|(|x| - y)| ≥ 0": holds("ge", of(REAL, "abs", of(REAL, "sub", of(REAL, "abs", x), y)), 0),
    "‖(x : ℂ)‖ = y": holds("eq", of(REAL, "modulus", Cast(x, type=COMPLEX)), y),
    "n.factorial < Nat.factorial 5": holds("lt", of(NAT, "factorial", n), of(NAT, "factorial", 5)),
    "∑ m ∈ Finset.Icc 1 n, (m : ℚ) = n": holds(
        "eq", sum_over(of(FINSET, "from_to", 1, n), m, Cast(m, type=RAT)), Cast(n, type=RAT)
    ),
    "∑ m ∈ Finset.Icc (1 : ℕ) 9, (m : ℚ) = 45": holds(
        "eq", sum_over(of(FINSET, "from_to", Num("1", type=NAT), 9), m, Cast(m, type=RAT)), 45
    ),
    "x ∉ (∅ : Set ℝ)": holds("not", holds("member", x, EMPTY)),
    "x ∈ ({1, 2} : Set ℝ)": holds("member", x, of(SET, "insert", ONE, of(SET, "insert", TWO, EMPTY))),
    "x ∈ Set.Icc (1 : ℝ) 2": holds("member", x, of(SET, "closed_interval", ONE, TWO)),
    "s ∩ ∅ = ∅": holds("eq", of(SET, "intersection", s, EMPTY), EMPTY),
    "[a, 1] ≠ []": holds("ne", of(LIST, "cons", a, of(LIST, "cons", Num("1", type=INT), NIL)), NIL),
    "∃ a b : ℤ, a < b": bind("exists", a, bind("exists", b, holds("lt", a, b))),
    "∃! x : ℝ, x = y": bind("exists_unique", x, holds("eq", x, y)),
    "∀ x ∈ s, x > 0": bind("forall", x, holds("implies", holds("member", x, s), holds("gt", x, 0))),
    "(∃ a : ℤ, Odd a) ∧ ∃ b : ℤ, Even b": holds(
        "and", bind("exists", a, holds("odd", a)), bind("exists", b, holds("even", b))
    ),
    "Continuous (fun x : ℝ ↦ (1 : ℝ))": holds("continuous", bind("lambda", x, ONE, function(REAL, REAL))),
    "Filter.Tendsto u Filter.atTop (nhds 1)": holds("converges_to", SEQUENCE, ONE),
    "u (n + 1) = n": holds("eq", Call(SEQUENCE, (of(NAT, "add", n, 1),), type=REAL), Cast(n, type=REAL)),
    "∫ x in 1..y, x = 2": holds(
        "eq", of(REAL, "integral", ONE, y, bind("lambda", x, x, function(REAL, REAL))), TWO
    ),
    "(2 : Peano.Nat) + 2 = 4": holds("eq", of(own, "add", 2, 2), 4),
    "(P ∨ Q) ∧ h.done": holds("and", Verbatim("P ∨ Q"), Verbatim("h.done")),
}
CORE_TEXTS = {
    "(a + b) % 2 = 0": holds("even", of(INT, "add", a, b)),
    "(a.natAbs : Int) ≥ 0": holds("ge", of(INT, "abs", a), 0),
    "∃ r₁ : Int, r = r₁ * r₁": holds("is_square", Var("r", type=INT)),
    "2 ≤ p ∧ ∀ d : Nat, d ∣ p → d = 1 ∨ d = p": holds("prime", p),
    "∃ n : Nat, n = m ∧ ∀ n' : Nat, n' = m → n' = n": bind("exists_unique", n, holds("eq", n, m)),
    "((List.range n).map fun m : Nat => m).sum = p": holds("eq", sum_over(of(FINSET, "below", n), m, m), p),
}
alpha, f = Var("α", type=TYPE), Var("f", type=function(Var("α"), Var("α")))
SIGNATURES = {
    "(a b : ℤ) (ha : Odd a) (hb : Odd b) : Even (a + b)": stating(
        a, holds("odd", a), b, holds("odd", b), holds("even", of(INT, "add", a, b))
    ),
    "(a b : ℤ) (hab : a < b) (hab' : a ≠ b) (h₁ : P) (h₂ : Q) : a ≤ b": stating(
        a, b, holds("lt", a, b), holds("ne", a, b), Verbatim("P"), Verbatim("Q"), holds("le", a, b)
    ),
    "(n hn : ℕ) (hn' : n > 0) : hn = n": stating(
        n, Var("hn", type=NAT), holds("gt", n, 0), holds("eq", Var("hn", type=NAT), n)
    ),
    "(hn : n > 0) (n : ℕ) : n = n": stating(holds("gt", n, 0), n, holds("eq", n, n)),
    ": n = n": stating(Variable("n", NAT, in_scope=True), holds("eq", n, n)),
    "{α : Type*} [Finite α] (f : α → α) : Function.Injective f": stating(
        alpha, Instance(Verbatim("Finite α")), f, holds("injective", f)
    ),
    "(x y : ℝ) (hyx : y = x ^ 2) : y ≥ 0": stating(x, LocalDefinition("y", power(x, 2)), holds("ge", y, 0)),
    ": let c := foo; ∀ (n : ℕ), c n": stating(LocalDefinition("c", Verbatim("foo")), n, Verbatim("c n")),
    "(at' lam : ℝ) : at' = lam": stating(
        *(names := (replace(x, name="at"), replace(x, name="λ"))), holds("eq", *names)
    ),
    "(Even : ℤ) : _root_.Even Even": stating(even := replace(a, name="Even"), holds("even", even)),
}


@pytest.mark.parametrize("text", TEXTS)
def test_mathlib_style(text):
    assert term(TEXTS[text], LEXICON, MATHLIB) == text


@pytest.mark.parametrize("text", CORE_TEXTS)
def test_core_style(text):
    assert term(CORE_TEXTS[text], LEXICON, CORE) == text


@pytest.mark.parametrize("text", SIGNATURES)
def test_signature(text):
    assert signature(SIGNATURES[text], LEXICON, MATHLIB) == text


def test_every_concept_can_be_written():
    unwritten = [k for k, c in LEXICON.concepts.items() if not (c.mathlib or c.lean or c.means)]
    # Typing replaces these: by a number type, by another operation, or by a project's own definition.
    assert set(unwritten) == {"number", "whole", "monus", "quotient", "root", *PROJECTS_ONLY}


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (holds("gt", of(REAL, "sqrt", 2), 1), "real numbers need Mathlib"),
        (holds("lt", ONE, TWO), "real numbers need Mathlib"),
        (holds("nonempty", Var("t", type=set_of(NAT))), "sets need Mathlib"),
        (holds("eq", of(NAT, "totient", n), 1), "this needs `Nat.totient` from Mathlib"),
    ],
)
def test_what_core_cannot_say_has_a_plain_reason(claim, reason):
    with pytest.raises(Inexpressible, match=reason):
        term(claim, LEXICON, CORE)


def test_a_shadowed_name_is_written_from_the_root():
    shadowed = replace(CORE, shadowed=frozenset({"Nat"}))
    assert signature(stating(n, holds("eq", n, n)), LEXICON, shadowed) == "(n : _root_.Nat) : n = n"


def test_a_type_of_the_project_keeps_the_name_that_shadows():
    shadowed, k = replace(CORE, shadowed=frozenset({"Nat"})), Var("k", type=Const("Nat"))
    assert signature(stating(k, holds("eq", k, k)), LEXICON, shadowed) == "(k : Nat) : k = k"


def test_a_token_is_notation_and_no_variable():
    with_pi, pi = replace(MATHLIB, tokens=MATHLIB.tokens | {"π"}), Var("π", type=REAL)
    claim = holds("lt", pi, App("pi", type=REAL))
    assert signature(stating(pi, claim), LEXICON, with_pi) == "(π' : ℝ) : π' < π"
    assert signature(stating(pi, claim), LEXICON, MATHLIB) == "(π : ℝ) : π < Real.pi"


def test_a_project_constant_with_known_types_needs_no_ascription():
    lexicon = LEXICON.under(Lexicon(concepts={"nice": Concept(takes=("int",), constant="Foo.IsNice")}))
    claim = holds("nice", Num("2", type=INT))
    assert term(claim, lexicon, MATHLIB) == "Foo.IsNice 2"
    assert term(Const("Foo.IsNice", claim.args), LEXICON, MATHLIB) == "Foo.IsNice (2 : ℤ)"
    assert theorem_name(stating(claim), lexicon) == "isNice_two"


def test_a_long_signature_is_wrapped():
    claim = holds("lt", of(REAL, "add", x, y), of(REAL, "mul", x, y))
    for _ in range(6):
        claim = holds("and", holds("ne", of(REAL, "log", x), y), claim)
    assert signature(stating(x, y, holds("gt", x, 0), holds("gt", y, 0), claim), LEXICON, MATHLIB, 70) == (
        "(x y : ℝ) (hx : x > 0)\n"
        "    (hy : y > 0) :\n"
        "    Real.log x ≠ y ∧ Real.log x ≠ y ∧ Real.log x ≠ y ∧ Real.log x ≠ y ∧ Real.log x ≠ y ∧\n"
        "      Real.log x ≠ y ∧ x + y < x * y"
    )
