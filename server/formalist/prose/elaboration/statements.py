"""The passes in order: bind, infer, name, cast."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from unicodedata import normalize

from formalist.lexicon.concepts import Lexicon
from formalist.prose.elaboration.binding import bind
from formalist.prose.elaboration.casting import Caster, Scope
from formalist.prose.elaboration.inference import Inference
from formalist.prose.formula.definitions import letters
from formalist.prose.formula.relations import INDEXED, NUMBER_SETS
from formalist.prose.meaning.discourse import ANONYMOUS
from formalist.prose.meaning.scope import TRUE
from formalist.prose.readings import Reading, Unreadable
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Const,
    Num,
    Term,
    Var,
    children,
    concept_of,
    free_names,
    fresh_name,
    map_children,
    subterms,
)
from formalist.statement.tree import Assumption, Premise, Statement, Variable, decompose
from formalist.statement.types import NAT

_LETTERS = {"nat": "nmklj", "int": "nmklj", "rat": "qrst", "real": "xyztu", "complex": "zwuv", "set": "ABCST"}
_LETTERS |= {"function": "fgh", "list": "lst", "prime": "pqr", "several": "abcdk", "sequence": "abuv"}


def elaborate(term: Term, lexicon: Lexicon, variables: Sequence[Variable]) -> Reading:
    """A letter that names a project's function is a variable where it is never applied and cannot be one."""
    defined = letters(lexicon)
    try:
        return _elaborated(term, lexicon, variables, defined)
    except Unreadable:
        applied = {part.function for part in subterms(term) if isinstance(part, Call)}
        bare = {
            name for name in free_names(term) if defined.get(name, ("", 0))[1] and Var(name) not in applied
        }
        if not bare:
            raise
        with suppress(Unreadable):
            reading = _elaborated(
                term, lexicon, variables, {k: v for k, v in defined.items() if k not in bare}
            )
            if not any(
                v.name in bare and concept_of(v.type) == "function" for v in reading.statement.variables
            ):
                return reading
        raise


def _elaborated(
    term: Term, lexicon: Lexicon, variables: Sequence[Variable], defined: Mapping[str, tuple[str, int]]
) -> Reading:
    scope = {variable.name: variable.type for variable in variables}
    inference = Inference(lexicon)
    typed = inference.run(bind(term, scope, defined))
    if entries := _entries_of_sequences(term, typed):
        return _elaborated(_with_entries(term, entries), lexicon, variables, defined)
    names = _names_for_anonymous(typed, set(scope))
    caster = Caster(lexicon)
    statement = decompose(caster.claim(_renamed(typed, names), Scope(), outer=True))
    if statement.claim == TRUE:
        raise Unreadable("this makes no claim", *filter(None, [term.span]))
    shared = set(free_names(term)) & scope.keys()

    def placed(clause: Assumption) -> Assumption:
        known = isinstance(clause, Variable) and clause.name in shared and scope[clause.name] == clause.type
        return replace(clause, in_scope=True) if known and isinstance(clause, Variable) else clause

    added = tuple(Premise(bound, span=bound.span) for bound in caster.missing)
    taken = typing_notes(((names.get(b.name, b.name), b.domain) for b in inference.unstated), lexicon)
    notes = (*taken, *_shared_letters(statement, lexicon))
    unstated = frozenset(names.get(binder.name, binder.name) for binder in inference.unstated)
    context = (*map(placed, statement.context), *added)
    return Reading(replace(statement, context=context), tuple(dict.fromkeys(notes)), added, unstated=unstated)


