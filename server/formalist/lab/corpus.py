"""Making the records of a parallel corpus, one declaration at a time.

A language has a record only if it has every constant that the record uses from an earlier one. So its texts,
in order and under its header, make a file that its checker accepts.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal

from formalist.lab.languages import exporters
from formalist.lab.records import FORMAL, NATURAL, Formal, Record, Split
from formalist.lexicon.concepts import Language
from formalist.provers.exporting import Declaration, exported, require_neutral
from formalist.provers.protocols import Inexpressible
from formalist.statement.terms import App, Bind, Const, Num, Var, Verbatim

Splitting = Literal["random", "definitions"]
_TENTHS: tuple[Split, ...] = ("train",) * 8 + ("validation", "test")


@dataclass(frozen=True, slots=True)
class Item:
    """A declaration of a source file."""

    declaration: Declaration
    path: str
    line: int
    language: Formal
    text: str
    """In its own language. It serves where nothing can be printed."""
    wordings: Callable[[Language, int], list[str]] | None
    obstacle: str = ""
    """Why no other language can have it, if the source shows that."""
    mathlib: bool = False


@dataclass(slots=True)
class Tally:
    records: int = 0
    pairs: int = 0
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By language and reason."""


class Corpus:
    """All that it remembers is the names of the definitions."""

    def __init__(
        self,
        variants: int = 1,
        splitting: Splitting = "random",
        formal: Sequence[Formal] = FORMAL,
        natural: Sequence[Language] = NATURAL,
    ) -> None:
        self._variants, self._splitting, self._natural = variants, splitting, natural
        self._exporters = {mathlib: exporters(mathlib) for mathlib in (False, True)}
        self._declared: dict[Formal, set[str]] = {language: set() for language in formal}
        self.tally = Tally()

    def record(self, item: Item) -> Record | None:
        """None if no formal language that was asked for has it."""
        declaration, obstacle = item.declaration, item.obstacle
        try:
            require_neutral(declaration)
        except Inexpressible as error:
            obstacle = obstacle or str(error)
        texts = {each: text for each in self._declared if (text := self._formal(item, each, obstacle))}
        if not texts:
            return None
        wordings = {each: item.wordings(each, self._variants) for each in self._natural if item.wordings}
        self.tally.left_out.update((each, obstacle) for each in self._natural if each not in wordings)
        self.tally.records += 1
        self.tally.pairs += len(texts) * sum(map(len, wordings.values()))
        languages: dict[str, Any] = dict(chain(texts.items(), wordings.items()))
        return Record(
            id=f"{item.path}/{declaration.name}",
            split=self._split(declaration),
            kind=declaration.kind,
            source=f"{item.path}:{item.line}",
            version=1,
            **languages,
        )

    def _formal(self, item: Item, language: Formal, obstacle: str) -> str | None:
        declaration, declared, is_own = item.declaration, self._declared[language], language == item.language
        try:
            if obstacle or (is_own and language == "dedukti"):
                raise Inexpressible(obstacle)
            if not declaration.constants - {declaration.name} <= declared:
                raise Inexpressible("it uses a definition that the corpus lacks in this language")
            text = exported(declaration, self._exporters[item.mathlib][language], keep_constants=is_own)
        except Inexpressible as error:
            declared.discard(declaration.name)
            if not is_own:
                self.tally.left_out[language, str(error).rstrip(".")] += 1
            return item.text if is_own else None
        # Uses leave out the type parameters, which Dedukti cannot infer.
        if declaration.kind == "definition" and not (language == "dedukti" and declaration.implicit):
            declared.add(declaration.name)
        return text

    def _split(self, declaration: Declaration) -> Split:
        if self._splitting == "definitions":
            return "train" if declaration.kind == "definition" else "test"
        digest = hashlib.blake2b(_content(declaration).encode(), digest_size=8).digest()
        return _TENTHS[int.from_bytes(digest) % len(_TENTHS)]


def _content(declaration: Declaration) -> str:
    """The same for a statement that recurs under other names, so that no split has another's answers."""
    numbers: dict[str, int] = {}
    words: list[object] = []
    for part in declaration.parts:
        match part:
            case Var(name):
                words.append(f"#{numbers.setdefault(name, len(numbers))}")
            case App(word) | Const(word) | Num(word) | Verbatim(word) | Bind(word):
                words.append(word)
    return str(words)
