"""The clauses of a model's outline that the grammar can read, and so translates exactly."""

from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.reasoning.translation.checking import names_in_text
from formalist.reasoning.translation.outline import Entry, Outline
from formalist.statement.terms import Term, Verbatim, subterms
from formalist.statement.tree import Assumption, Statement, Variable


def with_grammar(outline: Outline, lexicon: Lexicon, in_file: Sequence[Variable]) -> Outline:
    for index in range(len(outline.leaves)):
        entry = outline.leaves[index]
        # What the grammar passes on from backticks is the model's text, and is translated as such.
        if (term := _term(entry, lexicon, in_file)) and _is_typed(term):
            outline = outline.replaced(entry.label, replace(entry.part, term=term, origin="grammar"))
    return outline


def _term(entry: Entry, lexicon: Lexicon, in_file: Sequence[Variable]) -> Term | None:
    part = entry.part
    types: dict[str, Term | None] = {variable.name: variable.type for variable in in_file}
    types |= {variable.name: variable.term for variable in entry.variables}
    known = [Variable(name, type, in_scope=True) for name, type in types.items() if type and _is_typed(type)]
    # The grammar would take `AB` for a product, or `e` for Euler's number, if it did not know the variable.
    foreign = types.keys() - {variable.name for variable in known}
    words = part.says.removeprefix("a ") if part.role == "variable" else part.says
    if part.role == "instance" or foreign & names_in_text(words):
        return None
    if part.role == "variable":
        others = [variable for variable in known if variable.name != part.name]
        statement = _only_reading(
            f"Let {part.name} be {part.says}. {part.name} = {part.name}.", lexicon, others
        )
        own = _own_context(statement) if statement else ()
        return own[0].type if len(own) == 1 and isinstance(own[0], Variable) else None
    statement = _only_reading(part.says, lexicon, known)
    if not statement or any(not variable.in_scope for variable in statement.variables):
        return None
    return Statement(_own_context(statement), statement.conclusions).as_term()


def _only_reading(prose: str, lexicon: Lexicon, variables: Sequence[Variable]) -> Statement | None:
    """Where the grammar would have to assume or choose anything, the model knows the text better."""
    try:
        reading, *others = read(prose, lexicon, variables)
    except Unreadable:
        return None
    return reading.statement if reading.is_whole and not reading.notes and not others else None


def _own_context(statement: Statement) -> tuple[Assumption, ...]:
    return tuple(c for c in statement.context if not (isinstance(c, Variable) and c.in_scope))


def _is_typed(term: Term) -> bool:
    return not any(isinstance(part, Verbatim) for part in subterms(term))
