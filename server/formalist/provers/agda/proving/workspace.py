"""Goals as holes of a loaded trial file.

Filling a hole uses it up, so each is first forked into two of the same type. When Agda has lost the file,
to another request or to a crash, it is loaded again and the holes are made anew as they are needed.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from formalist.provers.agda.process import Response, displayed, quoted
from formalist.provers.agda.proving.goals import Sequent, Variable
from formalist.provers.agda.proving.site import COPY, COPY_HOLE, OWN_HOLE, HoleSite
from formalist.provers.agda.proving.trees import Syntax, Tree, items_of
from formalist.provers.agda.reports import diagnose, goal_span, messages
from formalist.provers.agda.session import Load, Session
from formalist.provers.agda.tokens import line_starts, tokenize
from formalist.statement.source import Document, Edit, FormalistError, Span

GIVE = "Cmd_give WithoutForce"
_CHANGING = ("Cmd_give", "Cmd_refine", "Cmd_intro", "Cmd_auto", "Cmd_metas")
_FORKS = [
    f"(let fork : {sort} → A → A → A; fork x y = x in fork) ? ?"
    for sort in ("∀ {a} {A : Agda.Primitive.Set a}", "{A : Agda.Primitive.Setω}")
]
_APPLY = "let apply : ∀ {a b} (A : Set a) {B : Set b} → A → (A → B) → B; apply A x f = f x in apply"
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


_BLANK = Spot(COPY)


class Workspace:
    """Its methods are called within a turn of the session."""

    def __init__(self, session: Session, site: HoleSite, syntax: Syntax) -> None:
        self._session, self._site, self._syntax = session, site, syntax
        self.has_standard_library = session.project.has_standard_library
        self.imports: dict[str, str] = {}
        """The line that brings each added name into scope."""
        self.file: Path | None = None
        self._lefts: list[str] = []
        self._has_blank = site.left is not None
        self._load: Load | None = None
        self._report: Response = {}
        self._holes: dict[Spot, list[int]] = {}
        self._forked: set[Spot] = set()
        self._types: dict[tuple[Spot, str, str], Tree | None] = {}

    async def enter(self) -> list[str]:
        """The errors that the file has. What speeds the search up is done without if Agda rejects it."""
        while True:
            try:
                load = await self._reload()
                break
            except Rejected:
                if self._site.abridgements:
                    self._site.abridgements = []
                elif self._has_blank:
                    self._has_blank = False
                else:
                    raise
        text = load.document.text
        copy = Span(text.find(f"{COPY}0"), text.find(COPY_HOLE) + 1) if self._has_blank else Span(0, 0)
        found = diagnose(load, self._session.mirror)
        return [
            e.message for e in found if e.severity == "error" and not copy.start <= e.span.start < copy.end
        ]

    async def open(self, lefts: Sequence[str]) -> None:
        """Make holes for these clauses. A pattern-matching λ needs no load, but cannot stand for all."""
        try:
            for left in lefts:
                await self._holes_at(Spot(left))
        except TooSlow:
            raise
        except Rejected:
            await self.extend(lefts)

    async def extend(self, lefts: Sequence[str] = (), imports: dict[str, str] | None = None) -> None:
        """Add clauses or imports, unless Agda rejects them."""
        before = self._lefts, self.imports
        self._lefts = list(dict.fromkeys([*self._lefts, *lefts]))
        self.imports = self.imports | (imports or {})
        if before != (self._lefts, self.imports):
            try:
                await self._reload()
            except BaseException:
                (self._lefts, self.imports), self._load = before, None
                raise

    async def edit(self, edits: Sequence[Edit]) -> None:
        """Make these part of the file and of every proof, unless Agda rejects them."""
        before = self._site.additions
        self._site.additions = [*before, *edits]
        try:
            await self._reload()
        except BaseException:
            self._site.additions, self._load = before, None
            raise

    async def loaded(self) -> Load:
        return self._load if self._load and self._session.holds(self._load) else await self._reload()

    async def values(self, spot: Spot, names: Sequence[str]) -> dict[str, str]:
        """Of those among the variables that a `let` binds."""
        answers = await self.ask(spot, "Cmd_compute DefaultCompute", names)
        computed = (each.get("goalInfo", {}).get("expr", "?") for each in answers)
        return {name: value for name, value in zip(names, computed, strict=True) if value != name}

    async def cases(self, spot: Spot, variables: str) -> Response:
        """Agda can only split at a hole that has not been forked."""
        if spot in self._forked:
            self._load = None
        return (await self.ask(spot, "Cmd_make_case", [variables]))[0]

    async def sequent(self, spot: Spot, form: str = "Normalised") -> Sequent:
        [answer] = await self.ask(spot, f"Cmd_goal_type_context {form}")
        if not (shown := answer.get("goalInfo")):
            raise Rejected("Agda has no goal here.")
        read = self._syntax.read
        context = tuple(
            Variable(each["reifiedName"], read(each["binding"]), each["inScope"], each["binding"])
            for each in shown["entries"]
            if each["reifiedName"] != COPY
        )
        return Sequent(context, read(shown["type"]), shown["type"], self._syntax)

    async def type_of(self, spot: Spot, text: str, form: str = "Normalised") -> Tree | None:
        if (spot, text, form) not in self._types:
            [answer] = await self.ask(spot, f"Cmd_infer {form}", [text])
            shown = answer.get("goalInfo")
            self._types[spot, text, form] = shown and self._syntax.read(shown["expr"])
        return self._types[spot, text, form]

    @staticmethod
    def binding(type_: str, value: str, *patterns: str) -> str:
        """The term to give for `let pattern = value in ?`. Agda would show a `let` unfolded in the goals."""
        return f"({_APPLY}) ({type_}) {value} (λ {{ {' ; '.join(f'{each} → ?' for each in patterns)} }})"

    async def give(self, spot: Spot, text: str, seconds: float = 1) -> tuple[str, int]:
        return await self.fill(spot, GIVE, " ".join(text.split()), seconds)

    async def ask(self, spot: Spot, command: str, texts: Sequence[str] = ("",)) -> list[Response]:
        """The last thing that Agda says to each, which must leave the hole as it is."""
        hole = (await self._holes_at(spot))[0]
        answers = await self._exchange([f"{command} {hole} noRange {quoted(text)}" for text in texts])
        return [_said(answer, "MakeCase") or displayed(answer) for answer in answers]

    async def fill(self, spot: Spot, command: str, text: str, seconds: float = 1) -> tuple[str, int]:
        """The term that the command put in the hole, and how many holes that has."""
        holes = await self._holes_at(spot)
        for fork in _FORKS:
            if len(holes) < 2:
                forked = await self._change(f"{GIVE} {holes[0]}", fork, 1)
                self._forked.add(spot)
                holes[:] = _new(self._report, forked) or holes
                self._report = _goals(forked) or self._report
        answer = await self._change(f"{command} {holes[-1]}", text, seconds)
        if not (action := _said(answer, "GiveAction")):
            raise Rejected(_complaint(displayed(answer)))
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

    async def _reload(self) -> Load:
        document = self._site.trial(self._lefts, self.imports.values(), self._has_blank)
        self._load, load = None, await self._session.load(document)
        if load.stopped:
            raise Rejected(diagnose(load, self._session.mirror)[0].message)
        # Its holes will change, so no other request may take it for a load of that text.
        self._load, self.file = replace(load, document=Document(document.path, "")), load.copy
        self._session.remember(self._load)
        starts = line_starts(document.text)
        placed = {span.start: _id(g) for g in load.report["visibleGoals"] if (span := goal_span(g, starts))}
        copies = (found.start() for found in re.finditer(re.escape(COPY_HOLE), document.text))
        spots = [Spot(), *([_BLANK] if self._has_blank else []), *map(Spot, self._lefts)]
        offsets = zip(spots, [document.text.find(OWN_HOLE), *copies], strict=False)
        self._holes = {spot: [placed[offset]] for spot, offset in offsets if offset in placed}
        self._report, self._forked = load.report, set()
        return load

    async def _change(self, command: str, text: str, seconds: float) -> list[Response]:
        [answer] = await self._exchange([f"{command} noRange {quoted(text)}"], seconds + _PATIENCE)
        if _said(answer, "GiveAction") and not _goals(answer):
            answer += (await self._exchange(["Cmd_metas AsIs"]))[0]
        return answer

    async def _holes_at(self, spot: Spot) -> list[int]:
        if not self._session.holds(self._load) or self._holes.get(spot) == []:
            await self._reload()
        if spot not in self._holes and spot.path:
            await self.fill(Spot(spot.left, spot.path[:-1]), GIVE, spot.path[-1][0])
        elif spot not in self._holes and spot.left and spot != _BLANK and self._has_blank:
            patterns = spot.left.removeprefix(self._site.name)
            term, _ = await self.give(_BLANK, f"λ {{ {COPY}{patterns} → ? }}")
            self._holes[spot] = self._holes.pop(_BLANK.inside(term, 0))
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


def _goals(answer: Sequence[Response]) -> Response:
    return next((each["info"] for each in answer if "visibleGoals" in each.get("info", ())), {})


def _new(before: Response, answer: Sequence[Response]) -> list[int]:
    """In the order of the text. Agda numbers them as it meets them, and a chain's links from the last."""
    old = set(map(_id, before["visibleGoals"]))
    goals = [each for each in _goals(answer).get("visibleGoals", ()) if _id(each) not in old]
    places = ([part["start"]["pos"] for part in each["constraintObj"]["range"]] for each in goals)
    return [number for _, number in sorted(zip(places, map(_id, goals), strict=True))]


def _complaint(shown: Response) -> str:
    if shown.get("kind") == "Error":
        return messages(shown)[0].body
    return " ".join(shown.get("constructors", ())) or "Nothing was found."
