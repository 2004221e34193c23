"""Breaking a signature into lines, as Mathlib's style guide asks."""

from collections.abc import Sequence

WIDTH = 100
_INDENT = 4
_PROOF_OPENING = " := by"
_BREAK_AFTER = (
    ",",
    "↔",
    "→",
    "∨",
    "∧",
    "=",
    "≠",
    "<",
    "≤",
    ">",
    "≥",
    "≡",
    "∣",
    "↦",
    "=>",
    "+",
    "-",
    "*",
    "/",
)
"""The best place first."""


def laid_out(binders: Sequence[str], claim: str, start: int) -> str:
    """`binders : claim`, from column `start`. The claim gets its own line unless all fits on one."""
    pieces = [*binders[:-1], f"{binders[-1]} :"] if binders else [":"]
    whole = " ".join([*pieces, claim])
    if start + len(whole + _PROOF_OPENING) <= WIDTH:
        return whole
    margin = " " * _INDENT
    lines = [" " * start + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(margin + piece)
    lines.append(margin + claim + _PROOF_OPENING)
    text = "\n".join(part for line in lines for part in broken(line))
    return text[start:].removesuffix(_PROOF_OPENING)


def broken(line: str) -> list[str]:
    lines = []
    while len(line) > WIDTH and (cut := _best_break(line)):
        lines.append(line[:cut])
        line = " " * (_INDENT + 2) + line[cut + 1 :]
    return [*lines, line]


def _best_break(line: str) -> int | None:
    """The space that is least deep in brackets and follows the loosest operator; of equals, the last."""
    first = len(line) - len(line.lstrip())
    last = min(WIDTH, len(line.removesuffix(_PROOF_OPENING)) - 1)
    depth, quoted, choices = 0, False, []
    for index in range(first, last + 1):
        character = line[index]
        quoted ^= character in '"«»'
        depth += (character in "([{⟨⌊⌈") - (character in ")]}⟩⌋⌉")
        if character == " " and not quoted and line[index + 1] != ":":
            ranks = (rank for rank, sign in enumerate(_BREAK_AFTER) if line.endswith(sign, 0, index))
            rank = next(ranks, len(_BREAK_AFTER))
            too_early = index < first + (WIDTH - first) // 4
            choices.append((too_early, rank == len(_BREAK_AFTER), depth, rank, -index))
    return -min(choices)[-1] if choices else None
