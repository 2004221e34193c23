"""Telling a slip from a paraphrase. A slip changes one thing and leaves the rest of its clause alone."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from formalist.reasoning.alignment import Unpaired
from formalist.reasoning.normal.forms import Binding, Scope
from formalist.reasoning.normal.respelling import bare, respelled
from formalist.statement.relations import CONNECTIVES, ascending
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    children,
    free_names,
    operands,
    subterms,
)
from formalist.statement.types import UNKNOWN

_RING = frozenset({"add", "sub", "mul", "neg"})
_COMMUTATIVE = frozenset({"eq", "ne", "iff", "add", "mul"})
_SAME_WORDS = {"finset_cardinality": "cardinality", "list_member": "member", "complex_exp": "exp"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """A term with the scope that gives it a normal form."""

    term: Term
    scope: Scope

    @property
    def form(self) -> Hashable:
        return self.scope.form(respelled(self.term))

    @property
    def unsigned(self) -> frozenset[Hashable]:
        """The same for a claim and its denial."""
        term = respelled(self.term)
        return frozenset((self.scope.claim(term), self.scope.claim(term, holds=False)))

    @property
    def head(self) -> str:
        return _head(self.term)

    @property
    def parts(self) -> list["Phrase"]:
        match self.term:
            case Bind(_, name, domain, body):
                return [Phrase(_turned(body), self.scope.under(name, domain))]
            case App("and" | "or" as connective):
                return [Phrase(_turned(part), self.scope) for part in operands(connective, self.term)]
        return [Phrase(_turned(part), self.scope) for part in children(self.term)]

    def atoms(self) -> Iterator["Phrase"]:
        """The claims inside its connectives and quantifiers."""
        if self.head in (*CONNECTIVES, "forall", "exists", "exists_unique"):
            yield from (atom for part in self.parts for atom in part.atoms())
        else:
            yield self


def is_slip(said: Phrase, found: Phrase) -> bool:
    """Of two clauses whose normal forms differ."""
    return any(
        _differ_in_one_place(*(Phrase(_turned(spelled(side.term)), side.scope) for side in (said, found)))
        for spelled in (bare, respelled)
    )


def is_written_alike(said: Phrase, found: Phrase) -> bool:
    """Their normal forms may still differ, since `n < m` is `n + 1 ≤ m` only for whole numbers."""
    return not any(_mismatches(*(Phrase(_turned(side.term), side.scope) for side in (said, found))))


def is_instance(said: Phrase, found: Phrase) -> bool:
    """The second has formulas where the first has variables, as `n + 1` for a positive `n`."""
    return all(isinstance(a.term, Var) and b.parts for a, b in _mismatches(said, found))


def has_same_atoms(said: Phrase, found: Phrase) -> bool:
    """The same claims are put together by other connectives or quantifiers."""

    def nameless(atom: Phrase) -> frozenset[Hashable]:
        """A variable may be bound at another depth on the other side."""
        bindings = {name: Binding("some", binding.type) for name, binding in atom.scope.bindings.items()}
        return Phrase(atom.term, replace(atom.scope, bindings=bindings)).unsigned

    return set(map(nameless, said.atoms())) == set(map(nameless, found.atoms()))


def is_foreign(term: Term) -> bool:
    """It has a constant whose meaning we do not know, which might say anything."""
    return any(isinstance(part, Const | Verbatim) or part == UNKNOWN for part in subterms(term))


def _differ_in_one_place(a: Phrase, b: Phrase) -> bool:
    ours, theirs = a.parts, b.parts
    forms, others = [part.form for part in ours], [part.form for part in theirs]
    if a.head == b.head and ours:
        if isinstance(b.term, Bind) and is_foreign(b.term.domain):
            return False
        if a.head in ("and", "or", *_COMMUTATIVE):
            left = [part for part, form in zip(ours, forms, strict=True) if form not in others]
            right = [part for part, form in zip(theirs, others, strict=True) if form not in forms]
        else:
            left = [part for i, part in enumerate(ours) if forms[i : i + 1] != others[i : i + 1]]
            right = [part for i, part in enumerate(theirs) if forms[i : i + 1] != others[i : i + 1]]
        if len(left) == len(right) == 1 and _differ_in_one_place(left[0], right[0]):
            return True
        if a.head in ("and", "or") and len(left + right) == 1:
            return not is_foreign((left + right)[0].term)
        if is_written_alike(a, b) or not (left or right):
            return False
    if _foreign_names(a.term) != _foreign_names(b.term) or any(
        isinstance(key, Unpaired) for key in _variables(a)
    ):
        return False
    return (
        Counter(forms) == Counter(others)  # Another leaf, another operation, or swapped arguments.
        or a.form in others
        or b.form in forms
        or (_is_polynomial(a.term) and _is_polynomial(b.term) and _variables(a) == _variables(b))
        or _symbols(a) == _symbols(b)
        or _has_one_symbol_replaced(a, b)
        or (a.term.type is None and has_same_atoms(a, b))
    )


def _has_one_symbol_replaced(a: Phrase, b: Phrase) -> bool:
    """Wherever it occurs."""
    pairs = list(_mismatches(a, b))
    same_shape = all([p.form for p in x.parts] == [p.form for p in y.parts] for x, y in pairs)
    return same_shape and len({(x.head, y.head) for x, y in pairs}) == 1


def _mismatches(a: Phrase, b: Phrase) -> Iterator[tuple[Phrase, Phrase]]:
    if a.head == b.head and len(a.parts) == len(b.parts) > 0:
        yield from (pair for parts in zip(a.parts, b.parts, strict=True) for pair in _mismatches(*parts))
    elif a.form != b.form:
        yield a, b


def _turned(term: Term) -> Term:
    return ascending(bare(term))


def _head(term: Term) -> str:
    match term:
        case App(concept):
            return "abs" if concept == "modulus" else _SAME_WORDS.get(concept, concept)
        case Const(text) | Var(text) | Num(text) | Verbatim(text) | Bind(text):
            return text
    assert isinstance(term, Call | Cast)
    return type(term).__name__


def _symbols(phrase: Phrase) -> Counter[Hashable]:
    parts = phrase.parts
    return sum(map(_symbols, parts), Counter([phrase.head if parts else phrase.form]))


def _foreign_names(term: Term) -> set[str]:
    return {_head(part) for part in subterms(term) if isinstance(part, Const | Verbatim)}


def _variables(phrase: Phrase) -> set[Hashable]:
    bindings = phrase.scope.bindings
    return {bindings[name].key if name in bindings else name for name in free_names(phrase.term)}


def _is_polynomial(term: Term) -> bool:
    match term := bare(term):
        case App("pow", (base, exponent)):
            return _is_polynomial(base) and isinstance(bare(exponent), Num)
        case App(concept, args):
            return concept in _RING and all(map(_is_polynomial, args))
    return isinstance(term, Var | Num)
