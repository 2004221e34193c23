"""A language's grammar: its file of rules, and one rule for each wording of the lexicon."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, Protocol, cast

from formalist.lexicon.concepts import Concept, Language, Lexicon
from formalist.prose.meaning import phrases, predicates, text
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.values import Phrase
from formalist.prose.syntax.chart import Grammar
from formalist.prose.syntax.rules import Action, State, Step, load
from formalist.statement.terms import App

Role = Literal[
    "predicate", "plural predicate", "mutual", "word", "plural word", "concept", "type", "value", "fact"
]
_MODULES = {"en": "english"}


@dataclass(frozen=True, slots=True)
class Entry:
    """A rule that a wording adds to `category`. Its `words` may hold slots, such as `#2`."""

    category: str
    words: str
    role: Role
    subject: int = 1


class Wordings(Protocol):
    """A module of this package, beside the grammar file of the same name."""

    def entries(self, wording: str, concept: Concept) -> Iterable[Entry]: ...


@lru_cache(maxsize=16)
def grammar(language: Language, lexicon: Lexicon) -> Grammar:
    wordings = cast(Wordings, import_module(f"{__package__}.{_MODULES[language]}"))
    added: dict[str, State] = {}
    seen: set[tuple[str, str, str]] = set()
    for name, concept in lexicon.concepts.items():
        for entry in (
            e for wording in concept.wordings(language) for e in wordings.entries(wording, concept)
        ):
            # Types choose between a concept and what overloads it, so one rule serves both.
            if (key := (entry.category, entry.words, root(name, lexicon))) not in seen:
                seen.add(key)
                added.setdefault(entry.category, State()).add(_steps(entry), _action(name, entry))
    return Grammar({**_rules(language), **added})


def root(name: str, lexicon: Lexicon) -> str:
    overloaded = lexicon.concepts[name].overloads
    return root(overloaded, lexicon) if overloaded else name


@cache
def _rules(language: Language) -> Mapping[str, State]:
    return load(Path(__file__).with_name(f"{_MODULES[language]}.grammar").read_text("utf-8"), text.actions())


def _steps(entry: Entry) -> tuple[Step, ...]:
    slot = "<one>" if entry.role in ("value", "fact") else "<object>"
    pieces = re.findall(r"#\d|\w+'?|,", entry.words.lower().replace("non-", "non"))
    return tuple((slot, int(piece[1])) if piece.startswith("#") else (piece, 0) for piece in pieces)


def _action(concept: str, entry: Entry) -> Action:
    actions: dict[Role, Callable[[Discourse, Mapping[int, Phrase]], Any]] = {
        "predicate": lambda here, slots: predicates.lexical(here, concept, slots, entry.subject),
        "plural predicate": lambda here, slots: replace(actions["predicate"](here, slots), plural=True),
        "mutual": lambda here, slots: predicates.mutual(here, concept, slots),
        "word": lambda here, slots: (concept, False),
        "plural word": lambda here, slots: (concept, True),
        "concept": lambda here, slots: concept,
        "type": lambda here, slots: App(concept),
        "value": lambda here, slots: phrases.composed(here, concept, slots),
        "fact": lambda here, slots: predicates.filled(here, concept, slots, {}),
    }
    return actions[entry.role]
