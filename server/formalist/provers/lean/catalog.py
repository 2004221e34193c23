"""The declarations that Lean has at a site."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from formalist.provers.catalog import IndexedCatalog
from formalist.provers.index import Index, Stamps
from formalist.provers.lean.errors import Unavailable
from formalist.provers.lean.project import project_root
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.lean.worker import Worker
from formalist.provers.protocols import Known

MODULES_AT_ONCE = 100
SECONDS = 120


class LeanCatalog(IndexedCatalog):
    """It is empty where its module of the plugin is off."""

    def __init__(self, session: Session, site: Site) -> None:
        super().__init__(Index.of(f"lean {project_root(site.document.path.resolve().parent)}"))
        self._session, self._site = session, site

    async def describe(self, found: Sequence[Known]) -> list[Known | None]:
        answers = await self._ask("describe", [each.name for each in found]) if found else []
        return [
            answer and replace(each, name=answer[0], signature=answer[1])
            for each, answer in zip(found, answers, strict=True)
        ]

    async def scoped_tokens(self, text: str) -> list[tuple[str, str]]:
        """The tokens in the text that some namespace has notation with, and those namespaces."""
        return sorted({(token, namespace) for token, namespace in await self._ask("scopedTokens", text)})

    async def _own(self) -> Sequence[Known]:
        return _known(await self._ask("own", None))

    async def _update(self) -> Stamps:
        try:
            stamps, storing = await self._session.run(self._site.document, self._list)
        except Unavailable:
            return {}
        await asyncio.shield(storing)
        return stamps

    async def _list(self, worker: Worker) -> tuple[Stamps, asyncio.Task[None]]:
        """Places share the work, and storing goes on after the worker is free for the next edit."""
        memo, offset = worker.memo, self._site.kept.start
        async with memo.setdefault("listing", asyncio.Lock()):
            if "stamps" not in memo:
                memo["stamps"] = dict(await worker.call(offset, "Catalog.modules", None, (), SECONDS))
            stamps = memo["stamps"]
            if "storing" not in memo or memo["storing"].done():
                missing = await asyncio.to_thread(self._index.missing, stamps)
                batches = []
                for start in range(0, len(missing), MODULES_AT_ONCE):
                    names = missing[start : start + MODULES_AT_ONCE]
                    listed = await worker.call(offset, "Catalog.imported", names, (), SECONDS)
                    batches.append(dict(zip(names, map(_known, listed), strict=True)))
                memo["storing"] = asyncio.create_task(self._store(stamps, batches))
            return stamps, memo["storing"]

    async def _store(self, stamps: Stamps, batches: Sequence[Mapping[str, Sequence[Known]]]) -> None:
        for batch in batches:
            await asyncio.to_thread(self._index.store, stamps, batch)

    async def _ask(self, method: str, params: Any) -> Any:
        site = self._site
        try:
            return await self._session.call(
                site.document, site.kept.start, f"Catalog.{method}", params, preamble=site.preamble
            )
        except Unavailable:
            return []


def _known(rows: Sequence[tuple[str, bool, str, str]]) -> list[Known]:
    """Until it is described, a signature is only the constants that it mentions."""
    return [Known(name, mentions, text.strip(), is_theorem) for name, is_theorem, mentions, text in rows]
