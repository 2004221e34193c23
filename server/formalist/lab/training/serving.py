"""A model in this process, behind the product's endpoint, so that the online loop needs no server."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from formalist.lab.extras import needs_extra
from formalist.lab.training.network import Network
from formalist.model.cache import ReplyCache
from formalist.model.client import Endpoint
from formalist.model.content import without_reasoning
from formalist.model.messages import Completion, OverBudget
from formalist.model.request import Request
from formalist.settings import ModelSettings

with needs_extra("train"):
    import torch

REPLY_TOKENS = 512


class LocalEndpoint(Endpoint):
    def __init__(self, name: str, device: str, samples: int) -> None:
        given = {"name": name, "compact": True, "samples": samples, "replyTokens": REPLY_TOKENS}
        super().__init__(ModelSettings.parse(given))
        self.cache = _NoCache()
        vars(self)["transport"] = _Generator(Network.load(name, device))


class _NoCache(ReplyCache):
    """A folder's name does not say which weights it holds."""

    async def get(self, request: Request) -> None:
        return None

    async def put(self, request: Request, text: str) -> None:
        pass


class _Generator:
    def __init__(self, network: Network) -> None:
        self._network, self._thread = network, ThreadPoolExecutor(1)

    async def complete(self, request: Request, limit: int) -> Completion:
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._generate, request, limit, cancelled))
        finally:
            cancelled.set()

    async def aclose(self) -> None:
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)

    def _generate(self, request: Request, limit: int, cancelled: threading.Event) -> Completion:
        model, prompt = self._network.model, self._network.prompt(request.messages)
        if len(prompt) + limit > getattr(model.config, "max_position_embeddings", len(prompt) + limit):
            raise OverBudget("The prompt is longer than the model's context.")
        tokens = torch.tensor([prompt], device=model.device)
        sampling: dict[str, Any] = {"temperature": request.temperature} if request.sample else {}
        reply = model.generate(
            tokens,
            attention_mask=torch.ones_like(tokens),
            max_new_tokens=limit,
            do_sample=bool(request.sample),
            stopping_criteria=[lambda *_, **__: torch.tensor([cancelled.is_set()], device=model.device)],
            **sampling,
        )[0, len(prompt) :]
        text = without_reasoning(self._network.tokenizer.decode(reply, skip_special_tokens=True))
        return Completion(text, len(prompt), len(reply), estimated=False, cut_off=len(reply) >= limit)
