import pytest

from formalist.provers.lean.verbatim import precedence_of


@pytest.mark.parametrize("text", ["l = []", "(l.drop n).length < l.length", "m[k]? ≠ some 0", "P (a ∨ b) x'"])
def test_a_relation_needs_no_parentheses_beside_a_connective(text):
    assert precedence_of(text) == 50


@pytest.mark.parametrize(
    "text",
    ["a ∨ b", "a -> b", "∀ x, P x", "if a then b else c", "f <| a", "a ⟹ b", "(a) ↔ (b)", "f '(' ∨ g ')'"],
)
def test_anything_else_gets_them(text):
    assert precedence_of(text) == 0
