"""Which names Lean accepts for a variable, and what to call those that it does not."""

import re
from collections.abc import Container, Sequence

from formalist.statement.terms import Bind, Term, Var, Verbatim, fresh_name, subterms

_LETTER = "A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ωϊ-ϻἀ-῾℀-⅏𝒜-𝖟"
IDENTIFIER = re.compile(f"[{_LETTER}][{_LETTER}0-9'!?₀-₉ₐ-ₜᵢ-ᵪⱼ]*")

_KEYWORDS = """
    _ Prop Sort Type abbrev alias at attribute axiom break by calc catch class continue def deriving do else
    end example exists export extends finally for forall from fun have haveI hiding if import in include
    inductive infix infixl infixr instance lemma let letI local macro match matches meta mut mutual namespace
    nofun nomatch noncomputable nonrec notation omit opaque open partial postfix prefix private protected
    public renaming repeat return scoped section show sorry structure suffices syntax termination_by then
    theorem try universe unless unsafe until using variable where while with
"""
KEYWORDS = frozenset(_KEYWORDS.split())
_SPELLED_OUT = {"λ": "lam", "Π": "Pi", "Σ": "Sig"}


def is_usable(name: str, tokens: Container[str]) -> bool:
    return bool(IDENTIFIER.fullmatch(name)) and name not in KEYWORDS and name not in tokens


def variables_in(terms: Sequence[Term]) -> set[str]:
    return {part.name for term in terms for part in subterms(term) if isinstance(part, Var | Bind)}


def names_in(terms: Sequence[Term]) -> set[str]:
    """Every name that the terms bind or may mention."""
    texts = (part.text for term in terms for part in subterms(term) if isinstance(part, Verbatim))
    return variables_in(terms).union(*map(IDENTIFIER.findall, texts))


def renamings(names: set[str], fixed: Container[str], tokens: Container[str]) -> dict[str, str]:
    """How to write each name that Lean would refuse. The `fixed` ones are bound elsewhere, so stay."""
    written: dict[str, str] = {}
    for name in sorted(name for name in names if not is_usable(name, tokens)):
        spelled = "".join(_SPELLED_OUT.get(letter, letter) for letter in name)
        usable = [choice for choice in (spelled, f"{spelled}'") if is_usable(choice, tokens)]
        if usable and name not in fixed:
            written[name] = fresh_name(usable, names.union(written.values()))
        else:
            written[name] = name if name.startswith("«") else f"«{name}»"
    return written
