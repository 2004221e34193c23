"""The entries of a list: "the squares of the entries of l"."""

from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import close
from formalist.prose.meaning.values import Phrase, Predicate, Rejected
from formalist.statement.terms import Bind, Cast, Num, Term, Var, app, free_names, fresh_name
from formalist.statement.types import NAT, UNKNOWN


def mapped(here: Discourse, concept: str, entries: Phrase) -> Phrase:
    """As in "The squares of the entries of l"."""
    if len(here.lexicon.concepts[concept].takes) != 1:
        raise Rejected
    entry = Var(fresh_name("xyz", free_names(entries.terms[0])))
    return _each_entry(entry, atom(here, concept, entry), entries)


def tally(here: Discourse, predicate: Predicate, entries: Phrase) -> Phrase:
    """How many entries of a list have a property."""
    entry = here.anonymous()
    marks = _each_entry(
        entry, app("if", close(predicate.of((entry,))), Cast(Num("1"), type=NAT), Num("0")), entries
    )
    return Phrase((app("list_sum", *marks.terms),), marks.quantifiers)


def _each_entry(entry: Var, value: Term, entries: Phrase) -> Phrase:
    return Phrase(
        (app("map", Bind("lambda", entry.name, UNKNOWN, value), entries.terms[0]),), entries.quantifiers
    )
