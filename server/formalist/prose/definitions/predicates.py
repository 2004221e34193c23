"""From what a sentence says to a typed property or relation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from formalist.lexicon.companions import KINDS
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import name_for
from formalist.prose.definitions.conventions import Conventions
from formalist.prose.definitions.notation import head_of, template_of
from formalist.prose.definitions.parameters import Typed, Typer
from formalist.prose.definitions.said import Said
from formalist.prose.definitions.signs import name_of_sign, require_known
from formalist.prose.definitions.wordings import predicate_wording, variables_of
from formalist.prose.formula.definitions import letters
from formalist.prose.formula.relations import negation
from formalist.prose.meaning.discourse import ANONYMOUS
from formalist.prose.meaning.scope import TRUE, arguments_of_functions, conjunction, relevant
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.terminals import constrained
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    map_children,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import PROP, UNKNOWN


def built_predicate(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    assert said.claim
    names = variables_of(said.wordings[0]) if said.wordings else []
    notation: tuple[str, ...] = ()
    if said.notation:
        written = [arg.name if isinstance(arg, Var) else "" for arg in head_of(said.notation)[1]]
        template = template_of(said.notation, notations)
        if not template or "" in written or (names and sorted(names) != sorted(written)):
            raise Unreadable(
                "this notation must show each argument once", *filter(None, [said.notation.span])
            )
        notation = (_renumbered(template, written, names or written),)
        names = names or written
    if len(set(names)) != len(names):
        raise Unreadable("an argument is named twice")
    claim = _about(said.claim, names, said.conditions, typer.lexicon)
    shown, names = names, [*names, *said.understood]
    # The page's own relation or function is not arbitrary.
    given = [name for name in typer.conventions.fixed if Var(name) in _applied(claim)]
    claim = _generalized(claim, [*names, *given], said.conditions, typer.lexicon)
    claim = negation(claim) if said.is_denied else claim
    conditions = relevant(said.conditions, {*names, *free_names(claim)})
    require_known([claim, *conditions])
    typed = typer.settled(names, conditions, claim, {})
    if qualities := dict(_by_convention(typed, [claim, *conditions], typer.conventions)):
        conditions = [*(each for name in names for each in qualities.get(name, ())), *conditions]
        types = {name: each.type for name, each in zip(names, typed.parameters, strict=True)}
        guarded = typer.settled(names, conditions, _guarded(claim, qualities), types)
        typed = replace(guarded, reading=replace(guarded.reading, notes=typed.reading.notes))
    if typed.reading.added:
        raise Unreadable("this must be a whole number in range", *filter(None, [typed.reading.added[0].span]))
    body = conjunction([*typed.conditions, typed.claim])
    complete = (words for words in said.wordings if sorted(variables_of(words)) == sorted(shown))
    wordings = tuple(predicate_wording(words, names, text) for words in complete)
    idle = [each.name for each in typed.parameters if each.name not in free_names(body)]
    if idle and not (wordings and _may_be_idle(wordings[0], len(idle), body)):
        raise Unreadable(f"this sets no condition on {idle[0]}")
    name = name_for(wordings[0], PROP) if wordings else name_of_sign(notation[0], PROP)
    return NewDefinition(name, typed.parameters, PROP, body, wordings, notation, notes=typed.reading.notes)


def _by_convention(
    typed: Typed, said: Sequence[Term], conventions: Conventions
) -> Iterator[tuple[str, list[Term]]]:
    """What "all letters are positive integers" adds for each letter that the definition does not declare."""
    parts = [part for each in said for part in subterms(each)]
    declared = {name for part in parts if _is_bound(part) for name in free_names(part)[:1]}
    types = {part.name: part.domain for part in subterms(typed.claim) if isinstance(part, Bind)}
    types |= {each.name: each.type for each in typed.parameters}
    for name in (name for name in types if name not in declared and Var(name) in parts):
        key = name if name in conventions.qualities else "number"
        if types[name] == conventions.stated.get(key) and (own := conventions.qualities.get(key)):
            yield name, [app(quality, Var(name)) for quality in own]


def _is_bound(condition: Term) -> bool:
    """As in "k ≥ 0", which the text would not say of a letter that follows its convention."""
    match condition:
        case App("is_a" | "positive" | "nonnegative" | "prime", (Var(), *_)):
            return True
        case App("gt" | "ge", (Var(), Num())) | App("lt" | "le", (Num(), Var())):
            return True
    return False


def _guarded(claim: Term, qualities: Mapping[str, Sequence[Term]]) -> Term:
    claim = map_children(claim, lambda child: _guarded(child, qualities))
    if not isinstance(claim, Bind) or claim.name not in qualities or claim.binder == "lambda":
        return claim
    link = "implies" if claim.binder == "forall" else "and"
    return replace(claim, body=app(link, conjunction(qualities[claim.name]), claim.body))


def _may_be_idle(wording: str, count: int, body: Term) -> bool:
    """One half of a pair may, and so may the bearer of a new noun for a whole type."""
    if found := re.fullmatch(r"#1 is an? ([^#]+)", wording):
        return body == TRUE and found[1].lower() not in KINDS
    return count == 1 and wording.startswith("(#1, #2)") and "#3" not in wording


def _renumbered(template: str, written: Sequence[str], names: Sequence[str]) -> str:
    first, *rest = template.split("#") if "\\#" not in template else [template]
    return "#".join([first, *(f"{names.index(written[int(piece[0]) - 1]) + 1}{piece[1:]}" for piece in rest)])


def _about(claim: Term, names: Sequence[str], conditions: Sequence[Term], lexicon: Lexicon) -> Term:
    """In "A function is odd if f(-x) = -f(x)", f is that function."""
    if len(names) != 1 or not names[0].startswith(ANONYMOUS) or names[0] in free_names(claim):
        return claim
    loose = {*free_names(claim)}.difference(letters(lexicon), *map(free_names, conditions))
    is_function = any(concept_of(part) == "function" for each in conditions for part in children(each))
    fitting = [name for name in loose if (Var(name) in _applied(claim)) == is_function]
    return substitute(claim, {fitting[0]: Var(names[0])}) if len(fitting) == 1 else claim


def _applied(claim: Term) -> set[Term]:
    return {part.function for part in subterms(claim) if isinstance(part, Call)}


def _generalized(claim: Term, names: Sequence[str], conditions: Sequence[Term], lexicon: Lexicon) -> Term:
    """In "f(-x) = f(x)" or "x ∈ A implies -x ∈ A", x is arbitrary. Other loose letters are declined."""
    if (laws := operands("and", claim))[1:] and concept_of(laws[-1]) == "implies":
        return conjunction(_generalized(each, names, conditions, lexicon) for each in laws)
    fixed = {*names, *letters(lexicon), *(name for each in conditions for name in free_names(each))}
    if any(isinstance(part, Bind) and part.binder.startswith("exists") for part in subterms(claim)):
        running = set[str]()
    else:
        running = arguments_of_functions(claim)
    if concept_of(claim) == "implies":
        premise, conclusion = (set(free_names(side)) for side in children(claim))
        # In "a ∈ A and a ≤ b imply b ∈ A", a may as well be arbitrary as exist.
        running |= premise if premise & conclusion - fixed else set()
    # Its range, as in "… and t ∈ [0, 1]", is no claim about all t.
    running -= {
        each.name
        for part in operands("and", claim)
        for each in constrained(part)[:1]
        if each == children(part)[0] and concept_of(part) != "eq"
    }
    loose = [name for name in free_names(claim) if name in running and name not in fixed]
    if loose and any(_is_denial(part) for part in operands("and", claim)):
        raise Unreadable("say whether this fails for all values or for some", *filter(None, [claim.span]))
    apart, law = _apart(claim, set(loose)) if loose else ([], claim)
    law = reduce(
        lambda body, name: Bind("forall", name, UNKNOWN, body, span=claim.span), reversed(loose), law
    )
    return conjunction([*apart, law])


def _is_denial(claim: Term) -> bool:
    return concept_of(claim) == "ne" and not isinstance(children(claim)[1], Num)


def _apart(claim: Term, loose: set[str]) -> tuple[list[Term], Term]:
    """The "p > 1" of "p > 1 and d ∣ p implies…", or of "p > 1 and … whenever d ∣ p", stands on its own."""
    if concept_of(claim) != "implies":
        return [], claim
    sides = list(children(claim))
    parts = operands("and", sides[first := int(_start(sides[1]) < _start(sides[0]))])
    apart = list(takewhile(lambda part: loose.isdisjoint(free_names(part)), parts[:-1]))
    sides[first] = conjunction(parts[len(apart) :])
    return apart, App("implies", tuple(sides), span=claim.span) if apart else claim


def _start(term: Term) -> int:
    return min((part.span.start for part in subterms(term) if isinstance(part, App) and part.span), default=0)
