"""The Lean environment in which the statement of one comment will stand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice

from formalist.lexicon.concepts import Lexicon
from formalist.provers.lean import printer
from formalist.provers.lean.inquiry import Inquiry, Known
from formalist.provers.lean.names import theorem_name
from formalist.provers.lean.outline import outline
from formalist.provers.lean.scope import Scope
from formalist.provers.lean.sites import Site
from formalist.provers.protocols import Draft, Verdict
from formalist.statement.tree import Definition, Statement, Variable


class LeanPlace:
    def __init__(self, site: Site, inquiry: Inquiry, scope: Scope) -> None:
        self.site, self.inquiry, self._scope = site, inquiry, scope

    @property
    def variables(self) -> Sequence[Variable]:
        return self._scope.variables

    @property
    def definitions(self) -> Sequence[Definition]:
        return self._scope.definitions

    async def draft(self, statement: Statement, lexicon: Lexicon, earlier: Sequence[Draft] = ()) -> Draft:
        statement = self._with_typed_binders(statement)
        names = self._unused(theorem_name(statement, lexicon), earlier)
        offered = list(islice(names, 4))
        known = await self.inquiry.known(printer.wanted(lexicon), printer.TOKENS, offered)
        environment = self._environment(known)
        while known.taken.issuperset(offered):
            offered = list(islice(names, 16))
            known = await self.inquiry.known(theorems=offered)
        name = next(name for name in offered if name not in known.taken)
        signature = printer.signature(statement, lexicon, environment, self.site.column(name))
        return self.site.draft(name, signature, self._assumed(statement))

    async def check(self, drafts: Sequence[Draft], earlier: Sequence[Draft] = ()) -> list[Verdict]:
        """`earlier` theorems change no statement's meaning, and `draft` has avoided their names."""
        verdicts = await self.inquiry.verdicts([self.site.exact_text(draft.edits) for draft in drafts])
        if self.site.docstring and {verdict.status for verdict in verdicts} == {"failed"}:
            # Under `doc.verso`, ordinary prose such as `a_n` is an error, which would seem the statement's.
            [alone] = await self.inquiry.verdicts([f"{self.site.docstring}\nexample : True := trivial"])
            if alone.status == "failed" and alone.message in verdicts[0].message:
                return [Verdict("failed", f"Lean rejects the docstring itself: {alone.message}")] * len(
                    drafts
                )
        return verdicts

    def _environment(self, known: Known) -> printer.Environment:
        variables = {variable.name for variable in self.variables}
        hidden = {name for name in known.constants if name.partition(".")[0] in variables}
        return printer.Environment(known.constants, known.shadowed | hidden, known.tokens)

    def _unused(self, name: str, earlier: Sequence[Draft]) -> Iterator[str]:
        """The file's every word is avoided, since Lean knows nothing yet of what follows the place."""
        words, drafted = _name_parts(self.site.document.text), {draft.name for draft in earlier}
        variants = (f"{name}_{number}" if number > 1 else name for number in count(1))
        return (v for v in variants if v not in drafted and v.rpartition(".")[2] not in words)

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
        while more := {name for h in hypotheses if h.about & reached for name in h.about} - reached:
            reached |= more
        return [h.name for h in hypotheses if h.about & reached and h.name not in self.site.bound]


@lru_cache(maxsize=4)
def _name_parts(text: str) -> frozenset[str]:
    words = {token.text for token in outline(text).lexed.code if token.kind == "word"}
    return frozenset(part.strip("«»") for word in words for part in word.split("."))
