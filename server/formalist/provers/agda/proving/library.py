"""What the sources around a hole offer: lemmas that may be in scope, fixities, and what is not proved."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import log, sqrt
from pathlib import Path

from formalist.provers.agda.catalog import read_module
from formalist.provers.agda.declarations import written_in
from formalist.provers.agda.mirror import Mirror, Source, Stamp
from formalist.provers.agda.outline import Outline
from formalist.provers.agda.proving.recursion import UNCHECKED, is_structural
from formalist.provers.agda.proving.site import TRUSTING, HoleSite
from formalist.provers.agda.proving.trees import Syntax
from formalist.provers.agda.sites import outline_at
from formalist.provers.agda.surroundings import type_of
from formalist.provers.agda.tokens import KEYWORDS, short_name
from formalist.provers.index import words_of
from formalist.provers.protocols import Known

_FIXITY = re.compile(r"^\s*infix([lr]?)\s+(-?\d+)\s+(.*)", re.MULTILINE)
_MIXFIX = re.compile(r"^\s*(\S*_\S*)\s+:\s", re.MULTILINE)
_EXPORT = re.compile(r"^open import (\S+)(?:[^\n]|\n +)*?\bpublic\b", re.MULTILINE)
_DOUBTFUL = re.compile(rf"^\s*postulate\b|--allow-unsolved-metas|{TRUSTING.pattern}", re.MULTILINE)
_NEARBY = 1_500
"""A name that is written this many characters above the hole counts half as much as one beside it."""


@dataclass(frozen=True, slots=True)
class _Definitions:
    words: dict[str, set[str]]
    """Of each one's clauses, by its name."""
    unproved: set[str]


class HoleLibrary:
    """The catalog of a hole. It knows only what the file defines, writes or imports above it."""

    def __init__(self, site: HoleSite, mirror: Mirror, flags: str) -> None:
        self._site, self._mirror = site, mirror
        self.is_unchecked = UNCHECKED in flags.split()
        """The project's library turns the termination check off, which no file can undo."""
        start = site.hole.span.start
        self._imports = [e for e in site.outline.declarations if e.kind == "import" and e.span.end < start]
        self._sources = self._imported_sources(name for each in self._imports for name in each.names)
        self._used = {
            t.text: t.span.start for t in site.outline.tokens if t.kind == "word" and t.span.end < start
        }
        self.syntax = self._syntax()
        unfinished = {each.name.text for each in site.written if each.span.end > start} - site.names
        unfinished -= {each.name.text for each in site.written if each.span.end <= start}
        known = {each.name: each for each in self._candidates() if each.name not in site.names | unfinished}
        self._words = {e: {*words_of(short_name(e.name)), *words_of(e.signature)} for e in known.values()}
        self._frequency = Counter(word for words in self._words.values() for word in words)

    def prepare(self) -> None:
        """All is read when the hole is opened."""

    async def search(
        self, queries: Sequence[Sequence[str]], limit: int, *, theorems: bool = False
    ) -> list[list[Known]]:
        return [self.likeliest(words)[:limit] for words in queries]

    async def describe(self, found: Sequence[Known]) -> list[Known | None]:
        return list(found)

    def likeliest(self, words: Iterable[str]) -> list[Known]:
        """By the rare words that they share with the goal, and by how near the hole they are written."""
        wanted = set(words)

        def weight(words: Iterable[str]) -> float:
            return sum(log(1 + len(self._words) / self._frequency[word]) for word in sorted(words))

        def score(known: Known) -> float:
            own = self._words[known]
            shared = weight(own & wanted) / sqrt(6 + weight(own))
            distance = self._site.hole.span.start - self._used.get(known.name, -(10**9))
            return shared + 2 / (1 + distance / _NEARBY) + (known.name in self._used)

        return sorted(self._words, key=score, reverse=True)

    def spellings(self, name: str) -> list[str]:
        """As it is, and as the file qualifies it."""
        equality = (each.alias for each in self._imports if "PropositionalEquality" in "".join(each.names))
        written = (word for word in self._used if word.endswith(f".{name}"))
        return [name, *(f"{alias}.{name}" for alias in equality if alias), *written]

    def unproved(self, words: Iterable[str]) -> list[str]:
        """The postulates, open lemmas and unchecked recursions that these names lead to."""
        return sorted((self.reached(words) & self._definitions.unproved) - self._site.names)

    def reached(self, words: Iterable[str]) -> set[str]:
        """Through definitions, but not through those that the hole stands in. Namesakes are taken for one."""
        seen, waiting = set[str](), list(words)
        while waiting:
            if (name := short_name(waiting.pop())) not in seen:
                seen.add(name)
                waiting += () if name in self._site.names else self._definitions.words.get(name, ())
        return seen

    @cached_property
    def _definitions(self) -> _Definitions:
        outlines = [(outline_at(each.path), each.is_own) for each in self._unsafe()]
        bodies: dict[str, set[str]] = {}
        unproved: set[str] = set()
        for outline, is_own in (*outlines, (self._site.outline, True)):
            for name, body, is_open in _definitions_in(outline, is_own and self.is_unchecked):
                bodies.setdefault(name, set()).update(body)
                unproved |= {name} if is_open else set()
        return _Definitions(bodies, unproved)

    def _unsafe(self) -> list[Source]:
        texts = {each: _text(each.path, each.stamp) for each in self._sources}
        unsafe = [each for each, text in texts.items() if not re.search(r"OPTIONS[^#]*--safe", text)]
        return unsafe if self.is_unchecked or any(_DOUBTFUL.search(texts[e]) for e in unsafe) else []

    def _imported_sources(self, modules: Iterable[str]) -> list[Source]:
        """The nearest first."""
        names, sources = list(dict.fromkeys(modules)), []
        for name in names:
            if source := self._mirror.source(name):
                sources.append(source)
                names += [each for each in dict.fromkeys(source.imports) if each not in names]
        return sources

    def _syntax(self) -> Syntax:
        syntax = Syntax()
        texts = [self._site.document.text, *(_text(each.path, each.stamp) for each in self._sources)]
        for text in (*texts, "infix 4 _≡_\ninfixr 4 _,_\ninfixr 5 _∷_\ninfixl 6 _+_ _-_\ninfixl 7 _*_"):
            for side, precedence, names in _notation(text)[0]:
                for name in names.split():
                    syntax.learn(name, float(precedence), side == "r")
        for name in (*self._used, *(name for text in texts for name in _notation(text)[1])):
            syntax.learn(name)
        return syntax

    def _candidates(self) -> Iterator[Known]:
        for word in self._used:
            is_variable = len(word.rstrip("s′₁₂₃")) < 2 or word.isdigit()
            if not (word in KEYWORDS or is_variable or short_name(word)[:1].isupper()):
                yield Known(word, "", is_theorem=True)
        for item in self._imports:
            is_open = item.words[0] == "open" and "using" not in item.words
            for known in self._exported(item.names[0]) if item.names else ():
                name = short_name(known.name)
                if is_open or name in self._used:
                    yield replace(known, name=name)
                elif item.alias:
                    yield replace(known, name=f"{item.alias}.{name}")
        for each in self._site.written:
            yield Known(each.name.text, type_of(each.declaration), is_theorem=True)

    def _exported(self, module: str, depth: int = 2) -> Iterator[Known]:
        if source := self._mirror.source(module):
            yield from _declared(module, source.path, source.stamp)
            for other in _EXPORT.findall(_text(source.path, source.stamp)) if depth else ():
                yield from self._exported(other, depth - 1)


