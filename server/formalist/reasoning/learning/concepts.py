"""Step 1 with a model: the objects, relations and functions that the corpus uses without defining them."""

from collections.abc import Callable, Iterator, Sequence

from formalist.model.messages import BadReply
from formalist.prose.corpus.passages import Passage
from formalist.prose.reader import LONGEST_PROSE
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.mentions import Phrase, phrase_of
from formalist.reasoning.learning.notions import Notion, defines_something
from formalist.reasoning.learning.replies import Concept, Concepts
from formalist.reasoning.translation.agreement import all_of

_BATCH = 12_000
"""In characters."""


class Glossary:
    """Notions by their words, so that each is there once."""

    def __init__(self, notions: Sequence[Notion]) -> None:
        self.notions = list(notions)
        self._by_word: dict[Phrase, Notion] = {
            _key(word): notion for notion in reversed(notions) for word in notion.words
        }

    def get(self, word: str) -> Notion | None:
        return self._by_word.get(_key(word))

    def add(self, concept: Concept, passage: Passage) -> Notion:
        if (notion := self.get(concept.word)) is None:
            notion = Notion((concept.word,), concept.says, passage, is_stated=False)
            self._by_word[_key(concept.word)] = notion
            self.notions.append(notion)
        return notion


async def extract(
    advisor: Advisor,
    passages: Sequence[Passage],
    glossary: Glossary,
    is_understood: Callable[[Passage], bool],
) -> list[str]:
    """Add to the glossary, and tell what went wrong. Only passages that are new to the model are sent."""
    wanted = {each.text: each for each in passages if each.kind != "proof" and not defines_something(each)}
    found = {text: await advisor.memory.recall(text, Concepts) for text in wanted}
    new = [each for each in wanted.values() if found[each.text] is None and not is_understood(each)]

    overlong = [each for each in new if len(each.text) > LONGEST_PROSE]
    new = [each for each in new if len(each.text) <= LONGEST_PROSE]

    async def ask(batch: Sequence[Passage]) -> str:
        try:
            reply = await advisor.ask("learn-concepts", Concepts, passages=[each.text for each in batch])
        except BadReply as fault:
            return f"{batch[0].path}:{batch[0].line}: the model's notions were unusable. {fault}"
        numbers = range(1, len(batch) + 1)
        for number, passage in zip(numbers, batch, strict=True):
            own = [c for c in reply.concepts if number in ([n for n in c.passages if n in numbers] or [1])]
            found[passage.text] = concepts = Concepts(concepts=tuple(own))
            await advisor.memory.keep(passage.text, concepts)
        return ""

    problems = await all_of([ask(batch) for batch in _batches(new)])
    for index, passage in enumerate(passages):
        concepts = found.get(passage.text)
        for concept in concepts.concepts if concepts else ():
            glossary.add(concept, passage).cited.add(index)
    limit = f"this passage is longer than the limit of {LONGEST_PROSE:,} characters."
    return [*filter(None, problems), *(f"{each.path}:{each.line}: {limit}" for each in overlong)]


def _batches(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    batch, size = list[Passage](), 0
    for passage in passages:
        if batch and size + len(passage.text) > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(passage)
        size += len(passage.text)
    if batch:
        yield batch


def _key(word: str) -> Phrase:
    return phrase_of(word) or (word,)
