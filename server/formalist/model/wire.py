"""A response as servers really send it, streamed or whole."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from formalist.model.content import without_reasoning
from formalist.model.messages import Completion, ModelError, estimate_tokens
from formalist.model.request import Request

_LONGEST_TOKEN = 8
"""Characters. No text averages more."""


class Refusal(Exception):
    """An error from the endpoint, under any HTTP status. The message may quote the key."""

    def __init__(self, body: object, status: int | None = None) -> None:
        error = body[0] if isinstance(body, list) and body else body
        if isinstance(error, dict):
            error = error.get("error") or error
        details = error if isinstance(error, dict) else {}
        super().__init__(str(details.get("message") or details.get("detail") or error))
        code = str(details.get("code"))
        self.status = status or (int(code) if code.isdecimal() else None)


class _Block(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Block] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(block.text or "" for block in self.content if block.type.endswith("text"))
        return self.content or self.refusal or ""


class _Choice(BaseModel):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None
    error: object = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class _Event(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    system_fingerprint: str | None = None


@dataclass(slots=True)
class Response:
    request: Request
    limit: int
    text: str = ""
    reasoning: str = ""
    finish: str | None = None
    usage: _Usage = field(default_factory=_Usage)
    from_ollama: bool = False

    def add(self, received: object) -> None:
        if not isinstance(received, dict) or received.get("error") or received.get("object") == "error":
            raise Refusal(received)
        event = _Event.model_validate(received)
        self.usage = event.usage or self.usage
        self.from_ollama |= event.system_fingerprint == "fp_ollama"
        for choice in (event.choices or [])[:1]:
            if choice.error or choice.finish_reason in ("error", "content_filter"):
                raise Refusal(choice.error or f"the reply ended in `{choice.finish_reason}`")
            message = choice.delta or choice.message or _Message()
            self.text += message.text
            self.reasoning += message.reasoning_content or message.reasoning or ""
            self.finish = choice.finish_reason or self.finish or ("stop" if choice.message else None)

    @property
    def overran(self) -> bool:
        """The server ignores the token limit."""
        return len(self.text) + len(self.reasoning) > _LONGEST_TOKEN * self.limit

    def completion(self) -> Completion:
        prompt = "".join(message.content for message in self.request.messages)
        read = self.usage.prompt_tokens or 0
        self._require_whole(prompt, read)
        # Gemini counts its reasoning in the total alone.
        written = max(self.usage.completion_tokens or 0, (self.usage.total_tokens or 0) - read)
        return Completion(
            # A server whose template does not match the model files the whole answer under reasoning.
            text=without_reasoning(self.text or self.reasoning),
            prompt_tokens=read or estimate_tokens(prompt),
            reply_tokens=written or estimate_tokens(self.reasoning + self.text),
            estimated=not (read and written),
            cut_off=self.finish == "length" or self.overran,
        )

    def _require_whole(self, prompt: str, read: int) -> None:
        """A model that saw half the statement would answer all the same."""
        at_a_context_size = any(abs(read - 2**power) <= 4 for power in range(11, 18))
        too_few = read > 2000 and len(prompt) > _LONGEST_TOKEN * read
        if too_few or (self.from_ollama and at_a_context_size and estimate_tokens(prompt) > read):
            raise ModelError(
                f"The endpoint cut the prompt to {read:,} tokens. Give the model a longer context; "
                "for Ollama, start it with OLLAMA_CONTEXT_LENGTH=16384."
            )
