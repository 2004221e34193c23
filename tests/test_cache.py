import os
import shutil
import tempfile
from types import SimpleNamespace

import pytest

from formalist.cache import cache_folder


@pytest.fixture
def usual(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / "cache" / "formalist" / "kind"


@pytest.fixture
def spare(tmp_path, usual, monkeypatch):
    """The usual folder's disk is full."""
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=(folder != usual) << 40))
    return tmp_path / f"formalist-cache-{os.getuid()}"


def test_the_users_cache_comes_first(usual):
    assert cache_folder("kind") == usual


def test_a_full_cache_gives_way_to_a_private_folder(spare):
    assert cache_folder("kind") == spare / "kind"
    assert spare.stat().st_mode & 0o777 == 0o700


def test_a_folder_that_others_can_write_is_not_used(usual, spare):
    spare.mkdir()
    spare.chmod(0o777)
    assert cache_folder("kind") == usual


def test_a_link_in_its_place_is_not_followed(usual, spare, tmp_path):
    (tmp_path / "elsewhere").mkdir(mode=0o700)
    spare.symlink_to(tmp_path / "elsewhere")
    assert cache_folder("kind") == usual
