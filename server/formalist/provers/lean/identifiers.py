"""Which names Lean accepts for a variable, and what to call those that it does not."""

import re
from collections.abc import Container, Sequence

from formalist.provers.lean.keywords import COMMANDS, MODIFIERS
from formalist.statement.terms import Bind, Term, Var, Verbatim, fresh_name, subterms

_LETTER = "A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ωϊ-ϻἀ-῾℀-⅏𝒜-𝖟"
IDENTIFIER = re.compile(f"[{_LETTER}][{_LETTER}0-9'!?₀-₉ₐ-ₜᵢ-ᵪⱼ]*")

_TERM_KEYWORDS = """
    _ Prop Sort Type at break by calc catch continue do else exists extends finally for forall from fun have
    haveI hiding if in let letI match matches mut nofun nomatch renaming repeat return show sorry suffices
    termination_by then try unless until using where while with
"""
KEYWORDS = COMMANDS | MODIFIERS | frozenset(_TERM_KEYWORDS.split())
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
