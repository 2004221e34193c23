"""The number types that a comment states, against those of its theorem."""

from collections import Counter
from collections.abc import Iterator

from formalist.prose.elaboration.bounds import uncast
from formalist.prose.readings import Reading
from formalist.reasoning.alignment import Alignment
from formalist.reasoning.drift.differences import Difference
from formalist.reasoning.normal.forms import narrowed
from formalist.reasoning.normal.respelling import respelled
from formalist.statement.terms import App, Bind, Num, Term, Var, operands, subterms
from formalist.statement.tree import Variable
from formalist.statement.types import INT, NAT, NUMBERS


def type_differences(reading: Reading, alignment: Alignment, complete: bool) -> Iterator[Difference]:
    """Unless the clauses correspond, only a name says that two variables are the same."""
    said, found = alignment.left.parts, alignment.right.parts
    pairs = [(a, said.type_of(a), b, found.type_of(b)) for a, b in alignment.pairs]
    ours, theirs = _signed_binders(said.matrix), _signed_binders(found.matrix)
    if complete and len(ours) == len(theirs):
        if sorted(a.name for a, _ in ours) == sorted(b.name for b, _ in theirs):
            ours, theirs = (sorted(side, key=lambda binder: binder[0].name) for side in (ours, theirs))
        if Counter(type for _, type in ours) != Counter(type for _, type in theirs):
            pairs += [(*a, *b) for a, b in zip(ours, theirs, strict=True)]
    for a, stated, b, declared in pairs:
        if a.name not in reading.unstated and (complete or a.name == b.name) and _clash(stated, declared):
            yield Difference("type", Var(a.name, type=a.type), Var(b.name, type=b.type, span=b.span))


def binders(term: Term) -> list[tuple[Variable, Term]]:
    """Each quantified variable, and its type as far as its condition narrows it."""
    found = []
    for binder in subterms(term):
        if isinstance(binder, Bind) and binder.binder != "lambda":
            conditions = _conditions(binder.body, "implies" if binder.binder == "forall" else "and")
            variable = Variable(binder.name, binder.domain, span=binder.span)
            found.append((variable, narrowed(binder.name, binder.domain, conditions)))
    return found


def _signed_binders(term: Term) -> list[tuple[Variable, Term]]:
    """Without those that only spell "even" or "a square", for which ℕ and ℤ are all one."""
    spelled = respelled(term)
    squared = Counter(
        part.args[0].name
        for part in subterms(uncast(spelled))
        if isinstance(part, App) and part.concept == "pow" and isinstance(part.args[0], Var)
        if isinstance(part.args[1], Num) and part.args[1].digits == "2"
    )
    uses = Counter(part.name for part in subterms(spelled) if isinstance(part, Var))
    return [
        (variable, type)
        for variable, type in binders(term)
        if type not in (NAT, INT) or uses[variable.name] > squared[variable.name]
    ]


def _conditions(body: Term, connective: str) -> list[Term]:
    match body:
        case Bind(body=inner):
            return _conditions(inner, connective)
        case App(concept, (condition, rest)) if concept == connective:
            return [*operands("and", condition), *_conditions(rest, connective)]
    return [body] if connective == "and" else []


def _clash(stated: Term, declared: Term) -> bool:
    """Two number types, perhaps inside sets or functions. Any other type may be a generalization."""
    if stated in NUMBERS and declared in NUMBERS:
        return stated != declared
    if isinstance(stated, App) and isinstance(declared, App) and stated.concept == declared.concept:
        return any(map(_clash, stated.args, declared.args))
    return False
