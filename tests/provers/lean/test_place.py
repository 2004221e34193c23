"""Drafting and checking against real Lean, by the plugin and through the document."""

import asyncio

import pytest
import pytest_asyncio

from formalist.lexicon.files import builtin
from formalist.provers.lean import server
from formalist.provers.lean.plugin import Plugin
from formalist.provers.lean.prover import LeanProver
from formalist.statement import types
from formalist.statement.source import Document, Span
from formalist.statement.terms import Const, Var, app
from formalist.statement.tree import Definition, Variable
from tests.provers.lean.harness import errors, formalized, marked, place_at, reflexivity, statuses

pytestmark = pytest.mark.asyncio(loop_scope="module")
STATED = "theorem le_self (n : Nat) : n ≤ n := by\n  sorry"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("un été") / "Lone file.lean"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean():
    prover = LeanProver()
    yield prover
    await prover.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def without_plugin(file):
    async def missing(_):
        return Plugin.missing("off for this test")

    prover = LeanProver()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "build_plugin", missing)
        await errors(prover, Document(file, ""))
    yield prover
    await prover.close()


@pytest.fixture(params=["plugin", "document"])
def either(request, lean, without_plugin):
    return lean if request.param == "plugin" else without_plugin


@pytest.mark.parametrize(
    "before",
    [
        "",
        "\ufeff",
        "/- 𝓝 𝕜 \x0c \u2028 \x85 -/ def «𝕜» := 1\n",
        "def broken : Nat := (\n\x0c\n/-- Another. -/\n",
        "module\npublic section\n",
        "set_option warningAsError true\n",
    ],
)
async def test_a_statement_is_written_whatever_precedes_it(either, file, before):
    assert await formalized(either, file, f"{before}/--‸ x -/\n") == f"{before}/-- x -/\n{STATED}\n"


async def test_the_place_is_exact_after_crlf_and_astral_characters(either, file):
    text = "-- 𝓝𝓝𝓝𝓝\r\n" * 30 + "def a := 1\r\n/--‸ x -/\r\n\r\ndef b := 1\r\n"
    place = await place_at(either, file, text)
    assert await statuses(place, ": a = a", ": b = b") == ["elaborates", "failed"]


async def test_a_declaration_after_the_first_comment_is_not_in_scope(either, file):
    assert await statuses(await place_at(either, file, "-- c\n/--‸ x -/\n\ndef b := 1"), ": b = b") == [
        "failed"
    ]


async def test_candidates_are_checked_strictly_and_independently(either, file):
    place = await place_at(either, file, "namespace A\ndef one := 1\nend A\nopen A in\n/--‸ x -/")
    signatures = [": one = 1", ": typo = 1", ": Nat", ": (1 = ", ": one = 1"]
    assert await statuses(place, *signatures) == ["elaborates", "failed", "failed", "failed", "elaborates"]


async def test_kept_attributes_are_part_of_the_check(either, file):
    assert await statuses(await place_at(either, file, "/--‸ x -/\n@[no_such]"), ": True") == ["failed"]


async def test_a_docstring_that_verso_rejects_is_named_as_the_cause(lean, file):
    place = await place_at(lean, file, "set_option doc.verso true\n/--‸ The term a_n is small. -/")
    [verdict] = await place.check([place.site.draft("t", ": True")])
    assert verdict.status == "failed"
    assert verdict.message.startswith("Lean rejects the docstring itself")


async def test_a_second_command_is_refused(lean, file):
    place = await place_at(lean, file, "/--‸ x -/")
    assert await statuses(place, ": True := trivial\ntheorem more : True") == ["failed"]


async def test_a_section_may_lean_on_auto_implicit_while_the_statement_may_not(lean, file):
    place = await place_at(lean, file, "variable (xs : List α) (β : Type u) (i : Fin k)\n/--‸ x -/")
    signatures = ["(a : α) (b : β) : a :: xs ≠ [] ∧ b = b ∧ i < k", "(c : γ) : c = c"]
    assert await statuses(place, *signatures) == ["elaborates", "failed"]


async def test_section_variables_come_with_their_types(either, file):
    text = "variable {α : Type} [Inhabited α] (a : α) (m n : Nat) (f : Int → List Nat) (h : m < n)\n/--‸ x -/"
    place = await place_at(either, file, text)
    assert [(v.name, v.type) for v in place.variables] == [
        ("α", types.TYPE),
        ("a", Var("α")),
        ("m", types.NAT),
        ("n", types.NAT),
        ("f", types.function(types.INT, types.list_of(types.NAT))),
    ]
    assert all(v.in_scope for v in place.variables)


async def test_standing_hypotheses_are_included_where_they_bear(either, file):
    section = "variable (k m n : Nat) (hk : 0 < k) (hm : m < 9) (h : n < m)\n"
    after = await formalized(either, file, f"{section}/--‸ x -/", in_scope=True)
    assert after == f"{section}include hm h in\n/-- x -/\ntheorem le_self : n ≤ n := by\n  sorry"
    assert "include" not in await formalized(either, file, f"{section}/--‸ x -/")


async def test_an_included_hypothesis_is_not_included_again(lean, file):
    after = await formalized(
        lean, file, "variable (n : Nat) (h : 0 < n)\ninclude h\n/--‸ x -/", in_scope=True
    )
    assert after.count("include") == 1


