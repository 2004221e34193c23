"""What the prompts ask for. All text in a reply is untrusted."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _printable(text: str) -> str:
    """It is shown in terminals and editors, where control characters could hide or forge text."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text).strip()


def _unfenced(text: str) -> str:
    fenced = re.fullmatch(r"(?s)```\w*\n(.*)```|`([^`]+)`", text)
    return (fenced[1] or fenced[2] or "").strip() if fenced else text


Line = Annotated[
    str,
    Field(max_length=4000),
    BeforeValidator(lambda given: "" if given is None else given),
    AfterValidator(lambda text: " ".join(_printable(text).split())),
]
Code = Annotated[str, Field(max_length=4000), AfterValidator(lambda text: _unfenced(_printable(text)))]


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class ClauseReply(Reply):
    role: Literal["variable", "instance", "premise", "conclusion"]
    says: Line = Field(min_length=1)
    """The clause in words that stand alone. For variables, what each of them is: "a natural number"."""
    quote: Line = ""
    """The words of the text that state or imply it."""
    names: tuple[Line, ...] = Field(default=(), max_length=50)
    form: Literal["for all", "exists", "or", "iff", "not"] | None = None
    parts: tuple["ClauseReply", ...] = Field(default=(), max_length=50)

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        roles = [part.role for part in self.parts]
        if (self.role == "variable") != bool(self.names):
            raise ValueError("a variable, and no other clause, has `names`")
        if bool(self.form) != bool(self.parts) or (self.form and self.role in ("variable", "instance")):
            raise ValueError("`form` and `parts` go together, and only on a premise or a conclusion")
        if self.form:
            _require_telescope(self.parts)
        if self.form == "exists" and (set(roles) != {"variable", "conclusion"}):
            raise ValueError("`exists` holds variables, then conclusions, and nothing else")
        if self.form in ("or", "iff", "not") and set(roles) != {"conclusion"}:
            raise ValueError(f"`{self.form}` holds only conclusions")
        if self.form == "iff" and len(roles) != 2:
            raise ValueError("`iff` holds exactly two conclusions")
        return self


class DecompositionReply(Reply):
    """The answer to `prompts/decompose.jinja`."""

    declined: Line = ""
    """Why the text is no mathematical statement. Nothing else is given then."""
    name: Line = ""
    attributes: tuple[Line, ...] = ()
    clauses: tuple[ClauseReply, ...] = Field(default=(), max_length=100)
    commentary: tuple[Line, ...] = ()
    """Quotations of what is no part of the claim."""
    ambiguity: Line = ""
    """Another way in which the text could fairly be read."""
    look_up: tuple[Line, ...] = Field(default=(), max_length=50)
    """Names and keywords to search the libraries for."""

    @model_validator(mode="after")
    def _states_or_declines(self) -> Self:
        if not self.declined:
            _require_telescope(self.clauses)
        return self


class TranslationReply(Reply):
    """The answer to `prompts/translate.jinja`. Keys are the clauses' numbers."""

    translations: dict[str, Code]
    instances: dict[str, tuple[Code, ...]] = {}
    """Instance assumptions to put after a clause."""
    missing: Line = ""
    """What the libraries lack, if they cannot state a clause."""


def _require_telescope(clauses: tuple[ClauseReply, ...]) -> None:
    concluding = [clause.role == "conclusion" for clause in clauses]
    if not any(concluding):
        raise ValueError("the clauses need a conclusion")
    if concluding != sorted(concluding):
        raise ValueError("conclusions come last; one with assumptions of its own takes the form `for all`")
