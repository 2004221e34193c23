"""Other spellings of an Agda clause that failed: foreign syntax, and operators and names not in scope."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from formalist.provers.agda.catalog import AgdaCatalog
from formalist.provers.agda.scope import Scope, look_up
from formalist.provers.agda.tokens import KEYWORDS, Token, module_of, name_parts, short_name, tokenize
from formalist.provers.agda.verbatim import readings
from formalist.provers.index import squeezed
from formalist.provers.near_misses import intended
from formalist.provers.protocols import CheckedClause, Repair
from formalist.provers.rewriting import Change, repaired
from formalist.statement.source import Span

_OPERATORS = (
    # From the loosest: the ways to write each, the module's own first, and then its names as a function.
    ("⇔ ↔ <-> <=>", "Iff iff"),
    ("⊎ ∨ \\/ ||", "Or or"),
    ("× ∧ /\\ &&", "And and"),
    ("≈ ≡ == =", "Eq eq Equal"),
    ("≉ ≢ ≠ != /=", "Neq neq"),
    ("≤ <=", "Leq leq Le"),
    ("≥ >=", "Geq geq Ge"),
    ("<", "Lt lt"),
    (">", "Gt gt"),
    ("+", "plus add"),
    ("*", "times mul"),
    ("^", "pow"),
    ("∷ ::", "cons"),
)
_WAYS = {way: (ways.split(), names.split()) for ways, names in _OPERATORS for way in ways.split()}
_LOOSENESS = {way: -rank for rank, (ways, _) in enumerate(_OPERATORS) for way in ways.split()}
_STANDARD = {
    "≡": "Relation.Binary.PropositionalEquality",
    "≢": "Relation.Binary.PropositionalEquality",
    "×": "Data.Product",
    "⊎": "Data.Sum",
    "¬": "Relation.Nullary",
    "⇔": "Function.Bundles",
    "∷": "Data.List.Base",
    "List": "Data.List.Base",
    "ℕ": "Data.Nat.Base",
    "ℤ": "Data.Integer.Base",
    "⊥": "Data.Empty",
    "∃": "Data.Product",
}
_NO_SLIPS = frozenset({"≈", "≉"})
"""Who writes these means an equivalence of the module's, and no equality would say the same."""
_TO_THE_RIGHT = frozenset({"^", "∷", "::", "⊎", "∨", "\\/", "||", "×", "∧", "/\\", "&&"})
_MOST_CANDIDATES = 6


async def repairs(failed: CheckedClause, scope: Scope, catalog: AgdaCatalog) -> list[Repair]:
    text = failed.text
    tokens = tokenize(text)
    if changes := [*_foreign(tokens)]:
        return [repaired(text, changes)]
    unknown = re.search(r"Not in scope:\s+(\S+)", failed.message)
    suspects = {
        token.text for token in tokens if token.text in _WAYS or (unknown and token.text == unknown[1])
    }
    suspects -= _NO_SLIPS
    if "let" in (token.text for token in tokens) or "{" in text:
        suspects.discard("=")
    ways = {way for word in suspects for way in _WAYS.get(word, ([word], []))[0]}
    functions = {name for word in suspects for name in _WAYS.get(word, ([], []))[1]}
    async with scope.session.turn():
        await scope.probe()
        origins = await scope.origins([*(f"_{way}_" for way in ways - KEYWORDS), *functions])
    present = {name for name, found in origins.items() if found}
    lacking = sorted(word for word in suspects if f"_{word}_" not in present)
    prefix = {
        word: name for word in lacking for name in _WAYS.get(word, ([], []))[1][::-1] if name in present
    }
    choices = {
        word: await _spellings(word, present, scope, catalog) for word in lacking if word not in prefix
    }
    choices = {word: spellings for word, spellings in choices.items() if spellings}
    if not choices:
        return [repair] if (repair := _in_prefix_form(text, tokens, prefix)) else []
    return [
        repaired(text, [_change(token, chosen[token.text]) for token in tokens if token.text in chosen])
        for picks in islice(product(*choices.values()), _MOST_CANDIDATES)
        if (chosen := dict(zip(choices, picks, strict=True)))
    ]


