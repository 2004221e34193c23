"""Prompts are Jinja templates. A project may replace them, so they run in a sandbox, on plain data."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from jinja2 import FunctionLoader, StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from formalist.project import Project
from formalist.statement.source import FormalistError

_PACKAGE = Path(__file__).parents[1]
_LONGEST_PROMPT = 200_000


class Prompts:
    def __init__(self, project: Project) -> None:
        self._environment = _environment(project)
        folder = project.settings.prompts
        if folder is not None and not project.inside(folder).is_dir():
            raise FormalistError(f"formalist.toml names the prompts' folder {folder}, which does not exist.")

    def render(self, name: str, /, **values: object) -> str:
        """`name` is the template's file without `.jinja`."""
        pieces, length = [], 0
        try:
            for piece in self._environment.get_template(f"{name}.jinja").generate(values):
                pieces.append(piece)
                if (length := length + len(piece)) > _LONGEST_PROMPT:
                    raise TemplateError(f"it is longer than the limit of {_LONGEST_PROMPT:,} characters")
        except (TemplateError, ArithmeticError, RecursionError, TypeError, ValueError) as error:
            line = f", line {number}" if (number := getattr(error, "lineno", None)) else ""
            file = getattr(error, "name", None) or f"{name}.jinja"
            raise FormalistError(f"The prompt {file}{line} cannot be used: {error}") from None
        return "".join(pieces).strip()


@lru_cache(maxsize=8)
def _environment(project: Project) -> ImmutableSandboxedEnvironment:
    """It keeps each template compiled until its text changes."""

    def load(name: str) -> tuple[str, None, Callable[[], bool]] | None:
        source = _source(project, name)
        return None if source is None else (source, None, lambda: _source(project, name) == source)

    return ImmutableSandboxedEnvironment(
        loader=FunctionLoader(load), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def _source(project: Project, name: str) -> str | None:
    folder = project.settings.prompts
    if folder is not None and (own := project.inside(Path(folder, name))).is_file():
        return _read(own)
    builtin = _builtin_folder() / Path(name).name
    return builtin.read_text("utf-8") if builtin.is_file() else None


def guide_of(project: Project) -> str:
    """The project's text on its conventions. Empty if it names none."""
    file = project.settings.guide
    return _read(project.inside(file)) if file else ""


def _read(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise FormalistError(f"{file} is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise FormalistError(f"{file} cannot be read: {error.strerror}.") from None


def _builtin_folder() -> Path:
    """A wheel has the templates inside the package, and a checkout at its root."""
    packaged = _PACKAGE / "prompts"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / "prompts"
