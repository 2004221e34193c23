import pytest
import pytest_asyncio

from formalist.lexicon.files import builtin
from formalist.provers.lean.prover import LeanProver
from formalist.provers.protocols import Refused
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document
from formalist.statement.terms import Verbatim
from formalist.statement.tree import Variable
from formalist.statement.types import NAT
from tests.prose.definitions.pages import NUMBERS, THEOREMS
from tests.provers.defining import COMPUTED, module_of, stated, under_comment
from tests.provers.lean.harness import errors, marked

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean():
    prover = LeanProver()
    yield prover
    await prover.close()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("core") / "Notes.lean"


async def test_the_module_alone_teaches_its_words_and_notation(lean, standin):
    path = standin / "Notes.lean"
    ramp = "The *ramp* of a real number $x$ is $x$ if $x > 0$, and $0$ otherwise."
    module = await module_of(lean, path, [*NUMBERS, ramp])
    assert module.text.count("noncomputable") == 1
    place = await lean.definer.end_of(module)
    for theorem, signature in THEOREMS.items():
        assert (await stated(place, path, theorem)).endswith(f" {signature} := by sorry")
    decided = "example : IsPerfect 6 ∧ Resembles 2 4 ∧ c 6 = 3 ∧ lucasNumber 5 = 11 := by decide\n"
    assert await errors(lean, Document(path, module.text + decided)) == []


async def test_without_mathlib_the_module_supplies_sets_and_digits(lean, file):
    evens = "Let $E$ be the set of even natural numbers."
    module = await module_of(lean, file, [*COMPUTED, evens])
    assert module.text.startswith("/-! Notes. -/\n\n/-- As in Mathlib. -/\ndef Set ")
    place = await lean.definer.end_of(module)
    assert "(h : 2 ∈ E) : " in await stated(place, file, "If $2 \\in E$ then $E$ is nonempty.")
    computed = "#guard [h 9, g 12 18, S 907, S 0] = [4, 6, 16, 0]\n"
    assert await errors(lean, Document(file, module.text + computed)) == []


async def test_a_library_with_sets_and_no_sizes_is_supplied_just_those(lean, standin):
    path = standin / "Sizes.lean"
    module = await module_of(lean, path, ["The *spread* of a set $A$ of integers is $2|A|$."])
    assert module.text.count("As in Mathlib") == module.text.count("def Set.ncard") == 1
    assert await errors(lean, module) == []


async def test_a_waiting_docstring_becomes_the_first_definitions(lean, file):
    text = "/-- Call `n` *big* if `n > 9`, and *tiny* otherwise.‸ -/\r\n\r\ndef IsTiny := 0\r\n"
    after = await under_comment(lean, *marked(file, text))
    assert after.text.replace("\r\n", "|") == (
        "/-- Call `n` *big* if `n > 9`, and *tiny* otherwise.||`IsBig n` reads “`n` is big”. -/|"
        "def IsBig (n : Nat) : Prop := n > 9||"
        "instance (n : Nat) : Decidable (IsBig n) := by|  unfold IsBig|  infer_instance||"
        "/-- Call `n` *big* if `n > 9`, and *tiny* otherwise.||`IsTiny' n` reads “`n` is tiny”. -/|"
        "def IsTiny' (n : Nat) : Prop := ¬n > 9||"
        "instance (n : Nat) : Decidable (IsTiny' n) := by|  unfold IsTiny'|  infer_instance||"
        "def IsTiny := 0|"
    )


def by_model(body, name="twice", prose=""):
    return NewDefinition(name, (Variable("n", NAT),), NAT, Verbatim(body), prose=prose, origin="model")


@pytest.mark.parametrize(
    "definition", [by_model("sorry"), by_model("n\n#eval 1"), by_model("n", "x := 1\ndef y")]
)
async def test_a_models_text_passes_the_guard(lean, file, definition):
    with pytest.raises(Refused):
        await lean.definer.draft(Document(file, ""), definition, builtin())


@pytest.mark.parametrize(
    ("body", "status"), [("n + n", "elaborates"), ("twice n", "failed"), ("m", "failed")]
)
async def test_a_models_text_is_checked(lean, file, body, status):
    document = Document(file, "")
    draft = await lean.definer.draft(document, by_model(body, prose="It ends -/ here."), builtin())
    assert (await lean.definer.check(document, draft)).status == status


async def test_an_import_is_made_once(lean, file):
    document = Document(file.with_name("Main.lean"), "import Init\n\ndef x := 1\n")
    after = document.edited(lean.definer.importing(document, file))
    assert after.text == "import Init\nimport Notes\n\ndef x := 1\n"
    assert lean.definer.importing(after, file) == []
