"""The letters that a project's words depend on without showing them, as after "Fix a modulus m"."""

from formalist.lexicon.concepts import Lexicon
from formalist.prose.formula.definitions import expansion, letters
from formalist.prose.readings import Unreadable
from formalist.statement.terms import App, Bind, Call, Term, Var, app, concept_of, free_names, subterms
from formalist.statement.tree import Statement
from formalist.statement.types import UNKNOWN


def unmentioned(term: Term, lexicon: Lexicon) -> list[Var]:
    parts = list(subterms(term))
    mentioned = {part.name for part in parts if isinstance(part, Var | Bind)}
    found = {}
    for part in parts:
        match part:
            case Call(Var(name)) if name in letters(lexicon):
                concept = letters(lexicon)[name][0]
            case App(concept) if concept.startswith("`"):
                pass
            case _:
                continue
        for letter in free_names(expansion(concept, lexicon) or UNKNOWN):
            if letter not in mentioned and not letter.startswith("#"):
                found[letter] = Var(letter, span=part.span)
    return list(found.values())


def introducing(variables: list[Var], term: Term) -> Term:
    for variable in (each for each in variables if each.name not in free_names(term)):
        term = app("implies", app("is_a", variable, UNKNOWN), term)
    return term


def refuse_rivals(statement: Statement, understood: list[Var]) -> None:
    """In "If S is a preorder, every chain…" the chains are those of S, and not of the text's R."""
    functions = [each.name for each in statement.variables if concept_of(each.type) == "function"]
    for variable in understood:
        if variable.name in functions and functions[1:]:
            problem = f"this depends on {variable.name}; say what {variable.name} is"
            raise Unreadable(problem, *filter(None, [variable.span]))
