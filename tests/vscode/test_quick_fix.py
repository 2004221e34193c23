"""The packaged extension in real VS Code. No server is on PATH, so it installs the one that it carries."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_data_path

from formalist.provers.lean.toolchain import search_path
from tests.model.endpoint import ScriptedEndpoint
from tests.model.transcripts import answering
from tests.provers.agda.projects import installed_agda

ROOT = Path(__file__).parents[2]
CODE_SERVER = user_data_path("formalist") / "tools" / "code-server"
NODE = CODE_SERVER / "bin" / "node"
SETTINGS = {
    "files.autoSave": "off",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "breadcrumbs.enabled": False,
    "formalist.proofSeconds": 60,
}


@pytest.fixture(scope="module")
def model():
    with ScriptedEndpoint(answering("n ≤ 2 * n")) as server:
        yield server


@pytest.fixture(scope="module")
def origin(tmp_path_factory, model):
    agda_environment = os.environ | installed_agda("2.6", tmp_path_factory.mktemp("agda-home")).environment
    home = tmp_path_factory.mktemp("code")
    (home / "User").mkdir()
    chosen = {"formalist.model.baseUrl": model.url, "formalist.model.name": "scripted"}
    (home / "User" / "settings.json").write_text(json.dumps(SETTINGS | chosen))
    folders = [each for each in os.get_exec_path(agda_environment) if not Path(each, "formalist").exists()]
    env = agda_environment | {"PATH": os.pathsep.join(folders), "EXTENSIONS_GALLERY": "{}"}
    code = [NODE, CODE_SERVER / "share/code-server/out/node/entry.js", "--user-data-dir", home]
    subprocess.run([sys.executable, ROOT / "scripts/extension.py"], check=True)
    subprocess.run([*code, "--install-extension", ROOT / "dist/formalist.vsix"], env=env, check=True)
    switches = ["telemetry", "update-check", "workspace-trust", "getting-started-override", "proxy"]
    serve = [*code, "--bind-addr=127.0.0.1:0", "--auth=none", *(f"--disable-{each}" for each in switches)]
    with subprocess.Popen(
        serve, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            yield next(
                found[0] for line in server.stdout if (found := re.search(r"http://127.0.0.1:\d+", line))
            )
        finally:
            os.killpg(server.pid, signal.SIGTERM)
    assert list(home.glob("User/globalStorage/formalist.formalist/server-*/installed"))


def take_quick_fix(origin, file, text, screenshots, scenario="quickFix", *then):
    file.write_text(text)
    drive = [NODE, Path(__file__).with_name("drive.mjs"), shutil.which("chromium") or "chromium"]
    subprocess.run([*drive, origin, file.parent, file, screenshots, scenario, *then], check=True)
    return file.read_text().removeprefix(text)


def test_lean_from_the_comment_to_a_proof_by_tab(origin, standin, tmp_path):
    text = "import Mathlib\n\n/-- The sum of two odd integers is even. -/\n"
    added = take_quick_fix(origin, standin / "Parity.lean", text, tmp_path, "quickFix", "prove")
    assert re.fullmatch(r"theorem .*ℤ.*Odd.*Odd.*:\s+Even \(\w \+ \w\) := by\n(  .+\n)+", added)
    assert "sorry" not in added
    subprocess.run(
        [shutil.which("lake", path=search_path()), "env", "lean", "Parity.lean"], cwd=standin, check=True
    )


def test_agda(origin, tmp_path):
    project = shutil.copytree(ROOT / "examples" / "agda", tmp_path / "project")
    text = "module Order where\n\nopen import Data.Nat\n\n-- | For all natural numbers m and n, m ≤ m + n.\n"
    added = take_quick_fix(origin, project / "Order.agda", text, tmp_path)
    assert " : ∀ (m n : ℕ) → m ≤ m + n\n" in added


def test_the_outline_with_the_users_model_and_key(origin, model, tmp_path):
    (project := tmp_path / "project" / ".vscode").mkdir(parents=True)
    with ScriptedEndpoint("") as other:
        (project / "settings.json").write_text(json.dumps({"formalist.model.baseUrl": other.url}))
        text = "/-- Doubling never shrinks a natural number n. -/\n"
        added = take_quick_fix(origin, project.parent / "Doubling.lean", text, tmp_path, "outline")
    assert added == "theorem doubling (n : Nat) : n ≤ n + n := by\n  sorry\n"
    assert {request.headers["authorization"] for request in model.requests} == {
        "Bearer sk-from-secret-storage"
    }
    assert not other.requests
