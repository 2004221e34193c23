"""Lean's `Inspector`."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from formalist.lexicon.files import builtin
from formalist.provers.inspection import ANSWER, PROOF, Elaborated, Heading
from formalist.provers.lean import printer
from formalist.provers.lean.declarations import Reader
from formalist.provers.lean.docstrings import docstring_edit
from formalist.provers.lean.errors import Interrupted, Unavailable
from formalist.provers.lean.inquiry import BATCH, Inquiry
from formalist.provers.lean.outline import outline
from formalist.provers.lean.patterns import Patterns
from formalist.provers.lean.scanner import Declaration, LeanScanner
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.lean.worker import Worker
from formalist.provers.protocols import Inexpressible
from formalist.statement.changes import shared_ends
from formalist.statement.source import Document, Edit, Span
from formalist.statement.terms import Term, Verbatim, map_children, subterms
from formalist.statement.tree import Definition, Statement, Variable, rewritten

_CLOSERS = ("omega", "positivity", "linarith", "simp_all; done", "norm_num at *; done", "grind")
TACTICS = (*(f"(intros; {tactic})" for tactic in _CLOSERS), "decide")
HEARTBEATS = 1500
"""For each tactic, against Lean's usual 200,000. Unlike time, it gives the same answer on every machine."""
SECONDS = 10
_READ_AT_ONCE = 200
"""Declarations. An edit loses no more work than that."""


class LeanInspector:
    def __init__(self, session: Session) -> None:
        self._session = session

    def headings(self, document: Document) -> list[Heading]:
        return [Heading(each.name_span, each.docstring is not None) for each in _written(document)]

    async def elaborated(self, document: Document, within: Sequence[Span] | None = None) -> list[Elaborated]:
        wanted = [
            each for each in _written(document) if within is None or any(map(each.span.touches, within))
        ]
        return await self._read(document, wanted, unfold=False)

    async def definitions(self, document: Document, declaration: Elaborated) -> Sequence[Definition]:
        return (await self._inquiry(document, declaration).scope()).definitions

    async def expanded(self, document: Document, declaration: Elaborated) -> Elaborated:
        if not declaration.own:
            return declaration
        written = [each for each in _written(document) if each.span == declaration.span]
        return next(iter(await self._read(document, written, unfold=True)), declaration)

    async def provable(
        self, document: Document, goals: Sequence[tuple[Elaborated, Statement]]
    ) -> list[bool | None]:
        places: dict[Span, list[int]] = defaultdict(list)
        for index, (declaration, _) in enumerate(goals):
            places[declaration.span].append(index)
        answers: list[bool | None] = [None] * len(goals)
        for indices in places.values():
            declaration = goals[indices[0]][0]
            environment = await self._environment(document, declaration)
            texts = {index: text for index in indices if (text := _closed(goals[index][1], environment))}
            proved = await self._provable(document, declaration, list(dict.fromkeys(texts.values())))
            for index, text in texts.items():
                answers[index] = proved[text]
        return answers

    async def signature(self, document: Document, declaration: Elaborated, statement: Statement) -> str:
        environment = await self._environment(document, declaration)
        start = declaration.signature_span.start
        column = start - document.text.rfind("\n", 0, start)
        text = printer.signature(rewritten(statement, _with_proofs), builtin(), environment, column)
        return (text if text.startswith("\n") else f" {text}").replace("\n", document.newline)

    async def phrase(self, document: Document, declaration: Elaborated, term: Term) -> str:
        return printer.term(_with_proofs(term), builtin(), await self._environment(document, declaration))

    async def documented(self, document: Document, declaration: Elaborated, prose: str) -> Edit:
        command = outline(document.text).command_at(declaration.name_span.start)
        options = command.prefixes(document.text, "set_option")
        verso = await self._session.call(
            document, declaration.span.start, "Declarations.usesVerso", preamble=options
        )
        return docstring_edit(document, command, prose, verso)

    async def _read(
        self, document: Document, wanted: Sequence[Declaration], unfold: bool
    ) -> list[Elaborated]:
        if not wanted:
            return []
        return await self._session.run(document, lambda worker: _remembered(worker, wanted, unfold))

    def _inquiry(self, document: Document, declaration: Elaborated) -> Inquiry:
        return Inquiry(self._session, Site.before(document, declaration.span.start))

    async def _environment(self, document: Document, declaration: Elaborated) -> printer.Environment:
        known = await self._inquiry(document, declaration).known(printer.wanted(builtin()), printer.TOKENS)
        return printer.Environment(known.constants, known.shadowed, known.tokens)

    async def _provable(
        self, document: Document, declaration: Elaborated, signatures: Sequence[str]
    ) -> dict[str, bool | None]:
        answers: dict[str, bool | None] = dict.fromkeys(signatures)
        budget = {"tactics": TACTICS, "heartbeats": HEARTBEATS, "milliseconds": 1000 * SECONDS}
        for start in range(0, len(signatures), BATCH):
            batch = signatures[start : start + BATCH]
            try:
                proved = await self._session.call(
                    document, declaration.span.start, "Automation.provable", {"signatures": batch, **budget}
                )
            except (Interrupted, Unavailable):
                break
            answers.update(zip(batch, proved, strict=True))
        return answers


