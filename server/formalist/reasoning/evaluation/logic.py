"""Propositions as plain logic: concepts that hide a quantifier, and conjunctions taken apart."""

from dataclasses import dataclass, field

from formalist.statement.relations import INTERVALS, MONOTONICITY
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Call,
    Term,
    Var,
    app,
    free_names,
    fresh_name,
    substitute,
)
from formalist.statement.tree import Variable

_OPPOSITES = {"eq": "ne", "ne": "eq"}
_PRESERVING = MONOTONICITY | {"injective": ("ne", "ne")}


def negated(term: Term) -> Term:
    match term:
        case App("not", (inner,)):
            return inner
        case App(concept, args) if concept in _OPPOSITES:
            return App(_OPPOSITES[concept], args)
    return app("not", term)


def expansion(term: App) -> Term | None:
    """The same proposition, with its quantifier written out."""
    taken = free_names(term)
    names = fresh_name("x", taken), fresh_name("y", taken)

    def bound(binder: Binder, variable: Var, body: Term) -> Term:
        assert variable.type
        return Bind(binder, variable.name, variable.type, body)

    match term.concept, term.args, term.args[-1].type if term.args else None:
        case "member", (element, Bind("set", name, _, body)), _:
            return substitute(body, {name: element})
        case "member", (element, App(kind, (low, high))), _ if kind in INTERVALS:
            return app("and", app(INTERVALS[kind][0], low, element), app(INTERVALS[kind][1], element, high))
        case "ne", args, App("set" | "function"):
            return app("not", App("eq", args))
        case concept, args, App("set" | "finset" as kind, (element,)):
            x = Var(names[0], type=element)
            inside = [app("member", x, collection) for collection in args]
            match concept:
                case "subset":
                    return bound("forall", x, app("implies", *inside))
                case "eq" if kind == "set":
                    return app("and", app("subset", *args), app("subset", *args[::-1]))
                case "proper_subset":
                    return app("and", app("subset", *args), app("not", app("subset", *args[::-1])))
                case "disjoint":
                    return app("not", bound("exists", x, app("and", *inside)))
                case "nonempty":
                    return bound("exists", x, inside[0])
                case "least" | "greatest":
                    beyond = app("lt" if concept == "least" else "gt", x, args[0])
                    better = bound("exists", x, app("and", inside[1], beyond))
                    return app("and", app("member", *args), app("not", better))
        case concept, (*others, f), App("function", (source, target)):
            x, y = (Var(name, type=source) for name in names)
            fx, fy = Call(f, (x,), type=target), Call(f, (y,), type=target)
            match concept:
                case "eq":
                    return bound("forall", x, app("eq", Call(others[0], (x,), type=target), fx))
                case "surjective":
                    y = Var(y.name, type=target)
                    return bound("forall", y, bound("exists", x, app("eq", fx, y)))
                case "bijective":
                    return app("and", app("injective", f), app("surjective", f))
                case _ if concept in _PRESERVING:
                    given, shown = _PRESERVING[concept]
                    law = app("implies", app(given, x, y), app(shown, fx, fy))
                    return bound("forall", x, bound("forall", y, law))
    return None


@dataclass
class Problem:
    """Variables, and the facts that their values must satisfy."""

    taken: set[str] = field(default_factory=set)
    variables: list[Variable] = field(default_factory=list)
    facts: list[Term] = field(default_factory=list)

    def bind(self, binding: Bind) -> Term:
        """Take a binder's variable, renamed if need be, and give its body."""
        name = fresh_name([binding.name or "_"], self.taken)
        self.taken.add(name)
        self.variables.append(Variable(name, binding.domain, span=binding.span))
        if name == binding.name:
            return binding.body
        return substitute(binding.body, {binding.name: Var(name, type=binding.domain)})

    def require(self, fact: Term) -> None:
        match fact:
            case Bind("exists"):
                self.require(self.bind(fact))
            case App("not", (Bind("forall") as binding,)):
                self.require(negated(self.bind(binding)))
            case App("and", parts):
                for part in parts:
                    self.require(part)
            case App("not", (App("or", parts),)):
                for part in parts:
                    self.require(negated(part))
            case App("not", (App("implies", (premise, claim)),)):
                self.require(app("and", premise, negated(claim)))
            case App("not", (App("not" | "eq" | "ne") as inner,)):
                self.require(negated(inner))
            case App("member") if expanded := expansion(fact):
                self.require(expanded)
            case _:
                self.facts.append(fact)

    def requiring(self, *facts: Term) -> "Problem":
        extended = Problem(set(self.taken), list(self.variables), list(self.facts))
        extended.require(app("and", *facts))
        return extended

    def assume(self, proposition: Term) -> Term:
        """Take its leading variables and premises, and give what it then claims."""
        while True:
            match proposition:
                case Bind("forall"):
                    proposition = self.bind(proposition)
                case App("implies", (premise, claim)):
                    self.require(premise)
                    proposition = claim
                case _:
                    return proposition
