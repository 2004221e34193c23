"""Which prover serves a file. Nothing else knows that there is more than one."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from formalist.provers.protocols import Prover


class _Loader(Protocol):
    def __call__(self, *, in_batch: bool = False) -> "Prover": ...


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    suffixes: dict[str, str]
    """Each file suffix, and the editor's id for it."""
    load: _Loader
    side_by_side: bool = False
    """Its prover checks two files at once, each in its own process."""

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(self.suffixes.values()))


def _lean(*, in_batch: bool = False) -> "Prover":
    from formalist.provers.lean.prover import LeanProver

    return LeanProver(in_batch=in_batch)


def _agda(*, in_batch: bool = False) -> "Prover":
    from formalist.provers.agda.prover import AgdaProver

    return AgdaProver()


_LEAN = Language("lean", {".lean": "lean4"}, _lean, side_by_side=True)
LANGUAGES = (
    _LEAN,
    Language(
        "agda",
        {
            ".agda": "agda",
            ".lagda": "lagda-tex",
            ".lagda.tex": "lagda-tex",
            ".lagda.md": "lagda-markdown",
            ".lagda.rst": "lagda-rst",
            ".lagda.org": "lagda-org",
            ".lagda.typ": "lagda-typst",
            ".lagda.tree": "lagda-forester",
        },
        _agda,
    ),
)


def language_of(path: Path, language_id: str | None = None) -> Language | None:
    """The suffix decides, since editors disagree on ids. The id serves a file with some other name."""
    by_suffix = (each for each in LANGUAGES if path.name.endswith(tuple(each.suffixes)))
    by_id = (each for each in LANGUAGES if language_id in (each.name, *each.ids))
    return next(by_suffix, None) or next(by_id, None)


def blueprint_language(path: Path) -> Language | None:
    """The language in which the lemmas of a LaTeX file are stated, if that is what the file is."""
    return _LEAN if path.suffix == ".tex" and not language_of(path) else None


class Provers:
    """Owns one prover per language, imported when first needed."""

    def __init__(self, *, in_batch: bool = False) -> None:
        """In a batch nobody is typing, so a prover need not report as it goes."""
        self._in_batch = in_batch
        self._loaded: dict[str, Prover] = {}
        self._closing = AsyncExitStack()

    def of(self, language: Language) -> "Prover":
        if language.name not in self._loaded:
            prover = self._loaded[language.name] = language.load(in_batch=self._in_batch)
            self._closing.push_async_callback(prover.close)
        return self._loaded[language.name]

    async def aclose(self) -> None:
        self._loaded.clear()
        await self._closing.aclose()
