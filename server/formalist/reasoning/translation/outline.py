"""A statement as nested clauses, each with its words, its translation and what the prover made of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from formalist.prose.readings import Reading
from formalist.statement.source import Span
from formalist.statement.terms import App, Bind, Term, app, joined, operands
from formalist.statement.tree import (
    Assumption,
    Conclusion,
    Instance,
    Origin,
    Premise,
    Statement,
    Variable,
    decompose,
)

Role = Literal["variable", "instance", "premise", "conclusion"]
Form = Literal["for all", "exists", "or", "iff", "not"]
Status = Literal["elaborates", "failed", "refused", "not checked"]


@dataclass(frozen=True, slots=True)
class Part:
    """A clause. One with a `form` is composed of its `parts`; any other is translated as a whole."""

    role: Role
    says: str
    """The clause in words that stand alone."""
    span: Span | None
    """Its words in the prose. None if no words call for it."""
    origin: Origin
    name: str = ""
    """A variable's."""
    in_scope: bool = False
    form: Form | None = None
    parts: tuple["Part", ...] = ()
    term: Term | None = None
    """A variable's type, or the clause itself. None while anything in it is untranslated."""
    translation: str = ""
    """The term in the prover's syntax."""
    status: Status = "not checked"
    message: str = ""
    notes: tuple[str, ...] = ()
    """How the translation was repaired."""
    doubts: tuple[str, ...] = ()
    """Why the translation may not say what the clause does."""

    @property
    def clause(self) -> Assumption | Conclusion | None:
        if self.term is None:
            return None
        if self.role == "variable":
            return Variable(self.name, self.term, self.in_scope, span=self.span, origin=self.origin)
        kind = Instance if self.role == "instance" else Premise if self.role == "premise" else Conclusion
        return kind(self.term, span=self.span, origin=self.origin)

    def holding(self, parts: Sequence["Part"]) -> Self:
        """The same clause, composed of other parts."""
        whole = all(part.term for part in parts)
        term = _composed(self.form, statement_of(parts)) if self.form and whole else None
        return replace(self, parts=tuple(parts), term=term, origin=_least_trusted(parts))


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    """Where it stands: `3.1` is the first part of the third clause."""
    part: Part
    variables: tuple[Part, ...]
    """Those bound before it."""

    @property
    def depth(self) -> int:
        return self.label.count(".")


@dataclass(frozen=True, slots=True)
class Outline:
    parts: tuple[Part, ...]
    """The telescope, then the conclusions."""
    name: str = ""
    attributes: tuple[str, ...] = ()
    left_out: tuple[Span, ...] = ()
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    by_model: bool = False

    @property
    def entries(self) -> list[Entry]:
        """Every clause at any depth, in reading order."""
        return list(_entries(self.parts, "", ()))

    @property
    def leaves(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.part.parts]

    @property
    def fault(self) -> Entry | None:
        """The clause to blame: a failed one before those that rest on it, an atomic one before its whole."""
        faulty = (entry for entry in self.entries if entry.part.status != "elaborates")
        return min(faulty, key=lambda e: (e.part.status == "not checked", bool(e.part.parts)), default=None)

    @property
    def origin(self) -> Origin:
        """A model that only outlined the text has still chosen what it means."""
        return "model" if self.by_model else _least_trusted(self.parts)

    def replaced(self, label: str, *parts: Part) -> Self:
        """Put one or more parts in the place of another, and compose the clauses around them anew."""
        return replace(self, parts=_replaced(self.parts, [int(n) - 1 for n in label.split(".")], parts))


def statement_of(parts: Sequence[Part], context: Sequence[Assumption] = ()) -> Statement:
    """Untranslated parts are skipped."""
    clauses = [clause for part in parts if (clause := part.clause)]
    own = (clause for clause in clauses if not isinstance(clause, Conclusion))
    return Statement((*context, *own), tuple(c for c in clauses if isinstance(c, Conclusion)))


def outline_of(reading: Reading, prose: str) -> Outline:
    """Open what the grammar has read."""
    parts = _opened(reading.statement, prose)
    added = [premise.term for premise in reading.added]
    marked = (replace(p, says="", span=None) if p.role == "premise" and p.term in added else p for p in parts)
    return Outline(tuple(marked), left_out=reading.left_out, notes=reading.notes)


def _least_trusted(parts: Sequence[Part]) -> Origin:
    origins = {part.origin for part in parts}
    return "model" if "model" in origins else "user" if "user" in origins else "grammar"


def _entries(parts: Sequence[Part], prefix: str, variables: tuple[Part, ...]) -> Iterator[Entry]:
    for number, part in enumerate(parts, 1):
        yield Entry(f"{prefix}{number}", part, variables)
        yield from _entries(part.parts, f"{prefix}{number}.", variables)
        variables += (part,) if part.role == "variable" else ()


def _replaced(parts: Sequence[Part], path: Sequence[int], new: Sequence[Part]) -> tuple[Part, ...]:
    index, *deeper = path
    if deeper:
        new = [parts[index].holding(_replaced(parts[index].parts, deeper, new))]
    return (*parts[:index], *new, *parts[index + 1 :])


def _composed(form: Form, inner: Statement) -> Term:
    sides = [conclusion.term for conclusion in inner.conclusions]
    match form:
        case "for all":
            return inner.as_term()
        case "or":
            return joined("or", sides)
        case "iff":
            return app("iff", *sides)
        case "not":
            return app("not", inner.claim)
        case "exists":
            term = inner.claim
            for variable in reversed(inner.variables):
                term = Bind("exists", variable.name, variable.type, term)
            return term


def _opened(statement: Statement, prose: str) -> list[Part]:
    parts = []
    for clause in statement.clauses:
        says = " ".join(clause.span.of(prose).split()) if clause.span else ""
        part = Part("conclusion", says, clause.span, clause.origin)
        if isinstance(clause, Variable):
            part = replace(
                part, role="variable", name=clause.name, in_scope=clause.in_scope, term=clause.type
            )
        elif isinstance(clause, Instance):
            part = replace(part, role="instance", term=clause.term)
        else:
            role: Role = "conclusion" if isinstance(clause, Conclusion) else "premise"
            part = replace(part, role=role, term=clause.term)
            if split := _split(clause.term):
                part = replace(part, form=split[0], parts=tuple(_opened(split[1], prose)))
        parts.append(part)
    return parts


def _split(term: Term) -> tuple[Form, Statement] | None:
    def claims(terms: Sequence[Term]) -> tuple[Conclusion, ...]:
        return tuple(Conclusion(each, span=each.span or term.span) for each in terms)

    match term:
        case Bind("forall") | App("implies" | "and"):
            return "for all", decompose(term)
        case Bind("exists", name, domain, body):
            return "exists", Statement(
                (Variable(name, domain, span=term.span),), claims(operands("and", body))
            )
        case App("or"):
            return "or", Statement((), claims(operands("or", term)))
        case App("iff", sides):
            return "iff", Statement((), claims(sides))
        case App("not", (denied,)) if _split(denied):
            return "not", Statement((), claims([denied]))
    return None
