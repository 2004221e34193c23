"""Goals as holes of a loaded trial file.

Filling a hole uses it up, so each is first forked into two of the same type. When Agda has lost the file,
to another request or to a crash, it is loaded again and the holes are made anew as they are needed.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from formalist.provers.agda.process import Response, quoted
from formalist.provers.agda.proving.site import Site
from formalist.provers.agda.proving.trees import items_of
from formalist.provers.agda.reports import diagnose, goal_span, messages
from formalist.provers.agda.session import Load, Session
from formalist.provers.agda.tokens import line_starts, tokenize
from formalist.statement.source import Document, FormalistError

GIVE = "Cmd_give WithoutForce"
_CHANGING = ("Cmd_give", "Cmd_refine", "Cmd_intro", "Cmd_auto", "Cmd_metas")
_FORK = "(let fork : ∀ {a} {A : Set a} → A → A → A; fork x y = x in fork) ? ?"
_PATIENCE = 5.0
_GRACE = 0.3
"""Seconds that a cancelled command gets to finish, which saves a reload."""


class Rejected(FormalistError):
    pass


class TooSlow(Rejected):
    pass


@dataclass(frozen=True, slots=True)
class Spot:
    left: str | None = None
    """Of its clause. The user's own has none."""
    path: tuple[tuple[str, int], ...] = ()
    """The terms that were given there, each with the number of the hole that leads on."""

    def inside(self, term: str, index: int) -> "Spot":
        return Spot(self.left, (*self.path, (term, index)))


class Workspace:
    """Its methods are called within a turn of the session."""

    def __init__(self, session: Session, site: Site) -> None:
        self._session, self._site = session, site
        self._lefts: list[str] = []
        self.imports: dict[str, str] = {}
        """The line that brings each added name into scope."""
        self._load: Load | None = None
        self._report: Response = {}
        self._holes: dict[Spot, list[int]] = {}

    async def load(self) -> Load:
        document = self._site.trial(self._lefts, self.imports.values())
        self._load, load = None, await self._session.load(document)
        if load.stopped:
            raise Rejected(diagnose(load, self._session.mirror)[0].message)
        # Its holes will change, so no other request may take it for a load of that text.
        self._load = replace(load, document=Document(document.path, ""))
        self._session.remember(self._load)
        starts = line_starts(document.text)
        placed = {span.start: _id(g) for g in load.report["visibleGoals"] if (span := goal_span(g, starts))}
        above = [*self._site.abridgements, *self._site.importing(self.imports.values())]
        added = sum(len(edit.text) - (edit.span.end - edit.span.start) for edit in above)
        copies = [found.end() - 1 for found in re.finditer(r"(?m)^ *formalist\d+ .*= \?", document.text)]
        spots = [Spot(), *map(Spot, self._lefts)]
        offsets = zip(spots, [self._site.hole.span.start + added, *copies], strict=False)
        self._holes = {spot: [placed[offset]] for spot, offset in offsets if offset in placed}
        self._report = load.report
        return load

    async def extend(self, lefts: Sequence[str] = (), imports: dict[str, str] | None = None) -> None:
        """Add clauses or imports, unless Agda rejects them."""
        before = self._lefts, self.imports
        self._lefts, self.imports = (
            list(dict.fromkeys([*self._lefts, *lefts])),
            self.imports | (imports or {}),
        )
        if before != (self._lefts, self.imports):
            try:
                await self.load()
            except BaseException:
                (self._lefts, self.imports), self._load = before, None
                raise

    def has(self, lefts: Sequence[str]) -> bool:
        return set(lefts) <= set(self._lefts)

    async def ask(self, spot: Spot, command: str, texts: Sequence[str] = ("",)) -> list[Response]:
        """The last thing that Agda says to each, which must leave the hole as it is."""
        hole = (await self._holes_at(spot))[0]
        answers = await self._exchange([f"{command} {hole} noRange {quoted(text)}" for text in texts])
        return [_said(answer, "MakeCase") or _displayed(answer) for answer in answers]

    async def fill(self, spot: Spot, command: str, text: str, seconds: float = 1) -> tuple[str, int]:
        """The term that the command put in the hole, and how many holes that has."""
        holes = await self._holes_at(spot)
        if len(holes) < 2:
            forked = await self._change(f"{GIVE} {holes[0]}", _FORK, 1)
            holes[:] = _new(self._report, forked) or holes
            self._report = _goals(forked) or self._report
        answer = await self._change(f"{command} {holes[-1]}", text, seconds)
        if not (action := _said(answer, "GiveAction")):
            raise Rejected(_complaint(_displayed(answer)))
        holes.pop()
        before, self._report = self._report, _goals(answer)
        unsolved = {str(each["constraintObj"]["name"]) for each in before["invisibleGoals"]}
        if any(str(each["constraintObj"]["name"]) not in unsolved for each in self._report["invisibleGoals"]):
            raise Rejected("It leaves unsolved metavariables.")
        term = " ".join(str(action["giveResult"].get("str", text)).split())
        is_enclosed = [item.text for item in items_of(term)] == ["("]
        term = text if command == GIVE else term[1:-1] if is_enclosed else term
        new = _new(before, answer)
        if len(new) != sum(token.kind == "hole" for token in tokenize(term)):
            raise Rejected("Agda solves some of its holes unasked.")
        self._holes |= {spot.inside(term, index): [hole] for index, hole in enumerate(new)}
        return term, len(new)

    async def _change(self, command: str, text: str, seconds: float) -> list[Response]:
        [answer] = await self._exchange([f"{command} noRange {quoted(text)}"], seconds + _PATIENCE)
        if _said(answer, "GiveAction") and not _goals(answer):
            answer += (await self._exchange(["Cmd_metas AsIs"]))[0]
        return answer

    async def _holes_at(self, spot: Spot) -> list[int]:
        if not self._session.holds(self._load) or self._holes.get(spot) == []:
            await self.load()
        if spot not in self._holes and spot.path:
            await self.fill(Spot(spot.left, spot.path[:-1]), GIVE, spot.path[-1][0])
        if not self._holes.get(spot):
            raise Rejected("Agda has no goal here.")
        return self._holes[spot]

    async def _exchange(self, commands: Sequence[str], seconds: float = _PATIENCE) -> list[list[Response]]:
        task = asyncio.create_task(self._session.exchange(commands))
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.shield(task)
        except BaseException as error:
            await asyncio.wait([task], timeout=_GRACE)
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
            if any(command.startswith(_CHANGING) for command in commands):
                self._load = None
            if isinstance(error, TimeoutError):
                raise TooSlow(f"Agda took more than {seconds:g} seconds.") from None
            raise


def _id(goal: Response) -> int:
    return int(goal["constraintObj"]["id"])


def _said(answer: Sequence[Response], kind: str) -> Response:
    return next((each for each in answer if each["kind"] == kind), {})


def _displayed(answer: Sequence[Response]) -> Response:
    return next((each["info"] for each in reversed(answer) if each["kind"] == "DisplayInfo"), {})


def _goals(answer: Sequence[Response]) -> Response:
    return next((each["info"] for each in answer if "visibleGoals" in each.get("info", ())), {})


def _new(before: Response, answer: Sequence[Response]) -> list[int]:
    return sorted(
        set(map(_id, _goals(answer).get("visibleGoals", ()))) - set(map(_id, before["visibleGoals"]))
    )


def _complaint(shown: Response) -> str:
    if shown.get("kind") == "Error":
        return messages(shown)[0].body
    return " ".join(shown.get("constructors", ())) or "Nothing was found."
