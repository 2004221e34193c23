"""A full-text index of declarations in SQLite, kept module by module. It is only ever a cache."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from formalist.cache import cache_folder
from formalist.provers.protocols import Known
from formalist.statement.source import FormalistError

VERSION = 1
COMMON = 8_000
"""A word in more declarations than this says little, and ranking them all would be slow."""

_ROW_BITS = 24
"""A row's number is its module's, followed by this many bits."""
_SUMMARY = 240
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-zß-ÿ]+|\d+|[^\s\x00-\x7f]|[-+*/^<>=%&|!#~]+")
_COLUMNS = "whole, parts, mentions, summary, name UNINDEXED, signature UNINDEXED, documentation UNINDEXED"
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS modules (id INTEGER PRIMARY KEY, name TEXT UNIQUE, stamp TEXT);
    CREATE VIRTUAL TABLE IF NOT EXISTS definitions USING fts5({_COLUMNS}, tokenize = 'porter ascii');
    CREATE VIRTUAL TABLE IF NOT EXISTS theorems USING fts5({_COLUMNS}, tokenize = 'porter ascii');
"""

Stamps = Mapping[str, str]
"""For each module, something that changes when it does."""


class Outdated(Exception):
    """The index lacks a module that it was given: it was damaged, or another process has changed it."""


@dataclass(frozen=True, slots=True)
class Query:
    words: Sequence[str]
    limit: int
    theorems: bool = False
    exact: bool = False
    """The words are whole names, as `squeezed` gives them."""


def words_of(text: str) -> list[str]:
    """`List.isPrefixOf` has the words list, is, prefix and of. A symbol is a word too."""
    return [word.lower() for word in _WORD.findall(text)]


def squeezed(name: str) -> str:
    """The last part of a name, without case or underscores."""
    return name.rpartition(".")[2].replace("_", "").lower()


class Index:
    """Its methods block, and may be called from any thread or process."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @classmethod
    def of(cls, project: str) -> "Index":
        digest = hashlib.sha256(project.encode(errors="replace")).hexdigest()[:20]
        return cls(cache_folder("index") / f"v{VERSION}" / f"{digest}.sqlite")

    def missing(self, stamps: Stamps) -> list[str]:
        with suppress(Outdated), self._opened() as database:
            held = _held(database, stamps)
            return [module for module in stamps if module not in held]
        return list(stamps)

    def store(self, stamps: Stamps, modules: Mapping[str, Sequence[Known]]) -> None:
        with self._opened() as database:
            for module, declarations in modules.items():
                _store(database, module, stamps[module], declarations)

    def search(self, stamps: Stamps, queries: Sequence[Query]) -> list[list[Known]]:
        """Among the declarations of these modules only."""
        with self._opened() as database:
            held = _held(database, stamps)
            if len(held) < len(stamps):
                raise Outdated
            return _search(database, held.values(), queries)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file, timeout=60)) as database, database:
                database.executescript(_SCHEMA)
                yield database
        except OSError as error:
            raise FormalistError(f"The index cannot be kept in {self._file.parent}: {error}") from error
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                for suffix in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        Path(f"{self._file}{suffix}").unlink()
            raise Outdated(str(error)) from error


def search_among(declarations: Sequence[Known], queries: Sequence[Query]) -> list[list[Known]]:
    """For the few declarations of a buffer, which change too often to keep."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        return _search(database, [_store(database, "", "", declarations)], queries)


def _held(database: sqlite3.Connection, stamps: Stamps) -> dict[str, int]:
    rows = database.execute("SELECT name, stamp, id FROM modules")
    return {name: number for name, stamp, number in rows if stamps.get(name) == stamp}


def _store(database: sqlite3.Connection, module: str, stamp: str, declarations: Sequence[Known]) -> int:
    upsert = "INSERT INTO modules (name, stamp) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET stamp = ?"
    database.execute(upsert, (module, stamp, stamp))
    number: int = database.execute("SELECT id FROM modules WHERE name = ?", (module,)).fetchone()[0]
    first = number << _ROW_BITS
    for table in ("definitions", "theorems"):
        database.execute(f"DELETE FROM {table} WHERE rowid >= ? AND rowid < ?", (first, first + 2**_ROW_BITS))
        database.executemany(
            f"INSERT INTO {table} (rowid, {_COLUMNS.replace(' UNINDEXED', '')}) VALUES (?,?,?,?,?,?,?,?)",
            (
                (row, *_terms(each), each.name, each.signature, each.documentation)
                for row, each in enumerate(declarations, first)
                if each.is_theorem == (table == "theorems")
            ),
        )
    return number


def _terms(declaration: Known) -> list[str]:
    mentioned = dict.fromkeys(words_of(declaration.signature))
    summary = words_of(declaration.documentation[:_SUMMARY])
    columns = ([squeezed(declaration.name)], words_of(declaration.name), mentioned, summary)
    return [" ".join(map(_term, column)) for column in columns]


def _term(word: str) -> str:
    """SQLite would drop symbols, which are all that some names have."""
    return word if word.isascii() and word.isalnum() else f"0x{word.encode(errors='replace').hex()}"


def _search(
    database: sqlite3.Connection, modules: Iterable[int], queries: Sequence[Query]
) -> list[list[Known]]:
    live = json.dumps(list(modules))
    found = []
    for query in queries:
        table = "theorems" if query.theorems else "definitions"
        rows = database.execute(
            f"""SELECT name, signature, documentation FROM {table} JOIN (
                    SELECT rowid AS hit, bm25({table}, 8, 4, 1, 1) AS score FROM {table}
                    WHERE {table} MATCH ? AND rowid >> {_ROW_BITS} IN (SELECT value FROM json_each(?))
                    ORDER BY score, rowid LIMIT ?
                ) ON {table}.rowid = hit ORDER BY score, name""",
            (_expression(database, table, query), live, query.limit),
        )
        found.append([Known(name, signature, text, query.theorems) for name, signature, text in rows])
    return found


def _expression(database: sqlite3.Connection, table: str, query: Query) -> str:
    """Any of the rarer words, or a name that is one of the words, or all the common words together."""
    terms = [f'"{_term(word)}"' for word in dict.fromkeys(query.words) if word] or ['""']
    if query.exact:
        return f"whole: ({' OR '.join(terms)})"
    beyond = f"SELECT 1 FROM {table} WHERE {table} MATCH ? LIMIT 1 OFFSET {COMMON}"
    common = [term for term in terms if database.execute(beyond, (term,)).fetchone()]
    choices = [f"whole: {term}" if term in common else term for term in terms]
    return " OR ".join([*choices, f"parts: ({' AND '.join(common)})"] if len(common) > 1 else choices)
