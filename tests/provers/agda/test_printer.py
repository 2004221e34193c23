"""Every spelling, as text and through Agda. Debian's standard library comes compiled only for its Agda."""

import operator
import random
from fractions import Fraction

import pytest
import pytest_asyncio

from formalist.lexicon.files import builtin
from formalist.provers.protocols import Inexpressible
from formalist.statement.source import Document
from tests.provers.agda.harness import drafted, found, marked, type_of
from tests.provers.agda.projects import make_project
from tests.provers.agda.trees import statement

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.parametrize("agda", ["2.6"], indirect=True),
]

EMPTY = "module Spelled where\n\n-- | ‸Something.\n"
# Each tree, and after `=` the signature that it is given.
LIBRARY = """
(forall (m n) nat (implies (le m n) (lt m (add n 1))))
= m≤n⇒m<n+1 : ∀ (m n : ℕ) → m ≤ n → m < n + 1

(forall n int (implies (odd n) (odd (pow n 2))))
= odd[n]⇒odd[n^2] : ∀ (n : ℤ) → ¬ (+ 2 ∣ n) → ¬ (+ 2 ∣ n * n)

(forall (a b) nat (implies (and (odd a) (odd b)) (odd (mul a b))))
= odd[a]⇒odd[b]⇒odd[a*b] : ∀ (a b : ℕ) → ¬ (2 ∣ a) → ¬ (2 ∣ b) → ¬ (2 ∣ a * b)

(forall n nat (exists p nat (and (prime p) (gt p n))))
= ∃[prime[p]∧p>n] : ∀ (n : ℕ) → ∃ λ (p : ℕ) → Prime p × p > n

(forall (m n) nat (divides (gcd m n) m))
= gcd[m,n]∣m : ∀ (m n : ℕ) → gcd m n ∣ m

(forall (a b) int (implies (coprime a b) (eq (cast:int (lcm a b)) (abs (mul a b)))))
= coprime[a,b]⇒lcm[a,b]≡∣a*b∣ : ∀ (a b : ℤ) → Coprime a b → + ∣ lcm a b ∣ ≡ + ∣ a * b ∣

(not (exists n int (and (even n) (odd n))))
= ¬∃[even[n]∧odd[n]] : ¬ (∃ λ (n : ℤ) → + 2 ∣ n × ¬ (+ 2 ∣ n))

(exists (x y) int (eq (add (mul 3 x) (mul 5 y)) 1))
= ∃[3*x+5*y≡1] : ∃ λ (x : ℤ) → ∃ λ (y : ℤ) → + 3 * x + + 5 * y ≡ 1ℤ

(exists_unique n nat (eq (mul n n) 4))
= ∃![n*n≡4] : ∃! _≡_ λ (n : ℕ) → n * n ≡ 4

(eq (mod (pow 2:nat 10) 7) 2)
= 2^10%7≡2 : 2 ^ 10 % 7 ≡ 2

(forall n nat (implies (not (divides 3 n)) (eq (mod (pow n 2) 3) 1)))
= ¬[3∣n]⇒n^2%3≡1 : ∀ (n : ℕ) → ¬ (3 ∣ n) → n ^ 2 % 3 ≡ 1

(forall q rat (implies (ne q 0) (eq (mul q (div 1 q)) 1)))
= q≢0⇒q*[1/q]≡1 : ∀ (q : ℚ) → (q≢0 : False (∣ ↥ q ∣ ≟ 0)) → q * (1ℚ ÷ q) {q≢0} ≡ 1ℚ

(forall q rat (implies (gt q 0) (ge (add q (div 1 q)) 2)))
= q>0⇒q+1/q≥2 : ∀ (q : ℚ) → q > 0ℚ → (q≢0 : False (∣ ↥ q ∣ ≟ 0)) → q + (1ℚ ÷ q) {q≢0} ≥ + 2 / 1

(forall x rat (implies (eq (add (mul 2 x) 3) 4) (eq x (div 1:rat 2))))
= 2*x+3≡4⇒x≡1/2 : ∀ (x : ℚ) → (+ 2 / 1) * x + (+ 3 / 1) ≡ + 4 / 1 → x ≡ + 1 / 2

(forall x rat (le (div (abs x) 2) (max 0.5 (pow x 2))))
= ∣x∣/2≤0,5⊔x^2 : ∀ (x : ℚ) → ∣ x ∣ ÷ (+ 2 / 1) ≤ (+ 1 / 2) ⊔ (x * x)

(forall n nat (gt (div 1 (cast:rat (add n 1))) 0))
= 1/[n+1]>0 : ∀ (n : ℕ) → (d≢0 : False (∣ ↥ (+ (n + 1) / 1) ∣ ≟ 0)) → (1ℚ ÷ (+ (n + 1) / 1)) {d≢0} > 0ℚ

(forall (a b) nat (implies (gt b 0) (eq (add (mul b (div a b)) (mod a b)) a)))
= b>0⇒b*[a/b]+a%b≡a : ∀ (a b : ℕ) → b > 0 → (b≢0 : False (b ≟ 0)) → b * (a / b) {b≢0} + (a % b) {b≢0} ≡ a

(forall (a b) int (implies (ne b 0) (eq (add (mul b (div a b)) (mod a b)) a)))
= b≢0⇒b*[a/b]+a%b≡a : ∀ (a b : ℤ) → (b≢0 : False (∣ b ∣ ≟ 0)) → b * (a div b) {b≢0} + + (a mod b) {b≢0} ≡
  a

(forall n nat (divides 4 (sub (pow 5:int n) 1)))
= 4∣5^n-1 : ∀ (n : ℕ) → + 4 ∣ foldr _*_ 1ℤ (replicate n (+ 5)) - 1ℤ

(forall n nat (lt (sub (cast:int n) 1) (cast:int n)))
= n-1<n : ∀ (n : ℕ) → + n - 1ℤ < + n

(forall p nat (forall a int (implies (prime p) (congruent (pow a p) a (cast:int p)))))
= prime[p]⇒congruent[a^p,a,p] : ∀ (p : ℕ) (a : ℤ) → Prime p → + p ∣ foldr _*_ 1ℤ (replicate p a) - a

(forall (a b) nat (implies (congruent a b 2) (iff (even a) (even b))))
= congruent[a,b,2]⇒even[a]⇔even[b] : ∀ (a b : ℕ) → 2 ∣ (∣ a - b ∣) → 2 ∣ a ⇔ 2 ∣ b

(forall n int (or (eq n 0) (le 1 (abs (neg n)))))
= n≡0∨1≤∣-n∣ : ∀ (n : ℤ) → n ≡ 0ℤ ⊎ 1ℤ ≤ + ∣ - n ∣

(forall n int (implies (prime n) (not (is_square n))))
= prime[n]⇒¬is-square[n] : ∀ (n : ℤ) → Prime (∣ n ∣) → ¬ (∃ λ (k : ℤ) → n ≡ k * k)

(forall n nat (le (min n 1) (factorial n)))
= n⊓1≤n! : ∀ (n : ℕ) → n ⊓ 1 ≤ product (applyUpTo suc n)

(eq (finset_cardinality (divisors 6)) 4)
= finset-cardinality[divisors[6]]≡4 : length (filter (λ d → d ∣? 6) (applyUpTo suc 6)) ≡ 4

(forall n nat (eq (mul 2 (sum (from_to 1 n) (lambda i nat i))) (mul n (add n 1))))
= 2*sum[from-to[1,n],i]≡n*[n+1] : ∀ (n : ℕ) → 2 * sum (map (λ (i : ℕ) → i) (drop 1 (upTo (suc n)))) ≡ n *
  (n + 1)

(forall n nat (ne (product (below n) (lambda i nat (neg 1:int))) 0))
= product[below[n],-1]≢0 : ∀ (n : ℕ) → foldr _*_ 1ℤ (map (λ (i : ℕ) → - 1ℤ) (upTo n)) ≢ 0ℤ

(forall (A B C) (set int) (implies (and (subset A B) (subset B C)) (subset A C)))
= A⊆B⇒B⊆C⇒A⊆C : ∀ (A B C : Pred ℤ 0ℓ) → A ⊆ B → B ⊆ C → A ⊆ C

(forall T type (forall (A B) (set T) (eq (intersection A (union A B)) A)))
= A∩[A∪B]≡A : ∀ {T : Set} (A B : Pred T 0ℓ) → A ∩ (A ∪ B) ⊆ A × A ⊆ A ∩ (A ∪ B)

(forall (A B) (set nat) (disjoint (set_difference A B) B))
= disjoint[A∖B,B] : ∀ (A B : Pred ℕ 0ℓ) → Empty ((A ∩ ∁ B) ∩ B)

(forall A (set nat) (proper_subset (intersection A (complement A)) (universe:set,nat)))
= A∩∁A⊂U : ∀ (A : Pred ℕ 0ℓ) → A ∩ ∁ A ⊂ U

(forall A (set nat) (implies (nonempty A) (exists m nat (least m A))))
= nonempty[A]⇒∃[least[m,A]] : ∀ (A : Pred ℕ 0ℓ) → Satisfiable A → ∃ λ (m : ℕ) → m ∈ A × (∀ (x : ℕ) → x ∈
  A → x ≥ m)

(forall A (set nat) (member (empty_set:set,nat) (powerset A)))
= ∅∈powerset[A] : ∀ (A : Pred ℕ 0ℓ) → ∅ ∈ (λ (S : Pred ℕ 0ℓ) → S ⊆ A)

(member 2 (insert 1 (insert 2 (empty_set:set,nat))))
= 2∈insert[1,insert[2,∅]] : 2 ∈ (λ (x : ℕ) → x ≡ 1 ⊎ x ≡ 2)

(forall (A B) (set nat) (implies (member (tuple 1 2) (cartesian A B)) (member 1 A)))
= tuple[1,2]∈cartesian[A,B]⇒1∈A : ∀ (A B : Pred ℕ 0ℓ) → (1 , 2) ∈ (A ⟨×⟩ B) → 1 ∈ A

(infinite (set_of p nat (prime p)))
= infinite[prime[p]] : ¬ (∃ λ (l : List ℕ) → ∀ (x : ℕ) → Prime x → x ∈ l)

(countable (universe:set,rat))
= countable[U] : ∃ λ (f : ℚ → ℕ) → ∀ (x : ℚ) → x ∈ U → ∀ (y : ℚ) → y ∈ U → f x ≡ f y → x ≡ y

(supremum 1 (open_interval 0:rat 1))
= supremum[1,open-interval[0,1]] : (∀ (z : ℚ) → 0ℚ < z × z < 1ℚ → z ≤ 1ℚ) × (∀ (x : ℚ) → (∀ (y : ℚ) → 0ℚ
  < y × y < 1ℚ → y ≤ x) → 1ℚ ≤ x)

(forall f (function nat int) (implies (strictly_increasing f) (injective f)))
= strictly-increasing[f]⇒injective[f] : ∀ (f : ℕ → ℤ) → (∀ (x y : ℕ) → x < y → f x ℤ.< f y) → Injective
  _≡_ _≡_ f

(forall (f g) (function nat nat) (implies (eq (compose f g) (identity:function,nat,nat)) (surjective f)))
= f∘g≡id⇒surjective[f] : ∀ (f g : ℕ → ℕ) → (∀ (x : ℕ) → (f ∘ g) x ≡ id x) → ∀ (y : ℕ) → ∃ λ (x : ℕ) → f x
  ≡ y

(forall f (function nat nat) (forall A (set nat) (subset A (preimage f (image f A)))))
= A⊆preimage[f,image[f,A]] : ∀ (f : ℕ → ℕ) (A : Pred ℕ 0ℓ) → A ⊆ (λ (x : ℕ) → f x ∈ (λ (y : ℕ) → ∃ λ (x :
  ℕ) → x ∈ A × f x ≡ y))

(forall l (list int) (eq (reverse (reverse l)) l))
= reverse[reverse[l]]≡l : ∀ (l : List ℤ) → reverse (reverse l) ≡ l

(forall (k l) (list nat) (eq (list_sum (append k (cons 1 l))) (length k)))
= sum[k++[1∷l]]≡length[k] : ∀ (k l : List ℕ) → sum (k ++ 1 ∷ l) ≡ length k

(forall l (list int) (implies (sorted l) (permutation l (map (lambda x int x) l))))
= sorted[l]⇒l↭map[x,l] : ∀ (l : List ℤ) → Linked _≤_ l → l ↭ map (λ (x : ℤ) → x) l

(forall l (list nat) (implies (no_duplicates (cons 0 l)) (not (list_member 0 l))))
= no-duplicates[0∷l]⇒¬[0∈l] : ∀ (l : List ℕ) → Unique (0 ∷ l) → ¬ (0 ∈ l)

(forall (P Q) prop (iff (not (or P Q)) (and (not P) (implies Q false))))
= ¬[P∨Q]⇔¬P∧[Q⇒⊥] : ∀ (P Q : Set) → (¬ (P ⊎ Q)) ⇔ (¬ P × (Q → ⊥))

(forall (a_1 in) (list nat) (eq (map:list,nat (lambda x nat x) a_1) in))
= map[x,a₁]≡in′ : ∀ (a₁ in′ : List ℕ) → map (λ (x : ℕ) → x) a₁ ≡ in′
"""
BUILTINS = """
(forall (m n) nat (eq (add m n) (add n m)))
= +-comm : ∀ (m n : Nat) → m + n ≡ n + m

(forall (m n) nat (implies (gt m n) (ne m 0)))
= m>n⇒m≢0 : ∀ (m n : Nat) → (n < m) ≡ true → m ≡ 0 → true ≡ false

(forall n nat (iff (even n) (odd (add (pow n 2) 1))))
= even[n]⇔odd[n^2+1] : ∀ (n : Nat) → Σ ((Σ Nat λ k → n ≡ 2 * k) → Σ Nat λ k → n * n + 1 ≡ 2 * k + 1) λ _
  → (Σ Nat λ k → n * n + 1 ≡ 2 * k + 1) → Σ Nat λ k → n ≡ 2 * k
"""


