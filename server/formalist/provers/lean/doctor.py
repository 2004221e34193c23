"""The state of Lean, of the project and of the plugin, seen from a folder."""

from pathlib import Path

from formalist.provers.lean.plugin import Plugin
from formalist.provers.lean.project import lakefile, project_root
from formalist.provers.lean.server import start_server
from formalist.provers.lean.toolchain import find_toolchain, pinned, satisfies
from formalist.provers.protocols import Finding
from formalist.statement.source import FormalistError


async def examine(folder: Path) -> list[Finding]:
    root = project_root(folder)
    try:
        toolchain = await find_toolchain(root)
    except FormalistError as error:
        return [Finding("Lean", False, str(error))]
    detail = f"{toolchain.version} in {toolchain.folder}"
    if (pin := pinned(root)) and not satisfies(toolchain, pin):
        detail += f"; lean-toolchain says {pin}"
    findings = [Finding("Lean", True, detail)]
    try:
        server = await start_server(root)
    except FormalistError as error:
        return [*findings, Finding("Lean project", False, str(error))]
    await server.close()
    project = str(lakefile(root) or "no lakefile here, so files can import Lean's own libraries only")
    return [*findings, Finding("Lean project", True, project), _plugin(server.plugin)]


def _plugin(plugin: Plugin) -> Finding:
    if not plugin.failures:
        return Finding("Lean plugin", True, str(plugin.library))
    reasons = "\n".join(sorted({reason[:600] for reason in plugin.failures.values()}))
    return Finding(
        "Lean plugin",
        False,
        f"off: {', '.join(sorted(plugin.failures))}. Statements are still checked, more slowly, "
        f"through the document. Without Guard, no text from a model is used.\n{reasons}",
    )
