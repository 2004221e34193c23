"""Lean's `Folder`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from formalist.provers.folding import Predicate, conjunction, removal, with_parentheses
from formalist.provers.inspection import Elaborated
from formalist.provers.lean.keywords import THEOREMS
from formalist.provers.lean.lexer import Token
from formalist.provers.lean.outline import name_parts, outline
from formalist.provers.lean.scanner import LeanScanner
from formalist.statement.source import Document, Edit, Span
from formalist.statement.terms import fresh_name

if TYPE_CHECKING:
    from formalist.provers.lean.session import Session
    from formalist.provers.lean.worker import Worker


class LeanFolder:
    def __init__(self, session: Callable[[], "Session"]) -> None:
        self._session = session

    def signature_at(self, document: Document, offset: int) -> Span | None:
        for each in LeanScanner().declarations(document):
            if each.keyword in THEOREMS and each.span.start <= offset <= each.span.end:
                tokens = _outermost(document, each.name_span.start)
                end = next((token.start for token in tokens if token.text == ":="), each.span.end)
                signature = Span(each.name_span.start, end)
                return signature if signature.touches(Span(offset, offset)) else None
        return None

    async def predicates(self, document: Document, declaration: Elaborated) -> list[Predicate]:
        from formalist.provers.lean.declarations import decoder_for
        from formalist.provers.lean.inspector import vocabulary_of

        async def read(worker: "Worker") -> list[Predicate]:
            roots, patterns = vocabulary_of(worker)
            answer = await worker.call(declaration.span.start, "Predicates.all", roots, (), None)
            await patterns.learn(worker, answer["constants"])
            decoder = decoder_for(answer["constants"], patterns.by_head)
            return [
                Predicate(each["name"], tuple(each["parameters"]), decoder.term(each["body"]))
                for each in answer["predicates"]
            ]

        return await self._session().run(document, read)

    def foldings(
        self, document: Document, declaration: Elaborated, clauses: Sequence[Span], phrase: str
    ) -> Iterator[Sequence[Edit]]:
        text = document.text
        if whole := conjunction(text, clauses, "∧"):
            yield [Edit(whole, phrase)]
            premise = _premise(document, whole)
            where = f" at {premise.name}" if premise and premise.name else ""
            if opening := _opening(document, declaration, f"unfold {phrase.split()[0]}{where}", ""):
                yield [Edit(whole, phrase), opening]
            return
        if not (premises := _premises(document, clauses)):
            return
        *earlier, last = sorted(premises, key=lambda premise: premise.span)
        name = fresh_name(["h", "h'"], name_parts(declaration.span.of(text)))
        written = f"({name} : {phrase})" if last.name else f"{phrase} →"
        edits = [*(removal(text, each.span) for each in earlier), Edit(last.span, written)]
        parts = f"⟨{', '.join(part for premise in premises for part in premise.parts)}⟩ := {name}"
        parts += "".join(f"; have {p.name} := {p.rejoined}" for p in premises if p.conjuncts > 1)
        opening = _opening(document, declaration, f"obtain {parts}", f"have {parts}")
        yield [*edits, opening] if opening and last.name else edits


@dataclass(frozen=True, slots=True)
class _Premise:
    span: Span
    """A whole binder `(h : P)`, or `P →`."""
    name: str
    conjuncts: int = 1

    @property
    def parts(self) -> list[str]:
        return (
            [f"{self.name}{i + 1}" for i in range(self.conjuncts)]
            if self.conjuncts > 1
            else [self.name or "_"]
        )

    @property
    def rejoined(self) -> str:
        *others, last = self.parts
        return " <| ".join([*(f"And.intro {part}" for part in others[:-1]), f"And.intro {others[-1]} {last}"])


def _premises(document: Document, clauses: Sequence[Span]) -> list[_Premise]:
    """Those that the clauses make up, or none if a clause is only part of one."""
    found, start = [], 0
    for end in range(1, len(clauses) + 1):
        whole = conjunction(document.text, clauses[start:end], "∧")
        if whole and (premise := _premise(document, whole)):
            found.append(replace(premise, conjuncts=end - start))
            start = end
    return found if start == len(clauses) else []


def _premise(document: Document, clause: Span) -> _Premise | None:
    clause = with_parentheses(document.text, clause)
    tokens = outline(document.text).command_at(clause.start).tokens
    before = [token for token in tokens if token.end <= clause.start][-3:]
    after = next((token for token in tokens if token.start >= clause.end), None)
    match [token.text for token in before], after and after.text:
        case ["(", name, ":"], ")" if after:
            return _Premise(Span(before[0].start, after.end), name)
        case [*_, ":" | "," | "→"], "→" if after:
            return _Premise(Span(clause.start, after.end), "")
    return None


def _opening(document: Document, declaration: Elaborated, tactic: str, term: str) -> Edit | None:
    """It makes a tactic, or the start of a term, the first line of the proof."""
    match _outermost(document, declaration.signature_span.end):
        case [Token(text=":="), Token(text="by") as lead, first, *_]:
            line = tactic
        case [Token(text=":=") as lead, first, *_] if term:
            line = term
        case _:
            return None
    is_one_line = "\n" not in document.text[first.start : declaration.span.end]
    if first.breaks or not is_one_line:
        return Edit(Span(first.start, first.start), line + document.newline + " " * first.column)
    command = outline(document.text).command_at(first.start)
    margin = document.newline + " " * (command.tokens[0].column + 2)
    comment = document.text[lead.end : first.start].rstrip()
    return Edit(Span(lead.end, first.start), comment + margin + line + margin)


def _outermost(document: Document, start: int) -> list[Token]:
    """A command's tokens from an offset on, without what brackets enclose."""
    cut = outline(document.text)
    tokens, index, found = cut.command_at(start).tokens, 0, []
    while index < len(tokens):
        found += [tokens[index]] if tokens[index].start >= start else []
        index = cut.after_group(tokens, index)
    return found
