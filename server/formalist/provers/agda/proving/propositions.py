"""Whether a goal asks for a proof or for data. Agda does not say, so the type's definition decides."""

import re
from collections.abc import Collection

from formalist.provers.agda.proving.goals import Sequent, is_sort
from formalist.provers.agda.proving.meanings import Defined, Meanings
from formalist.provers.agda.proving.trees import Pi, Tree, binders, conclusion, head, leaves
from formalist.provers.agda.terms import INDEXED_DATA
from formalist.provers.agda.tokens import short_name

_CONTAINERS = INDEXED_DATA | {"List", "List⁺", "Vec", "Maybe", "Stream", "Set", "Type", "Prop"}
_VALUES = frozenset({"ℕ", "ℤ", "ℚ", "Nat", "Int", "Bool", "Char", "String", *_CONTAINERS})
_LEVEL = re.compile(r"(Level|Primitive)\.|\b(0ℓ|lzero|lsuc|ℓ-zero|ℓ-suc)$")
_CONNECTIVES = ("Σ", "_⊎_", "_×_", "Dec")


async def is_proposition(sequent: Sequent, meanings: Meanings) -> bool:
    types = {each.name for each in sequent.context if is_sort(each.type)}
    return await _is_proposition(sequent.target, types, meanings)


async def _is_proposition(tree: Tree, types: Collection[str], meanings: Meanings) -> bool:
    """A family of types over values is one, unless its inhabitants store values."""
    types = {*types, *(each.name for each in binders(tree) if is_sort(each.domain))}
    says = conclusion(tree)
    name = re.sub(r"[^_.]+\.", "", str(head(says)))
    if name in _CONNECTIVES and isinstance(says, tuple):
        parts = [part[-1] if isinstance(part, tuple) and part[0] == "λ" else part for part in says[1:]]
        is_witness = name == "Σ" and isinstance(says[-1], tuple) and says[-1][1] in list(leaves(parts[-1]))
        return all([await _is_proposition(part, types, meanings) for part in parts[is_witness:]])
    if name in ("⊥", "⊤", "_≡_"):
        return True
    meaning = await meanings.of(head(says))
    if not isinstance(says, tuple):
        is_declared = (
            meaning and meaning.kind in ("data", "record") and "where" in meaning.written.declaration.words
        )
        return name == "Empty" or bool(meaning and is_declared and not meanings.parts(meaning))
    deciding = says[1:] if "_" in name else says[1:2]
    if name in _CONTAINERS or all([await _is_type(part, types, meanings) for part in deciding]):
        return False
    return not (meaning and await _stores_values(meaning, meanings))


async def _stores_values(meaning: Defined, meanings: Meanings) -> bool:
    """A value that nothing else in its constructor or record speaks of is no witness, but content."""
    parts = meanings.parts(meaning)
    if meaning.kind == "record":
        spoken_of = {leaf for each in parts.values() for leaf in leaves(each)}
        stored = [conclusion(each) for name, each in parts.items() if name not in spoken_of]
    else:
        stored = [
            each.domain
            for constructor in parts.values()
            for each in binders(constructor)
            if each.name not in leaves(each.body) and not isinstance(each.domain, Pi)
        ]
    header = " ".join(meaning.written.declaration.words)
    types = " ".join(re.findall(r"[({] ([^(){}:]+) : (?:Set|Type)\b[^(){}→]*[)}]", header)).split()
    return any([await _is_type(each, types, meanings) for each in stored])


async def _is_type(tree: Tree, types: Collection[str], meanings: Meanings) -> bool:
    """Or a universe level, which is all that a bundle such as `Monoid 0ℓ 0ℓ` is applied to."""
    if isinstance(tree, Pi) or _LEVEL.search(str(head(tree))):
        return True
    if isinstance(tree, tuple) and tree[0] in ("_⊔_", "suc"):
        return all([await _is_type(part, types, meanings) for part in tree[1:]])
    if (name := short_name(str(head(tree)))) in types or name in _VALUES:
        return True
    meaning = await meanings.of(tree)
    return bool(meaning and meaning.kind in ("data", "record") and meanings.parts(meaning))
