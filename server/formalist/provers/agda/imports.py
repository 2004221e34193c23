"""How each library name is written at a place, and the imports that this takes.

A name that is in scope is used as it is. Another is opened only if nothing in the whole file could be
confused with it, and is otherwise qualified, as in `ℤ.+`.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from formalist.provers.agda.outline import Declaration, Outline
from formalist.provers.agda.phrases import MARK
from formalist.provers.agda.scope import Origin, Scope
from formalist.provers.agda.tokens import module_of, name_parts, short_name
from formalist.statement.source import Edit, Span

_QUALIFIERS = {"Nat": "ℕ", "Integer": "ℤ", "Int": "ℤ", "Rational": "ℚ"}
_SYNONYMS = {"ℕ": "Nat", "Nat": "ℕ", "ℤ": "Int", "Int": "ℤ"}


@dataclass(slots=True)
class Imports:
    written: dict[str, str] = field(default_factory=dict)
    """By qualified name."""
    lines: list[str] = field(default_factory=list)
    extensions: list[Edit] = field(default_factory=list)
    """Names added to `using` lists that the file has."""

    def resolve(self, text: str) -> str:
        def write(mark: re.Match[str]) -> str:
            name, word = mark[1].split(" ")
            written = self.written[name]
            if word == short_name(name):
                return written
            return written.removesuffix(short_name(written)) + name_parts(short_name(written))[0]

        return MARK.sub(write, text)


async def imports_for(texts: Sequence[str], bound: Collection[str], scope: Scope, edited: Outline) -> Imports:
    """`bound` holds the statement's own names, and `edited` is the whole file with the earlier drafts."""
    names = list(dict.fromkeys(mark.split(" ")[0] for text in texts for mark in MARK.findall(text)))
    ways = {name: _ways(name, edited) for name in names}
    rivals = {name: _rivals(short_name(name)) for name in names}
    asked = [each for name in names for each in (*ways[name], *rivals[name], _qualified(name))]
    origins = await scope.origins(asked)
    meanings = scope.session.library_names
    result = Imports()
    for name in names:
        if way := next((way for way in ways[name] if _means(origins[way], meanings[name])), None):
            result.written[name] = way
    used = _words(edited)
    missing = [name for name in names if name not in result.written]
    opened: list[str] = []
    for group in dict.fromkeys(map(_qualifier, missing)):
        members = [name for name in missing if _qualifier(name) == group]
        taken = {short_name(name) for name in opened}
        free = [name for name in members if _is_free(name, origins, {*bound, *taken}, used, meanings)]
        free = [name for name in free if name == next(n for n in free if short_name(n) == short_name(name))]
        # `a + b ℤ.≤ c` would mislead, so one number type's operators are all opened or all qualified.
        is_mixed = group in _QUALIFIERS.values() and any("_" in name for name in set(members) - set(free))
        opened += [name for name in free if not (is_mixed and "_" in name)]
    for module in sorted(set(map(module_of, missing))):
        here = [name for name in missing if module_of(name) == module]
        _open(result, module, [name for name in here if name in opened], scope.insertion.leading_imports)
        _qualify(result, module, [name for name in here if name not in opened], origins, used)
    return result


def _ways(name: str, outline: Outline) -> list[str]:
    """How the file may already write it."""
    short = short_name(name)
    ways = [short, *([_SYNONYMS[short]] if short in _SYNONYMS else [])]
    qualifiers = []
    # `0ℤ` names its type already, so it is better opened than qualified.
    for item in outline.declarations if not short[0].isdigit() else ():
        if item.kind in ("import", "open"):
            words = item.words
            renamed = (
                new
                for old, to, new in zip(words, words[1:], words[2:], strict=False)
                if (old, to) == (short, "to")
            )
            ways += [new for new in renamed if _has_one_part_like(new, short)]
            qualifiers += [item.alias] if item.alias else item.names if words[0] == "import" else []
    return [*ways, *(f"{qualifier}.{short}" for qualifier in dict.fromkeys(qualifiers))]


def _has_one_part_like(new: str, old: str) -> bool:
    return len(name_parts(old)) == 1 and re.sub("[^_]+", "x", new) == re.sub("[^_]+", "x", old)


def _rivals(short: str) -> list[str]:
    """The other names that are written with its first word."""
    word = name_parts(short)[0]
    return [name for name in (word, f"_{word}_", f"{word}_", f"_{word}") if name != short]


def _means(origins: list[Origin], meaning: str | None) -> bool:
    names = {origin.name for origin in origins}
    return meaning in names and (len(names) == 1 or all(origin.kind == "constructor" for origin in origins))


def _is_free(
    name: str,
    origins: Mapping[str, list[Origin]],
    taken: Collection[str],
    used: Collection[str],
    meanings: Mapping[str, str | None],
) -> bool:
    short = short_name(name)
    words = {short, *name_parts(short)}
    rivals = [origin for rival in _rivals(short) for origin in origins[rival]]
    if origins[short] or short in used or not words.isdisjoint(taken):
        return False
    # The library means `+_` to stand beside its own `_+_`.
    kin = {module_of(name), module_of(meanings[name] or "")} - {""}
    if _qualifier(name) == "ℤ":
        kin.add("Agda.Builtin.Int.Int")
    return all(module_of(rival.name) in kin for rival in rivals) if rivals else words.isdisjoint(used)


def _words(outline: Outline) -> set[str]:
    return {token.text for token in outline.tokens if token.kind == "word"}


def _qualifier(name: str) -> str:
    """`ℕ` for `Data.Nat.Base._+_`, and `List` for `Data.List.Base.map`."""
    topic = module_of(name).removeprefix("Agda.").split(".")[:2][-1]
    return _QUALIFIERS.get(topic) or ("Function" if name.startswith("Function.") else topic)


def _qualified(name: str) -> str:
    return f"{_qualifier(name)}.{short_name(name)}"


def _open(result: Imports, module: str, names: list[str], imports: Sequence[Declaration]) -> None:
    if not names:
        return
    result.written |= {name: short_name(name) for name in names}
    listed = "; ".join(map(short_name, names))
    for item in imports:
        match item.words:
            case ["open", "import", imported, "using", "(", _, *rest, ")"] if "(" not in rest:
                if module in (imported, f"{imported}.Base"):
                    end = item.head[-2].span.end
                    result.extensions.append(Edit(Span(end, end), f"; {listed}"))
                    return
    result.lines.append(f"open import {module} using ({listed})")


def _qualify(
    result: Imports, module: str, names: list[str], origins: Mapping[str, list[Origin]], used: Collection[str]
) -> None:
    if not names:
        return
    taken = {*used, *result.written.values()}
    listed = "; ".join(map(short_name, names))
    if any(origins[_qualified(name)] or _qualified(name) in taken for name in names):
        result.written |= {name: name for name in names}
        result.lines.append(f"import {module}")
    else:
        result.written |= {name: _qualified(name) for name in names}
        # Other modules share the qualifier with the base module, so they bring only what is needed.
        only = "" if module.endswith(".Base") else f" using ({listed})"
        result.lines.append(f"import {module} as {_qualifier(names[0])}{only}")
