"""Adjectives, nouns and verb phrases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from formalist.prose.formula.relations import negation
from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.laws import generalized
from formalist.prose.meaning.scope import TRUE, arguments_of_functions, close, condition, conjunction
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Quantifier, Rejected
from formalist.prose.readings import Unreadable
from formalist.statement.terms import (
    App,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    joined,
    operands,
    substitute,
)

OWNER, OWNERS = Var(f"{ANONYMOUS}owner"), Var(f"{ANONYMOUS}owners")
"""Stand for whoever has "a prime factor" or "a common divisor", until the subject is known."""
OTHER, MODULUS = Var(f"{ANONYMOUS}other"), Var(f"{ANONYMOUS}modulus")


def over(phrase: Phrase, claim_of: Callable[[Term], Claim]) -> Claim:
    """Say something of each thing that a phrase names."""
    if len(phrase.terms) == 1 and phrase.connective == "and":
        inner = claim_of(phrase.terms[0])
        return Claim(inner.term, phrase.quantifiers + inner.pending)
    parts = [close(claim_of(term)) for term in phrase.terms]
    match phrase.connective:
        case "and":
            term = conjunction(parts)
        case "or":
            term = joined("or", parts)
        case "nor":
            term = conjunction(map(negation, parts))
        case "not all":
            term = negation(conjunction(parts))
        case "exactly one":
            cases = ([p if p is chosen else negation(p) for p in parts] for chosen in parts)
            term = joined("or", map(conjunction, cases))
    return Claim(term, phrase.quantifiers)


def holds(predicate: Predicate, phrase: Phrase) -> Claim:
    if predicate.collective and phrase.connective == "and":
        inner = predicate.of(phrase.terms)
        return Claim(inner.term, phrase.quantifiers + inner.pending)
    return over(phrase, lambda term: predicate.of((term,)))


def the_other() -> Phrase:
    return Phrase((OTHER,))


def reciprocally(predicate: Predicate, pair: Phrase) -> Claim:
    """As in "Each divides the other"."""
    others = dict(zip(pair.terms, reversed(pair.terms), strict=True))
    return over(
        pair, lambda term: Claim(substitute(close(predicate.of((term,))), {OTHER.name: others[term]}))
    )


def filled(here: Discourse, concept: str, slots: Mapping[int, Phrase], known: Mapping[int, Term]) -> Claim:
    """A concept of some known arguments, and of the phrases in the other slots of its wording."""
    if not slots:
        return Claim(atom(here, concept, *_unpaired(here, concept, known)))
    (index, phrase), *rest = slots.items()
    if concept in ("eq", "congruent") and index == 2 and phrase.connective == "and" and phrase.terms[1:]:
        raise Rejected  # In "a and b are congruent to 1 and 2", each has its own.
    if concept in ("eq", "ne") and index == 2 and _is_residue(phrase):
        residue, modulus = children(phrase.terms[-1])
        residues = replace(phrase, terms=(*phrase.terms[:-1], residue))
        if concept == "ne" or "mod" in map(concept_of, residues.terms):
            raise Rejected
        return filled(here, "congruent", {2: residues}, {**known, 3: modulus})
    # In "its aliquot sum exceeds it", the sum is another thing.
    rivals = (t for t in known.values() if t == phrase.terms[0] or not _is_own_value(here, t))
    names = set(free_names(phrase.terms[0]))
    if phrase.pronoun and any(names == set(free_names(t)) if names else t in phrase.terms for t in rivals):
        raise Rejected
    return over(phrase, lambda term: filled(here, concept, dict(rest), {**known, index: term}))


def _is_residue(phrase: Phrase) -> bool:
    """As in "n is 2 mod p", which claims a congruence."""
    match phrase.terms[-1]:
        case App("mod", (Num() | App("neg", (Num(),)), _)):
            return not phrase.is_worded
    return False


def one_of_residues(here: Discourse, residues: Phrase) -> Predicate:
    """As in "1 or 2 mod 3"."""
    if not _is_residue(residues):
        raise Rejected
    return identical(here, residues)


def _is_own_value(here: Discourse, term: Term) -> bool:
    concept = here.lexicon.concepts.get(term.concept) if isinstance(term, App) else None
    return bool(concept and concept.constant) or concept_of(term) in ("sum", "product", "finset_cardinality")


def _unpaired(here: Discourse, concept: str, known: Mapping[int, Term]) -> list[Term]:
    """The one phrase in the slots `(#1, #2)` of a wording is a pair of arguments."""
    entry, args = here.lexicon.concepts.get(concept), list[Term]()
    for index, term in sorted(known.items()):
        is_pair = bool(entry and entry.constant and any(f"(#{index}, " in each for each in entry.en))
        parts = operands("tuple", term) if is_pair else [term]
        if len(parts) != 1 + is_pair:
            raise Rejected
        args += parts
    return args


def lexical(
    here: Discourse, concept: str, slots: Mapping[int, Phrase] | None = None, subject: int = 1
) -> Predicate:
    def of(terms: tuple[Term, ...]) -> Claim:
        if terms[2:]:
            raise Rejected
        return filled(here, concept, slots or {}, {subject: App("tuple", terms) if terms[1:] else terms[0]})

    known = here.lexicon.concepts.get(concept)
    is_of_pair = bool(known and subject == 1 and any(each.startswith("(#1, #2)") for each in known.en))
    return Predicate(of, is_of_pair, (concept, *["two of them"] * is_of_pair))


def mutual(here: Discourse, concept: str, slots: Mapping[int, Phrase] | None = None) -> Predicate:
    """Here "Coprime" of three numbers could be pairwise or not, so only equalities extend by themselves."""

    def of(terms: tuple[Term, ...]) -> Claim:
        terms = _spread(terms) if here.lexicon.concepts[concept].constant else terms
        if len(terms) < 2 or (len(terms) > 2 and concept not in ("eq", "ne")):
            raise Rejected
        pairs = pairwise(terms) if concept == "eq" else combinations(terms, 2)
        return Claim(conjunction(close(filled(here, concept, slots or {}, {1: a, 2: b})) for a, b in pairs))

    return Predicate(of, collective=True, concepts=(concept,))


def joint(here: Discourse, concept: str, slots: Mapping[int, Phrase]) -> Predicate:
    """Of three things, or of their triple."""

    def of(terms: tuple[Term, ...]) -> Claim:
        if len(terms := _spread(terms)) != 3:
            raise Rejected
        return filled(here, concept, slots, dict(enumerate(terms, 1)))

    return Predicate(of, collective=True, concepts=(concept,))


def _spread(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    return terms if terms[1:] else tuple(operands("tuple", terms[0]))


def undergone(here: Discourse, concept: str, agent: Phrase) -> Predicate:
    """As in "Which no prime divides"."""
    return lexical(here, concept, {1: agent}, subject=2)


def related(here: Discourse, concept: str, other: Phrase) -> Predicate:
    return lexical(here, concept, {2: other})


def identical(here: Discourse, other: Phrase) -> Predicate:
    if _is_residue(other):
        return replace(related(here, "eq", other), concepts=("residue",))
    is_formula = concept_of(other.terms[0]) in ("add", "sub") and not other.quantifiers
    kind = "letter" if isinstance(other.terms[0], Var) or is_formula else "identity"
    return replace(related(here, "eq", other), concepts=(kind,))


def such_that(here: Discourse, claim: Claim) -> Predicate:
    first = set(free_names(operands("and", claim.term)[0]))
    for quantifier in claim.pending:
        is_index = not quantifier.names.isdisjoint(arguments_of_functions(claim.term))
        if (quantifier.force, quantifier.trails) == ("every", "several clauses") and not (
            is_index or quantifier.names & first
        ):
            span = quantifier.variables[0].span or here.span
            raise Unreadable("it is unclear how far back this quantifier reaches; put it first", span)
    term = generalized(here, condition(claim))
    new = [name for name in free_names(term) if here.first_use.get(name, -1) >= here.span.start]

    def of(terms: tuple[Term, ...]) -> Claim:
        """In "an integer that satisfies 3x = 6", x is that integer."""
        match terms, new:
            case (Var(name),), [unknown] if (
                unknown not in here.spent and name.startswith(ANONYMOUS) and name not in free_names(term)
            ):
                return Claim(substitute(term, {unknown: terms[0]}))
            case (Var(name),), [_, *_] if name.startswith(ANONYMOUS) and name not in free_names(term):
                raise Rejected
        return Claim(term)

    return Predicate(of, collective=True)


def about_it(condition: Predicate) -> Predicate:
    """In "… for all x, where c is a constant", the last clause does not restrict x."""

    def of(terms: tuple[Term, ...]) -> Claim:
        claim = condition.of(terms)
        if set(free_names(claim.term)).isdisjoint(free_names(App("all", terms))):
            raise Rejected
        return claim

    return replace(condition, of=of)


def of_the_form(here: Discourse, form: Phrase, aside: Phrase | None = None) -> Predicate:
    """The variables that first occur in the form are its own: "of the form 4k + 1"."""
    stated = tuple(
        replace(q, force="some") for q in (*form.quantifiers, *(aside.quantifiers if aside else ()))
    )
    named = {name for quantifier in stated for name in quantifier.names}
    new = tuple(v for v in here.take_new(App("tuple", form.terms)) if v.name not in named)
    here.declared -= named
    numbers = () if concept_of(form.terms[0]) in ("append", "cons") else new
    own = Quantifier("some", new, tuple(app("is_a", variable, App("coefficient")) for variable in numbers))
    quantifiers = (*[own] * bool(new), *stated)
    equal = identical(here, replace(form, quantifiers=quantifiers))

    def of(terms: tuple[Term, ...]) -> Claim:
        """In "(2k + 1)² is of the form 8k + 1", the second k is another."""
        multiple = operands("add", form.terms[0])[0]
        is_multiple = concept_of(multiple) == "mul" and [*map(type, children(multiple))] == [Num, Var]
        if is_multiple and not quantifiers and set(free_names(multiple)) <= set(free_names(terms[0])):
            raise Rejected
        return equal.of(terms)

    return replace(equal, of=of)


def consecutive() -> Predicate:
    """It has a meaning only beside a noun, which says what the step is."""

    def of(terms: tuple[Term, ...]) -> Claim:
        raise Rejected

    return Predicate(of, collective=True, concepts=("consecutive",))


def step_between(concepts: Sequence[str]) -> int:
    if not set(concepts) <= {"consecutive", "even", "odd", "positive", "nonnegative", "int", "nat", "number"}:
        raise Rejected
    return 2 if {"even", "odd"} & set(concepts) else 1


def in_steps(step: int) -> Predicate:
    def of(terms: tuple[Term, ...]) -> Claim:
        if len(terms) < 2:
            raise Rejected
        return Claim(conjunction(app("eq", b, app("add", a, Num(str(step)))) for a, b in pairwise(terms)))

    return Predicate(of, collective=True)


def anything(*concepts: str) -> Predicate:
    return Predicate(lambda terms: Claim(TRUE), concepts=concepts)


def at_distance(here: Discourse, other: Phrase | None, measure: Predicate) -> Predicate:
    """As in "Differs from x by less than 1"."""

    def of(terms: tuple[Term, ...]) -> Claim:
        ends = (*terms, *(other.terms if other else ()))
        if len(ends) != 2 or (other and other.quantifiers):
            raise Rejected
        return measure.of((atom(here, "distance", *ends),))

    return Predicate(of, collective=other is None)


def congruent_to(here: Discourse, residue: Term) -> Predicate:
    """As in "Congruent to 1 mod 4", where "1 mod 4" has come as one formula."""
    if not isinstance(residue, App) or residue.concept != "mod":
        raise Rejected
    return lexical(here, "congruent", {2: Phrase(residue.args[:1]), 3: Phrase(residue.args[1:])})


def some_two(group: Phrase, relation: Predicate) -> Claim:
    """As in "Two of a, b, c are equal"."""
    if len(group.terms) < 3 or group.connective != "and":
        raise Rejected
    return Claim(
        joined("or", (close(relation.of(pair)) for pair in combinations(group.terms, 2))), group.quantifiers
    )
