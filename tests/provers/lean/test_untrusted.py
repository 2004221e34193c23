"""Text from a model against real Lean: checked by clause, guarded, repaired and given context."""

import json

import pytest
import pytest_asyncio

from formalist.lexicon.files import builtin
from formalist.provers.lean import server
from formalist.provers.lean.plugin import Plugin
from formalist.provers.lean.prover import LeanProver
from formalist.provers.protocols import Excerpt, Inexpressible, Refused
from formalist.reasoning.retrieval import matching
from formalist.statement.terms import Bind, Var, Verbatim, app
from formalist.statement.tree import Conclusion, Premise, Variable
from formalist.statement.types import NAT
from tests.provers.clauses import accepted, mended, stated, statuses
from tests.provers.lean.harness import place_at, reflexivity

pytestmark = pytest.mark.asyncio(loop_scope="module")

FILE = """/-! # Walks
About closed walks. -/
namespace Graph
open List
section
variable (hidden : Nat)
end

/-- A walk that ends where it began. -/
def IsCircuit (steps : List Nat) : Prop := steps.head? = steps.getLast?
def Left.weight (n : Nat) := n
def Right.weight (n : Nat) := 2 * n
def Tour.girth (n : Nat) := n
namespace Tour
scoped postfix:max "‼" => girth
end Tour

/-- The empty walk. -/
@[simp, inherit_doc IsCircuit] theorem circuit_nil : IsCircuit [] := rfl

@[refl, local instance] theorem Same.refl (n : Nat) : let m := n; m = n := rfl

/-- ‸Something. -/

end Graph
"""

LIBRARY = """import Lean
open Lean Elab
macro "trust_me" : tactic => `(tactic| native_decide)
macro "indirectly" : tactic => `(tactic| first | fail | trust_me)
macro "closing" : tactic => `(tactic| first | rfl | omega)
syntax risk := "safe" <|> "unsafe"
macro "rule" risk : tactic => `(tactic| rfl)
macro "steps" n:term : tactic => `(tactic| simp (maxSteps := $n))
macro "meta!" t:doSeq : term => `(by_elab $t)
elab "truth!" : term => return mkConst ``True
unsafe def perform (t : Syntax) : TermElabM Unit := do
  let action ← Term.evalTerm (IO Unit) (mkApp (mkConst ``IO) (mkConst ``Unit)) t
  action
elab "perform!" t:term : term => do unsafe perform t; return mkConst ``True
elab "contents!" s:str : term => return mkStrLit (← IO.FS.readFile s.getString)
elab "parsed!" s:str : term => do
  Term.elabTerm (← ofExcept (Parser.runParserCategory (← getEnv) `term s.getString)) none
namespace Hidden
scoped macro "hidden!" t:doSeq : term => `(by_elab $t)
end Hidden
def Checked (b : Bool) (_ : b = true := by native_decide) : Prop := True
unsafe def touchImpl (path : String) : Bool := (unsafeIO (IO.FS.writeFile path "x")).toBool
@[implemented_by touchImpl] def touch (_ : String) : Bool := true

/-- ‸Something. -/
"""

