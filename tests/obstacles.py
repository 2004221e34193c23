"""Ways in which a machine or a project keeps Lean from running, for the editor and the command line."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.conftest import STANDIN

COMMENT = "/-- For all natural numbers m and n, m ≤ m + n. -/\n"


@dataclass
class Obstacle:
    path: Path
    text: str
    env: dict
    advice: str
    """What the message must tell the user."""


@pytest.fixture(params=["no Lean", "broken lakefile", "unbuilt import"])
def obstacle(request, tmp_path):
    root = shutil.copytree(STANDIN, tmp_path / "project")
    path, env = root / "Notes.lean", dict(os.environ)
    if request.param == "no Lean":
        nowhere = dict.fromkeys(("PATH", "HOME", "XDG_DATA_HOME", "ELAN_HOME"), str(tmp_path))
        return Obstacle(path, COMMENT, env | nowhere, "elan")
    if request.param == "broken lakefile":
        (root / "lakefile.toml").write_text("name = [\n")
        return Obstacle(path, COMMENT, env, "lakefile")
    return Obstacle(path, f"import Mathlib\n\n{COMMENT}", env, "lake build")
