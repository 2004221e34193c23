"""Pieces of Lean text that know how tightly they bind and how much they say of their type."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from formalist.lexicon.concepts import APPLICATION, ATOM, Spelling
from formalist.provers.spelling import Printed, fill

LEADING = 1022
"""The precedence of `∀`, `∃` and `fun`."""


class Typing(IntEnum):
    """When Lean learns the type of a phrase that stands alone."""

    OPEN = 0
    """Never: it takes the type that its surroundings ask for, as `2` and `∅` do."""
    LATE = 1
    """With default instances, as for `x ^ 2 + 1`: too late to put casts on its neighbours."""
    FIRM = 2
    """At once, but an expected type may still reach inside: `(|n| : ℝ)` casts `n`, not `|n|`."""
    RIGID = 3
    """At once and for good, so that a cast lands around it."""


@dataclass(frozen=True, slots=True)
class Phrase(Printed):
    typing: Typing = Typing.RIGID
    open_ended: bool = False
    """It ends in the body of a binder, which would swallow whatever came next."""


def filled(
    spelling: Spelling, args: Sequence[Phrase], named: Mapping[str, Printed], typing: Typing
) -> Phrase:
    last = re.search(r"\{(\d+):(\d+)\}$", spelling.text)
    trailing = int(last[1]) - 1 if last and spelling.text.count(f"{{{last[1]}") == 1 else None
    guarded = [
        Printed(arg.text, 0) if arg.open_ended and index != trailing else arg
        for index, arg in enumerate(args)
    ]
    if spelling.text.startswith("|"):  # `||` is a token, and inner bars would pair up wrongly.
        guarded = [Printed(f"({arg.text})") if "|" in arg.text else arg for arg in guarded]
    printed = fill(spelling, guarded, named)
    if spelling.text.startswith(("∀", "∃")):
        return Phrase(printed.text, LEADING, typing, open_ended=True)
    open_ended = args[trailing].open_ended if trailing is not None else "∀" in spelling.text
    return Phrase(printed.text, printed.precedence, typing, open_ended)


def applied(head: str, args: Sequence[Phrase], typing: Typing) -> Phrase:
    return Phrase(" ".join([head, *(arg.at(ATOM) for arg in args)]), APPLICATION if args else ATOM, typing)
