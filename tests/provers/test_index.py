"""The cache of declarations: kept by module, shared, and of no consequence when damaged."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from formalist.provers import index as indexing
from formalist.provers.catalog import IndexedCatalog
from formalist.provers.index import Index, words_of
from formalist.provers.near_misses import intended
from formalist.provers.protocols import Known
from formalist.reasoning.retrieval import matching

LIBRARY = {
    "Topology": [
        Known("IsOpen", "Set Prop", "`IsOpen s` means that `s` is open in the ambient topological space."),
        Known("IsOpenMap", "Prop", "A map is open if the image of every open set is open."),
        Known("isOpen_univ", "IsOpen Set.univ", is_theorem=True),
    ],
    "Numbers": [
        Known(name, "") for name in ("Nat.Prime", "Prime", "Real.sinh", "Real.sqrt", "Nat.sqrt", "_∣_")
    ],
}


class Library(IndexedCatalog):
    def __init__(self, file, modules=LIBRARY, stamp="1"):
        super().__init__(Index(file))
        self.modules, self.stamps, self.read = modules, dict.fromkeys(modules, stamp), []

    async def describe(self, found):
        return list(found)

    async def _update(self):
        missing = self._index.missing(self.stamps)
        self.read += missing
        self._index.store(self.stamps, {module: self.modules[module] for module in missing})
        return self.stamps

    async def _own(self):
        return []


async def names(catalog, clause, **options):
    [found] = await matching(catalog, [clause], **options)
    return [each.name for each in found]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "index.sqlite"


def test_names_are_split_into_words():
    assert words_of("List.isPrefixOf_iff m≤n⇒T2Space") == [
        *("list", "is", "prefix", "of", "iff"),
        *"m≤n⇒t2",
        "space",
    ]


async def test_the_name_that_a_clause_spells_comes_first(file):
    assert await names(Library(file), "U is open") == ["IsOpen", "IsOpenMap"]
    assert await names(Library(file), "f is an open map") == ["IsOpenMap", "IsOpen"]
    assert await names(Library(file), "the whole space is open", theorems=True) == ["isOpen_univ"]
    assert await names(Library(file), "a ∣ b") == ["_∣_"]


@pytest.mark.parametrize("clause", ["", "x", '" NEAR( * OR', "name: ^ - {", "\x00\ud800"])
async def test_no_clause_is_query_syntax(file, clause):
    assert await names(Library(file), clause) == []


async def test_a_common_word_still_finds_its_own_name(file, monkeypatch):
    monkeypatch.setattr(indexing, "COMMON", 1)
    assert await names(Library(file), "primes") == ["Prime", "Nat.Prime"]


async def test_only_changed_modules_are_read_and_only_imported_ones_are_searched(file):
    await names(Library(file), "open")
    fewer = Library(file, {"Numbers": LIBRARY["Numbers"]})
    assert (await names(fewer, "open"), fewer.read) == ([], [])
    changed = Library(file, {"Topology": [Known("Opens", "")]}, stamp="2")
    assert (await names(changed, "open"), changed.read) == (["Opens"], ["Topology"])


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:5000], lambda data: b""])
async def test_a_damaged_cache_is_rebuilt(file, damage):
    catalog = Library(file)
    before = await names(catalog, "open")
    file.write_bytes(damage(file.read_bytes()))
    assert await names(catalog, "open") == before


def test_writers_may_race(file):
    stamps = dict.fromkeys(LIBRARY, "1")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Index(file).store(stamps, LIBRARY), range(12)))
    [found] = Index(file).search(stamps, [indexing.Query(["sqrt"], 10)])
    assert sorted(each.name for each in found) == ["Nat.sqrt", "Real.sqrt"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("is_open", ["IsOpen"]),
        ("nat.prime", ["Nat.Prime"]),
        ("Nat.isPrime", ["Nat.Prime"]),
        ("sqrt", ["Nat.sqrt", "Real.sqrt"]),
        ("Real.sin", []),
        ("Int.sqrt", []),
    ],
)
async def test_near_misses(file, written, meant):
    assert sorted(await intended(written, Library(file))) == meant
