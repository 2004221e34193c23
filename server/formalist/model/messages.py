"""What goes to a model, what comes back, and what it cost."""

from dataclasses import dataclass
from typing import Literal

from formalist.statement.source import FormalistError


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """The answer alone, without the model's reasoning."""
    prompt_tokens: int
    reply_tokens: int
    estimated: bool
    """The endpoint did not count the tokens."""
    cut_off: bool


@dataclass(slots=True)
class Usage:
    calls: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    estimated: bool = False

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens

    def add(self, completion: Completion) -> None:
        self.calls += 1
        self.prompt_tokens += completion.prompt_tokens
        self.reply_tokens += completion.reply_tokens
        self.estimated |= completion.estimated

    def include(self, other: "Usage") -> None:
        self.calls += other.calls
        self.cached += other.cached
        self.prompt_tokens += other.prompt_tokens
        self.reply_tokens += other.reply_tokens
        self.estimated |= other.estimated

    def __str__(self) -> str:
        calls = f"{self.calls or 'no'} model call{'' if self.calls == 1 else 's'}"
        tokens = f", {'about ' if self.estimated else ''}{self.tokens:,} tokens" if self.calls else ""
        return calls + tokens + (f", {self.cached} from the cache" if self.cached else "")


class ModelError(FormalistError):
    """The endpoint gave no answer, even after retries. Asking again at once will not help."""


class OverBudget(ModelError):
    """This action has spent its tokens. What it has found so far is still good."""


class BadReply(Exception):
    """The model answered, but not as asked. The message is fit to be sent back to it, and to be shown."""

    def __init__(self, fault: str, text: str) -> None:
        super().__init__(fault)
        self.text = text


def estimate_tokens(text: str) -> int:
    """On the high side for prose. Bytes, because a mathematical symbol costs a token or more."""
    return len(text.encode(errors="replace")) // 3 + 1
