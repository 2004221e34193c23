"""What an earlier comment assumes of a letter once and for all: "Throughout, p is an odd prime"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from formalist.lexicon.concepts import Lexicon
from formalist.prose.definitions.spotting import STOP
from formalist.prose.languages.language import grammar
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import TRUE, assumed, relevant
from formalist.prose.meaning.text import interpret, outcomes
from formalist.prose.passage import sentences_of
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.chart import Chart
from formalist.statement.terms import Term, children, concept_of, free_names, operands, subterms, unplaced

_HERE = r"(?:this|these)\s+(?:section|chapter|file|module|notes?|lecture|page)"
_SCOPE = (
    rf"(?:throughout(?:\s+{_HERE})?|(?:in|for\s+the\s+rest\s+of)\s+{_HERE}|in\s+what\s+follows"
    r"|from\s+(?:now|here)\s+on|henceforth|in\s+the\s+sequel)"
)
_STANDING = re.compile(
    rf"\W*?(?:{_SCOPE}[,:]?\s+(?P<after>.+?)|(?P<before>.+?),?\s+{_SCOPE})\.?\s*", re.IGNORECASE | re.DOTALL
)
_IDLE = re.compile(r"\b(?:always|will(?=\s+(?:always\s+)?denote))\s+|^we\s+(?:shall\s+|will\s+)?")
_LETTER = re.compile(r"(?<![\w\\'’])(?!a\s+[a-z]{2}|[AI]\s)[^\W\d_](?![^\W\d_]|['’]\w)")
_LONGEST = 400


@dataclass(frozen=True, slots=True)
class Standing:
    sentence: str
    letters: frozenset[str]
    conditions: tuple[Term, ...]
    """Untyped. There are none if the sentence could not be read."""


def may_stand(text: str) -> bool:
    return bool(re.search(_SCOPE, text, re.IGNORECASE))


@lru_cache(maxsize=256)
def standing_in(comment: str, lexicon: Lexicon) -> tuple[Standing, ...]:
    sentences = (" ".join(s.split()) for part in re.split(r"\n\s*\n", comment) for s in STOP.split(part))
    matches = (_STANDING.fullmatch(each) for each in sentences if len(each) <= _LONGEST)
    return tuple(
        _standing(found[0], found["after"] or found["before"], lexicon) for found in matches if found
    )


def _standing(sentence: str, clause: str, lexicon: Lexicon) -> Standing:
    clause = re.sub(r"\b(denote|stand)(s?) for\b", r"denote\2", _IDLE.sub("", clause))
    for text in (clause, f"suppose {clause}"):
        if len(found := set(_assumptions(text, lexicon))) == 1:
            conditions = tuple(each for each in operands("and", unplaced(found.pop())) if each != TRUE)
            letters = frozenset(name for each in conditions for name in free_names(each))
            return Standing(sentence, letters, conditions)
    return Standing(sentence, frozenset(_LETTER.findall(clause)), ())


def _assumptions(text: str, lexicon: Lexicon) -> Iterator[Term]:
    """Those of the cheapest parses that have any."""
    rules, best = grammar("en", lexicon), None
    try:
        (tokens,) = sentences_of(text, rules, lexicon)
    except (Unreadable, ValueError):
        return
    for cost, tree in Chart(rules, tokens).parses("<assumptions>"):
        for claim, _ in outcomes(Discourse(lexicon), interpret, tree) if best in (None, cost) else ():
            best = cost
            yield assumed(claim).term


def bearing_on(term: Term, standing: Sequence[Standing]) -> Iterator[tuple[Standing, list[Term]]]:
    """With its conditions on the letters that the statement uses and does not bring in. The latest counts."""
    declared = {children(part)[0] for part in subterms(term) if concept_of(part) == "is_a"}
    loose = {name for name in free_names(term) if all(name not in free_names(each) for each in declared)}
    for each in reversed(standing):
        if shared := loose & each.letters:
            yield each, relevant(each.conditions, shared)
            loose -= each.letters
