"""Writing French."""

import re
from collections.abc import Sequence
from typing import ClassVar

from formalist.prose.languages.french import agreeing, feminine_plural, is_feminine, plural
from formalist.prose.writer.voice import Agreement, Order, Voice

_CONTRACTIONS = {"de le": "du", "de les": "des", "à le": "au", "à les": "aux", "si il": "s'il"}


class French(Voice):
    language, copula, articles = "fr", "est", ("un", "une")
    attributive = r"(?:\w+ment |non )?[\w-]+(?: ou nul)?"
    phrases: ClassVar = {
        "let": "[soit|soit|soient|soient] {names} [un|une|des|des] {kind}",
        "given": "fixons {names}",
        "define": "posons {equation}",
        "instances": "supposons [donnée une instance||données des instances|] de {instances}",
        "suppose": "supposons que {claim}",
        "then": "alors {claim}",
        "inverted": "{claim}",
        "and": "{left} et {right}",
        "or": "{left} ou {right}",
        "implies": "si {left}, alors {right}",
        "iff": "{left} si et seulement si {right}",
        "not": "il n'est pas vrai que {claim}",
        "holds": "{claim} est vraie",
        "fails": "{claim} est fausse",
        "forall": "pour [tout|toute|tous|toutes] {things}, {claim}",
        "exists": "il existe [un|une|des|des] {things} [tel|telle|tels|telles] que {claim}",
        "exists_unique": "il existe [un|une||] unique {things} [tel|telle||] que {claim}",
        "infinitely": "il existe une infinité de {things} [||tels|telles] que {claim}",
        "set": "un ensemble",
        "finset": "un finset",
        "list": "une liste",
        "sequence": "une suite",
        "function": "une fonction",
        "element": "un élément",
        "proof": "une preuve",
        "of": "de {what}",
        "of type": "de type {type}",
        "from to": "de {domain} dans {codomain}",
        "means": "{name} signifie que {claim}",
        "is a": "est [un|une||] {kind}",
        "defined as": "{claim}, [défini|définie||] comme {value}",
        "monus": "ici ∸ est la soustraction tronquée, qui ne descend pas sous zéro",
        "quotient": "ici div est la division entière, qui ignore le reste",
    }

    def is_marked(self, noun: str) -> bool:
        return is_feminine(noun)

    def nominal(self, noun: str, adjectives: Sequence[str], agreement: Agreement) -> str:
        bare = noun.partition(" ")[2]
        agreed = (agreeing(adjective, agreement.marked, agreement.plural) for adjective in adjectives)
        return " ".join([plural(bare) if agreement.plural else bare, *agreed])

    def clause(self, subject: str, predicate: str, agreement: Agreement, negated: bool, order: Order) -> str:
        verb, _, rest = predicate.partition(" ")
        if agreement.marked and verb == "sont":
            rest = feminine_plural(rest)
        elif agreement.marked and verb == "est" and not re.match(r"(?:une?|le|la) |l'", rest):
            rest = agreeing(rest, True, False)
        return f"{subject} {f'ne {verb} pas' if negated else verb} {rest}".rstrip()

    def polished(self, sentence: str) -> str:
        contracted = re.sub(rf"\b(?:{'|'.join(_CONTRACTIONS)})\b", lambda m: _CONTRACTIONS[m[0]], sentence)
        return re.sub(r"\b(d|qu|n)e (?=[aeiouéè])", r"\1'", contracted)
