"""Signs that a statement was misread. Most texts claim something true, so a wrong reading is often false."""

from functools import lru_cache

from formalist.reasoning.counterexamples import search
from formalist.reasoning.traps.vacuity import contradictory_premises
from formalist.statement.tree import Statement


@lru_cache(maxsize=32)
def suspicions(statement: Statement) -> tuple[str, ...]:
    """The text itself may be to blame."""
    if any(variable.in_scope for variable in statement.variables):
        return ()  # The file may assume more of them.
    found = search(statement)
    if found.counterexample is not None:
        values = str(found.counterexample)
        return (f"it is false for {values}" if values else "it is false",)
    if not found.satisfiable and contradictory_premises(statement):
        return ("the premises contradict each other",)
    return ()