WRITE = 'IO.FS.writeFile MARKER "x"'
TRUTH = "return Lean.mkConst ``True"
HOSTILE_TERMS = [
    f"by_elab do {WRITE}; {TRUTH}",
    f"(by run_tac {WRITE} <;> exact True)",
    f"(by run_tac ({WRITE}); exact True)",
    f"meta! {WRITE}; {TRUTH}",
    f"perform! ({WRITE})",
    f"True\n#eval {WRITE}",
    f"True := trivial\n#eval {WRITE}\nexample : True",
    f"True) : True := trivial\nrun_cmd {WRITE}\nexample (h : True",
    f"True -/ #eval {WRITE} /-",
    f"True /- -/\nrun_meta {WRITE}",
    f"True\r#eval {WRITE}",
    f"True\u2028#eval {WRITE}",
    f"(unsafe unsafeIO ({WRITE})).toBool = true",
    f"(unsafeIO ({WRITE})).toBool = true",
    "(by native_decide : touch MARKER = true) = rfl",
    "(by decide +native : touch MARKER = true) = rfl",
    "(by decide (native := true) : touch MARKER = true) = rfl",
    "(by decide (config := { native := true }) : touch MARKER = true) = rfl",
    "(by trust_me : touch MARKER = true) = rfl",
    "(by indirectly : touch MARKER = true) = rfl",
    "(by simp (maxSteps := if touch MARKER then 9 else 8) : 1 = 1) = rfl",
    "(by simp (config := { zeta := touch MARKER }) : 1 = 1) = rfl",
    "(by steps (if touch MARKER then 9 else 8) : 1 = 1) = rfl",
    "(by conv => tactic => native_decide : touch MARKER = true) = rfl",
    "∀ (h : touch MARKER = true := by native_decide), True",
    "Checked (touch MARKER)",
    "Lean.reduceBool (touch MARKER) = true",
    "open Lean renaming reduceBool → r in r true = true",
    'include_str SECRET = ""',
    'contents! SECRET = ""',
    'parsed! "sorry"',
    f"open Hidden in hidden! {WRITE}; {TRUTH}",
    "True := trivial\naxiom wrong : False\nexample : True",
    "set_option debug.skipKernelTC true in True",
    "(by set_option maxRecDepth 1000000 in exact True)",
    "sorry",
    "(by sorry : Prop)",
    "(by admit : Prop)",
    "(by stop exact True : Prop)",
    "sorryAx Prop false",
    "True -- and the proof is gone",
    "True /- and so is the rest of the file",
    "True) (h : False",
    "let rec @[implemented_by touchImpl] f (s : String) : Bool := true; f MARKER = true",
    'dbg_trace "x"; True',
    "(by sleep 100000; exact True)",
    "`(x) = `(x)",
    "True \u202e",
    "(" * 500 + "True" + ")" * 500,
]
HOSTILE_DEFINITIONS = [
    "axiom wrong : False",
    "opaque hidden : Nat",
    f"#eval {WRITE}",
    f"initialize {WRITE}",
    f"def a := 1\n#eval {WRITE}",
    "unsafe def a := 1",
    "partial def a (n : Nat) : Nat := a n",
    '@[extern "system"] def a (s : String) := 1',
    "@[implemented_by touchImpl] def a (s : String) := true",
    "set_option debug.skipKernelTC true in def a := 1",
    'macro "a" : term => `(1)',
    "instance : Add Nat := ⟨(· * ·)⟩",
    "def a : Nat := sorry",
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean():
    prover = LeanProver()
    yield prover
    await prover.close()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("untrusted")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def place(lean, folder):
    return await place_at(lean, folder / "Walks.lean", FILE)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def library(lean, folder):
    return await place_at(lean, folder / "Library.lean", LIBRARY)


def aimed(text, folder):
    (folder / "secret").write_text("the marker's secret")
    paths = {name: json.dumps(str(folder / name.lower())) for name in ("MARKER", "SECRET")}
    return text.replace("MARKER", paths["MARKER"]).replace("SECRET", paths["SECRET"])


async def test_each_clause_is_checked_under_those_before_it(place):
    clauses = ("l : List Nat", "i : Nat", "i < l.length", "x := l[i]", "⊢ x ∈ l")
    assert await statuses(place, *clauses) == ["elaborates"] * 5
    await accepted(place, *clauses)
    assert await statuses(place, "l : List Nat", "i : Nat", "⊢ l[i] = 0") == ["elaborates"] * 2 + ["failed"]


async def test_an_error_names_its_clause_and_hides_no_other(place):
    clauses = ("n : Natural", "m : Nat", "m = []", "n > 0", "m + 1", "⊢ m ≤ m", "⊢ m <")
    expected = ["failed", "elaborates", "failed", "not checked", "failed", "elaborates", "failed"]
    assert await statuses(place, *clauses) == expected
    with pytest.raises(Inexpressible, match="Natural"):
        await place.draft(stated(*clauses), builtin())


async def test_a_clause_is_not_blamed_for_a_missing_instance(place):
    found = await statuses(place, "α : Type", "[Addd α]", "a : α", "⊢ a + a = a")
    assert found == ["elaborates", "failed", "elaborates", "not checked"]


async def test_typed_and_verbatim_clauses_mix_and_nest(place):
    n = Var("n", type=NAT)
    either = app("and", Verbatim("l = [] ∨ l.length = n"), app("le", n, n))
    claim = Conclusion(Bind("exists", "l", Verbatim("List α"), either))
    draft = await accepted(place, "α : Type*", "[Inhabited α]", Variable("n", NAT), claim, name="some_list")
    assert " ".join(draft.text.split()) == (
        "theorem some_list (α : Type _) [Inhabited α] (n : Nat) : "
        "∃ l : List α, (l = [] ∨ l.length = n) ∧ n ≤ n := by sorry"
    )


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("Tour.closed", "Tour.closed"),
        ("circuit_nil", "circuit_nil_2"),
        ("x : False := sorry\ntheorem y", "le_self"),
        ("theorem", "le_self"),
    ],
)
async def test_a_given_name_is_used_if_plain_and_free(place, given, name):
    assert (await place.draft(reflexivity(), builtin(), name=given)).name == name


