"""Everything that decides a reply."""

import hashlib
import json
from dataclasses import astuple, dataclass

from formalist.model.messages import Message


@dataclass(frozen=True, slots=True)
class Request:
    base_url: str
    model: str
    messages: tuple[Message, ...]
    sample: int = 0

    @property
    def temperature(self) -> float:
        return 0.8 if self.sample else 0.0

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([astuple(self), self.temperature]).encode()).hexdigest()
