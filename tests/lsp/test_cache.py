"""Editors share one cache, and whatever happens to it costs only speed."""

import asyncio
import os
from pathlib import Path
from random import Random

import pytest

from formalist.cache import cache_folder
from formalist.provers.lean.plugin import build_plugin
from formalist.provers.lean.toolchain import find_toolchain
from tests.lsp.session import editing
from tests.model.endpoint import ScriptedEndpoint
from tests.model.transcripts import answering
from tests.provers.agda.projects import make_project

COMMENT = "/-- ‸Doubling never shrinks a natural number n. -/\n"


@pytest.fixture
def endpoint():
    with ScriptedEndpoint(answering("n ≤ 2 * n")) as scripted:
        yield scripted


@pytest.fixture
def root(tmp_path):
    root = make_project(tmp_path / "project", depend="")
    (root / "Base.agda").write_text("module Base where\npostulate Known : Set\n")
    return root


async def work(root, endpoint, **variables):
    """It needs the plugin, the index, the replies and the mirror."""
    environment = os.environ | endpoint.environment | {name: str(path) for name, path in variables.items()}
    async with editing(environment) as session:
        agda = session.open(root / "A.agda", "module A where\nopen import Base\nx : Known\nx = {!!}\n")
        lean = session.open(root / "A.lean", COMMENT)
        await lean.quick_fix()
        assert ": n ≤ 2 * n := by" in lean.text, session.messages
        await session.until(agda.diagnostics)
        assert [each.message for each in agda.diagnostics()] == ["Goal: Known"]


def damage(cache):
    """Links lead to what other tests use, and are not followed."""
    random = Random(0)
    files = sorted(Path(folder, name) for folder, _, names in os.walk(cache) for name in names)
    for file in files:
        content = file.read_bytes()
        file.write_bytes(
            content[: len(content) // 2] + random.randbytes(random.choice([0, len(content) // 2]))
        )
    return {file.suffix for file in files}


async def test_two_editors_fill_one_cache_at_once_and_damage_to_it_is_repaired(root, endpoint, tmp_path):
    linked = (await build_plugin(await find_toolchain(root))).library.parent
    plugins = tmp_path / "cache" / "formalist" / "lean-plugin"
    plugins.mkdir(parents=True)
    # Compiling each module again would take a minute, so only the last step of the build is left to do.
    for compiled in linked.parent.iterdir():
        if compiled.is_dir() and compiled != linked and not compiled.suffix:  # Not one being built.
            (plugins / compiled.name).symlink_to(compiled)

    await asyncio.gather(*(work(root, endpoint, XDG_CACHE_HOME=tmp_path / "cache") for _ in range(2)))
    assert damage(tmp_path / "cache") >= {".so", ".sqlite", ".db", ".agda", ".agdai"}
    await work(root, endpoint, XDG_CACHE_HOME=tmp_path / "cache")


async def test_a_cache_that_cannot_be_written_is_done_without(root, endpoint, tmp_path):
    """Permissions do not stop root, so a file stands where the folder should be."""
    (tmp_path / "cache").touch()
    (spare := tmp_path / f"formalist-cache-{os.getuid()}").mkdir(mode=0o700)
    (spare / "lean-plugin").symlink_to(cache_folder("lean-plugin"))
    await work(root, endpoint, XDG_CACHE_HOME=tmp_path / "cache", TMPDIR=tmp_path)
    assert {each.name for each in spare.iterdir()} >= {"agda", "index", "replies"}
