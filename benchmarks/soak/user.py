"""A restless user, who types on while requests are under way."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from pathlib import Path
from random import Random
from typing import Any

from lsprotocol import types

from benchmarks.soak import texts
from benchmarks.soak.client import Client, RememberedFile
from benchmarks.soak.placement import Wish, offset_of, paragraphs
from benchmarks.soak.processes import Family
from formalist.lsp import commands

MOST_PARAGRAPHS = 8
MOST_REQUESTS = 6
_WHOLE_FILE = (commands.FORMALIZE_ALL, commands.PROVE_ALL, commands.LEARN, commands.DEFINE)
_MINIMAL = (commands.LEARN, commands.USE_DEFINITION, commands.EXTRACT_DEFINITION, commands.ACCEPT_STEP)
_HOLES = r"sorry|\{!!\}"
_SIGHTS = rf"{_HOLES}|(?<=theorem )\w|(?m:^\w+(?= :))|natural|huge|\(h : [^)]*\)|a < b → b < \d+|≤"


class User:
    def __init__(self, client: Client, family: Family, paths: list[Path], random: Random) -> None:
        self._client, self._family, self._random, self._counts = client, family, random, client.record.counts
        self._asking: set[asyncio.Task[None]] = set()
        self._given_up: set[str] = set()
        self._typo: tuple[int, types.Range, str] | None = None
        """The version that has it, and the change that mends it."""
        for number, path in enumerate(paths):
            path.write_bytes(texts.whole(path, random, "\r\n" if number % 2 else "\n").encode())
        files = [client.open(path, path.read_bytes().decode()) for path in paths]
        self._file = files[0]

    async def step(self) -> None:
        random = self._random
        moves: dict[Callable[[], object], float] = {
            self._rewrite: 14,
            self._mistype: 14,
            self._mend: 40 if self._typo else 0,
            self._switch: 5,
            self._save: 3,
            self._reopen: 1.5,
            self._rename: 0.7,
            self._cancel: 6,
            self._press_cancel: 2,
            lambda: self._family.kill_a_prover(random): 1.5,
            lambda: self._ask(self._act(self._file)): 26,
            lambda: self._ask(self._hover(self._file)): 8,
            lambda: self._ask(self._complete(self._file)): 7,
            lambda: self._ask(self._inlay(self._file)): 2,
            lambda: self._ask(self._execute(commands.REPORT, [])): 0.2,
            lambda: self._ask(self._correct(self._file)): 1,
        }
        [move] = random.choices(list(moves), list(moves.values()))
        asked = move()
        if isinstance(asked, asyncio.Task) and random.random() < 0.25:
            await asyncio.wait([asked], timeout=2)
        await asyncio.sleep(random.choice([0, 0, 0.002, 0.01, 0.03, 0.15]))
        if len(self._asking) > MOST_REQUESTS:
            await asyncio.wait(self._asking, timeout=0.3, return_when=asyncio.FIRST_COMPLETED)
        # The user gives up on the oldest, so a slow machine does not make the run much longer.
        for number in self._client.unanswered[:-MOST_REQUESTS]:
            self._give_up(number)

    async def rest(self) -> None:
        self._mend()
        while self._asking:
            await asyncio.wait(self._asking)

    def _rewrite(self) -> None:
        self._mend()
        file, random = self._file, self._random
        newline = "\r\n" if "\r\n" in file.text else "\n"
        head, *body = paragraphs(file.text)
        new = f"{texts.paragraph(file.path, random)}\n\n".replace("\n", newline)
        start, end = random.choice(body or [(head[1], head[1])])
        if random.random() < 0.08:
            self._change(0, len(file.text), texts.whole(file.path, random, newline))
        elif len(body) > MOST_PARAGRAPHS:
            self._change(start, end, "")
        else:
            self._change(start, random.choice([start, end]), new)

    def _mistype(self) -> None:
        """Within a line, so that no CRLF is split."""
        if self._random.random() < 0.9:
            self._mend()
        file, random = self._file, self._random
        line = random.choice(list(re.finditer(r"[^\r\n]+", file.text)))
        start = random.randint(*line.span())
        end = min(start + random.choice([0, 0, 1, 3]), line.end())
        old, new = file.text[start:end], random.choice(texts.TYPOS)
        self._change(start, end, new)
        self._typo = file.version, file.range(start, start + len(new)), old

    def _mend(self) -> None:
        typo, self._typo = self._typo, None
        if typo and typo[0] == self._file.version:
            self._file.change(*typo[1:])
            self._counts["edits"] += 1

    def _change(self, start: int, end: int, text: str) -> None:
        self._file.change(self._file.range(start, end), text)
        self._counts["edits"] += 1

    def _switch(self) -> None:
        self._mend()
        self._file = self._random.choice(list(self._client.files.values()))

    def _save(self) -> None:
        if self._file.path.name == texts.BASE:
            self._mend()
        self._client.save(self._file)
        self._counts["saves"] += 1

    def _reopen(self) -> None:
        """What was not saved is lost."""
        old = self._file
        self._client.close(old)
        self._file = self._client.open(old.path, old.path.read_bytes().decode())
        self._file.inherit(old)
        self._counts["reopenings"] += 1

    def _rename(self) -> None:
        old = self._file
        if old.path.name != texts.BASE:
            self._counts["renamings"] += 1
            path = old.path.rename(old.path.with_stem(f"Été{self._counts['renamings']}"))
            self._client.close(old)
            self._file = self._client.open(path, old.text.replace(old.path.stem, path.stem))
            self._client.save(self._file)

    def _cancel(self) -> None:
        if self._client.unanswered:
            self._give_up(self._random.choice(self._client.unanswered))

    def _give_up(self, number: str) -> None:
        if number not in self._given_up:
            self._given_up.add(number)
            self._client.lsp.cancel_request(types.CancelParams(number))
            self._counts["cancellations"] += 1

    def _press_cancel(self) -> None:
        bars = self._client.lsp.progress_reports.items()
        if shown := [token for token, reports in bars if reports and reports[-1].kind != "end"]:
            params = types.WorkDoneProgressCancelParams(self._random.choice(shown))
            self._client.lsp.window_work_done_progress_cancel(params)
            self._counts["cancellations"] += 1

    def _ask(self, request: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        if self._random.random() < 0.7:
            self._mend()
        task = asyncio.create_task(request)
        self._asking.add(task)
        task.add_done_callback(self._answered)
        return task

    def _answered(self, task: asyncio.Task[None]) -> None:
        self._asking.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._client.record.faults["the soak itself"].append(repr(error))

    def _look(self, file: RememberedFile, pattern: str = _SIGHTS) -> tuple[int, int]:
        """Mostly at something that a feature is for."""
        sights = [each.span() for each in re.finditer(pattern, file.text)]
        anywhere = self._random.choice([each.span() for each in re.finditer(r"\S+", file.text)])
        return self._random.choice([*sights, anywhere])

    async def _hover(self, file: RememberedFile) -> None:
        params = types.HoverParams(file.identifier, file.range(*self._look(file)).start)
        await self._client.request(types.TEXT_DOCUMENT_HOVER, params)

    async def _inlay(self, file: RememberedFile) -> None:
        params = types.InlayHintParams(file.identifier, file.range(0, len(file.text)))
        await self._client.request(types.TEXT_DOCUMENT_INLAY_HINT, params)

    async def _act(self, file: RememberedFile) -> None:
        """Of the entries in the menu, the one that has been taken least."""
        client, (start, end), version = self._client, self._look(file), file.version
        only = [types.CodeActionKind.Source] if self._random.random() < 0.1 else None
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(file.identifier, file.range(start, end), context)
        with file.wishing(Wish(start)) as wishes:
            if not (actions := await client.request(types.TEXT_DOCUMENT_CODE_ACTION, params)):
                return
            action = min(
                actions, key=lambda each: (client.record.commands[_name(each)], self._random.random())
            )
            for made in wishes:
                offset = None if _name(action) in _WHOLE_FILE else wishes[made].offset
                wishes[made] = Wish(offset, _name(action) in _MINIMAL)
            if version == file.version:
                await asyncio.sleep(self._random.choice([0, 0, 0.05]))
            if not action.command:
                client.record.commands[_name(action)] += 1
            if not action.command and not action.edit:
                action = await client.request(types.CODE_ACTION_RESOLVE, action)
            if action and action.edit:
                client.apply(action.edit)
            if action and action.command:
                await self._execute(action.command.command, action.command.arguments)

    async def _complete(self, file: RememberedFile) -> None:
        (_, end), version = self._look(file, _HOLES), file.version
        context = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Invoked)
        params = types.InlineCompletionParams(context, file.identifier, file.range(end, end).end)
        with file.wishing(Wish(end)) as wishes:
            for item in await self._client.request(types.TEXT_DOCUMENT_INLINE_COMPLETION, params) or ():
                edit = types.TextEdit(item.range, item.insert_text)
                is_placed = self._client.is_placed(file, version, [edit])
                if is_placed and version == file.version and self._client.files.get(file.uri) is file:
                    start = offset_of(file.text, item.range.start)
                    file.change(item.range, item.insert_text)
                    wishes[file.version] = Wish(start, is_minimal=True)
                    await self._execute(item.command.command, item.command.arguments)

    async def _correct(self, file: RememberedFile) -> None:
        """Decompose a comment, and correct a clause of its outline."""
        start, _ = self._look(file, "natural")
        with file.wishing(Wish(start)):
            place = self._client.lsp.protocol._converter.unstructure(file.range(start, start))
            if await self._execute(commands.DECOMPOSE, [file.uri, place]):
                await self._execute(commands.CORRECT_CLAUSE, [file.uri, "2", "0 < 1"])

    async def _execute(self, command: str, arguments: Any) -> Any:
        self._client.record.commands[command] += 1
        params = types.ExecuteCommandParams(command, arguments)
        return await self._client.request(types.WORKSPACE_EXECUTE_COMMAND, params)


def _name(action: types.CodeAction) -> str:
    return action.command.command if action.command else "a ready edit" if action.edit else "resolve"
