"""One running Lean server, for one project."""

import shutil
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import psutil
from leanclient.aio import LeanClientError

from formalist.cache import cache_folder
from formalist.provers.lean import report
from formalist.provers.lean.client import Client
from formalist.provers.lean.plugin import Plugin, build_plugin
from formalist.provers.lean.project import Stamp, Workspace, configuration_stamp, open_workspace
from formalist.provers.lean.toolchain import find_toolchain
from formalist.statement.source import FormalistError

LEAST_MEGABYTES = 8192
"""Lean counts the mapped files of its imports, which for Mathlib come to several gigabytes."""


@dataclass(frozen=True, slots=True)
class Server:
    client: Client
    workspace: Workspace
    plugin: Plugin
    configuration: Stamp
    resources: AsyncExitStack

    @property
    def usable(self) -> bool:
        return self.client.alive and self.configuration == configuration_stamp(self.workspace.root)

    async def close(self) -> None:
        await self.resources.aclose()


async def start_server(root: Path, in_batch: bool = False) -> Server:
    configuration = configuration_stamp(root)
    toolchain = await find_toolchain(root)
    async with AsyncExitStack() as resources:
        try:
            workspace = await open_workspace(root, toolchain, lambda: _scratch(resources))
        except OSError as error:
            raise FormalistError(f"Lean cannot be started in {root}: {error}") from error
        plugin = await build_plugin(toolchain)

        async def serving(plugin: Plugin) -> Server:
            client = await _connect(workspace, plugin, in_batch, resources)
            return Server(client, workspace, plugin, configuration, resources.pop_all())

        # A Lean that was killed as it started must not cost the plugin for as long as the next one runs.
        with suppress(FormalistError):
            return await serving(plugin)
        try:
            return await serving(plugin)
        except FormalistError as error:
            if plugin.library is None:
                raise
            reason = f"Lean could not load {plugin.library}; delete it to rebuild it. {error}"
            return await serving(Plugin.missing(reason))


def _scratch(resources: AsyncExitStack) -> Path:
    folder = Path(mkdtemp(dir=cache_folder("lake"))).resolve()
    resources.callback(shutil.rmtree, folder, ignore_errors=True)
    return folder


async def _connect(workspace: Workspace, plugin: Plugin, in_batch: bool, resources: AsyncExitStack) -> Client:
    megabytes = max(LEAST_MEGABYTES, psutil.virtual_memory().total >> 21)
    sleep = report.BATCH_SLEEP if in_batch else report.EDITOR_SLEEP
    delay = 0 if "Report" in plugin.failures else sleep
    command = [*workspace.command, f"-Dserver.reportDelayMs={delay}", f"--memory={megabytes}"]
    client = Client(workspace.folder, [*command, f"--plugin={plugin.library}"] if plugin.library else command)
    resources.push_async_callback(client.close)
    try:
        await client.start()
    except (LeanClientError, OSError) as error:
        detail = getattr(error, "stderr_tail", "").strip() or error
        raise FormalistError(f"Lean did not start in {workspace.root}: {detail}") from error
    return client
