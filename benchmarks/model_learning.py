"""Learning with the configured model from half of UniGeo, then 20 of the rest under four conditions.

    python -m benchmarks.model_learning DATA

The conditions are those of *Divide and Abstract*. Learned definitions are unfolded before comparing.
The library, each statement, and how it differs from its reference go to standard error, to be read.
"""

import argparse
import asyncio
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import aclosing
from pathlib import Path

from benchmarks import unigeo
from benchmarks.model_translation import UNIGEO_CASES, Table, print_table, trial
from formalist.actions.corpus import read_corpus
from formalist.actions.learn import Learning, learn
from formalist.model.client import Endpoint, connect
from formalist.model.configuration import model_settings
from formalist.provers.building import build
from formalist.provers.protocols import Prover
from formalist.provers.registry import LANGUAGES, Provers
from formalist.statement.source import Document


async def learned(lean: Prover, root: Path, corpus: Path, endpoint: Endpoint) -> Learning:
    document, model = Document(root / "Learned.lean", unigeo.HEADER), endpoint.model()
    learning = await learn(lean, document, read_corpus([corpus]), lambda _: None, model)
    print(learning.after.text, *learning.problems, sep="\n", file=sys.stderr)
    for entry in learning.entries:
        print(f"{entry.word}: {entry.status} {entry.name} {entry.reason} {entry.notes}", file=sys.stderr)
    again = endpoint.model()
    second = await learn(lean, learning.after, read_corpus([corpus]), lambda _: None, again)

    statuses = Counter(entry.status for entry in learning.entries)
    final = [entry.text for entry in learning.entries if entry.text]
    words = [
        sum(len(text.rpartition("-/")[2].split()) for text in texts) for texts in (learning.drafted, final)
    ]
    print(f"{learning.summary} Used {model.usage}.")
    print(f"compile: {len(learning.drafted)} of {len(learning.drafted) + statuses['failed']} definitions")
    print(
        f"refactoring: {len(learning.drafted)} definitions to {len(final)}, {words[0]} tokens to {words[1]}"
    )
    print(f"second run: {len(second.edits)} edits, {again.usage}", flush=True)
    return learning


async def main(data: Path, root: Path) -> None:
    unigeo.build_library(data, root)
    corpus, cases = unigeo.halves(data, root, UNIGEO_CASES)
    table: Table = defaultdict(Counter)
    async with aclosing(Provers()) as provers, connect(model_settings()) as endpoint:
        assert endpoint, "No model is configured."
        lean = provers.of(LANGUAGES[0])

        async def with_abstractions() -> None:
            learning = await learned(lean, root, corpus, endpoint)
            await asyncio.to_thread(learning.after.path.write_text, learning.after.text, "utf-8")
            assert not await build(learning.after.path)
            await trial(
                lean, root / "Abstracted.lean", f"{unigeo.HEADER}import Learned\n", cases, endpoint, table
            )

        await asyncio.gather(
            trial(lean, root / "Plain.lean", unigeo.HEADER, cases, endpoint, table), with_abstractions()
        )
    print_table(table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with UniGeo")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(parser.parse_args().data, Path(folder).resolve()))
