"""Signs that are new to the text."""

import re
import unicodedata
from collections.abc import Sequence

from formalist.lexicon.defined import name_for
from formalist.lexicon.signs import SIGNS, name_in
from formalist.prose.definitions.notation import NEW
from formalist.prose.definitions.parameters import unknown
from formalist.statement.terms import App, Term, Var, subterms

_RESPELLED = {"𝒫": "P", "λ": "lambda", "Π": "capitalPi", "Σ": "capitalSigma"}
"""Provers keep these letters for themselves."""


def name_of_sign(template: str, result: Term) -> str:
    """Its own name, or Unicode's for its sign: `circledPlus`."""
    signs = re.sub(r"#\d|[\s^_{}(),=\\]", "", template)
    signs = SIGNS.get(template, signs) if signs == "frac" else signs
    spelled = signs if signs.isascii() and signs.isalpha() else unicodedata.name(signs[:1] or " ").lower()
    name = name_in(template) or ""
    return _RESPELLED.get(name, name) or name_for(
        re.sub(r"operator|greek \w+ letter|white| above .*", "", spelled), result
    )


def require_known(terms: Sequence[Term]) -> None:
    for part in subterms(App("all", tuple(terms))):
        if isinstance(part, App) and part.concept.startswith(NEW):
            sign = part.concept.removeprefix(NEW)
            name = name_in(sign) or sign.strip("#12 ")
            raise unknown([name], Var(name, span=part.span))
