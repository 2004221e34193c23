"""What a user installs, from an sdist by way of its wheel, works without the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder

from tests.provers.agda.projects import installed_agda

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed [é]")
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(folder))
    alone = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--no-compile", "--quiet")
    subprocess.run([sys.executable, "-m", "pip", "install", *alone, "--target", folder, sdist], check=True)
    return folder


def files_in(folder):
    files = (file for file in folder.rglob("[!.]*") if file.is_file() and file.suffix != ".pyc")
    return {file.relative_to(folder) for file in files}


def test_every_file_of_the_package_and_every_prompt_is_installed(installed):
    prompts = {"prompts" / file for file in files_in(ROOT / "prompts")}
    assert files_in(installed / "formalist") == files_in(ROOT / "server" / "formalist") | prompts


def test_the_installed_program_formalizes_in_lean_and_agda_and_finds_its_prompts(installed, tmp_path):
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | installed_agda("2.6", tmp_path).environment | {"PYTHONPATH": str(installed)}

    def run(*command):
        done = subprocess.run(command, cwd=examples, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    loaded = "import formalist.model.prompts as p; print(p._builtin_folder())"
    assert Path(run(sys.executable, "-c", loaded).strip()) == installed / "formalist" / "prompts"
    records = json.loads(run(installed / "bin" / "formalist", "formalize", "--json", "."))
    assert [Path(record["path"]).suffix for record in records] == [".agda"] * 2 + [".lean"] * 3
