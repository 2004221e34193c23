"""Steps 1 to 4: from passages to a library. The grammar goes first, and a model gets what is left."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.files import builtin
from formalist.model.messages import BadReply
from formalist.prose.corpus.passages import Passage
from formalist.prose.definitions.paragraphs import with_tacit_definitions
from formalist.prose.definitions.reader import UnknownWords, read_passage
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.provers.defining import using
from formalist.provers.protocols import Place, Progress
from formalist.provers.registry import language_of
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.analysis import analyse
from formalist.reasoning.learning.concepts import Glossary, extract
from formalist.reasoning.learning.filtering import Filter
from formalist.reasoning.learning.graph import Users, in_order, layers, with_needs
from formalist.reasoning.learning.library import Library, Rejected
from formalist.reasoning.learning.mentions import Mentions, phrase_of, spellings, words_of
from formalist.reasoning.learning.notions import Notion, conventions_of, stated_in, titled
from formalist.reasoning.learning.replies import Concept, Definitions, Merger
from formalist.reasoning.learning.writing import definitions_of, written
from formalist.reasoning.translation.agreement import all_of
from formalist.statement.definitions import NewDefinition

HEADING = "Definitions learned from prose."
"""The documentation of a new library."""


class Learner:
    def __init__(
        self, library: Library, place: Place, passages: Sequence[Passage], progress: Progress
    ) -> None:
        self.filter = Filter(library.prover, library.document, place)
        passages = [each for each in passages if not self._is_own(each, library.document.path)]
        # Without the project's words, so that a second run finds the same definitions.
        passages = list(with_tacit_definitions(passages, builtin()))
        self.library, self.passages, self.problems = library, passages, list[str]()
        self.notions = stated_in(passages)
        self._progress, self._users = progress, Users(self.notions)
        self._glossary = Glossary(self.notions)
        self._names: dict[Notion, dict[str, str]] = defaultdict(dict)
        """What each definition that the grammar has read came to be called."""
        self._conventions = conventions_of(passages)
        for notion in self.notions:
            notion.needs = self._users.needed_by(notion, notion.says)

    def wanted(self, word: str) -> list[Notion]:
        """The notions that a word or a name may stand for."""
        return [notion for notion in self.notions if any(is_called(each, word) for each in notion.words)]

    async def by_grammar(self, only: str = "") -> None:
        """A symbol shows as a need only when reading stops at it, so failures are tried again."""
        tried: dict[Notion, Lexicon] = {}
        while waiting := [n for n in self._open(only) if tried.get(n) is not self.library.lexicon]:
            for number, notion in enumerate(in_order(waiting), 1):
                self._progress(f"definition {number} of {len(waiting)}")
                if notion in tried or not self._is_formal_already(notion):
                    await self._read(notion)
                tried[notion] = self.library.lexicon

    async def by_model(self, advisor: Advisor, place: Place, only: str = "") -> None:
        glossary = self._glossary
        if not only:
            self.problems += await extract(advisor, self.passages, glossary, self._is_understood)
        elif not self.wanted(only):
            self._add_undefined(only)
        self.notions = glossary.notions
        await analyse(advisor, place, glossary, self._open(only))
        for layer in layers(self._open(only)):
            # What the model has defined may be all that the grammar lacked.
            for notion in (notion for notion in layer if notion.is_stated):
                await self._read(notion)
            ready = [notion for notion in layer if notion.obstacle and self._is_ready(notion)]
            place = await self.library.prover.definer.end_of(self.library.document)
            asked = [written(advisor, self.library, place, each, each.passage.text) for each in ready]
            for notion, reply in zip(ready, await all_of(asked), strict=True):
                merger = await advisor.memory.recall(notion.subject, Merger)
                if merger and merger.into in self.filter.visible:
                    notion.settle("merged", merger.into, merger.reason)
                else:
                    await self._take(notion, reply)

    def _is_own(self, passage: Passage, target: Path) -> bool:
        """The library may lie in its corpus, which learning must not seem to have changed."""
        documents = any(name in self.filter.own for name in passage.declares)
        return passage.text == HEADING or (documents and passage.path.resolve() == target.resolve())

    def _open(self, only: str) -> list[Notion]:
        scope = with_needs(self.wanted(only) if only else self.notions)
        return [each for each in self.notions if each in scope and each.obstacle and not each.is_closed]

    def _add_undefined(self, word: str) -> None:
        mentions = Mentions([word])
        using = next((each for each in self.passages if mentions.within(each.text)), Passage("", path=Path()))
        meaning = f"What this means in: {using.text[:2000]}" if using.text else "Its usual meaning."
        self._glossary.add(Concept(word=word[:100], meaning=meaning), using)

    def _is_formal_already(self, notion: Notion) -> bool:
        """It is the docstring of a declaration, or a blueprint names one."""
        names = notion.passage.declares
        visible = [each.name for each in self.filter.documenting(notion.says)] if names else []
        if name := next((each for each in (*visible, *names) if each in self.filter.visible), None):
            notion.settle(self.filter.status_of(name), name)
        elif names and language_of(notion.passage.path):
            reason = f"it is {names[0]} in {notion.passage.path.name}, which this file does not import"
            notion.obstacle, notion.is_closed = ("known", reason), True
        return not notion.obstacle or notion.is_closed

    async def _read(self, notion: Notion) -> None:
        passage = notion.passage
        standing = [
            each.text for each in self._conventions.get(passage.path, ()) if each.line <= passage.line
        ]
        found = read_passage(titled(passage), self.library.lexicon, standing)
        notion.obstacle, names = None, self._names[notion]
        for definition in (each for each in found.definitions if each.name not in names):
            # The grammar may have taken a word that failed here for the library's word.
            used = self._users.needed_by(notion, definition.prose)
            if lacking := [need for need in used if need.obstacle and need in notion.needs]:
                notion.hold_back(*lacking)
                break
            named = using(definition, names)
            if len(passage.declares) == len(found.definitions) == 1:
                named = named.renamed(passage.declares[0])
            if not await self._admit(notion, named, needs_name=definition is not found.definitions[-1]):
                break
            names[definition.name] = notion.entries[-1].name
        if not notion.obstacle and found.problems:
            self._decline(notion, found.problems)

    def _decline(self, notion: Notion, problems: Sequence[Unreadable]) -> None:
        done = {entry.name for entry in notion.entries}
        if kept := [each.name for each in self.filter.documenting(notion.says) if each.name not in done]:
            notion.settle(self.filter.status_of(kept[0]), kept[0])
            return
        unknown = [word for each in problems if isinstance(each, UnknownWords) for word in each.words]
        needs = dict.fromkeys([*notion.needs, *filter(None, map(self._users.defining, unknown))])
        if lacking := [need for need in needs if need.obstacle and need not in (notion, *notion.severed)]:
            notion.hold_back(*lacking)
        else:
            notion.obstacle = "failed", str(problems[0])

    def _is_ready(self, notion: Notion) -> bool:
        if lacking := [need for need in notion.needs if need.obstacle]:
            notion.hold_back(*lacking)
        elif notion.repeats and notion.repeats.entries:
            notion.settle("merged", notion.repeats.entries[-1].name, f"it repeats “{notion.repeats.word}”")
        return not lacking and notion.obstacle is not None

    async def _take(self, notion: Notion, reply: Definitions | BadReply) -> None:
        if isinstance(reply, BadReply):
            notion.obstacle = "failed", f"the model twice gave no usable answer. {reply}"
            return
        if not reply.definitions:
            gave_up = "failed", "the model gave no definition"
            notion.obstacle = ("impossible", reply.missing) if reply.missing else gave_up
        for definition in (definitions := definitions_of(reply, notion)):
            if not await self._admit(
                notion, definition, "" if definition is definitions[-1] else definition.name
            ):
                break

    async def _admit(
        self, notion: Notion, definition: NewDefinition, word: str = "", needs_name: bool = False
    ) -> bool:
        try:
            admission = await self.filter.admit(self.library, definition, needs_name)
        except Rejected as error:
            notion.obstacle = "failed", str(error)
            return False
        self.library = admission.library
        entry = notion.entry(
            word or _word(notion, definition), admission.status, admission.name, admission.reason
        )
        notion.entries.append(
            replace(entry, origin=definition.origin, notes=(*entry.notes, *definition.notes))
        )
        notion.obstacle = None
        return True

    def _is_understood(self, passage: Passage) -> bool:
        try:
            return all(reading.is_whole for reading in read(passage.text, self.library.lexicon))
        except Unreadable:
            return False


def is_called(word: str, asked: str) -> bool:
    """`perfect` is asked for as "perfect", "perfect number", `IsPerfect` or `isPerfect`."""
    ours, theirs = "".join(phrase_of(word)).lower(), "".join(phrase_of(asked)).lower()
    return bool(ours) and theirs.removesuffix("number") in (ours.removesuffix("number"), f"is{ours}")


def _word(notion: Notion, definition: NewDefinition) -> str:
    """One of the notion's own words, if the definition has it."""
    if definition.origin == "model":
        return notion.word
    phrases = {
        each
        for text in (*map(words_of, definition.wordings), *definition.notation)
        for each in spellings(text)
    }
    taken = {entry.word for entry in notion.entries}
    own = (word for word in notion.words if word not in taken and not phrases.isdisjoint(spellings(word)))
    worded = words_of(definition.wordings[0]) if definition.wordings else definition.name
    return next(own, notion.word if "#" in worded else worded)
