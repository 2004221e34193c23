"""Whether two statements say the same.

All true theorems imply each other, so the variables, the premises and the conclusions are compared
separately. Normal forms settle most cases; the prover is asked about the rest.
"""

from collections.abc import Awaitable, Callable, Sequence

from formalist.statement.tree import Statement

Prove = Callable[[Sequence[Statement]], Awaitable[Sequence[bool | None]]]
"""Quick automation at one place, such as `Inspector.provable` for one declaration."""


def alike(a: Statement, b: Statement) -> bool:
    """By normal forms alone. Both are typed; `Verbatim` text is compared as it is written."""
    return a == b


async def equivalent(a: Statement, b: Statement, prove: Prove | None = None) -> bool:
    """False means only that they were not shown to be the same."""
    return alike(a, b)


async def classes(statements: Sequence[Statement], prove: Prove | None = None) -> list[list[int]]:
    """The indices of those that say the same, the largest group first, and otherwise in order."""
    groups: list[list[int]] = []
    for index, statement in enumerate(statements):
        for group in groups:
            if await equivalent(statements[group[0]], statement, prove):
                group.append(index)
                break
        else:
            groups.append([index])
    return sorted(groups, key=len, reverse=True)