@lru_cache(maxsize=4)
def _written(document: Document) -> list[Declaration]:
    """A `proof_wanted` declares nothing."""
    return [each for each in LeanScanner().declarations(document) if each.keyword != "proof_wanted"]


def vocabulary_of(worker: Worker) -> tuple[list[str], Patterns]:
    """The roots of the project's own modules, and how its libraries spell concepts."""
    if "patterns" not in worker.memo:
        # Mathlib's names are concepts in Mathlib too.
        roots = [root for root in worker.server.workspace.own_modules(worker.file) if root != "Mathlib"]
        worker.memo["patterns"] = roots, Patterns(builtin())
    roots, patterns = worker.memo["patterns"]
    return roots, patterns


async def _remembered(worker: Worker, wanted: Sequence[Declaration], unfold: bool) -> list[Elaborated]:
    """What was read above an edit still holds, and a hover finds what the meaning checks have read."""
    text, known = worker.positions.text, worker.memo.get("read", {})
    if (old := worker.memo.get("read from", "")) != text:
        settled = _settled(old, text)
        known = {key: each for key, each in known.items() if each.span.end <= settled}
        worker.memo |= {"read from": text, "read": known}
    missing = [each for each in wanted if (each.span, unfold) not in known]
    for start in range(0, len(missing), _READ_AT_ONCE):
        found = await _declarations(worker, missing[start : start + _READ_AT_ONCE], unfold)
        known |= {(each.span, unfold): each for each in found}
    return [known[each.span, unfold] for each in wanted if (each.span, unfold) in known]


def _settled(old: str, text: str) -> int:
    """Up to where Lean makes the same of both. An edit can prolong the command before its own."""
    cut = outline(text)
    index = cut.last_starting_by(shared_ends(old, text)[0]) - 1
    return (cut.mutual_around(index) or cut.commands[index]).span.start if index >= 0 else 0


async def _declarations(worker: Worker, wanted: Sequence[Declaration], unfold: bool) -> list[Elaborated]:
    roots, patterns = vocabulary_of(worker)
    extents = [
        {"name": _extent(worker, each.name_span), "whole": _extent(worker, each.span)} for each in wanted
    ]
    params = {"declarations": extents, "roots": roots, "unfold": unfold}
    answer = await worker.call(0, "Declarations.all", params, (), None)
    await patterns.learn(worker, answer["constants"])
    reader, found = Reader(worker.positions, patterns.by_head, answer["constants"]), []
    for written, node in zip(wanted, answer["declarations"], strict=True):
        if node:
            found.append(reader.elaborated(written, node))
            await asyncio.sleep(0)
    return found


def _extent(worker: Worker, span: Span) -> tuple[int, int]:
    return worker.positions.byte(span.start), worker.positions.byte(span.end)


def _closed(statement: Statement, environment: printer.Environment) -> str | None:
    """Its signature, with the section's variables bound again so that its instances are about them."""
    if any(isinstance(part, Verbatim) and part.text == ANSWER.text for part in subterms(statement.as_term())):
        return None
    context = (replace(c, in_scope=False) if isinstance(c, Variable) else c for c in statement.context)
    try:
        closed = rewritten(replace(statement, context=tuple(context)), _with_proofs)
        return printer.signature(closed, builtin(), environment)
    except Inexpressible:
        return None


def _with_proofs(term: Term) -> Term:
    """Proofs inside a statement, such as that an index is in range, are found again."""
    return Verbatim("by get_elem_tactic") if term == PROOF else map_children(term, _with_proofs)
