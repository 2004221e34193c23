"""Finding the declarations that match each clause of a statement.

The catalog ranks by BM25. Its matches are then ordered by how much of each name the clause accounts for,
and only the best are printed.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from formalist.provers.index import squeezed, words_of
from formalist.provers.protocols import Catalog, Known

_CANDIDATES = 120
_MOST_WORDS = 48
_SHORTEST_STEM = 4
_FILLERS = """
    a all an and any are as at be by can each every for from has have if in is it its let of on or some such
    suppose that the then there these this to we when where which with mathbb mathrm text left right
"""
_ABBREVIATIONS = """
    sum add  plus add  addition add  product mul  times mul  multiplication mul  difference sub  minus sub
    quotient div  divides dvd  divisible dvd  remainder mod  power pow  square sq  negative neg  positive pos
    nonnegative nonneg  inverse inv  absolute abs  equals eq  equal eq  less lt  member mem  element mem
    belongs mem  intersection inter  complement compl  cardinality card  composition comp  identity id
    natural nat  integer int  rational rat  derivative deriv  converges tendsto  limit tendsto
    increasing mono  decreasing anti  bounded bdd  supremum sup  infimum inf  maximum max  minimum min
    homomorphism hom  isomorphism equiv  isomorphic equiv  determinant det  kernel ker  dimension finrank
    commutative comm  commute comm  associative assoc  transitive trans  reflexive refl  symmetric symm
    antisymmetric antisymm  distributive distrib  injective inj  surjective surj  successor succ
    distance dist  concatenation append  duplicates nodup  + add  * mul  - sub  / div  % mod  ^ pow  ∣ dvd
    = eq  ≠ ne  < lt  > lt  ≤ le  ≥ le  ∈ mem  ⊆ subset  ∪ union  ∩ inter  ∘ comp  ++ append  ¬ not
    ↔ iff  ℕ nat  ℤ int  ℚ rat  ℝ real  ℂ complex  ∑ sum  ∏ prod  ∫ integral  √ sqrt
"""
_AS_NAMED = dict(zip(_ABBREVIATIONS.split()[::2], _ABBREVIATIONS.split()[1::2], strict=True))


async def matching(
    catalog: Catalog, clauses: Sequence[str], limit: int = 8, *, theorems: bool = False
) -> list[list[Known]]:
    """For each clause, in prose or in the prover's syntax, its best definitions, or else theorems."""
    queries = [_query(clause) for clause in clauses]
    found = await catalog.search(queries, _CANDIDATES, theorems=theorems)
    best = [_ranked(matches, frozenset(words))[:limit] for matches, words in zip(found, queries, strict=True)]
    distinct = list(dict.fromkeys(match for matches in best for match in matches))
    described = dict(zip(distinct, await catalog.describe(distinct), strict=True))
    return [[known for match in matches if (known := described[match])] for matches in best]


def _query(clause: str) -> list[str]:
    """Its words, and the names that a library might make of them, such as `add`, `isopen` and `gcd`."""
    fillers = _FILLERS.split()
    written = [
        word for word in words_of(clause) if not (len(word) == 1 and word.isalpha() and word.isascii())
    ]
    words = [word for word in written if word not in fillers][:_MOST_WORDS]
    named = [
        short for word in words if (short := _AS_NAMED.get(word) or _AS_NAMED.get(word.removesuffix("s")))
    ]
    joined = [first + second for first, second in pairwise(words)] + [f"is{word}" for word in words]
    joined += ["".join(word[0] for word in words[at : at + 3]) for at in range(len(words) - 2)]
    names = [squeezed(name) for name in re.findall(r"[^\s()\[\]{},`$]+", clause) if len(words_of(name)) > 1]
    return list(dict.fromkeys([*words, *named, *filter(str.isalpha, joined), *names[:_MOST_WORDS]]))


def _ranked(matches: Sequence[Known], words: Collection[str]) -> list[Known]:
    stems = {word[:end] for word in words for end in range(_SHORTEST_STEM, len(word))}.union(words)

    def score(place: int, match: Known) -> float:
        scope, _, last = match.name.rpartition(".")
        own, outer = [word for word in words_of(last) if word != "is"], words_of(scope)
        share = sum(word in stems for word in own) / max(len(own), 1)
        unasked = sum(word not in stems for word in outer)
        return share + 0.4 * len(stems.intersection([*own, *outer])) - 0.3 * unasked + 30 / (20 + place)

    return [match for _, match in sorted(enumerate(matches), key=lambda pair: -score(*pair))]
