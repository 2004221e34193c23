"""Questions about a site, put to the plugin, or through the document where its module is off."""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any

from formalist.provers.lean.errors import Interrupted, Unavailable
from formalist.provers.lean.probes import Probes
from formalist.provers.lean.scope import Scope, remembered, scope_at
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.lean.worker import Worker
from formalist.provers.protocols import Verdict

BATCH = 64
_SECONDS = 60
LIMITS = ("(deterministic) timeout", "maximum recursion depth", "excessive memory consumption")


@dataclass(frozen=True, slots=True)
class KnownNames:
    constants: frozenset[str]
    shadowed: frozenset[str]
    tokens: frozenset[str]
    taken: frozenset[str]


class Inquiry:
    def __init__(self, session: Session, site: Site) -> None:
        self._session, self._site = session, site
        self._probes = Probes(session, site)

    async def scope(self) -> Scope:
        try:
            return await self._session.run(self._site.document, lambda worker: scope_at(worker, self._site))
        except Unavailable:
            return await self._probes.scope()

    async def known(
        self, constants: Collection[str] = (), tokens: Collection[str] = (), theorems: Collection[str] = ()
    ) -> KnownNames:
        """Which of the constants and tokens exist here, and which of the names for a theorem are taken."""
        site = self._site
        params = {"constants": list(constants), "tokens": list(tokens), "theorems": list(theorems)}

        async def ask(worker: Worker) -> Any:
            call = partial(worker.call, site.kept.start, "Names.known", params, site.preamble, _SECONDS)
            # Each comment of a run asks about the lexicon's constants again.
            return await (remembered(worker, site, "names", call, params) if tokens else call())

        try:
            answer = await self._session.run(site.document, ask)
        except Unavailable:
            answer = await self._probes.known(**params)
        return KnownNames(**{field: frozenset(names) for field, names in answer.items()})

    async def unused(self, name: str, avoided: Container[str], drafted: Container[str] = ()) -> str:
        """Words of the file are `avoided`, since Lean knows nothing yet of what follows the place."""
        variants = (f"{name}_{number}" if number > 1 else name for number in count(1))
        names = (v for v in variants if v not in drafted and v.rpartition(".")[2] not in avoided)
        while True:
            offered = list(islice(names, 8))
            taken = (await self.known(theorems=offered)).taken
            if free := next((name for name in offered if name not in taken), None):
                return free

    async def verdicts(self, declarations: Sequence[str]) -> list[Verdict]:
        """Each text is one whole command, and is trusted: elaborating it can run code."""
        batches = (declarations[start : start + BATCH] for start in range(0, len(declarations), BATCH))
        return [verdict for batch in batches for verdict in await self._batch(batch)]

    async def _batch(self, declarations: Sequence[str]) -> list[Verdict]:
        try:
            return list(map(_verdict, await self._errors(declarations)))
        except Interrupted as error:
            if len(declarations) == 1:
                return [Verdict("not checked", str(error))]
        # One of them took Lean down, which must not cost the others their verdicts.
        await self.known()
        half = len(declarations) // 2
        return await self._batch(declarations[:half]) + await self._batch(declarations[half:])

    async def _errors(self, declarations: Sequence[str]) -> Sequence[Sequence[str] | None]:
        site, seconds = self._site, self._session.limits.candidate_seconds
        params = {"declarations": list(declarations), "milliseconds": int(1000 * seconds)}
        try:
            errors: list[list[str] | None] = await self._session.call(
                site.document, site.kept.start, "Check.declarations", params, seconds=2 * seconds
            )
        except Unavailable:
            return await self._probes.errors(declarations)
        return errors


def _verdict(errors: Sequence[str] | None) -> Verdict:
    if errors is None:
        return Verdict("not checked", "Lean did not finish checking it.")
    if not errors:
        return Verdict("elaborates")
    return Verdict(
        "not checked" if any(limit in errors[0] for limit in LIMITS) else "failed",
        "\n".join(dict.fromkeys(errors)),
    )
