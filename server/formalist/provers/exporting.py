"""Declarations written for a prover's standard library, with no prover running and no place in a file."""

import re
import unicodedata
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal, Protocol

from formalist.lexicon.files import builtin
from formalist.lexicon.signatures import parse_type
from formalist.provers.protocols import Inexpressible
from formalist.statement.definitions import Equation, NewDefinition
from formalist.statement.terms import (
    App,
    Bind,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    concept_of,
    free_names,
    map_children,
    subterms,
)
from formalist.statement.tree import (
    Conclusion,
    Instance,
    LocalDefinition,
    Statement,
    Variable,
    content,
    rewritten,
)
from formalist.statement.types import NUMBERS, TYPE

_WORDS_FOR_SIGNS = "+ add ∸ sub * mul / div % mod ^ pow ≡ eq ≈ eq = eq ≢ ne < lt ≤ le > gt ≥ ge ⇒ imp ¬ not"
_WORDS_FOR_SIGNS += " ∣ dvd ∈ in ⊆ subset ⊔ max ⊓ min ∘ comp ? dec ! fact"


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Literal["theorem", "definition"]
    statement: Statement
    """Of a definition: its parameters, and its type as the one conclusion."""
    body: Term | tuple[Equation, ...] | None = None
    """Without one, it is postulated."""

    @classmethod
    def of(cls, definition: NewDefinition) -> "Declaration":
        """Its type parameters are bound before the others."""
        types = [*(each.type for each in definition.parameters), definition.result]
        explicit = {each.name for each in definition.parameters}
        implicit = [
            Variable(name, TYPE) for name in free_names(App("", tuple(types))) if name not in explicit
        ]
        statement = Statement((*implicit, *definition.parameters), (Conclusion(definition.result),))
        return cls(definition.name, "definition", statement, definition.body)

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        """Every subterm of its clauses and its body."""
        terms = [content(clause) for clause in self.statement.clauses]
        if isinstance(self.body, tuple):
            terms += [term for each in self.body for term in (*each.patterns, each.value)]
        elif self.body:
            terms.append(self.body)
        return tuple(part for term in terms for part in subterms(term))

    @cached_property
    def constants(self) -> frozenset[str]:
        return frozenset(part.name for part in self.parts if isinstance(part, Const))

    @cached_property
    def names(self) -> frozenset[str]:
        """Of its variables, at any depth."""
        named = (*self.statement.context, *self.parts)
        return frozenset(
            each.name for each in named if isinstance(each, Variable | LocalDefinition | Var | Bind)
        )

    @property
    def implicit(self) -> list[str]:
        """The type parameters that the other parameters tell. Uses of a definition leave them out."""
        variables = self.statement.variables
        told = {name for variable in variables for name in free_names(variable.type)}
        return [variable.name for variable in variables if variable.type == TYPE and variable.name in told]

    def rewritten(self, change: Callable[[Term], Term]) -> "Declaration":
        """With every clause and its body changed."""
        if isinstance(body := self.body, tuple):
            body = tuple(Equation(tuple(map(change, each.patterns)), change(each.value)) for each in body)
        else:
            body = body and change(body)
        return replace(self, statement=rewritten(self.statement, change), body=body)


class Exporter(Protocol):
    @property
    def reserved(self) -> Container[str]:
        """Keywords, and the names that its spellings need."""

    def identifier(self, name: str) -> str:
        """The name, or one like it, in the characters that the language allows."""

    def write(self, declaration: Declaration) -> str:
        """Its names are taken as they are. Raises `Inexpressible`."""


class Dialect(Exporter, Protocol):
    """A language whose prover Formalist runs, so that answers in it can be scored."""

    def new_project(self, folder: Path, declarations: Sequence[str]) -> Path:
        """Makes one in an empty folder. The file that is returned has the header and these declarations."""

    def comment(self, prose: str) -> str:
        """An unformalized one."""

    def split(self, text: str) -> tuple[str, str] | None:
        """The name and the signature of a theorem or a postulate, if that is what the text is."""

    def axiom(self, name: str, signature: str) -> str: ...

    def claim(self, signature: str) -> str:
        """As one closed proposition."""

    def is_syntax_error(self, message: str) -> bool: ...


