"""Many wordings of one statement. The first is the writer's own, and the reader takes each to the statement.

They differ in layout ("Let n be …" or "For every n, …"), in phrases, in the lexicon's wordings and in whether
formulas are LaTeX. The writer runs once for a layout and leaves its choices open, so a wording costs little.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby

from formalist.lexicon.concepts import Language, Lexicon
from formalist.prose.writer.ascriptions import Ascriptions
from formalist.prose.writer.choices import marked, one_of, spelled_out
from formalist.prose.writer.clauses import Clauses
from formalist.prose.writer.naming import names_in, with_distinct_names
from formalist.prose.writer.sentences import VOICES, Writer
from formalist.prose.writer.vocabulary import Vocabulary
from formalist.prose.writer.voice import CLOSE, OPEN, Order, Voice
from formalist.statement.terms import App, Term, joined, subterms
from formalist.statement.tree import (
    Assumption,
    Conclusion,
    Definition,
    Premise,
    Statement,
    Variable,
    content,
    rewritten,
)
from formalist.statement.types import UNKNOWN

_PHRASES: dict[Language, dict[str, str]] = {
    "en": {
        "let": "‹let {names} be¦suppose that {names} [is|is|are|are]¦assume {names} [is|is|are|are]› "
        "[a |a ||]{kind}",
        "suppose": "‹suppose that¦assume that¦suppose¦assume› {claim}",
        "then": "‹then¦then we have that¦it follows that¦show that¦prove that› {claim}",
        "implies": "if {left}, ‹then¦then we have that› {right}",
        "iff": "{left} ‹if and only if¦iff¦exactly when› {right}",
        "not": "it is ‹not the case¦not true¦false› that {claim}",
        "forall": "for ‹[every|every|all|all]¦[each|each|all|all]¦[any|any|all|all]› {things}, {claim}",
        "exists": "there ‹[is a|is a|are|are]¦[exists a|exists a|exist|exist]› {things} such that {claim}",
        "exists_unique": "there ‹is a unique¦exists a unique¦is exactly one› {things} such that {claim}",
        "means": "‹{name} means that¦{name} holds if and only if¦{name} is defined to mean that› {claim}",
        "defined as": "{claim}, ‹defined as¦given by¦defined to be› {value}",
    },
    "fr": {
        "let": "‹[soit|soit|soient|soient] {names}¦supposons que {names} [est|est|sont|sont]› "
        "[un|une|des|des] {kind}",
        "suppose": "‹supposons¦on suppose¦admettons› que {claim}",
        "then": "‹alors¦il en résulte que¦montrer que¦démontrer que¦dans ce cas,› {claim}",
        "implies": "‹si¦dès que¦lorsque› {left}, alors {right}",
        "iff": "{left} ‹si et seulement si¦si, et seulement si,¦exactement lorsque› {right}",
        "not": "il ‹n'est pas vrai¦est faux› que {claim}",
        "exists": "il ‹existe¦y a› [un|une|des|des] {things} [tel|telle|tels|telles] que {claim}",
        "means": "{name} ‹signifie¦veut dire› que {claim}",
        "defined as": "{claim}, ‹[défini|définie||] comme¦[donné|donnée||] par› {value}",
    },
    "sv": {
        "let": "‹låt {names} vara¦antag att {names} är¦anta att {names} är› [en |ett ||]{kind}",
        "suppose": "‹antag¦anta¦vi antar¦förutsätt› att {claim}",
        "then": "‹då¦i så fall¦alltså› {claim}",
        "inverted": "‹gäller¦gäller det¦följer det¦har vi› att {claim}",
        "implies": "‹om¦när› {left}, så {right}",
        "iff": "{left} ‹om och endast om¦precis när¦då och endast då› {right}",
        "exists": "det ‹finns¦existerar› [en |ett ||]{things} [sådan|sådant|sådana|sådana] att {claim}",
        "means": "{name} ‹betyder¦innebär› att {claim}",
        "defined as": "{claim}, ‹[definierad|definierat||] som¦[given|givet||] av› {value}",
    },
}
_MOST_WORDINGS = 3
"""Of one concept."""
_ONE_SUBJECT = re.compile(r"#\d (?!(?:and|et|och) #)")
"""After "for every n," the subject "a and b" could go on with the list of variables."""

_COMMANDS = {
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "∣": r"\mid",
    "∤": r"\nmid",
    "∈": r"\in",
    "·": r"\cdot",
}
_COMMANDS |= {"∉": r"\notin", "⊆": r"\subseteq", "∪": r"\cup", "∩": r"\cap", "∅": r"\emptyset"}
_FORMULA = re.compile(f"{OPEN}(.*?){CLOSE}")
_BEYOND_LATEX = re.compile(rf"[^A-Za-z\d +\-/=<>()^,|!{''.join(_COMMANDS)}]|[A-Za-z]\w|\^(?!\w\b)")
_Formulas = dict[int, tuple[Term, str | None]]
"""By the identity of the term, which is kept so that no other can get it."""
_LATEX = str.maketrans(_COMMANDS)


class Variants:
    """Of one declaration. Its formulas are written once, for all languages. `constants` are as for `say`."""

    def __init__(self, lexicon: Lexicon, constants: Sequence[Definition] = ()) -> None:
        self._lexicon, self._constants = lexicon, constants
        self._formulas: _Formulas = {}
        self._prepared: _Prepared | None = None

    def of_statement(self, statement: Statement, language: Language, most: int) -> list[str]:
        if not (self._prepared and self._prepared.statement is statement):
            self._prepared = _Prepared(statement, self._lexicon)
        prepared = self._prepared
        writer = _ShownWriter(self._words(prepared.names, _voice(language, asserts=True)), prepared.signs)
        return _taken(writer, map(writer.statement, prepared.layouts[:most]), most)

    def of_definition(
        self, name: str, statement: Statement, value: Term | None, language: Language, most: int
    ) -> list[str]:
        writer = Writer(self._words(names_in(statement), _voice(language, asserts=False)))
        writer.clauses = _Clauses(writer.words)
        return _taken(writer, [writer.definition(name, statement, value)], most)

    def _words(self, names: set[str], voice: Voice) -> Vocabulary:
        words = _Vocabulary(voice, self._lexicon, self._constants, names)
        words.formulas = self._formulas
        return words


class _Prepared:
    """What the writer makes of a statement before any language has a say."""

    def __init__(self, statement: Statement, lexicon: Lexicon) -> None:
        self.statement, self.names = statement, names_in(statement)
        distinct = with_distinct_names(statement)
        whole = Statement(distinct.context, (Conclusion(distinct.claim),))
        shown = rewritten(whole, Ascriptions(lexicon.concepts).shown)
        terms = map(content, shown.clauses)
        self.signs = {part.concept for term in terms for part in subterms(term) if isinstance(part, App)}
        self.layouts = list(_layouts(shown))


class _ShownWriter(Writer):
    def __init__(self, words: Vocabulary, signs: set[str]) -> None:
        super().__init__(words)
        self.clauses, self._used = _Clauses(words), signs

    def shown(self, term: Term, expected: bool = False) -> Term:
        return term


class _Vocabulary(Vocabulary):
    formulas: _Formulas

    def plain(self, term: Term) -> str | None:
        if (key := id(term)) not in self.formulas:
            self.formulas[key] = term, super().plain(term)
        return self.formulas[key][1]


@cache
def _voice(language: Language, asserts: bool) -> Voice:
    """A definition asserts nothing, so it never goes on with "show that"."""
    voice = VOICES[language]()
    varied = {name: marked(text) for name, text in _PHRASES[language].items() if asserts or name != "then"}
    vars(voice)["phrases"] = voice.phrases | varied
    return voice


def _layouts(statement: Statement) -> Iterator[Statement]:
    """As it is; as one sentence; and with its last premises in an "if"."""
    yield statement
    context = statement.context
    is_plain = all(isinstance(c, Premise) or (isinstance(c, Variable) and c.type != UNKNOWN) for c in context)
    declared = max((index + 1 for index, c in enumerate(context) if isinstance(c, Variable)), default=0)
    for cut in dict.fromkeys([0, declared]):
        if is_plain and cut < len(context):
            rest = Statement(tuple(_joined(context[cut:])), statement.conclusions)
            yield Statement(context[:cut], (Conclusion(rest.as_term()),))


def _joined(context: Sequence[Assumption]) -> Iterator[Assumption]:
    """Neighbouring premises share one "if"."""
    for _, group in groupby(context, type):
        clauses = list(group)
        terms = [clause.term for clause in clauses if isinstance(clause, Premise)]
        yield from [Premise(joined("and", terms))] if terms else clauses


def _taken(writer: Writer, layouts: Iterable[list[str]], most: int) -> list[str]:
    """From each layout in turn, plain and as LaTeX."""
    drafts = [[*sentences, *writer.notes()] for sentences in layouts]
    drafts += filter(None, map(_as_latex, drafts[: most - len(drafts)]))
    sources = [spelled_out(draft, writer.words.voice.sentence) for draft in drafts]
    texts: dict[str, None] = {}
    while sources and len(texts) < most:
        source = sources.pop(0)
        if text := next(source, None):
            texts[text] = None
            sources.append(source)
    return list(texts)


def _as_latex(sentences: list[str]) -> list[str] | None:
    """Only where every formula is simple enough to differ in its signs alone."""
    if any(_BEYOND_LATEX.search(formula) for text in sentences for formula in _FORMULA.findall(text)):
        return None
    signed = (text.translate(_LATEX) for text in sentences)
    return [text.replace(OPEN, f"{OPEN}$").replace(CLOSE, f"${CLOSE}") for text in signed]


class _Clauses(Clauses):
    """An atom is a choice between the writer's own way and the lexicon's other wordings."""

    def __init__(self, words: Vocabulary) -> None:
        super().__init__(words)
        self._chosen: str | None = None
        self._atoms: dict[tuple[int, Order, bool], tuple[Term, str]] = {}
        """The layouts share them."""

    def _atom(self, term: Term, order: Order, negated: bool = False) -> str:
        if (key := (id(term), order, negated)) not in self._atoms:
            self._atoms[key] = term, self._choice(term, order, negated)
        return self._atoms[key][1]

    def _choice(self, term: Term, order: Order, negated: bool) -> str:
        texts = [super()._atom(term, order, negated)]
        if isinstance(term, App) and all(map(self._words.plain, term.args)):
            for wording in _wordings(self._words.lexicon, self._voice.language)(term.concept):
                self._chosen = wording
                if order != "inverted" or self._inverts(term):
                    texts.append(super()._atom(term, order, negated))
            self._chosen = None
        return one_of(texts)

    def _wording(self, term: Term, negated: bool) -> str | None:
        return self._chosen or super()._wording(term, negated)


@lru_cache(maxsize=48)
def _wordings(lexicon: Lexicon, language: Language) -> Callable[[str], list[str]]:
    """Those of a concept that no other concept has, and that begin with one subject."""
    owners = Counter(wording for each in lexicon.concepts.values() for wording in each.wordings(language))

    @cache
    def of(concept: str) -> list[str]:
        wordings = lexicon.concepts[concept].wordings(language) if concept in lexicon.concepts else ()
        return [each for each in wordings if owners[each] == 1 and _ONE_SUBJECT.match(each)][:_MOST_WORDINGS]

    return of
