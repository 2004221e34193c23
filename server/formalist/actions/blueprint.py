"""Formalize the lemmas of a leanblueprint. Each goes into a Lean file, under the lemma's text as a docstring.

\\begin{lemma}\\lean{even_square} If $n$ is even, then $n^2$ is even. \\end{lemma}
"""

from dataclasses import dataclass, replace

from formalist.actions.formalize import formalize
from formalist.actions.offers import Formalization, Offer
from formalist.model.client import Model
from formalist.provers.blueprint.nodes import Node
from formalist.provers.blueprint.plan import Plan
from formalist.provers.protocols import Comment, Progress, Prover
from formalist.statement.source import Diagnostic, Document, FormalistError, Span


@dataclass(frozen=True, slots=True)
class Lemma:
    node: Node
    result: Formalization
    """Its comment and problems are located in the blueprint, and its offers edit `stubbed`."""
    stubbed: Document | None = None

    def with_offer(self, offer: Offer) -> Document:
        assert self.stubbed, "a lemma that found no Lean file has no offers"
        return self.stubbed.edited(offer.draft.edits)


async def formalize_lemma(prover: Prover, plan: Plan, node: Node, model: Model | None) -> Lemma:
    comment = Comment(node.span, node.span.of(node.document.text), "unformalized")
    try:
        stub = plan.stub(node)
    except FormalistError as error:
        problem = Diagnostic(node.span, "warning", "unplaced", "formalist", str(error))
        return Lemma(node, Formalization(comment, (), (problem,)))
    try:
        result = await formalize(prover, stub.document, stub.comment, model)
    except FormalistError as error:
        raise FormalistError(f"For {stub.document.path.name}: {error}") from error
    problems = (replace(p, span=_words(node, p.span.of(stub.document.text))) for p in result.problems)
    return Lemma(node, replace(result, comment=comment, problems=tuple(problems)), stub.document)


async def formalize_lemmas(
    prover: Prover, plan: Plan, model: Model | None, progress: Progress
) -> list[Lemma]:
    """Those that Lean lacks. What needs no choice enters the plan's library, where later lemmas see it."""
    lemmas: list[Lemma] = []
    for number, node in enumerate(plan.lemmas, 1):
        if not plan.stated_in(node):
            progress(f"lemma {number} of {len(plan.lemmas)}")
            lemmas.append(lemma := await formalize_lemma(prover, plan, node, model))
            if offer := lemma.result.settled:
                plan.library.update(lemma.with_offer(offer))
    return lemmas


def _words(node: Node, words: str) -> Span:
    """Where the words stand in the lemma. A macro or a repetition leaves only the lemma as a whole."""
    source = node.span.of(node.document.text)
    if not words or source.count(words) != 1:
        return node.span
    return Span(0, len(words)).shifted(node.span.start + source.index(words))
