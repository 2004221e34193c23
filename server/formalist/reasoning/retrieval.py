"""Finding the declarations that match each clause of a statement."""

from collections.abc import Sequence

from formalist.provers.protocols import Catalog, Known


async def matching(
    catalog: Catalog, clauses: Sequence[str], limit: int = 8, *, theorems: bool = False
) -> list[list[Known]]:
    """For each clause, in prose or in the prover's syntax, its best definitions, or else theorems."""
    return await catalog.search([clause.split() for clause in clauses], limit, theorems=theorems)
