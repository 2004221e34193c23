from types import SimpleNamespace

import pytest

from formalist.actions.corpus import Corpus
from formalist.actions.learn import MOST_DEFINITIONS, learn
from formalist.prose.corpus.passages import Passage
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document, FormalistError


async def test_too_many_definitions_are_refused_with_no_prover_running(tmp_path):
    texts = (f"A number $n$ is *small* if $n < {bound}$." for bound in range(MOST_DEFINITIONS + 1))
    corpus = Corpus([Passage(text, "definition") for text in texts])
    only_a_scanner = SimpleNamespace(scanner=LeanProver().scanner)
    with pytest.raises(FormalistError, match="limit of 2,000"):
        await learn(only_a_scanner, Document(tmp_path / "Defs.lean", ""), corpus, lambda _: None)
