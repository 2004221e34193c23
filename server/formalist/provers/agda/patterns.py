"""Recognizing concepts in parsed Agda. Each spelling in the lexicon is parsed to a pattern."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count

from formalist.lexicon.concepts import Library, Spelling
from formalist.lexicon.files import builtin
from formalist.provers.agda.highlighting import Meaning
from formalist.provers.agda.mixfix import Parser, Word, nested
from formalist.provers.agda.notation import Fixity
from formalist.provers.agda.phrases import MARK, PHRASES, marked
from formalist.provers.agda.sites import Site, Sources
from formalist.provers.agda.tokens import module_of, short_name
from formalist.statement.source import Span
from formalist.statement.terms import Bind, Call, Const, Num, Term, Var, children, free_names

_LIBRARIES: tuple[Library, ...] = ("agda_stdlib", "agda")
_PIECE = re.compile(rf"{MARK.pattern}|\{{(\w+)(?::\d+)?\}}|[()]|[^\s()\x01]+")
_OTHER_NAMES = {
    "successor": Spelling(text="suc {1}", needs=("Agda.Builtin.Nat.suc",)),
    "zero": Spelling(text="zero", needs=("Agda.Builtin.Nat.zero",)),
}


@dataclass(frozen=True, slots=True)
class Pattern:
    concept: str
    """Or the name of a phrase."""
    spelling: Spelling
    tree: Term
    """Its constants have their qualified names, and a hole is a variable such as `#1`."""

    @property
    def size(self) -> int:
        return _size(self.tree)


class Matcher:
    def __init__(self, parser: Parser, sources: Sources) -> None:
        self._parser, self._sources = parser, sources

    def site(self, term: Const) -> Site:
        return self._parser.by_place[term.span].site

    def matches(self, term: Const) -> Iterator[tuple[Pattern, list[Term]]]:
        """Each pattern that fits, the largest first, with the concept's arguments."""
        names = {short_name(term.name), self.site(term).name}
        for pattern in sorted(
            (p for name in names for p in _patterns().get(name, ())), key=lambda p: -p.size
        ):
            holes: dict[str, Term] = {}
            if self._fits(pattern.tree, term, holes, {}):
                yield pattern, [holes[name] for name in sorted(holes)]

    def _fits(self, tree: Term, term: Term, holes: dict[str, Term], bound: dict[str, str]) -> bool:
        match tree, term:
            case Var(name), _ if name.startswith("#"):
                return holes.setdefault(name, term) == term and set(bound.values()).isdisjoint(
                    free_names(term)
                )
            case Var(ours), Var(theirs):
                return bound.get(ours) == theirs
            case Num(ours), Num(theirs):
                return ours == theirs
            case Bind(binder, ours, _, body), Bind(other, theirs, _, inner) if binder == other:
                return self._fits(body, inner, holes, bound | {ours: theirs})
            case Const(name), Const(written):
                site = self.site(term)
                if short_name(name) not in (short_name(written), site.name):
                    return False
                if not self._sources.denotes(name, site):
                    return False
            case Call(), Call():
                pass
            case _:
                return False
        ours_, theirs_ = children(tree), children(term)
        pairs = zip(ours_, theirs_, strict=False)
        return len(ours_) == len(theirs_) and all(self._fits(a, b, holes, bound) for a, b in pairs)

    def is_named(self, term: Term, *qualified: str) -> bool:
        if not isinstance(term, Const):
            return False
        site = self.site(term)
        return any(short_name(name) == site.name and self._sources.denotes(name, site) for name in qualified)


@cache
def _patterns() -> Mapping[str, list[Pattern]]:
    """By the unqualified name at their head."""
    spellings = [
        *((name, each) for name, entry in builtin().concepts.items() for each in entry.spellings(_LIBRARIES)),
        *((name, each) for library in _LIBRARIES for name, some in PHRASES[library].items() for each in some),
        *_OTHER_NAMES.items(),
    ]
    found = defaultdict(list)
    for concept, spelling in spellings:
        tree = _parsed(spelling) if "{name}" not in spelling.text else None
        if isinstance(tree, Const):
            found[short_name(tree.name)].append(Pattern(concept, spelling, tree))
    return found


def _parsed(spelling: Spelling) -> Term:
    places = (Span(index, index + 1) for index in count())
    words = []
    for piece in _PIECE.finditer(marked(spelling).text):
        qualified, _, word = (piece[1] or "").partition(" ")
        if qualified:
            name = short_name(qualified)
            fixity = Fixity("infix", 4 if name.startswith("_") else 8)
            meaning = Meaning(Site(module_of(qualified), name, name, fixity), is_operator=word != name)
            words.append(Word(f"{module_of(qualified)}.{word}", next(places), meaning))
        else:
            slot = piece[2] or ""
            words.append(Word(f"#{slot}" if slot.isdigit() else slot or piece[0], next(places)))
    return Parser("").expression(nested(words))


def _size(tree: Term) -> int:
    return isinstance(tree, Const | Num | Bind) + sum(map(_size, children(tree)))
