"""A project's `formalist.toml`. A repository writes it, so it can choose no endpoint, key or program."""

import os
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from formalist.statement.source import FormalistError

Model = TypeVar("Model", bound=BaseModel)
FILE_NAME = "formalist.toml"
_ROOT_MARKS = (FILE_NAME, "lakefile.toml", "lakefile.lean")


class ProjectSettings(BaseModel):
    """Paths are relative to the project's folder, and must lie inside it."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    version: Literal[1] = 1
    language: Literal["en", "fr", "sv"] = "en"
    """The language in which statements are read back."""
    lexicon: str = "formalist.lexicon.toml"
    """The file with the project's own wordings and LaTeX macros."""
    guide: str | None = None
    """A text on the project's conventions, for the model."""
    prompts: str | None = None
    """A folder of templates that replace the built-in prompts of the same names."""
    silence: tuple[str, ...] = ()
    """The codes of diagnostics that are never shown."""


@dataclass(frozen=True, slots=True)
class Project:
    root: Path
    settings: ProjectSettings

    def inside(self, relative: str | Path) -> Path:
        try:
            path = (self.root / relative).resolve()
        except (OSError, RuntimeError, ValueError) as error:
            raise FormalistError(f"{str(relative)!r} is no path that can be followed: {error}.") from None
        if not path.is_relative_to(self.root):
            raise FormalistError(f"{relative} lies outside the project {self.root}, so it is not read.")
        return path


def project_of(file: Path) -> Project:
    root = marked_root(file) or file.resolve().parent
    return Project(root, read_toml(root / FILE_NAME, ProjectSettings) or ProjectSettings())


def marked_root(file: Path) -> Path | None:
    return next((folder for folder in file.resolve().parents if _is_root(folder, file)), None)


def _is_root(folder: Path, file: Path) -> bool:
    """Every hover comes here, so a folder is listed only where a mark's name is not known."""
    return any(os.access(f"{folder}/{mark}", os.F_OK) for mark in _ROOT_MARKS) or (
        file.suffix != ".lean" and any(folder.glob("*.agda-lib"))
    )


def read_toml(file: Path, model: type[Model]) -> Model | None:
    """None if there is no such file. An unchanged file gives the very same object."""
    try:
        found = _validated(text := file.read_text("utf-8-sig"), model)
    except FileNotFoundError:
        return None
    except UnicodeDecodeError:
        raise FormalistError(f"{file} is not UTF-8. Save it as UTF-8.") from None
    except ValidationError as error:
        # The values stay out of the message, since one may be a key.
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise FormalistError(f"{file}: {'; '.join(faults)}") from None
    except tomllib.TOMLDecodeError as error:
        unseen = ". It has a no-break space, which TOML does not take for a space." * ("\xa0" in text)
        raise FormalistError(f"{file}: {error}{unseen}") from None
    except (OSError, ValueError) as error:
        raise FormalistError(f"{file}: {error}") from None
    except RecursionError:
        raise FormalistError(f"{file}: a value is nested too deeply.") from None
    assert isinstance(found, model)
    return found


@lru_cache(maxsize=32)
def _validated(text: str, model: type[BaseModel]) -> BaseModel:
    return model.model_validate(tomllib.loads(text))
