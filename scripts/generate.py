"""Rewrite what is derived from the typed models. With `--check`, only name what is stale."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from environment import ROOT
from pydantic import BaseModel, TypeAdapter

from formalist import __version__
from formalist.cli.doctor import FindingRecord
from formalist.cli.explain import ReadBackRecord
from formalist.cli.extract import ExtractionRecord
from formalist.cli.formalize import FormalizationRecord
from formalist.cli.learn import LearningRecord
from formalist.cli.prove import ProofRecord
from formalist.cli.reports import DiagnosticRecord
from formalist.lexicon.concepts import Lexicon
from formalist.lsp.outline_records import OutlineRecord
from formalist.model.replies import DecompositionReply, TranslationReply
from formalist.project import ProjectSettings
from formalist.provers.registry import LANGUAGES
from formalist.settings import FolderSettings, LaunchSettings, ModelSettings, Settings, UserConfiguration

SCHEMAS: dict[str, Any] = {
    "lexicon": Lexicon,
    "settings": Settings,
    "project": ProjectSettings,
    "user-configuration": UserConfiguration,
    "decomposition-reply": DecompositionReply,
    "translation-reply": TranslationReply,
    "outline": OutlineRecord,
    "explain-output": list[ReadBackRecord],
    "check-output": list[DiagnosticRecord],
    "doctor-output": list[FindingRecord],
    "formalize-output": list[FormalizationRecord],
    "prove-output": list[ProofRecord],
    "extract-output": list[ExtractionRecord],
    "learn-output": list[LearningRecord],
}
SECTIONS: list[tuple[type[BaseModel], str, str]] = [
    (Settings, "formalist", "window"),
    (FolderSettings, "formalist", "resource"),
    # Not "machine", which a repository's devcontainer.json can set.
    (ModelSettings, "formalist.model", "application"),
    (LaunchSettings, "formalist", "machine"),
]
"""Each with its prefix and scope in VS Code."""
NOT_IN_VSCODE = ("version", "model", "apiKey", "folders")


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def editor_settings() -> dict[str, dict[str, Any]]:
    settings = {}
    for model, prefix, scope in SECTIONS:
        for name, field in model.model_json_schema()["properties"].items():
            if name not in NOT_IN_VSCODE:
                del field["title"]
                field["markdownDescription"] = " ".join(field.pop("description").split())
                settings[f"{prefix}.{name}"] = {"scope": scope} | field
    return settings


def manifest(text: str) -> str:
    package = json.loads(text)
    suffixes: dict[str, list[str]] = {}
    for language in LANGUAGES:
        for suffix, language_id in language.suffixes.items():
            suffixes.setdefault(language_id, []).append(suffix)
    package["version"] = __version__
    package["activationEvents"] = [f"onLanguage:{language_id}" for language_id in suffixes]
    package["activationEvents"].append("workspaceContains:blueprint/src/*.tex")
    package["contributes"]["languages"] = [{"id": id, "extensions": each} for id, each in suffixes.items()]
    package["contributes"]["configuration"] = {"title": "Formalist", "properties": editor_settings()}
    return as_json(package)


def manual(text: str) -> str:
    rows = ["| Setting | Default | A workspace may set it | Meaning |", "|---|---|---|---|"]
    for name, field in editor_settings().items():
        allowed = "yes" if field["scope"] in ("window", "resource") else "no"
        rows.append(
            f"| `{name}` | `{json.dumps(field['default'])}` | {allowed} | {field['markdownDescription']} |"
        )
    return re.sub(r"^\| Setting \|.*\n(\|.*\n)*", lambda _: "\n".join(rows) + "\n", text, flags=re.MULTILINE)


def generated() -> dict[Path, str]:
    schemas = {
        ROOT / "schemas" / f"{name}.schema.json": as_json(TypeAdapter(model).json_schema())
        for name, model in SCHEMAS.items()
    }
    updates = {ROOT / "client-vscode" / "package.json": manifest, ROOT / "docs" / "settings.md": manual}
    return schemas | {path: update(path.read_text("utf-8")) for path, update in updates.items()}


if __name__ == "__main__":
    stale = {
        path: text
        for path, text in generated().items()
        if not path.exists() or path.read_text("utf-8") != text
    }
    if stale and sys.argv[1:] == ["--check"]:
        sys.exit(f"Run scripts/generate.py. Stale: {', '.join(path.name for path in stale)}")
    for path, text in stale.items():
        path.write_text(text, "utf-8", newline="\n")
