"""Prove a goal, suggest its next steps, complete a typed step, or prove all that is open in a file.

Holes come from `prover.tactician`. The `seconds` are wall time, from when the prover has reached the hole.
"""

from formalist.actions.proofs import Attempt, Suggestion
from formalist.model.client import Model
from formalist.provers.protocols import Progress, Prover
from formalist.provers.proving import Hole
from formalist.statement.source import Document

SECONDS = 5.0


async def prove(
    prover: Prover, document: Document, hole: Hole, seconds: float = SECONDS, model: Model | None = None
) -> Attempt:
    raise NotImplementedError


async def suggest(
    prover: Prover, document: Document, hole: Hole, seconds: float = SECONDS, model: Model | None = None
) -> list[Suggestion]:
    """Next steps, each with the goals that it leaves. Those that close the goal come first."""
    raise NotImplementedError


async def complete(
    prover: Prover, document: Document, hole: Hole, seconds: float = SECONDS, model: Model | None = None
) -> Suggestion | None:
    """A whole proof that begins with `hole.typed`, or else a next step that does."""
    raise NotImplementedError


async def prove_all(
    prover: Prover,
    document: Document,
    progress: Progress,
    seconds: float = SECONDS,
    model: Model | None = None,
) -> list[Attempt]:
    """One attempt for each hole, with `seconds` for each declaration. All their edits apply together."""
    raise NotImplementedError
