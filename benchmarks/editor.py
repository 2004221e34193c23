"""Formalist in an editor, beside Lean's own server and a bare pygls server.

Usage: editor.py FILE.lean, a file of a built Lake project. It is not changed.
"""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from formalist.provers.lean.toolchain import search_path

ROUNDS = 9
PATIENCE = 150
FORMALIST = (sys.executable, "-m", "formalist", "serve")
BARE = (sys.executable, "-c", "from pygls.lsp.server import LanguageServer as S; S('bare', '1').start_io()")
RESOLVE = types.CodeActionClientCapabilities(resolve_support=types.ClientCodeActionResolveOptions(["edit"]))
CAPABILITIES = types.ClientCapabilities(
    text_document=types.TextDocumentClientCapabilities(code_action=RESOLVE)
)


class Editor:
    """One file, whose last line is retyped."""

    def __init__(self, file: Path) -> None:
        self.client = LanguageClient("benchmark", "1")
        self.uri, self.text, self.version = file.as_uri(), file.read_text("utf-8") + "\n", 0
        self.line = self.text.count("\n")
        self.published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.published.put_nowait(p))
        for method in (
            types.CLIENT_REGISTER_CAPABILITY,
            types.WORKSPACE_INLAY_HINT_REFRESH,
            types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
            types.WINDOW_SHOW_MESSAGE,
            "$/lean/fileProgress",
        ):
            self.client.feature(method)(lambda _: None)

    def type(self, line: str) -> None:
        self.version += 1
        if self.version == 1:
            item = types.TextDocumentItem(self.uri, "lean4", 1, self.text + line)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            return
        last_line = types.Range(types.Position(self.line, 0), types.Position(self.line + 1, 0))
        target = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        change = types.TextDocumentContentChangePartial(last_line, line)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(target, [change]))

    async def edit_to_diagnostics(self) -> float:
        name, start = f"missing{self.version}", time.perf_counter()
        self.type(f"example : Nat := {name}\n")
        async with asyncio.timeout(PATIENCE):
            while not any(name in each.message for each in (await self.published.get()).diagnostics):
                pass
        return time.perf_counter() - start

    async def quick_fix(self) -> float:
        """The comment is new each time and is taken at once, so nothing was prepared on a pause."""
        self.type(f"/-- For all natural numbers m and n, m ≤ m + n + {self.version}. -/\n")
        cursor, start = types.Position(self.line, 0), time.perf_counter()
        target, context = types.TextDocumentIdentifier(self.uri), types.CodeActionContext([])
        params = types.CodeActionParams(target, types.Range(cursor, cursor), context)
        actions = await self.client.text_document_code_action_async(params)
        assert actions and isinstance(actions[0], types.CodeAction)
        assert (await self.client.code_action_resolve_async(actions[0])).edit
        return time.perf_counter() - start


@asynccontextmanager
async def started(command: tuple[str, ...], file: Path) -> AsyncIterator[Editor]:
    root = next(folder for folder in file.parents if any(folder.glob("lakefile.*")))
    editor = Editor(file)
    await editor.client.start_io(*command, cwd=root, env=os.environ | {"PATH": search_path()})
    await editor.client.initialize_async(types.InitializeParams(CAPABILITIES, root_uri=root.as_uri()))
    editor.client.initialized(types.InitializedParams())
    try:
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()


async def warm_median(measure: Callable[[], Awaitable[float]]) -> float:
    await measure()
    seconds = []
    for _ in range(ROUNDS):
        await asyncio.sleep(0.3)  # Let the last round's work die down.
        seconds.append(await measure())
    return median(seconds)


async def start_up(command: tuple[str, ...], file: Path) -> float:
    start = time.perf_counter()
    async with started(command, file):
        return time.perf_counter() - start


async def main(file: Path) -> None:
    starts = [(await start_up(FORMALIST, file), await start_up(BARE, file)) for _ in range(ROUNDS)]
    async with started((shutil.which("lake", path=search_path()) or "lake", "serve"), file) as editor:
        lean = await warm_median(editor.edit_to_diagnostics)
    async with started(FORMALIST, file) as editor:
        relayed = await warm_median(editor.edit_to_diagnostics)
        fix = await warm_median(editor.quick_fix)
    rows = [
        ("start to initialize", *map(median, zip(*starts, strict=True)), "bare pygls"),
        ("quick fix, request to edit", fix, lean, "Lean, edit to diagnostics"),
        ("edit to diagnostics", relayed, lean, "Lean, edit to diagnostics"),
    ]
    print(f"{file.name}, {editor.line} lines, edited at its end; medians of {ROUNDS}")
    print(f"{'':28}{'Formalist':>10}{'baseline':>10}{'ratio':>7}")
    for name, ours, theirs, baseline in rows:
        print(f"{name:28}{ours * 1000:7.0f} ms{theirs * 1000:7.0f} ms{ours / theirs:7.2f}  {baseline}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(Path(sys.argv[1]).resolve()))
