"""The variables, definitions and notation that a module offers at a place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from formalist.provers.agda.notation import CONVENTIONAL_NAMES, Fixity, Notation
from formalist.provers.agda.outline import GROUPS, Declaration, Outline, outline_of
from formalist.provers.agda.scope import Origin, Scope, short_name
from formalist.provers.agda.signatures import Signatures
from formalist.statement.source import Document
from formalist.statement.terms import Const, Term, Var
from formalist.statement.tree import Definition, Variable
from formalist.statement.types import PROP, TYPE

_LIBRARY_NAME = re.compile(r"(Agda|Data|Relation|Function)\.")
# What the operations of a setoid or an algebraic bundle are called in prose.
_WORDINGS = {
    "_≈_": "`x` equals `y`",
    "_≤_": "`x` is less than or equal to `y`",
    "_<_": "`x` is less than `y`",
    "_∙_": "the product of `x` and `y`",
    "_*_": "the product of `x` and `y`",
    "_+_": "the sum of `x` and `y`",
    "_-_": "the difference of `x` and `y`",
    "_∧_": "the meet of `x` and `y`",
    "_∨_": "the join of `x` and `y`",
    "_⁻¹": "the inverse of `x`",
    "-_": "the negation of `x`",
    "ε": "the identity",
    "1#": "the identity",
    "0#": "the zero element",
}


@dataclass(frozen=True, slots=True)
class Vocabulary:
    variables: list[Variable]
    definitions: list[Definition]
    notation: Notation


@dataclass(frozen=True, slots=True)
class _Declared:
    name: str
    declaration: Declaration
    outline: Outline
    qualifiers: tuple[str, ...]
    """The prefixes under which it may be in scope."""

    @property
    def signature(self) -> str:
        words = self.declaration.words
        if self.declaration.kind == "signature":
            return " ".join(words[words.index(":") + 1 :])
        colon = len(words) - words[::-1].index(":") - 1
        result = " ".join(word for word in words[colon + 1 :] if word != "where")
        return f"∀ {' '.join(words[2:colon])} → {result}"

    @property
    def gains_parameters(self) -> bool:
        """Its source does not show its whole type."""
        outer = self.declaration.ancestors + ([self.outline.header] if self.outline.header else [])
        return any(item.kind == "record" or (item.kind == "module" and len(item.head) > 3) for item in outer)


async def vocabulary_at(scope: Scope) -> Vocabulary:
    document = scope.insertion.document
    outline = outline_of(document)
    declared = [*_imported(scope, outline, set()), *_declared(outline, ("",), scope.insertion.offset)]
    generalizable = [each for each in declared if _block_kind(each.declaration) == "variable"]
    declared = [each for each in declared if _block_kind(each.declaration) != "variable"]
    parameters = await scope.parameters()
    in_scope = await scope.origins([*CONVENTIONAL_NAMES, *_WORDINGS, *(each.name for each in generalizable)])
    bound = [(each.name, each.signature) for each in generalizable if _is_generalizable(in_scope[each.name])]
    bound += parameters

    types: dict[str, str] = {}
    signatures = Signatures(types, [name for name, text in bound if Signatures({}).type(text) == TYPE])
    definitions, fixities = await _definitions(scope, declared, types, signatures)
    ambient = await _ambient(scope, in_scope, {each.name for each in definitions}, types, signatures)
    fixities |= {each.name: _fixity_in(in_scope[each.name], each.name, outline) for each in ambient}
    carrier, operations = _structure([*definitions, *ambient], {each.name for each in ambient})
    variables = [
        Variable(name, type_, in_scope=True, origin="prover")
        for name, text in dict(bound).items()
        if "_" not in name and short_name(text) != "Level" and (type_ := signatures.type(text))
        if Const(name) != carrier
    ]
    simple = [each.name for each in definitions if each.result == TYPE and not each.parameters]
    [literal], values = await scope.types(["0"]), await scope.values(simple)
    aliases = {
        name: signatures.type(value or name) or Const(name)
        for name, value in zip(simple, values, strict=True)
    }
    own = {each.name: each for each in (*ambient, *definitions)}
    notation = Notation(own, fixities, aliases, carrier, signatures.type(literal or ""))
    return Vocabulary(variables, [*definitions, *operations], notation)


async def _definitions(
    scope: Scope, declared: list[_Declared], types: dict[str, str], signatures: Signatures
) -> tuple[list[Definition], dict[str, Fixity]]:
    """Those that are visible and are not proofs. `types` gains the project's types."""
    for each in declared:
        if (read := signatures.definition(each.name, each.signature)) and read.result == TYPE:
            types[each.name] = each.name
    declared = [each for each in declared if signatures.definition(each.name, each.signature)]
    origins = await scope.origins(prefix + each.name for each in declared for prefix in each.qualifiers)
    visible = {}
    for each in declared:
        names = (prefix + each.name for prefix in each.qualifiers)
        if name := next((name for name in names if _is_only(origins[name], each)), None):
            visible[name] = each
    types.update({each.name: name for name, each in visible.items() if each.name in types})
    hidden = [name for name, each in visible.items() if each.gains_parameters]
    inferred = dict(zip(hidden, await scope.types(hidden), strict=True))
    definitions = (
        signatures.definition(
            name, inferred.get(name) or each.signature, each.outline.documentation(each.declaration)
        )
        for name, each in visible.items()
    )
    fixities = {name: _fixity(each.outline, each.name) for name, each in visible.items() if "_" in name}
    return [definition for definition in definitions if definition], fixities


