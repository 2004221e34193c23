"""Fixtures that every suite shares."""

import shutil
from pathlib import Path

import pytest

from tests.provers.lean.harness import lake_build

STANDIN = Path(__file__).with_name("standin")


@pytest.fixture(scope="session", autouse=True)
def isolated_user(tmp_path_factory, pytestconfig):
    """Keep tests from the user's cache, configuration and model. The compiled Lean plugin outlasts a run."""
    cache = tmp_path_factory.mktemp("cache")
    if hasattr(pytestconfig, "cache"):
        (cache / "formalist").mkdir()
        (cache / "formalist" / "lean-plugin").symlink_to(pytestconfig.cache.mkdir("lean-plugin"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        for name in ("FORMALIST_BASE_URL", "FORMALIST_MODEL", "FORMALIST_API_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def standin(tmp_path_factory):
    """A built Lake project whose `Mathlib` is a test double for the elementary names and notation."""
    root = shutil.copytree(STANDIN, tmp_path_factory.mktemp("lean") / "stand-in é")
    lake_build(root)
    return root
