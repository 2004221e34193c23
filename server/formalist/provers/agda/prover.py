"""The Agda prover: one warm session for each project."""

from pathlib import Path

from formalist.provers.agda.composing.composer import AgdaComposer
from formalist.provers.agda.definer import AgdaDefiner
from formalist.provers.agda.folding import AgdaFolder
from formalist.provers.agda.inspector import AgdaInspector
from formalist.provers.agda.libraries import Project, agda_directory, project_at, project_of
from formalist.provers.agda.lifting import AgdaLifter
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.place import AgdaPlace
from formalist.provers.agda.process import Program, find_agda
from formalist.provers.agda.proving.tactician import AgdaTactician
from formalist.provers.agda.reports import describe_goal, diagnose, goal_span
from formalist.provers.agda.scanner import AgdaScanner
from formalist.provers.agda.session import Limits, Session
from formalist.provers.agda.tokens import line_starts
from formalist.provers.protocols import Comment, Finding, Progress
from formalist.statement.source import Diagnostic, Document, FormalistError


class AgdaProver:
    def __init__(self, limits: Limits | None = None) -> None:
        self.scanner = AgdaScanner()
        self.definer = AgdaDefiner(self._session)
        self.inspector = AgdaInspector(self._session)
        self.tactician = AgdaTactician(self._session)
        self.lifter = AgdaLifter(self.tactician)
        self.composer = AgdaComposer(self.tactician, self.inspector)
        self.folder = AgdaFolder(self._session, self.inspector)
        self._limits = limits or Limits()
        self._place: AgdaPlace | None = None
        """The last that was asked for."""
        self._sessions: dict[tuple[Program, Project], Session] = {}
        """The most recently used is the last."""

    async def diagnostics(self, document: Document, progress: Progress) -> list[Diagnostic]:
        session = await self._session(document)
        async with session.turn():
            return diagnose(await session.load(document, progress, highlighted=True), session.mirror)

    def so_far(self, document: Document) -> list[Diagnostic]:
        """Agda says everything at the end."""
        return []

    async def place(self, document: Document, comment: Comment) -> AgdaPlace:
        self._place = await AgdaPlace.at(await self._session(document), document, comment, self._place)
        return self._place

    async def hover(self, document: Document, offset: int) -> str | None:
        if not any(hole.start <= offset <= hole.end for hole in outline_of(document).holes):
            return None
        session = await self._session(document)
        starts = line_starts(document.text)
        async with session.turn():
            load = await session.load(document)
            for goal in load.report.get("visibleGoals", ()):
                if (span := goal_span(goal, starts)) and span.start <= offset <= span.end:
                    number = goal["constraintObj"]["id"]
                    [answer] = await session.ask(f'Cmd_goal_type_context Simplified {number} noRange ""')
                    return describe_goal(answer["goalInfo"]) if "goalInfo" in answer else None
        return None

    async def examine(self) -> list[Finding]:
        try:
            program = await find_agda()
            project = project_at(Path.cwd(), program.version)
        except FormalistError as error:
            return [Finding("Agda", False, str(error))]
        findings = [Finding("Agda", True, f"{program.version} at {program.path}")]
        findings += [Finding(f"Agda library {each.name}", True, str(each.file)) for each in project.libraries]
        advice = (
            f"It is not registered. Add the path of its .agda-lib file to {agda_directory() / 'libraries'}."
        )
        return findings + [Finding(f"Agda library {name}", False, advice) for name in project.unregistered]

    async def release(self, document: Document) -> None:
        """Nothing is kept for a document: whatever imports it reads it from disk."""

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].stop()

    async def _session(self, document: Document) -> Session:
        program = await find_agda()
        project = project_of(document, program.version)
        session = self._sessions.pop((program, project), None) or Session(program, project, self._limits)
        others = [other for other in reversed(self._sessions.values()) if other.is_running]
        self._sessions[program, project] = session
        for rank, other in enumerate(others, start=2):
            if rank > self._limits.processes or other.is_superseded_by(program, project):
                await other.rest()
        return session
