"""Lean's declarations as typed statements."""

from contextlib import suppress

import pytest
import pytest_asyncio

from formalist.lexicon.concepts import OF_DEFINITIONS
from formalist.lexicon.files import builtin
from formalist.lexicon.signatures import parse_type
from formalist.prose.reader import read
from formalist.provers.inspection import ANSWER, PROOF
from formalist.provers.lean.prover import LeanProver
from formalist.provers.lean.vocabulary import LIBRARIES
from formalist.provers.protocols import Inexpressible
from formalist.statement.source import Document, Span
from formalist.statement.terms import App, Bind, Call, Const, Var, Verbatim, app, map_children, subterms
from formalist.statement.tree import Conclusion, Instance, LocalDefinition, Premise, Statement, Variable
from formalist.statement.types import INT, NAT, PROP, RAT, REAL, TYPE
from tests.provers.agda.trees import statement, term

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def inspector():
    prover = LeanProver()
    yield prover.inspector
    await prover.close()


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return tmp_path_factory.mktemp("un été") / "Lone.lean"


@pytest.fixture(scope="module")
def mathlib(standin):
    return standin / "Inspected.lean"


async def last(inspector, path, text):
    return (await inspector.elaborated(Document(path, text)))[-1]


@pytest.mark.parametrize(
    ("prose", "signature"),
    [
        ("The sum of two odd integers m and n is even.", "(m n : ℤ) (_ : Odd m) (_ : Odd n) : Even (m + n)"),
        ("For all natural numbers n > 3, n^2 - 1 ≥ 2.", "(n : ℕ) (h : n > 3) : (n : ℤ) ^ 2 - 1 ≥ 2"),
        (r"For every real x, $\sqrt{x} + 1/2 > -0.5$.", "(x : ℝ) : √x + 1 / 2 > -0.5"),
        ("For every integer a there is an integer b such that a ≠ b.", "(a : ℤ) : ∃ b, a ≠ b"),
        (
            r"For every natural number n, $\sum_{i=1}^n i = n(n+1)/2$.",
            "(n : ℕ) : ∑ i ∈ Finset.Icc 1 n, (i : ℚ) = n * (n + 1) / 2",
        ),
    ],
)
async def test_it_is_the_tree_that_the_prose_gives(inspector, mathlib, prose, signature):
    found = await last(inspector, mathlib, f"import Mathlib\ntheorem t {signature} := sorry")
    assert found.statement == read(prose, builtin(), (), "en")[0].statement


def examples():
    """Each concept over variables, at each number type that it is spelled for."""
    for name, entry in builtin().concepts.items():
        spellings = entry.spellings(LIBRARIES)
        if not spellings or entry.gives == "type" or name in ("and", "implies", *OF_DEFINITIONS):
            continue
        ons = {on for spelling in spellings for on in spelling.on} or {"int"}
        # A natural number is its own absolute value and floor, and nothing is written.
        ons -= {"abs": {"nat"}, "floor": {"nat", "int"}, "ceil": {"nat", "int"}}.get(name, set())
        for number in map(App, sorted(ons)):

            def filled(type_, number=number):
                if isinstance(type_, Var):
                    return number if type_.name in "NZ" else NAT
                return map_children(type_, filled)

            takes, gives = [filled(parse_type(each)) for each in entry.takes], filled(parse_type(entry.gives))
            variables = [Variable(f"v{index}", type_) for index, type_ in enumerate(takes)]
            args = [Var(each.name, type=None if each.type == PROP else each.type) for each in variables]
            if entry.takes[:1] == ("finset A",):
                variables[0] = Variable("v0", NAT)
                args[0] = App("below", (Var("v0", type=NAT),), type=takes[0])
            if name in ("sum", "product"):
                args[1] = Bind(
                    "lambda", "i", NAT, Call(args[1], (Var("i", type=NAT),), type=gives), type=takes[1]
                )
            value = App(name, tuple(args), type=None if gives == PROP else gives)
            if entry.gives.startswith("finset"):
                value = App("finset_cardinality", (value,), type=NAT)
            claim = app("iff" if gives == PROP else "eq", value, Var("w", type=value.type))
            yield Statement((*variables, Variable("w", value.type or PROP)), (Conclusion(claim),))


@pytest.mark.parametrize(("library", "least"), [("core", 65), ("mathlib", 105)])
async def test_every_concept_that_is_printed_comes_back(inspector, request, library, least):
    header = "import Mathlib\n" * (library == "mathlib") + "example : True := trivial\n"
    document = Document(request.getfixturevalue(library), header)
    [place] = await inspector.elaborated(document)
    printed = {}
    for each in examples():
        with suppress(Inexpressible):
            printed[f"example{await inspector.signature(document, place, each)} := sorry\n"] = each
    text = header + "".join(printed)
    found = (await inspector.elaborated(Document(document.path, text)))[1:]
    assert len(found) == len(printed) >= least
    assert [each.span.of(text) for each in found if each.statement not in printed.values()] == []


