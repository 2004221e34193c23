"""Other spellings of a Lean clause that failed: today's syntax, near-miss names and scoped notation."""

import re
from collections.abc import Iterator, Sequence

from formalist.provers.lean.catalog import LeanCatalog
from formalist.provers.lean.lexer import Token, lex
from formalist.provers.near_misses import intended
from formalist.provers.protocols import CheckedClause, Repair
from formalist.provers.rewriting import Change, repaired
from formalist.statement.source import Span

_UNKNOWN = re.compile(r"[Uu]nknown (?:identifier|constant) [`'](\S+)[`']")
_NO_FIELD = re.compile(r"environment does not contain [`']([^\s`]+)[`']")
_UNKNOWN_LEVEL = re.compile(r"[Uu]nknown universe level [`'](\S+)[`']")
_NUMBER_TYPES = {"ℕ": "Nat", "ℤ": "Int", "ℚ": "Rat"}
_OPENING, _CLOSING = "([{⟨⦃", ")]}⟩⦄"
_COMMA_BINDERS = frozenset({"∀", "∃", "Π", "Σ", "∑", "∏", "∫", "⋃", "⋂", "⨆", "⨅"})
_MOST_OPENINGS = 4


async def repairs(failed: CheckedClause, catalog: LeanCatalog) -> list[Repair]:
    text, message = failed.text, failed.message
    lexed = lex(text)
    tokens = lexed.code
    changes = [Change(Span(each.start, each.end), " ", "a comment is left out") for each in lexed.comments]
    changes += [*_outdated(tokens), *_lacking(tokens, message), *await _misspelt(tokens, message, catalog)]
    if changes:
        return [repaired(text, changes)]
    return await _opened(text, tokens, message, catalog)


def _change(token: Token, text: str, note: str = "") -> Change:
    return Change(Span(token.start, token.end), text, note or f"`{token.text}` is now `{text}`")


def _outdated(tokens: Sequence[Token]) -> Iterator[Change]:
    for index, token in enumerate(tokens):
        if token.text == "Π":
            yield _change(token, "∀")
        elif token.text in ("λ", "fun") and (end := _end_of_binders(tokens, index)) and end.text == ",":
            note = "Lean 3's `λ x, …` is now `fun x => …`"
            glued = tokens[index + 1].start == token.end
            yield from (_change(token, "fun" + " " * glued, note), _change(end, " =>", note))
        elif token.text in ("∑", "∏") and (end := _end_of_binders(tokens, index)) and end.text == "in":
            yield _change(end, "∈", f"`{token.text} x in s` is now `{token.text} x ∈ s`")


def _end_of_binders(tokens: Sequence[Token], binder: int) -> Token | None:
    depth = inner = 0
    for index in range(binder + 1, len(tokens)):
        token = tokens[index]
        depth += (token.text in _OPENING) - (token.text in _CLOSING)
        if depth < 0:
            break
        if depth == 0:
            is_arrow = token.text == "↦" or (token.text == ">" and tokens[index - 1].text == "=")
            if is_arrow or token.text == "in" or (token.text == "," and not inner):
                return token
            inner += (token.text in _COMMA_BINDERS) - (token.text == ",")
    return None


def _lacking(tokens: Sequence[Token], message: str) -> Iterator[Change]:
    """What Mathlib or a `universe` command would have provided."""
    lacks_numbers = not _NUMBER_TYPES.keys().isdisjoint(_UNKNOWN.findall(message))
    for before, token in zip([None, *tokens], tokens, strict=False):
        follows_sort = before is not None and before.text in ("Type", "Sort")
        if lacks_numbers and token.text in _NUMBER_TYPES:
            yield _change(token, _NUMBER_TYPES[token.text])
        elif follows_sort and token.text == "*" and "syntax error" in message:
            yield _change(token, " _", "`Type*` is now `Type _`")
        elif follows_sort and token.text in _UNKNOWN_LEVEL.findall(message):
            yield _change(token, "_", f"the undeclared universe `{token.text}` is now `_`")


async def _misspelt(tokens: Sequence[Token], message: str, catalog: LeanCatalog) -> list[Change]:
    words = [token for token in tokens if token.kind == "word"]
    unknown, fields = _UNKNOWN.findall(message), _NO_FIELD.findall(message)
    if any(name[0].islower() and "." in name for name in unknown):
        # Lean stops at the first of Lean 3's names, and the rest are surely wrong too.
        unknown += [word.text for word in words if re.fullmatch(r"[a-z][a-z_]{2,}(\.[a-z]\w+)+", word.text)]
    changes = []
    for name in dict.fromkeys([*unknown, *fields]):
        match await intended(name, catalog):
            case [meant] if meant != name and any(word.text == name for word in words):
                changes += [_change(word, meant) for word in words if word.text == name]
            case [meant] if name in fields and meant.rpartition(".")[0] == name.rpartition(".")[0]:
                old, new = name.rpartition(".")[2], meant.rpartition(".")[2]
                changes += [
                    _change(token, ".".join(new if part == old else part for part in token.text.split(".")))
                    for before, token in zip([None, *tokens], tokens, strict=False)
                    if old in token.text.split(".")[0 if before and before.text == "." else 1 :]
                ]
    return changes


async def _opened(text: str, tokens: Sequence[Token], message: str, catalog: LeanCatalog) -> list[Repair]:
    """Namespaces that share a token mean it for different types, so checking tells them apart."""
    unknown = _UNKNOWN.findall(message)
    if "syntax error" not in message and not unknown:
        return []
    words = {token.text for token in tokens}
    stop = re.search(r"text:1:(\d+)", message)
    near = text[max(int(stop[1]) - 3, 0) : int(stop[1]) + 4] if stop else ""
    found = [
        (token, namespace)
        for token, namespace in await catalog.scoped_tokens(text)
        if token in unknown or (token in near and (token in words or not token.isalnum()))
        if token not in "()[]{},:" and f"open scoped {namespace} in " not in text
    ]
    namespaces = dict.fromkeys(namespace for _, namespace in sorted(found, key=lambda pair: -len(pair[0])))
    return [
        Repair(f"open scoped {namespace} in {text}", (f"the notation of `{namespace}` is opened",))
        for namespace in list(namespaces)[:_MOST_OPENINGS]
    ]
