"""The text of a proof: its steps put into each other's holes, and laid out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from textwrap import indent

from formalist.provers.agda.checking import HOLE
from formalist.provers.agda.proving.splits import OPEN
from formalist.provers.agda.tokens import tokenize
from formalist.provers.proving import Proof, Step

_OPENING = re.compile(r"let (open [^\n]*?) in (begin\n.*)", re.DOTALL)
_BINDERS = ("let ", "λ ", "begin")
"""They would take in the rest of a chain."""


def chain_text(opening: str, symbol: str, terms: Sequence[str], proofs: Sequence[str]) -> str:
    """`opening` is the module that has the syntax, unless that is in scope."""
    proofs = [f"({each})" if each.startswith(_BINDERS) else each for each in proofs]
    width = max(map(len, terms))
    ends = [*(f"{symbol}⟨ {proof} ⟩" for proof in proofs), "∎"]
    is_narrow = width + max(map(len, ends)) < 70
    lines = (
        f"  {a:<{width}} {b}" if is_narrow else f"  {a}\n    {b}" for a, b in zip(terms, ends, strict=True)
    )
    return "\n".join([f"let open {opening} in begin" if opening else "begin", *lines])


def clauses(left: str, proof: Proof | None, is_split: Callable[[Step], bool]) -> Iterator[str]:
    """Line by line."""
    if proof is None or not is_split(proof.step):
        text = term(proof)
        if found := _OPENING.fullmatch(text):
            text = f"{found[2]}\n  where {found[1]}"
        first, *rest = text.split("\n")
        is_block = rest and first.startswith("let ") and not first.endswith("begin")
        yield from (
            [f"{left} =", *indent(text, "  ").split("\n")] if is_block else [f"{left} = {first}", *rest]
        )
        return
    below = iter(proof.rest)
    for line in proof.step.text.splitlines():
        yield from clauses(line.removesuffix(OPEN), next(below), is_split) if line.endswith(OPEN) else [line]


def term(proof: Proof | None) -> str:
    """Its later lines are indented from where the first begins."""
    if proof is None:
        return HOLE
    text, tokens = proof.step.text, tokenize(proof.step.text)
    places = [index for index, token in enumerate(tokens) if token.kind == "hole"]
    for index, below in reversed(list(zip(places, proof.rest, strict=True))):
        token, inner = tokens[index], term(below)
        before = tokens[index - 1].text if index else "="
        if before == "in" and token.column == len("in ") and inner.startswith("let ") and "\nin " in inner:
            text = f"{text[: tokens[index - 1].span.start]}    {inner.removeprefix('let ')}"
            continue
        is_free = " " not in inner or before in ("=", "→", "in")
        is_free |= before.endswith("⟨") and not inner.startswith(_BINDERS)
        is_free |= before == "," and index == len(tokens) - 1
        inner = hanging(inner if is_free else f"({inner})", token.column, text[: token.span.start])
        text = text[: token.span.start] + inner + text[token.span.end :]
    return text


def hanging(text: str, column: int, before: str = "") -> str:
    """To stand at that column. A chain may keep to the left, whereas the lines of a `let` must align."""
    line = before.rpartition("\n")[2]
    is_chain = text.partition("\n")[0].endswith("begin") and not line.lstrip().startswith(("let ", "in "))
    margin = len(line) - len(line.lstrip()) if is_chain and before else column
    return text.replace("\n", "\n" + " " * margin)


def merged(imports: Iterable[str]) -> list[str]:
    """Imports from one module share a `using` list."""
    names: dict[str, list[str]] = {}
    for line in dict.fromkeys(imports):
        opening, using, name = line.partition(" using (")
        names.setdefault(opening, []).extend([name.removesuffix(")")] if using else [])
    return [f"{opening} using ({'; '.join(each)})" if each else opening for opening, each in names.items()]
