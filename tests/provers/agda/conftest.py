import pytest_asyncio

from formalist.provers.agda.prover import AgdaProver
from tests.provers.agda.projects import agda, agda_project

__all__ = ["agda", "agda_project"]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def prover(agda):
    """Warm for a whole module, whose tests share its event loop."""
    prover = AgdaProver()
    yield prover
    await prover.close()
