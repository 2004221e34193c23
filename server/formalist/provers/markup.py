"""Prose with `code` in it, made safe for the markup and the comments that it goes into."""

import re

_CODE = r"``.*?``|`[^`]*`"
_SHORTEST_LINE = 40


def escaped(prose: str, special: str, role: str = "") -> str:
    """With a backslash before each special character outside code, and the `role` before any code."""

    def safe(found: re.Match[str]) -> str:
        return role + found[0] if found["code"] else f"\\{found[0]}"

    return re.sub(f"(?P<code>{_CODE})|[{re.escape(special)}]", safe, prose)


def wrapped(prose: str, width: int) -> list[str]:
    """A line starts with a word, since a sign could open a list or a quotation. Code is never broken."""
    lines = [""]
    for piece in re.findall(rf"(?:{_CODE}|\S| (?![^\W\d_]{{2}}))+", " ".join(prose.split())):
        if lines[-1] and len(lines[-1]) + 1 + len(piece) > max(width, _SHORTEST_LINE):
            lines.append(piece)
        else:
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines
