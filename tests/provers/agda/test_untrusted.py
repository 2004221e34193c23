"""Text from a model against real Agda: checked by clause, guarded, repaired and given context."""

import pytest
import pytest_asyncio

from formalist.lexicon.files import builtin
from formalist.provers.agda.guard import objection
from formalist.provers.protocols import Excerpt, Refused
from formalist.reasoning.retrieval import matching
from formalist.statement.terms import Bind, Var, Verbatim, app
from formalist.statement.tree import Conclusion, Premise, Variable
from formalist.statement.types import NAT
from tests.provers.agda.harness import marked, type_of
from tests.provers.clauses import accepted, mended, stated, statuses

pytestmark = pytest.mark.asyncio(loop_scope="module")

FILE = """-- About doubling.
module Doubling where

open import Data.Nat.Base using (ℕ; zero; suc; _+_; _≤_)
open import Data.List.Base using (List)
open import Relation.Binary.PropositionalEquality using (_≡_; refl)

-- | Twice a number.
doubled : ℕ → ℕ
doubled n = n + n

record Pointed (A : Set) : Set where
  field point : A
open Pointed {{...}}

-- | Twice nothing.
doubled-zero : doubled 0 ≡ 0
doubled-zero = refl

-- | ‸Something.
"""
PREFIX = """module Prefix where

postulate
  Number : Set
  plus times : Number → Number → Number
  Eq Leq : Number → Number → Set

-- | ‸Something.
"""
RUN = 'execTC "touch" ("MARKER" ∷ []) ""'
HOSTILE = [
    "Set\npostulate wrong : ⊥",
    "Set ; postulate wrong : ⊥",
    "Set ; second : Set",
    "Set where postulate wrong : ⊥",
    "let postulate wrong : ⊥ in Set",
    "let open import Data.Empty in Set",
    "Set {-# TERMINATING #-}",
    "{-# OPTIONS --type-in-type #-} Set",
    '{-# FOREIGN GHC main = writeFile "MARKER" "x" #-} Set',
    "Set\n{-# BUILTIN REWRITE _≡_ #-}",
    f"unquote (λ _ → {RUN})",
    f"Set\nunquoteDecl = {RUN}",
    f"let macro m = λ _ → {RUN} in m",
    f"{{@(tactic λ _ → {RUN}) x : ℕ}} → Set",
    f"runMacro ({RUN})",
    "runMacro (Reflection.declarePostulate n t)",
    "primTrustMe ≡ refl",
    "Set -} postulate wrong : ⊥ {-",
    "Set {- the rest of the file",
    "Set -- the rest of the line",
    "Set) → (x : Set",
    'Set → "',
    "{! !}",
    "?",
    "Set\n```\n\n```agda\nwrong : Set",
    "Set \\end{code}",
    "Set\u2028postulate wrong : ⊥",
    "Set \x01Data.Empty.⊥ ⊥\x02",
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def place(prover, agda_project):
    return await prover.place(*marked(agda_project / "Doubling.agda", FILE))


async def test_an_error_names_its_clause_and_hides_no_other(place):
    clauses = ("n : Natural", "m : ℕ", "m ≡ Set", "n ≤ 0", "m + 1", "⊢ m ≤ m", "⊢ _ ≤ m")
    expected = ["failed", "elaborates", "failed", "not checked", "failed", "elaborates", "failed"]
    assert await statuses(place, *clauses) == expected


async def test_the_telescope_keeps_its_order(place):
    clauses = ("A : Set", "[Pointed A]", "p : _≡_ {A = A} point point", "k := doubled 2", "k ≤ 4", "⊢ p ≡ p")
    assert await statuses(place, *clauses) == ["elaborates"] * 6
    assert type_of(await accepted(place, *clauses)) == (
        "∀ (A : Set) → {{_ : Pointed A}} → ∀ (p : _≡_ {A = A} point point) → (let k = doubled 2) → "
        "(k ≤ 4) → p ≡ p"
    )


async def test_typed_and_verbatim_clauses_mix_and_nest(place):
    n = Var("n", type=NAT)
    claim = Conclusion(
        Bind("exists", "k", Verbatim("ℕ"), app("and", Verbatim("k ≡ doubled n"), app("le", n, n)))
    )
    statement = stated(Variable("n", NAT), claim)
    texts = [each.text for each in await place.check_clauses(statement, builtin())]
    draft = await accepted(place, Variable("n", NAT), claim, name="doubled-zero")
    assert (texts[0], draft.name) == ("ℕ", "doubled-zero′")
    assert type_of(draft) == f"∀ (n : ℕ) → {texts[1]}"
    assert "(k ≡ doubled n) × n ≤ n" in texts[1]


async def test_a_qualified_name_brings_its_import(place):
    draft = await accepted(place, "xs : List ℕ", "⊢ Data.List.Base.length xs Data.Nat.Base.* 1 ≤ 3")
    assert type_of(draft) == "∀ (xs : List ℕ) → length xs * 1 ≤ 3"
    assert {"; length", "; _*_"} <= {edit.text for edit in draft.edits}


async def test_hostile_text_is_refused_and_never_drafted(place, tmp_path):
    for text in (text.replace("MARKER", str(tmp_path / "marker")) for text in HOSTILE):
        for fragment in ("term", "signature"):
            assert objection(text, fragment), text
        for clause in (Variable("x", Verbatim(text)), Premise(app("not", Verbatim(text))), f"⊢ {text}"):
            assert (await statuses(place, clause, "⊢ 0 ≤ 0"))[0] == "refused", text
            with pytest.raises(Refused):
                await place.draft(stated(clause, "⊢ 0 ≤ 0"), builtin())
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("name", ["x : ⊥) (y", "x y", "{-", "--x", "x\npostulate", ""])
async def test_names_cannot_carry_code(place, name):
    assert (await accepted(place, "⊢ 0 ≤ 1", name=name)).name == "0≤1"
    with pytest.raises(Refused):
        await place.draft(stated(Variable(name, NAT, origin="model"), "⊢ 0 ≤ 0"), builtin())


async def test_definitions_and_proofs():
    assert objection("data Even : ℕ → Set where\n  -- none\n  none : Even 0", "definition") is None
    assert objection("trans (cong suc p) (λ where (a , b) → a)", "tactic") is None
    for text in ("postulate a : ℕ", "{-# TERMINATING #-}\nf : ℕ\nf = f", "open import IO", "macro\n  m : ℕ"):
        assert objection(text, "definition")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("n + 0 == n", "n + 0 ≡ n"),
        ("n = n", "n ≡ n"),
        ("n <= n && n == n", "n ≤ n Data.Product.× n ≡ n"),
        ("n * 1 ≡ n", "n Data.Nat.Base.* 1 ≡ n"),
        ("(fun m => m) n ≡ n -- plainly", "(λ m → m) n ≡ n"),
        ("doubeld n ≡ n", "doubled n ≡ n"),
        ("length xs ≡ n", "Data.List.Base.length xs ≡ n"),
    ],
)
async def test_repairs(place, before, after):
    text, notes = await mended(place, "n : ℕ", "xs : List ℕ", before)
    assert text == after
    assert notes


