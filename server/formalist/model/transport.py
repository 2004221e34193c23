"""One chat completion over HTTP. This is the only importer of openai."""

import asyncio
import json
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from formalist import __version__
from formalist.model.dialect import Dialect
from formalist.model.messages import Completion, ModelError
from formalist.model.request import Request
from formalist.model.wire import Refusal, Response
from formalist.settings import ModelSettings

_RETRIES = 2
_CONNECT_SECONDS = 10
_LONGEST_QUOTE = 400
_ADVICE = {
    401: "Check the key (FORMALIST_API_KEY or `model.apiKey`).",
    403: "Check the key, and that it may use this model.",
    404: "Check the model's name, and the address, which usually ends in /v1.",
    429: "Wait, lower `model.concurrency`, or check your quota.",
}


class _Interrupted(Refusal):
    """A passing fault after the status line, where openai's own retries no longer reach."""


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The inherited ones hold the values of OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like."""
        return {"Content-Type": "application/json", "User-Agent": f"formalist/{__version__}"}


class Transport:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        self._dialects: dict[str, Dialect] = {}
        self._client = _Client(
            base_url=settings.base_url,
            api_key="unused",  # Left out, it is read from OPENAI_API_KEY.
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            max_retries=_RETRIES,
            # A redirect, or a proxy in front of a local server, is an address that the user did not choose.
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=not _is_local(settings.base_url)
            ),
        )

    async def complete(self, request: Request, limit: int) -> Completion:
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await self._negotiate(request, limit)
        except TimeoutError:
            fault = (
                f"did not finish within {self._settings.timeout:g} s, the limit that `model.timeout` sets."
            )
        except openai.APIConnectionError as error:
            cause = self._quoted(error.__cause__ or error)
            fault = f"cannot be reached ({cause}). Check the address, and that the server runs."
        except Refusal as refusal:
            status = f" with status {refusal.status}" if refusal.status else ""
            fault = f"failed{status}: {self._quoted(refusal)}. {_ADVICE.get(refusal.status or 0, '')}"
        # Raised out here, it has no context that could show the key in a traceback.
        raise ModelError(f"The model {request.model} at {request.base_url} {fault}".rstrip())

    async def aclose(self) -> None:
        await self._client.close()

    async def _negotiate(self, request: Request, limit: int) -> Completion:
        dialect, interruptions = self._dialects.get(request.model, Dialect()), 0
        while True:
            try:
                response = await self._post(dialect.parameters(request, limit), Response(request, limit))
            except _Interrupted:
                if interruptions == _RETRIES:
                    raise
                await asyncio.sleep(interruptions)
                interruptions += 1
            except Refusal as refusal:
                about_parameters = refusal.status in (None, 400, 402, 422, 500)
                if not (about_parameters and (concession := dialect.after(str(refusal), limit))):
                    raise
                dialect, limit = concession
            else:
                self._dialects[request.model] = dialect
                response.text, response.reasoning = map(
                    self._without_key, (response.text, response.reasoning)
                )
                return response.completion()

    async def _post(self, parameters: dict[str, Any], response: Response) -> Response:
        headers = {"Authorization": f"Bearer {self._key}" if self._key else openai.omit}
        try:
            stream = await self._client.post(
                "/chat/completions",
                body=parameters,
                options={"headers": headers},
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
        except openai.APIStatusError as error:
            raise Refusal(error.body or error.response.reason_phrase, error.status_code) from None
        try:
            async with stream:
                await _read(stream.response, response)
        except Refusal as refusal:
            passing = refusal.status is not None and (refusal.status == 429 or refusal.status >= 500)
            raise (_Interrupted(str(refusal), refusal.status) if passing else refusal) from None
        return response

    def _without_key(self, text: str) -> str:
        # Local servers are given keys such as `x`, which are no secret and occur in any text.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _quoted(self, error: BaseException) -> str:
        text = " ".join(self._without_key(str(error) or type(error).__name__).split())
        return "".join(filter(str.isprintable, text[:_LONGEST_QUOTE])).rstrip(".")


async def _read(body: httpx2.Response, response: Response) -> None:
    """Not by openai's iterator: it hides `[DONE]`, and finds nothing in a body that was not streamed."""
    try:
        if "text/event-stream" in body.headers.get("content-type", ""):
            async for event in httpx2.EventSource(body):
                if event.data.strip() == "[DONE]":
                    return
                if event.data:
                    response.add(json.loads(event.data))
                if response.overran:
                    return
        else:
            response.add(json.loads(await body.aread()))
    except httpx2.RequestError:
        raise _Interrupted("the connection broke during the reply") from None
    except (ValueError, RecursionError):
        raise Refusal("its answer is not a chat completion; the address usually ends in /v1") from None
    if response.finish is None:
        raise _Interrupted("the reply ended before it was complete")


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost"
