"""Settings that differ between the folders of one workspace."""

import os

from formalist.settings import Settings
from tests.lsp.session import editing


def test_the_nearest_folder_changes_only_what_it_names(tmp_path):
    folders = {str(tmp_path / "a"): {"hints": False}, str(tmp_path / "a/b"): {"proofSeconds": 9}}
    settings = Settings.parse({"proofSeconds": 7, "folders": folders})
    found = [settings.at(tmp_path / name) for name in ("a/X.lean", "a/b/c/X.lean", "ab/X.lean")]
    assert [(each.hints, each.proof_seconds) for each in found] == [(False, 7), (True, 9), (True, 7)]


async def test_one_folder_can_do_without_hints(tmp_path):
    no_prover = os.environ | {"PATH": str(tmp_path), "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    (quiet := tmp_path / "quiet").mkdir()
    async with editing(no_prover, options={"folders": {str(quiet): {"hints": False}}}) as session:
        files = [
            session.open(each / "A.agda", "module A where\n\n-- | 1 ≤ 2.\n") for each in (quiet, tmp_path)
        ]
        for file in files:
            await file.wait_for(code="not-run")
        assert [len(file.diagnostics(code="unformalized")) for file in files] == [0, 1]
