"""What every prover does with a statement that holds text from a model or a user."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence

from formalist.provers.protocols import CheckedClause, Inexpressible, Refused
from formalist.statement.terms import Bind, Term, Verbatim, map_children, subterms
from formalist.statement.tree import (
    Assumption,
    Conclusion,
    LocalDefinition,
    Statement,
    Variable,
    content,
    rewritten,
)

LONGEST_TEXT = 20_000
DEEPEST_NESTING = 100

AnyClause = Assumption | Conclusion


def objection_to_characters(text: str) -> str | None:
    """The limits, and characters that are invisible or that tools take for line ends."""
    if len(text) > LONGEST_TEXT:
        return f"it is longer than the limit of {LONGEST_TEXT:,} characters"
    depth = 0
    for character in text:
        category = unicodedata.category(character)
        if category in ("Cc", "Cf", "Cs", "Zl", "Zp") and character != "\n":
            return f"it has the invisible character U+{ord(character):04X}"
        depth += (character in "([{⟨") - (character in ")]}⟩")
        if depth > DEEPEST_NESTING:
            return f"its brackets are nested beyond the limit of {DEEPEST_NESTING}"
    return None


def name_of(clause: AnyClause) -> str:
    return clause.name if isinstance(clause, Variable | LocalDefinition) else ""


def is_declared(clause: AnyClause) -> bool:
    return isinstance(clause, Variable) and clause.in_scope


def pieces(clause: AnyClause) -> list[str]:
    """Its verbatim texts. The type of a variable that the file declares is never written."""
    parts = () if is_declared(clause) else subterms(content(clause))
    return [part.text for part in parts if isinstance(part, Verbatim)]


def bound_names(clause: AnyClause) -> list[str]:
    if is_declared(clause):
        return []
    inner = [part.name for part in subterms(content(clause)) if isinstance(part, Bind)]
    return [clause.name, *inner] if isinstance(clause, Variable | LocalDefinition) else inner


def is_untrusted(statement: Statement) -> bool:
    return any(clause.origin in ("model", "user") or pieces(clause) for clause in statement.clauses)


def with_verbatim(statement: Statement, change: Callable[[Verbatim], Term]) -> Statement:
    def changed(term: Term) -> Term:
        return change(term) if isinstance(term, Verbatim) else map_children(term, changed)

    return rewritten(statement, changed)


def without_echoes(
    clauses: Sequence[AnyClause], results: Sequence[CheckedClause], words: Callable[[str], Iterable[str]]
) -> list[CheckedClause]:
    """A clause that uses a variable which failed cannot be judged, whatever the name means without it."""
    missing: set[str] = set()
    judged = []
    for clause, result in zip(clauses, results, strict=True):
        if result.status != "refused" and (used := missing.intersection(words(result.text))):
            result = CheckedClause(result.text, "not checked", f"It rests on `{min(used)}`, which failed.")
        if name := name_of(clause):
            missing = missing - {name} if result.status == "elaborates" else missing | {name}
        judged.append(result)
    return judged


def require_elaborated(results: Iterable[CheckedClause]) -> None:
    """Text is drafted only once it has been elaborated under the guard."""
    results = list(results)
    for result in results:
        if result.status == "refused":
            raise Refused(f"The guard refuses a clause: {result.message}")
    for result in results:
        if result.status != "elaborates":
            raise Inexpressible(f"`{result.text}` does not elaborate here: {result.message}")
