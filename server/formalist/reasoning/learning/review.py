"""What a user should see of each definition before it is written: its uses, its needs, and how it fared."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from formalist.lexicon.concepts import Lexicon
from formalist.prose.corpus.passages import Passage
from formalist.prose.definitions.examples import read_examples
from formalist.provers.inspection import Elaborated
from formalist.reasoning.learning.compaction import typed_definitions
from formalist.reasoning.learning.graph import in_order
from formalist.reasoning.learning.learner import Learner
from formalist.reasoning.learning.library import Library
from formalist.reasoning.learning.mentions import Mentions
from formalist.reasoning.learning.notions import Entry, Notion
from formalist.reasoning.learning.trials import constancy, holds
from formalist.reasoning.learning.unfolding import Definitions
from formalist.statement.terms import Const, subterms
from formalist.statement.tree import Statement

Remarks = dict[str, list[str]]
"""By the name of a definition."""


async def reviewed(
    learner: Learner, notions: Sequence[Notion], declarations: Sequence[Elaborated]
) -> list[Entry]:
    library = learner.library
    typed = typed_definitions(library, declarations)
    declared = {each.name_span.of(library.document.text): each for each in declarations}
    pairs = [(notion, entry) for notion in in_order(notions) for entry in notion.all_entries()]
    words = {entry.name: entry.word for _, entry in reversed(pairs) if entry.name}
    uses = _uses(learner, pairs)
    using = {index for found in uses.values() for index in found}
    passages = [*(learner.passages[index] for index in sorted(using)), *(each.passage for each in notions)]
    flags, notes = _on_examples(passages, library.lexicon, typed)
    entries = []
    for notion, entry in pairs:
        name = entry.name if entry.status != "merged" or words.get(entry.name) == entry.word else ""
        own_flags, own_notes = [*flags.get(name, ())], [*entry.notes, *notes.get(name, ())]
        if name in library.written and name in typed and name in declared:
            found = await constancy(typed[name], typed, partial(_provable, library, declared[name]))
            # Amicable numbers are rare, so finding none is no sign of a fault.
            if found and (found.is_proved or found.value):
                own_flags.append(str(found))
            elif found:
                own_notes.append(str(found))
        constants = typed[name].constants if name in typed else [entry.name]
        needs = [words[each] for each in constants if each in words] or entry.needs
        entries.append(
            replace(
                entry,
                needs=tuple(word for word in needs if word != entry.word),
                uses=len(uses[entry.word] | notion.cited),
                text=library.written[name].text if name in library.written else "",
                flags=tuple(own_flags),
                notes=tuple(own_notes),
            )
        )
    return entries


async def _provable(library: Library, at: Elaborated, goals: Sequence[Statement]) -> list[bool | None]:
    return await library.prover.inspector.provable(library.document, [(at, goal) for goal in goals])


def _on_examples(
    passages: Sequence[Passage], lexicon: Lexicon, typed: Definitions
) -> tuple[Remarks, Remarks]:
    flags: Remarks = defaultdict(list)
    passed: dict[str, int] = defaultdict(int)
    notes: Remarks = defaultdict(list)
    for passage in dict.fromkeys(each for each in passages if each.kind != "proof"):
        for example in read_examples(passage.text, lexicon):
            verdict = holds(example.statement, typed)
            quoted = f"“{example.span.of(passage.text)}” ({passage.path.name}:{passage.line})"
            parts = subterms(example.statement.as_term())
            for name in {each.name for each in parts if isinstance(each, Const)}:
                if verdict is None:
                    notes[name].append(f"the example {quoted} could not be computed")
                elif verdict:
                    passed[name] += 1
                else:
                    flags[name].append(f"it contradicts the example {quoted}")
    for name, count in passed.items():
        notes[name].insert(0, f"it agrees with {count} example{'s' * (count > 1)}")
    return flags, notes


def _uses(learner: Learner, pairs: Sequence[tuple[Notion, Entry]]) -> dict[str, set[int]]:
    """By each entry's word, the passages that have that word or its symbol."""
    meaning: dict[str, tuple[Notion, Entry]] = {}
    for notion, entry in reversed(pairs):
        is_alone = len(notion.entries) + bool(notion.obstacle) == 1
        concept = learner.library.lexicon.concepts.get(f"`{entry.name}`")
        for word in (entry.word, *(notion.words if is_alone else ()), *(concept.notation if concept else ())):
            meaning[word] = notion, entry
    mentions, found = Mentions(meaning), defaultdict[str, set[int]](set)
    for index, passage in enumerate(learner.passages):
        for notion, entry in map(meaning.__getitem__, mentions.within(passage.text)):
            if passage.text != notion.says:
                found[entry.word].add(index)
    return found
