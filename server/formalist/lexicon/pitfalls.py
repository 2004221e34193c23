"""What a library's names mean that a mathematician would not expect."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from formalist.lexicon.concepts import Entry


class Partial(Entry):
    """A function that the library makes total, and whose domain is a condition on one argument."""

    names: tuple[str, ...]
    """Concepts, or constants by their full names."""
    argument: int
    """Counted from 1."""
    must_be: Literal["nonzero", "positive", "nonnegative", "not one"]
    code: Literal["division-by-zero", "outside-domain"]
    action: str
    """What the term does outside the domain: "divides by zero"."""


class Remark(Entry):
    names: tuple[str, ...]
    """Concepts, or constants by their full names."""
    argument: int = 1
    headed_by: tuple[str, ...] = ()
    """It applies only if that argument is built with one of these concepts or constants."""
    of_type: tuple[str, ...] = ()
    """It applies only if that argument's type is built with one of these."""
    unless: tuple[str, ...] = ()
    """It does not apply to a statement that mentions one of these."""
    certain: bool = False
    """It is a warning, and not a hint. A proved theorem gets neither."""
    message: str


class Pitfalls(Entry):
    version: Literal[1] = 1
    partial: tuple[Partial, ...] = ()
    default_values: tuple[Remark, ...] = ()
    false_friends: tuple[Remark, ...] = ()


@cache
def pitfalls() -> Pitfalls:
    file = Path(__file__).with_name("data") / "pitfalls" / "builtin.toml"
    return Pitfalls.model_validate(tomllib.loads(file.read_text("utf-8")))
