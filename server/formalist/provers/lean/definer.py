"""Writing definitions in Lean. Lean is asked whether one computes, and whether it can be decided."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import docstring, legend
from formalist.provers.defining import is_untrusted, verbatim_in
from formalist.provers.lean import printer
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
_INSTANCE = "\n\ninstance "
_PARITY = frozenset(["Even", "Odd"])


class LeanDefiner:
    def __init__(self, session: Callable[[], Session]) -> None:
        self._session = session

    async def new_module(self, path: Path, documentation: str) -> Document:
        root = project_root(path.parent)
        configuration = lakefile(root)
        has_mathlib = configuration and b"mathlib" in configuration.read_bytes().lower()
        parts = ["import Mathlib" if has_mathlib else "", documentation and commented(documentation, "/-!")]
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

    async def draft(
        self,
        document: Document,
        definition: NewDefinition,
        lexicon: Lexicon,
        under: Comment | None = None,
        earlier: Sequence[Draft] = (),
    ) -> Draft:
        site = _site(document, under, earlier)
        place = LeanPlace(self._session(), site, Inquiry(self._session(), site), Scope(()))
        environment = await place.environment(lexicon)
        definition = definition.renamed(await _unused(definition.name, place, environment))
        text = declaration(definition, lexicon, environment)
        if is_untrusted(definition):
            objections = [
                *await place.vet("term", verbatim_in(definition)),
                *await place.vet("definition", [text]),
            ]
            if objection := next(filter(None, objections), None):
                raise Refused(f"The guard refuses the definition: {objection}")
        # Where a library cannot decide its `Even`, a remainder says the same.
        ways = [environment, replace(environment, constants=environment.constants - _PARITY)]
        if definition.result == PROP:
            probes = [decidability(definition, lexicon, way) for way in ways]
            if (chosen := await _first(place.inquiry, probes)) is not None:
                parts = (write(definition, lexicon, ways[chosen]) for write in (declaration, decision))
                return _placed(document, under, site, definition, "\n\n".join(parts))
        texts = [declaration(definition, lexicon, way) for way in ways]
        texts += [f"noncomputable {text}", f"{_CLASSICAL}noncomputable {text}"]
        return _placed(document, under, site, definition, texts[await _first(place.inquiry, texts) or 0])

    async def check(
        self, document: Document, draft: Draft, under: Comment | None = None, earlier: Sequence[Draft] = ()
    ) -> Verdict:
        site = _site(document, under, earlier)
        definition, _, rest = (
            draft.text.rpartition(_INSTANCE) if _has_instance(draft) else (draft.text, "", "")
        )
        [verdict] = await Inquiry(self._session(), site).verdicts([definition])
        if verdict.status != "elaborates" or not rest:
            return verdict
        edited = document.edited(edit for each in (*earlier, draft) for edit in each.edits)
        end = len(edited.text[: edited.text.index("instance ", _end_of(definition, site, edited))].rstrip())
        after = Inquiry(self._session(), Site(edited, Span(end, end), site.indent))
        return (await after.verdicts([f"instance {rest}"]))[0]


def _has_instance(draft: Draft) -> bool:
    return draft.text.endswith(f"unfold {draft.name}\n  infer_instance")


def _end_of(definition: str, site: Site, edited: Document) -> int:
    written = r"\s+".join(map(re.escape, definition.rpartition("-/")[2].split()))
    found = re.compile(written).search(edited.text, site.kept.start)
    return found.end() if found else site.kept.end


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
    growth = sum(len(edit.text) - len(edit.span.of(document.text)) for edit in edits)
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
