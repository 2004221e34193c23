"""A condition said so that Agda can decide it: a quantifier whose bound shows goes through a list.

2 ≤ p × (∀ d → d ∣ p → …)        2 ≤ p × All (λ d → d ∣ p → …) (upTo (suc p))
"""

from collections.abc import Iterator
from dataclasses import replace

from formalist.provers.agda.divisors import Facts, is_positive
from formalist.provers.unfolding import unfold
from formalist.statement.relations import ascending
from formalist.statement.terms import App, Bind, Num, Term, Var, app, free_names, map_children, operands
from formalist.statement.types import INT, NAT, PROP, function, list_of


def bounded(claim: Term, facts: Facts = ()) -> Term:
    """It says the same wherever the facts hold."""
    match claim:
        case Bind("exists", name, domain, App("eq", sides)) if domain in (NAT, INT) and (
            divisibility := _divisibility(name, sides)
        ):
            return divisibility
        case Bind("forall" | "exists" as binder, name, domain, body):
            facts = tuple(fact for fact in facts if name not in free_names(fact))
            test = Bind("lambda", name, domain, bounded(body, facts), type=function(domain, PROP))
            if among := next(_ranges(claim, facts), None):
                return app("all_among" if binder == "forall" else "any_among", among, test)
        case App("and" | "implies", (left, right)):
            return replace(
                claim, args=(bounded(left, facts), bounded(right, (*facts, *operands("and", left))))
            )
        case App("or" | "not"):
            return map_children(claim, lambda part: bounded(part, facts))
        case App("iff" | "is_square") if simpler := unfold(claim):
            return bounded(simpler, facts)
    return claim


def with_bounded_tests(term: Term) -> Term:
    """Those on which a value depends."""
    match term := map_children(term, with_bounded_tests):
        case App("if", (condition, *values)):
            return replace(term, args=(bounded(condition), *values))
        case App("filter" | "list_filter" | "largest" | "smallest", (among, Bind() as test)):
            return replace(term, args=(among, replace(test, body=bounded(test.body))))
    return term


def _divisibility(name: str, sides: tuple[Term, ...]) -> App | None:
    """That an equation such as n = d * k, or n = 2 * k + 1 in integers, has a solution k."""
    for number, product in (sides, sides[::-1]):
        match product:
            case App("add" | "sub" as sign, (multiple, rest)) if product.type == INT:
                number = App("sub" if sign == "add" else "add", (number, rest), type=INT)
                product = multiple
        if isinstance(product, App) and product.concept == "mul":
            for factor, other in (product.args, product.args[::-1]):
                if _is(name, other) and name not in (*free_names(factor), *free_names(number)):
                    return app("divides", factor, number)
    return None


def _ranges(claim: Bind, facts: Facts) -> Iterator[Term]:
    """Lists outside which its conditions fail."""
    name, (conditions, inner) = claim.name, _conditions(claim)
    if len(set(inner)) < len(inner):
        return
    facts = tuple(fact for fact in facts if set(inner).isdisjoint(free_names(fact)))
    if claim.binder == "exists" and claim.domain == NAT:
        yield from map(_up_to, _positive_cofactor(name, claim.body))
    for condition in conditions:
        match condition:
            case App("list_member", (member, among)) if _is(name, member):
                found = [among]
            case App() if claim.domain == NAT:
                found = list(map(_up_to, _limits(name, condition, (*facts, *conditions))))
            case _:
                found = []
        yield from (each for each in found if set(inner).isdisjoint(free_names(each)))


def _up_to(last: Term) -> Term:
    return App("below", (App("suc", (last,), type=NAT),), type=list_of(NAT))


def _positive_cofactor(name: str, body: Term) -> Iterator[Term]:
    """If n = d * k for some positive k, then for one up to n + 1: where d is 0, 1 will do."""
    match list(map(ascending, operands("and", body))):
        case [App("lt", (Num("0"), k)) | App("le", (Num("1"), k)), App("eq", sides)] if _is(name, k):
            if divisibility := _divisibility(name, sides):
                yield App("suc", (divisibility.args[1],), type=NAT)


def _conditions(claim: Bind) -> tuple[list[Term], list[str]]:
    """With the names that it and the like quantifiers just inside it bind."""
    conditions, names, rest = list[Term](), list[str](), claim
    while True:
        names.append(rest.name)
        body = rest.body
        while isinstance(body, App) and body.concept == ("implies" if claim.binder == "forall" else "and"):
            conditions += operands("and", body.args[0])
            body = body.args[1]
        is_alike = isinstance(body, Bind) and body.binder == claim.binder
        if not (isinstance(body, Bind) and is_alike) or any(body.name in free_names(c) for c in conditions):
            return [*conditions, *[body] * (claim.binder == "exists")], names
        rest = body


def _limits(name: str, condition: App, facts: Facts) -> Iterator[Term]:
    match ascending(condition):
        case App("lt" | "le", (small, large)) if _is_at_least(name, small, facts):
            yield large
        case App("divides", (small, large)) if _is_at_least(name, small, facts) and is_positive(large, facts):
            yield large
        case App("eq", sides):
            for small, large in (sides, sides[::-1]):
                is_factor = any(_is(name, each) for each in operands("mul", small))
                if _is_at_least(name, small, facts) or (is_factor and is_positive(large, facts)):
                    yield large


def _is_at_least(name: str, term: Term, facts: Facts) -> bool:
    """Whether a natural number is never less than the variable."""
    match term:
        case App("add", args) if term.type == NAT:
            return any(_is_at_least(name, each, facts) for each in args)
        case App("mul", args) if term.type == NAT:
            large = [_is_at_least(name, each, facts) for each in args]
            return any(large) and all(ok or is_positive(a, facts) for ok, a in zip(large, args, strict=True))
        case App("pow", (base, Num() as exponent)) if term.type == NAT:
            return _is_at_least(name, base, facts) and is_positive(exponent, ())
        case App("pow", (Num(digits), exponent)) if term.type == NAT and digits not in ("0", "1"):
            return _is_at_least(name, exponent, facts)
    return _is(name, term)


def _is(name: str, term: Term) -> bool:
    return isinstance(term, Var) and term.name == name
