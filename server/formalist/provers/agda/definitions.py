"""A typed definition as Agda: its signature, its clauses, and a decision procedure."""

from dataclasses import replace

from formalist.provers.agda.bounding import with_bounded_tests
from formalist.provers.agda.deciding import decider_of, decision
from formalist.provers.agda.printer import Printer
from formalist.provers.agda.proposition import names_in, proposition
from formalist.provers.agda.totality import falling_parameter, with_nonzero_divisors
from formalist.statement.definitions import Equation, NewDefinition
from formalist.statement.terms import (
    App,
    Bind,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    app,
    children,
    free_names,
    fresh_name,
    map_children,
)
from formalist.statement.tree import Conclusion, Statement, Variable
from formalist.statement.types import NAT, NUMBERS, function


def lines_of(definition: NewDefinition, printer: Printer) -> list[str]:
    type = definition.result
    for parameter in reversed(definition.parameters):
        type = function(parameter.type, type)
    signature = f"{definition.name} : {_implicit(definition)}{printer.text(type)}"
    if definition.result in NUMBERS and (falling := falling_parameter(definition)):
        return [signature, *_on_fuel(definition, falling, printer)]
    return [
        signature,
        *(_clause(definition.name, each, definition, printer) for each in _equations(definition)),
    ]


def _on_fuel(definition: NewDefinition, falling: str, printer: Printer) -> list[str]:
    """Agda cannot see that `n / 2` is less than `n`, so a helper counts the calls that may be left."""
    taken = names_in(App("all", tuple(definition.terms))) | {each.name for each in definition.parameters}
    name, fuel = fresh_name(["go"], taken), Var(fresh_name(["fuel"], taken), type=NAT)
    variables = tuple(Var(each.name, type=each.type) for each in definition.parameters)

    def fuelled(term: Term) -> Term:
        term = map_children(term, fuelled)
        is_call = isinstance(term, Const) and term.name == definition.name
        return Const(name, (fuel, *children(term)), type=term.type) if is_call else term

    def more(number: Term) -> Term:
        return App("add", (number, Num("1", type=NAT)), type=NAT)

    cases = (
        Equation((Num("0", type=NAT), *variables), Num("0", type=definition.result)),
        Equation((more(fuel), *variables), fuelled(definition.values[0])),
    )
    helper = replace(
        definition, name=name, parameters=(Variable(fuel.name, NAT), *definition.parameters), body=cases
    )
    start = Const(name, (more(Var(falling, type=NAT)), *variables), type=definition.result)
    _, clause = lines_of(replace(definition, body=start), printer)
    return [clause, "  where", *(f"  {line}" for line in lines_of(helper, printer))]


def decider_lines(definition: NewDefinition, printer: Printer) -> list[str]:
    """Raises `Inexpressible` for a predicate that is not plainly decidable."""
    (equation,) = _equations(definition)
    name, claim = decider_of(definition.name), app("decidable", Const(definition.name, equation.patterns))
    bound = "".join(f"{printer.text(pattern)} " for pattern in equation.patterns)
    signature = f"{name} : {_implicit(definition)}{f'∀ {bound}→ ' * bool(bound)}{printer.text(claim)}"
    return [signature, _clause(name, replace(equation, value=decision(equation.value)), definition, printer)]


def _type_variables(definition: NewDefinition) -> list[str]:
    return free_names(App("all", (*(each.type for each in definition.parameters), definition.result)))


def _implicit(definition: NewDefinition) -> str:
    names = _type_variables(definition)
    return f"{{{' '.join(names)} : Set}} → " if names else ""


def _equations(definition: NewDefinition) -> list[Equation]:
    variables = tuple(Var(each.name, type=each.type) for each in definition.parameters)
    given = [Equation(variables, definition.body)] if isinstance(definition.body, Term) else definition.body
    return [_with_usable_names(each, definition.name) for each in given]


def _with_usable_names(equation: Equation, own: str) -> Equation:
    whole = App("all", (*equation.patterns, equation.value))
    variables = tuple(Variable(name, NAT) for name in free_names(App("all", equation.patterns)))
    term = proposition(Statement(variables, (Conclusion(whole),)), "", None)
    while isinstance(term, Bind):
        term = term.body
    *patterns, value = children(term)
    value = with_nonzero_divisors(with_bounded_tests(value))
    return Equation(tuple(map(_with_successors, patterns)), _structural(value, own))


def _with_successors(term: Term) -> Term:
    match term:
        case App("add", (Var() as count, Num(digits))) if term.type == NAT:
            successor: Term = count
            for _ in range(int(digits)):
                successor = App("suc", (successor,), type=NAT)
            return successor
    return term


def _structural(term: Term, own: str) -> Term:
    """Agda sees that `suc n` is less than `suc (suc n)`, but not that `n + 1` is."""
    term = map_children(term, lambda child: _structural(child, own))
    return map_children(term, _with_successors) if isinstance(term, Const) and term.name == own else term


def _clause(name: str, equation: Equation, definition: NewDefinition, printer: Printer) -> str:
    types = _type_variables(definition)
    needed = () if set(types).isdisjoint(free_names(equation.value)) else types
    left = Const(name, (*(Verbatim(f"{{{each}}}") for each in needed), *equation.patterns))
    return f"{printer.text(left)} = {printer.text(equation.value)}"
