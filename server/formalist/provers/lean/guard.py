"""Untrusted text at a site: vetted by the plugin's `Guard`, and elaborated by its `Clauses`."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from formalist.lexicon.concepts import Lexicon
from formalist.provers import untrusted
from formalist.provers.lean import printer
from formalist.provers.lean.errors import Interrupted, Unavailable
from formalist.provers.lean.identifiers import IDENTIFIER, is_usable
from formalist.provers.lean.lexer import heads, lex
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.protocols import CheckedClause, Fragment, Inexpressible
from formalist.provers.untrusted import AnyClause
from formalist.statement.terms import Term, Var, Verbatim
from formalist.statement.tree import (
    Conclusion,
    Instance,
    LocalDefinition,
    Premise,
    Statement,
    Variable,
    content,
)
from formalist.statement.types import TYPE

_KINDS = {
    Variable: "variable",
    Instance: "instance",
    Premise: "premise",
    LocalDefinition: "definition",
    Conclusion: "conclusion",
}
_NEED_THEIR_LINES = frozenset({"let", "letI", "have", "haveI", "by", "do", "calc", "match", "{"})
_ECHOES = {Instance: "failed to synthesize", Premise: "failed to prove index is valid"}
"""What a later clause says when it lacks an earlier one."""


class LeanGuard:
    def __init__(self, session: Session, site: Site) -> None:
        self._session, self._site = session, site
        self._answers: dict[str, list[dict[str, Any] | None]] = {}
        """A statement is usually drafted just after its clauses were checked."""

    async def vet(self, fragment: Fragment, texts: Sequence[str], namespace: str = "") -> list[str | None]:
        found = {text: _objection(text, fragment) for text in texts}
        asked = [text for text, objection in found.items() if objection is None]
        try:
            answers = await self._call("Guard.objections", {"fragment": fragment, "texts": asked}, namespace)
        except Unavailable as error:
            return [str(error)] * len(texts)
        found |= {text: answer and answer["message"] for text, answer in zip(asked, answers, strict=True)}
        return [found[text] for text in texts]

    async def check_clauses(
        self, statement: Statement, lexicon: Lexicon, environment: printer.Environment
    ) -> list[CheckedClause]:
        clauses = statement.clauses
        texts = [text for clause in clauses for text in untrusted.pieces(clause)]
        results = [_printed(clause, texts, lexicon, environment) for clause in clauses]
        requests = {
            index: {
                "kind": _KINDS[type(clause)],
                "name": (name := untrusted.name_of(clause)) and printer.term(Var(name), lexicon, environment),
                "text": results[index].text,
                "pieces": [text for text in untrusted.pieces(clause) if text != results[index].text],
            }
            for index, clause in enumerate(clauses)
            if results[index].status == "elaborates" and not untrusted.is_declared(clause)
        }
        for index, objection in zip(requests, await self._elaborate(list(requests.values())), strict=True):
            results[index] = replace(results[index], **objection or {})
        return untrusted.without_echoes(clauses, _without_lacks(clauses, results), heads)

    async def _elaborate(self, clauses: list[dict[str, Any]]) -> Sequence[dict[str, Any] | None]:
        key, seconds = json.dumps(clauses), self._session.limits.candidate_seconds
        if key in self._answers:
            return self._answers[key]
        try:
            answer = await self._call(
                "Clauses.check", {"clauses": clauses, "milliseconds": int(1000 * seconds)}
            )
        except Unavailable as error:
            return [{"status": "refused", "message": str(error)}] * len(clauses)
        except Interrupted as error:
            return [{"status": "not checked", "message": str(error)}] * len(clauses)
        if answer is None:
            return [{"status": "not checked", "message": "Lean did not finish checking it."}] * len(clauses)
        return self._answers.setdefault(key, answer)

    async def _call(self, method: str, params: Any, namespace: str = "") -> Any:
        site, seconds = self._site, 2 * self._session.limits.candidate_seconds
        preamble = (*site.preamble, f"namespace {namespace}") if namespace else site.preamble
        return await self._session.call(
            site.document, site.kept.start, method, params, preamble=preamble, seconds=seconds
        )


def tidied(statement: Statement) -> Statement:
    """Verbatim text goes on one line where its lines mean nothing."""

    def tidy(term: Verbatim) -> Term:
        text = term.text.replace("\r\n", "\n").replace("\t", " ").strip()
        if text in ("Type*", "Type _"):
            return TYPE
        lexed = lex(text)
        if not lexed.comments and not any(t.text in _NEED_THEIR_LINES or "\n" in t.text for t in lexed.code):
            text = " ".join(line.strip(" ") for line in text.split("\n"))
        return replace(term, text=text)

    return untrusted.with_verbatim(statement, tidy)


def _objection(text: str, fragment: Fragment) -> str | None:
    """A comment at the end would swallow what is put after the text, and a term's lines may be rewrapped."""
    if objection := untrusted.objection_to_characters(text):
        return objection
    comments = lex(text).comments if fragment in ("term", "signature") else []
    if any(fragment == "term" or not text[comment.end :].strip() for comment in comments):
        return "it has a comment"
    return None


def _printed(
    clause: AnyClause, texts: Collection[str], lexicon: Lexicon, environment: printer.Environment
) -> CheckedClause:
    """It `elaborates` if there is nothing against asking Lean."""
    pieces = untrusted.pieces(clause)
    try:
        text = printer.term(content(clause), lexicon, environment)
    except Inexpressible as error:
        return CheckedClause(" ".join(pieces), "failed", str(error))
    for piece in pieces:
        if objection := _objection(piece, "term"):
            return CheckedClause(text, "refused", objection)
    for name in untrusted.bound_names(clause):
        if not IDENTIFIER.fullmatch(name.translate(dict.fromkeys(map(ord, "λΠΣ"), "x"))):
            return CheckedClause(text, "refused", f"{name!r} is no name for a variable")
        # The printer would rename it, but not where verbatim text uses it.
        if not is_usable(name, environment.tokens) and any(name in heads(each) for each in texts):
            return CheckedClause(
                text, "failed", f"`{name}` is reserved here, so no variable can have it as a name"
            )
    return CheckedClause(text, "elaborates")


def _without_lacks(clauses: Sequence[AnyClause], results: Sequence[CheckedClause]) -> list[CheckedClause]:
    echoes: set[str] = set()
    judged = []
    for clause, result in zip(clauses, results, strict=True):
        if result.status == "failed" and any(echo in result.message for echo in echoes):
            result = replace(
                result, status="not checked", message="It may rest on an earlier clause that failed."
            )
        if result.status != "elaborates" and type(clause) in _ECHOES:
            echoes.add(_ECHOES[type(clause)])
        judged.append(result)
    return judged
