"""The model, as the steps of learning use it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import BaseModel

from formalist.model.asking import ask_twice
from formalist.model.client import Model
from formalist.model.memory import Memory
from formalist.model.messages import Message
from formalist.model.prompts import Prompts, guide_of
from formalist.project import Project, project_of
from formalist.provers.protocols import Inexpressible, Place
from formalist.reasoning.learning.library import Library
from formalist.reasoning.translation.briefing import Briefing, briefing_at
from formalist.statement.types import REAL

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Advisor:
    model: Model
    project: Project
    memory: Memory

    @classmethod
    async def of(cls, model: Model, library: Library, place: Place, imported: Sequence[str]) -> Self:
        """Answers hold while the file can draw on the same things. What it defines itself does not count."""
        project = project_of(library.document.path)
        setting = [str(library.document.path), guide_of(project), *sorted(imported)]
        with suppress(Inexpressible):
            setting += await place.spell([REAL], library.lexicon)
        return cls(model, project, Memory(model, "learn", "\n".join(setting)))

    async def ask(self, prompt: str, kind: type[Answer], /, **values: object) -> Answer:
        """Raises `BadReply`. Each request has a budget of its own."""
        prompts = Prompts(self.project)
        messages = [Message("user", prompts.render(prompt, **values))]
        return await ask_twice(self.model.afresh(), prompts, "learn", messages, kind)

    async def briefing(self, place: Place, queries: Sequence[str]) -> Briefing:
        return await briefing_at(place, self.project, queries)
