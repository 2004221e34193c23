"""The proved conjectures of a project, which later proofs draw on."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from platformdirs import user_cache_path

from formalist.project import project_of
from formalist.provers.composing import Lemma
from formalist.statement.source import FormalistError

NEAREST = 10
_LAYOUT_VERSION = "1"
_LOCK_SECONDS = 10
_LEAST_OVERLAP = 0.6
_TOKEN = re.compile(r"[\w.']+|\S")


class Store(Protocol):
    """Both calls may block. A lemma that comes out is checked again wherever it is used."""

    def add(self, lemmas: Sequence[Lemma]) -> None: ...

    def lemmas(self) -> list[Lemma]:
        """Each statement once, the oldest first."""


class ProjectStore:
    """SQLite makes each addition whole or absent after a kill, and lets several processes share the file."""

    def __init__(self, file: Path) -> None:
        key = sha256(bytes(project_of(file).root / file.suffix)).hexdigest()[:24]
        self.path = user_cache_path("formalist") / "conjectures" / _LAYOUT_VERSION / f"{key}.sqlite"

    def add(self, lemmas: Sequence[Lemma]) -> None:
        rows = [(*astuple(lemma)[:-1], json.dumps(lemma.header)) for lemma in lemmas]
        with self._transaction() as database:
            database.executemany("insert or replace into lemmas values (?, ?, ?, ?, ?)", rows)

    def lemmas(self) -> list[Lemma]:
        with self._transaction() as database:
            return [
                Lemma(name, sign, claim, proof, tuple(json.loads(head)))
                for name, sign, claim, proof, head in database.execute("select * from lemmas order by rowid")
            ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_LOCK_SECONDS)) as database, database:
                database.execute(
                    "create table if not exists lemmas"
                    " (name, signature, claim, proof, header, unique (signature, header))"
                )
                yield database
        except (OSError, ValueError, TypeError, sqlite3.Error) as error:
            raise FormalistError(
                f"The store of conjectures cannot be used: {error}. If {self.path} is damaged, delete it."
            ) from error


def nearest(lemmas: Sequence[Lemma], goal: str) -> list[Lemma]:
    """Those whose claims are mostly made of the goal's own pieces, whatever their variables are called."""
    pieces = _pieces(goal)

    def overlap(lemma: Lemma) -> tuple[float, int]:
        own = _pieces(lemma.claim)
        return len(own & pieces) / max(len(own), 1), len(own & pieces)

    near = [lemma for lemma in reversed(lemmas) if overlap(lemma)[0] >= _LEAST_OVERLAP]
    return sorted(near, key=lambda lemma: overlap(lemma)[0] * overlap(lemma)[1], reverse=True)[:NEAREST]


@lru_cache(maxsize=20_000)
def _pieces(text: str) -> frozenset[tuple[str, ...]]:
    tokens = ["_" if len(token) == 1 and token.isalpha() else token for token in _TOKEN.findall(text)]
    return frozenset(zip(tokens, tokens[1:], tokens[2:], strict=False)) or frozenset(
        (each,) for each in tokens
    )
