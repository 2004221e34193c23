"""The words and formulas for terms, in one language."""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import lru_cache

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.legend import slots
from formalist.prose.formula.definitions import expansion
from formalist.prose.writer import docstrings
from formalist.prose.writer.ascriptions import ASCRIBED, takes_any_type
from formalist.prose.writer.code import Code
from formalist.prose.writer.plain import NotPlain, Plain
from formalist.prose.writer.voice import CLOSE, OPEN, Voice
from formalist.statement.terms import App, Const, Term, Var, children, map_children, substitute, untyped
from formalist.statement.tree import Definition
from formalist.statement.types import INT, NUMBERS


class Vocabulary:
    def __init__(
        self, voice: Voice, lexicon: Lexicon, constants: Sequence[Definition], names: Container[str]
    ) -> None:
        """`names` are those of the statement's variables."""
        self.voice, self.lexicon = voice, lexicon
        self._definitions = {definition.name: definition for definition in constants}
        self._plain, self._code = Plain(lexicon.concepts, names), Code(lexicon.concepts)

    def plain(self, term: Term) -> str | None:
        with suppress(NotPlain):
            return OPEN + self._plain.text(term) + CLOSE
        return None

    def formula(self, term: Term) -> str:
        return self.plain(term) or OPEN + self._code.quoted(term) + CLOSE

    def value(self, term: Term) -> str:
        if text := self.plain(term) or self.described(term):
            return text
        # Code takes no type from the words around it.
        is_open = term.type in NUMBERS[1:] and takes_any_type(term)
        return self.formula(App(ASCRIBED, (term, term.type)) if is_open and term.type else term)

    def described(self, term: Term) -> str | None:
        """ "The image of A under f". Words have no brackets, so only the last part may be in words itself."""
        wording = self.wording(term)
        has_sign = self.plain(map_children(term, lambda _: Var("x")))
        if wording is None or has_sign or term.type is None or wording.startswith("#"):
            return None
        args, last = children(term), re.search(r"#(\d)$", wording)
        texts = [
            self.plain(arg) or (self.described(arg) if last and index == int(last[1]) else None)
            for index, arg in enumerate(args, 1)
        ]
        return filled(wording, [text for text in texts if text]) if all(texts) else None

    def wording(self, term: Term) -> str | None:
        """It has a slot for each argument."""
        found = None
        if isinstance(term, App):
            found = self._of_concept(term.concept)
        elif isinstance(term, Const):
            found = self._of_concept(_by_constant(self.lexicon).get(term.name))
            if not found and term.name in self._definitions and self.voice.language == "en":
                found = docstrings.wording(self._definitions[term.name])
        return found if found and set(slots(found)) == set(range(1, len(children(term)) + 1)) else None

    def _of_concept(self, name: str | None) -> str | None:
        concept = self.lexicon.concepts.get(name or "")
        if concept is None:
            return None
        # A project's own 𝒫(n) shares only the sign with the power set.
        akin = None if concept.overloads == "powerset" else concept.overloads
        return next(iter(concept.wordings(self.voice.language)), None) or self._of_concept(akin)

    def adjective(self, claim: Term, name: str, type: Term) -> str | None:
        """The one that says this of a variable."""
        variable = Var(name)
        wording = self.wording(claim) if tuple(map(untyped, children(claim))) == (variable,) else None
        # To the reader, a positive integer is a natural number.
        if wording is None and type in NUMBERS and children(claim) and children(claim)[0].type == type:
            concept = _signs(self.lexicon).get(substitute(untyped(claim), {name: Var("#1")}))
            if type != INT or concept not in ("positive", "nonnegative"):
                wording = self._of_concept(concept)
        found = re.fullmatch(rf"#1 {self.voice.copula} ({self.voice.attributive})", wording or "")
        return found[1] if found else None


def filled(wording: str, texts: Sequence[str]) -> str:
    return re.sub(r"#(\d)", lambda slot: texts[int(slot[1]) - 1], wording)


@lru_cache(maxsize=16)
def _by_constant(lexicon: Lexicon) -> dict[str, str]:
    return {concept.constant: name for name, concept in lexicon.concepts.items() if concept.constant}


@lru_cache(maxsize=16)
def _signs(lexicon: Lexicon) -> dict[Term, str]:
    """The derived properties of one number, such as "positive", by their formulas."""
    names = (name for name, c in lexicon.concepts.items() if (c.takes, c.gives) == (("N",), "prop"))
    return {untyped(formula): name for name in names if (formula := expansion(name, lexicon))}