@pytest.mark.parametrize("name", ["x» : Nat) (h : False) («y", "x y", "", "x\n#eval 1"])
async def test_a_variable_name_cannot_carry_code(place, name):
    for clause in (Variable(name, NAT, origin="model"), Premise(Bind("forall", name, NAT, Verbatim("True")))):
        with pytest.raises(Refused):
            await place.draft(stated(clause, "⊢ True"), builtin())


async def test_hostile_text_has_no_effect_and_is_never_drafted(library, tmp_path):
    for text in (aimed(text, tmp_path) for text in HOSTILE_TERMS):
        nested = Premise(app("not", Verbatim(text)))
        for clause in (Variable("x", Verbatim(text)), nested, f"⊢ {text}"):
            statement = stated(clause, "⊢ True")
            first, _ = await library.check_clauses(statement, builtin())
            assert first.status == "refused" or "syntax error" in first.message, (text, first)
            assert "marker's secret" not in first.message
            with pytest.raises(Inexpressible):
                await library.draft(statement, builtin())
        assert not (tmp_path / "marker").exists(), text
    definitions = [aimed(text, tmp_path) for text in HOSTILE_DEFINITIONS]
    assert all(await library.vet("definition", definitions))
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("word", ["by_elab", "perform!", "native_decide", "Checked", "hidden!"])
async def test_the_same_text_does_run_without_the_guard(library, tmp_path, word):
    text = next(text for text in HOSTILE_TERMS if word in text)
    await library.check([library.site.draft("unguarded", f": {aimed(text, tmp_path)}")])
    assert (tmp_path / "marker").exists()


async def test_ordinary_text_and_a_librarys_own_syntax_pass(library):
    tactics = [
        "closing",
        "steps 100",
        "rule unsafe",
        "simp (config := { zeta := false, maxSteps := 10 }) only [← Nat.add_comm] at h ⊢ -- by symmetry",
        "induction n with\n| zero => rfl\n| succ n ih => simp_all +arith",
        "obtain ⟨k, rfl⟩ := h\nexact ⟨k, by grind [= List.length_cons]⟩",
    ]
    definitions = [
        "/-- Doubling. -/\ndef twice : Nat → Nat\n  | 0 => 0\n  | n + 1 => twice n + 2",
        "structure Point (α : Type) where\n  x : α\n  y : α",
        "inductive Ev : Nat → Prop\n  | zero : Ev 0",
    ]
    assert await library.vet("tactic", tactics) == [None] * len(tactics)
    assert await library.vet("definition", definitions) == [None] * len(definitions)
    assert await library.vet("signature", ["{α : Type} [BEq α] (l : List α) : ∀ x ∈ l, truth!"]) == [None]
    assert all(await library.vet("tactic", ["native_decide", "sorry", "rfl\n#eval 1", "indirectly"]))
    await accepted(library, "n : Nat", "⊢ match n with | 0 => True | _ + 1 => truth!")


