"""Agda's declarations as typed statements."""

import pytest

from formalist.actions.explain import explain
from formalist.statement.source import Document
from formalist.statement.terms import Const, Verbatim, subterms
from formalist.statement.tree import Variable
from formalist.statement.types import NAT, PROP
from tests.provers.agda.trees import statement, term

pytestmark = pytest.mark.asyncio(loop_scope="module")

HEADER = """module Inspected where
open import Data.Nat.Base renaming (_*_ to _⊗_)
open import Data.Nat.Divisibility using (_∣_)
open import Data.Integer.Base as ℤ using (+_)
open import Data.List.Base using (List; _∷_; map; sum; upTo)
open import Data.Product using (_×_; ∃; ∃-syntax; Σ-syntax)
open import Relation.Nullary using (¬_)
open import Relation.Binary.PropositionalEquality using (_≡_; refl)
"""
SIGNATURES = {
    "∀ m n → m + n ⊗ 2 ∸ 1 ≡ n": "(forall (m n) nat (eq (sub (add m (mul n 2)) 1) n))",
    "∀ m → m ∸ m ⊗ 2 ≤ m": "(forall m nat (le (sub m (mul m 2)) m))",
    "(n : ℕ) → ¬ (2 ∣ n) → 2 ∣ suc n": "(forall n nat (implies (odd n) (even (add n 1))))",
    "∀ {n} → ∃[ k ] k > n × k ≤ 9": "(forall n nat (exists k nat (and (gt k n) (le k 9))))",
    "Σ[ k ∈ ℕ ] ∃ λ j → k ≡ j": "(exists k nat (exists j nat (eq k j)))",
    "∀ i n → i ℤ.+ + n ℤ.≥ + 2": "(forall i int (forall n nat (ge (add i (cast:int n)) 2)))",
    "∀ x (l : List ℕ) → x ∷ l ≡ l": "(forall x nat (forall l (list nat) (eq (cons x l) l)))",
    "∀ n → sum (map (λ i → i) (upTo n)) ≥ n": "(forall n nat (ge (sum (below n) (lambda i nat i)) n))",
}


@pytest.fixture
def document(agda_project):
    return lambda body, header=HEADER: Document(agda_project / "Inspected.agda", header + body)


async def test_signatures_are_the_trees_that_they_spell(prover, document):
    body = "".join(f"postulate t{index} : {signature}\n" for index, signature in enumerate(SIGNATURES))
    found = await prover.inspector.elaborated(document(body))
    assert [each.statement for each in found] == list(map(statement, SIGNATURES.values()))
    assert {(each.kind, each.proved) for each in found} == {("theorem", False)}


async def test_definitions_modules_and_spans(prover, document):
    file = document("""
private variable k : ℕ
Big : ℕ → Set
Big n = n ∸ 1 > 9
module M (n : ℕ) (h : n > 0) where
  -- | 𝔸 é
  t : Big k → k ≥ n
  t = {!!}
same : ∀ (n : ℕ) → n ≡ n
same n = refl
""")
    file = Document(file.path, file.text.replace("\n", "\r\n"))
    big, t, same = await prover.inspector.elaborated(file)
    assert (big.kind, big.statement.claim, big.value) == (
        "definition",
        PROP,
        term("(gt (sub n 1) 9)", {"n": NAT}),
    )
    assert (t.name, t.proved, t.comment.prose.strip(), t.own) == ("M.t", False, "𝔸 é", {"Big"})
    assert t.scope == (Variable("k", NAT, True), Variable("n", NAT, True))
    assert [each.span.of(file.text) for each in t.statement.premises] == ["n > 0", "Big k"]
    expanded = await prover.inspector.expanded(file, t)
    assert expanded.statement.premises[1].term == term("(gt (sub k 1) 9)", {"k": NAT})
    assert await prover.inspector.provable(file, [(same, same.statement), (t, t.statement)]) == [True, None]
    assert await prover.inspector.phrase(file, same, term("(le n 3)", {"n": NAT})) == "n ≤ 3"
    edit = await prover.inspector.documented(file, t, "New -} text.")
    assert "where\r\n  -- | New -} text.\r\n  t :" in file.edited([edit]).text


async def test_a_projects_own_numbers_keep_their_fixities(prover, document):
    header = "module Inspected where\nopen import Agda.Builtin.Equality\n"
    file = document(
        """
data ℕ : Set where z : ℕ
infixl 7 _+_
infixl 6 _*_
postulate _+_ _*_ : ℕ → ℕ → ℕ
postulate t : ∀ a b → a + b * a ≡ a
""",
        header,
    )
    read = (await explain(prover, file))[-1]
    assert [each.type for each in read.declaration.statement.variables] == [Const("ℕ")] * 2
    assert [part.name for part in subterms(read.declaration.statement.claim) if isinstance(part, Const)] == [
        "_*_",
        "_+_",
    ]
    assert "(a + b) * a" in read.text


async def test_what_cannot_be_parsed_is_kept(prover, document):
    [found] = await prover.inspector.elaborated(document("postulate t : ∀ n → (let m = n in m) > (_∸ 1) n\n"))
    kept = [part.text for part in subterms(found.statement.claim) if isinstance(part, Verbatim)]
    assert kept == ["let m = n in m", "_∸ 1"]


@pytest.mark.parametrize("fault", ["nope", "refl"])
async def test_declarations_above_an_error_are_read(prover, document, fault):
    file = document(f"a : 1 ≡ 1\na = refl\nb : 1 ≡ 2\nb = {fault}\nc : 2 ≡ 2\nc = refl\n")
    assert [each.name for each in await prover.inspector.elaborated(file)] == ["a"]


async def test_a_pattern_does_not_capture_a_variable_of_the_signature(prover, document):
    body = "data Small : ℕ → Set where\n  small : Small 0\n"
    body += "t : ∀ {a b : ℕ} → Small a → Small b → a ≡ b\nt a b = ?\n"
    *_, found = await prover.inspector.elaborated(document(body))
    assert [each.type for each in found.statement.claim.args] == [NAT, NAT]
