"""Elaborating a claim among variables and facts that are already typed, as inside a proof."""

from collections.abc import Mapping, Sequence

from formalist.lexicon.concepts import Lexicon
from formalist.prose.elaboration.binding import bind
from formalist.prose.elaboration.casting import Caster, Scope
from formalist.prose.elaboration.inference import Inference
from formalist.prose.elaboration.statements import with_names
from formalist.prose.formula.definitions import letters
from formalist.prose.readings import Unreadable
from formalist.statement.terms import Bind, Term, free_names


def elaborate_in(
    term: Term, lexicon: Lexicon, types: Mapping[str, Term], facts: Sequence[Term]
) -> tuple[Term, bool]:
    """The typed claim, and whether it is exact: no subtraction in an index may truncate."""
    typed = with_names(Inference(lexicon).run(bind(term, types, letters(lexicon))), set(types))
    for _ in types.keys() & set(free_names(term)):
        if not isinstance(typed, Bind) or typed.name not in types:
            raise Unreadable("nothing says what kind of thing this is about", *filter(None, [term.span]))
        typed = typed.body
    caster = Caster(lexicon)
    return caster.claim(typed, Scope(types, tuple(facts)), outer=True), not caster.missing
