"""Decision procedures, which Agda needs wherever a value depends on a proposition."""

from dataclasses import replace

from formalist.provers.protocols import Inexpressible
from formalist.statement.relations import ascending
from formalist.statement.terms import App, Bind, Const, Num, Term, Var, app, free_names, fresh_name
from formalist.statement.types import INT, NAT, RAT

_DECIDED = frozenset(["eq", "lt", "le", "divides", "prime", "coprime", "congruent"])


def decider_of(predicate: str) -> str:
    return f"{predicate}?"


def decision(claim: Term) -> Term:
    """A term of type `Dec claim`, in the concepts of `phrases.py`, or else `Inexpressible`."""
    match claim:
        case Const(name, args):
            return Const(decider_of(name), args)
        case App("not" | "and" | "or" | "implies" as connective, parts):
            return App(f"{connective}?", tuple(map(decision, parts)))
        case App("ne", sides):
            return app("not?", decision(App("eq", sides)))
        case App("gt" | "ge", (_, _)):
            return decision(ascending(claim))
        case App("even", (number,)):
            return decision(app("divides", Num("2", type=number.type), number))
        case App("odd", (number,)):
            return app("not?", decision(app("even", number)))
        case App("congruent", (a, b, modulus)) if a.type == INT:
            return decision(app("divides", modulus, App("sub", (a, b), type=INT)))
        case App("divides", args) if args[0].type == INT:
            return App("divides?", tuple(App("magnitude", (each,), type=NAT) for each in args))
        case App("all_among" | "any_among" as concept, (among, Bind() as test)):
            return App(f"{concept}?", (among, replace(test, body=decision(test.body))))
        case App("list_member", (member, among)) if member.type:
            other = Var(fresh_name("yz", free_names(member)), type=member.type)
            return decision(
                app("any_among", among, Bind("lambda", other.name, member.type, app("eq", member, other)))
            )
        case App(concept, args) if concept in _DECIDED and args[0].type in (NAT, INT, RAT):
            return App(f"{concept}?", args)
    raise undecided("this condition")


def undecided(what: str) -> Inexpressible:
    return Inexpressible(f"Agda needs a decision procedure for {what}, and none is known.")


def computed(term: App) -> Term | None:
    """A concept that tests a condition, with the decision in its place."""
    match term:
        case App("if", (condition, then, otherwise)):
            return App("if?", (decision(condition), then, otherwise), type=term.type)
        case App("list_filter", args):
            return computed(App("filter", args, type=term.type))
        case App("filter" | "largest" | "smallest" as concept, (among, Bind() as test)):
            return App(f"{concept}?", (among, replace(test, body=decision(test.body))), type=term.type)
    return None
