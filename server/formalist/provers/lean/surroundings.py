"""What the text of a Lean file says around a site, for a prompt."""

from collections.abc import Sequence
from itertools import pairwise

from formalist.provers.lean import keywords
from formalist.provers.lean.lexer import Token
from formalist.provers.lean.outline import Command, Outline, outline
from formalist.provers.lean.sites import Site
from formalist.provers.protocols import Excerpt, Surroundings
from formalist.statement.source import Span

_SETTING = frozenset({"import", "open", "variable", "universe", "include", "namespace"})
_NOTATION = frozenset({"notation", "notation3", "infix", "infixl", "infixr", "prefix", "postfix"})
_DEFINITIONS = keywords.DECLARATIONS - keywords.THEOREMS - {"proof_wanted"} | _NOTATION
_NEIGHBOURS = 8
_CHOSEN_ONE_BY_ONE = """
    simp ext grind norm_cast push_cast to_additive to_dual simps reassoc deprecated aesop gcongr fun_prop
    continuity measurability mono bound refl symm trans congr elab_as_elim csimp instance inherit_doc
    blueprint
"""
"""Attributes that change what Lean does or describe one theorem, so that no project requires them of all."""


def surroundings(site: Site) -> Surroundings:
    text, offset = site.document.text, site.kept.start
    cut = outline(text)
    before = [command for command in cut.commands if command.span.end <= offset]
    others = [
        each for each in cut.commands if each.keyword in ("theorem", "lemma") and each.span.start != offset
    ]
    theorems = sorted(others, key=lambda each: max(each.span.start - offset, offset - each.span.end))
    definitions = [each for each in reversed(before) if each.keyword in _DEFINITIONS]
    notes = [each.tokens[0] for each in before if each.tokens[0].kind == "moduledoc"]
    return Surroundings(
        "Lean 4",
        "lean",
        (*(_source(text, each.tokens) for each in _in_force(before)), *site.preamble),
        "\n\n".join(map(_prose, dict.fromkeys(notes[:1] + notes[-1:]))),
        tuple(_excerpt(text, each, each.tokens) for each in definitions),
        tuple(_excerpt(text, each, before_proof(cut, each)) for each in theorems),
        _required([attributes(cut, each) for each in theorems[:_NEIGHBOURS]]),
    )


def attributes(cut: Outline, command: Command) -> dict[str, str]:
    """By name, each with its arguments."""
    tokens, found = command.tokens, {}
    keyword = next((i for i, token in enumerate(tokens) if token.text == command.keyword), len(tokens))
    for opening in (i for i in range(keyword) if tokens[i].text == "@["):
        start = index = opening + 1
        end = cut.after_group(tokens, opening)
        while index < end:
            if (tokens[index].text == "," or index == end - 1) and start < index:
                found[tokens[start].text] = " ".join(_spelled(tokens[start:index]).split())
                start = index + 1
            index = cut.after_group(tokens, index)
    return found


def _spelled(tokens: Sequence[Token]) -> str:
    gaps = ("", *(" " * (left.end < right.start) for left, right in pairwise(tokens)))
    return "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=True))


def _required(carried: Sequence[dict[str, str]]) -> tuple[str, ...]:
    """One theorem shows no habit."""
    if len(carried) < 2:
        return ()
    shared = set(carried[0]).intersection(*carried).difference(_CHOSEN_ONE_BY_ONE.split())
    return tuple(text for name, text in carried[0].items() if name in shared)


def _in_force(commands: Sequence[Command]) -> list[Command]:
    scopes: list[list[Command]] = [[]]
    for command in commands:
        if command.keyword in ("namespace", "section", "mutual"):
            scopes.append([])
        elif command.keyword == "end" and len(scopes) > 1:
            scopes.pop()
        if command.keyword in _SETTING and not command.preamble:
            scopes[-1].append(command)
    return [command for scope in scopes for command in scope]


def before_proof(cut: Outline, theorem: Command) -> Sequence[Token]:
    tokens, index, open_lets = theorem.tokens, 0, 0
    while index < len(tokens):
        token = tokens[index]
        open_lets += (token.text in ("let", "letI", "have", "haveI")) - (token.text == ":=")
        is_case = token.text == "|" and token.breaks and "=" in (each.text for each in tokens[index:])
        if open_lets < 0 or token.text == "where" or (is_case and tokens[index + 1].start > token.end):
            break
        index = cut.after_group(tokens, index)
    return tokens[:index]


def _excerpt(text: str, command: Command, tokens: Sequence[Token]) -> Excerpt:
    docstring = command.docstring
    code = [token for token in tokens if docstring is None or token.start > docstring.start]
    words = [token.text for token in code]
    after = code[words.index(command.keyword) + 1 :] if command.keyword in words else []
    name = after[0].text if after and after[0].kind == "word" else ""
    return Excerpt(name, _source(text, code), _prose(docstring) if docstring else "")


def _source(text: str, tokens: Sequence[Token]) -> str:
    return Span(tokens[0].start, tokens[-1].end).of(text).replace("\r\n", "\n") if tokens else ""


def _prose(comment: Token) -> str:
    return comment.text[3:-2].replace("\r\n", "\n").strip()
