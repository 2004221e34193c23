"""Whether two statements say the same.

All true theorems imply each other, so the variables, the premises and the conclusions are compared
separately. Normal forms settle most cases; the prover is asked about the rest.
"""

from collections.abc import Awaitable, Callable, Sequence

from formalist.reasoning.alignment import Alignment, Parts, align
from formalist.reasoning.counterexamples import search
from formalist.statement.terms import App, Term, Verbatim, app, joined, subterms
from formalist.statement.tree import Assumption, Conclusion, Instance, Premise, Statement

Prove = Callable[[Sequence[Statement]], Awaitable[Sequence[bool | None]]]
"""Quick automation at one place, such as `Inspector.provable` for one declaration."""


def alike(a: Statement, b: Statement) -> bool:
    """By normal forms alone. Both are typed; `Verbatim` text is compared as it is written."""
    alignment = _over_the_same_variables(a, b)
    return alignment is not None and _is_settled(alignment)


async def equivalent(a: Statement, b: Statement, prove: Prove | None = None) -> bool:
    """False means only that they were not shown to be the same."""
    alignment = _over_the_same_variables(a, b)
    if alignment is None or _is_settled(alignment):
        return alignment is not None
    if prove is None or not is_statable(alignment):
        return False
    left, right = alignment.left, alignment.right
    needed: list[Statement] = []
    trivial: list[Statement] = []
    for ours, theirs, differ in (
        (left.parts.premises, right.parts.premises, left.premises or right.premises),
        (left.parts.conclusions, right.parts.conclusions, left.conclusions or right.conclusions),
    ):
        if differ:
            p, q = alignment.carried(_all(ours)), _all(theirs)
            needed += [goal(right.parts, [p], q), goal(right.parts, [q], p)]
            # Any two truths are equivalent, and so are any two falsehoods.
            trivial += [goal(right.parts, [], q), goal(right.parts, [q], App("false"))]
    if any(search(each).counterexample for each in needed):
        return False
    return all(await prove(needed)) and not any(await prove(trivial))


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


def goal(over: Parts, premises: Sequence[Term], claim: Term) -> Statement:
    context: list[Assumption] = [*over.variables, *map(Instance, over.instances), *map(Premise, premises)]
    return Statement(tuple(context), (Conclusion(claim),))


def is_statable(alignment: Alignment) -> bool:
    """The left side's clauses make sense in the variables of the right."""
    left = alignment.left.parts
    renamed = any(a.name != b.name for a, b in alignment.pairs)
    return (
        len(alignment.pairs) == len(left.variables)
        and all(alignment.carried(a.type) == b.type for a, b in alignment.pairs)
        and not (renamed and any(isinstance(part, Verbatim) for part in subterms(left.matrix)))
    )


def _over_the_same_variables(a: Statement, b: Statement) -> Alignment | None:
    left, right = Parts.of(a), Parts.of(b)
    if len(left.variables) != len(right.variables):
        return None
    alignment = align(left, right)
    ours, theirs = (set(map(side.form, side.parts.instances)) for side in (alignment.left, alignment.right))
    return alignment if ours == theirs and not alignment.mistyped else None


def _is_settled(alignment: Alignment) -> bool:
    """A denial may be split between premises and conclusion in any way. A contrapositive is not the same."""
    claims = (claim for side in (alignment.left, alignment.right) for claim in side.parts.conclusions)
    denials = all(isinstance(claim, App) and claim.concept in ("not", "ne", "false") for claim in claims)
    return not alignment.leftovers or (denials and alignment.is_rearrangement)


def _all(clauses: Sequence[Term]) -> Term:
    return joined("and", clauses) if clauses else app("true")