async def test_spans_are_in_the_document_however_it_was_saved(inspector, core):
    text = "\ufeff/-- 𝔸 é -/\r\n@[simp] theorem t (𝓃 : Nat)\r\n"
    text += "  (h : 𝓃 - 1 > 0) : (𝓃 - 1) / 2 < 𝓃 - 1 := by\r\n  omega"
    found = await last(inspector, core, text)
    variable, premise = found.statement.context
    assert [each.span.of(text) for each in (variable, premise)] == ["𝓃", "𝓃 - 1 > 0"]
    starts = [
        part.span.start
        for part in subterms(found.statement.as_term())
        if getattr(part, "concept", "") == "sub"
    ]
    assert starts == [index for index in range(len(text)) if text.startswith("𝓃 - 1", index)]
    assert found.signature_span.of(text).endswith("< 𝓃 - 1")
    assert found.comment.prose.strip() == "𝔸 é"


async def test_every_kind_of_declaration(inspector, core):
    text = """
namespace A
private theorem B.hidden : 1 = 1 := rfl
example : 2 = 2 := by sorry
axiom assumed : 3 = 3
theorem broken : nope 1 = 2 := rfl
theorem wrong : 4 = 5 := rfl
mutual
def f : Nat → Nat | 0 => 0 | n + 1 => g n
def g : Nat → Nat | 0 => 0 | n + 1 => f n
end
structure Point where x : Nat
"""
    document = Document(core, text)
    assert [(each.name, each.kind, each.proved) for each in await inspector.elaborated(document)] == [
        ("A.B.hidden", "theorem", True),
        ("", "theorem", False),
        ("A.assumed", "theorem", False),
        ("A.wrong", "theorem", False),
        ("A.f", "definition", True),
        ("A.g", "definition", True),
        ("A.Point", "definition", True),
    ]
    at = text.index("3 = 3")
    assert [each.name for each in await inspector.elaborated(document, [Span(at, at)])] == ["A.assumed"]


async def test_a_projects_own_nat_is_not_the_built_in_one(inspector, core):
    text = "namespace T\ninductive Nat | z\ndef Nat.gcd (a b : Nat) := a\n"
    text += "example (n : Nat) : Nat.gcd n n = n := rfl"
    found = await last(inspector, core, text)
    assert found.statement.variables == [Variable("n", Const("Nat"))]
    assert isinstance(found.statement.claim.args[0], Const)
    assert found.own == {"Nat", found.statement.claim.args[0].name}


@pytest.mark.parametrize(
    ("text", "auto_bound", "in_scope"),
    [
        ("example (n : Nat) (h : m > 0) : n < n + m := sorry", ("m",), []),
        ("example (f : Nat → Nat) (h : ∀ x, f x = x) : f x = 1 := sorry", ("x",), []),
        ("example (h : n > 0) (n : Nat) : n ≠ 0 := sorry", ("n",), []),
        ("variable {k : Nat} (h : 2 ≤ k)\ntheorem t {j} : k = j := sorry", (), ["k"]),
        ("variable {k : Nat}\ntheorem t {k : Int} : k = k := rfl", (), []),
    ],
)
async def test_variables_that_the_declaration_does_not_bind(inspector, core, text, auto_bound, in_scope):
    found = await last(inspector, core, text)
    assert (found.auto_bound, [each.name for each in found.scope]) == (auto_bound, in_scope)


async def test_the_telescope_keeps_its_order(inspector, core):
    text = "example {α : Type} [Inhabited α] (l : List α) (h : 0 < l.length) (l : Nat) : "
    text += "let k := l; k = l := rfl"
    context = (await last(inspector, core, text)).statement.context
    assert list(map(type, context)) == [Variable, Instance, Variable, Premise, Variable, LocalDefinition]
    assert (context[0].type, context[4].name, context[4].span.of(text)) == (TYPE, "l'", "l")


@pytest.mark.parametrize(
    ("signature", "concepts"),
    [
        ("(n : ℕ) : Even n ↔ n % 2 = 0", ["iff", "even", "eq", "mod"]),
        ("(x : ℚ) : ∃ k, x = 2 * k", ["rat", "eq", "mul"]),
        ("(n : ℕ) : List.range n = []", ["eq", "nil"]),
        ("(x : ℝ) : x ∈ ({1} : Set ℝ)", ["member", "insert", "empty_set"]),
    ],
)
async def test_a_formula_is_a_concept_only_where_it_means_that(inspector, mathlib, signature, concepts):
    found = await last(inspector, mathlib, f"import Mathlib\nexample {signature} := sorry")
    assert [part.concept for part in subterms(found.statement.claim) if isinstance(part, App)] == concepts


