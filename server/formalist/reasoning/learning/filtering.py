"""Whether a definition is there already: in the file, under the same words, or in a library."""

import re
from dataclasses import dataclass, replace

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.provers.index import squeezed
from formalist.provers.protocols import Place, Prover
from formalist.reasoning.learning.library import Library, Rejected, applied
from formalist.reasoning.learning.notions import Status
from formalist.reasoning.learning.trials import differs
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document
from formalist.statement.terms import App, Const, Term, Var, children
from formalist.statement.tree import Definition
from formalist.statement.types import PROP

_SHORTEST_NAME, _MOST_NAMESAKES = 3, 2
_DIFFERS = "the prose was not shown to mean the same. To learn it afresh, delete it from the file"


@dataclass(frozen=True, slots=True)
class Admission:
    library: Library
    status: Status
    name: str
    reason: str = ""


class Filter:
    def __init__(self, prover: Prover, document: Document, place: Place) -> None:
        headed = {each.name_span.of(document.text) for each in prover.inspector.headings(document)}
        self.visible = {each.name: each for each in place.definitions}
        self.own = {n: each for n, each in self.visible.items() if {n, n.rpartition(".")[2]} & headed}
        """The definitions that the file had."""
        self._documented = [(_letters(each.documentation), each) for each in reversed(place.definitions)]
        self._claimed: set[str] = set()

    def documenting(self, prose: str) -> list[Definition]:
        """Those that were learned from these words, whatever the user has made of them since."""
        wanted = _letters(prose)
        # "n < 1" is not the start of "n < 10".
        found = (each for text, each in self._documented if wanted and wanted in text)
        return [each for each in found if not _letters(each.documentation).partition(wanted)[2][:1].isdigit()]

    def status_of(self, name: str) -> Status:
        self._claimed.add(name)
        return "kept" if name in self.own else "known"

    async def admit(self, library: Library, definition: NewDefinition, needs_name: bool) -> Admission:
        """The library with the definition, unless that is there. Raises `Rejected`."""
        earlier = [each.name for each in self.documenting(definition.prose) if each.name not in self._claimed]
        if name := definition.name if definition.name in earlier else next(reversed(earlier), None):
            return Admission(library, self.status_of(name), name)
        grown, meaning = await library.plus(definition), _meaning(definition, library.lexicon)
        holder = meaning.name if isinstance(meaning, Const) else ""
        if not holder and definition.name in self.own.keys() - self._claimed:
            holder, meaning = definition.name, applied(definition.name, definition)
        is_same = meaning is not None and await _could_be(grown, meaning)
        if holder in self.own:
            return Admission(library, self.status_of(holder), holder, "" if is_same else _DIFFERS)
        if holder in library.written and not is_same:
            raise Rejected(f"the corpus already gives these words another meaning, as {holder}")
        if is_same and holder in library.written:
            return Admission(library, "merged", holder, "the corpus defines it twice")
        if is_same and (holder or not needs_name):
            return Admission(library, "known", holder, "the words already mean just this here")
        if meaning is not None and not is_same:
            reason = "it replaces what the words meant here, which was not shown to be the same"
            return Admission(grown, "new", grown.last.name, reason)
        return await self._by_search(library, grown, definition)

    async def _by_search(self, library: Library, grown: Library, definition: NewDefinition) -> Admission:
        """A library's own constant brings its lemmas. It is wrapped, so that the words get a docstring."""
        for name in await self._namesakes(grown, definition) if definition.origin == "grammar" else ():
            if await _could_be(grown, body := applied(name, definition)):
                wrapped = await library.plus(replace(definition, body=body))
                return Admission(wrapped, "new", wrapped.last.name, f"it is proved to be {name}")
        return Admission(grown, "new", grown.last.name)

    async def _namesakes(self, grown: Library, definition: NewDefinition) -> list[str]:
        """By name alone, since indexing a library to search it takes far longer than learning does."""
        word = re.sub(r"^Is(?=[A-Z])", "", definition.name)
        if len(word) < _SHORTEST_NAME:
            return []
        own = [name for name in self.visible if squeezed(name).removeprefix("is") == squeezed(word)]
        found = [*own, *await grown.prover.definer.namesakes(grown.document, word)]
        return [name for name in dict.fromkeys(found) if name not in grown.written][:_MOST_NAMESAKES]


async def _could_be(grown: Library, body: Term) -> bool:
    """Of its last definition. Computing is far quicker than a search for a proof that does not exist."""
    return not differs(grown.last, body, grown.definitions) and await grown.could_be(grown.last, body)


def _letters(text: str) -> str:
    """What is left of prose when wrapping, markup and escapes are gone."""
    return re.sub(r"\{lit\}|[\s\\*_`${}]", "", text)


def _meaning(definition: NewDefinition, lexicon: Lexicon) -> Term | None:
    """What its words and its notation already say of its parameters, if that is one thing."""
    phrases = [*definition.wordings[:1], *(f"${each}$" for each in definition.notation[:1])]
    meanings = {_read(phrase, definition, lexicon) for phrase in phrases}
    return meanings.pop() if len(meanings) == 1 else None


def _read(phrase: str, definition: NewDefinition, lexicon: Lexicon) -> Term | None:
    variables = [replace(each, in_scope=True) for each in definition.parameters]
    slots = {f"#{number}": each.name for number, each in enumerate(variables, 1)}
    text = re.sub(r"#\d", lambda slot: slots.get(slot[0], slot[0]), phrase)
    try:
        reading, *others = read(
            text if definition.result == PROP else f"{text} equals {text}", lexicon, variables
        )
    except Unreadable:
        return None
    claim = reading.statement.claim
    term = claim if definition.result == PROP else next(iter(children(claim)), claim)
    is_closed = all(each.in_scope for each in reading.statement.variables)
    # After a cast, the words are about another type than the definition's.
    is_direct = isinstance(term, App) or all(isinstance(each, Var) for each in children(term))
    return term if is_closed and is_direct and not others else None
