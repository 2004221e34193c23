"""Writing definitions in Lean. Lean is asked whether one computes, and whether it can be decided."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import docstring, legend
from formalist.provers.defining import is_untrusted, verbatim_in
from formalist.provers.lean import printer, supplements
from formalist.provers.lean.definitions import decidability, decision, declaration
from formalist.provers.lean.docstrings import commented
from formalist.provers.lean.identifiers import is_usable
from formalist.provers.lean.inquiry import Inquiry
from formalist.provers.lean.outline import outline
from formalist.provers.lean.place import LeanPlace, declared_names
from formalist.provers.lean.project import lakefile, project_root
from formalist.provers.lean.scope import Scope
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site, site_of
from formalist.provers.protocols import Comment, Draft, Inexpressible, Refused, Verdict
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document, Edit, FormalistError, Span
from formalist.statement.types import PROP

_CLASSICAL = "open Classical in\n"
_DECREASING = "decreasing_by all_goals first | omega | exact Nat.mod_lt _ (by omega)"
_FIXPOINT = "partial_fixpoint"
"""A function that calls itself last meets its equations, whether it ends or not."""
_PARITY = frozenset(["Even", "Odd"])
_NAMESPACES = ("", "Nat.", "Int.", "Rat.", "Real.", "List.", "Set.", "Finset.", "Function.")


class LeanDefiner:
    def __init__(self, session: Callable[[], Session]) -> None:
        self._session = session

    async def new_module(self, path: Path, documentation: str) -> Document:
        parts = ["import Mathlib" * _has_mathlib(path), documentation and commented(documentation, "/-!")]
        return Document(path, "\n".join(f"{part}\n" for part in parts if part))

    def importing(self, document: Document, module: Path) -> list[Edit]:
        root = project_root(document.path.parent)
        if not module.is_relative_to(root):
            raise FormalistError(f"{module} is not in the project at {root}, so it cannot be imported there.")
        parts = module.relative_to(root).with_suffix("").parts
        name = ".".join(part if is_usable(part, ()) else f"«{part}»" for part in parts)
        cut, newline = outline(document.text), document.newline
        if name in cut.imports:
            return []
        line = f"{newline}import {name}" if cut.header_end else f"import {name}{newline}{newline}"
        return [Edit(Span(cut.header_end, cut.header_end), line)]

    async def end_of(self, document: Document) -> LeanPlace:
        site = _site(document, None, ())
        inquiry = Inquiry(self._session(), site)
        return LeanPlace(self._session(), site, inquiry, await inquiry.scope())

    async def namesakes(self, document: Document, word: str) -> list[str]:
        capital = word[0].upper() + word[1:]
        spellings = dict.fromkeys([word, capital, f"Is{capital}"])
        names = [f"{space}{each}" for space in _NAMESPACES for each in spellings]
        known = await Inquiry(self._session(), _site(document, None, ())).known(constants=names)
        return [name for name in names if name in known.constants - known.shadowed]

    async def draft(
        self,
        document: Document,
        definition: NewDefinition,
        lexicon: Lexicon,
        under: Comment | None = None,
        earlier: Sequence[Draft] = (),
    ) -> Draft:
        place = self._place(document, under, earlier)
        environment = await place.environment(lexicon)
        definition = definition.renamed(await _unused(definition.name, place, environment))
        added: tuple[Edit, ...] = ()
        write = partial(declaration, definition, lexicon)
        if not _may_import_more(document) and (needed := supplements.lacking(environment, write)):
            added = (supplements.insertion(document, needed),)
            place = self._place(document, under, [*earlier, Draft("", "", added)])
            environment = supplements.supplied(environment, needed)
        if is_untrusted(definition):
            objections = [
                *await place.vet("term", verbatim_in(definition)),
                *await place.vet("definition", [write(environment)]),
            ]
            if objection := next(filter(None, objections), None):
                raise Refused(f"The guard refuses the definition: {objection}")
        text = await _most_useful(definition, lexicon, environment, place.inquiry)
        draft = _placed(document, under, place.site, definition, text)
        return replace(draft, edits=(*added, *draft.edits))

    async def check(
        self, document: Document, draft: Draft, under: Comment | None = None, earlier: Sequence[Draft] = ()
    ) -> Verdict:
        """One new command after another. The first is checked before the document holds any."""
        holding = document.edited(edit for each in earlier for edit in each.edits)
        edited = document.edited(edit for each in (*earlier, draft) for edit in each.edits)
        old = {each.span.of(holding.text) for each in outline(holding.text).commands}
        verdict, previous = Verdict("failed", "Lean does not read the definition as code at this place."), 0
        for span in (each.span for each in outline(edited.text).commands):
            if (text := span.of(edited.text)) not in old:
                margin = " " * (span.start - edited.text.rfind("\n", 0, span.start) - 1)
                inquiry = Inquiry(self._session(), Site.before(holding, previous))
                [verdict] = await inquiry.verdicts([margin + text.replace("\r\n", "\n")])
                if verdict.status != "elaborates":
                    break
                holding = edited
            previous = span.end
        return verdict

    def _place(self, document: Document, under: Comment | None, earlier: Sequence[Draft]) -> LeanPlace:
        site = _site(document, under, earlier)
        return LeanPlace(self._session(), site, Inquiry(self._session(), site), Scope(()))


def _has_mathlib(path: Path) -> bool:
    configuration = lakefile(project_root(path.parent))
    return bool(configuration and b"mathlib" in configuration.read_bytes().lower())


def _may_import_more(document: Document) -> bool:
    """Then a supplement could clash with what is imported later."""
    return _has_mathlib(document.path) and "Mathlib" not in outline(document.text).imports


async def _most_useful(
    definition: NewDefinition, lexicon: Lexicon, environment: printer.Environment, inquiry: Inquiry
) -> str:
    """Decidable if it can be, and otherwise computable if it can be."""
    # Where a library cannot decide its `Even`, a remainder says the same.
    ways = [environment, replace(environment, constants=environment.constants - _PARITY)]
    texts = [declaration(definition, lexicon, way) for way in ways]
    if definition.result == PROP:
        probes = [decidability(definition, lexicon, way) for way in ways]
        if (chosen := await _first(inquiry, probes)) is not None:
            return f"{texts[chosen]}\n\n{decision(definition, lexicon, ways[chosen])}"
    texts += [f"noncomputable {texts[0]}", f"{_CLASSICAL}noncomputable {texts[0]}"]
    if definition.name in definition.constants:
        texts += [f"{text}\n{ending}" for ending in (_DECREASING, _FIXPOINT) for text in texts]
    return texts[await _first(inquiry, texts) or 0]


async def _first(inquiry: Inquiry, texts: Sequence[str]) -> int | None:
    distinct = list(dict.fromkeys(texts))
    verdicts = dict(zip(distinct, await inquiry.verdicts(distinct), strict=True))
    return next((index for index, text in enumerate(texts) if verdicts[text].status == "elaborates"), None)


async def _unused(name: str, place: LeanPlace, environment: printer.Environment) -> str:
    if not is_usable(name, ()) and not is_usable(f"{name}'", ()):
        raise Refused(f"“{name}” is no name for a definition.")
    avoided = declared_names(place.site.document.text)
    variants = [name + "'" * primes for primes in range(8)]
    offered = [each for each in variants if is_usable(each, environment.tokens) and each not in avoided]
    known = await place.inquiry.known(constants=offered, theorems=offered)
    free = next((each for each in offered if each not in known.taken | known.constants), None)
    if free is None:
        raise Inexpressible(f"The name `{name}` and its variants are taken.")
    return free


def _site(document: Document, under: Comment | None, earlier: Sequence[Draft]) -> Site:
    """In the document with the earlier drafts, and after those that are at the same place."""
    end = len(document.text.rstrip())
    site = (
        site_of(document, under.span)
        if under
        else Site(document, Span(end, end), "", leading="\n\n" * bool(end))
    )
    if site.stub and site.stub.keyword:
        raise Inexpressible(f"A definition cannot complete `{site.stub.keyword}`. Remove that word.")
    edits = [edit for draft in earlier for edit in draft.edits if edit.span.start <= site.kept.end]
    growth = sum(edit.growth for edit in edits)
    edited = document.edited(edit for draft in earlier for edit in draft.edits)
    if any(edit.span.end >= site.kept.end for edit in edits):
        return Site(edited, Span(site.kept.end, site.kept.end).shifted(growth), site.indent, leading="\n\n")
    return replace(site, document=edited, kept=site.kept.shifted(growth))


def _placed(
    document: Document, under: Comment | None, site: Site, definition: NewDefinition, text: str
) -> Draft:
    """A docstring that waits for the definition becomes its own, and gains the legend."""
    prefix = _CLASSICAL * text.startswith(_CLASSICAL)
    text, at = text.removeprefix(prefix), _site(document, under, ()).kept
    if site.docstring:
        start = document.text.index(site.docstring, at.start)
        closing = start + len(site.docstring.removesuffix("-/").rstrip())
        added = commented(legend(definition), "/--")[4:-3] if legend(definition) else ""
        added = f"\n\n{added}" if added and added not in site.docstring else ""
        comment = site.docstring[: closing - start] + added + site.docstring[closing - start :]
        insertions = [(start, prefix), (closing, added), (at.end, f"\n{text}")]
    else:
        comment = commented(docstring(definition), "/--") if docstring(definition) else ""
        whole = prefix + "\n".join(filter(None, [comment, text]))
        insertions = [
            (at.end, site.leading + whole + "\n" * (at.end == len(document.text) or not site.leading))
        ]
    edits = (Edit(Span(offset, offset), site.laid_out(new)) for offset, new in insertions if new)
    return Draft(definition.name, prefix + "\n".join(filter(None, [comment, text])), tuple(edits))