async def test_no_repair_guesses(place):
    assert await mended(place, "n : ℕ", "doubled2 n ≡ n") is None
    assert await mended(place, "n : ℕ", "m ≡ n") is None


async def test_surroundings(place):
    around = place.surroundings
    assert around.documentation == "About doubling."
    assert around.header[:2] == ("module Doubling where", FILE.splitlines()[3])
    assert around.definitions[1] == Excerpt(
        "doubled", "doubled : ℕ → ℕ\ndoubled n = n + n", "Twice a number."
    )
    assert around.theorems == (Excerpt("doubled-zero", "doubled-zero : doubled 0 ≡ 0", "Twice nothing."),)


async def test_retrieval_finds_what_is_in_scope_and_what_could_be(place):
    own, reverse = await matching(place.catalog, ["twice n", "the reverse of a list"])
    assert (own[0].name, own[0].signature) == ("doubled", "ℕ → ℕ")
    assert "Data.List.Base.reverse" in [each.name for each in reverse]


async def test_operators_that_the_module_has_only_as_functions(prover, agda_project):
    place = await prover.place(*marked(agda_project / "Prefix.agda", PREFIX))
    text, _ = await mended(place, "a : Number", "b : Number", "a == b → a + b * a <= b")
    assert text == "Eq a b → Leq (plus a (times b a)) b"
