"""What a name in a goal stands for. Agda says where it is defined, and the source there is read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from formalist.provers.agda.declarations import Written, written_in
from formalist.provers.agda.outline import Outline
from formalist.provers.agda.proving.computation import Clause, Computation
from formalist.provers.agda.proving.site import HoleSite
from formalist.provers.agda.proving.trees import Syntax, Tree, is_numeral, leaves, substituted
from formalist.provers.agda.proving.workspace import Spot, Workspace
from formalist.provers.agda.scope import Origin, origins_in
from formalist.provers.agda.sites import outline_at
from formalist.provers.agda.surroundings import type_of
from formalist.provers.agda.tokens import KEYWORDS, short_name

_CONSTRUCTORS = frozenset({"zero", "suc", "[]", "_∷_", "true", "false", "nothing", "just"})
_UNFOLDINGS = 3
"""How deep the functions that definitions call are followed."""


@dataclass(frozen=True, slots=True)
class Defined:
    name: str
    """In full, as where it is defined."""
    written: Written
    outline: Outline

    @property
    def kind(self) -> str:
        return self.written.declaration.kind


class Meanings:
    """Its methods are called within a turn of the session."""

    def __init__(self, site: HoleSite, syntax: Syntax, workspace: Workspace) -> None:
        self._site, self._syntax, self._workspace = site, syntax, workspace
        self._origins: dict[str, list[Origin]] = {}
        self._clauses: dict[str, list[Clause]] = {}
        self._constructors = {*_CONSTRUCTORS, *_constructors_in(site.outline)}

    async def origins(self, name: str) -> list[Origin]:
        if name not in self._origins:
            qualifier, dot, rest = name.removeprefix("_").rpartition(".")
            asked = f"{qualifier}._{rest}" if dot and name.startswith("_") else name
            [answer] = await self._workspace.ask(Spot(), "Cmd_why_in_scope", [asked])
            self._origins[name] = origins_in(answer)
        return self._origins[name]

    async def full_name(self, name: Tree) -> str:
        """Empty unless it has just one meaning."""
        origins = await self.origins(name) if isinstance(name, str) else []
        return origins[0].name if len({each.name for each in origins}) == 1 else ""

    async def of(self, name: Tree) -> Defined | None:
        """Of a function, a data type or a record."""
        if not (full := await self.full_name(name)) or not (file := self._origins[str(name)][0].file):
            return None
        is_here = file == self._workspace.file
        if not is_here and not file.is_file():
            return None
        outline = self._site.outline if is_here else outline_at(file)
        written = self._site.written if is_here else written_in(outline)
        found = next((each for each in written if each.name.text == short_name(full)), None)
        return Defined(full, found, outline) if found else None

    def parts(self, meaning: Defined) -> dict[str, Tree]:
        """The type of each constructor of a data type, or of each field of a record."""
        body = meaning.written.declaration.body or []
        nested = [each for block in body if block.kind in ("field", "instance") for each in block.body or ()]
        body = nested if meaning.kind == "record" else [*body, *nested]
        typed = (each for each in body if each.kind == "signature")
        return {name: self._syntax.read(type_of(each)) for each in typed for name in each.names}

    async def learn_abbreviations(self, names: Iterable[str]) -> None:
        """Agda's normal forms have a `foldr` where a proof should say `length`."""
        for name in dict.fromkeys(names):
            meaning = await self.of(name)
            if meaning and [each.words[1:2] for each in meaning.written.clauses] == [["="]]:
                [answer] = await self._workspace.ask(Spot(), "Cmd_compute DefaultCompute", [name])
                value = self._syntax.read(answer.get("goalInfo", {}).get("expr", ""))
                if isinstance(value, tuple) and "fold" in str(value[0]):
                    self._syntax.abbreviations[value] = name

    async def computation(self, trees: Iterable[Tree]) -> Computation:
        """With the clauses of the functions in these trees, and of those that they call."""
        for _ in range(_UNFOLDINGS):
            new = {name for tree in trees for name in _applied(tree)} - self._clauses.keys()
            for name in new:
                meaning = None if name in self._constructors else await self.of(name)
                self._clauses[name] = list(self._clauses_of(name, meaning)) if meaning else []
            trees = [right for name in new for _, right in self._clauses[name]]
        return Computation(dict(self._clauses), frozenset(self._constructors))

    def _clauses_of(self, name: str, meaning: Defined) -> Iterator[Clause]:
        """Up to the first that is more than an equation."""
        self._constructors.update(_constructors_in(meaning.outline))
        for clause in meaning.written.clauses:
            words = clause.words
            if (KEYWORDS - {"=", "_"}).intersection(words) or "=" not in words or meaning.written.modules[1:]:
                return
            at = len(words) - 1 - words[::-1].index("=")
            own: dict[str | int, Tree] = {meaning.written.name.text: name}
            left, right = (
                substituted(self._syntax.read(" ".join(side)), own) for side in (words[:at], words[at + 1 :])
            )
            if not isinstance(left, tuple) or left[0] != name:
                return
            yield self._with_unknowns(left, right)

    def _with_unknowns(self, left: tuple[Tree, ...], right: Tree) -> Clause:
        unknowns: dict[str | int, Tree] = {}

        def opened(pattern: Tree) -> Tree:
            if isinstance(pattern, tuple):
                return (pattern[0], *map(opened, pattern[1:]))
            if pattern in self._constructors or is_numeral(pattern):
                return pattern
            number = -1 - len(unknowns)
            return unknowns.setdefault(number if pattern == "_" else str(pattern), number)

        pattern = opened(left)
        return pattern, substituted(right, {k: v for k, v in unknowns.items() if isinstance(k, str)})


def _constructors_in(outline: Outline) -> Iterator[str]:
    for each in outline.declarations:
        if each.parent and each.parent.kind == "data":
            yield from each.names


def _applied(tree: Tree) -> Iterator[str]:
    """The names that are given arguments."""
    if isinstance(tree, tuple):
        yield from (str(leaf) for leaf in leaves(tree[0]) if isinstance(leaf, str) and leaf not in KEYWORDS)
        yield from (name for part in tree[1:] for name in _applied(part))