async def _ambient(
    scope: Scope,
    in_scope: dict[str, list[Origin]],
    known: set[str],
    types: dict[str, str],
    reader: Signatures,
) -> list[Definition]:
    """Conventional names that come from a bundle, a module parameter or a library that we do not spell."""
    names = [
        name
        for name, origins in in_scope.items()
        if name not in known and len(origins) == 1
        if not _LIBRARY_NAME.match(origins[0].name) or "._." in origins[0].name
        if not _is_generalizable(origins)
    ]
    signatures = dict(zip(names, await scope.types(names, normalised=True), strict=True))
    # The carrier is a type, whatever it is called.
    if found := re.match(r"(?:\([^():]+: ([^\s()]+)\)|([^\s(){}]+))\s+→", signatures.get("_≈_") or ""):
        carrier = found[1] or found[2]
        if reader.type(carrier) in (None, Const(carrier), Var(carrier, type=TYPE)):
            types[short_name(carrier)] = carrier
    definitions = (reader.definition(name, signature or "") for name, signature in signatures.items())
    return [definition for definition in definitions if definition]


def _structure(definitions: list[Definition], ambient: set[str]) -> tuple[Term | None, list[Definition]]:
    """The carrier of the setoid that the module has opened, and its operations with their wordings."""
    equality = next((each for each in definitions if each.name == "_≈_" and each.name in ambient), None)
    carrier = equality.parameters[0].type if equality and equality.parameters else None
    if not isinstance(carrier, Const) or carrier.args:
        return None, []
    operations = [
        replace(each, parameters=_named(each.parameters), documentation=_WORDINGS[each.name])
        for each in definitions
        if each.name in _WORDINGS and each.name in ambient and each.result in (carrier, PROP)
        if len(each.parameters) == each.name.count("_")
        if all(parameter.type == carrier for parameter in each.parameters)
    ]
    return carrier, [Definition(carrier.name, (), TYPE, "an element"), *operations]


def _named(parameters: tuple[Variable, ...]) -> tuple[Variable, ...]:
    return tuple(replace(parameter, name=name) for parameter, name in zip(parameters, "xy", strict=False))


def _imported(
    scope: Scope, outline: Outline, seen: set[str], via: tuple[str, ...] = ()
) -> Iterator[_Declared]:
    """From the project's modules that are imported here, and those that they pass on."""
    for item in outline.declarations:
        is_relevant = "public" in item.words if via else item.span.end <= scope.insertion.offset
        if item.kind != "import" or not item.names or not is_relevant or item.names[0] in seen:
            continue
        seen.add(item.names[0])
        source = scope.session.mirror.source(item.names[0])
        if source and source.is_own:
            qualifiers = via or ("", f"{item.alias or item.names[0]}.")
            module = _outline_at(source.path)
            yield from _imported(scope, module, seen, qualifiers)
            yield from _declared(module, qualifiers, len(module.text))


def _declared(outline: Outline, qualifiers: tuple[str, ...], limit: int) -> Iterator[_Declared]:
    for item in outline.declarations:
        if (
            item.span.start >= limit
            or item.kind not in ("signature", "data", "record")
            or ":" not in item.words
        ):
            continue
        if any(outer.kind == "clause" for outer in item.ancestors):
            continue
        owners = (outer for outer in reversed(item.ancestors) if outer.kind in ("module", "record"))
        path = [f"{name}." for outer in owners if outer is not outline.header for name in outer.names]
        inner = "".join(part for part in path if part != "_.")
        prefixes = tuple(dict.fromkeys([*qualifiers, *(prefix + inner for prefix in qualifiers)]))
        yield from (_Declared(name, item, outline, prefixes) for name in item.names if name != "_")


def _is_only(origins: list[Origin], declared: _Declared) -> bool:
    """The name means this declaration, and nothing else that would make it ambiguous."""
    lines = {token.line + 1 for token in declared.declaration.head}
    is_overloadable = all(origin.kind == "constructor" for origin in origins)
    return any(origin.line in lines for origin in origins) and (len(origins) == 1 or is_overloadable)


def _is_generalizable(origins: list[Origin]) -> bool:
    return [origin.kind for origin in origins] == ["generalizable variable"]


def _block_kind(declaration: Declaration) -> str | None:
    return next((outer.kind for outer in declaration.ancestors if outer.kind not in GROUPS), None)


def _outline_at(path: Path) -> Outline:
    return outline_of(Document(path, path.read_text("utf-8", errors="replace")))


def _fixity_in(origins: list[Origin], name: str, here: Outline) -> Fixity:
    file = origins[0].file
    return _fixity(_outline_at(file) if file and file.is_file() else here, name)


def _fixity(outline: Outline, name: str) -> Fixity:
    for item in outline.declarations:
        if item.kind.startswith("infix") and name in item.words[2:]:
            return (
                Fixity(item.kind, float(item.words[1]))
                if re.fullmatch(r"-?[\d.]+", item.words[1])
                else Fixity()
            )
    return Fixity()
