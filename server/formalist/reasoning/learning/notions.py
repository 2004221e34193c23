"""What a corpus needs defined, and what became of each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from formalist.lexicon.companions import KINDS
from formalist.prose.corpus.passages import Passage
from formalist.prose.definitions.habits import habits_of
from formalist.prose.definitions.spotting import (
    defined_terms,
    is_convention,
    is_definition,
    names_anything,
    with_bearer,
)
from formalist.statement.tree import Origin

Status = Literal["new", "kept", "known", "merged", "failed", "held back", "impossible"]
"""`kept` is in the file already, `known` elsewhere in its environment, and `merged` repeats another."""
AVAILABLE: tuple[Status, ...] = ("new", "kept", "known", "merged")
_KIND = re.compile(rf"(?:(?:real|natural|rational) )?(?:{'|'.join(KINDS)})s?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Entry:
    word: str
    status: Status
    name: str = ""
    """Of the definition that the word now stands for."""
    reason: str = ""
    origin: Origin = "grammar"
    path: Path = Path()
    line: int = 1
    needs: tuple[str, ...] = ()
    """The words of other entries."""
    uses: int = 0
    """How many other passages of the corpus use it."""
    text: str = ""
    read_back: str = ""
    flags: tuple[str, ...] = ()
    """Signs that it is wrong."""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        subject = f"“{self.word}”" + f" is {self.name}" * bool(self.name)
        facts = f"{self.status}, {self.uses} use{'s' * (self.uses != 1)}"
        facts += f", from the {self.origin}, elaborates" if self.status == "new" else ""
        lines = [f"{self.path}:{self.line}: {subject} ({facts}){': ' * bool(self.reason)}{self.reason}"]
        lines += [f"It says: {self.read_back}"] if self.read_back and self.text else []
        lines += [*(f"warning: {flag}" for flag in self.flags), *(f"note: {note}" for note in self.notes)]
        return "\n".join(lines).replace("\n", "\n    ")


@dataclass(slots=True, eq=False)
class Notion:
    """What one passage defines, or one thing that a model finds the corpus to take for granted."""

    words: tuple[str, ...]
    says: str
    passage: Passage
    is_stated: bool = True
    needs: list["Notion"] = field(default_factory=list)
    severed: list["Notion"] = field(default_factory=list)
    """The needs that it must do without, because they need it."""
    cited: set[int] = field(default_factory=set)
    """The passages in which a model saw it."""
    repeats: "Notion | None" = None
    entries: list[Entry] = field(default_factory=list)
    """One for each of its definitions that is done."""
    obstacle: tuple[Status, str] | None = ("failed", "it was not tried")
    """What keeps the rest from being done."""
    is_closed: bool = False
    """The obstacle is final, so no model is asked."""

    @property
    def word(self) -> str:
        """The first that is not done."""
        done = {entry.word for entry in self.entries}
        left = (word for word in self.words if word not in done)
        return next(left, self.words[0] if self.words else f"{self.passage.path.name}:{self.passage.line}")

    @property
    def subject(self) -> str:
        """What a model's answers about it are remembered by."""
        return self.says if self.is_stated else self.words[0]

    def settle(self, status: Status, name: str, reason: str = "") -> None:
        self.entries.append(self.entry(self.word, status, name, reason))
        self.obstacle = None

    def entry(self, word: str, status: Status, name: str = "", reason: str = "") -> Entry:
        origin: Origin = "grammar" if self.is_stated else "model"
        needs = tuple(need.words[0] for need in self.needs if need.words)
        where, notes = (
            self.passage,
            (f"it and “{each.word}” rest on each other, so it comes first" for each in self.severed),
        )
        return Entry(word, status, name, reason, origin, where.path, where.line, needs, notes=tuple(notes))

    def hold_back(self, *lacking: "Notion") -> None:
        self.needs += [need for need in lacking if need not in self.needs]
        self.obstacle = "held back", f"it needs {', '.join(f'“{need.word}”' for need in lacking)}"

    def all_entries(self) -> Iterator[Entry]:
        yield from self.entries
        if self.obstacle:
            yield self.entry(self.word, self.obstacle[0], reason=self.obstacle[1])


def titled(passage: Passage) -> str:
    """The title of "Definition (aliquot sum). Put s(n) = …" gives the grammar its words."""
    has_title = passage.kind == "definition" and re.fullmatch(r"[\w '’-]+", passage.title)
    return f"Definition ({passage.title}). {passage.text}" if has_title else passage.labelled


def defines_something(passage: Passage) -> bool:
    return passage.kind == "definition" or (passage.kind == "prose" and is_definition(passage.text))


def sets_a_convention(passage: Passage) -> bool:
    """As "Definition. A sequence is a function from ℕ to ℝ" does too."""
    is_plain = passage.kind == "definition" and not names_anything(passage.text)
    return (passage.kind == "prose" or is_plain) and is_convention(passage.text)


def conventions_of(passages: Sequence[Passage]) -> dict[Path, list[Passage]]:
    """Those of each file, after its habits."""
    files: dict[Path, list[Passage]] = defaultdict(list)
    for passage in passages:
        files[passage.path].append(passage)
    return {
        path: [Passage(habits_of(each.text for each in own), path=path), *filter(sets_a_convention, own)]
        for path, own in files.items()
    }


def stated_in(passages: Sequence[Passage]) -> list[Notion]:
    """A passage that is repeated counts once."""
    found: dict[str, Notion] = {}
    before = ""
    for passage in filter(defines_something, passages):
        passage = replace(passage, text=(before := with_bearer(passage.text, before)))
        if passage.text not in found:
            words = defined_terms(passage.labelled) or [passage.title.lower()] * bool(passage.title)
            # Nothing waits for what a text says a list or a sequence is.
            words = [word for word in words if not _KIND.fullmatch(word)]
            found[passage.text] = Notion(tuple(words), passage.text, passage)
    return list(found.values())
