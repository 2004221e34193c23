"""Which parameters a model takes. There is no asking, so it is learned from what the endpoint refuses."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from formalist.model.request import Request

_SMALLEST_LIMIT = 1000
_TOO_MANY = re.compile(r"too large|maximum|at most|exceed|greater than|less than|valid range|can only afford")


@dataclass(frozen=True, slots=True)
class Dialect:
    """`n`, `seed` and JSON mode are never sent: too many servers refuse or ignore them."""

    limit_name: str = "max_tokens"
    temperature: bool = True
    stream: bool = True
    stream_options: bool = True
    system_role: bool = True

    def parameters(self, request: Request, limit: int) -> dict[str, Any]:
        messages = [asdict(message) for message in request.messages]
        while not self.system_role and len(messages) > 1 and messages[0]["role"] == "system":
            messages[:2] = [
                {**messages[1], "content": f"{messages[0]['content']}\n\n{messages[1]['content']}"}
            ]
        parameters = {"model": request.model, "messages": messages, self.limit_name: limit}
        if self.temperature:
            parameters["temperature"] = request.temperature
        if self.stream:
            parameters["stream"] = True
        if self.stream and self.stream_options:
            parameters["stream_options"] = {"include_usage": True}
        return parameters

    def after(self, refusal: str, limit: int) -> "tuple[Dialect, int] | None":
        """What to try next. Each step gives something up for good, so the attempts end."""
        refusal = refusal.lower()
        if "token" in refusal and _TOO_MANY.search(refusal):
            return (self, max(limit // 2, _SMALLEST_LIMIT)) if limit > _SMALLEST_LIMIT else None
        concessions = {
            r"max_tokens": replace(self, limit_name="max_completion_tokens"),
            r"temperature": replace(self, temperature=False),
            r"stream_options|include_usage": replace(self, stream_options=False),
            r"\bstream(ing)?\b": replace(self, stream=False),
            r"\bsystem\b|developer instruction|roles must alternate": replace(self, system_role=False),
        }
        fitting = (each for sign, each in concessions.items() if each != self and re.search(sign, refusal))
        return next(((dialect, limit) for dialect in fitting), None)
