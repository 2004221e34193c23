"""Where a statement goes, what it imports and whose notation it uses, under each Agda."""

from dataclasses import replace

import pytest

from formalist.lexicon.files import builtin
from formalist.provers.protocols import Inexpressible
from formalist.statement.source import Document, FormalistError
from formalist.statement.terms import Const
from formalist.statement.types import NAT, PROP, TYPE, list_of
from tests.provers.agda.harness import REFLEXIVITY, drafted, formalized, found, marked, type_of
from tests.provers.agda.projects import LITERATE, make_project
from tests.provers.agda.trees import statement

pytestmark = pytest.mark.asyncio(loop_scope="module")

NATURALS = "module A where\nopen import Data.Nat.Base\n"
STATED = "n≤n : ∀ (n : ℕ) → n ≤ n\nn≤n = {!!}"


def indented(text):
    return "  " + text.replace("\n", "\n  ")


@pytest.fixture(scope="module")
def path(agda_project):
    return agda_project / "A.agda"


@pytest.fixture(scope="module")
def bare(agda, tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("bare"), depend="") / "A.agda"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "module A where\n\n-- | ‸c\n",
            f"module A where\n\nopen import Data.Nat.Base using (ℕ; _≤_)\n\n-- | c\n{STATED}\n",
        ),
        ("-- | ‸c", f"-- | c\nopen import Data.Nat.Base using (ℕ; _≤_)\n{STATED}"),
        (
            "module A where\n  -- | ‸c\n",
            f"module A where\n\n  open import Data.Nat.Base using (ℕ; _≤_)\n  -- | c\n{indented(STATED)}\n",
        ),
        (
            "module A where\nopen import Data.Nat.Base using (ℕ) -- why\n{- | ‸c\n-}\n",
            f"module A where\nopen import Data.Nat.Base using (ℕ; _≤_) -- why\n{{- | c\n-}}\n{STATED}\n",
        ),
        (
            NATURALS + "module _ where\n  -- | ‸c\n",
            NATURALS + f"module _ where\n  -- | c\n{indented(STATED)}\n",
        ),
        (
            NATURALS + "private\n  a = 1\n-- | ‸c\n\n  b = 2\n",
            NATURALS + f"private\n  a = 1\n-- | c\n{indented(STATED)}\n\n  b = 2\n",
        ),
        (
            NATURALS + "postulate\n  a : ℕ\n  -- | ‸c\n",
            NATURALS + f"postulate\n  a : ℕ\n  -- | c\n{STATED}\n",
        ),
        (
            NATURALS + "-- | ‸c\n\nn≤n = 1\n",
            NATURALS + f"-- | c\n{STATED.replace('n≤n', 'n≤n′')}\n\nn≤n = 1\n",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_layout(prover, path, before, after, newline):
    newline = newline if "\n" in before else "\n"
    assert await formalized(prover, path, before.replace("\n", newline)) == after.replace("\n", newline)


# Typst is read as Markdown is. Neither Agda here reads Forester, so only its scanning is tested.
@pytest.mark.parametrize("suffix", [".lagda", ".lagda.tex", ".lagda.md", ".lagda.rst", ".lagda.org"])
async def test_literate_prose_gets_a_code_block(prover, agda_project, suffix):
    block = LITERATE[suffix].format
    text = (
        block("  module A where\n  a = Set\n")
        + "Now, «a claim». So\nthere.\n\nMore.\n"
        + block("  b = Set\n")
    )
    document, comment = marked(agda_project / f"A{suffix}", text)
    after = await formalized(prover, document.path, text)
    assert comment.prose == "a claim"
    assert after.index("there.") < after.index(indented(STATED)) < after.index("More.")
    assert await found(prover, Document(document.path, after), "information") == ["{!!}"]


@pytest.mark.parametrize(
    ("head", "tail", "expected"),
    [
        ("open import Data.Integer.Base", "", "∀ (n : ℕ) → n ℕ.≤ n"),
        ("import Data.Nat.Base as N", "", "∀ (n : N.ℕ) → n N.≤ n"),
        ("open import Data.Nat.Base renaming (_≤_ to _≼_)", "", "∀ (n : ℕ) → n ≼ n"),
        ("open import Data.Nat.Base\nopen import Data.Integer.Base", "", "∀ (n : ℕ) → n ℕ.≤ n"),
        ("open import Agda.Builtin.Nat", "", "∀ (n : Nat) → n ≤ n"),
        ("", "open import Data.Integer.Base\np = 0ℤ ≤ 1ℤ", "∀ (n : ℕ) → n ℕ.≤ n"),
        ("", "postulate _≤_ : Set", "∀ (n : ℕ) → n ℕ.≤ n"),
    ],
)
async def test_no_name_becomes_ambiguous(prover, path, head, tail, expected):
    assert f" : {expected}\n" in await formalized(
        prover, path, f"module A where\n{head}\n-- | ‸c\n\n{tail}\n"
    )


async def test_drafts_share_a_snapshot(prover, path):
    document = Document(path, "module A where\n\n-- | a\n\n-- | b\n\n-- | c\n\n-- | d\n")
    drafts = []
    trees = [REFLEXIVITY, "(forall n int (le n n))"] * 2
    for comment, tree in zip(prover.scanner.comments(document), trees, strict=True):
        drafts.append(await drafted(await prover.place(document, comment), tree, drafts))
    after = document.edited(edit for draft in drafts for edit in draft.edits)
    assert len({draft.name for draft in drafts}) == 4
    assert after.text.count("import") == 3
    assert await found(prover, after, "error") == []


async def test_errors_elsewhere_block_nothing(prover, path):
    text = NATURALS + "a : ℕ\na = missing\nb : (ℕ\nc : ℕ\nc = Set\n-- | ‸c\n\n) ) )\n"
    assert STATED in await formalized(prover, path, text)


async def test_a_failed_import_is_named(prover, path):
    with pytest.raises(FormalistError, match=r"(?s)line 2.*Nowhere"):
        await prover.place(*marked(path, "module A where\nopen import Nowhere\n-- | ‸c\n"))


async def test_candidates_are_judged_independently(prover, path):
    place = await prover.place(*marked(path, NATURALS + "variable v : ℕ\n-- | ‸c\n"))
    good = await drafted(place, REFLEXIVITY)

    def like(old, new):
        [edit] = good.edits
        return replace(
            good, text=good.text.replace(old, new), edits=(replace(edit, text=edit.text.replace(old, new)),)
        )

    cases = {
        like("n ≤ n", "n ≤ nope"): "failed",
        like("n ≤ n", "n ≤ _"): "failed",
        like("n ≤ n", "n + n"): "failed",
        like("n ≤ n", "n ≤ v"): "elaborates",
        like("n ≤ n", "n ≤ n) (y : ℕ"): "failed",
        like("n≤n", "pred"): "failed",
        like("{!!}", "n≤n"): "failed",
        good: "elaborates",
    }
    assert [verdict.status for verdict in await place.check(list(cases))] == list(cases.values())
    assert {verdict.status for verdict in await place.check([good] * 120)} == {"elaborates"}


async def test_variables_of_the_module_are_not_bound_again(prover, path):
    text = NATURALS + "private variable\n  m : ℕ\nmodule _ (n : ℕ) where\n  -- | ‸c\n\nvariable late : ℕ\n"
    place = await prover.place(*marked(path, text))
    assert [(each.name, each.type, each.in_scope) for each in place.variables] == [
        ("m", NAT, True),
        ("n", NAT, True),
    ]
    assert type_of(await drafted(place, "(le m n)", m="nat", n="nat")) == "m ≤ n"


async def test_definitions_are_named_as_they_must_be_written(prover, path):
    path.with_name("Shapes.agda").write_text(
        "module Shapes where\nopen import Data.Nat.Base\nopen import Agda.Builtin.List\n"
        "-- | A circle.\npostulate Circle : Set\n"
        "postulate\n  -- the radius of `c`\n  radius : (c : Circle) → ℕ\n"
        "  _⊕_ : Circle → Circle → Circle\n  positive : ∀ c → 0 < radius c\n  Sorted : List ℕ → Set\n"
        "infixr 5 _⊕_\nprivate postulate hidden : ℕ\n"
    )
    text = NATURALS + (
        "import Shapes as S\ndata Big : ℕ → Set where\n  big : Big 9\nhalf : ℕ → ℕ\nhalf n = n\n"
        "-- | ‸c\n\npostulate Late : Set\n"
    )
    place = await prover.place(*marked(path, text))
    circle = Const("S.Circle")
    assert [
        (d.name, [p.type for p in d.parameters], d.result, d.documentation) for d in place.definitions
    ] == [
        ("S.Circle", [], TYPE, "A circle."),
        ("S.radius", [circle], NAT, "the radius of `c`"),
        ("S._⊕_", [circle, circle], circle, ""),
        ("S.Sorted", [list_of(NAT)], PROP, ""),
        ("Big", [NAT], PROP, ""),
        ("half", [NAT], NAT, ""),
    ]
    assert place.definitions[1].parameters[0].name == "c"
    tree = "(forall c @S.Circle (@Big (@S.radius (@S._⊕_ (@S._⊕_ c c) (@S._⊕_ c c)))))"
    assert type_of(await drafted(place, tree)) == "∀ (c : S.Circle) → Big (S.radius ((c S.⊕ c) S.⊕ c S.⊕ c))"


@pytest.mark.parametrize(
    ("opening", "tree", "expected"),
    [
        (
            "(G : Group c ℓ) where\n  open Group G",
            "(forall (x y) real (eq (mul (mul x y) (pow y (neg 1:int))) (mul x 1)))",
            "∀ (x y : Carrier) → x ∙ y ∙ y ⁻¹ ≈ x ∙ ε",
        ),
        (
            "(R : Ring c ℓ) where\n  open Ring R renaming (Carrier to A)",
            "(forall x real (implies (ne x 0) (eq (mul 2 x) (sub x (neg (pow x 2))))))",
            "∀ (x : A) → x ≉ 0# → (1# + 1#) * x ≈ x - - (x * x)",
        ),
        (
            "(S : Setoid c ℓ) where\n  open Setoid S",
            "(forall T type (forall (x y) T (implies (eq x y) (eq y x))))",
            "∀ (x y : Carrier) → x ≈ y → y ≈ x",
        ),
        (
            "(M : Own) where\n  open Own M",
            "(forall (x y) real (eq (mul x y) x))",
            "∀ (x y : Point) → (x ∙ y) ≈ x",
        ),
        ("{A : Set c} (_≈_ : A → A → Set ℓ) where", "(forall x real (eq x x))", "∀ (x : A) → x ≈ x"),
    ],
)
async def test_an_opened_structure_supplies_the_carrier(prover, path, opening, tree, expected):
    head = "module A where\nopen import Level\nopen import Algebra.Bundles\n"
    head += "open import Relation.Binary.Bundles\n"
    head += "record Own : Set₁ where\n  field\n    Point : Set\n    _≈_ : Point → Point → Set\n"
    head += "    _∙_ : Point → Point → Point\n"
    text = f"{head}module _ {{c ℓ : Level}} {opening}\n  -- | ‸c\n"
    place = await prover.place(*marked(path, text))
    assert {"an element", "`x` equals `y`"} <= {each.documentation for each in place.definitions}
    assert type_of(await drafted(place, tree)) == expected
    place = await prover.place(*marked(path, text.replace("‸c", "‸For real x")))
    with pytest.raises(Inexpressible, match="real numbers"):
        await place.draft(statement("(forall x real (eq x x))"), builtin())


async def test_a_module_with_its_own_numbers_keeps_them(prover, path):
    text = (
        "module A where\ndata ℕ : Set where\n  zero : ℕ\n  suc : ℕ → ℕ\n"
        "postulate\n  _+_ : ℕ → ℕ → ℕ\n  _≤_ : ℕ → ℕ → Set\ninfix 4 _≤_\n-- | ‸c\n"
    )
    place = await prover.place(*marked(path, text))
    assert type_of(await drafted(place, "(forall n nat (ge (add n 1) n))")) == "∀ (n : ℕ) → n ≤ n + suc zero"
    for tree in ("(forall n nat (eq (mul n n) n))", "(forall n nat (le (sub (cast:int n) 1) 0))"):
        with pytest.raises(Inexpressible):
            await place.draft(statement(tree), builtin())


async def test_a_small_language_brings_its_own_logic(prover, bare):
    text = (
        "module A where\nopen import Agda.Builtin.Nat using () renaming (Nat to Num)\n"
        "Nat Real : Set\nNat = Num\nReal = Num\npostulate\n  and or : Set → Set → Set\n  not : Set → Set\n"
        "  exists : (A : Set) → (A → Set) → Set\n  Eq Lt : Num → Num → Set\n  times : Num → Num → Num\n"
        "  prime : Nat → Set\n-- | ‸c\n"
    )
    place = await prover.place(*marked(bare, text))
    tree = "(forall x real (exists p nat (and (prime p) (or (gt (cast:real p) x) (ne (mul 2 p) 1)))))"
    draft = await drafted(place, tree)
    assert (
        type_of(draft)
        == "∀ (x : Real) → exists Nat (λ p → and (prime p) (or (Lt x p) (not (Eq (times 2 p) 1))))"
    )
    assert len(draft.edits) == 1


async def test_propositions_that_are_not_types_are_asserted(prover, bare):
    text = (
        "module A where\npostulate\n  Proposition Sort : Set\n"
        "  Proof : Proposition → Set\n  Elem : Sort → Set\n"
        "  Nat : Sort\n  even odd : Elem Nat → Proposition\n  not : Proposition → Proposition\n"
        "  exists : (A : Sort) → (Elem A → Proposition) → Proposition\n-- | ‸c\n"
    )
    draft = await drafted(
        await prover.place(*marked(bare, text)),
        "(forall n nat (implies (even n) (exists m nat (not (odd m)))))",
    )
    assert type_of(draft) == "∀ (n : Elem Nat) → Proof (even n) → Proof (exists Nat (λ m → not (odd m)))"


async def test_a_run_of_comments_is_entered_once_until_code_or_a_changed_import_comes(prover, bare):
    (library := bare.with_name("Run.agda")).write_text("module Run where\ndata One : Set where\n")
    text = (
        "module A where\nopen import Run\nbad : Set\nbad = missing\n"
        "-- | a\n\n-- | b\n\ndata Two : Set where\n\n-- | c\n\n-- | d\n"
    )
    document = Document(bare, text)
    *comments, last = prover.scanner.comments(document)
    first, second, third = [await prover.place(document, each) for each in comments]
    assert second.definitions is first.definitions
    assert (await drafted(second, "(forall n nat (eq n n))")).edits[-1].span.start == text.index(
        "b\n\ndata"
    ) + 1
    assert [each.name for each in third.definitions] == ["One", "bad", "Two"]
    library.write_text("module Run where\ndata Other : Set where\n")
    assert [each.name for each in (await prover.place(document, last)).definitions] == ["Other", "bad", "Two"]
