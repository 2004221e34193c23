"""Compiling a module that Formalist has just written, so that other files can import it at once."""

from pathlib import Path

from formalist.provers.lean.outline import outline
from formalist.provers.lean.processes import run
from formalist.provers.lean.project import lakefile, project_root
from formalist.provers.lean.toolchain import find_toolchain

_LONGEST_OUTPUT = 1500


async def build(file: Path) -> str | None:
    """Why other files cannot import it, if they cannot. Its own imports are built, so this is quick."""
    root = project_root(file.parent)
    if not lakefile(root):
        return None
    lake = (await find_toolchain(root)).program("lake")
    module = ".".join(file.relative_to(root).with_suffix("").parts)
    outcome = await run(lake, "build", "--quiet", file.relative_to(root).as_posix(), folder=root)
    if "unknown module source path" in outcome.output or "unknown target" in outcome.output:
        library = module.partition(".")[0]
        return f"No other file can import {module} until the lakefile has a `lean_lib` named {library}."
    if outcome.status:
        return f"`lake build` fails on {module}:\n{outcome.output[-_LONGEST_OUTPUT:]}"
    # The library's root file, which lists its modules, would now be out of date.
    for umbrella in (folder.parent / f"{folder.name}.lean" for folder in file.parents):
        if umbrella.is_relative_to(root) and umbrella.is_file() and _only_imports(umbrella):
            await run(lake, "build", "--quiet", umbrella.relative_to(root).as_posix(), folder=root)
    return None


def _only_imports(file: Path) -> bool:
    cut = outline(file.read_text("utf-8", "replace"))
    return bool(cut.imports) and cut.header_end >= cut.commands[-1].span.end
