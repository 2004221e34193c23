"""The variables, definitions and notation that a module offers at a place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from formalist.provers.agda.notation import CONVENTIONAL_NAMES, Fixity, Notation
from formalist.provers.agda.outline import GROUPS, Declaration, Outline, outline_of
from formalist.provers.agda.scope import Origin, Scope
from formalist.provers.agda.signatures import Signatures
from formalist.provers.agda.sites import declared_fixity, outline_at
from formalist.provers.agda.tokens import short_name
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
        """As its source has it. That of a `data` or `record` is only known to be a sort."""
        words = self.declaration.words
        return " ".join(words[words.index(":") + 1 :]) if self.declaration.kind == "signature" else "Set"

    def describe(self, definition: Definition, reader: Signatures) -> Definition:
        """Add what only the source has: the comment, and the names of parameters that no type mentions."""
        written = reader.definition(self.name, self.signature)
        names = [parameter.name for parameter in written.parameters] if written else []
        parameters = list(definition.parameters)
        for index in range(-min(len(names), len(parameters)), 0):
            parameters[index] = replace(parameters[index], name=parameters[index].name or names[index])
        comment = self.outline.documentation(self.declaration)
        return replace(definition, parameters=tuple(parameters), documentation=comment)


async def vocabulary_at(scope: Scope) -> Vocabulary:
    outline = outline_of(scope.insertion.document)
    declared = [*_imported(scope, outline, set()), *_declared(outline, ("",), scope.insertion.offset)]
    generalizable = [each for each in declared if _block_kind(each.declaration) == "variable"]
    in_scope = await scope.origins([*CONVENTIONAL_NAMES, *_WORDINGS, *(each.name for each in generalizable)])
    bound = {each.name: each.signature for each in generalizable if _is_generalizable(in_scope[each.name])}
    bound |= await scope.parameters()

    visible = await _visible(
        scope, [each for each in declared if _block_kind(each.declaration) != "variable"]
    )
    ambient = [name for name, origins in in_scope.items() if _is_ambient(origins, name in visible)]
    signatures = await scope.types(visible) | await scope.types(ambient, normalised=True)
    reader = Signatures((), [name for name, text in bound.items() if Signatures().type(text) == TYPE])
    values = await scope.values(name for name, text in signatures.items() if Signatures().type(text) == TYPE)
    reader.universes = {name for name, value in values.items() if Signatures().type(value) == TYPE}
    reader.add_types(signatures)
    if "_≈_" in ambient:
        _add_carrier(reader, signatures.get("_≈_", ""))
    known = {
        name: visible[name].describe(definition, reader) if name in visible else definition
        for name, signature in signatures.items()
        if (definition := reader.definition(name, signature))
    }
    carrier, operations = _structure({name: known[name] for name in ambient if name in known})
    variables = [
        Variable(name, type_, in_scope=True, origin="prover")
        for name, text in bound.items()
        if "_" not in name and short_name(text) != "Level" and Const(name) != carrier
        if (type_ := reader.type(text))
    ]

    fixities = {name: _fixity(each.outline, each.name) for name, each in visible.items() if "_" in name}
    fixities |= {name: _fixity_at(in_scope[name][0], name, outline) for name in ambient if "_" in name}
    aliases = {name: reader.type(value) or Const(name) for name, value in values.items()}
    literal = reader.type((await scope.types(["0"])).get("0", ""))
    worded = {operation.name for operation in operations}
    definitions = [known[name] for name in visible if name in known and name not in worded]
    return Vocabulary(
        variables, definitions + operations, Notation(known, fixities, aliases, carrier, literal)
    )


async def _visible(scope: Scope, declared: list[_Declared]) -> dict[str, _Declared]:
    """By the name that each has here. What is plainly a proof is left out before Agda is asked."""
    reader = Signatures()
    reader.add_types({each.name: each.signature for each in declared})
    declared = [each for each in declared if reader.definition(each.name, each.signature)]
    origins = await scope.origins(prefix + each.name for each in declared for prefix in each.qualifiers)
    visible = {}
    for each in declared:
        names = (prefix + each.name for prefix in each.qualifiers)
        if name := next((name for name in names if _is_only(origins[name], each)), None):
            visible[name] = each
    return visible


def _is_ambient(origins: list[Origin], is_own: bool) -> bool:
    """It comes from a bundle, a module parameter or a library that we do not spell."""
    if len(origins) != 1 or _is_generalizable(origins):
        return False
    is_applied = "._." in origins[0].name and origins[0].kind == "record field"
    return is_applied or not (is_own or _LIBRARY_NAME.match(origins[0].name))


def _add_carrier(reader: Signatures, equality: str) -> None:
    """It is a type of the project, whatever it is called."""
    if found := re.match(r"(?:\([^():]+: ([^\s()]+)\)|([^\s(){}]+))\s+→", equality):
        name = found[1] or found[2]
        if reader.type(name) in (None, Const(name), Var(name, type=TYPE)):
            reader.add_type(name)


def _structure(ambient: dict[str, Definition]) -> tuple[Term | None, list[Definition]]:
    """The carrier of the setoid that the module has opened, and its operations with their wordings."""
    equality = ambient.get("_≈_")
    carrier = equality.parameters[0].type if equality and equality.parameters else None
    if not isinstance(carrier, Const) or carrier.args:
        return None, []
    operations = [
        replace(each, parameters=_named(each.parameters), documentation=_WORDINGS[each.name])
        for each in ambient.values()
        if each.name in _WORDINGS and each.result in (carrier, PROP)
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
            is_qualified = item.alias or item.words[0] == "import"
            qualifiers = via or (("", f"{item.alias or item.names[0]}.") if is_qualified else ("",))
            module = outline_at(source.path)
            yield from _imported(scope, module, seen, qualifiers)
            yield from _declared(module, qualifiers, len(module.text))


def _declared(outline: Outline, qualifiers: tuple[str, ...], limit: int) -> Iterator[_Declared]:
    for item in outline.declarations:
        is_typed = item.kind in ("signature", "data", "record") and ":" in item.words
        if item.span.start >= limit or not is_typed or item.is_inside("clause"):
            continue
        inner = "".join(f"{name}." for name in outline.module_path(item))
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


def _fixity_at(origin: Origin, name: str, here: Outline) -> Fixity:
    file = origin.file
    return _fixity(outline_at(file) if file and file.is_file() else here, name)


def _fixity(outline: Outline, name: str) -> Fixity:
    declared = (item for item in outline.declarations if item.kind.startswith("infix"))
    return declared_fixity(name, declared) or Fixity()
