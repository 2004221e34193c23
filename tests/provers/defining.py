"""Driving a prover's definer."""

from formalist.lexicon.project import lexicon_at
from formalist.prose.definitions.reader import read_definitions
from formalist.prose.reader import read

COMPUTED = [
    "A natural number $p$ is *solid* if $p > 1$ and for all natural numbers $a$ and $b$, "
    "if $p = ab$ then $a = 1$ or $b = 1$.",
    "For a natural number $n$, define $h(n) = 0$ if $n = 0$, "
    "and $h(n) = h(\\lfloor n/2 \\rfloor) + 1$ otherwise.",
    "For natural numbers $a$ and $b$, define $g(a, b) = a$ if $b = 0$, "
    "and $g(a, b) = g(b, a \\bmod b)$ otherwise.",
    "For a natural number $n$, let $S(n)$ be the sum of the digits of $n$.",
    "For integers $a$ and $m$, define $r(a, m) = a \\bmod m$.",
    "An integer $n$ is *uneven* if $n = 2k + 1$ for some integer $k$.",
    "For rational numbers $x$ and $y$, define $v(x, y) = x / y$.",
]
"""Bounded quantifiers, recursion on a quotient or a remainder, digits, and division by a variable."""


async def module_of(prover, path, passages):
    """Each passage is read with what the module itself teaches so far."""
    document = await prover.definer.new_module(path, "Notes.")
    for passage in passages:
        lexicon = lexicon_at(path, (await prover.definer.end_of(document)).definitions)
        [definition] = read_definitions(passage, lexicon)
        draft = await prover.definer.draft(document, definition, lexicon)
        verdict = await prover.definer.check(document, draft)
        assert verdict.status == "elaborates", f"{draft.text}\n{verdict.message}"
        document = document.edited(draft.edits)
    return document


async def stated(place, path, theorem):
    lexicon = lexicon_at(path, place.definitions)
    [reading] = read(theorem, lexicon)
    draft = await place.draft(reading.statement, lexicon)
    [verdict] = await place.check([draft])
    assert verdict.status == "elaborates", f"{draft.text}\n{verdict.message}"
    return " ".join(draft.text.split())


async def under_comment(prover, document, comment):
    """The text with all that the comment defines."""
    lexicon, drafts = lexicon_at(document.path, ()), []
    for definition in read_definitions(comment.prose, lexicon):
        draft = await prover.definer.draft(document, definition, lexicon, comment, drafts)
        verdict = await prover.definer.check(document, draft, comment, drafts)
        assert verdict.status == "elaborates", f"{draft.text}\n{verdict.message}"
        drafts.append(draft)
    return document.edited(edit for draft in drafts for edit in draft.edits)