def _change(token: Token, text: str) -> Change:
    return Change(token.span, text, f"`{token.text}` is now `{text}`")


def _foreign(tokens: Sequence[Token]) -> Iterator[Change]:
    for index, token in enumerate(tokens):
        before = [each.text for each in tokens[:index]]
        if token.kind == "comment" and token.closed:
            yield Change(token.span, " ", "a comment is left out")
        elif token.text == "fun" and any(each.text in ("=>", "↦") for each in tokens[index:]):
            yield _change(token, "λ")
        elif token.text in ("=>", "↦") and ("fun" in before or "λ" in before):
            yield _change(token, "→")


async def _spellings(word: str, present: set[str], scope: Scope, catalog: AgdaCatalog) -> list[str]:
    """What the module has comes first. From a library, only a name that can mean one thing is taken."""
    ways = _WAYS.get(word, ([word], []))[0]
    if own := [way for way in ways if f"_{way}_" in present]:
        return own
    standard = next((way for way in ways if way in _STANDARD), None)
    if imported := await _left_out_of_imports(standard or ways[0], scope):
        return imported[:1] if standard or len(imported) == 1 else []
    if standard and scope.session.project.has_standard_library:
        return [f"{_STANDARD[standard]}.{standard}"]
    found = await intended(word, catalog) if word.isascii() and word[0].isalpha() else []
    found = found or await catalog.named([squeezed(ways[0])])
    found = [name for name in found if not module_of(name)] or found
    if len({module_of(name) for name in found}) != 1 or len(parts := name_parts(short_name(found[0]))) != 1:
        return []
    meant = found[0].removesuffix(short_name(found[0])) + (short_name(found[0]) if "_" in word else parts[0])
    return [meant] if meant != word else []


async def _left_out_of_imports(word: str, scope: Scope) -> list[str]:
    """The word as each imported module has it, where a `using` list is too short: one for each meaning."""
    session = scope.session
    modules = [name for item in scope.insertion.leading_imports for name in item.names]
    written = {name: f"{module}.{word}" for module in modules for name in readings(f"{module}.{word}")}
    async with session.turn():
        await look_up(session, written)
    meanings = {
        module_of(meaning): written[name] for name in written if (meaning := session.library_names[name])
    }
    return list(dict.fromkeys(meanings.values()))


def _in_prefix_form(text: str, tokens: Sequence[Token], functions: Mapping[str, str]) -> Repair | None:
    """`a <= b + c` as `Leq a (plus b c)`, one operator at a time, where its operands are beyond doubt."""
    if not functions:
        return None
    word = max(functions, key=_LOOSENESS.__getitem__)
    at = (min if word in _TO_THE_RIGHT else max)(
        index for index, token in enumerate(tokens) if token.text == word
    )
    left, right = _operand(tokens[:at][::-1], word, ")}"), _operand(tokens[at + 1 :], word, "({")
    if not left or not right:
        return None
    spans = Span(left[-1].span.start, left[0].span.end), Span(right[0].span.start, right[-1].span.end)
    first, second = (each if " " not in each else f"({each})" for each in (span.of(text) for span in spans))
    note = f"`a {word} b` is now `{functions[word]} a b`"
    return repaired(
        text, [Change(Span(spans[0].start, spans[1].end), f"{functions[word]} {first} {second}", note)]
    )


def _operand(tokens: Sequence[Token], operator: str, openers: str) -> Sequence[Token]:
    """Up to a bracket, a keyword or a looser operator. There is none beside an operator of unknown fixity."""
    depth = 0
    for index, token in enumerate(tokens):
        word = token.text
        depth += (1 if word in openers else -1) if word in ("(", ")", "{", "}") else 0
        if depth < 0 or (depth == 0 and word in KEYWORDS and word != "="):
            return tokens[:index]
        if depth == 0 and word in _LOOSENESS and _LOOSENESS[word] > _LOOSENESS[operator]:
            return tokens[:index]
        if depth == 0 and token.kind == "word" and word not in _LOOSENESS and _may_be_operator(word):
            return ()
    return tokens


def _may_be_operator(word: str) -> bool:
    return not word[0].isalnum() or word in ("if", "then", "else")
