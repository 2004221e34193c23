"""Notation as templates, such as `σ(#1)`, `T_#1`, `#1 ⊕ #2` or `#1^{*}`."""

import re

SIGNS = {
    "#1 + #2": "add",
    "#1 - #2": "sub",
    "-#1": "neg",
    "#1 · #2": "mul",
    "#1 ∣ #2": "divides",
    "#1 ≡ #2 (mod #3)": "congruent",
    "#1 ⊥ #2": "perpendicular",
    "#1 ∥ #2": "parallel",
    "#1 ⊆ #2": "subset",
    "#1 ∪ #2": "union",
    "#1 ∩ #2": "intersection",
    "#1 ∖ #2": "set_difference",
    "#1^c": "complement",
    "#1 ∘ #2": "compose",
    "#1^{-1}(#2)": "preimage",
    "#1 ++ #2": "append",
    "#1 → #2": "converges_to",
    "|#1|": "abs",
    "𝒫(#1)": "powerset",
    "#1!": "factorial",
    "\\binom{#1}{#2}": "choose",
    "(\\frac{#1}{#2})": "legendre",
}
"""The notation that formulas always know. A definition that is written so overloads the concept."""

POWER = "#1^{#2}"
"""A project may give it a meaning for functions."""
ARITHMETIC = ("add", "sub", "neg", "mul")
POINTWISE = (*ARITHMETIC, "div", "abs")
"""These apply to functions too, value by value."""
_NAMED = re.compile(r"(?!π)([^\W\d_]+[₀-₉]*)(?:_(?:#\d|\{#\d(?:, #\d)+\}))?(?:\(#\d(?:, #\d)*\))?")


def name_in(template: str) -> str | None:
    """The name that it applies to its arguments in order: the `v` of `v_#1(#2)`."""
    found = _NAMED.fullmatch(template)
    order = re.findall(r"#(\d)", template)
    is_plain = found and order == sorted(order) and (len(found[1]) == 1 or "_" not in template)
    return found[1] if found and is_plain else None
