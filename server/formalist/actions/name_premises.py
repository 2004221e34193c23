"""Extract a definition from the selected premises of a theorem, and use it there.

(h : a < b) (k : b < c)        def Between (a b c : ℕ) : Prop := a < b ∧ b < c
"""

from formalist.actions.fold import NotFolded, Rewriting, confirmed, rewriting, shifted, theorem_at
from formalist.actions.learn_site import Site
from formalist.lexicon.files import builtin
from formalist.provers.protocols import Inexpressible, Prover
from formalist.reasoning.recurrence import shared
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document, Edit, Span
from formalist.statement.terms import Const, Verbatim, subterms
from formalist.statement.tree import Premise
from formalist.statement.types import PROP, TYPE


async def name_premises(prover: Prover, document: Document, selection: Span) -> Rewriting:
    """A premise counts as selected if any of it is. Raises `NotFolded`."""
    if not (theorem := await theorem_at(prover, document, selection.start)):
        raise NotFolded("Select premises of a theorem whose statement elaborates.")
    clauses = tuple(
        index
        for index, clause in enumerate(theorem.statement.context)
        if isinstance(clause, Premise) and clause.span and _overlap(clause.span, selection)
    )
    if not clauses or not (group := shared([theorem.statement], [(0, clauses)])):
        raise NotFolded("The selection holds no premise.")
    for part in subterms(group.body):
        if isinstance(part, Verbatim):
            raise NotFolded(f"A premise has a part that Formalist cannot move: `{part.text}`.")
    explicit = {
        p: value for p, value in zip(group.parameters, group.uses[0].arguments, strict=True) if p.type != TYPE
    }
    definition = NewDefinition(
        group.name, tuple(explicit), PROP, group.body, origin="prover", instances=group.instances
    )
    name, edits = await _written(prover, document, definition, theorem.name_span.start)

    defined = document.edited(edits)
    if not (moved := await theorem_at(prover, defined, shifted(edits, theorem.name_span.start))):
        raise NotFolded(f"The statement does not elaborate below `{name}`.")
    fold = await confirmed(prover, defined, moved, clauses, Const(name, tuple(explicit.values())))
    return await rewriting(prover, defined, fold)


async def _written(
    prover: Prover, document: Document, definition: NewDefinition, before: int
) -> tuple[str, tuple[Edit, ...]]:
    site = await Site.of(prover, document, before)
    try:
        draft = await prover.definer.draft(site.above, definition, builtin())
    except Inexpressible as reason:
        raise NotFolded(str(reason)) from reason
    verdict = await prover.definer.check(site.above, draft)
    if verdict.status != "elaborates":
        raise NotFolded(f"The definition does not elaborate on its own: {verdict.message}")
    return draft.name, await site.edits(site.above.edited(draft.edits))


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
