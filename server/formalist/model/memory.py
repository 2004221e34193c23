"""Answers kept by what was asked about, for work whose prompts change as its own results come in."""

from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from formalist.model.client import Model
from formalist.model.messages import Message
from formalist.model.request import Request
from formalist.settings import Task

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Memory:
    model: Model
    task: Task
    setting: str
    """All else that the answers depend on."""

    async def recall(self, subject: str, kind: type[Answer]) -> Answer | None:
        text = await self.model.endpoint.cache.get(self._request(subject, kind))
        try:
            return None if text is None else kind.model_validate_json(text)
        except ValidationError:
            return None

    async def keep(self, subject: str, answer: BaseModel) -> None:
        await self.model.endpoint.cache.put(self._request(subject, type(answer)), answer.model_dump_json())

    def _request(self, subject: str, kind: type[BaseModel]) -> Request:
        settings = self.model.endpoint.settings
        key = (Message("system", f"{kind.__name__}\n{self.setting}"), Message("user", subject))
        return Request(settings.base_url, settings.model_for(self.task), key)
