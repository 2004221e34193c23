"""Building the server plugin from the modules in `Formalist/`, once per toolchain and source.

Each module is compiled and cached alone. One that this Lean rejects is left out, with those that import it.
"""

import asyncio
import hashlib
import json
import os
import re
import shutil
import sys
import zlib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import user_cache_path

from formalist.cache import cache_folder
from formalist.provers.lean.processes import run
from formalist.provers.lean.toolchain import Toolchain
from formalist.statement.source import FormalistError

SOURCES = Path(__file__).with_name("Formalist")
CACHE_VERSION = 2
ROOT = "FormalistPlugin"
LIBRARY = ROOT + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
FAILURES = "failures.json"
SEAL = "checksums.json"
_KIND = "lean-plugin"


@dataclass(frozen=True, slots=True)
class Plugin:
    library: Path | None
    failures: Mapping[str, str]
    """Why each module that is missing did not build."""

    @classmethod
    def missing(cls, reason: str) -> "Plugin":
        return cls(None, {source.stem: reason for source in SOURCES.glob("*.lean")})


async def build_plugin(toolchain: Toolchain, sources: Path = SOURCES) -> Plugin:
    modules = _read_modules(sources)
    build = _Build(toolchain, modules)
    try:
        folder = await _cached([str(toolchain.folder), toolchain.description, modules], build.link)
        return Plugin(folder / LIBRARY, json.loads((folder / FAILURES).read_bytes()))
    except (OSError, ValueError, FormalistError) as error:
        return Plugin.missing(str(error))


def was_ever_built() -> bool:
    return any((user_cache_path("formalist") / _KIND).glob(f"*/{LIBRARY}"))


def _read_modules(sources: Path) -> dict[str, str]:
    return {source.stem: source.read_text("utf-8") for source in sorted(sources.glob("*.lean"))}


async def _cached(inputs: object, make: Callable[[Path], Awaitable[None]]) -> Path:
    """A folder that appears whole, and anew if it is damaged. A second process waits for the first."""
    digest = hashlib.sha256(json.dumps([CACHE_VERSION, inputs]).encode()).hexdigest()[:20]
    if await asyncio.to_thread(_is_intact, usual := user_cache_path("formalist") / _KIND / digest):
        return usual
    folder = cache_folder(_KIND) / digest
    async with AsyncFileLock(folder.with_suffix(".lock")):
        if not await asyncio.to_thread(_is_intact, folder):
            # Under the lock, what has this name was left by a build that was killed.
            scratch = folder.with_suffix(".new")
            for leftover in (folder, scratch):
                shutil.rmtree(leftover, ignore_errors=True)
            try:
                scratch.mkdir()
                await make(scratch)
                (scratch / SEAL).write_bytes(_checksums(scratch))
                scratch.rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return folder


def _is_intact(folder: Path) -> bool:
    """Lean would crash on a damaged library or module, or worse, would not."""
    try:
        return (folder / SEAL).read_bytes() == _checksums(folder)
    except OSError:
        return False


def _checksums(folder: Path) -> bytes:
    """Of the files that are read again. Where there is a library, all the rest is in it."""
    linked = [folder / LIBRARY, folder / FAILURES]
    files = linked if (folder / LIBRARY).exists() else sorted(folder.glob("Formalist/*.o*"))
    return json.dumps({file.name: zlib.crc32(file.read_bytes()) for file in files}).encode()


class _Rejected(FormalistError):
    """Lean reported errors, as it would again. Other failures may pass, so they are never cached."""


class _Build:
    def __init__(self, toolchain: Toolchain, modules: Mapping[str, str]) -> None:
        self._toolchain, self._modules = toolchain, modules
        self._slots = asyncio.Semaphore(min(os.cpu_count() or 1, 8))
        self._built: dict[str, asyncio.Task[Path]] = {}

    async def link(self, folder: Path) -> None:
        self._built = {name: asyncio.create_task(self._module(name)) for name in self._modules}
        outcomes = await asyncio.gather(*self._built.values(), return_exceptions=True)
        failures, built = {}, {}
        for name, outcome in zip(self._modules, outcomes, strict=True):
            if isinstance(outcome, Path):
                built[name] = outcome
            elif isinstance(outcome, _Rejected):
                failures[name] = str(outcome)
            else:
                raise outcome
        await self._lean(
            folder, ROOT, "".join(f"import Formalist.{name}\n" for name in built), built.values()
        )
        objects = (str(home / "Formalist" / f"{name}.o") for name, home in built.items())
        await self._leanc(folder, "-shared", "-o", LIBRARY, f"{ROOT}.c", *objects)
        (folder / FAILURES).write_text(json.dumps(failures))

    async def _module(self, name: str) -> Path:
        source, stem = self._modules[name], f"Formalist/{name}"
        imports = [
            await self._built[other]
            for other in re.findall(r"^import Formalist\.(\w+)", source, re.MULTILINE)
        ]

        async def make(folder: Path) -> None:
            await self._lean(folder, stem, source, imports)
            await self._leanc(folder, "-c", "-o", f"{stem}.o", f"{stem}.c")

        return await _cached(
            [self._toolchain.description, name, source, [home.name for home in imports]], make
        )

    async def _lean(self, folder: Path, stem: str, source: str, imports: Iterable[Path]) -> None:
        """Lean looks for a package's modules in one folder, so those imported are copied in."""
        (folder / "Formalist").mkdir()
        for compiled in (file for home in imports for file in home.glob("Formalist/*.olean")):
            shutil.copy(compiled, folder / "Formalist")
        (folder / f"{stem}.lean").write_text(source, "utf-8")
        await self._run(folder, "lean", f"{stem}.lean", "-o", f"{stem}.olean", "-c", f"{stem}.c")

    async def _leanc(self, folder: Path, *arguments: str) -> None:
        # The time goes into Lean's own library, so optimizing the plugin would only slow the first start.
        await self._run(folder, "leanc", "-O0", "-fPIC", "-DLEAN_EXPORTING", *arguments)

    async def _run(self, folder: Path, program: str, *arguments: str) -> None:
        tool = self._toolchain.program(program)
        path = os.pathsep.join([str(tool.parent), *os.get_exec_path()])
        async with self._slots:
            outcome = await run(tool, *arguments, folder=folder, PATH=path, LEAN_PATH=str(folder))
        if outcome.status:
            rejected = program == "lean" and re.search(r"\.lean:\d+:\d+: error", outcome.output)
            raise (_Rejected if rejected else FormalistError)(outcome.output or f"{program} was stopped.")
