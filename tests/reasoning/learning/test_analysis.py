from types import SimpleNamespace

import pytest

from formalist.prose.corpus.passages import Passage
from formalist.provers.protocols import Known
from formalist.reasoning.learning.analysis import analyse
from formalist.reasoning.learning.concepts import Glossary
from formalist.reasoning.learning.notions import Notion
from formalist.reasoning.learning.replies import Analysis


class Catalog:
    async def describe(self, found):
        return [Known("Prime", "ℕ → Set") if each.name == "Prime" else None for each in found]


@pytest.mark.parametrize(("name", "statuses"), [("Prime", ["known"]), ("IsPrime", []), ("", [])])
async def test_a_notion_is_known_only_by_a_name_that_exists(name, statuses):
    async def recall(subject, kind):
        return Analysis(status="exists", name=name)

    notion = Notion(("prime",), "It has two divisors.", Passage("7 is prime."), is_stated=False)
    advisor = SimpleNamespace(memory=SimpleNamespace(recall=recall))
    await analyse(advisor, SimpleNamespace(catalog=Catalog()), Glossary([notion]), [notion])
    assert [entry.status for entry in notion.entries] == statuses
