"""The text of a lemma over part of a goal's context, and of the steps that apply it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile

from formalist.provers.lean.identifiers import IDENTIFIER
from formalist.provers.lean.layout import laid_out
from formalist.provers.lean.lifting.context import Context, Local, Places, Section, SectionVariable
from formalist.provers.lean.proving.script import Lines, hanging

_BLOCKS = frozenset({"let", "have", "match", "by", "do"})


@dataclass(frozen=True)
class Lemma:
    name: str
    context: Context
    kept: Places
    section: Section
    proof: Lines
    """A term, which may be a `by` block. If its first line is empty, it begins on a line of its own."""
    prefixes: Sequence[str] = ()
    """The `open X` of each `open X in`."""
    is_private: bool = False

    @property
    def text(self) -> str:
        outer = list(takewhile(lambda local: local.value is None, self._bound))
        inner = self._bound[len(outer) :]
        claim = "".join(map(self._nested, inner)) + _written(self.context.target.text)
        universes = [
            u for u in self.context.universes if u in self._words and u not in self.section.universes
        ]
        header = f"{'private ' * self.is_private}theorem {self.name}"
        header += f".{{{', '.join(universes)}}}" if universes else ""
        signature = _signature(list(self._binders(outer)), claim, len(header) + 1)
        opening = "".join(f"{prefix} in\n" for prefix in (*self.prefixes, *self._omitted))
        first, *rest = self._body(inner)
        lines = [f"{opening}{header} {signature} := {first}", *(f"  {line}" for line in rest)]
        return "\n".join(line.rstrip() for line in lines)

    def applications(self) -> Iterator[Lines]:
        """Tactics that close the goal with the lemma, the shortest first."""
        yield [f"exact {self._call(in_full=False)}"]
        hidden = [(place, each) for place, each in enumerate(self.context.locals) if each.is_hidden]
        names = [each.name if place in self.kept else "_" for place, each in hidden]
        renaming = " ".join(names).lstrip("_ ")
        yield [*([f"rename_i {renaming}"] if renaming else []), f"exact {self._call(in_full=True)}"]

    @cached_property
    def _inherited(self) -> dict[int, SectionVariable]:
        """The locals that Lean will take from the section, because the statement mentions them."""
        context, same = self.context, dict[int, SectionVariable]()
        for place in sorted(self.kept):
            local = context.locals[place]
            variable = next((each for each in self.section.variables if each.is_(local)), None)
            is_ignored = variable and local.is_proposition and not (local.is_instance or variable.is_included)
            if variable and local.needs <= same.keys() and not is_ignored:
                same[place] = variable
        while True:
            stated = [*context.target.needs, *(self.kept - same.keys())]
            used = context.closure([*stated, *(place for place in same if same[place].is_included)])
            used |= {p for p in same if context.locals[p].is_instance and context.locals[p].needs <= used}
            if not (unused := same.keys() - used):
                return same
            del same[max(unused)]

    @cached_property
    def _bound(self) -> list[Local]:
        return [self.context.locals[place] for place in sorted(self.kept - self._inherited.keys())]

    @property
    def _omitted(self) -> list[str]:
        spare = [v for v in self.section.variables if v.is_included and v not in self._inherited.values()]
        return [f"omit {' '.join(each.name for each in spare)}"] if spare else []

    @cached_property
    def _words(self) -> set[str]:
        texts = [text for part in (*self._bound, self.context.target) for text in (part.text, part.value)]
        return {word for text in (*texts, *self.proof) for word in IDENTIFIER.findall(text or "")}

    def _binders(self, locals_: Sequence[Local]) -> Iterator[str]:
        for _, run in groupby(locals_, _shared_binder):
            first, *others = run
            binder = f"{' '.join(each.name for each in (first, *others))} : {_written(first.text)}"
            if first.is_instance:
                yield f"[{binder if first.name in self._words else _written(first.text)}]"
            else:
                yield f"{{{binder}}}" if first.is_implicit else f"({binder})"

    def _nested(self, local: Local) -> str:
        if local.value is None:
            return f"∀ {next(self._binders([local]))}, "
        return f"let {local.name} : {_written(local.text)} := {_written(local.value)}; "

    def _body(self, inner: Sequence[Local]) -> Lines:
        first, *rest = self.proof
        if not inner:
            return self.proof
        tactics = rest if first == "by" else hanging("exact ", self.proof if first else rest)
        return ["by", f"intro {' '.join(local.name for local in inner)}", *tactics]

    def _call(self, *, in_full: bool) -> str:
        locals_ = self.context.locals
        inherited = sorted(self._inherited.items(), key=lambda each: self.section.variables.index(each[1]))
        parameters = [(locals_[place], variable.is_explicit) for place, variable in inherited]
        parameters += [(local, not local.is_implicit) for local in self._bound]
        words = [self.name.removeprefix("_root_.")]
        for local, is_explicit in parameters:
            if local.is_instance or local.value is not None:
                continue
            if not is_explicit:
                words += [f"({local.name} := {local.name})"] if in_full else []
            elif local.is_hidden and not in_full:
                words.append("‹_›" if local.is_proposition else "_")
            else:
                words.append(local.name)
        return " ".join(words)


def _signature(binders: Sequence[str], claim: str, column: int) -> str:
    """A break inside a block could end it."""
    if _BLOCKS.isdisjoint(IDENTIFIER.findall(" ".join([*binders, claim]))):
        return laid_out(binders, claim, column)
    return f"{' '.join([*binders, ':'])}\n    {claim}"


def _shared_binder(local: Local) -> object:
    return local.name if local.is_proposition or local.is_instance else (local.text, local.is_implicit)


def _written(text: str | None) -> str:
    """On one line. Lean breaks the line after a `let` even where there is room."""
    return " ".join(line.strip() for line in (text or "⋯").split("\n"))
