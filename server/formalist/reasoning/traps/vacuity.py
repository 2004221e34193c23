"""Statements that say nothing: contradictory premises, a trivial conclusion, unused variables."""

from formalist.prose.elaboration.bounds import at_most, is_plain
from formalist.statement.terms import App, Num, free_names, operands
from formalist.statement.tree import Conclusion, Premise, Statement, Variable


def contradictory_premises(statement: Statement) -> list[Premise]:
    """Premises that are proved not to hold together, or none."""
    premises = [premise for premise in statement.premises if is_plain(premise.term)]
    return premises if at_most(Num("1"), Num("0"), [premise.term for premise in premises]) else []


def trivial_conclusions(statement: Statement) -> list[Conclusion]:
    """Those that are `True`, a premise, or the same on both sides."""
    given = [part for premise in statement.premises for part in operands("and", premise.term)]

    def trivial(conclusion: Conclusion) -> bool:
        match conclusion.term:
            case App("true"):
                return True
            case App("eq" | "iff" | "le" | "ge", (a, b)) if a == b:
                return True
        return conclusion.term in given

    return list(filter(trivial, statement.conclusions))


def unused_variables(statement: Statement) -> list[Variable]:
    """Those that no later clause mentions."""
    return [
        clause
        for index, clause in enumerate(statement.context)
        if isinstance(clause, Variable)
        and clause.name
        not in free_names(Statement(statement.context[index + 1 :], statement.conclusions).as_term())
    ]
