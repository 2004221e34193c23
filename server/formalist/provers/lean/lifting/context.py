"""A goal's context as `Formalist/Lifting.lean` prints it, and the part of it that a lemma needs."""

from collections.abc import Collection, Iterable

from pydantic import BaseModel

Places = frozenset[int]
"""Some of the locals, by where they stand in the context."""


class Part(BaseModel):
    text: str | None
    """The type, in a form that elaborates back to it, if there is one."""
    plain: str
    value: str | None
    """Of a `let`."""
    needs: Places
    is_proposition: bool


class Local(Part):
    name: str
    is_hidden: bool
    """It is inaccessible or shadowed in the proof, so its name is a new one."""
    is_instance: bool
    is_implicit: bool


class Context(BaseModel):
    locals: list[Local]
    target: Part
    universes: list[str]

    @property
    def everything(self) -> Places:
        return frozenset(range(len(self.locals)))

    def closure(self, places: Iterable[int]) -> Places:
        """With all that their types and values mention."""
        found = set(places)
        for place in reversed(range(len(self.locals))):
            if place in found:
                found |= self.locals[place].needs
        return frozenset(found)

    def least(self, words: Collection[str] = ()) -> Places:
        """What the goal and these words of a proof mention."""
        named = (place for place, each in enumerate(self.locals) if each.name in words and not each.is_hidden)
        return self.closure([*self.target.needs, *named])

    def relevant(self, words: Collection[str] = ()) -> Places:
        """All that may bear on a proof: the facts that are linked to the goal, directly or in turn."""
        if not self.target.needs:
            return self.everything
        kept, before = self.least(words), None
        while kept != before:
            kept, before = self.closure(kept | {p for p in self.everything if self._bears(p, kept)}), kept
        return kept

    def without(self, place: int, kept: Places) -> Places:
        return frozenset(each for each in kept if place not in self.closure([each]))

    def _bears(self, place: int, kept: Places) -> bool:
        local = self.locals[place]
        if local.is_proposition or local.is_instance:
            return not local.needs or not kept.isdisjoint(self.closure(local.needs))
        # A value that nothing mentions may still be all that shows its type to be inhabited.
        is_first = all(self.locals[other].plain != local.plain for other in kept)
        return bool(local.needs) and local.needs <= kept and local.value is None and is_first


class SectionVariable(BaseModel):
    name: str
    """Empty for an anonymous instance."""
    plain: str
    is_explicit: bool
    is_included: bool

    def is_(self, local: Local) -> bool:
        is_named = self.name == local.name and not local.is_hidden
        return self.plain == local.plain and local.value is None and (is_named or local.is_instance)


class Section(BaseModel):
    variables: list[SectionVariable] = []
    universes: list[str] = []
