"""What a command does to each file, in a form that can be sent to another machine."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from formalist.model.client import Endpoint, Model
from formalist.model.messages import Usage
from formalist.provers.protocols import Progress, Prover
from formalist.settings import ModelSettings
from formalist.statement.source import Document

if TYPE_CHECKING:
    from formalist.reasoning.extraction.store import Store

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Job(Generic[Result]):
    action: Callable[..., Awaitable[Result]]
    """A module's function, or a `partial` of one, called as `action(prover, document, progress, model=…)`."""
    settings: ModelSettings | None
    writes: bool = False
    """Its results are written to the files, where the files that import them see them."""
    store_of: "Callable[[Path], Store] | None" = None
    """Given this, the action is also called with `store=`, the proved conjectures of the file's project."""
    usage: Usage = field(default_factory=Usage)

    async def on(
        self, prover: Prover, document: Document, progress: Progress, endpoint: Endpoint | None
    ) -> Result:
        model = Model(endpoint, progress, self.usage) if endpoint else None
        store = {"store": self.store_of(document.path)} if self.store_of else {}
        return await self.action(prover, document, progress, model=model, **store)
