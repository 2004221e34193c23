"""What Agda knows at a comment. It is asked through a hole put there, with the rest of the file cut off."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from formalist.provers.agda.insertion import Insertion
from formalist.provers.agda.literate import without
from formalist.provers.agda.outline import Declaration, outline_of
from formalist.provers.agda.process import Response, quoted
from formalist.provers.agda.reports import diagnose
from formalist.provers.agda.session import Load, Session
from formalist.provers.agda.tokens import module_of
from formalist.statement.source import Diagnostic, Document, Edit, FormalistError, Span

_PROBE = "formalist-probe = ?"
_MOST_BROKEN = 50
_ENTRY = re.compile(r"\* an? (?P<kind>[\w ]+?)(?:\s+(?P<name>\S+)\s+brought\s+into|\s+bound\s+at)")
_SITE = re.compile(r"its definition at\s+(?P<path>[^\n]+):(?P<line>\d+)[,.]")


@dataclass(frozen=True, slots=True)
class Origin:
    """One meaning of a name in scope."""

    kind: str
    name: str
    """Its full name where it was defined. A bound variable has none."""
    file: Path | None
    line: int


class Scope:
    """Its methods are called within a turn of the session."""

    def __init__(self, session: Session, insertion: Insertion) -> None:
        self.session, self.insertion = session, insertion
        self.hole = 0
        document = insertion.document
        self._prefix = without(document, outline_of(document).code_from(insertion.offset))
        self._entered: Load | None = None
        self._broken: list[Span] = []

    async def enter(self) -> None:
        """Load the place for the first time, leaving out each earlier declaration that stops Agda."""
        for _ in range(_MOST_BROKEN):
            load = await self.load(self.insertion.edits([], _PROBE))
            if not load.stopped:
                self._find_hole(load)
                self._entered = load
                return
            error = diagnose(load, self.session.mirror)[0]
            self._leave_out([self._culprit(error).span])
        raise FormalistError(f"More than {_MOST_BROKEN} declarations above have errors. Mend some first.")

    async def follow(self, other: "Scope") -> bool:
        """Enter without a load, if the other place is as good as this one."""
        if not (
            other._entered and other.session is self.session and self.insertion.is_beside(other.insertion)
        ):
            return False
        if await self.session.has_changed_under(other._entered):
            return False
        self._entered = other._entered
        self._leave_out(other._broken)
        return True

    async def load(self, edits: Iterable[Edit]) -> Load:
        return await self.session.load(self._prefix.edited(self.above(edits)))

    def above(self, edits: Iterable[Edit]) -> list[Edit]:
        return [edit for edit in edits if edit.span.end <= self.insertion.offset]

    async def probe(self, edits: Iterable[Edit] = ()) -> Load:
        """Load the place as these edits leave it, so that it can be asked."""
        load = await self.load([*edits, *self.insertion.edits([], _PROBE)])
        if load.stopped:
            raise FormalistError(f"Agda stops: {diagnose(load, self.session.mirror)[0].message}")
        self._find_hole(load)
        return load

    def advance(self, load: Load, report: Response) -> Load:
        """The hole was filled, with a term that ends in a new one."""
        load = replace(load, report=report)
        self.session.remember(load)
        self._find_hole(load)
        return load

    async def origins(self, names: Iterable[str]) -> dict[str, list[Origin]]:
        names = list(dict.fromkeys(names))
        answers = await self._ask("Cmd_why_in_scope", names)
        return {name: origins_in(answer) for name, answer in zip(names, answers, strict=True)}

    async def types(self, expressions: Iterable[str], *, normalised: bool = False) -> dict[str, str]:
        return await self._expressions(f"Cmd_infer {'Normalised' if normalised else 'AsIs'}", expressions)

    async def values(self, expressions: Iterable[str]) -> dict[str, str]:
        return await self._expressions("Cmd_compute DefaultCompute", expressions)

    async def parameters(self) -> dict[str, str]:
        """The type of each variable that the enclosing modules bind."""
        [answer] = await self._ask("Cmd_context AsIs", [""])
        return {entry["reifiedName"]: entry["binding"] for entry in answer["context"] if entry["inScope"]}

    async def _expressions(self, command: str, expressions: Iterable[str]) -> dict[str, str]:
        """Agda's answer for each expression that it accepts."""
        texts = list(expressions)
        answers = zip(texts, await self._ask(command, texts), strict=True)
        return {text: answer["goalInfo"]["expr"] for text, answer in answers if "goalInfo" in answer}

    async def _ask(self, command: str, texts: Sequence[str]) -> list[Response]:
        return await self.session.ask(*(f"{command} {self.hole} noRange {quoted(text)}" for text in texts))

    def _leave_out(self, spans: Sequence[Span]) -> None:
        self._broken += spans
        self._prefix = without(self._prefix, spans)

    def _find_hole(self, load: Load) -> None:
        holes = [goal["constraintObj"]["id"] for goal in load.report["visibleGoals"]]
        if not holes:
            raise FormalistError("Agda does not read a declaration at this place. Check the code above it.")
        self.hole = max(holes)

    def _culprit(self, error: Diagnostic) -> Declaration:
        position = min(error.span.start, self.insertion.offset)
        # A declaration that is cut short is only noticed where the next one starts.
        position -= bool(re.search(r"(?i)parse ?error", error.code + error.message.split("\n")[0]))
        earlier = [item for item in outline_of(self._prefix).declarations if item.span.start <= position]
        if not earlier or earlier[-1].kind in ("import", "open", "module", "pragma"):
            line = self._prefix.line_of(error.span.start)
            raise FormalistError(
                f"Agda stops at line {line}, so nothing below can be checked: {error.message}"
            )
        return earlier[-1]


async def look_up(session: Session, names: Iterable[str]) -> None:
    """Find out, once a session, what qualified names such as `Data.Nat.Base._+_` stand for."""
    unknown = [name for name in dict.fromkeys(names) if name not in session.library_names]
    modules = {module_of(name) for name in unknown}
    present = sorted(module for module in modules if may_exist(session, module))
    asked = [name for name in unknown if module_of(name) in present]
    found: list[list[Origin]] = []
    if asked:
        lines = ["module FormalistLookup where", *(f"import {module}" for module in present), _PROBE]
        path = session.project.includes[0] / "FormalistLookup.agda"
        load = await session.load(Document(path, "\n".join(lines)))
        if load.stopped:
            raise FormalistError(f"Agda cannot load its library: {diagnose(load, session.mirror)[0].message}")
        answers = await session.ask(*(f"Cmd_why_in_scope 0 noRange {quoted(name)}" for name in asked))
        found = [origins_in(answer) for answer in answers]
    session.library_names |= dict.fromkeys(unknown)
    session.library_names |= {name: each[0].name for name, each in zip(asked, found, strict=True) if each}


def may_exist(session: Session, module: str) -> bool:
    is_unseen = module.startswith("Agda.") or bool(session.project.unregistered)
    return is_unseen or session.mirror.source(module) is not None


def origins_in(answer: Response) -> list[Origin]:
    found = []
    for entry in re.split(r"\n\s*(?=\* )", answer.get("message", ""))[1:]:
        head, site = _ENTRY.match(entry), _SITE.search(entry)
        if head and head["kind"] != "module":
            file, line = (Path(site["path"]), int(site["line"])) if site else (None, 0)
            found.append(Origin(head["kind"], head["name"] or "", file, line))
    return found