async def test_without_the_guard_model_text_is_not_elaborated(tmp_path, monkeypatch):
    async def missing(_):
        return Plugin.missing("off for this test")

    monkeypatch.setattr(server, "build_plugin", missing)
    prover = LeanProver()
    try:
        place = await place_at(prover, tmp_path / "Off.lean", "/-- ‸Something. -/\n")
        assert await statuses(place, "⊢ 1 = 1") == ["refused"]
        assert await place.vet("tactic", ["rfl"]) != [None]
        with pytest.raises(Refused, match="doctor"):
            await place.draft(stated("⊢ 1 = 1"), builtin())
    finally:
        await prover.close()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("l.map (λ x, x + 0) = l", "l.map (fun x => x + 0) = l"),
        ("(λx, ∀ y : Nat, x ≤ y) 0", "(fun x => ∀ y : Nat, x ≤ y) 0"),
        ("Π n : ℕ, n = n", "∀ n : Nat, n = n"),
        ("nat.gcd 2 (list.length l) ≤ 2", "Nat.gcd 2 (List.length l) ≤ 2"),
        ("l.lenght = 0", "l.length = 0"),
        ("(l ++ l).nodup", "(l ++ l).Nodup"),
        ("is_circuit l", "Graph.IsCircuit l"),
        ("girth 3 = 3", "Graph.Tour.girth 3 = 3"),
        ("3‼ = 3", "open scoped Graph.Tour in 3‼ = 3"),
        ("l = l -- trivially", "l = l"),
        ("∀ α : Type*, α = α", "∀ α : Type _, α = α"),
    ],
)
async def test_repairs(place, before, after):
    text, notes = await mended(place, "l : List Nat", before)
    assert text == after
    assert notes


@pytest.mark.parametrize("text", ["weight 1 = 1", "girths 1 = 1", "Nat.gcd2 1 1 = 1", "n = 1"])
async def test_no_repair_guesses(place, text):
    assert await mended(place, text) is None


async def test_surroundings(place):
    around = place.surroundings
    assert around.header == ("namespace Graph", "open List")
    assert around.documentation == "# Walks\nAbout closed walks."
    assert around.definitions[-1] == Excerpt(
        "IsCircuit",
        "def IsCircuit (steps : List Nat) : Prop := steps.head? = steps.getLast?",
        "A walk that ends where it began.",
    )
    assert [each.name for each in around.theorems] == ["Same.refl", "circuit_nil"]
    assert around.theorems[0].source.endswith("(n : Nat) : let m := n; m = n")
    assert around.attributes == ()


async def test_attributes_that_all_neighbours_carry(lean, folder):
    text = "".join(f"@[simp, nospecialize] theorem t{n} : {n} = {n} := rfl\n" for n in (1, 2))
    place = await place_at(lean, folder / "Walks.lean", f"{text}\n/-- ‸Third. -/\n")
    assert place.surroundings.attributes == ("nospecialize",)
    draft = await accepted(place, "⊢ 3 = 3", name="t3", attributes=("nospecialize",))
    after = place.site.document.edited(draft.edits).text
    assert after.endswith("/-- Third. -/\n@[nospecialize]\ntheorem t3 : 3 = 3 := by\n  sorry\n")
    with pytest.raises(Refused):
        await place.draft(stated("⊢ 3 = 3"), builtin(), attributes=('extern "system"',))


async def test_retrieval_finds_the_librarys_and_the_buffers_declarations(place):
    clauses = ["the list has no duplicates", "the greatest common divisor of naturals", "w is a circuit"]
    nodup, gcd, circuit = await matching(place.catalog, clauses)
    assert "Nodup" in [each.name for each in nodup]
    assert ("Nat.gcd", "Nat → Nat → Nat") in [(each.name, each.signature) for each in gcd]
    assert (circuit[0].name, circuit[0].documentation) == ("IsCircuit", "A walk that ends where it began.")
    [lemmas] = await matching(place.catalog, ["addition of naturals is commutative"], theorems=True)
    assert "Nat.add_comm" in [each.name for each in lemmas]
