"""Settings, declared once. The schemas, the extension's settings and the manual's table are generated."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from formalist.statement.source import FormalistError


class Settings(BaseModel):
    """An editor sends these as `initializationOptions`, and under `formalist` when they change."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, alias_generator=to_camel
    )

    version: Literal[1] = 1
    hints: bool = True
    """Mark each unformalized comment. The quick fix works either way."""
    quiet_for: tuple[Literal["lean", "agda"], ...] | None = None
    """Languages whose diagnostics and hovers another server already shows. Left unset in VS Code, it is
    `["lean"]` if the official Lean extension is enabled."""
    pause: float = Field(default=0.7, ge=0, le=60)
    """Seconds without typing before Formalist's own background work starts."""

    @classmethod
    def parse(cls, given: object) -> Self:
        try:
            return cls.model_validate(given or {})
        except ValidationError as error:
            # The values stay out of the message, since one may be a key.
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise FormalistError(f"The settings were not applied. {'; '.join(faults)}.") from None


class LaunchSettings(BaseModel):
    """Read by the VS Code extension alone. They choose a program, so a workspace cannot set them."""

    model_config = Settings.model_config

    server_path: str = ""
    """The absolute path of the `formalist` program. If empty, the extension finds or installs one."""
    python_path: str = ""
    """The absolute path of a Python 3.11 or later, with which to install the bundled server."""