def cases(table):
    return [tuple(" ".join(side.split()) for side in case.split("\n= ")) for case in table.split("\n\n")]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def place(prover, agda_project):
    return await prover.place(*marked(agda_project / "Spelled.agda", EMPTY))


@pytest.mark.parametrize(("tree", "signature"), cases(LIBRARY))
async def test_the_standard_library(place, tree, signature):
    draft = await drafted(place, tree)
    assert f"{draft.name} : {type_of(draft)}" == signature


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        ("(forall x real (le x x))", "no real numbers"),
        ("(forall q rat (irrational (cast:real q)))", "no real numbers"),
        ("(forall z complex (eq z z))", "no complex numbers"),
        ("(forall q rat (eq (mul q (div 1 q)) 1))", "known to be nonzero"),
        ("(forall n nat (implies (ge n 0) (eq (mod n n) 0)))", "known to be nonzero"),
        (
            "(forall n nat (implies (gt n 0) (forall n nat (exists n nat (eq (div n n) 1)))))",
            "known to be nonzero",
        ),
        ("(forall q rat (ge (pow q (neg 2:int)) 0))", "pow"),
        ("(forall n nat (le (totient n) n))", "totient"),
    ],
)
async def test_what_the_library_cannot_say_is_declined(place, tree, reason):
    with pytest.raises(Inexpressible, match=reason):
        await place.draft(statement(tree), builtin())