async def test_casts_and_numerals_have_their_types(inspector, mathlib):
    text = "import Mathlib\nexample (n : ℕ) (q : ℚ) : ((n / 2 : ℕ) : ℤ) = 1 ∧ (q : ℝ) = 1.50 := sorry"
    first, second = (each.term.args for each in (await last(inspector, mathlib, text)).statement.conclusions)
    assert (first[0].type, first[0].value.args[1].type, first[1].type) == (INT, NAT, INT)
    assert (second[0].type, second[0].value.type, second[1].digits) == (REAL, RAT, "1.50")


async def test_what_is_very_deep_or_shared_stays_as_text(inspector, core):
    lets = "".join(f"let x{i + 1} := x{i} + x{i}; " for i in range(40))
    text = f"def d (x0 : Nat) := {lets}x40\nexample : {' + '.join(['1'] * 100)} = 100 := rfl"
    found = await inspector.elaborated(Document(core, text))
    for each in (found[0].value, found[1].statement.claim):
        assert any(isinstance(part, Verbatim) for part in subterms(each))


async def test_an_open_answer_is_not_what_it_elaborates_to(inspector, core):
    document = Document(
        core, 'macro "answer(" term ")" : term => `(True)\ntheorem q : answer(sorry) ↔ 1 = 1 := sorry'
    )
    [found] = await inspector.elaborated(document)
    assert found.asks
    assert found.statement.claim.args[0] == ANSWER
    assert await inspector.provable(document, [(found, found.statement)]) == [None]


async def test_definitions_are_unfolded_unless_they_recurse(inspector, core):
    text = """
/-- Twice. -/
def twice (n : Nat) := 2 * n
def Big (n : Nat) : Prop := twice n > 9
def r : Nat → Nat | 0 => 0 | n + 1 => r n
example (k : Nat) : Big (r k) := sorry"""
    document = Document(core, text)
    twice, big, recursive, user = await inspector.elaborated(document)
    assert (twice.value, recursive.value) == (term("(mul 2 n)", {"n": NAT}), None)
    assert [(each.name, each.documentation) for each in big.constants] == [("twice", "Twice.")]
    expanded = await inspector.expanded(document, user)
    assert expanded.statement == statement("(forall k nat (gt (mul 2 (@r:nat k)) 9))")


async def test_what_quick_automation_proves(inspector, core):
    text = """
opaque w : Nat → Nat
@[simp] theorem unproved (n : Nat) : w n = 0 := sorry
variable (m : Nat) (absurd : m < 0)
theorem arithmetic (n : Nat) (h : 2 ≤ n) : n - 1 + 1 = n := sorry
theorem indexed (l : List Nat) (i : Nat) (h : i < l.length) : l[i] ∈ l := sorry
theorem matched (b : Bool) : (match b with | true => 1 | false => 1) = 1 := sorry
theorem not_included : m = 1 := sorry
theorem leaning : w 3 = 0 := sorry
"""
    document = Document(core, text)
    found = (await inspector.elaborated(document))[1:]
    assert PROOF in subterms(found[2].statement.claim)
    nonsense = Statement((), (Conclusion(Verbatim("nope 1")),))
    goals = [*((each, each.statement) for each in found), (found[0], nonsense)]
    assert await inspector.provable(document, goals) == [False, True, True, True, False, False, None]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@[simp] theorem t : 1 = 1 := rfl", "/-- a_1 / - `b` - / -/\n@[simp] theorem t : 1 = 1 := rfl"),
        ("/-- Old. -/ example : 1 = 1 := rfl", "/-- a_1 / - `b` - / -/ example : 1 = 1 := rfl"),
        (
            "set_option doc.verso true in\r\n  theorem t : 1 = 1 := rfl",
            "set_option doc.verso true in\r\n  /-- a\\_1 / - {lit}`b` - / -/\r\n  theorem t : 1 = 1 := rfl",
        ),
    ],
)
async def test_prose_stays_text_in_a_docstring(inspector, core, before, after):
    document = Document(core, before)
    [found] = await inspector.elaborated(document)
    edited = document.edited([await inspector.documented(document, found, "a_1 /- `b` -/")])
    assert edited.text == after
    assert [each.proved for each in await inspector.elaborated(edited)] == [True]
