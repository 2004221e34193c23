"""A proof as text, laid out for the place where it is to stand."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.provers.lean.lexer import heads
from formalist.provers.lean.outline import outline
from formalist.provers.proving import Proof
from formalist.statement.source import Document, Edit, Span

Lines = list[str]
OPEN_ARM = " => ?_"
"""It ends each alternative of an `induction … with`, whose proof then goes there."""

_MARGIN = re.compile(r"[ ·]*")
_OPENS_A_BLOCK = re.compile(r"(\bby|=>|:=)\s*\Z")
_TAKES_A_SEQUENCE = re.compile(r"(\bby|=>|·|\(|\ball_goals|\bany_goals|\n)[ ]*\Z")
_ENDS_IN_A_BLOCK = re.compile(r"\bby [^⟩)]*\Z")
"""A `<;>` after it would belong to that block."""
_ENDS_THE_LINE = re.compile(r"[ ]*(--|\r?\n|\Z)")


def tactics(proof: Proof | None) -> Lines:
    if proof is None:
        return ["sorry"]
    own, rest = proof.step.text.split("\n"), [tactics(each) for each in proof.rest]
    arms = [line.removesuffix(OPEN_ARM) for line in own if line.endswith(OPEN_ARM)]
    if arms and len(arms) == len(rest) == len(own) - 1:
        named = {word for arm in arms for word in arm.split()[2:]}
        if _is_one_tactic(rest) and named.isdisjoint(heads(rest[0][0])):
            return [f"{own[0].removesuffix(' with')} <;> {rest[0][0]}"]
        return [
            own[0],
            *(line for arm, body in zip(arms, rest, strict=True) for line in _under(f"{arm} =>", body)),
        ]
    is_simple = len(own) == 1 and not _ENDS_IN_A_BLOCK.search(own[0])
    if is_simple and _is_one_tactic(rest) and all(step.source == "tactic" for step in proof.steps):
        return [f"{own[0]} <;> {rest[0][0]}"]
    return own + in_turn(rest)


def in_turn(proofs: Sequence[Lines]) -> Lines:
    """For goals that stand in this order."""
    return proofs[0] if len(proofs) == 1 else [line for lines in proofs for line in hanging("· ", lines)]


def any_of(proofs: Sequence[Lines]) -> Lines:
    """For goals that each meet the same text."""
    distinct = [list(lines) for lines in dict.fromkeys(map(tuple, proofs))]
    if len(distinct) == 1:
        return distinct[0]
    return ["solve", *(line for lines in distinct for line in hanging("| ", lines))]


def hanging(first: str, lines: Lines) -> Lines:
    return [first + lines[0], *(" " * len(first) + line for line in lines[1:])]


def _under(heading: str, lines: Lines) -> Lines:
    return (
        [f"{heading} {lines[0]}".strip()] if len(lines) == 1 else [heading, *(f"  {line}" for line in lines)]
    )


def _is_one_tactic(proofs: Sequence[Lines]) -> bool:
    return (
        len(proofs) > 1
        and len(proofs[0]) == 1
        and proofs[0] != ["sorry"]
        and all(each == proofs[0] for each in proofs)
    )


@dataclass(frozen=True, slots=True)
class Slot:
    """The span of a hole, and what stands around it."""

    document: Document
    span: Span

    @property
    def padding(self) -> str:
        """The indentation that an empty line lacks."""
        if self._line_so_far:
            return ""
        above = self._before.rstrip()
        return _margin(above.rpartition("\n")[2]) + ("  " if _OPENS_A_BLOCK.search(above) else "")

    @property
    def ends_its_block(self) -> bool:
        code = outline(self.document.text).lexed.code
        following = bisect_left(code, self.span.end, key=lambda token: token.start)
        return following == len(code) or code[following].column < len(self._line_so_far + self.padding)

    def filled(self, lines: Lines, *, as_tactic: bool, in_line: bool = False) -> str:
        """With `in_line`, the first line stays where the user has begun to type it."""
        is_last = bool(_ENDS_THE_LINE.match(self.document.text, self.span.end))
        opens_block = is_last and bool(_OPENS_A_BLOCK.search(self._before))
        indent = " " * len(self._line_so_far + self.padding)
        if as_tactic and len(lines) == 1:
            pass
        elif opens_block and not as_tactic and len(lines) == 1 and lines[0].startswith("exact "):
            lines = [lines[0].removeprefix("exact ")]
        elif opens_block and not in_line and (self._line_so_far.strip() or not as_tactic):
            lines, indent = (
                _under("" if as_tactic else "by", lines),
                _margin(self._line_so_far + self.padding),
            )
        elif not as_tactic:
            lines = hanging("by ", lines) if self._is_enclosed else _bracketed(hanging("by ", lines))
        elif not _TAKES_A_SEQUENCE.search(self._before) or self._before.rstrip().endswith("<;>"):
            lines = _bracketed(lines)
        return self.padding + (self.document.newline + indent).join(lines)

    def edit(self, text: str) -> Edit:
        """It leaves no space at the end of a line."""
        spaces = len(self._before) - len(self._before.rstrip(" ")) if text[:1] in "\r\n" else 0
        return Edit(Span(self.span.start - spaces, self.span.end), text)

    @property
    def _before(self) -> str:
        text = self.document.text
        return text[max(text.rfind("\n", 0, max(self.span.start - 400, 0)), 0) : self.span.start]

    @property
    def _line_so_far(self) -> str:
        return self._before.rpartition("\n")[2]

    @property
    def _is_enclosed(self) -> bool:
        after = self.document.text[self.span.end : self.span.end + 1]
        return self._before.rstrip().endswith(("(", "⟨", ",")) and after in (")", "⟩", ",")


def _margin(line: str) -> str:
    found = _MARGIN.match(line)
    return " " * (found.end() if found else 0)


def _bracketed(lines: Lines) -> Lines:
    return hanging("(", [*lines[:-1], f"{lines[-1]})"])
