"""Define the notions of a corpus in one file, each checked by the prover.

We call n *perfect* if σ(n) = 2n.        def IsPerfect (n : ℕ) : Prop := divisorSum n = 2 * n
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path

from formalist.actions.corpus import Corpus
from formalist.actions.explain import read_back
from formalist.actions.formalize import require_scannable
from formalist.actions.learn_premises import PremiseSearch, Recurrence, sources_near
from formalist.actions.learn_site import Site
from formalist.model.client import Model
from formalist.model.messages import ModelError
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import language_of
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.compaction import compact
from formalist.reasoning.learning.graph import with_needs
from formalist.reasoning.learning.learner import HEADING, Learner, is_called
from formalist.reasoning.learning.library import Library
from formalist.reasoning.learning.notions import AVAILABLE, Entry, stated_in
from formalist.reasoning.learning.picture import picture
from formalist.reasoning.learning.review import reviewed
from formalist.statement.source import Document, Edit, FormalistError

__all__ = ["HEADING", "Entry", "Learning", "defined_among", "learn", "learned_elsewhere"]
MOST_DEFINITIONS = 2000
MOST_COMPARED = 4
"""Files that are searched for recurring premises while a user waits. The prover must check each."""


@dataclass(frozen=True, slots=True)
class Learning:
    entries: tuple[Entry, ...]
    """In dependency order."""
    edits: tuple[Edit, ...]
    after: Document
    recurrences: tuple[Recurrence, ...] = ()
    problems: tuple[str, ...] = ()
    """What was left out, apart from entries."""
    drafted: tuple[str, ...] = ()
    """The new definitions as they were before refactoring."""
    uncompared: int = 0
    """How many formal files were not searched for recurring premises."""

    @property
    def is_complete(self) -> bool:
        return not self.problems and all(each.status in AVAILABLE and not each.flags for each in self.entries)

    @property
    def summary(self) -> str:
        counts = Counter(entry.status for entry in self.entries)
        parts = [f"{count} {status}" for status, count in counts.most_common()]
        flagged = sum(bool(entry.flags) for entry in self.entries)
        found = f"Definitions: {', '.join(parts)}{f'; {flagged} flagged' if flagged else ''}."
        found = found if self.entries else "Found no definition."
        if self.uncompared:
            found += (
                f" Recurring premises were sought in the {MOST_COMPARED} nearest files;"
                f" `formalist learn FOLDER` searches the other {self.uncompared} too."
            )
        return found

    def picture(self) -> str:
        return picture(self.entries)


async def learn(
    prover: Prover,
    document: Document,
    corpus: Corpus,
    progress: Progress,
    model: Model | None = None,
    *,
    only: str = "",
    before: int | None = None,
    compares_all: bool = False,
) -> Learning:
    """With `only`, just that word or name and what it needs. They stand above the offset `before`."""
    require_scannable(prover, document)
    if not only:
        _require_few_definitions(corpus, document)
    sources = [] if only else sources_near(document, corpus)
    compared = sources if compares_all else sources[:MOST_COMPARED]
    held = {document.path.resolve(), *corpus.open_files}
    async with aclosing(PremiseSearch(prover, compared, held, progress)) as search:
        learning = await _defined(prover, document, corpus, progress, model, only, before)
        recurrences, unread = await search.finish()
    problems, uncompared = (*learning.problems, *unread), len(sources) - len(compared)
    return replace(learning, recurrences=recurrences, problems=problems, uncompared=uncompared)


async def _defined(
    prover: Prover,
    document: Document,
    corpus: Corpus,
    progress: Progress,
    model: Model | None,
    only: str,
    before: int | None,
) -> Learning:
    site = await Site.of(prover, document, before)
    place = await prover.definer.end_of(site.above)
    base = Library.at(prover, site.above, place)
    learner = Learner(base, place, corpus.passages, progress)
    await learner.by_grammar(only)
    imported = list(learner.filter.visible.keys() - learner.filter.own.keys())
    advisor = await Advisor.of(model, base, place, imported) if model else None
    drafted: Sequence[str] = ()
    try:
        if advisor:
            await learner.by_model(advisor, place, only)
        drafted = [each.text for each in learner.library.written.values()]
        if drafted and not only:
            progress("refactoring")
            await compact(learner, base, advisor)
    except ModelError as error:
        learner.problems.append(f"{error} Run again to go on from here.")

    progress("trying the definitions")
    entries = await _entries(learner, only)
    edits = await site.edits(learner.library.document)
    problems = (*corpus.problems, *learner.problems)
    return Learning(tuple(entries), edits, document.edited(edits), problems=problems, drafted=tuple(drafted))


def defined_among(corpus: Corpus, phrases: Sequence[str]) -> Iterator[str]:
    words = [word for notion in stated_in(corpus.passages) for word in notion.words]
    return (phrase for phrase in phrases if any(is_called(word, phrase) for word in words))


def learned_elsewhere(corpus: Corpus, document: Document, word: str) -> Path | None:
    """Another module of the corpus that declares the word or name."""
    language = language_of(document.path)
    formal = [p for p in corpus.passages if p.declares and language_of(p.path) == language]
    named = [each for each in formal if word in each.declares]
    worded = [n.passage for n in stated_in(formal) if any(is_called(each, word) for each in n.words)]
    paths = (each.path.resolve() for each in (*named, *worded))
    return next((path for path in paths if path != document.path.resolve()), None)


def _require_few_definitions(corpus: Corpus, document: Document) -> None:
    """The file may lie in its corpus. Its docstrings are not defined again, so they do not count."""
    target = document.path.resolve()
    others = [each for each in corpus.passages if not (each.declares and each.path.resolve() == target)]
    if len(stated_in(others)) > MOST_DEFINITIONS:
        raise FormalistError(
            f"The corpus has more definitions than the limit of {MOST_DEFINITIONS:,}. Name a part."
        )


async def _entries(learner: Learner, only: str) -> list[Entry]:
    document, prover = learner.library.document, learner.library.prover
    scope = with_needs(learner.wanted(only) if only else learner.notions)
    declarations = await prover.inspector.elaborated(document) if scope else []
    by_name = {name: each for each in declarations for name in (each.name, each.name_span.of(document.text))}
    entries = await reviewed(learner, [each for each in learner.notions if each in scope], declarations)
    return [
        replace(each, read_back=read_back(document.path, by_name[each.name]))
        if each.name in by_name
        else each
        for each in entries
    ]
