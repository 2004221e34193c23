import itertools
import os
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import pytest_asyncio

from tests.lsp.session import editing
from tests.obstacles import obstacle  # noqa: F401
from tests.provers.agda.projects import installed_agda, make_project

NUMBERS = itertools.count()


@dataclass
class Project:
    """A folder, and how its language writes the few things that the scenarios need."""

    root: Path
    language: str
    env: dict = field(default_factory=lambda: dict(os.environ))

    def pick(self, *, lean, agda):
        return lean if self.language == "lean" else agda

    def comment(self, prose):
        return self.pick(lean=f"/-- {prose} -/\n", agda=f"-- | {prose}\n")

    def source(self, body):
        name = f"Été{next(NUMBERS)}"
        header = self.pick(
            lean="import Mathlib\n\n",
            agda=f"module {name} where\n\nopen import Data.Nat\n\n",
        )
        return self.root / f"{name}.{self.language}", header + body


@pytest.fixture(scope="session")
def lean(standin):
    return Project(standin, "lean")


@pytest.fixture(scope="session", params=["lean", "agda-2.6", "agda-2.7"])
def project(request, tmp_path_factory):
    if request.param == "lean":
        return request.getfixturevalue("lean")
    agda = installed_agda(request.param.removeprefix("agda-"), tmp_path_factory.mktemp("agda-home"))
    return Project(
        make_project(tmp_path_factory.mktemp("agda") / "my théorie"), "agda", os.environ | agda.environment
    )


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def warm(project):
    async with editing(project.env) as session:
        yield session


@pytest_asyncio.fixture(loop_scope="session")
async def session(warm):
    yield warm
    warm.reset()
