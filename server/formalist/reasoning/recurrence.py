"""Groups of premises that recur across statements, ranked by how much a definition of each would save.

Groups grow by one premise at a time, as long as they still recur. Each statement puts forward a bounded
number, and only those with the same fingerprint are anti-unified, so the time is near-linear.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from formalist.reasoning.patterns.antiunification import Row, generalized
from formalist.reasoning.patterns.fingerprints import BLINDNESS, Blindness, combined, fingerprint
from formalist.statement.relations import COMPARISONS, CONNECTIVES
from formalist.statement.terms import (
    App,
    Const,
    Term,
    Var,
    Verbatim,
    free_names,
    joined,
    size,
    substitute,
    subterms,
)
from formalist.statement.tree import Instance, Premise, Statement, Variable
from formalist.statement.types import TYPE

_MOST_PREMISES = 8
_GROWN = 8
"""How many of a statement's groups of each size are grown further."""
_LEAST_SIZE = 6
"""A definition of `0 < x` would save a little, and help nobody."""
_TELLS_LITTLE = CONNECTIVES | COMPARISONS


@dataclass(frozen=True, slots=True)
class Use:
    statement: int
    clauses: tuple[int, ...]
    """For each premise of the group, its index in the statement's context."""
    arguments: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Group:
    parameters: tuple[Variable, ...]
    premises: tuple[Term, ...]
    uses: tuple[Use, ...]
    instances: tuple[Term, ...] = ()
    """What its first use assumes of the types among the parameters."""

    @property
    def body(self) -> Term:
        return joined("and", self.premises)

    @property
    def saving(self) -> int:
        """In nodes of the tree: what the uses lose, less what the definition takes."""
        body = size(self.body)
        return sum(self._saved(use, body) for use in self.uses) - body - len(self.parameters)

    @property
    def name(self) -> str:
        """After its leading notions, such as `PrimeOdd`. It may be taken."""
        parts = (part for premise in self.premises for part in subterms(premise) if part.type is None)
        heads = (_notion(part) for part in parts if not any(part == each.type for each in self.parameters))
        notions = [each for each in dict.fromkeys(heads) if each and each not in _TELLS_LITTLE]
        words = (word for notion in notions[:3] for word in re.findall("[A-Za-z]+", notion))
        return "".join(word[0].upper() + word[1:] for word in words) + "Condition" * (len(notions) < 2)

    def _saved(self, use: Use, body: int) -> int:
        """A large argument is written once, where the premises had it at each mention."""
        mentions = [part.name for part in subterms(self.body) if isinstance(part, Var)]
        pairs = zip(self.parameters, use.arguments, strict=True)
        written = body + sum(mentions.count(each.name) * (size(value) - 1) for each, value in pairs)
        return written - 1 - size(*use.arguments)


def recurring(statements: Sequence[Statement]) -> list[Group]:
    """The best first. Each saves something and is used in two statements or more; no premise is in two."""
    found = {occurrences for blindness in BLINDNESS for occurrences in _recurrent(statements, blindness)}
    groups = (shared(statements, occurrences) for occurrences in sorted(found))
    return _disjoint(statements, [group for group in groups if group and _is_worthwhile(group)])


Occurrence = tuple[int, tuple[int, ...]]
"""A statement and some of its premises, by their indices."""


def shared(statements: Sequence[Statement], occurrences: Sequence[Occurrence]) -> Group | None:
    """What the occurrences have in common, in the order of the first. One alone gives its own premises."""
    places = sorted(range(len(occurrences[0][1])), key=occurrences[0][1].__getitem__)
    ordered = [(index, tuple(clauses[place] for place in places)) for index, clauses in occurrences]
    common = generalized([_row(statements[index], clauses) for index, clauses in ordered])
    if common is None:
        return None
    uses = tuple(Use(*at, arguments) for at, arguments in zip(ordered, common.arguments, strict=True))
    group = Group(common.parameters, common.terms, uses)
    return replace(group, instances=tuple(_instances(statements[uses[0].statement], group)))


