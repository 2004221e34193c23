"""What a model is taught: the messages that the product sends, and the reply that it should get."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.lab.languages import DIALECTS
from formalist.lab.records import Formal, Record, read_records
from formalist.lexicon.concepts import Language
from formalist.model.messages import Message
from formalist.model.prompts import Prompts
from formalist.reasoning.translation import compact


@dataclass(frozen=True, slots=True)
class Example:
    messages: tuple[Message, ...]
    reply: str


@dataclass(frozen=True, slots=True)
class Syllabus:
    training: Sequence[Example] = ()
    validation: Sequence[Example] = ()
    held_out: Collection[str] = frozenset()
    """Every wording and statement of the validation and test splits."""
    withheld: int = 0
    """Examples that were left out for being among those."""

    def extended(self, examples: Iterable[Example]) -> "Syllabus":
        """A prompt keeps its first reply. What is held out stays so, or a score would be worthless."""
        training, withheld = {each.messages: each for each in self.training}, self.withheld
        for example in examples:
            if example.reply in self.held_out or example.messages[-1].content in self.held_out:
                withheld += 1
            else:
                training.setdefault(example.messages, example)
        return Syllabus(list(training.values()), self.validation, self.held_out, withheld)


def syllabus_of(
    files: Sequence[Path], prompts: Prompts, formal: Sequence[Formal], natural: Sequence[Language]
) -> Syllabus:
    """A record with no split is for training."""
    splits: dict[str, list[Example]] = {"train": [], "validation": [], "test": []}
    for record in (record for file in files for record in read_records(file)):
        splits[record.split or "train"] += _examples(record, prompts, formal, natural)
    unseen = (*splits["validation"], *splits["test"])
    held_out = {text for each in unseen for text in (each.messages[-1].content, each.reply)}
    return Syllabus((), splits["validation"], held_out).extended(splits["train"])


def statement_example(prompts: Prompts, language: str, prose: str, declaration: str) -> Example:
    """A Lean or Agda theorem is answered as one proposition, and all else as it is written."""
    dialect = next((each for name, each in DIALECTS.items() if name == language), None)
    reply = dialect.claim(parts[1]) if dialect and (parts := dialect.split(declaration)) else declaration
    return Example(tuple(compact.messages(prompts, language, prose)), " ".join(reply.split()))


def _examples(
    record: Record, prompts: Prompts, formal: Sequence[Formal], natural: Sequence[Language]
) -> Iterator[Example]:
    for language in formal:
        if text := record.formal(language):
            for prose in (prose for each in natural for prose in record.wordings(each)):
                example = statement_example(prompts, language, prose, text)
                yield example if record.is_theorem else Example(example.messages, text)
