"""A data set: JSON Lines with one statement or definition a line, in the shape of SMAD."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from formalist.lexicon.concepts import Language
from formalist.statement.source import FormalistError

Formal = Literal["agda", "lean", "rocq", "dedukti"]
Split = Literal["train", "validation", "test"]
FORMAL: tuple[Formal, ...] = get_args(Formal)
NATURAL: tuple[Language, ...] = get_args(Language)

Line = TypeVar("Line", bound=BaseModel)


class Record(BaseModel):
    """A language that cannot express it is absent. SMAD's own files have no `kind`, `source` or `version`."""

    id: str
    split: Split | None = None
    agda: str | None = None
    lean: str | None = None
    rocq: str | None = None
    dedukti: str | None = None
    en: list[str] | None = None
    fr: list[str] | None = None
    sv: list[str] | None = None
    informal: str | None = None
    """A sentence that a person wrote, in English."""
    kind: Literal["theorem", "definition"] | None = None
    source: str | None = None
    """`path:line` of the declaration, with its comment."""
    version: Literal[1] | None = None

    def formal(self, language: Formal) -> str | None:
        text: str | None = getattr(self, language)
        return text

    def wordings(self, language: Language) -> list[str]:
        written = [self.informal] if language == "en" else []
        return [text for text in (*written, *(getattr(self, language) or ())) if text]

    @property
    def is_theorem(self) -> bool:
        return self.kind == "theorem" if self.kind else not self.dedukti or "Proof " in self.dedukti

    @property
    def pairs(self) -> int:
        """As SMAD counts them: each formal text with each wording."""
        texts = sum(self.formal(language) is not None for language in FORMAL)
        return texts * sum(len(self.wordings(language)) for language in NATURAL)

    def line(self) -> str:
        return self.model_dump_json(exclude_none=True) + "\n"


def read_records(path: Path) -> Iterator[Record]:
    return read_lines(path, Record)


def read_lines(path: Path, shape: type[Line]) -> Iterator[Line]:
    number = 0
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.strip():
                    yield shape.model_validate_json(line)
    except OSError as error:
        raise FormalistError(f"{path}: cannot read the file: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise FormalistError(f"{path} is not UTF-8. Save the file with the UTF-8 encoding.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        field = "".join(f"{part}: " for part in fault["loc"][:1])
        raise FormalistError(f"{path}:{number}: {field}{fault['msg']}.") from error
