"""The Lean environment in which the statement of one comment will stand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from formalist.lexicon.concepts import Lexicon
from formalist.provers import untrusted
from formalist.provers.lean import keywords, printer
from formalist.provers.lean.catalog import LeanCatalog
from formalist.provers.lean.guard import LeanGuard, tidied
from formalist.provers.lean.identifiers import is_usable, names_in
from formalist.provers.lean.inquiry import Inquiry
from formalist.provers.lean.names import theorem_name
from formalist.provers.lean.outline import name_parts, outline
from formalist.provers.lean.repairs import repairs
from formalist.provers.lean.scope import Scope
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.lean.surroundings import surroundings
from formalist.provers.protocols import CheckedClause, Draft, Fragment, Refused, Repair, Surroundings, Verdict
from formalist.statement.terms import Term, Verbatim
from formalist.statement.tree import Definition, Statement, Variable

_LONGEST_NAME = 200


class LeanPlace:
    def __init__(self, session: Session, site: Site, inquiry: Inquiry, scope: Scope) -> None:
        self.site, self.inquiry, self._scope = site, inquiry, scope
        self.catalog = LeanCatalog(session, site)
        self._guard = LeanGuard(session, site)

    @property
    def variables(self) -> Sequence[Variable]:
        return self._scope.variables

    @property
    def definitions(self) -> Sequence[Definition]:
        return self._scope.definitions

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings(self.site)

    async def vet(self, fragment: Fragment, texts: Sequence[str]) -> list[str | None]:
        return await self._guard.vet(fragment, texts)

    async def spell(self, terms: Sequence[Term], lexicon: Lexicon) -> list[str]:
        environment = await self.environment(lexicon)
        return [printer.term(term, lexicon, environment) for term in terms]

    async def check_clauses(self, statement: Statement, lexicon: Lexicon) -> list[CheckedClause]:
        statement = self._with_typed_binders(tidied(statement))
        environment = await self.environment(lexicon, statement)
        return await self._guard.check_clauses(statement, lexicon, environment)

    async def repairs(self, failed: CheckedClause) -> list[Repair]:
        return await repairs(failed, self.catalog)

    async def draft(
        self,
        statement: Statement,
        lexicon: Lexicon,
        earlier: Sequence[Draft] = (),
        *,
        name: str = "",
        attributes: Sequence[str] = (),
    ) -> Draft:
        statement = self._with_typed_binders(tidied(statement))
        environment = await self.environment(lexicon, statement)
        if is_untrusted := untrusted.is_untrusted(statement):
            untrusted.require_elaborated(await self._guard.check_clauses(statement, lexicon, environment))
        text, drafted = self.site.document.text, {draft.name for draft in earlier}
        if _is_plain(name):
            name = await self.inquiry.unused(name, declared_names(text), drafted)
        else:
            name = await self.inquiry.unused(theorem_name(statement, lexicon), name_parts(text), drafted)
        signature = printer.signature(statement, lexicon, environment, self.site.column(name))
        draft = self.site.draft(name, signature, self._assumed(statement))
        if is_untrusted:
            # A dotted name opens its namespace, and with it notation that the clauses were not read under.
            [objection] = await self._guard.vet("signature", [signature], draft.name.rpartition(".")[0])
            if objection:
                raise Refused(f"The guard refuses the statement: {objection}")
        return self._with_attributes(draft, attributes)

    async def check(self, drafts: Sequence[Draft], earlier: Sequence[Draft] = ()) -> list[Verdict]:
        """`earlier` theorems change no statement's meaning, and `draft` has avoided their names."""
        verdicts = await self.inquiry.verdicts([self.site.exact_text(draft.edits) for draft in drafts])
        if self.site.docstring and {verdict.status for verdict in verdicts} == {"failed"}:
            # Under `doc.verso`, ordinary prose such as `a_n` is an error, which would seem the statement's.
            [alone] = await self.inquiry.verdicts([f"{self.site.docstring}\nexample : True := trivial"])
            if alone.status == "failed" and alone.message in verdicts[0].message:
                rejection = Verdict("failed", f"Lean rejects the docstring itself: {alone.message}")
                return [rejection] * len(drafts)
        return verdicts

    async def environment(self, lexicon: Lexicon, statement: Statement | None = None) -> printer.Environment:
        clauses = statement.clauses if statement else ()
        bound = (name for clause in clauses for name in untrusted.bound_names(clause) if is_usable(name, ()))
        known = await self.inquiry.known(printer.wanted(lexicon), sorted({*printer.TOKENS, *bound}))
        variables = {variable.name for variable in self.variables}
        hidden = {name for name in known.constants if name.partition(".")[0] in variables}
        return printer.Environment(known.constants, known.shadowed | hidden, known.tokens)

    def _with_attributes(self, draft: Draft, attributes: Sequence[str]) -> Draft:
        """A header that the user has begun is left as it is."""
        if strange := set(attributes).difference(self.surroundings.attributes if attributes else ()):
            raise Refused(f"The neighbouring theorems do not carry the attribute `{min(strange)}`.")
        if not attributes or (self.site.stub and self.site.stub.last):
            return draft
        header, line = f"theorem {draft.name}", f"@[{', '.join(attributes)}]"
        *others, last = draft.edits
        written = last.text.replace(header, line + self.site.document.newline + self.site.indent + header, 1)
        text = draft.text.replace(header, f"{line}\n{header}", 1)
        return Draft(draft.name, text, (*others, replace(last, text=written)))

    def _with_typed_binders(self, statement: Statement) -> Statement:
        """Variables that the partial header already binds are not bound again."""
        typed = self.site.bound
        bound = {(variable.name, variable.type) for variable in self.variables if variable.name in typed}
        context = (
            replace(clause, in_scope=True)
            if isinstance(clause, Variable) and (clause.name, clause.type) in bound
            else clause
            for clause in statement.context
        )
        return replace(statement, context=tuple(context))

    def _assumed(self, statement: Statement) -> list[str]:
        """The section's standing hypotheses that bear on the statement's variables, directly or in turn."""
        hypotheses = self._scope.hypotheses
        reached = {variable.name for variable in statement.variables if variable.in_scope}
        clauses = statement.clauses
        verbatim = names_in([Verbatim(text) for clause in clauses for text in untrusted.pieces(clause)])
        reached |= verbatim.difference(*map(untrusted.bound_names, clauses))
        while more := {name for h in hypotheses if h.about & reached for name in h.about} - reached:
            reached |= more
        return [h.name for h in hypotheses if h.about & reached and h.name not in self.site.bound]


def declared_names(text: str) -> frozenset[str]:
    pairs = pairwise(token.text for token in outline(text).lexed.code)
    return frozenset(name.rpartition(".")[2] for word, name in pairs if word in keywords.DECLARATIONS)


def _is_plain(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and all(is_usable(part, ("_root_",)) for part in name.split("."))
