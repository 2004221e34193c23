"""Propositions as clauses. A clause that could reach too far, or not far enough, is bracketed."""

import re
from collections.abc import Container
from functools import reduce

from formalist.lexicon.legend import slots
from formalist.prose.writer.formulas import DENIED, RELATIONS
from formalist.prose.writer.kinds import kind, noun
from formalist.prose.writer.vocabulary import Vocabulary, filled
from formalist.prose.writer.voice import OPEN, Agreement, Order
from formalist.statement.terms import App, Bind, Term, Var, children, free_names, joined, operands
from formalist.statement.types import TYPE

_SUBJECT = re.compile(r"(#\d(?: (?:and|et|och) #\d)?) ([^#].*)")
_BOUNDS = frozenset(["lt", "le", "gt", "ge", "ne", "member", "list_member"])
_ATOMS = frozenset(["atom"])
_JUNCTIONS = _ATOMS | {"and", "or"}
_QUANTIFIED = frozenset(["forall", "exists", "exists_unique", "infinitely"])
_ANY = _JUNCTIONS | _QUANTIFIED | {"implies", "iff", "not"}


def shape(term: Term) -> str:
    """Its outermost connective or quantifier, or "atom"."""
    match term:
        case App("not", (claim,)) if shape(claim) == "atom" and not _is_negation(claim):
            return "atom"
        case Bind("exists" | "exists_unique", name, _, body) if name not in free_names(body):
            return "idle"  # Its "such that" could belong to an earlier variable.
        case App("infinite", (Bind("set", name, _, body),)) if name in free_names(body):
            return "infinitely"
        case App(name) | Bind(name) if name in _ANY:
            return name
    return "atom"


def _is_negation(term: Term) -> bool:
    return isinstance(term, App) and term.concept == "not"


class Clauses:
    def __init__(self, words: Vocabulary) -> None:
        self._words, self._voice, self._phrase = words, words.voice, words.voice.phrase

    def clause(self, term: Term, order: Order = "subordinate") -> str:
        """Nothing may follow it in its sentence or its brackets."""
        if order == "inverted" and not self._inverts(term):
            return self._phrase("inverted", claim=self.clause(term))
        match shape(term), term:
            case "and" | "or" as word, _:
                *firsts, last = operands(word, term)
                parts = [self._part(part, _ATOMS, order) for part in firsts]
                parts.append(self._part(last, _ATOMS | _QUANTIFIED, order))
                return reduce(lambda left, right: self._phrase(word, left=left, right=right), parts)
            case "implies", App(_, (premise, claim)):
                right = self._part(claim, _ANY, "inverted")
                return self._phrase("implies", left=self._closed(premise), right=right)
            case "iff", App(_, (left, right)):
                sides = self._closed(left, order), self._part(right, _JUNCTIONS | _QUANTIFIED)
                return self._phrase("iff", left=sides[0], right=sides[1])
            case "not", App(_, (claim,)):
                return self._denied(self._part(claim, _ATOMS | _QUANTIFIED), order)
            case "infinitely", App(_, (Bind() as members,)):
                return self._quantified("infinitely", members, order)
            case _, Bind(binder) if binder in _QUANTIFIED:
                return self._quantified(binder, term, order)
            case _, App("not", (claim,)):
                return self._atom(claim, order, negated=True)
        return self._atom(term, order)

    def _part(self, term: Term, bare: Container[str], order: Order = "subordinate") -> str:
        if shape(term) in bare:
            return self.clause(term, order)
        text = f"({self.clause(term, 'main' if order == 'main' else 'subordinate')})"
        return self._phrase("inverted", claim=text) if order == "inverted" else text

    def _closed(self, term: Term, order: Order = "subordinate") -> str:
        """More follows it, so it must not end in a quantifier."""
        ends_closed = shape(term) in _JUNCTIONS and shape(operands(shape(term), term)[-1]) not in _QUANTIFIED
        return self._part(term, _JUNCTIONS if ends_closed else (), order)

    def _denied(self, claim: str, order: Order) -> str:
        return self._phrase(self._voice.ordered("not", order), claim=claim)

    def _quantified(self, quantifier: str, term: Bind, order: Order) -> str:
        names, body = [term.name], term.body
        shared = quantifier in ("forall", "exists")
        while shared and isinstance(body, Bind) and (body.binder, body.domain) == (quantifier, term.domain):
            names, body = [*names, body.name], body.body
        named = self._voice.listed([self._words.formula(Var(name, type=term.domain)) for name in names])
        adjectives: list[str] = []
        if not names[1:] and (split := _condition(term)):
            condition, rest = split
            if adjective := self._words.adjective(condition, term.name, term.domain):
                adjectives, body = [adjective], rest
            elif _bounds(condition, term.name) and not noun(self._words, term.domain)[1]:
                named, body = (bound, rest) if (bound := self._words.plain(condition)) else (named, body)
        things = kind(
            self._words, term.domain, adjectives, plural=bool(names[1:]) or quantifier == "infinitely"
        )
        claim = self._part(body, _ANY if term.binder == "forall" else _ANY - {"iff"})
        name = self._voice.ordered(quantifier, order)
        return self._phrase(name, things.agreement, things=things.text(named), claim=claim)

    def _atom(self, term: Term, order: Order, negated: bool = False) -> str:
        wording = self._wording(term, negated)
        if wording is None:
            if isinstance(term, App) and term.concept in (DENIED if negated else RELATIONS):
                return self._words.formula(App("not", (term,)) if negated else term)
            return self._phrase("fails" if negated else "holds", claim=self._words.formula(term))
        args = children(term)
        texts = [self._words.value(arg) for arg in args]
        found = _SUBJECT.fullmatch(wording)
        if found is None:
            fact = filled(wording, texts)
            return f"({self._denied(fact, order)})" if negated else fact
        subjects = [slot - 1 for slot in slots(found[1])]
        agreement = Agreement(all(self._is_marked(args[i], texts[i]) for i in subjects), bool(subjects[1:]))
        return filled(self._voice.clause(found[1], found[2], agreement, negated, order), texts)

    def _wording(self, term: Term, negated: bool) -> str | None:
        """A relation keeps its sign, unless it is denied or words can spare it from being code."""
        if isinstance(term, App) and term.concept in RELATIONS and term.concept != "divides":
            signed = self._words.plain(term) and (not negated or term.concept in DENIED)
            if signed or not all(self._words.plain(arg) or self._words.described(arg) for arg in term.args):
                return None
        return self._words.wording(term)

    def _inverts(self, term: Term) -> bool:
        if shape(term) != "atom":
            return f"{shape(term)}, inverted" in self._voice.phrases
        atom = children(term)[0] if _is_negation(term) else term
        found = _SUBJECT.fullmatch(self._wording(atom, atom is not term) or "")
        return found is not None and self._voice.inverts(found[2])

    def _is_marked(self, value: Term, text: str) -> bool:
        """A formula has the gender of the noun for its type."""
        return self._voice.is_marked(noun(self._words, value.type or TYPE)[0] if text[0] == OPEN else text)


def _condition(term: Bind) -> tuple[Term, Term] | None:
    """What a quantifier first says of its variable, and the rest."""
    if term.binder == "forall":
        return (children(term.body)[0], children(term.body)[1]) if shape(term.body) == "implies" else None
    first, *rest = operands("and", term.body)
    return (first, joined("and", rest)) if rest else None


def _bounds(condition: Term, name: str) -> bool:
    match condition:
        case App(concept, (Var(subject), bound)):
            return concept in _BOUNDS and subject == name and name not in free_names(bound)
    return False
