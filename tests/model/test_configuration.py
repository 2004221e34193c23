"""Who may choose the endpoint, and what `doctor` says of it."""

import json
import os
import subprocess
import sys

import pytest

from formalist.model.configuration import configuration_file, model_settings
from formalist.project import project_of
from formalist.settings import ModelSettings
from formalist.statement.source import FormalistError
from tests.model.endpoint import Failure

KEY = "sk-formalist-0123456789"
FIRST, SECOND = "https://first.invalid/v1", "https://second.invalid/v1"


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    configuration_file().parent.mkdir()
    return configuration_file()


def test_openai_variables_switch_nothing_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", FIRST)
    assert model_settings() is None


def test_the_environment_overrides_the_editor_and_the_editor_the_file(file, monkeypatch):
    file.write_text(f'[model]\nbaseUrl = "{FIRST}"\nname = "file"\nsamples = 2\ntimeout = 9', "utf-8-sig")
    editor = ModelSettings.parse({"name": "editor", "samples": 3, "baseUrl": ""})
    assert model_settings(editor).name == "editor"
    monkeypatch.setenv("FORMALIST_MODEL", "environment")
    monkeypatch.setenv("FORMALIST_API_KEY", f" {KEY}\r\n")
    found = model_settings(editor)
    assert (found.base_url, found.name, found.samples, found.timeout) == (FIRST, "environment", 3, 9)
    assert found.api_key.get_secret_value() == KEY
    assert KEY not in repr(found)


def test_a_key_stays_with_its_endpoint(file, monkeypatch):
    file.write_text(f'[model]\nbaseUrl = "{FIRST}"\nname = "m"\napiKey = "{KEY}"')
    monkeypatch.setenv("FORMALIST_BASE_URL", f"{FIRST}/chat/completions/")
    assert model_settings().api_key
    monkeypatch.setenv("FORMALIST_BASE_URL", SECOND)
    assert model_settings().api_key is None


FAULTS = {
    "half configured. Set FORMALIST_MODEL": f'baseUrl = "{FIRST}"',
    "half configured. Set FORMALIST_BASE_URL": 'name = "m"',
    "must start with https://": 'baseUrl = "first.invalid:8080"',
    "no password": f'baseUrl = "https://me:{KEY}@first.invalid"',
    "no query": f'baseUrl = "{FIRST}?key={KEY}"',
    "outside ASCII": f'apiKey = "“{KEY}”"',
    "model.api_key: Extra": f'api_key = "{KEY}"',
    "tokenBudget": "tokenBudget = 0",
    "line 2": f"apiKey = {KEY}",
}


@pytest.mark.parametrize(("message", "line"), FAULTS.items(), ids=FAULTS)
def test_a_fault_is_named_without_the_key(file, message, line):
    file.write_text(f"[model]\n{line}", "utf-8")
    with pytest.raises(FormalistError, match=message) as raised:
        model_settings()
    assert KEY not in str(raised.value)


def test_a_project_cannot_choose(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    for name in ("formalist.toml", "config.toml"):
        (project / name).write_text(f'[model]\nbaseUrl = "{FIRST}"\nname = "m"')
    (project / ".env").write_text(f"FORMALIST_BASE_URL={FIRST}\nFORMALIST_MODEL=m")
    monkeypatch.chdir(project)
    assert model_settings() is None
    with pytest.raises(FormalistError, match="model: Extra inputs"):
        project_of(project / "A.lean")


def test_doctor_tries_each_model(server, file, tmp_path):
    file.write_text('[model.tasks]\nprove = "missing"')
    server.script(lambda request: Failure(404, KEY) if request.body["model"] == "missing" else "ready")
    env = os.environ | server.environment | {"FORMALIST_API_KEY": KEY}
    doctor = [sys.executable, "-m", "formalist", "doctor", "--json"]
    done = subprocess.run(doctor, env=env, cwd=tmp_path, capture_output=True, text=True)
    good, bad = (finding for finding in json.loads(done.stdout) if finding["subject"] == "Model")
    assert (done.returncode, good["ok"], bad["ok"]) == (1, True, False)
    assert f"scripted at {server.url} answered" in good["detail"]
    assert "Check the model's name" in bad["detail"]
    assert KEY not in done.stdout + done.stderr
