"""Reading prose as a statement. Every word is read, or the ones that are not are marked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from formalist.lexicon.concepts import Language, Lexicon
from formalist.prose.elaboration.conventions import conventions
from formalist.prose.elaboration.domains import refuse_outside_domain
from formalist.prose.elaboration.statements import elaborate
from formalist.prose.elaboration.unknowns import refuse_new_operation, refuse_unknown_functions
from formalist.prose.languages.language import (
    grammar,
    language_of,
    with_decimal_points,
)
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.omissions import sole_modulus
from formalist.prose.meaning.questions import with_extremes
from formalist.prose.meaning.scope import conjunction
from formalist.prose.meaning.text import interpret, is_sound, outcomes, proposition
from formalist.prose.meaning.values import Sentence
from formalist.prose.passage import sentences_of, span_of
from formalist.prose.readings import Reading, Unreadable
from formalist.prose.standing import Standing, bearing_on
from formalist.prose.syntax.answers import with_answer_joined
from formalist.prose.syntax.asides import without_asides
from formalist.prose.syntax.chart import MOST_PARSES, Chart, Grammar
from formalist.prose.syntax.relation_signs import with_relation_letter
from formalist.prose.syntax.terminals import Token
from formalist.prose.understood import introducing, refuse_rivals, unmentioned
from formalist.statement.source import Span
from formalist.statement.terms import App, Term, Var, app, children, concept_of, free_names, subterms
from formalist.statement.tree import Variable

LONGEST_PROSE = 10_000
_MOST_SENTENCES = 100
_MOST_READINGS = 8
_ENGLISH: Language = "en"
_DEFINITION = frozenset(["definition", "définition", "def"])


@dataclass(frozen=True, slots=True)
class _Partial:
    """One reading of the sentences so far."""

    sentences: tuple[Sentence, ...]
    discourse: Discourse


def read(
    prose: str,
    lexicon: Lexicon,
    variables: Sequence[Variable] = (),
    language: Language | None = None,
    standing: Sequence[Standing] = (),
) -> list[Reading]:
    """Every reading, or `Unreadable`. `variables` are those that the file has in scope.

    By default the words tell the language.
    """
    # A proof may follow the statement, and does not count. The search for it takes more than linear time.
    text = prose if len(prose.strip()) > 2 * LONGEST_PROSE else without_asides(with_answer_joined(prose))
    whole = Span(len(text) - len(text.lstrip()), len(text.rstrip()))
    if whole.end - whole.start > LONGEST_PROSE:
        raise Unreadable(f"this is longer than the limit of {LONGEST_PROSE:,} characters", whole)
    problems = []
    # A few English words can look foreign.
    for tried in [language] if language else dict.fromkeys([language_of(text, lexicon), _ENGLISH]):
        try:
            return _read(with_decimal_points(text, tried), lexicon, variables, tried, standing)
        except Unreadable as problem:
            problems.append(problem)
        except RecursionError:
            raise Unreadable("this is nested too deeply to read", whole) from None
    if (lettered := with_relation_letter(text, lexicon)) != text:
        with suppress(Unreadable, RecursionError):
            return _read(lettered, lexicon, variables, _ENGLISH, standing)
    raise problems[0]


def _read(
    text: str,
    lexicon: Lexicon,
    variables: Sequence[Variable],
    language: Language,
    standing: Sequence[Standing],
    functions: frozenset[str] = frozenset(),
) -> list[Reading]:
    rules = grammar(language, lexicon)
    in_scope = {variable.name: -1 for variable in variables}
    partials = [_Partial((), Discourse(lexicon, in_scope))]
    unread: list[tuple[Sequence[Token], Unreadable]] = []
    sentences = sentences_of(text, rules, lexicon, variables, language, functions)
    if len(sentences) > _MOST_SENTENCES:
        raise Unreadable(f"this is longer than the limit of {_MOST_SENTENCES} sentences", Span(0, len(text)))
    for tokens in sentences:
        try:
            partials = _continued(partials, tokens, rules, text)
        except Unreadable as problem:
            unread.append((tokens, problem))
            for partial in partials:
                partial.discourse.mentions.clear()  # A later "it" may mean something in this sentence.
    if len(unread) == len(sentences) or not all(_is_commentary(t, partials[0], rules) for t, _ in unread):
        problems = [problem for _, problem in unread] or [Unreadable("there is no statement here")]
        raise Unreadable(str(problems[0]), *(span for problem in problems for span in problem.spans))
    left_out = tuple(span_of(tokens) for tokens, _ in unread)
    readings: dict[object, Reading] = {}
    failures = [problem for _, problem in unread]
    for partial in partials:
        for term, _ in outcomes(partial.discourse, proposition, partial.sentences):
            refuse_unknown_functions(term, partial.discourse.presumed.intersection(free_names(term)))
            if not functions and (declared := _functions_taken_for_factors(term)):
                return _read(text, lexicon, variables, language, standing, declared)
            try:
                reading = _under(standing, with_extremes(partial.discourse, term), lexicon, variables)
                refuse_new_operation(reading.statement, text)
                refuse_outside_domain(reading.statement)
                reading = replace(reading, notes=(*reading.notes, *conventions(reading.statement, text)))
                in_any_order = (frozenset(reading.statement.context), reading.statement.claim)
                readings.setdefault(in_any_order, replace(reading, left_out=left_out))
            except Unreadable as problem:
                failures.append(problem)
    if not readings:
        raise failures[-1] if failures else Unreadable("this draws no conclusion", span_of(sentences[-1]))
    return list(readings.values())


def _under(
    standing: Sequence[Standing], term: Term, lexicon: Lexicon, variables: Sequence[Variable]
) -> Reading:
    understood = unmentioned(term, lexicon)
    bearing = list(bearing_on(app("all", term, *understood), standing))
    for each, conditions in bearing:
        if not conditions:
            raise Unreadable(
                f"this may rest on an earlier comment, which was not understood: “{each.sentence}”"
            )
        term = app("implies", conjunction(conditions), term)
    reading = elaborate(introducing(understood, term), lexicon, variables)
    refuse_rivals(reading.statement, understood)
    return replace(reading, notes=(*(f"rests on “{each.sentence}”" for each, _ in bearing), *reading.notes))


def _functions_taken_for_factors(term: Term) -> frozenset[str]:
    """Only the words "let u be a sequence" tell that `u(n + 1)` is no product."""
    functions, factors = set[str](), set[str]()
    for part in subterms(term):
        match part:
            case App("is_a", (Var(name), App("function"))):
                functions.add(name)
            case App("mul", operands):
                factors.update(name for operand in operands for name in free_names(operand))
    return frozenset(functions) if functions & factors else frozenset()


def _continued(
    partials: Sequence[_Partial], tokens: Sequence[Token], rules: Grammar, text: str
) -> list[_Partial]:
    """Extend each reading by the cheapest parses of a sentence that have a meaning."""
    chart = Chart(rules, tokens)
    parses = chart.parses("<sentence>")
    found: dict[tuple[Sentence, ...], _Partial] = {}
    for partial in partials:
        partial.discourse.sentence_start = tokens[0].span.start
        partial.discourse.modulus = sole_modulus(tokens)
        best = None
        for cost, tree in parses:
            if best is not None and cost > best:
                break
            for sentence, discourse in outcomes(partial.discourse, interpret, tree):
                if is_sound(sentence):
                    discourse.inequality = _final_inequality(sentence)
                    best, said = cost, (*partial.sentences, sentence)
                    found.setdefault(said, _Partial(said, discourse))
        if len(found) > _MOST_READINGS or (len(parses) == MOST_PARSES and best == parses[-1][0]):
            raise Unreadable("this sentence can be read in too many ways", span_of(tokens))
    if not found:
        raise diagnosis(tokens, chart.reached if not parses else 0, rules, text)
    return list(found.values())


def _final_inequality(sentence: Sentence) -> Term | None:
    term = sentence.conclusion.term if sentence.conclusion else None
    term = children(term)[1] if term and concept_of(term) == "implies" else term
    return term if term and concept_of(term) in ("le", "ge") else None


def diagnosis(tokens: Sequence[Token], reached: int, rules: Grammar, text: str) -> Unreadable:
    unknown = [token for token in tokens if token.term is None and token.keys.isdisjoint(rules.words)]
    if unknown:
        spans = [
            span for token in unknown for span in (token.problem.spans if token.problem else [token.span])
        ]
        words = dict.fromkeys(f"“{token.span.of(text)}”" for token in unknown if not token.problem)
        return Unreadable(
            f"could not read {', '.join(words)}" if words else str(unknown[0].problem), *dict.fromkeys(spans)
        )
    rest = span_of(tokens[min(reached, len(tokens) - 1) :])
    return Unreadable(f"could not read “{' '.join(rest.of(text).split())}”", rest)


def _is_commentary(tokens: Sequence[Token], partial: _Partial, rules: Grammar) -> bool:
    """A sentence that assumes something, or speaks of the claim's variables, cannot be left out."""
    names = {
        name for token in tokens if token.term and "a" not in token.keys for name in free_names(token.term)
    }
    is_formula = all(token.term or token.problem for token in tokens)
    return (
        not is_formula
        and _DEFINITION.isdisjoint(tokens[0].keys)
        and not any("show" in a.keys and "that" in b.keys for a, b in pairwise(tokens))
        and tokens[0].keys.isdisjoint(rules.first("<assumption>"))
        and names.isdisjoint(partial.discourse.first_use)
    )
