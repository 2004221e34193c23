"""Spellings of what is no concept of the lexicon: binders, numerals, casts and side conditions.

A spelling's `needs` are qualified names. Where its text mentions one, `marked` tags that word, and
`imports.py` later decides how the word is written at the place.
"""

import re
from collections.abc import Mapping
from functools import cache

from formalist.lexicon.concepts import APPLICATION, ATOM, Library, Spelling
from formalist.provers.agda.tokens import name_parts, short_name

MARK = re.compile("\x01([^\x02]*)\x02")


def tagged(name: str, word: str) -> str:
    return f"\x01{name} {word}\x02"


@cache
def marked(spelling: Spelling) -> Spelling:
    """An operator is tagged at its first part. Names that start alike are listed in order of use."""
    unused = list(spelling.needs)

    def mark(found: re.Match[str]) -> str:
        word = found[0]
        names = [
            name for name in spelling.needs if word in (short_name(name), name_parts(short_name(name))[0])
        ]
        name = next((name for name in names if name in unused), None)
        if name is None:
            return word
        if len(names) > 1 or len(name_parts(short_name(name))) > 1:
            unused.remove(name)
        return tagged(name, word)

    return spelling.model_copy(update={"text": re.sub(r"\{\w*(?::\d+)?\}|[^\s(){}]+", mark, spelling.text)})


def _phrase(text: str, needs: str, precedence: int = APPLICATION, on: str = "") -> Spelling:
    return Spelling(text=text, needs=tuple(needs.split()), precedence=precedence, on=tuple(on.split()))


_NAT, _INT, _RAT = "Data.Nat.Base", "Data.Integer.Base", "Data.Rational.Base"
_FALSE = "Relation.Nullary.Decidable.False Data.Nat.Properties._≟_"
INSTANCE_SIDE_CONDITIONS = f"{_NAT}._/_"
"""It exists from version 2.0, which also made side conditions instance arguments."""


def _comparison(sign: str) -> tuple[Spelling, ...]:
    kinds = {"nat": "Nat", "int": "Integer", "rat": "Rational"}
    text = f"{{1:50}} {sign} {{2:50}}"
    return tuple(_phrase(text, f"Data.{name}.Properties._{sign}_", 40, kind) for kind, name in kinds.items())


def _connective(text: str, name: str, older: str) -> tuple[Spelling, ...]:
    """Version 2.0 moved them all into one module."""
    return tuple(_phrase(text, f"Relation.Nullary.{module}.{name}", 10) for module in ("Decidable", older))


_LIST = "Data.List.Base"
_FOUND = f"{_LIST}.foldr {_LIST}.filter {_LIST}.upTo {_NAT}.suc"
_ALL, _ANY = "Data.List.Relation.Unary.All", "Data.List.Relation.Unary.Any"
_DECISIONS = {
    "all_among": (_phrase("All {2} {1}", f"{_ALL}.All"),),
    "any_among": (_phrase("Any {2} {1}", f"{_ANY}.Any"),),
    "all_among?": (_phrase("all? {2} {1}", f"{_ALL}.all?"),),
    "any_among?": (_phrase("any? {2} {1}", f"{_ANY}.any?"),),
    "congruent?": (
        _phrase("{3:50} ∣? (∣ {1:70} - {2:70} ∣)", f"Data.Nat.Divisibility._∣?_ {_NAT}.∣_-_∣", 40, "nat"),
    ),
    "decidable": (_phrase("Dec {1}", "Relation.Nullary.Dec"),),
    "eq?": _comparison("≟"),
    "lt?": _comparison("<?"),
    "le?": _comparison("≤?"),
    "not?": _connective("¬? {1}", "¬?", "Negation"),
    "and?": _connective("{1:21} ×-dec {2:21}", "_×-dec_", "Product"),
    "or?": _connective("{1:21} ⊎-dec {2:21}", "_⊎-dec_", "Sum"),
    "implies?": _connective("{1:21} →-dec {2:21}", "_→-dec_", "Implication"),
    "divides?": (_phrase("{1:50} ∣? {2:50}", "Data.Nat.Divisibility._∣?_", 40, "nat"),),
    "prime?": (_phrase("prime? {1}", "Data.Nat.Primality.prime?", on="nat"),),
    "coprime?": (_phrase("coprime? {1} {2}", "Data.Nat.Coprimality.coprime?", on="nat"),),
    "if?": (
        _phrase(
            "if ⌊ {1:1} ⌋ then {2:1} else {3:0}",
            "Data.Bool.Base.if_then_else_ Relation.Nullary.Decidable.⌊_⌋",
            0,
        ),
    ),
    "filter?": (_phrase("filter {2} {1}", f"{_LIST}.filter"),),
    "largest?": (_phrase("foldr _⊔_ 0 (filter {2} (upTo (suc {1})))", f"{_FOUND} {_NAT}._⊔_"),),
    "smallest?": (_phrase("foldr (λ {a} _ → {a}) 0 (filter {2} (upTo (suc {1})))", _FOUND),),
}

