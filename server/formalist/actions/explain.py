"""Read-back: what a declaration means, in prose that is made from its elaborated term.

    theorem t (m n : Int) (hm : m % 2 = 1) (hn : n % 2 = 1) : (m + n) % 2 = 0

reads "Let m and n be odd integers. Then m + n is even."
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.notation import in_notation
from formalist.lexicon.concepts import Language, Lexicon
from formalist.lexicon.files import builtin
from formalist.lexicon.project import lexicon_at
from formalist.lexicon.vocabulary import learned
from formalist.project import project_of
from formalist.prose.writer import say, say_definition
from formalist.provers.inspection import ANSWER, PROOF, Elaborated
from formalist.provers.protocols import Prover
from formalist.statement.source import Document, Edit, Span
from formalist.statement.terms import App, app, subterms
from formalist.statement.tree import Definition, Statement, decompose
from formalist.statement.types import UNKNOWN

_WHETHER = {
    "en": "Open question: is the following true?",
    "fr": "Question ouverte : l'énoncé suivant est-il vrai ?",
    "sv": "Öppen fråga: är följande sant?",
}
_WHICH = {
    "en": "Open question: which answer makes the following true?",
    "fr": "Question ouverte : quelle réponse rend vrai l'énoncé suivant ?",
    "sv": "Öppen fråga: vilket svar gör följande sant?",
}
EXPANDED = {
    "en": "With the project's definitions expanded:",
    "fr": "En développant les définitions du projet :",
    "sv": "Med projektets definitioner utskrivna:",
}


@dataclass(frozen=True, slots=True)
class ReadBack:
    declaration: Elaborated
    language: Language
    text: str
    expanded: str | None = None
    """With the project's own definitions expanded in place, where that was asked for and differs."""


async def explain(
    prover: Prover,
    document: Document,
    within: Sequence[Span] | None = None,
    language: Language | None = None,
    expand: bool = False,
) -> list[ReadBack]:
    """Of the declarations that touch the spans, or all. The default language is the project's."""
    language = language or project_of(document.path).settings.language
    found = []
    for declaration in await prover.inspector.elaborated(document, within):
        text, expanded = read_back(document.path, declaration, language), None
        if expand and (opened := await prover.inspector.expanded(document, declaration)) != declaration:
            expanded = read_back(document.path, opened, language)
        found.append(ReadBack(declaration, language, text, None if expanded == text else expanded))
    return found


async def docstring_edit(prover: Prover, document: Document, declaration: Elaborated) -> Edit:
    """It makes the read-back the declaration's comment, in place of any that it has."""
    return await prover.inspector.documented(document, declaration, read_back(document.path, declaration))


def read_back(path: Path, declaration: Elaborated, language: Language | None = None) -> str:
    language = language or project_of(path).settings.language
    constants, lexicon = declaration.constants, lexicon_for(path, declaration)
    shown = in_notation(declaration, lexicon, language)
    statement = shown.statement
    if declaration.kind == "definition":
        return say_definition(shown.name, statement, shown.value, lexicon, language, constants)
    if not declaration.asks:
        return say(statement, lexicon, language, constants)
    if asked := _yes_or_no(statement):
        return f"{_WHETHER[language]} {say(asked, lexicon, language, constants)}"
    return f"{_WHICH[language]} {say(statement, lexicon, language, constants)}"


def lexicon_for(path: Path, declaration: Elaborated) -> Lexicon:
    return lexicon_at(path, _vocabulary(declaration))


def _vocabulary(declaration: Elaborated) -> list[Definition]:
    """A project's own `Nat` is "a natural number" only where the built-in one is not, beside it."""
    concepts = builtin().concepts
    whole = app("and", declaration.statement.as_term(), declaration.value or PROOF)
    used = {part.concept for part in subterms(whole) if isinstance(part, App)} & concepts.keys()
    taken = {wording for concept in used for wording in concepts[concept].en}
    own = (each for each in declaration.constants if each.name in declaration.own and each.result != UNKNOWN)
    return [each for each in own if taken.isdisjoint(learned(each).en)]


def _yes_or_no(statement: Statement) -> Statement | None:
    match statement.context, statement.claim:
        case (), App("iff", (left, right)) if ANSWER in (left, right):
            return decompose(right if left == ANSWER else left)
    return None
