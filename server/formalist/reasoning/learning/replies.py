"""What the prompts of learning ask for. All text in a reply is untrusted."""

import re
from typing import Literal

from pydantic import Field

from formalist.model.replies import Code, Line, Reply
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import Term, Verbatim
from formalist.statement.tree import Variable
from formalist.statement.types import PROP

_WORDING = re.compile(r"(?:#\d|[^\W\d][\w-]*)(?: (?:#\d|[^\W\d][\w-]*)){0,15}")


class Concept(Reply):
    word: Line = Field(min_length=1, max_length=100)
    kind: Literal["object", "relation", "function"] = "relation"
    arguments: tuple[Line, ...] = Field(default=(), max_length=20)
    """Their types, in words."""
    meaning: Line = Field(min_length=1)
    passages: tuple[int, ...] = ()

    @property
    def says(self) -> str:
        return f"{self.word} ({self.kind} of: {'; '.join(self.arguments) or 'nothing'}). {self.meaning}"


class Concepts(Reply):
    """The answer to `prompts/learn-concepts.jinja`."""

    concepts: tuple[Concept, ...] = Field(max_length=200)


class Analysis(Reply):
    status: Literal["exists", "duplicate", "direct", "needs", "impossible"]
    name: Line = ""
    """The declaration that it is, or the word that it repeats."""
    needs: tuple[Line, ...] = Field(default=(), max_length=30)
    helpers: tuple[Concept, ...] = Field(default=(), max_length=10)
    """Those of its needs that were not listed."""
    reason: Line = ""


class Analyses(Reply):
    """The answer to `prompts/learn-graph.jinja`, by the numbers of the notions."""

    analyses: dict[int, Analysis]


class Parameter(Reply):
    name: Line
    type: Code


class Proposed(Reply):
    name: Line = Field(min_length=1)
    parameters: tuple[Parameter, ...] = Field(default=(), max_length=30)
    result: Code = ""
    """Empty for a proposition."""
    body: Code = Field(min_length=1)
    documentation: Line = ""
    wording: Line = ""

    def definition(self, prose: str = "") -> NewDefinition:
        """A wording that the grammar could not use is dropped."""
        parameters = tuple(
            Variable(each.name, Verbatim(each.type), origin="model") for each in self.parameters
        )
        slots = [f"#{number}" for number in range(1, len(parameters) + 1)]
        is_usable = _WORDING.fullmatch(self.wording) and sorted(re.findall(r"#\d", self.wording)) == slots
        result: Term = PROP if self.result in ("", "Prop") else Verbatim(self.result)
        return NewDefinition(
            self.name,
            parameters,
            result,
            Verbatim(self.body),
            wordings=(self.wording,) if is_usable else (),
            prose=prose or self.documentation,
            origin="model",
        )


class Definitions(Reply):
    """The answer to `prompts/learn-define.jinja`."""

    definitions: tuple[Proposed, ...] = Field(default=(), max_length=10)
    missing: Line = ""
    """What the libraries lack, if they cannot express it."""


class Refactoring(Reply):
    """The answer to `prompts/learn-refactor.jinja`."""

    helpers: tuple[Proposed, ...] = Field(default=(), max_length=30)
    bodies: dict[str, Code] = Field(default_factory=dict)
    redundant: tuple[Line, ...] = ()


class Merger(Reply):
    """What refactoring made of a notion's definition, which is remembered as a reply is."""

    into: str
    reason: str
