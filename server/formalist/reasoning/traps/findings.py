"""What the checks look at, and what they give back before the prover has been asked."""

from dataclasses import dataclass
from functools import cached_property

from formalist.provers.inspection import Elaborated
from formalist.reasoning.counterexamples import Search, search
from formalist.statement.source import Severity, Span
from formalist.statement.terms import App, Const, Term, app, subterms
from formalist.statement.tree import Statement

_LONGEST_QUOTE = 60


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A quick fix, which the prover will put in its own syntax."""

    title: str
    span: Span | None
    term: Term


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    span: Span | None
    message: str
    rewrite: Rewrite | None = None
    unless: Statement | None = None
    """It is dropped if the prover proves this."""
    provided: Statement | None = None
    """It is kept only if the prover proves this."""


@dataclass(frozen=True)
class Subject:
    declaration: Elaborated
    text: str
    statement: Statement
    """For evaluation: in an open claim, the project's definitions are unfolded."""

    @property
    def is_theorem(self) -> bool:
        return self.declaration.kind == "theorem"

    @property
    def is_open(self) -> bool:
        """An assertion with no proof yet. A proof has met the library's conventions, and may use them."""
        return self.is_theorem and not self.declaration.proved and not self.declaration.asks

    @property
    def is_refuted(self) -> bool:
        return self.is_open and self.search.counterexample is not None

    @cached_property
    def search(self) -> Search:
        return search(self.statement)

    @cached_property
    def parts(self) -> list[Term]:
        """Every subterm, as it is written."""
        whole, value = self.declaration.statement.as_term(), self.declaration.value
        return [*subterms(whole), *(subterms(value) if value else ())]

    @cached_property
    def nameable(self) -> set[str]:
        """The variables of a theorem that a new premise can mention: those that no other shadows."""
        variables = self.declaration.statement.variables if self.is_theorem else []
        names = {variable.name for variable in variables}
        written = [variable.span.of(self.text) if variable.span else variable.name for variable in variables]
        return {name for name in written if name in names and written.count(name) == 1}

    def located(self, *spans: Span | None) -> Span | None:
        """The first that lies in the declaration. What was unfolded stands elsewhere."""
        whole = self.declaration.span
        return next(
            (span for span in spans if span and whole.start <= span.start <= span.end <= whole.end), None
        )

    def quoted(self, span: Span | None, otherwise: str) -> str:
        words = " ".join(span.of(self.text).split()) if span and self.located(span) else ""
        return f"`{words}`" if 0 < len(words) <= _LONGEST_QUOTE else otherwise

    def assuming(self, title: str, premise: Term) -> Rewrite | None:
        """The premise goes last, so that the others keep their names and places."""
        first, *others = self.declaration.statement.conclusions
        return None if others else Rewrite(title, first.span, app("implies", premise, first.term))


def head(term: Term | None) -> str:
    return term.concept if isinstance(term, App) else term.name if isinstance(term, Const) else ""
