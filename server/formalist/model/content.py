"""Find the answer in what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from formalist.model.messages import BadReply

Reply = TypeVar("Reply", bound=BaseModel)
_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|thought)>|\A\s*<(?:think|thinking|thought)>.*", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"|^\{\s*\}$', re.MULTILINE)
"""An empty object counts only on a line of its own, since code has such braces too."""
_ESCAPE = re.compile(r'\\(?:(["\\/nt]|r(?=\\n)|u[0-9a-fA-F]{4})|)')
_MOST_ATTEMPTS = 200


def without_reasoning(text: str) -> str:
    """Some servers drop the opening tag, and a reply that was cut off lacks the closing one."""
    return _THOUGHTS.sub("", text, count=1).strip()


def parse_reply(text: str, reply_type: type[Reply]) -> Reply:
    """The last JSON object that fits, since a model may quote the format, or draft, before it answers."""
    faults = []
    for candidate in reversed(list(_objects(text))):
        try:
            return reply_type.model_validate_json(candidate)
        except ValidationError as error:
            listed = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
            faults.append(f"The reply does not have the required form. {'; '.join(listed)}.")
    raise BadReply(faults[0] if faults else "The reply holds no well-formed JSON object.", text)


def _objects(text: str) -> Iterator[str]:
    # Models leave the backslashes of `s \ t` and `\frac` single; no reply means a form feed by `\f`.
    text = _ESCAPE.sub(lambda escape: escape[0] if escape[1] else r"\\", text)
    decoder, position = json.JSONDecoder(strict=False), 0
    for _ in range(_MOST_ATTEMPTS):
        if not (start := _OBJECT_START.search(text, position)):
            return
        try:
            value, position = decoder.raw_decode(text, start.start())
            yield json.dumps(value)
        except json.JSONDecodeError as error:
            position = max(error.pos, start.end())
        except (RecursionError, ValueError):
            return
