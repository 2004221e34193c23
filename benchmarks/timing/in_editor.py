"""Each feature through a server process. A time runs from the edit, so nothing was prepared on a pause."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from lsprotocol.types import CodeActionKind, Diagnostic

from timing.client import Editor, started
from timing.inputs import AGDA, Sample
from timing.peers import AgdaPeer, LeanPeer, in_batch, peer_for
from timing.rows import Clock, Row, Times, calm, warm_median

FORMALIST = (sys.executable, "-m", "formalist")
SERVER = (*FORMALIST, "serve")
BARE = (sys.executable, "-c", "from pygls.lsp.server import LanguageServer as S; S('bare', '1').start_io()")


@dataclass(frozen=True)
class Desk:
    editor: Editor
    peer: AgdaPeer | LeanPeer
    sample: Sample
    _opening: list[Times] = field(default_factory=list)

    async def typed(self, tail: str) -> Clock:
        await calm()
        clock = Clock()
        self.editor.type(tail)
        return clock

    async def open(self) -> None:
        texts = self.sample.texts
        clock = await self.typed(tail := self.sample.fresh(texts.slip) + self.sample.fresh(texts.named))
        await self.editor.until(lambda found: found.source != "formalist" and self._is_in_tail(found))
        checked = clock.seconds
        await self.editor.until(self._is_drift)
        judged = clock.seconds
        times = await self.peer.opening(checked, tail)
        self._opening.extend([times, times._replace(ours=judged)])

    async def opening(self, stage: int) -> Times:
        return self._opening[stage]

    async def diagnostics(self) -> Times:
        clock = await self.typed(tail := self.sample.fresh(self.sample.texts.mistake))
        await self.editor.until(lambda found: "missing" in str(found.message))
        return await self.peer.checking(clock.seconds, tail)

    async def listing(self) -> Times:
        clock = await self.typed(tail := self.sample.fresh(self.sample.texts.goal))
        assert await self.editor.actions()
        return await self.peer.listing(clock.seconds, tail)

    async def meaning(self) -> Times:
        clock = await self.typed(tail := self.sample.fresh(self.sample.texts.slip))
        await self.editor.until(self._is_drift)
        return await self.peer.checking(clock.seconds, tail)

    async def hover(self) -> Times:
        """The first on a declaration, once the checks have run."""
        texts = self.sample.texts
        await self.typed(tail := self.sample.fresh(texts.slip) + self.sample.fresh(texts.named))
        await self.editor.until(self._is_drift)
        await calm()
        clock = Clock()
        await self.editor.hover()
        return await self.peer.hovering(clock.seconds, tail)

    async def ghost_text(self) -> Times:
        clock = await self.typed(tail := self.sample.fresh(self.sample.texts.goal))
        await self.editor.ghost_text()
        return await self.peer.proving(clock.seconds, tail)

    async def prove(self) -> Times:
        clock = await self.typed(tail := self.sample.fresh(self.sample.texts.goal))
        await self.editor.take("Prove this")
        return await self.peer.proving(clock.seconds, tail)

    async def action(self, title: str, tail: Callable[[], str], kind: CodeActionKind | None = None) -> Times:
        clock = await self.typed(tail())
        result = await self.editor.take(title, kind)
        return await self.peer.checking(clock.seconds, result.removeprefix(self.editor.head))

    def _is_in_tail(self, found: Diagnostic) -> bool:
        return found.range.start.line >= self.editor.head.count("\n")

    def _is_drift(self, found: Diagnostic) -> bool:
        return found.code == "drift" and self._is_in_tail(found)


def _features(desk: Desk) -> dict[str, Callable[[], Awaitable[Times]]]:
    sample, texts = desk.sample, desk.sample.texts

    def action(title: str, template: str) -> Callable[[], Awaitable[Times]]:
        return partial(desk.action, title, partial(sample.fresh, template))

    opening = {
        "open a file": partial(desk.opening, 0),
        "open a file, to its meaning checks": partial(desk.opening, 1),
    }
    short = {
        "diagnostics after an edit": desk.diagnostics,
        "list code actions after a keystroke": desk.listing,
        "meaning checks after an edit, the pause included": desk.meaning,
        "read back, on hover": desk.hover,
        "formalize": partial(desk.action, "Formalize this", sample.sentence),
        "prove": desk.prove,
        "prove, as ghost text": desk.ghost_text,
        "extract": action("Prove by the informal proof", texts.argued),
        "refactor: lift a goal": action("Lift this goal", texts.goal),
        "refactor: name premises": action("Extract a definition", texts.premises),
    }
    formalize_all = partial(desk.action, "Formalize all", sample.comments, CodeActionKind.Source)
    warm = {name: partial(warm_median, measure, sample.size.rounds) for name, measure in short.items()}
    return {**opening, **warm, "formalize all": formalize_all}


async def initialize(sample: Sample) -> Times:
    async def seconds(command: tuple[str, ...]) -> float:
        clock = Clock()
        async with started(command, sample.file):
            return clock.seconds

    return Times(await seconds(SERVER), await seconds(BARE), "a bare pygls server")


async def learn(sample: Sample) -> Times:
    """Into a file that is opened for it."""
    (file := sample.file.with_stem("Learned")).touch()
    try:
        async with started(SERVER, file) as editor:
            clock = Clock()
            editor.type("")
            file.write_text(await editor.take("Learn from the workspace", CodeActionKind.Source), "utf-8")
            seconds = clock.seconds
        return await in_batch(seconds, sample, [file])
    finally:
        file.unlink()


async def lines(sample: Sample, wanted: Callable[[Row], bool]) -> AsyncIterator[str]:
    row = partial(Row, interface="editor", prover=sample.texts.name, size=sample.size.name)
    if sample.texts is not AGDA and wanted(row("initialize")):
        yield await row("initialize").line(warm_median(partial(initialize, sample), 5))
    async with started(SERVER, sample.file) as editor, peer_for(sample) as peer:
        desk = Desk(editor, peer, sample)
        features = {name: each for name, each in _features(desk).items() if wanted(row(name))}
        if features:
            await desk.open()
        for name, feature in features.items():
            yield await row(name).line(feature())
    if wanted(row("learn")):
        yield await row("learn").line(learn(sample))
