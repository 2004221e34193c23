"""How a checked step is put to the user: what it leaves, what it assumes, and where it came from."""

from collections.abc import Sequence
from textwrap import shorten

from formalist.actions.proofs import Suggestion

TARGET = "⊢"
_LABEL_WIDTH = 120


def summary(suggestion: Suggestion) -> str:
    count = len(suggestion.goals)
    left = f"leaves {count} goal{'s' * (count > 1)}" if count else "closes the goal"
    assuming = f", assuming {', '.join(suggestion.assumes)}" if suggestion.assumes else ""
    return f"{left}{assuming} ({suggestion.origin})"


def menu(suggestions: Sequence[Suggestion]) -> list[str]:
    """A line for each. Hypotheses that all the goals share tell nothing apart, so they are left out."""
    contexts = [set(goal.partition(TARGET)[0].splitlines()) for each in suggestions for goal in each.goals]
    shared = set.intersection(*contexts) if len(contexts) > 1 else set()
    lines = []
    for number, each in enumerate(suggestions, 1):
        goals = "  |  ".join(_brief(goal, shared) for goal in each.goals)
        step = shorten(each.text, _LABEL_WIDTH, placeholder=" …")
        lines.append(f"{number}. {step} — {summary(each)}" + (f": {goals}" if goals else ""))
    return lines


def _brief(goal: str, shared: set[str]) -> str:
    context, sign, target = goal.partition(TARGET)
    own = ", ".join(line for line in context.splitlines() if not (sign and line in shared))
    return " ".join(f"{own} {sign}{target}".split())
