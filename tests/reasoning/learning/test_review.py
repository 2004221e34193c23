from types import SimpleNamespace

from formalist.lexicon.files import builtin
from formalist.prose.corpus.passages import Passage
from formalist.reasoning.learning.library import Library
from formalist.reasoning.learning.notions import Notion
from formalist.reasoning.learning.review import reviewed
from formalist.statement.source import Document


async def test_a_notion_that_needs_no_definition_is_reported(tmp_path):
    passage = Passage("Every number is alike to itself.", "claim")
    notion = Notion(("alike",), "The two are equal.", passage, is_stated=False)
    notion.settle("merged", "", "it is proved to need no definition")
    library = Library(None, Document(tmp_path / "Defs.lean", ""), builtin())
    [entry] = await reviewed(SimpleNamespace(library=library, passages=[passage]), [notion], [])
    assert (entry.word, entry.status, entry.name, entry.uses) == ("alike", "merged", "", 1)
