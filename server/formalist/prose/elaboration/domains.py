"""A function that the prose gives on a part of its type says nothing of the rest."""

from collections.abc import Sequence

from formalist.prose.readings import Unreadable
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Num,
    Term,
    Var,
    children,
    concept_of,
    free_names,
    subterms,
)
from formalist.statement.tree import Statement
from formalist.statement.types import NAT

_OF_THE_WHOLE = frozenset(
    [
        "monotone",
        "antitone",
        "strictly_increasing",
        "strictly_decreasing",
        "injective",
        "bijective",
        "continuous",
        "differentiable",
    ]
)
_BOUNDS = frozenset(["lt", "le", "gt", "ge", "ne"])


def refuse_outside_domain(statement: Statement) -> None:
    """As in "Let a_n = 1/n for n ≥ 1. Then a is decreasing", which is not about a_0."""
    premises = [premise.term for premise in statement.premises]
    partial = {each.name for each in statement.variables if _is_partial(each.name, each.type, premises)}
    guards = (children(part)[0] for part in subterms(statement.claim) if concept_of(part) == "implies")
    conditions = [*(each for each in premises if not isinstance(each, Bind)), *guards]
    held = {name for condition in conditions for name in free_names(condition)}
    held |= {
        part.name for part in subterms(statement.claim) if isinstance(part, Bind) and part.binder != "forall"
    }
    for part in subterms(statement.claim):
        match part:
            case App(concept, (Var(name),)) if concept in _OF_THE_WHOLE and name in partial:
                pass
            case App(concept, (Bind("lambda") as rule,)) if concept in _OF_THE_WHOLE and _has_gaps(rule):
                name = "the function"
            case Call(Var(name), (Var(point),)) if name in partial and point not in held:
                pass
            case _:
                continue
        raise Unreadable(
            f"{name} is given only for some arguments; say for which of them this holds",
            *filter(None, [part.span or statement.claim.span]),
        )


def _is_partial(name: str, type: Term, premises: Sequence[Term]) -> bool:
    own = [each for each in premises if name in free_names(each)]
    laws = [each for each in own if isinstance(each, Bind)]
    if concept_of(type) != "function" or len(laws) != 1 or not _is_guarded_equation(laws[0]):
        return False
    points = {part.args for each in own for part in subterms(each) if isinstance(part, Call)}
    return (Num("0", type=NAT),) not in points if children(type)[0] == NAT else len(own) == 1


def _is_guarded_equation(law: Bind) -> bool:
    match law.body:
        case App("implies", (App(bound, sides), App("eq", (Call(), _)))) if bound in _BOUNDS:
            is_idle = bound in ("le", "ge") and Num("0", type=NAT) in sides
            return any(isinstance(side, Num) for side in sides) and not is_idle
    return False


def _has_gaps(rule: Bind) -> bool:
    lasts = (children(p)[-1] for p in subterms(rule.body) if concept_of(p) in ("div", "log"))
    bare = (each.value if isinstance(each, Cast) else each for each in lasts)
    return any(isinstance(each, Var) and each.name == rule.name for each in bare)