def exported(declaration: Declaration, exporter: Exporter, keep_constants: bool = False) -> str:
    """Under names that the language allows. A constant gets the same one in every declaration."""

    def allowed(name: str) -> str:
        written = exporter.identifier(name)
        return f"{written}'" if written in exporter.reserved else written

    constants = {name: name if keep_constants else allowed(name) for name in declaration.constants}
    taken = {*constants.values(), *declaration.names}
    variables = {}
    for name in sorted(declaration.names):
        if (wanted := allowed(name)) != name or name in constants.values():
            while wanted in taken:
                wanted += "'"
            variables[name] = wanted
            taken.add(wanted)
    if variables or any(old != new for old, new in constants.items()):
        declaration = renamed(declaration, variables, constants)
    if not keep_constants and (name := allowed(declaration.name)) != declaration.name:
        declaration = replace(declaration, name=name)
    return exporter.write(declaration)


def renamed(declaration: Declaration, variables: dict[str, str], constants: dict[str, str]) -> Declaration:
    """The new names of the variables are used nowhere else in it."""

    def change(term: Term) -> Term:
        term = map_children(term, change)
        if term.type and term.type not in NUMBERS:
            term = replace(term, type=change(term.type))
        if isinstance(term, Var | Bind | Const):
            names = constants if isinstance(term, Const) else variables
            return replace(term, name=names.get(term.name, term.name))
        return term

    changed = declaration.rewritten(change)
    context = tuple(
        replace(each, name=variables.get(each.name, each.name))
        if isinstance(each, Variable | LocalDefinition)
        else each
        for each in changed.statement.context
    )
    return replace(changed, statement=replace(changed.statement, context=context))


@lru_cache(maxsize=1024)
def ascii_identifier(name: str) -> str:
    """`m≤n⇒m<n+1` is `m_le_n_imp_m_lt_n_add_1`, and `α₁` is `alpha1`."""
    if re.fullmatch(r"[A-Za-z][\w']*", name, re.ASCII):
        return name
    signs = dict(zip(*[iter(_WORDS_FOR_SIGNS.split())] * 2, strict=True))

    def last_word(character: str) -> str:
        return re.split("[ -]", unicodedata.name(character, "x"))[-1].lower()

    def spelled(found: re.Match[str]) -> str:
        sign, bare = found[0], unicodedata.normalize("NFD", found[0])[0]
        if sign.isalpha():
            return bare if bare.isascii() else last_word(bare)
        return f"_{signs.get(sign, '' if sign.isascii() else last_word(sign))}_"

    plain = unicodedata.normalize("NFKC", name.strip("«»").replace("′", "'"))
    text = re.sub("_+", "_", re.sub(r"[^\w']", spelled, plain, flags=re.ASCII)).strip("_")
    return text if text[:1].isalpha() else f"x{text}"


def require_neutral(declaration: Declaration) -> None:
    """Raises `Inexpressible` if it has something whose meaning only its own prover knows."""
    if any(isinstance(clause, Instance) for clause in declaration.statement.context):
        raise Inexpressible("it has an instance argument")
    for part in declaration.parts:
        if isinstance(part, Verbatim):
            raise Inexpressible("it has a term that only its own prover can write")
        if isinstance(part, Num) and part.type not in NUMBERS:
            raise Inexpressible("it has a numeral that is no number")
        if isinstance(part, App):
            takes = _parameter_kinds(part.concept)
            if takes is None or len(takes) != len(part.args):
                raise Inexpressible(f"“{part.concept}” is no concept of the lexicon")
            # To a prover, an operator is its concept in any structure.
            passed = zip(takes, part.args, strict=True)
            if any(kinds and concept_of(arg.type or arg) not in kinds for kinds, arg in passed):
                raise Inexpressible(f"“{part.concept}” is used on another structure than the usual one")


@cache
def _parameter_kinds(concept: str) -> list[frozenset[str | None]] | None:
    """The heads that the type of each argument may have. Where there is none, any will do."""
    if (entry := builtin().concepts.get(concept)) is None:
        return None

    def kinds(type: Term) -> frozenset[str | None]:
        if isinstance(type, Var):
            return frozenset(
                map(concept_of, {"N": NUMBERS, "M": NUMBERS, "Z": NUMBERS[:2]}.get(type.name, ()))
            )
        return frozenset([concept_of(type)]) - {"type", "prop"}

    return [kinds(parse_type(text)) for text in entry.takes]