def _entries_of_sequences(term: Term, typed: Term) -> dict[str, Term]:
    """`a_0` is a name of its own if it is declared, or `a` is no sequence."""
    indexed = filter(None, (re.fullmatch("(.)([₀-₉]+)", name) for name in free_names(term)))
    declared = {children(part)[0] for part in subterms(term) if concept_of(part) == "is_a"}
    sequences = {
        part.name
        for part in subterms(typed)
        if isinstance(part, Bind)
        and concept_of(part.domain) == "function"
        and children(part.domain)[0] == NAT
    }
    return {
        each[0]: Call(Var(each[1]), (Num(normalize("NFKD", each[2])),), type=INDEXED)
        for each in indexed
        if each[1] in sequences and Var(each[0]) not in declared
    }


def _with_entries(term: Term, entries: Mapping[str, Term]) -> Term:
    """Unlike a substitution, it lets a quantifier bind the sequence."""
    if isinstance(term, Var):
        return entries.get(term.name, term)
    return map_children(term, lambda child: _with_entries(child, entries))


def _shared_letters(statement: Statement, lexicon: Lexicon) -> Iterator[str]:
    """A text may give one letter to two definitions. The later is in force."""
    terms = (*(premise.term for premise in statement.premises), statement.claim)
    used = {part.name for term in terms for part in subterms(term) if isinstance(part, Const)}
    for letter, (name, _) in letters(lexicon).items() if used else ():
        if (constant := lexicon.concepts[name].constant) in used:
            rivals = (c.constant for c in lexicon.concepts.values() if letter in c.notation)
            for rival in filter(lambda each: each != constant, rivals):
                yield f"{letter} is taken to be {constant}, although {rival} is written so too"


def with_names(term: Term, taken: set[str]) -> Term:
    """For the things that the prose does not name."""
    return _renamed(term, _names_for_anonymous(term, taken))


def _names_for_anonymous(term: Term, taken: set[str]) -> dict[str, str]:
    parts = list(subterms(term))
    taken = taken | {part.name for part in parts if isinstance(part, Var | Bind)}
    primes = {
        name
        for part in parts
        if isinstance(part, App) and part.concept == "prime"
        for name in free_names(part)
    }
    names: dict[str, str] = {}
    for part in parts:
        if isinstance(part, Bind) and part.name.startswith(ANONYMOUS) and part.name not in names:
            kind = part.domain.concept if isinstance(part.domain, App) else "several"
            if part.name in primes and part.domain == NAT:
                kind = "prime"
            elif kind in ("nat", "int") and part.name[:-1] + "1" in taken:
                kind = "several"
            elif kind == "function" and isinstance(part.domain, App) and part.domain.args[0] == NAT:
                kind = "sequence"
            names[part.name] = fresh_name(_LETTERS.get(kind, "xyz"), taken | set(names.values()))
    return names


def _renamed(term: Term, names: dict[str, str]) -> Term:
    if not names:
        return term
    term = map_children(term, lambda child: _renamed(child, names))
    return replace(term, name=names.get(term.name, term.name)) if isinstance(term, Var | Bind) else term


def typing_notes(types: Iterable[tuple[str, Term]], lexicon: Lexicon) -> Iterator[str]:
    """One for each type."""
    grouped: dict[Term, list[str]] = {}
    for name, type in dict.fromkeys(types):
        grouped.setdefault(type, []).append(name)
    for type, (*others, last) in grouped.items():
        subject = f"{', '.join(others)} and {last} are each" if others else f"{last} is"
        yield f"{subject} taken to be {_described(type, lexicon)}"


def _described(type: Term, lexicon: Lexicon) -> str:
    wordings = lexicon.concepts[type.concept].en if isinstance(type, App) and not type.args else ()
    return wordings[0] if wordings else f"of type {_written(type)}"


def _written(type: Term) -> str:
    match type:
        case App("function", (domain, codomain)):
            return f"{_written(domain)} → {_written(codomain)}"
        case App(concept, args):
            symbol = next(
                (sign for sign, numbers in NUMBER_SETS.items() if numbers == type), concept.capitalize()
            )
            return " ".join([symbol, *map(_written, args)])
        case Var(name) | Const(name):
            return name
    return "_"
