"""What is known of the text above an edit is kept, and nothing else is."""

import pytest
import pytest_asyncio

from formalist.lexicon.files import builtin
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean():
    prover = LeanProver()
    yield prover
    await prover.close()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("lone") / "Lone.lean"


async def test_declarations_above_an_edit_are_not_read_again(lean, file):
    text = "theorem a : 1 = 1 := rfl\ndef b := 2\nabbrev T := Nat\ntheorem c (x : T) : x = x := rfl\n"
    before = await lean.inspector.elaborated(Document(file, text))
    after = await lean.inspector.elaborated(Document(file, text.replace("abbrev T", "abbrev S")))
    assert after[0] is before[0]
    assert (before[-1].auto_bound, after[-1].auto_bound) == ((), ("T",))


async def test_an_edit_further_down_a_mutual_block_is_seen(lean, file):
    text = "mutual\ndef f : Nat := g\ndef h : Nat := 1\ndef k : Nat := 1\ndef g : Nat := 1\nend\n"
    before = await lean.inspector.elaborated(Document(file, text))
    after = await lean.inspector.elaborated(Document(file, text.replace("def g", "def j")))
    assert before[0].value
    assert not any(each.value for each in after if each.name == "f")


async def test_comments_share_their_names_until_code_comes_between(lean, file):
    async def names(text):
        document = Document(file, text)
        place = await lean.place(document, lean.scanner.comments(document)[-1])
        return (await place.environment(builtin())).constants, lean.session.worker_of(file).memo["names"]

    constants, answer = await names("def f := 1\n/-- One. -/\n")
    assert (await names("def f := 1\n/-- One. -/\n\n/-- Two. -/\n"))[1] is answer
    later, _ = await names("def f := 1\n/-- One. -/\nsection\ndef Even := 1\n/-- Two. -/\n")
    assert later - constants == {"Even"}


async def test_comments_share_a_scope_until_code_comes_between(lean, file):
    async def definitions(text):
        document = Document(file, text)
        return (await lean.place(document, lean.scanner.comments(document)[-1])).definitions

    first = await definitions("def f := 1\n/-- One. -/\n")
    assert await definitions("def f := 1\n/-- One more. -/\n\n/-- Two. -/\n") is first
    later = await definitions("def f := 1\n/-- One. -/\nsection\ndef g := 1\n/-- Two. -/\n")
    assert [each.name for each in later] == ["f", "g"]
