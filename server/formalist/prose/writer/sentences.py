"""A statement as sentences: what is given, what is supposed, what follows, and what its signs mean."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from formalist.lexicon.concepts import Language, Lexicon
from formalist.prose.writer.ascriptions import Ascriptions
from formalist.prose.writer.clauses import Clauses, shape
from formalist.prose.writer.english import English
from formalist.prose.writer.french import French
from formalist.prose.writer.kinds import kind
from formalist.prose.writer.naming import names_in, with_distinct_names
from formalist.prose.writer.swedish import Swedish
from formalist.prose.writer.vocabulary import Vocabulary
from formalist.prose.writer.voice import Agreement, Order, Voice
from formalist.statement.terms import App, Const, Term, Var, free_names, joined, subterms
from formalist.statement.tree import (
    Assumption,
    Conclusion,
    Definition,
    Instance,
    LocalDefinition,
    Premise,
    Statement,
    Variable,
    rewritten,
)
from formalist.statement.types import PROP, TYPE, UNKNOWN

VOICES: dict[Language, type[Voice]] = {"en": English, "fr": French, "sv": Swedish}
_EXPLAINED = ("monus", "quotient")


def say(
    statement: Statement, lexicon: Lexicon, language: Language = "en", constants: Sequence[Definition] = ()
) -> str:
    """`constants` give the docstrings of those that the lexicon has no wording for."""
    writer = Writer(Vocabulary(VOICES[language](), lexicon, constants, names_in(statement)))
    return writer.text(writer.statement(with_distinct_names(statement)))


def say_definition(
    name: str,
    statement: Statement,
    value: Term | None,
    lexicon: Lexicon,
    language: Language = "en",
    constants: Sequence[Definition] = (),
) -> str:
    """`statement` has the parameters, and the type as its conclusion."""
    writer = Writer(Vocabulary(VOICES[language](), lexicon, constants, names_in(statement)))
    return writer.text(writer.definition(name, statement, value))


class Writer:
    def __init__(self, words: Vocabulary) -> None:
        self.words, self.phrase, self.clauses = words, words.voice.phrase, Clauses(words)
        self._used: set[str] = set()

    def statement(self, statement: Statement) -> list[str]:
        """Its sentences, yet to be polished. Its names are distinct."""
        given = list(self.context(statement.context))
        claim = self.clauses.clause(self.shown(statement.claim), "inverted" if given else "main")
        return [*given, self.phrase("then", claim=claim) if given else claim]

    def definition(self, name: str, statement: Statement, value: Term | None) -> list[str]:
        terms = (statement.claim, *([value] if value else []))
        statement = with_distinct_names(replace(statement, conclusions=tuple(map(Conclusion, terms))))
        type, *body = (self.shown(conclusion.term, True) for conclusion in statement.conclusions)
        inferred = {name for variable in statement.variables for name in free_names(variable.type)}
        parameters = (Var(v.name) for v in statement.variables if v.type != TYPE or v.name not in inferred)
        words, given = self.words, list(self.context(statement.context))
        defined = words.formula(Const(name, tuple(parameters)))
        if body and type == PROP:
            return [*given, self.phrase("means", name=defined, claim=self.clauses.clause(body[0]))]
        result = kind(words, type)
        predicate = self.phrase("is a", result.agreement, kind=result.text())
        order: Order = "inverted" if given else "main"
        claim = words.voice.clause(defined, predicate, result.agreement, False, order)
        if body:
            claim = self.phrase("defined as", result.agreement, claim=claim, value=words.value(body[0]))
        return [*given, self.phrase("then", claim=claim) if given else claim]

    def shown(self, term: Term, expected: bool = False) -> Term:
        term = Ascriptions(self.words.lexicon.concepts).shown(term, expected)
        self._used.update(part.concept for part in subterms(term) if isinstance(part, App))
        return term

    def text(self, sentences: Sequence[str]) -> str:
        return " ".join(map(self.words.voice.sentence, [*sentences, *self.notes()]))

    def notes(self) -> list[str]:
        """On the signs in what it has shown."""
        return [self.phrase(sign) for sign in _EXPLAINED if sign in self._used]

    def context(self, context: Sequence[Assumption]) -> Iterator[str]:
        adjectives, clauses = self._adjectives(rewritten(Statement(tuple(context), ()), self.shown).context)

        def sentence(clause: Assumption) -> object:
            """Neighbours that have the same one share a sentence."""
            match clause:
                case Variable(name, type):
                    return type, adjectives.get(name, "")
                case Premise(term) if shape(term) == "atom":
                    return Premise
            return Instance if isinstance(clause, Instance) else id(clause)

        for _, group in groupby(clauses, sentence):
            yield self._assumed(list(group), adjectives)

    def _adjectives(self, context: Sequence[Assumption]) -> tuple[dict[str, str], list[Assumption]]:
        """Each variable takes the first premise that an adjective can say. The other clauses are left."""
        adjectives: dict[str, str] = {}
        types: dict[str, Term] = {}
        left = []
        for clause in context:
            if isinstance(clause, Variable) and clause.type != UNKNOWN:
                types[clause.name] = clause.type
            elif (
                isinstance(clause, Premise)
                and len(names := free_names(clause.term)) == 1
                and names[0] in types.keys() - adjectives.keys()
                and (adjective := self.words.adjective(clause.term, names[0], types[names[0]]))
            ):
                adjectives[names[0]] = adjective
                continue
            left.append(clause)
        return adjectives, left

    def _assumed(self, group: Sequence[Assumption], adjectives: dict[str, str]) -> str:
        words, several = self.words, bool(group[1:])
        terms = [Var(c.name, type=c.type) if isinstance(c, Variable) else c.term for c in group]
        match group[0]:
            case Premise():
                return self.phrase("suppose", claim=self.clauses.clause(joined("and", terms)))
            case LocalDefinition(name, term):
                return self.phrase("define", equation=words.formula(App("eq", (Var(name), term))))
        listed = words.voice.listed([words.formula(term) for term in terms])
        if not isinstance(first := group[0], Variable):
            return self.phrase("instances", Agreement(plural=several), instances=listed)
        if first.type == UNKNOWN:
            return self.phrase("given", Agreement(plural=several), names=listed)
        qualities = [adjectives[first.name]] if first.name in adjectives else []
        things = kind(words, first.type, qualities, several)
        return self.phrase("let", things.agreement, names=listed, kind=things.text())
