"""Laying two statements side by side: which variable is which, and which clauses have no counterpart."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice, permutations

from formalist.reasoning.normal.forms import Binding, Scope, narrowed
from formalist.reasoning.normal.respelling import respelled
from formalist.statement.terms import App, Bind, Term, Var, app, free_names, joined, substitute
from formalist.statement.tree import Conclusion, Instance, Premise, Statement, Variable, decompose
from formalist.statement.types import TYPE

_MOST_PAIRINGS = 120


@dataclass(frozen=True, slots=True)
class Unpaired:
    """Stands in normal forms for a variable of the left side that has no counterpart."""

    name: str


@dataclass(frozen=True, slots=True)
class Parts:
    variables: tuple[Variable, ...]
    instances: tuple[Term, ...]
    premises: tuple[Term, ...]
    conclusions: tuple[Term, ...]

    @staticmethod
    def of(statement: Statement) -> "Parts":
        """Opened as far as it goes, with local definitions inlined. A term has its clause's span at least."""
        context = tuple(
            _located(clause) if isinstance(clause, Premise) else clause
            for clause in statement.context
            if not isinstance(clause, Instance)
        )
        conclusions = tuple(Conclusion(_located(clause).term) for clause in statement.conclusions)
        opened = decompose(_without_denied_existence(Statement(context, conclusions).as_term()))
        return Parts(
            tuple(opened.variables),
            tuple(clause.term for clause in statement.context if isinstance(clause, Instance)),
            tuple(premise.term for premise in opened.premises),
            tuple(conclusion.term for conclusion in opened.conclusions),
        )

    @property
    def matrix(self) -> Term:
        """What it says of its variables."""
        claim = joined("and", self.conclusions)
        return app("implies", joined("and", self.premises), claim) if self.premises else claim

    @property
    def closed(self) -> Term:
        variables = (variable for variable in reversed(self.variables) if variable.type != TYPE)
        return reduce(lambda body, v: Bind("forall", v.name, v.type, body), variables, self.matrix)

    def type_of(self, variable: Variable) -> Term:
        return narrowed(variable.name, variable.type, self.premises)

    def without_abbreviations(self, kept: Sequence[str]) -> "Parts":
        """Replace each other variable that a premise `x = …` merely names."""
        for premise in self.premises:
            match premise:
                case App("eq", (Var(name), value)) if name not in (*kept, *free_names(value)):
                    premises = (substitute(p, {name: value}) for p in self.premises if p is not premise)
                    return Parts(
                        tuple(variable for variable in self.variables if variable.name != name),
                        self.instances,
                        tuple(premises),
                        tuple(substitute(c, {name: value}) for c in self.conclusions),
                    ).without_abbreviations(kept)
        return self


@dataclass(frozen=True, slots=True)
class Side:
    parts: Parts
    scope: Scope
    premises: tuple[Term, ...]
    """Those that the other side lacks, and likewise the conclusions."""
    conclusions: tuple[Term, ...]

    def form(self, term: Term) -> Hashable:
        return self.scope.form(respelled(term))


@dataclass(frozen=True, slots=True)
class Alignment:
    left: Side
    right: Side
    pairs: tuple[tuple[Variable, Variable], ...]

    @property
    def leftovers(self) -> int:
        return sum(len(side.premises) + len(side.conclusions) for side in (self.left, self.right))

    @property
    def mistyped(self) -> list[tuple[Variable, Variable]]:
        def type_of(variable: Variable, side: Side) -> Hashable:
            return side.form(side.parts.type_of(variable))

        return [(a, b) for a, b in self.pairs if type_of(a, self.left) != type_of(b, self.right)]

    @property
    def is_rearrangement(self) -> bool:
        """The same logic, though a premise of one may be the denial of a conclusion of the other."""
        return self.left.form(self.left.parts.matrix) == self.right.form(self.right.parts.matrix)

    def carried(self, term: Term) -> Term:
        """A term of the left side, in the variables of the right."""
        return substitute(term, {a.name: Var(b.name, type=b.type) for a, b in self.pairs})


def align(left: Parts, right: Parts, loose: bool = False) -> Alignment:
    """The pairing of variables that leaves the fewest clauses over, by their names if that is as good."""
    spelled = {id(term): respelled(term) for p in (left, right) for term in (*p.premises, *p.conclusions)}
    theirs = {variable.name: Binding(variable.name, right.type_of(variable)) for variable in right.variables}
    ours = {v.name: Binding(Unpaired(v.name), left.type_of(v)) for v in left.variables}
    right_scope = Scope(theirs, right.premises, loose)
    right_forms = _forms(right, right_scope, spelled)

    best: tuple[tuple[int, int], Alignment] | None = None
    for pairs in islice(_pairings(left, right, loose), _MOST_PAIRINGS):
        scope = Scope(ours | {a.name: theirs[b.name] for a, b in pairs}, left.premises, loose)
        forms = _forms(left, scope, spelled)
        found = Alignment(
            Side(left, scope, *map(_unmatched, forms, right_forms)),
            Side(right, right_scope, *map(_unmatched, right_forms, forms)),
            pairs,
        )
        cost = (0 if not found.leftovers or found.is_rearrangement else found.leftovers, len(found.mistyped))
        if best is None or cost < best[0]:
            best = (cost, found)
        if cost == (0, 0):
            break
    assert best
    return best[1]


Clauses = list[tuple[Term, frozenset[Hashable]]]


def _forms(parts: Parts, scope: Scope, spelled: Mapping[int, Term]) -> tuple[Clauses, Clauses]:
    premises = [premise for premise in parts.premises if not scope.is_idle(spelled[id(premise)])]
    return (
        [(term, scope.conjuncts(spelled[id(term)])) for term in premises],
        [(term, scope.conjuncts(spelled[id(term)])) for term in parts.conclusions],
    )


def _unmatched(ours: Clauses, theirs: Clauses) -> tuple[Term, ...]:
    said = {form for _, forms in theirs for form in forms}
    return tuple(term for term, forms in ours if not forms <= said)


def _pairings(left: Parts, right: Parts, loose: bool) -> Iterator[tuple[tuple[Variable, Variable], ...]]:
    """First those that pair equal names, each starting from the order in which they are written."""
    ours, theirs = ([v for v in p.variables if not (loose and v.type == TYPE)] for p in (left, right))
    named = {variable.name: variable for variable in theirs}
    shared = {variable.name for variable in ours} & named.keys()
    for fixed in (shared, set()) if shared else (shared,):
        pairs = tuple((variable, named[variable.name]) for variable in ours if variable.name in fixed)
        xs, ys = ([variable for variable in side if variable.name not in fixed] for side in (ours, theirs))
        for order in permutations(range(max(len(xs), len(ys))), min(len(xs), len(ys))):
            free = ((xs[i], ys[j]) if len(xs) <= len(ys) else (xs[j], ys[i]) for i, j in enumerate(order))
            yield (*pairs, *free)


def _located(clause: Premise | Conclusion) -> Premise:
    return Premise(replace(clause.term, span=clause.term.span or clause.span))


def _without_denied_existence(term: Term) -> Term:
    match term:
        case Bind("forall", body=body):
            return replace(term, body=_without_denied_existence(body))
        case App("implies", (premise, rest)):
            return replace(term, args=(premise, _without_denied_existence(rest)))
        case App("not", (Bind("exists") as some,)):
            denial = _without_denied_existence(replace(term, args=(some.body,)))
            return replace(some, binder="forall", body=denial)
        case App("not", (App("and", (condition, rest)),)):
            return app("implies", condition, _without_denied_existence(App("not", (rest,), span=rest.span)))
    return term
