"""Terms that go on from what the user has typed in a hole."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from formalist.provers.agda.guard import objection
from formalist.provers.agda.proving.goals import Sequent, is_sort
from formalist.provers.proving import Step

_MOST_NAMES = 8
_MOST_ARGUMENTS = 3


def completed(typed: str, sequent: Sequent, names: Sequence[str]) -> Iterator[Step]:
    """The last word is finished as one of the names, and then given arguments or holes."""
    word = re.split(r"[\s(){};]", typed)[-1]
    variables = [each.name for each in sequent.context if each.in_scope and not is_sort(each.type)]
    longer = [each for each in dict.fromkeys([*variables, *names]) if word and each.startswith(word)]
    closing = ")" * (typed.count("(") - typed.count(")"))
    for rank, ending in enumerate(dict.fromkeys(["", *(each[len(word) :] for each in longer[:_MOST_NAMES])])):
        start = typed + ending
        if objection(f"{start} x{closing}", "term"):
            continue
        gap = "" if start[-1] in " (" else " "
        for count in range(_MOST_ARGUMENTS + 1):
            fillers = ["?", *(variables[-3:] if count < _MOST_ARGUMENTS else ()), "_"]
            for arguments in product(fillers, repeat=count):
                text = f"{start}{gap * bool(count)}{' '.join(arguments)}{closing}"
                yield Step(text, (rank + count + arguments.count("_")) / 20 + arguments.count("?") / 5)
