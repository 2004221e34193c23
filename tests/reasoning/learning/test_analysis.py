from types import SimpleNamespace

import pytest

from formalist.prose.corpus.passages import Passage
from formalist.provers.protocols import Known
from formalist.reasoning.learning.analysis import analyse
from formalist.reasoning.learning.concepts import Glossary
from formalist.reasoning.learning.notions import Notion
from formalist.reasoning.learning.replies import Analysis


class TrustingCatalog:
    """Like Agda's, it describes whatever it is given."""

    async def search(self, queries, limit, *, theorems=False):
        return [[Known("Data.Nat.Primality.Prime", "ℕ → Set")] for _ in queries]

    async def describe(self, found):
        return list(found)


@pytest.mark.parametrize(
    ("name", "statuses"),
    [("Prime", ["known"]), ("Data.Nat.Primality.Prime", ["known"]), ("IsPrime", []), ("Made.Up.Prime", [])],
)
async def test_a_notion_is_known_only_by_a_name_that_exists(name, statuses):
    async def recall(subject, kind):
        return Analysis(status="exists", name=name)

    notion = Notion(("prime",), "It has two divisors.", Passage("7 is prime."), is_stated=False)
    advisor = SimpleNamespace(memory=SimpleNamespace(recall=recall))
    await analyse(advisor, SimpleNamespace(catalog=TrustingCatalog()), Glossary([notion]), [notion])
    assert [entry.status for entry in notion.entries] == statuses
