import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_schemas_manifest_and_settings_page_match_the_models():
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/generate.py", "--check"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "client-vscode/package-lock.json").read_text()


def test_a_workspace_can_neither_start_the_extension_untrusted_nor_choose_its_program():
    manifest = json.loads((ROOT / "client-vscode/package.json").read_text())
    settings = manifest["contributes"]["configuration"]["properties"]
    assert manifest["capabilities"]["untrustedWorkspaces"]["supported"] is False
    assert {each["scope"] for name, each in settings.items() if name.endswith("Path")} == {"machine"}