def _row(statement: Statement, clauses: Iterable[int]) -> Row:
    chosen = (statement.context[index] for index in clauses)
    terms = tuple(clause.term for clause in chosen if isinstance(clause, Premise))
    return Row(terms, {variable.name: variable.type for variable in statement.variables})


def _instances(statement: Statement, group: Group) -> Iterator[Term]:
    pairs = zip(group.parameters, group.uses[0].arguments, strict=True)
    types = {v.name: Var(p.name, type=v.type) for p, v in pairs if p.type == TYPE and isinstance(v, Var)}
    for clause in statement.context:
        if isinstance(clause, Instance) and set() < set(free_names(clause.term)) <= types.keys():
            yield substitute(clause.term, types)


class _Premises:
    """Those of one statement that a definition could hold."""

    def __init__(self, statement: Statement, blindness: Blindness) -> None:
        types = {variable.name: variable.type for variable in statement.variables}
        usable = {
            index: clause.term
            for index, clause in enumerate(statement.context)
            if isinstance(clause, Premise) and not any(isinstance(p, Verbatim) for p in subterms(clause.term))
        }
        self.prints = {index: fingerprint(term, types, blindness) for index, term in usable.items()}
        self.names = {index: set(free_names(term)) for index, term in usable.items()}

    def grown(self, clauses: Sequence[int], among: Iterable[int]) -> Iterator[frozenset[int]]:
        """With one more premise about the same variables."""
        names = {name for index in clauses for name in self.names[index]}
        return (frozenset((*clauses, i)) for i in among if i not in clauses and names & self.names[i])


def _recurrent(statements: Sequence[Statement], blindness: Blindness) -> Iterator[tuple[Occurrence, ...]]:
    premises = [_Premises(statement, blindness) for statement in statements]
    proposed = {(at, frozenset([i])) for at, own in enumerate(premises) for i in own.prints if own.names[i]}
    recurs: dict[int, list[int]] = {}
    for _ in range(_MOST_PREMISES):
        buckets: dict[Hashable, list[Occurrence]] = defaultdict(list)
        for at, chosen in sorted(proposed, key=lambda each: (each[0], sorted(each[1]))):
            key, order = combined({index: premises[at].prints[index] for index in sorted(chosen)})
            buckets[key].append((at, order))
        kept: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for occurrences in sorted(buckets.values(), key=len, reverse=True):
            if occurrences[0][0] != occurrences[-1][0]:
                yield tuple(occurrences)
                for at, clauses in occurrences:
                    kept[at].append(clauses)
        recurs = recurs or {at: [index for (index,) in singles] for at, singles in kept.items()}
        proposed = {
            (at, larger)
            for at, groups in kept.items()
            for clauses in groups[:_GROWN]
            for larger in premises[at].grown(clauses, recurs[at])
        }


def _disjoint(statements: Sequence[Statement], groups: Sequence[Group]) -> list[Group]:
    """Greedily. A group that loses uses to a better one is generalized from the rest, and ranked again."""
    queue = [(-group.saving, number, group) for number, group in enumerate(groups)]
    heapq.heapify(queue)
    taken: set[tuple[int, int]] = set()
    chosen = []
    while queue:
        _, number, group = heapq.heappop(queue)
        claimed: set[tuple[int, int]] = set()
        free = []
        for use in group.uses:
            wanted = {(use.statement, index) for index in use.clauses}
            if wanted.isdisjoint(taken) and wanted.isdisjoint(claimed):
                claimed |= wanted
                free.append((use.statement, use.clauses))
        if len(free) == len(group.uses):
            taken |= claimed
            chosen.append(group)
        elif free and (rest := shared(statements, free)) and _is_worthwhile(rest):
            heapq.heappush(queue, (-rest.saving, number, rest))
    return sorted(chosen, key=lambda group: -group.saving)


def _is_worthwhile(group: Group) -> bool:
    is_shared = len({use.statement for use in group.uses}) > 1
    return is_shared and size(group.body) >= _LEAST_SIZE and group.saving > 0


def _notion(term: Term) -> str:
    if isinstance(term, Const):
        return term.name.rpartition(".")[2]
    return term.concept if isinstance(term, App) else ""
