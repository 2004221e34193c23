"""The theorems that a search may use, by way of the plugin's `Fits`. Without that module there are none."""

from collections.abc import Sequence
from dataclasses import replace

from formalist.provers.lean.catalog import LeanCatalog
from formalist.provers.lean.proving.arguments import Fits
from formalist.provers.lean.proving.states import States
from formalist.provers.lean.sites import Site
from formalist.provers.protocols import Known
from formalist.provers.proving import Goal

_FITTING_SECONDS = 1


class Lemmas(LeanCatalog):
    def __init__(self, states: States, site: Site) -> None:
        super().__init__(states.session, site)
        self._states = states

    async def describe(self, found: Sequence[Known]) -> list[Known | None]:
        """By name only: printing their types would take longer than most searches."""
        wanted = [each.name for each in found]
        answer = await self._states.ask(self._states.roots[0], "Fits.written", wanted) if found else {}
        names = answer.get("names") or [None] * len(found)
        return [name and replace(each, name=name) for each, name in zip(found, names, strict=True)]

    async def fits(self, goal: Goal, described: Sequence[Known]) -> Fits:
        names = [each.name for each in described]
        answer = await self._states.ask(goal, "Fits.fits", names, _FITTING_SECONDS) if names else {}
        return dict(zip(names, answer.get("ways") or [()] * len(names), strict=True))
