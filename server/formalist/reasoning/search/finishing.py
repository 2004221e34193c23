"""From searches to text that the prover has accepted."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.provers.proving import Proof, Replay
from formalist.reasoning.search.engine import Search
from formalist.reasoning.search.tidying import tidied

TIDYING_SHARE = 0.15
"""Of the budget. It may run over by this much."""
UNASSUMING_SHARE = 0.2
"""Of the budget, to look for another proof when the first leans on unproved lemmas."""


@dataclass(frozen=True, slots=True)
class Found:
    proofs: Sequence[Proof]
    replay: Replay
    seconds: float
    """Until the search had it, before it was tidied and replayed."""


async def proved(searches: Sequence[Search], seconds: float) -> Found | None:
    """The searches are for the first goals of one bench. A proof that fails its replay is searched past."""
    began = time.monotonic()
    deadline, best = began + seconds, None
    while (proofs := await _proofs(searches, deadline)) is not None:
        found = await _finished(searches, proofs, time.monotonic() - began, seconds * TIDYING_SHARE)
        if found is None:
            for search, proof in zip(searches, proofs, strict=True):
                search.reject(proof)
            continue
        if not found.replay.assumes:
            return found
        if best is None:
            best, deadline = found, min(deadline, time.monotonic() + seconds * UNASSUMING_SHARE)
        for search in searches:
            search.prune(lambda _, outcome: bool(outcome.assumes))
        if all(search.root.proof for search in searches):
            break
    return best


async def _proofs(searches: Sequence[Search], deadline: float) -> list[Proof] | None:
    proofs = []
    for search in searches:
        if (proof := await search.proof(deadline - time.monotonic())) is None:
            return None
        proofs.append(proof)
    return proofs


async def _finished(
    searches: Sequence[Search], proofs: Sequence[Proof], taken: float, seconds: float
) -> Found | None:
    bench, share = searches[0].bench, seconds / len(searches)
    plain = tuple(
        [await tidied(search, proof, share) for search, proof in zip(searches, proofs, strict=True)]
    )
    for candidate in dict.fromkeys([plain, tuple(proofs)]):
        replay = await bench.replay([*candidate, *(None for _ in bench.goals[len(candidate) :])])
        if not replay.error:
            return Found(candidate, replay, taken)
    return None