PHRASES: Mapping[Library, Mapping[str, tuple[Spelling, ...]]] = {
    "agda_stdlib": {
        "exists": (_phrase("∃ λ ({name} : {1:0}) → {2:0}", "Data.Product.∃", 0),),
        "exists_unique": (
            _phrase(
                "∃! _≡_ λ ({name} : {1:0}) → {2:0}",
                "Data.Product.∃! Relation.Binary.PropositionalEquality._≡_",
                0,
            ),
        ),
        "same_set": (_phrase("{1:41} ≐ {2:41}", "Relation.Unary._≐_", 40),),
        "int 0": (_phrase("0ℤ", f"{_INT}.0ℤ", ATOM),),
        "int 1": (_phrase("1ℤ", f"{_INT}.1ℤ", ATOM),),
        "rat 0": (_phrase("0ℚ", f"{_RAT}.0ℚ", ATOM),),
        "rat 1": (_phrase("1ℚ", f"{_RAT}.1ℚ", ATOM),),
        "as_int": (_phrase("+ {1:1023}", f"{_INT}.+_", 80),),
        "fraction": (_phrase("{1:71} / {2}", f"{_RAT}._/_", 59),),
        "suc": (_phrase("suc {1}", f"{_NAT}.suc"),),
        "magnitude": (_phrase("∣ {1} ∣", f"{_INT}.∣_∣", 0),),
        "natural": (_phrase("∣ {1} ⊔ 0ℤ ∣", f"{_INT}.∣_∣ {_INT}._⊔_ {_INT}.0ℤ", 0),),
        "digits": (
            _phrase(
                "reverse (dropWhile (λ {d} → {d} ≟ 0) (toNatDigits 10 {1}))",
                f"{_LIST}.reverse {_LIST}.dropWhile Data.Nat.Properties._≟_ Data.Digit.toNatDigits",
                on="nat",
            ),
        ),
        "top": (_phrase("↥ {1}", f"{_RAT}.↥_", 80),),
        "bottom": (_phrase("↧ {1}", f"{_RAT}.↧_", 80),),
        **_DECISIONS,
        "nonzero": (
            _phrase("NonZero {1}", f"{_NAT}.NonZero {INSTANCE_SIDE_CONDITIONS}", on="nat"),
            _phrase("NonZero {1}", f"{_INT}.NonZero {INSTANCE_SIDE_CONDITIONS}", on="int"),
            _phrase("NonZero {1}", f"{_RAT}.NonZero {INSTANCE_SIDE_CONDITIONS}", on="rat"),
            _phrase("False ({1:41} ≟ 0)", _FALSE, on="nat"),
            _phrase("False (∣ {1:41} ∣ ≟ 0)", f"{_FALSE} {_INT}.∣_∣", on="int"),
            _phrase("False (∣ ↥ {1} ∣ ≟ 0)", f"{_FALSE} {_INT}.∣_∣ {_RAT}.↥_", on="rat"),
        ),
    },
    "agda": {
        "exists": (_phrase("Σ {1} λ {name} → {2:0}", "Agda.Builtin.Sigma.Σ", 0),),
        "as_int": (_phrase("pos {1}", "Agda.Builtin.Int.pos"),),
    },
}
