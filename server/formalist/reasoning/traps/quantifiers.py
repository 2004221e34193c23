"""Binders whose scope is not what was meant."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from formalist.reasoning.traps.findings import Finding, Rewrite, Subject
from formalist.statement.terms import App, Bind, Term, Var, app, free_names, subterms


def scopes(subject: Subject) -> Iterator[Finding]:
    inner = {id(part.body) for part in subject.parts if _is_existential(part)}
    for part in subject.parts:
        match part:
            case Bind("exists" | "exists_unique") if id(part) not in inner:
                yield from _existential(subject, part)
            case App("add" | "sub", (App("sum" | "product", (_, Bind("lambda") as terms)), outside)):
                yield from _cut_short(subject, part, terms, outside)


def _is_existential(term: Term) -> TypeGuard[Bind]:
    return isinstance(term, Bind) and term.binder in ("exists", "exists_unique")


def _existential(subject: Subject, whole: Bind) -> Iterator[Finding]:
    binders = [whole]
    while _is_existential(body := binders[-1].body):
        binders.append(body)
    names = {binder.name for binder in binders}
    span = subject.located(whole.span, body.span)

    def over(term: Term) -> Term:
        for binder in reversed(binders):
            term = replace(binder, body=term)
        return term

    def mentions(term: Term) -> bool:
        return not names.isdisjoint(free_names(term))

    match body:
        case App("implies", (premise, claim)) if mentions(premise):
            yield Finding(
                "exists-implies",
                "warning",
                span,
                f"This holds as soon as {subject.quoted(premise.span, 'the premise')} fails for some value. "
                "An existence claim joins its conditions with “and”, and a general one needs “for all”.",
                Rewrite("Require both conditions", whole.span, over(app("and", premise, claim))),
            )
        case App("iff", (left, right)) if mentions(left) and not mentions(right):
            yield Finding(
                "binder-scope",
                "warning",
                span,
                f"The quantifier covers the whole equivalence, though its right side has no `{whole.name}`. "
                "So one value for which the two sides agree is enough.",
                Rewrite("End the quantifier at the left side", whole.span, app("iff", over(left), right)),
            )


def _cut_short(subject: Subject, whole: App, terms: Bind, outside: Term) -> Iterator[Finding]:
    """In `∑ k ∈ s, k + k`, the second `k` is some other variable. The inner one then has a prime."""
    name = terms.name.rstrip("'")
    uses = (part for part in subterms(outside) if isinstance(part, Var) and part.name == name)
    if name in free_names(outside) and (use := next(uses)).span and terms.body.span:
        between = subject.text[terms.body.span.end : use.span.start]
        if ")" not in between or name in subject.declaration.auto_bound:
            series = whole.args[0]
            assert isinstance(series, App)
            body = replace(whole, args=(terms.body, outside))
            longer = replace(series, args=(series.args[0], replace(terms, body=body)))
            yield Finding(
                "binder-scope",
                "warning",
                use.span,
                f"The {series.concept} ends before this `{name}`, which is therefore not its index.",
                Rewrite(f"Extend the {series.concept}", whole.span, longer) if terms.name == name else None,
            )
