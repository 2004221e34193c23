"""Informath's encoding: `Elem A` holds the values of a `Set`, and `Proof p` the proofs of a `Prop`.

Dedukti tells apart some things that the tree does not. These stand-ins for concepts keep the difference.
"""

from functools import cache

from formalist.lexicon.export import spellings
from formalist.statement.terms import Binder

PROOF_OF, BARE = "dedukti proof", "dedukti type"
"""Types: `Proof p`, and one that is no `Elem`, such as `Type`."""
FUNCTIONS, SAME_SET, SAME_AT = "dedukti functions", "dedukti same set", "dedukti same at"

BINDERS: dict[Binder, str] = {
    "forall": "forall",
    "exists": "exists",
    "exists_unique": "exists_unique",
    "set": "suchthat",
}
FRAME = frozenset({"Type", "Set", "Prop", "Elem", "Proof", *BINDERS.values()})


@cache
def constants() -> dict[str, tuple[str, int]]:
    """The name of each concept's constant, and how many arguments it takes."""
    words = {concept: first.text.split() for concept, (first, *_) in spellings("dedukti").items()}
    stand_ins = {FUNCTIONS: ("function", 2), SAME_SET: ("equalset", 2), SAME_AT: ("Eqt", 3)}
    return {concept: (name, len(slots)) for concept, (name, *slots) in words.items()} | stand_ins
