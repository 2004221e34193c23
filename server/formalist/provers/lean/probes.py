"""Questions put to Lean as ordinary commands, all in one edit, for when the plugin is off."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from formalist.provers.lean.diagnostics import final_messages
from formalist.provers.lean.expressions import TYPES
from formalist.provers.lean.lexer import heads
from formalist.provers.lean.scope import Hypothesis, Scope
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.statement import types
from formalist.statement.source import Diagnostic, Document, FormalistError
from formalist.statement.terms import App, Term, Var, Verbatim
from formalist.statement.tree import Variable

MARK = "formalist: the next probe"
STRICT = "set_option autoImplicit false\nset_option warningAsError false\n"


class Probes:
    def __init__(self, session: Session, site: Site) -> None:
        self._session, self._site = session, site

    async def errors(self, declarations: Sequence[str]) -> list[list[str] | None]:
        """Namespaces keep apart the candidates that share a name."""
        texts = ["example : True := trivial", *declarations]
        probes = [f"namespace Probe{i}\n{STRICT}{text}\nend Probe{i}" for i, text in enumerate(texts)]
        control, *answers = await self._ask(probes)
        # The section's own variables may need `autoImplicit`, and then every probe fails.
        if control is None or _errors(control):
            return [None] * len(declarations)
        return [None if answer is None else _errors(answer) for answer in answers]

    async def known(
        self, constants: list[str], tokens: list[str], theorems: list[str]
    ) -> dict[str, list[str]]:
        names = [*(f"_root_.{name}" for name in constants), *constants, *theorems]
        probes = [f"#check @{name}" for name in names] + [f"universe {token}" for token in tokens]
        said = await self._ask_in_scope(probes)

        def exists(name: str) -> bool:
            return not _errors(said[f"#check @{name}"])

        def meaning(name: str) -> list[str]:
            return [re.sub(r"\?[\w.]+", "", item.message) for item in said[f"#check @{name}"]]

        def mentions(probe: str, words: str) -> bool:
            return any(words in item.message.lower() for item in said[probe])

        found = [name for name in constants if exists(f"_root_.{name}")]
        return {
            "constants": found,
            "shadowed": [name for name in found if meaning(name) != meaning(f"_root_.{name}")],
            "tokens": [t for t in tokens if mentions(f"universe {t}", f"unexpected token '{t.lower()}'")],
            "taken": [name for name in theorems if not mentions(f"#check @{name}", "unknown identifier")],
        }

    async def scope(self) -> Scope:
        """The variables, with their types as Lean prints them. Definitions are not found in this way."""
        probe = "example : True := by trace_state; trivial"
        state = "".join(
            item.message for item in (await self._ask_in_scope([probe]))[probe] if "⊢" in item.message
        )
        lines = re.findall(r"^([^\s⊢][^:\n]*) :\s(.*(?:\n .*)*)", state, re.MULTILINE)
        declared = {name: " ".join(text.split()) for names, text in lines for name in names.split()}
        tests = {name: f"#check (({name} : (_ : Prop)))" for name in declared if "✝" not in name}
        said = await self._ask_in_scope(list(tests.values())) if tests else {}
        values = {name: _type(declared[name]) for name, test in tests.items() if _errors(said[test])}
        sorts = {name for name, term in values.items() if term == types.TYPE}
        return Scope(
            [
                Variable(
                    name, Var(declared[name]) if declared[name] in sorts else term, True, origin="prover"
                )
                for name, term in values.items()
            ],
            [
                Hypothesis(name, frozenset(heads(declared[name]) & values.keys() - sorts))
                for name in tests
                if name not in values
            ],
        )

    async def _ask_in_scope(self, probes: list[str]) -> dict[str, list[Diagnostic]]:
        options = ("set_option pp.fullNames true", "set_option pp.notation false")
        answers = await self._ask(probes, (*self._site.preamble, *options))
        if None in answers:
            raise FormalistError("Lean cannot read on from here. Mend the errors just above this comment.")
        return {probe: answer or [] for probe, answer in zip(probes, answers, strict=True)}

    async def _ask(self, probes: Sequence[str], setting: Sequence[str] = ()) -> list[list[Diagnostic] | None]:
        """What Lean says of each probe, or nothing if it did not read the marks on both sides of it."""
        # The blank lines are for a stray `'` to swallow.
        document, mark = self._site.document, f'\n\n\n#print "{MARK}"\n'
        opening = "\n".join([document.text[: self._site.kept.start], *setting])
        pieces = [piece + mark for piece in (opening, *probes)]
        ends = list(accumulate(map(len, pieces)))
        said: list[list[Diagnostic]] = [[] for _ in pieces]
        marked = set()
        for item in await self._session.run(Document(document.path, "".join(pieces)), final_messages):
            index = bisect_left(ends, item.span.start + 1, hi=len(ends) - 1)
            if item.message.strip() == MARK:
                marked.add(index)
            else:
                said[index].append(item)
        return [said[i] if {i - 1, i} <= marked else None for i in range(1, len(pieces))]


def _errors(said: list[Diagnostic]) -> list[str]:
    return [item.message for item in said if item.severity == "error"]


def _type(text: str) -> Term:
    domain, arrow, codomain = text.partition(" → ")
    head, _, argument = text.partition(" ")
    if "(" in text or "," in text:
        return Verbatim(text)
    if arrow:
        return types.function(_type(domain), _type(codomain))
    if head in ("Type", "Sort", "Prop"):
        return types.PROP if head == "Prop" else types.TYPE
    concept = TYPES.get((head, len(argument.split())))
    return App(concept, tuple(map(_type, argument.split()))) if concept else Verbatim(text)
