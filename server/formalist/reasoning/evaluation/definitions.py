"""Facts that define a variable, so that its value need not be searched for and they need not be checked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from formalist.reasoning.evaluation.logic import Problem
from formalist.reasoning.evaluation.values import Code, Function, Value, Values, capped, natural
from formalist.statement.terms import App, Bind, Call, Num, Term, Var, app, children, free_names
from formalist.statement.tree import Variable
from formalist.statement.types import NAT, NUMBERS

Compile = Callable[[Term], Code]

_LONGEST_SEQUENCE = 2500


@dataclass(frozen=True)
class Definition:
    fact: Term
    value: Term
    unique: bool
    """No other value satisfies the fact."""

    @property
    def needs(self) -> list[str]:
        return free_names(self.value)

    def compiled(self, compile: Compile) -> Code:
        return compile(self.value)


@dataclass(frozen=True)
class Recurrence(Definition):
    """`value` is a function of `n` that gives the term at `n + offset` from earlier ones."""

    name: str
    offset: int
    first: dict[int, Term]
    """Some of the terms before the recurrence applies. The others are taken to be 0."""
    start: int

    @property
    def needs(self) -> list[str]:
        return [
            name for name in free_names(app("and", self.value, *self.first.values())) if name != self.name
        ]

    def compiled(self, compile: Compile) -> Code:
        step, first = compile(self.value), {index: compile(term) for index, term in self.first.items()}

        def sequence(values: Values) -> Function:
            terms = [first[index](values) if index in first else 0 for index in range(self.start)]

            def term(index: Value) -> Value:
                while len(terms) <= natural(index, _LONGEST_SEQUENCE):
                    terms.append(capped(following(len(terms) - self.offset)))
                return terms[int(index)]

            following = step({**values, self.name: Function(term)})
            return Function(term)

        return sequence


def definitions(variable: Variable, facts: Sequence[Term]) -> Iterator[Definition]:
    """From `x = …`, `∀ a, … → f a = …`, `∀ a, a ∈ s ↔ …` and `∀ n, f (n + 1) = … f n …`."""
    for fact in facts:
        inner = Problem({variable.name, *free_names(fact)})
        claim = inner.assume(fact)
        if not isinstance(claim, App) or claim.concept not in ("eq", "iff"):
            continue
        for left, value in (claim.args, claim.args[::-1]):
            if variable.name in free_names(value):
                yield from _recurrence(variable, fact, inner, left, value, facts)
            elif (defined := _abstracted(variable, inner.variables, left, value)) is not None:
                yield Definition(fact, defined, unique=not inner.facts)


def _abstracted(variable: Variable, bound: Sequence[Variable], left: Term, value: Term) -> Term | None:
    names = [each.name for each in bound]
    match left:
        case Var(variable.name) if not bound:
            return value
        case App("member", (Var(element), Var(variable.name))) if names == [element]:
            return Bind("set", element, bound[0].type, value, type=variable.type)
        case Call(Var(variable.name), args) if [isinstance(arg, Var) and arg.name for arg in args] == names:
            for each in reversed(bound):
                value = Bind("lambda", each.name, each.type, value)
            return value
    return None


def _recurrence(
    variable: Variable, fact: Term, inner: Problem, left: Term, value: Term, facts: Sequence[Term]
) -> Iterator[Recurrence]:
    """Only where every term depends on earlier ones alone, so that such a sequence certainly exists."""
    match inner.variables, left:
        case [Variable(n, type)], Call(Var(variable.name), (index,)) if type == NAT and left.type in NUMBERS:
            least = _least(n, inner.facts)
        case _:
            return
    if least is None or (offset := _offset(n, index, 0)) is None or least + offset > _LONGEST_SEQUENCE:
        return

    def looks_back(term: Term) -> bool:
        match term:
            case Call(Var(variable.name), (earlier,)):
                return (step := _offset(n, earlier, least)) is not None and step < offset
            case Var(variable.name):
                return False
            case Bind(_, name) if name in (n, variable.name):
                return False
        return all(map(looks_back, children(term)))

    if looks_back(value):
        first: dict[int, Term] = {}
        for other in facts:
            match other:
                case App("eq", (Call(Var(variable.name), (Num(digits),)), term)):
                    if variable.name not in free_names(term):
                        first[int(digits)] = term
        start = least + offset
        unique = all(index in first for index in range(start))
        yield Recurrence(fact, Bind("lambda", n, NAT, value), unique, variable.name, offset, first, start)


def _least(n: str, guards: Sequence[Term]) -> int | None:
    match guards:
        case []:
            return 0
        case [App("le" | "lt" as order, (Num(low), Var(name)))] if name == n:
            return int(low) + (order == "lt")
        case [App("ge" | "gt" as order, (Var(name), Num(low)))] if name == n:
            return int(low) + (order == "gt")
    return None


def _offset(n: str, index: Term, least: int) -> int | None:
    """The k of `n + k`, or the -k of an `n - k` that cannot truncate."""
    match index:
        case Var(name) if name == n:
            return 0
        case App("add", (Var(name), Num(k))) if name == n:
            return int(k)
        case App("sub", (Var(name), Num(k))) if name == n and int(k) <= least:
            return -int(k)
    return None
