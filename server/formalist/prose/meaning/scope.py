"""How far a quantifier reaches: over its own clause, and further when its variables are used there."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

from formalist.prose.formula.relations import negation
from formalist.prose.meaning.values import Claim, Force, Quantifier, Rejected
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    fresh_name,
    joined,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import NAT, PROP, UNKNOWN

TRUE = App("true")
_EXISTENTIAL = ("some", "a")
ASIDES = ("aside", "where")
_MOVABLE = (*_EXISTENTIAL, *ASIDES, "generic", "each", "any", "every")


def conjunction(parts: Iterable[Term]) -> Term:
    kept = [part for part in parts if part != TRUE]
    return joined("and", kept) if kept[1:] else (kept or [TRUE])[0]


def close(claim: Claim, negated: bool = False, located: bool = True) -> Term:
    """`negated` says that it stands under "not" or "no", where "any" means "some".

    A `located` term spans the clause's words; otherwise its first quantifier keeps its variable's.
    """
    term = claim.term
    for depth, quantifier in reversed(list(enumerate(claim.pending))):
        under_no = negated or any(outer.force == "no" for outer in claim.pending[:depth])
        force = "some" if quantifier.force == "any" and under_no else quantifier.force
        term = _quantified(_aside_force(quantifier, term) if force in ASIDES else force, quantifier, term)
    return replace(term, span=claim.term.span) if located and claim.pending and claim.term.span else term


def _bound(binder: Binder, variables: Iterable[Var], body: Term) -> Term:
    return reduce(
        lambda body, v: Bind(binder, v.name, UNKNOWN, body, span=v.span), reversed([*variables]), body
    )


def _quantified(force: Force, quantifier: Quantifier, body: Term) -> Term:
    variables, conditions = quantifier.variables, quantifier.conditions
    if force in (*_EXISTENTIAL, "no"):
        conditions += _kept_apart(quantifier, body)
    both = conjunction([*conditions, body])
    if force in ("every", "each", "any", "generic", "not every"):
        witnesses, premise = _opened(conjunction(conditions), set(free_names(body)))
        universal = _bound(
            "forall", (*variables, *witnesses), body if premise == TRUE else app("implies", premise, body)
        )
        return negation(universal) if force == "not every" else universal
    if force in ("some", "a", "no"):
        return (
            negation(_bound("exists", variables, both))
            if force == "no"
            else _bound("exists", variables, both)
        )
    taken = {*free_names(both), *quantifier.names}
    if force == "unique" and not variables[1:]:
        return _bound("exists_unique", variables, both)
    if force in ("unique", "at most one"):
        twins = [Var(fresh_name([variable.name + "'"], taken)) for variable in variables]
        other = substitute(both, {v.name: twin for v, twin in zip(variables, twins, strict=True)})
        same = conjunction(app("eq", twin, v) for v, twin in zip(variables, twins, strict=True))
        only = _bound("forall", twins, app("implies", other, same))
        if force == "unique":
            return _bound("exists", variables, conjunction([both, only]))
        return _bound("forall", variables, app("implies", both, only))
    if len(variables) != 1 or force == "however many":
        raise Rejected
    if force == "eventually":
        start = Var(fresh_name("NMK", taken))
        later = replace(quantifier, conditions=(*conditions, app("ge", variables[0], start)))
        return _bound("exists", [start], _quantified("every", later, body))
    return App(
        "infinite" if force == "infinitely many" else "finite", (_bound("set", variables, both),), type=PROP
    )


def _kept_apart(quantifier: Quantifier, body: Term) -> tuple[Term, ...]:
    """Here "Contains two primes" and "no two primes" mean different ones, unlike "the sum of two primes"."""
    if not quantifier.is_counted:
        return ()
    parts = operands("and", conjunction([*quantifier.conditions, body]))
    apart = tuple(app("ne", a, b) for a, b in combinations(quantifier.variables, 2))
    is_joint = any(len(quantifier.names.intersection(free_names(part))) > 1 for part in parts)
    return () if is_joint and quantifier.force != "no" else tuple(each for each in apart if each not in parts)


def _opened(premise: Term, used: set[str]) -> tuple[list[Var], Term]:
    """In "a prime that divides a number n divides n²", the n of the relative clause is arbitrary."""
    witnesses: list[Var] = []
    parts = []
    for part in operands("and", premise):
        bound: list[Var] = []
        inner = part
        while isinstance(inner, Bind) and inner.binder == "exists":
            bound, inner = [*bound, Var(inner.name, span=inner.span)], inner.body
        is_used = any(variable.name in used for variable in bound)
        witnesses += bound * is_used
        parts.append(inner if is_used else part)
    return witnesses, conjunction(parts) if witnesses else premise


def _aside_force(quantifier: Quantifier, body: Term) -> Force:
    """In "n = 2k, where k is an integer" the equation gives n a form; "k + 0 = k, where…" is a law."""
    while isinstance(body, Bind) and body.binder == "forall":
        body = children(body.body)[1] if concept_of(body.body) == "implies" else body.body
    for part in operands("and", body):
        match part:
            case App("eq", (left, right)) | App("native", (App("eq", (left, right)),)):
                on_left, on_right = (quantifier.names & set(free_names(side)) for side in (left, right))
                if (on_right and not on_left) or (on_left and not on_right and isinstance(right, Var)):
                    return "every" if isinstance(left, Num) and left.digits in "01" else "some"
    return "every"


def arguments_of_functions(term: Term) -> set[str]:
    calls = (part for part in subterms(term) if isinstance(part, Call))
    return {name for call in calls for arg in call.args for name in free_names(arg)}


def connect(concept: str, left: Claim, right: Claim) -> Claim:
    """Join two clauses, letting out the quantifiers that must cover both."""
    if left == right or (concept == "implies" and any(q.force == "any" for q in left.pending)):
        raise Rejected
    from_left, left = _escape(concept, left, right, is_left=True)
    from_right, right = _escape(concept, right, left, is_left=False)
    from_right = [replace(q, trails="several clauses") if q.trails == "its clause" else q for q in from_right]
    parts = close(left), condition(right) if concept == "iff" else close(right)
    term = joined(concept, parts) if concept in ("and", "or") else App(concept, parts)
    return Claim(term, (*from_left, *from_right))


def condition(claim: Claim) -> Term:
    """A clause after "such that" or "iff", where "a prime divides n" means that some prime does."""
    if any(q.trails == "a clause without it" and q.force == "every" for q in claim.pending):
        raise Rejected
    forces = (replace(q, force="some") if q.force == "generic" else q for q in claim.pending)
    return close(Claim(claim.term, tuple(forces)))


def _escape(concept: str, claim: Claim, other: Claim, is_left: bool) -> tuple[list[Quantifier], Claim]:
    if not claim.pending:
        return [], claim
    rebound = {name for quantifier in other.pending for name in quantifier.names}
    used = set(free_names(close(other)))
    joining = concept in ("and", "or")

    def escapes(quantifier: Quantifier) -> bool:
        shared = not used.isdisjoint(quantifier.names)
        match quantifier.force:
            case "generic":
                return shared or (rebound.isdisjoint(quantifier.names) and (is_left or concept != "iff"))
            case "where" if is_left and concept == "implies":
                return True
            case "aside" | "where" if concept == "and":
                # It may yet turn out to declare what the conclusion speaks of.
                return shared or rebound.isdisjoint(quantifier.names)
            case "aside" | "where" | "each" | "any":
                return shared
            case "every" | "eventually":
                return shared and not is_left
            case "some" | "a":
                return shared and (joining or (is_left and concept == "implies"))
        return False

    count = max((index for index, q in enumerate(claim.pending, 1) if escapes(q)), default=0)
    leaving = list(claim.pending[:count])
    in_premise = is_left and concept == "implies"
    passengers = (*_EXISTENTIAL, "generic") if in_premise else _MOVABLE
    if any(q.force not in passengers and not escapes(q) for q in leaving):
        raise Rejected
    # What exists in a premise is arbitrary for the conclusion, and an aside on both sides is a declaration.
    declaring = [in_premise or (q.force in ASIDES and not joining) for q in leaving]
    leaving = [replace(q, force="generic") if turn else q for q, turn in zip(leaving, declaring, strict=True)]
    return leaving, replace(claim, pending=claim.pending[count:])


def assumed(claim: Claim) -> Claim:
    """Its variables are left free, to be the arguments of a definition."""
    count = next((i for i, q in enumerate(claim.pending) if q.force != "generic"), len(claim.pending))
    conditions = (part for quantifier in claim.pending[:count] for part in quantifier.conditions)
    return Claim(conjunction([*conditions, close(Claim(claim.term, claim.pending[count:]))]))


def relevant(conditions: Sequence[Term], names: set[str]) -> list[Term]:
    """Those that speak of these variables, directly or in turn."""
    kept = [each for each in dict.fromkeys(conditions) if not names.isdisjoint(free_names(each))]
    reached = names.union(*map(free_names, kept))
    return kept if reached == names else relevant(conditions, reached)


def positive_if_divisor(quantifier: Quantifier) -> Quantifier:
    """Who speaks of the only or the least divisor, and names no type, means a positive one."""
    parts = operands("and", conjunction(quantifier.conditions))
    said = {concept_of(part) for part in parts if children(part)[:1] == quantifier.variables}
    if "divides" not in said or "is_a" in said:
        return quantifier
    return replace(quantifier, conditions=(app("is_a", *quantifier.variables, NAT), *quantifier.conditions))
