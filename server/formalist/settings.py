"""Settings, declared once. The schemas, the extension's settings and the manual's table are generated."""

from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator
from pydantic.alias_generators import to_camel

from formalist.statement.source import FormalistError

Task = Literal["decompose", "translate", "repair", "judge", "explain", "prove", "step", "extract", "learn"]


class _Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        use_attribute_docstrings=True,
        alias_generator=to_camel,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    @classmethod
    def parse(cls, given: object) -> Self:
        try:
            return cls.model_validate(given or {})
        except ValidationError as error:
            # The values stay out of the message, since one may be a key.
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise FormalistError(f"The settings were not applied. {'; '.join(faults)}.") from None


class ModelSettings(_Section):
    """Only the user sets these, never a workspace."""

    base_url: str = ""
    """The address of an OpenAI-compatible endpoint, such as `https://api.openai.com/v1`. While it is empty,
    nothing leaves the machine."""
    name: str = ""
    """The model, as the endpoint names it."""
    api_key: SecretStr | None = None
    """The endpoint's key. Local servers need none. In VS Code, run **Formalist: Set API Key** instead."""
    tasks: dict[Task, str] = {}
    """Other models of the same endpoint for single tasks, such as `{"prove": "a-prover-model"}`."""
    samples: int = Field(default=1, ge=1, le=16)
    """How many independent translations of a statement are drawn. Those that differ in meaning are offered
    as choices."""
    token_budget: int = Field(default=200_000, ge=1)
    """The most tokens, sent and received, that one action may spend on one statement."""
    reply_tokens: int = Field(default=16_000, ge=1)
    """The most tokens in one reply, reasoning included."""
    timeout: float = Field(default=300, gt=0)
    """Seconds that one request may take, retries included."""
    concurrency: int = Field(default=4, ge=1, le=64)
    """The most requests that run side by side."""
    while_typing: bool = False
    """Whether a pause in typing may call the model, for proof steps as ghost text, and to have the comment at
    the cursor formalized by the time you ask."""
    compact: bool = False
    """Ask for a statement in one short exchange, as `formalist train` teaches a model to answer."""

    def model_for(self, task: Task) -> str:
        return self.tasks.get(task) or self.name

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if url and not (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
            raise ValueError("it must start with https:// or http:// and a host")
        if parts.username or parts.query or parts.fragment:
            raise ValueError("it must hold no password and no query; a key goes in `apiKey`")
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("it holds a line break or a character outside ASCII; copy it again")
        return SecretStr(text) if text else None


class UserConfiguration(_Section):
    """The user's `config.toml`."""

    version: Literal[1] = 1
    collect: bool = False
    """Whether `formalist iterate` may keep, on this machine, what the prover has verified, to train on it."""
    model: ModelSettings = ModelSettings()


class FolderSettings(_Section):
    """Those that may differ between the folders of one workspace."""

    hints: bool = True
    """Mark each unformalized comment. The quick fix works either way."""
    inline_proofs: bool = True
    """Offer checked proof steps as ghost text."""
    proof_seconds: float = Field(default=5, gt=0, le=600)
    """Seconds of proof search for one goal, or for one theorem of a whole file."""


class Settings(FolderSettings):
    """An editor sends these as `initializationOptions`, and under `formalist` when they change."""

    version: Literal[1] = 1
    quiet_for: tuple[Literal["lean", "agda"], ...] | None = None
    """Languages whose diagnostics and hovers another server already shows. Left unset in VS Code, it is
    `["lean"]` if the official Lean extension is enabled."""
    pause: float = Field(default=0.7, ge=0, le=60)
    """Seconds without typing before Formalist's own background work starts."""
    folders: dict[Path, FolderSettings] = {}
    """What differs under a folder, by its absolute path."""
    model: ModelSettings = ModelSettings()
    """Taken from `initializationOptions` alone."""

    def at(self, file: Path) -> FolderSettings:
        nearest = next((self.folders[each] for each in file.parents if each in self.folders), None)
        return self.model_copy(update=nearest.model_dump(exclude_unset=True)) if nearest else self


class LaunchSettings(_Section):
    """Read by the VS Code extension alone. They choose a program, so a workspace cannot set them."""

    server_path: str = ""
    """The absolute path of the `formalist` program. If empty, the extension finds or installs one."""
    python_path: str = ""
    """The absolute path of a Python 3.11 or later, with which to install the bundled server."""
