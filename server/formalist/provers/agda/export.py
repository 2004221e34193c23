"""Declarations for agda-stdlib 1.7, under one fixed header that says how each library name is written."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from formalist.lexicon.files import builtin
from formalist.provers.agda.guard import is_plain_name
from formalist.provers.agda.imports import Imports
from formalist.provers.agda.notation import Notation
from formalist.provers.agda.printer import Printer
from formalist.provers.agda.tokens import KEYWORDS, name_parts
from formalist.provers.exporting import Declaration, ascii_identifier
from formalist.provers.protocols import Inexpressible
from formalist.statement.terms import Bind, Term, concept_of, subterms
from formalist.statement.types import TYPE

_IMPORT = re.compile(r"import (\S+)(?: as (\S+))? using \((.*)\)")
_THEOREM = re.compile(r"(?:postulate\s+)?(\S+)\s+(:\s.*?)(?:\n\1\s.*)?", re.DOTALL)
_SYNTAX_ERROR = re.compile(
    r"(?i)(parse|lexical) ?error|could not parse|closes a bracket|lacks a closing|second decl"
)


class AgdaExporter:
    @cached_property
    def header(self) -> str:
        return Path(__file__).with_name("export-header.agda").read_text("utf-8")

    @cached_property
    def _imports(self) -> Imports:
        return Imports(
            {
                f"{module}.{name}": f"{alias}.{name}" if alias else name
                for module, alias, names in _IMPORT.findall(self.header)
                for name in names.split("; ")
            }
        )

    @cached_property
    def reserved(self) -> frozenset[str]:
        opened = [name for name in self._imports.written.values() if "." not in name]
        return frozenset(
            {*KEYWORDS, "Set", "Prop", *opened, *(part for n in opened for part in name_parts(n))}
        )

    def identifier(self, name: str) -> str:
        """An underscore would make an operator of it."""
        if name.isalnum() and not name[0].isdigit():
            return name
        joined = re.sub("[_.]+", "-", name.strip("«»")).strip("-")
        return joined if is_plain_name(joined) else ascii_identifier(name).replace("_", "-")

    def write(self, declaration: Declaration) -> str:
        name, statement, body = declaration.name, declaration.statement, declaration.body
        needed = declaration.constants | ({name} if declaration.kind == "definition" else set())
        if any("." in each or each in self.reserved for each in needed):
            raise Inexpressible("a name belongs to another module, or the header has it too")
        if declaration.kind == "theorem":
            return self.axiom(name, f": {self._printed(statement.as_term())}")
        if len(statement.variables) != len(statement.context):
            raise Inexpressible("the definition takes a proof")
        if any(each.type == TYPE and each.name not in declaration.implicit for each in statement.variables):
            raise Inexpressible("the definition takes a type that its other arguments do not tell")
        signature = f": {self._printed(statement.as_term())}"
        if body is None:
            return self.axiom(name, signature)
        if not isinstance(body, Term):
            raise Inexpressible("equations are written at a place")
        if any(isinstance(part, Bind) and _is_large(part.domain) for part in subterms(body)):
            raise Inexpressible("it quantifies over sets, so it is in no `Set`")
        patterns = [f"{{{each.name}}}" if each.type == TYPE else each.name for each in statement.variables]
        return f"{name} {signature}\n{' '.join([name, *patterns])} = {self._printed(body)}"

    def _printed(self, term: Term) -> str:
        printer = Printer(builtin(), "agda_stdlib", Notation(), self._imports.written.__contains__)
        return self._imports.resolve(" → ".join(printer.signature(term)))

    def new_project(self, folder: Path, declarations: Sequence[str]) -> Path:
        (folder / "corpus.agda-lib").write_text("include: .\ndepend: standard-library\n", "utf-8")
        path = folder / "Corpus.agda"
        path.write_text("\n".join(["module Corpus where\n", self.header, *declarations]), "utf-8")
        return path

    def comment(self, prose: str) -> str:
        return f"-- | {prose}"

    def split(self, text: str) -> tuple[str, str] | None:
        found = _THEOREM.fullmatch(text.strip())
        return (found[1], " ".join(found[2].split())) if found else None

    def axiom(self, name: str, signature: str) -> str:
        """On one line, so that its layout cannot matter."""
        code = " ".join(re.sub(r"(?<!\S)--.*|\{-(?s:.*?)-\}", "", signature).split())
        return f"postulate {name.replace('.', '-')} {code}"

    def claim(self, signature: str) -> str:
        return signature.removeprefix(":").strip()

    def is_syntax_error(self, message: str) -> bool:
        return bool(_SYNTAX_ERROR.search(message))


def _is_large(type: Term) -> bool:
    return any(concept_of(part) in ("type", "prop", "set") for part in subterms(type))