@lru_cache(maxsize=2048)
def _text(path: Path, _stamp: Stamp) -> str:
    return path.read_text("utf-8", errors="replace")


@lru_cache(maxsize=2048)
def _notation(text: str) -> tuple[list[tuple[str, str, str]], list[str]]:
    return _FIXITY.findall(text), _MIXFIX.findall(text)


@lru_cache(maxsize=512)
def _declared(module: str, path: Path, _stamp: Stamp) -> list[Known]:
    found = read_module(module, path)
    return [each for each in found if each.name == f"{module}.{short_name(each.name)}"]


def _definitions_in(outline: Outline, is_unchecked: bool) -> Iterator[tuple[str, list[str], bool]]:
    """Each name, the words of its definition, and whether it is postulated, has a hole or may loop."""
    holes, starts = outline.holes, [token.span.start for token in outline.tokens]
    trusting = [
        each for each in outline.declarations if each.kind == "pragma" and TRUSTING.search(each.words[0])
    ]
    is_unchecked |= any(UNCHECKED in each.words[0] for each in trusting)
    for each in written_in(outline):
        apart = () if each.clauses else (e for e in outline.declarations if e.head[0].text == each.name.text)
        spans = [item.span for item in (*each.clauses, *apart) if item.kind == "clause"]
        tokens = (outline.tokens[bisect_left(starts, s.start) : bisect_left(starts, s.end)] for s in spans)
        body = [token.text for part in tokens for token in part if token.kind == "word"]
        above = outline.tokens[bisect_left(starts, each.declaration.span.start) - 1].span.start
        is_trusted = is_unchecked or any(above <= pragma.span.start < each.span.end for pragma in trusting)
        is_assumed = each.declaration.is_inside("postulate") or (
            is_trusted and not is_structural(each, outline)
        )
        is_axiom = is_assumed and _is_axiom(each.declaration.words)
        yield each.name.text, body, is_axiom or any(s.touches(h) for s in spans for h in holes)


def _is_axiom(words: Sequence[str]) -> bool:
    """Whatever is not a type may prove something."""
    last = " ".join(words).rpartition(" → " if "→" in words else " : ")[2]
    return not last.startswith(("Set", "Type", "Prop"))