async def test_binders_of_a_partial_header_are_kept_and_not_repeated(either, file):
    after = await formalized(either, file, "/--‸ x -/\n@[simp] theorem mine (n : Nat) (h : 0 < n) :\n")
    assert after == "/-- x -/\n@[simp] theorem mine (n : Nat) (h : 0 < n) : n ≤ n := by\n  sorry\n"


async def test_names_clash_with_nothing_before_after_or_drafted(either, file):
    text = 'macro "made" : command => `(def $(Lean.mkIdent (.mkSimple "le_self")) := 1)\nmade\n'
    place = await place_at(either, file, text + "/--‸ x -/\n\ndef A.le_self_2 := 1")
    first = await place.draft(reflexivity(), builtin())
    second = await place.draft(reflexivity(), builtin(), [first])
    assert (first.name, second.name) == ("le_self_3", "le_self_4")


async def test_the_environment_says_what_exists_and_what_is_shadowed(either, file):
    text = 'notation "⟪" => 1\nnotation "ℕ" => Nat\nnamespace A\ndef Int := Unit\n/--‸ x -/'
    place = await place_at(either, file, text)
    known = await place.inquiry.known(["Nat.gcd", "Int", "Real"], ["⟪", "ℕ", "ℝ", "∑", "∣", "∃!"])
    assert known.constants == {"Nat.gcd", "Int"}
    assert known.shadowed == {"Int"}
    assert known.tokens == {"⟪", "ℕ", "∣"}


async def test_definitions_are_named_as_they_are_written_here(lean, file):
    text = """namespace Geo
/-- A circle. -/
structure Circle where
  radius : Nat
  positive : 0 < radius
  deriving Repr
instance : Inhabited Circle := ⟨⟨1, by decide⟩⟩
theorem fact : True := trivial
notation "◯" => Circle
protected def meets (c : Circle) : Circle → Prop := fun _ => True
private def swap {α : Type} (p : α × Bool) := (p.2, p.1)
inductive Nat | zero
axiom zero : Nat
/--‸ x -/

def later := 1"""
    circle, alpha = Const("Circle"), Var("α")
    assert (await place_at(lean, file, text)).definitions == [
        Definition("Circle", (), types.TYPE, "A circle."),
        Definition("Circle.radius", (Variable("self", circle),), types.NAT),
        Definition("Geo.meets", (Variable("c", circle), Variable("", circle)), types.PROP),
        Definition("swap", (Variable("p", app("pair", alpha, types.BOOL)),), app("pair", types.BOOL, alpha)),
        Definition("Nat", (), types.TYPE),
        Definition("zero", (), Const("Nat")),
    ]


async def test_mathlib_is_a_library_with_its_own_notation(lean, standin):
    text = "import Mathlib\nvariable (x : ℝ) (s : Set ℂ)\n/--‸ x -/"
    place = await place_at(lean, standin / "Place.lean", text)
    assert [v.type for v in place.variables] == [types.REAL, types.set_of(types.COMPLEX)]
    assert place.definitions == []
    assert "(n : ℕ)" in await formalized(lean, standin / "Place.lean", text)


async def test_hundreds_of_orphan_docstrings_each_have_their_place(lean, file):
    blocks = (f"namespace Case{i}\ndef d{i} := 1\n/-- x -/\nend Case{i}\n" for i in range(120))
    document = Document(file, "".join(blocks))
    for i, comment in enumerate(lean.scanner.comments(document)):
        place = await lean.place(document, comment)
        assert await statuses(place, f": d{i} = 1", f": d{i - 1} = 1") == ["elaborates", "failed"]
    assert len(await errors(lean, document)) == 120


async def test_snapshots_of_one_file_never_get_each_others_answers(lean, file):
    async def ask(i):
        text = f"def d{i} := 1\n#check missing{i}\n/--‸ x -/\n\ndef z := 1"
        place = await place_at(lean, file, text)
        assert await errors(lean, marked(file, text)[0]) == [f"missing{i}"]
        assert await statuses(place, f": d{i} = 1", f": d{i + 1} = 1") == ["elaborates", "failed"]

    await asyncio.gather(*map(ask, range(8)))


async def test_cancelling_at_any_step_leaves_the_session_sound(lean, file):
    for steps in range(12):
        task = asyncio.create_task(errors(lean, Document(file, f"#check stale{steps}")))
        for _ in range(steps):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        assert await errors(lean, Document(file, f"#check stale{steps}")) == [f"stale{steps}"]


async def test_diagnostics_have_exact_spans(lean, file):
    text = '\ufeff-- \x0c \u2028\r\ndef a := ("𝓝𝕜", oops)\r\n'
    found = await lean.diagnostics(Document(file, text), lambda _: None)
    assert [(d.span, d.source) for d in found] == [
        (Span(0, 1), "formalist"),
        (Span(text.index("oops"), text.index(")")), "lean"),
    ]


async def test_hover_gives_the_goal_of_a_sorry_and_the_type_of_a_name(lean, file):
    text = "theorem t (n : Nat) : n.succ ≠ 0 := by\n  sorry\nexample : 1 = 1 := sorry"
    document = Document(file, text)
    assert "n : Nat\n⊢ n.succ ≠ 0" in await lean.hover(document, text.index("orry"))
    assert "⊢ 1 = 1" in await lean.hover(document, text.rindex("orry"))
    assert "Nat.succ" in await lean.hover(document, text.index("succ"))
