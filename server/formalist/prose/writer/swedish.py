"""Writing Swedish."""

from collections.abc import Sequence
from typing import ClassVar

from formalist.prose.languages.swedish import agreeing, is_neuter, plural
from formalist.prose.writer.voice import Agreement, Order, Voice


class Swedish(Voice):
    language, copula, articles = "sv", "är", ("en", "ett")
    attributive = r"(?:strängt |uppåt |nedåt )?[\w-]+"
    phrases: ClassVar = {
        "let": "låt {names} vara [en |ett ||]{kind}",
        "given": "fixera {names}",
        "define": "sätt {equation}",
        "instances": "antag att det finns [en instans|en instans|instanser|instanser] av {instances}",
        "suppose": "antag att {claim}",
        "then": "då {claim}",
        "inverted": "gäller att {claim}",
        "and": "{left} och {right}",
        "or": "{left} eller {right}",
        "implies": "om {left}, så {right}",
        "iff": "{left} om och endast om {right}",
        "not": "det inte gäller att {claim}",
        "not, main": "det gäller inte att {claim}",
        "not, inverted": "gäller det inte att {claim}",
        "holds": "{claim} är sant",
        "fails": "{claim} är falskt",
        "forall": "det för [varje|varje|alla|alla] {things} gäller att {claim}",
        "forall, main": "för [varje|varje|alla|alla] {things} gäller att {claim}",
        "forall, inverted": "gäller för [varje|varje|alla|alla] {things} att {claim}",
        "exists": "det finns [en |ett ||]{things} [sådan|sådant|sådana|sådana] att {claim}",
        "exists, inverted": "finns det [en |ett ||]{things} [sådan|sådant|sådana|sådana] att {claim}",
        "exists_unique": "det finns exakt [en|ett||] {things} [sådan|sådant||] att {claim}",
        "exists_unique, inverted": "finns det exakt [en|ett||] {things} [sådan|sådant||] att {claim}",
        "infinitely": "det finns oändligt många {things} sådana att {claim}",
        "infinitely, inverted": "finns det oändligt många {things} sådana att {claim}",
        "set": "en mängd",
        "finset": "en finset-mängd",
        "list": "en lista",
        "sequence": "en följd",
        "function": "en funktion",
        "element": "ett element",
        "proof": "ett bevis",
        "of": "av {what}",
        "of type": "av typen {type}",
        "from to": "från {domain} till {codomain}",
        "means": "{name} betyder att {claim}",
        "is a": "är [en|ett||] {kind}",
        "defined as": "{claim}, [definierad|definierat||] som {value}",
        "monus": "här är ∸ trunkerad subtraktion, som stannar vid noll",
        "quotient": "här är div heltalsdivision, som bortser från resten",
    }

    def is_marked(self, noun: str) -> bool:
        return is_neuter(noun)

    def inverts(self, predicate: str) -> bool:
        """Another verb would put two formulas side by side: "då delar a b"."""
        return predicate.startswith("är ")

    def nominal(self, noun: str, adjectives: Sequence[str], agreement: Agreement) -> str:
        agreed = (agreeing(adjective, agreement.marked, agreement.plural) for adjective in adjectives)
        return " ".join([*agreed, plural(noun) if agreement.plural else noun.partition(" ")[2]])

    def clause(self, subject: str, predicate: str, agreement: Agreement, negated: bool, order: Order) -> str:
        verb, _, rest = predicate.partition(" ")
        if verb == "är" and not agreement.plural and not rest.startswith(("en ", "ett ", "den ", "det ")):
            rest = agreeing(rest, agreement.marked, False)
        denial = "inte" * negated
        orders = {"main": (subject, verb, denial), "subordinate": (subject, denial, verb)}
        return " ".join(filter(None, [*orders.get(order, (verb, subject, denial)), rest]))
