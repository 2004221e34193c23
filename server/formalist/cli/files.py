"""Finding, reading and rewriting the user's files."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.folders import visible_files
from formalist.actions.saved import read_saved
from formalist.provers.registry import LANGUAGES, Language, language_of
from formalist.statement.source import Document, FormalistError


def find_sources(paths: Iterable[Path]) -> list[tuple[Path, Language]]:
    """Each file once, however many names or links lead to it."""
    found: dict[Path, tuple[Path, Language]] = {}
    for path in paths:
        if not path.exists():
            raise FormalistError(f"{path}: no such file or folder.")
        files = files_under(path) if path.is_dir() else [path]
        sources = [(file, language) for file in files if file.is_file() and (language := language_of(file))]
        if not sources:
            suffixes = ", ".join(suffix for language in LANGUAGES for suffix in language.suffixes)
            raise FormalistError(f"{path}: found no source file. Its name must end in one of {suffixes}.")
        for source in sources:
            found.setdefault(source[0].resolve(), source)
    return list(found.values())


def files_under(folder: Path) -> Iterator[Path]:
    return visible_files(folder, ("_build",))


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: Path
    """As the user named it."""
    content: bytes
    document: Document

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        content, text = read_saved(path)
        # A link to a file keeps its own name, because that name decides its project and its module.
        return cls(path, content, Document(path.parent.resolve() / path.name, text))

    def encode(self, text: str) -> bytes:
        return text.encode("utf-8-sig" if self.content.startswith(codecs.BOM_UTF8) else "utf-8")

    def replace_with(self, text: str) -> None:
        """Atomically, and only if the file is still as it was read."""
        target = self.path.resolve()
        try:
            if not os.access(target, os.W_OK):
                raise FormalistError("The file is read-only or gone, so nothing was written.")
            # A rename is atomic only within one file system, so this scratch folder cannot be in the cache.
            with tempfile.TemporaryDirectory(prefix=".formalist-", dir=target.parent) as scratch:
                staged = Path(scratch, "staged")
                with staged.open("wb") as file:
                    file.write(self.encode(text))
                    file.flush()
                    os.fsync(file.fileno())
                shutil.copymode(target, staged)
                if target.read_bytes() != self.content:
                    raise FormalistError("The file changed meanwhile, so nothing was written. Run again.")
                staged.replace(target)
        except OSError as error:
            raise FormalistError(f"Cannot write the file: {error.strerror}.") from error