OPERATIONS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "min": min, "max": max}


def expression(rng, kind, depth):
    """A tree, and its value."""
    if depth == 0:
        number = rng.randrange(5)
        return f"{number}:{kind}", Fraction(number)
    (left, a), (right, b) = (expression(rng, kind, rng.randrange(depth)) for _ in range(2))
    choice = rng.choice([*OPERATIONS, "neg", "abs", "pow", "div", "cast"])
    if choice in ("neg", "abs") and kind != "nat":
        return f"({choice} {left})", -a if choice == "neg" else abs(a)
    if choice == "pow":
        return f"(pow {left} 2)", a**2
    if choice == "div":
        return f"(div {left} 3)", a / 3 if kind == "rat" else Fraction(a // 3)
    if choice == "cast" and kind != "nat":
        inner, value = expression(rng, "nat", depth - 1)
        return f"(cast:{kind} {inner})", value
    choice = choice if choice in OPERATIONS else "sub"
    value = OPERATIONS[choice](a, b)
    return f"({choice} {left} {right})", max(value, Fraction(0)) if kind == "nat" else value


@pytest.mark.parametrize("kind", ["nat", "int", "rat"])
async def test_agda_computes_the_value_that_the_tree_has(prover, agda_project, kind):
    rng = random.Random(kind)
    modules = ("Nat", "Nat.DivMod", "Integer", "Integer.DivMod", "Rational.Base")
    head = "".join(f"import Data.{module} as {module.replace('.', '')}\n" for module in modules)
    text = EMPTY.replace("\n\n", f"\n{head}open import Agda.Builtin.Equality\n")
    document, comment = marked(agda_project / "Spelled.agda", text)
    place, drafts = await prover.place(document, comment), []
    for _ in range(12):
        tree, value = expression(rng, kind, 4)
        size = f"{abs(value.numerator)}:{kind}"
        size = f"(div {size} {value.denominator})" if value.denominator > 1 else size
        claim = f"(eq {tree} {f'(neg {size})' if value < 0 else size})"
        drafts.append(await place.draft(statement(claim), builtin(), drafts))
    proved = document.edited(edit for draft in drafts for edit in draft.edits).text.replace("{!!}", "refl")
    assert proved.count("refl") == 12
    assert await found(prover, Document(document.path, proved), "error") == []


async def test_builtins_serve_without_the_library(prover, tmp_path):
    place = await prover.place(*marked(make_project(tmp_path, depend="") / "Spelled.agda", EMPTY))
    for tree, signature in cases(BUILTINS):
        draft = await drafted(place, tree)
        assert f"{draft.name} : {type_of(draft)}" == signature
