"""Lean as a `Prover`. The session is imported on first use, since scanning needs none of it."""

from pathlib import Path
from typing import TYPE_CHECKING

from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.protocols import Comment, Finding, Progress
from formalist.statement.source import Diagnostic, Document

if TYPE_CHECKING:
    from formalist.provers.lean.composing.composer import LeanComposer
    from formalist.provers.lean.definer import LeanDefiner
    from formalist.provers.lean.folding import LeanFolder
    from formalist.provers.lean.inspector import LeanInspector
    from formalist.provers.lean.lifting.lifter import LeanLifter
    from formalist.provers.lean.place import LeanPlace
    from formalist.provers.lean.proving.tactician import LeanTactician
    from formalist.provers.lean.session import Limits, Session


class LeanProver:
    def __init__(self, limits: "Limits | None" = None, *, in_batch: bool = False) -> None:
        self.scanner = LeanScanner()
        self._limits, self._in_batch = limits, in_batch
        self._session: Session | None = None

    @property
    def session(self) -> "Session":
        from formalist.provers.lean.session import Session

        self._session = self._session or Session(self._limits, in_batch=self._in_batch)
        return self._session

    @property
    def definer(self) -> "LeanDefiner":
        from formalist.provers.lean.definer import LeanDefiner

        return LeanDefiner(lambda: self.session)

    @property
    def inspector(self) -> "LeanInspector":
        from formalist.provers.lean.inspector import LeanInspector

        return LeanInspector(self.session)

    @property
    def tactician(self) -> "LeanTactician":
        from formalist.provers.lean.proving.tactician import LeanTactician

        return LeanTactician(lambda: self.session)

    @property
    def lifter(self) -> "LeanLifter":
        from formalist.provers.lean.lifting.lifter import LeanLifter

        return LeanLifter(lambda: self.session)

    @property
    def folder(self) -> "LeanFolder":
        from formalist.provers.lean.folding import LeanFolder

        return LeanFolder(lambda: self.session)

    @property
    def composer(self) -> "LeanComposer":
        from formalist.provers.lean.composing.composer import LeanComposer

        return LeanComposer(lambda: self.session)

    async def diagnostics(self, document: Document, progress: Progress) -> list[Diagnostic]:
        from formalist.provers.lean.diagnostics import diagnostics
        from formalist.provers.lean.plugin import was_ever_built

        if not self.session.worker_of(document.path):
            progress("Starting Lean" + ("" if was_ever_built() else ", and compiling its plugin once"))
        return await self.session.run(document, lambda worker: diagnostics(worker, progress))

    def so_far(self, document: Document) -> list[Diagnostic]:
        from formalist.provers.lean.diagnostics import messages

        worker = self.session.worker_of(document.path)
        return messages(worker) if worker and worker.is_reporting_on(document.text) else []

    async def place(self, document: Document, comment: Comment) -> "LeanPlace":
        from formalist.provers.lean import architect
        from formalist.provers.lean.inquiry import Inquiry
        from formalist.provers.lean.place import LeanPlace
        from formalist.provers.lean.sites import site_of

        site = architect.site_of(document, comment.span) or site_of(document, comment.span)
        inquiry = Inquiry(self.session, site)
        return LeanPlace(self.session, site, inquiry, await inquiry.scope())

    async def hover(self, document: Document, offset: int) -> str | None:
        from formalist.provers.lean.diagnostics import hover

        return await self.session.run(document, lambda worker: hover(worker, offset))

    async def examine(self) -> list[Finding]:
        from formalist.provers.lean.doctor import examine

        return await examine(Path.cwd())

    async def release(self, document: Document) -> None:
        if self._session:
            await self._session.release(document)

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()
