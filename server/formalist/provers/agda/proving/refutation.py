"""Counterexamples. Agda itself computes the goal at small values, so the user's own definitions count."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product
from operator import le, lt

from formalist.provers.agda.guard import is_plain_name
from formalist.provers.agda.proving.goals import Sequent, is_sort
from formalist.provers.agda.proving.meanings import Meanings
from formalist.provers.agda.proving.site import HoleSite
from formalist.provers.agda.proving.trees import (
    Fixities,
    Pi,
    Syntax,
    Tree,
    applied,
    binders,
    conclusion,
    head,
    is_numeral,
    leaves,
    shown,
)
from formalist.provers.agda.proving.workspace import Spot, Workspace

MOST_CASES = 80
_MOST_INNER_CASES = 24
"""Under a step. There are many such goals, and Agda does nothing else while it computes."""
_BATCH = 8
_NUMBERS = ("zero", "1", "2", "3", "4", "5", "7", "10")
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "Data.Nat.Base._≤_": le,
    "Data.Integer.Base._≤_": le,
    "Data.Integer.Base._<_": lt,
    "Data.Nat.Divisibility.Core._∣_": lambda d, n: n % d == 0 if d else n == 0,
}
_PATTERNS = {"(": "{}", "{": "{{{}}}", "⦃": "⦃ {} ⦄"}
_NATURAL, _INTEGER = "Agda.Builtin.Nat.Nat", "Agda.Builtin.Int.Int"


class Refuter:
    """Its methods are called within a turn of the session."""

    def __init__(self, site: HoleSite, syntax: Syntax, meanings: Meanings, workspace: Workspace) -> None:
        self._site, self._syntax, self._meanings, self._workspace = site, syntax, meanings, workspace

    async def counterexample(self, spot: Spot, sequent: Sequent) -> dict[str, str] | None:
        """Every variable gets a value and every hypothesis is true of them, or there is none."""
        own = await self._workspace.type_of(Spot(), self._site.name)
        if self._site.has_wildcards or any(each.name == "_" for each in binders(own or "")):
            return None  # Agda does not show a hypothesis that has no name.
        most = _MOST_INNER_CASES if spot.path else MOST_CASES
        if isinstance(sequent.target, Pi) and any(each.name for each in binders(sequent.target)):
            spot, sequent = await self._introduced(spot, sequent)
        types = [each.name for each in sequent.context if is_sort(each.type)]
        choices: dict[str, Sequence[Tree]] = {}
        premises = []
        for each in sequent.context:
            if values := await self._values(each.type, types):
                choices[each.name] = values
            elif each.name not in types:
                premises.append(each)
        if any(each.name in leaves(other) for each in premises for other in _types(sequent)):
            return None
        named = [each.name for each in sequent.context if each.in_scope and each.name in choices]
        if await self._workspace.values(spot, named):
            return None
        stated = await self._workspace.sequent(spot, "AsIs")
        texts = [f"({each.text})" for each in stated.context if each.name in {e.name for e in premises}]
        claim = " → ".join([*texts, stated.text])
        cases = islice(_smallest_first(choices, self._syntax.operators), most)
        while batch := list(islice(cases, _BATCH)):
            texts = ["".join(f"let {k} = {v} in " for k, v in case.items()) + claim for case in batch]
            answers = await self._workspace.ask(spot, "Cmd_compute DefaultCompute", texts)
            for case, answer in zip(batch, answers, strict=True):
                computed = answer.get("goalInfo", {}).get("expr", "_")
                if await self._truth(self._syntax.read(computed)) is False:
                    return case
        return None

    async def _introduced(self, spot: Spot, sequent: Sequent) -> tuple[Spot, Sequent]:
        """Agda tells the type of a variable only once it is in the context."""
        patterns = [
            _PATTERNS[each.bracket].format(each.name if is_plain_name(each.name) else f"given{number}")
            for number, each in enumerate(binders(sequent.target))
        ]
        term, _ = await self._workspace.give(spot, f"λ {' '.join(patterns)} → ?")
        inner = spot.inside(term, 0)
        return inner, await self._workspace.sequent(inner)

    async def _values(self, type_: Tree, types: Sequence[str], depth: int = 3) -> list[Tree]:
        """The smallest of a type that has no indices. A type variable stands for ℕ."""
        name = await self._meanings.full_name(head(type_))
        if type_ in types or name == _NATURAL:
            return list(_NUMBERS)
        if name == _INTEGER:
            return [
                applied(*each.split()) for each in ("+_ 0", "+_ 1", "-[1+_] 0", "+_ 2", "-[1+_] 1", "+_ 3")
            ]
        meaning = await self._meanings.of(head(type_)) if depth else None
        if not meaning or meaning.kind != "data" or "→" in meaning.written.declaration.words:
            return []
        parts = self._meanings.parts(meaning)
        given = type_[1:] if isinstance(type_, tuple) else ()
        values: list[Tree] = []
        for _ in range(depth):
            smaller = values[:4]
            for constructor, signature in parts.items():
                own = conclusion(signature)
                parameters = dict(zip(own[1:] if isinstance(own, tuple) else (), given, strict=False))
                fields = [
                    smaller
                    if e.domain == own
                    else (await self._values(parameters.get(e.domain, e.domain), types, depth - 1))[:2]
                    for e in binders(signature)
                ]
                values += [
                    new
                    for args in islice(product(*fields), 8)
                    if (new := applied(constructor, *args)) not in values
                ]
        return values

    async def _truth(self, tree: Tree) -> bool | None:
        if isinstance(tree, Pi):
            premise, claim = await self._truth(tree.domain), await self._truth(tree.body)
            return None if tree.name else True if claim or premise is False else premise and claim
        name = await self._meanings.full_name(head(tree))
        args = tree[1:] if isinstance(tree, tuple) else ()
        if name.endswith(("Empty.⊥", "Unit.⊤")) or (
            name == "Data.Irrelevant.Irrelevant" and args == ("Data.Empty.Empty",)
        ):
            return name.endswith("⊤")
        if len(args) != 2:
            return None
        if name in _RELATIONS:
            left, right = map(_number, args)
            return None if left is None or right is None else _RELATIONS[name](left, right)
        if name in ("Agda.Builtin.Sigma.Σ", "Data.Sum.Base._⊎_"):
            parts = {await self._truth(e[-1] if isinstance(e, tuple) and e[0] == "λ" else e) for e in args}
            decisive = name.endswith("⊎_")
            return decisive if decisive in parts else None if None in parts else not decisive
        return await self._are_equal(*args) if await self._is_equality(head(tree)) else None

    async def _is_equality(self, name: Tree) -> bool:
        """The built-in one, or one that is declared in the same way."""
        meaning = await self._meanings.of(name)
        match [conclusion(each) for each in self._meanings.parts(meaning).values()] if meaning else []:
            case [("_≡_", left, right)]:
                return left == right
        return False

    async def _are_equal(self, left: Tree, right: Tree) -> bool | None:
        for leaf in {*leaves(left), *leaves(right)}:
            origins = [] if is_numeral(leaf) else await self._meanings.origins(str(leaf))
            is_value = origins and all(
                "constructor" in each.kind or "pattern" in each.kind for each in origins
            )
            if not is_numeral(leaf) and not is_value:
                return None
        return left == right


def _types(sequent: Sequent) -> list[Tree]:
    return [sequent.target, *(each.type for each in sequent.context)]


def _smallest_first(choices: Mapping[str, Sequence[Tree]], operators: Fixities) -> Iterator[dict[str, str]]:
    for bound in range(max(map(len, choices.values()), default=1)):
        for ranks in product(*(range(min(bound + 1, len(each))) for each in choices.values())):
            if max(ranks, default=0) == bound:
                yield {
                    name: shown(choices[name][rank], 0, operators)
                    for name, rank in zip(choices, ranks, strict=True)
                }


def _number(tree: Tree) -> int | None:
    match tree:
        case str() if is_numeral(tree):
            return 0 if tree == "zero" else int(tree)
        case ("+_" | "+" | "ℤ.pos", value):
            return _number(value)
        case ("-[1+_]" | "ℤ.negsuc", value):
            return None if (size := _number(value)) is None else -1 - size
    return None
