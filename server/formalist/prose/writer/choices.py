"""Text that stands for many texts: `‹let¦fix› x` is "let x" and "fix x"."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from math import gcd, prod

_START, _OR, _END = "\x0e", "\x0f", "\x10"
_MARKS = str.maketrans("‹¦›", _START + _OR + _END)
_CHOICE = re.compile(f"{_START}(.*?){_END}")
_GOLDEN_RATIO = 0.618


def marked(template: str) -> str:
    """The marks become characters that no formula has. Choices do not nest."""
    return template.translate(_MARKS)


def one_of(texts: Iterable[str]) -> str:
    distinct = dict.fromkeys(texts)
    return _START + _OR.join(distinct) + _END if len(distinct) > 1 else next(iter(distinct))


def spelled_out(sentences: Sequence[str], finish: Callable[[str], str]) -> Iterator[str]:
    """Every text once: first that of the first options, then others that differ from it in many places."""
    expansions = [_Sentence(sentence, finish) for sentence in sentences]
    total = prod(each.size for each in expansions)
    stride = next(step for step in count(int(total % 2**52 * _GOLDEN_RATIO) or 1) if gcd(step, total) == 1)
    for index in range(0, total * stride, stride):
        texts = []
        for each in expansions:
            index, own = divmod(index, each.size)
            texts.append(each[own])
        yield " ".join(texts)


class _Sentence(dict[int, str]):
    """Its texts by number, each finished when it is first wanted."""

    def __init__(self, template: str, finish: Callable[[str], str]) -> None:
        self._pieces, self._finish = _CHOICE.split(template), finish
        self._options = [choice.split(_OR) for choice in self._pieces[1::2]]
        self.size = prod(map(len, self._options))

    def __missing__(self, number: int) -> str:
        left, chosen = number, []
        for options in self._options:
            left, own = divmod(left, len(options))
            chosen.append(options[own])
        self._pieces[1::2] = chosen
        text = self[number] = self._finish("".join(self._pieces))
        return text
