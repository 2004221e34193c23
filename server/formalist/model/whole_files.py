"""Prover models (DeepSeek-Prover, Goedel, Kimina) answer with a whole Lean file, whatever they are asked."""

import re
from textwrap import dedent

_FENCE = re.compile(r"^[ \t]*```lean4?[ \t]*\r?\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)


def proof_body(reply: str, theorem: str) -> str | None:
    """The tactics of the theorem in the last fence that has it: a sketch with `sorry`s often comes first.

    The model's imports, options and version of the statement are dropped. The tactics are still untrusted.
    """
    header = rf"^(?:theorem|lemma)\s+{re.escape(theorem)}(?![\w'.])(?:(?!\n\S).)*?:=\s*by\b"
    declaration = re.compile(rf"{header}((?:(?!\n(?!--)\S).)*)", re.DOTALL | re.MULTILINE)
    proofs = (found[1] for code in reversed(_FENCE.findall(reply)) if (found := declaration.search(code)))
    return next((dedent(proof).strip() for proof in proofs), None)
