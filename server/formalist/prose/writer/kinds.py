"""The noun for the values of a type: "odd integers", "a set A of real numbers"."""

from collections.abc import Sequence
from dataclasses import dataclass

from formalist.prose.writer.vocabulary import Vocabulary, filled
from formalist.prose.writer.voice import Agreement
from formalist.statement.terms import App, Term, Var, children
from formalist.statement.types import NAT, NUMBERS


@dataclass(frozen=True, slots=True)
class Kind:
    head: str
    tail: str
    agreement: Agreement

    def text(self, names: str = "") -> str:
        return " ".join(filter(None, [self.head, names, self.tail]))


def kind(words: Vocabulary, type: Term, adjectives: Sequence[str] = (), plural: bool = False) -> Kind:
    head, tail = noun(words, type)
    agreement = Agreement(words.voice.is_marked(head), plural)
    return Kind(words.voice.nominal(head, adjectives, agreement), tail, agreement)


def noun(words: Vocabulary, type: Term) -> tuple[str, str]:
    """With its article, and what follows it and any names."""
    phrase = words.voice.phrase
    match type:
        case App("function", (domain, codomain)) if domain == NAT and codomain in NUMBERS:
            return phrase("sequence"), phrase("of", what=kind(words, codomain, plural=True).text())
        case App("function", ends) if all(end in NUMBERS or isinstance(end, Var) for end in ends):
            source, target = map(words.formula, ends)
            return phrase("function"), phrase("from to", domain=source, codomain=target)
        case App("unknown"):
            return phrase("element"), ""
        case App("function"):
            return phrase("function"), phrase("of type", type=words.formula(type))
        case App("set" | "finset" | "list" as container, (element,)):
            return phrase(container), phrase("of", what=kind(words, element, plural=True).text())
        case App(concept) if concept in words.lexicon.concepts and (
            words.lexicon.concepts[concept].gives == "prop"
        ):
            return phrase("proof"), phrase("of", what=words.formula(type))
    wording = words.wording(type)
    if wording and wording.partition(" ")[0] in words.voice.articles:
        return filled(wording, [words.formula(arg) for arg in children(type)]), ""
    return phrase("element"), phrase("of type", type=words.formula(type))
