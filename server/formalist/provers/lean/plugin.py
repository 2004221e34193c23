"""Building the server plugin from the modules in `Formalist/`, once per toolchain and source.

Every module is compiled on its own. One that this Lean rejects is left out, with those that import it.
"""

import asyncio
import hashlib
import json
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from formalist.provers.lean.processes import run
from formalist.provers.lean.toolchain import Toolchain
from formalist.statement.source import FormalistError

SOURCES = Path(__file__).with_name("Formalist")
CACHE_VERSION = 1
ROOT = "FormalistPlugin"
LIBRARY = ROOT + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
FAILURES = "failures.json"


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
    inputs = json.dumps([CACHE_VERSION, str(toolchain.folder), toolchain.description, modules])
    folder = user_cache_path("formalist") / "lean-plugin" / hashlib.sha256(inputs.encode()).hexdigest()[:20]
    try:
        if not (folder / LIBRARY).exists():
            folder.mkdir(parents=True, exist_ok=True)
            await _build_into(folder, toolchain, modules)
        return Plugin(folder / LIBRARY, json.loads((folder / FAILURES).read_bytes()))
    except (OSError, ValueError, FormalistError) as error:
        return Plugin.missing(str(error))


def _read_modules(sources: Path) -> dict[str, str]:
    return {source.stem: source.read_text("utf-8") for source in sorted(sources.glob("*.lean"))}


async def _build_into(folder: Path, toolchain: Toolchain, modules: Mapping[str, str]) -> None:
    """Each file appears whole, and the library last, so processes may race to build the same plugin."""
    with TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        failures = await _Build(toolchain, scratch, modules).link()
        (scratch / FAILURES).write_text(json.dumps(failures))
        (scratch / FAILURES).replace(folder / FAILURES)
        # Windows refuses to replace a library that the winner of a race has loaded.
        with suppress(PermissionError):
            (scratch / LIBRARY).replace(folder / LIBRARY)


class _Rejected(FormalistError):
    """Lean reported errors, as it would again. Other failures may pass, so they are never cached."""


class _Build:
    def __init__(self, toolchain: Toolchain, scratch: Path, modules: Mapping[str, str]) -> None:
        self._toolchain, self._scratch, self._modules = toolchain, scratch, modules
        self._slots = asyncio.Semaphore(min(os.cpu_count() or 1, 4))
        self._elaborated: dict[str, asyncio.Task[None]] = {}

    async def link(self) -> dict[str, str]:
        (self._scratch / "Formalist").mkdir()
        self._elaborated = {name: asyncio.create_task(self._elaborate(name)) for name in self._modules}
        outcomes = await asyncio.gather(*map(self._compile, self._modules), return_exceptions=True)
        failures = {}
        for name, outcome in zip(self._modules, outcomes, strict=True):
            if isinstance(outcome, _Rejected):
                failures[name] = str(outcome)
            elif outcome:
                raise outcome
        built = [name for name in self._modules if name not in failures]
        await self._lean(ROOT, "".join(f"import Formalist.{name}\n" for name in built))
        await self._leanc("-shared", "-o", LIBRARY, f"{ROOT}.c", *(f"Formalist/{name}.o" for name in built))
        return failures

    async def _elaborate(self, name: str) -> None:
        for imported in re.findall(r"^import Formalist\.(\w+)", self._modules[name], re.MULTILINE):
            await self._elaborated[imported]
        await self._lean(f"Formalist/{name}", self._modules[name])

    async def _compile(self, name: str) -> None:
        await self._elaborated[name]
        await self._leanc("-c", "-o", f"Formalist/{name}.o", f"Formalist/{name}.c")

    async def _lean(self, stem: str, source: str) -> None:
        (self._scratch / f"{stem}.lean").write_text(source, "utf-8")
        await self._run("lean", f"{stem}.lean", "-o", f"{stem}.olean", "-c", f"{stem}.c")

    async def _leanc(self, *arguments: str) -> None:
        await self._run("leanc", "-O1", "-fPIC", "-DLEAN_EXPORTING", *arguments)

    async def _run(self, program: str, *arguments: str) -> None:
        tools = self._toolchain.folder
        path = os.pathsep.join([str(tools), *os.get_exec_path()])
        async with self._slots:
            outcome = await run(
                tools / program, *arguments, folder=self._scratch, PATH=path, LEAN_PATH=str(self._scratch)
            )
        if outcome.status:
            rejected = program == "lean" and re.search(r"\.lean:\d+:\d+: error", outcome.output)
            raise (_Rejected if rejected else FormalistError)(outcome.output or f"{program} was stopped.")
