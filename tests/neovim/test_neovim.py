"""Real Neovim, set up as the manual says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_data_path

from formalist.provers.lean.toolchain import search_path

NEOVIM = user_data_path("formalist") / "tools" / "neovim" / "bin" / "nvim"
MANUAL = Path(__file__).parents[2] / "docs" / "other-editors.md"


def test_from_the_comment_to_a_proof(tmp_path):
    (setup := tmp_path / "init.lua").write_text(
        re.search(r"```lua\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    )
    text = "-- 𝔸 ≠ é\n/-- For all natural numbers α and n, α ≤ α + n. -/\n"
    (file := tmp_path / "Ordre é.lean").write_text(text)
    home = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("DATA", "STATE")}
    folders = [str(Path(sys.executable).parent), search_path()]
    env = os.environ | home | {"PATH": os.pathsep.join(folders)}
    drive = f"autocmd VimEnter * ++nested luafile {Path(__file__).with_name('drive.lua')}"
    command = [NEOVIM, "--headless", "-i", "NONE", "-u", setup, "-c", drive, file]
    subprocess.run(command, env=env, cwd=tmp_path, check=True, timeout=300)
    added = file.read_text().removeprefix(text)
    assert re.fullmatch(r"theorem \S+ \(α n : Nat\) : α ≤ α \+ n := by\n  \w.*\n", added)
    checked = subprocess.run([shutil.which("lean", path=search_path()), file], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
