"""A declaration with its constants in the prover's notation, such as `xs[i]`, where they have no words."""

import re
from dataclasses import replace

from formalist.lexicon.concepts import Language, Lexicon
from formalist.provers.inspection import PROOF, Elaborated
from formalist.statement.terms import Call, Const, Term, Var, map_children
from formalist.statement.tree import rewritten
from formalist.statement.types import TYPE


def in_notation(declaration: Elaborated, lexicon: Lexicon, language: Language) -> Elaborated:
    """For the writer: its name and its constants are as the prover's notation has them."""
    if not declaration.notations:
        return declaration
    notations = _notations(declaration, lexicon, language)
    return replace(
        declaration,
        name=_defined(declaration),
        statement=rewritten(declaration.statement, lambda term: _in_notation(term, notations)),
        value=declaration.value and _in_notation(declaration.value, notations),
    )


def _defined(declaration: Elaborated) -> str:
    """An operator is shown between its parameters."""
    notation = declaration.notations.get(declaration.name, "")
    values = [each for each in declaration.statement.variables if each.type != TYPE]
    return notation if notation and notation.count("#") == len(values) else declaration.name


def _notations(declaration: Elaborated, lexicon: Lexicon, language: Language) -> dict[str, str]:
    """Words are better than notation, where there are any."""
    worded = {
        each.constant for each in lexicon.concepts.values() if each.constant and each.wordings(language)
    }
    return {name: notation for name, notation in declaration.notations.items() if name not in worded}


def _in_notation(term: Term, notations: dict[str, str]) -> Term:
    """The writer fills the slots in a constant's name. No argument but a proof may be left out."""
    term = map_children(term, lambda child: _in_notation(child, notations))
    if isinstance(term, Call) and isinstance(term.function, Var) and term.function.name in notations:
        term = Const(term.function.name, term.args, type=term.type)
    if not isinstance(term, Const) or term.name not in notations:
        return term
    slots = {int(slot) - 1 for slot in re.findall(r"#(\d)", notations[term.name])}
    used, more = term.args[: max(slots) + 1], term.args[max(slots) + 1 :]
    if len(used) <= max(slots) or any(arg != PROOF for index, arg in enumerate(used) if index not in slots):
        return term
    if all(arg == PROOF for arg in more):
        return replace(term, name=notations[term.name], args=used)
    return Call(Const(notations[term.name], used), more, type=term.type)
