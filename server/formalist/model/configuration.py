"""Where the user's choice of model comes from. No project file, and no `OPENAI_*` variable, is read."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from formalist.project import read_toml
from formalist.settings import ModelSettings, UserConfiguration
from formalist.statement.source import FormalistError

NO_MODEL = "No model is set up. Set FORMALIST_BASE_URL and FORMALIST_MODEL, or see `formalist doctor`."
_VARIABLES = {"baseUrl": "FORMALIST_BASE_URL", "name": "FORMALIST_MODEL", "apiKey": "FORMALIST_API_KEY"}


def configuration_file() -> Path:
    return user_config_path("formalist") / "config.toml"


def model_settings(editor: ModelSettings | None = None) -> ModelSettings | None:
    """The environment overrides the editor, which overrides the file. None if no endpoint is set."""
    file = read_toml(configuration_file(), UserConfiguration) or UserConfiguration()
    given = {
        name: value for name, variable in _VARIABLES.items() if (value := os.getenv(variable, "").strip())
    }
    merged: dict[str, Any] = {}
    for layer in (file.model, editor or ModelSettings(), ModelSettings.parse(given)):
        if layer.base_url and merged.get("base_url", layer.base_url) != layer.base_url:
            # These were meant for the endpoint that is being replaced.
            merged.pop("api_key", None)
            merged.pop("tasks", None)
            merged.pop("compact", None)
        merged |= {
            name: value
            for name in layer.model_fields_set
            if (value := getattr(layer, name)) not in ("", None)
        }
    settings = ModelSettings().model_copy(update=merged)
    if bool(settings.base_url) != bool(settings.name):
        missing = "name" if settings.base_url else "baseUrl"
        raise FormalistError(
            f"The model is only half configured. Set {_VARIABLES[missing]}, or `model.{missing}` in the "
            f"editor's user settings or in {configuration_file()}."
        )
    return settings if settings.base_url else None
