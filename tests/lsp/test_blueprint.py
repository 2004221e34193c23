"""A blueprint's lemma in the editor, with its Lean file closed and then open."""

from tests.lsp.session import editing
from tests.provers.lean.harness import write

LEMMAS = r"""\begin{lemma}\lean{first} ‸For every natural number $k$, $k \le k + 1$. \end{lemma}
Some prose.
\begin{lemma}\lean{second} For every natural number $k$, $k \le k + 2$. \end{lemma}
"""


async def test_a_lemma_goes_into_its_lean_file(tmp_path):
    write(
        tmp_path, {"lakefile.toml": 'name = "book"\n', "Book.lean": "-- 𝔹ook\n", "blueprint/src/web.tex": ""}
    )
    async with editing(shows_files=True) as session:
        blueprint = session.open(tmp_path / "blueprint/src/content.tex", LEMMAS)
        await blueprint.quick_fix()
        lean = session.files[(tmp_path / "Book.lean").as_uri()]
        assert lean.text.startswith("-- 𝔹ook\n\n/-- For every")
        assert lean.text.endswith("theorem first (k : Nat) : k ≤ k + 1 := by\n  sorry\n")
        assert session.messages[-1].startswith("In Book.lean: first elaborates")
        [shown] = session.client.shown_documents
        assert (shown.uri, lean.covered(shown.selection)) == (lean.uri, lean.text.removeprefix("-- 𝔹ook\n"))

        await blueprint.quick_fix()
        assert session.messages[-1] == "Book.lean already states this lemma."
        blueprint.selection = blueprint.find("Some")
        assert await blueprint.actions() == []

        blueprint.replace("k + 2", "k + 3")
        blueprint.selection = blueprint.find("k + 3")
        await blueprint.quick_fix()
        assert "theorem first" in lean.text
        assert lean.text.endswith("theorem second (k : Nat) : k ≤ k + 3 := by\n  sorry\n")
