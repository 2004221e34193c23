"""Which untrusted text Agda may be shown. Its syntax is fixed by its keywords, so tokens tell it all."""

import re
from collections.abc import Iterator

from formalist.provers.agda.tokens import KEYWORDS, Token, tokenize
from formalist.provers.protocols import Fragment
from formalist.provers.untrusted import objection_to_characters

_TERM_KEYWORDS = "= | -> → : \\ λ ∀ .. _ forall let in open using hiding renaming record where do"
_IN_TERMS = frozenset(_TERM_KEYWORDS.split())
_IN_CLAUSES = _IN_TERMS | {"...", "with", "rewrite"}
_IN_DEFINITIONS = _IN_CLAUSES | {
    *("data", "field", "constructor", "inductive", "coinductive", "mutual", "private"),
    *("infix", "infixl", "infixr"),
}
_ALLOWED = {"term": _IN_TERMS, "signature": _IN_TERMS, "tactic": _IN_CLAUSES, "definition": _IN_DEFINITIONS}
_UNSAFE = re.compile(
    r"execTC|declare(Postulate|Def|Data)|define(Fun|Data)|pragma(Foreign|Compile)|(primT|t)rustMe"
)
"""What would let an imported macro run a program or add an axiom, and axioms that prove any equation."""
_ENDS_LITERATE_CODE = re.compile(r"```|\\end\s*\{|#\+end_src", re.IGNORECASE)
_CLOSERS = {"(": ")", "{": "}"}


def objection(text: str, fragment: Fragment) -> str | None:
    """Why the text must not be loaded, if it must not."""
    return objection_to_characters(text) or next(_objections(text, fragment), None)


def is_plain_name(name: str) -> bool:
    """One word that can be bound or defined."""
    is_word = re.fullmatch(r"""[^\s(){};"@.'\\][^\s(){};"@.]{0,199}""", name)
    is_number = re.fullmatch(r"[-_\d]+|0[xb]\w+", name)
    parts = name.split("_")
    return bool(is_word and not is_number and KEYWORDS.isdisjoint(parts) and not objection(name, "term"))


def _objections(text: str, fragment: Fragment) -> Iterator[str]:
    if found := _ENDS_LITERATE_CODE.search(text):
        yield f"`{found[0]}` could end the code of a literate file"
    tokens = tokenize(text)
    if not tokens:
        yield "it is empty"
    opened: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        yield from _against_token(token, fragment)
        if token.text in _CLOSERS:
            opened.append(_CLOSERS[token.text])
        elif token.text in _CLOSERS.values() and (not opened or opened.pop() != token.text):
            yield f"`{token.text}` closes a bracket that the text did not open"
        if fragment == "definition":
            continue
        if (token.text == ";" and not opened) or (before and token.column == 0):
            yield "it goes on with a second declaration"
        if token.text == "where" and fragment != "tactic" and not (before and before.text in ("λ", "\\")):
            yield "`where` would begin declarations"
    if opened:
        yield f"it lacks a closing `{opened[-1]}`"


def _against_token(token: Token, fragment: Fragment) -> Iterator[str]:
    if token.kind == "pragma":
        yield "it has a pragma"
    elif token.kind == "hole":
        yield "it has a hole"
    elif token.kind == "comment":
        # Agda does not nest braces in the two kinds of comment alike, so only the plainest are let by.
        if fragment in ("term", "signature") or not token.text.startswith("--"):
            yield "it has a comment"
    elif token.kind == "mark" and token.text.startswith('"'):
        yield "it has an unclosed string"
    elif token.kind == "word":
        for part in token.text.lstrip("\\").split("."):
            if part.startswith("--"):
                yield "it has a comment"
            elif part in KEYWORDS and part not in _ALLOWED[fragment]:
                yield f"`{part}` is not among the syntax that a model may use"
            elif _UNSAFE.fullmatch(part):
                yield f"`{part}` runs code or assumes an axiom"
