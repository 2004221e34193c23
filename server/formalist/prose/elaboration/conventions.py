"""Notes on words that the provers' libraries take more narrowly than some authors."""

import re
from collections.abc import Iterator

from formalist.statement.terms import concept_of, subterms
from formalist.statement.tree import Statement

_MONOTONE = re.compile(r"(?<!strictly )\bmonotone\b(?!\s+(?:in|de|non))")


def conventions(statement: Statement, text: str) -> Iterator[str]:
    terms = (*(premise.term for premise in statement.premises), statement.claim)
    used = {concept_of(part) for term in terms for part in subterms(term)}
    if "monotone" in used and _MONOTONE.search(text):
        yield "“monotone” is taken to mean nondecreasing"
    if "cardinality" in used and used.isdisjoint(["finite", "infinite"]):
        yield "an infinite set counts as having 0 elements"
