from pathlib import Path

import pytest

from formalist.lexicon.latex import expanded, macros_of
from formalist.statement.source import Document, FormalistError

PREAMBLE = r"""
\newcommand{\N}{\mathbb{N}}
\newcommand*\abs[1]{\left\lvert#1\right\rvert} % \newcommand{\N}{commented out}
\providecommand{\N}{too late}
\newcommand{\norm}[2][2]{\|#2\|_{#1}}
\def\pair#1#2{\{#1, #2\}}
\DeclareMathOperator*{\lcm}{lcm}
\DeclarePairedDelimiter\floor{\lfloor}{\rfloor}
\newcommand{\todo}[1]{}
\newcommand{\loop}{x\loop}
\iffalse \renewcommand{\N}{unused} \fi
"""
MACROS = macros_of([Document(Path("common.tex"), PREAMBLE)])


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"n \in \N, \Nat, 5\%", r"n \in \mathbb{N}, \Nat, 5\%"),
        (r"\abs{\abs x}y", r"\left\lvert\left\lvert x\right\rvert\right\rvert y"),
        (r"\norm{v} + \norm[p]{v}", r"\|v\|_{2} + \|v\|_{p}"),
        (r"\pair a{b^{2}}", r"\{a, b^{2}\}"),
        (r"\lcm(a, b)", r"\operatorname{lcm}(a, b)"),
        (r"\floor*{x}", r"\lfloor x \rfloor"),
        (r"a\todo{check {this}} \\N", r"a \\N"),
    ],
)
def test_macros_are_expanded_as_latex_would(text, plain):
    assert expanded(text, MACROS) == plain


def test_a_macro_that_never_ends_is_named():
    with pytest.raises(FormalistError, match=r"\\loop is defined in terms of itself"):
        expanded(r"\loop", MACROS)
