"""Asking for one JSON object, with a second chance for an answer that is malformed."""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import BaseModel

from formalist.model.client import Model
from formalist.model.messages import BadReply, Message
from formalist.model.prompts import Prompts
from formalist.settings import Task

_LONGEST_ECHO = 6000

Reply = TypeVar("Reply", bound=BaseModel)


async def ask_twice(
    model: Model, prompts: Prompts, task: Task, messages: list[Message], kind: type[Reply], sample: int = 0
) -> Reply:
    """Raises `BadReply` if the second answer is no better."""
    try:
        return await model.ask(task, messages, kind, sample)
    except BadReply as fault:
        return await model.ask(task, retry(prompts, messages, fault.text, [str(fault)]), kind, sample)


def retry(prompts: Prompts, messages: list[Message], answer: str, faults: Sequence[str]) -> list[Message]:
    echo = answer[:_LONGEST_ECHO] or "(nothing)"
    return [messages[0], Message("assistant", echo), Message("user", prompts.render("retry", faults=faults))]
