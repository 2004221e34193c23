"""The way to a language model.

async with connect(model_settings()) as endpoint:   # None unless the user configured one
    model = endpoint.model(progress)                # one for each action: its budget and its usage
    reply = await model.ask("translate", messages, Translation)
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from formalist.model.cache import ReplyCache
from formalist.model.content import parse_reply
from formalist.model.messages import BadReply, Completion, Message, OverBudget, Usage, estimate_tokens
from formalist.model.request import Request
from formalist.settings import ModelSettings, Task

if TYPE_CHECKING:
    from formalist.model.transport import Transport

Reply = TypeVar("Reply", bound=BaseModel)
Parsed = TypeVar("Parsed")
_SHORTEST_REPLY = 256


class Endpoint:
    """What all actions share: the connections, the bound on their number, and the cache."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.cache = ReplyCache()
        self.slots = asyncio.Semaphore(settings.concurrency)

    @cached_property
    def transport(self) -> "Transport":
        from formalist.model.transport import Transport  # Importing openai takes 0.3 s.

        return Transport(self.settings)

    def model(self, progress: Callable[[str], None] = lambda _: None) -> "Model":
        return Model(self, progress)

    async def aclose(self) -> None:
        self.cache.close()
        if "transport" in vars(self):
            await self.transport.aclose()


@asynccontextmanager
async def connect(settings: ModelSettings | None) -> AsyncIterator[Endpoint | None]:
    endpoint = Endpoint(settings) if settings else None
    try:
        yield endpoint
    finally:
        if endpoint:
            await endpoint.aclose()


@dataclass(slots=True)
class Model:
    """One action's use of the endpoint. Calls may run side by side; cancelling one closes its connection."""

    endpoint: Endpoint
    progress: Callable[[str], None]
    usage: Usage = field(default_factory=Usage)
    _spent: int = 0
    _reserved: int = 0
    _settled: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def samples(self) -> int:
        return self.endpoint.settings.samples

    def afresh(self) -> "Model":
        """A new budget, for the next statement of a batch. The usage keeps adding up."""
        return Model(self.endpoint, self.progress, self.usage)

    async def ask(
        self, task: Task, messages: Sequence[Message], reply_type: type[Reply], sample: int = 0
    ) -> Reply:
        """The JSON object in the model's answer, or `BadReply`. The prompt must describe the format.

        Sample 0 is the model's best guess. Each other number is an independent draw, cached on its own.
        """
        return await self._ask(task, messages, sample, lambda text: parse_reply(text, reply_type))

    async def ask_text(self, task: Task, messages: Sequence[Message], sample: int = 0) -> str:
        return await self._ask(task, messages, sample, str)

    async def _ask(
        self, task: Task, messages: Sequence[Message], sample: int, parse: Callable[[str], Parsed]
    ) -> Parsed:
        settings, cache = self.endpoint.settings, self.endpoint.cache
        request = Request(settings.base_url, settings.model_for(task), tuple(messages), sample)
        if (text := await cache.get(request)) is not None:
            self.usage.cached += 1
            return parse(text)
        completion = await self._complete(task, request)
        if completion.cut_off:
            fault = (
                f"The reply was cut off after {completion.reply_tokens:,} tokens (see `model.replyTokens`)."
            )
            raise BadReply(fault, completion.text)
        if not completion.text:
            raise BadReply("The reply is empty.", "")
        # A malformed reply is kept too: the request that corrects it quotes it, and so repeats as well.
        await cache.put(request, completion.text)
        return parse(completion.text)

    async def _complete(self, task: Task, request: Request) -> Completion:
        prompt = sum(estimate_tokens(message.content) for message in request.messages)
        async with self._allowance(prompt) as limit, self.endpoint.slots:
            self.progress(f"asking {request.model} to {task} ({self.usage} so far)")
            completion = await self.endpoint.transport.complete(request, limit)
            self.usage.add(completion)
            self._spent += completion.prompt_tokens + completion.reply_tokens
        return completion

    @asynccontextmanager
    async def _allowance(self, prompt: int) -> AsyncIterator[int]:
        """Set aside the most that a call can cost, so that calls side by side cannot overspend."""
        settings = self.endpoint.settings
        while self._reserved and self._left() < prompt + settings.reply_tokens:
            self._settled.clear()
            await self._settled.wait()
        limit = min(settings.reply_tokens, self._left() - prompt)
        if limit < min(_SHORTEST_REPLY, settings.reply_tokens):
            raise OverBudget(
                f"The budget of {settings.token_budget:,} tokens for one statement does not cover the next "
                f"request ({self.usage} so far). The setting `model.tokenBudget` raises it."
            )
        self._reserved += prompt + limit
        try:
            yield limit
        finally:
            self._reserved -= prompt + limit
            self._settled.set()

    def _left(self) -> int:
        return self.endpoint.settings.token_budget - self._spent - self._reserved
