"""Making untrusted clauses fit to print: on one line, with the library names that they qualify imported."""

import re
from dataclasses import replace

from formalist.provers import untrusted
from formalist.provers.agda.guard import is_plain_name, objection
from formalist.provers.agda.phrases import tagged
from formalist.provers.agda.scope import Scope, look_up, may_exist
from formalist.provers.agda.tokens import KEYWORDS, Token, module_of, short_name, tokenize
from formalist.provers.untrusted import AnyClause
from formalist.statement.source import Document, Edit
from formalist.statement.terms import Verbatim
from formalist.statement.tree import Statement


def on_one_line(statement: Statement) -> Statement:
    """A line comment keeps its line end, so that a repair can tell where it stops."""

    def joined(term: Verbatim) -> Verbatim:
        has_comment = any(token.kind == "comment" for token in tokenize(term.text))
        return (
            term if has_comment else replace(term, text=re.sub(r"[ \t]*[\t\r\n]\s*", " ", term.text.strip()))
        )

    return untrusted.with_verbatim(statement, joined)


def words(text: str) -> set[str]:
    return {token.text for token in tokenize(text)}


def objection_to(clause: AnyClause, verbatim: set[str]) -> str | None:
    """A keyword can name a variable that no `verbatim` word refers to, for the printer renames it."""
    for name in untrusted.bound_names(clause):
        is_renamed = name not in verbatim and (name in KEYWORDS or re.fullmatch(r"[^\W\d]\w*_\w+", name))
        if not (is_plain_name(name) or is_renamed):
            return f"{name!r} is no name for a variable"
    return next(filter(None, (objection(text, "term") for text in untrusted.pieces(clause))), None)


async def with_library_names(statement: Statement, scope: Scope) -> Statement:
    """Tag each word such as `Data.List.Base.length` whose module the file has not imported."""
    texts = [text for clause in statement.clauses for text in untrusted.pieces(clause)]
    qualified = {word for text in texts for word in words(text) if module_of(word) and short_name(word)}
    meanings = {word: readings(word) for word in qualified if may_exist(scope.session, module_of(word))}
    if not meanings:
        return statement
    await look_up(scope.session, (name for names in meanings.values() for name in names))

    def tag(token: Token, is_between: bool) -> str:
        plain, *operators = meanings[token.text]
        names = [plain, *operators] if is_between else [plain, *reversed(operators)]
        name = next((name for name in names if scope.session.library_names[name]), None)
        return tagged(name, short_name(token.text)) if name else token.text

    def tagging(term: Verbatim) -> Verbatim:
        tokens = tokenize(term.text)
        edits = (
            Edit(token.span, tag(token, index > 0 and _ends_operand(tokens[index - 1].text)))
            for index, token in enumerate(tokens)
            if token.text in meanings
        )
        return replace(term, text=Document(scope.insertion.document.path, term.text).edited(edits).text)

    return untrusted.with_verbatim(statement, tagging)


def readings(word: str) -> list[str]:
    """`M.+` is a name, or an infix, postfix or prefix operator."""
    module, part = module_of(word), short_name(word)
    return (
        [word]
        if "_" in part
        else [word, *(f"{module}.{name}" for name in (f"_{part}_", f"_{part}", f"{part}_"))]
    )


def _ends_operand(word: str) -> bool:
    return word not in KEYWORDS and (word in (")", "}", "[]") or short_name(word)[:1].isalnum())
