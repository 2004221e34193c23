"""Declarations for core Lean, or for Mathlib where they need it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from formalist.lexicon.files import builtin
from formalist.provers.exporting import Declaration
from formalist.provers.lean import printer
from formalist.provers.lean.docstrings import inert
from formalist.provers.lean.identifiers import KEYWORDS, is_usable
from formalist.provers.lean.lexer import lex
from formalist.provers.protocols import Inexpressible
from formalist.statement.terms import Term, concept_of
from formalist.statement.types import COMPLEX, PROP, REAL, TYPE

HEADER = "open Classical\nnamespace Corpus\n"
"""Any condition can be tested, and a name that the library also has is no clash."""

_MATHLIB_TYPES = frozenset({"real", "complex", "set", "finset"})
_ONE_LINE = -(10**9)
"""A first column from which nothing needs wrapping."""
_THEOREM = re.compile(r"(?:@\[.*?\]\s*)?(?:theorem|lemma|axiom)\s+(«.*?»|[^\s:({\[]+)\s*(.*)", re.DOTALL)
_OPEN_PROOF = re.compile(r"\s*:=\s*(?:by\s+)?sorry\Z")


@dataclass(frozen=True)
class LeanExporter:
    mathlib: bool = False

    @cached_property
    def reserved(self) -> frozenset[str]:
        return KEYWORDS | {"min", "max"} | {name for name in printer.wanted(builtin()) if "." not in name}

    @cached_property
    def _environments(self) -> tuple[printer.Environment, printer.Environment]:
        core = {name for each in builtin().concepts.values() for one in each.lean for name in one.needs}
        notation = printer.TOKENS[: printer.TOKENS.index("α")]  # The letters come last.
        whole = printer.Environment(frozenset(printer.wanted(builtin())), tokens=frozenset(notation))
        return printer.Environment(frozenset(core)), whole

    def identifier(self, name: str) -> str:
        is_plain = name in KEYWORDS or all(is_usable(part, ()) for part in name.split("."))
        return name if is_plain or "«" in name else f"«{name}»"

    def write(self, declaration: Declaration) -> str:
        core, mathlib = self._environments
        if not self.mathlib and _MATHLIB_TYPES.isdisjoint(map(concept_of, declaration.parts)):
            with suppress(Inexpressible):
                return self._written(declaration, core)
        return self._written(declaration, mathlib)

    def _written(self, declaration: Declaration, environment: printer.Environment) -> str:
        name, body = declaration.name, declaration.body
        signature = printer.signature(declaration.statement, builtin(), environment, _ONE_LINE)
        if body is None:
            return self.axiom(name, signature)
        if not isinstance(body, Term):
            raise Inexpressible("equations are written at a place")
        keyword = "def" if _is_computable(declaration) else "noncomputable def"
        keyword = "abbrev" if declaration.statement.claim == TYPE else keyword
        return f"{keyword} {name} {signature} := {printer.term(body, builtin(), environment)}"

    def new_project(self, folder: Path, declarations: Sequence[str]) -> Path:
        path = folder / "Corpus.lean"
        path.write_text("\n".join([HEADER, *declarations]), "utf-8")
        return path

    def comment(self, prose: str) -> str:
        return f"/-- {inert(prose)} -/"

    def split(self, text: str) -> tuple[str, str] | None:
        found = _THEOREM.fullmatch(text.strip())
        return (found[1], _OPEN_PROOF.sub("", found[2])) if found else None

    def axiom(self, name: str, signature: str) -> str:
        return f"axiom {name} {signature}"

    def claim(self, signature: str) -> str:
        depth = 0
        for token in lex(signature).code:
            depth += (token.text in "([{⦃") - (token.text in ")]}⦄")
            if token.text == ":" and not depth:
                binders, claim = signature[: token.start].strip(), signature[token.end :].strip()
                return f"∀ {binders}, {claim}" if binders else claim
        return f"∀ {signature}"

    def is_syntax_error(self, message: str) -> bool:
        return "syntax error at" in message


def _is_computable(declaration: Declaration) -> bool:
    """Another constant may be an axiom and a condition undecidable, and neither has code."""
    if declaration.statement.claim in (PROP, TYPE):
        return True
    has_reals = any(part.type in (REAL, COMPLEX) for part in declaration.parts)
    tests = any(concept_of(part) == "if" for part in declaration.parts)
    return not (declaration.constants or has_reals or tests)
