"""A language's grammar: its file of rules, and one rule for each wording of the lexicon."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from unicodedata import normalize

from formalist.lexicon.concepts import Concept, Language, Lexicon
from formalist.prose.formula.definitions import notation
from formalist.prose.languages import english, french, swedish
from formalist.prose.languages.wordings import Entry, Role, Wordings
from formalist.prose.meaning import anaphora, nouns, omissions, phrases, predicates, text
from formalist.prose.meaning.values import Phrase
from formalist.prose.syntax.chart import Grammar
from formalist.prose.syntax.rules import Action, State, Step, load
from formalist.statement.terms import App

_NAMES: dict[Language, str] = {"en": "english", "fr": "french", "sv": "swedish"}
_WORDINGS: dict[Language, Wordings] = {"en": english, "fr": french, "sv": swedish}
_ATTRIBUTIVE = ("<worded adjective>", "<worded noun>", "<compound noun>")
_PREFERRED = ("<relation word>", "<verb>", "<worded adjective>")
_FORMULA = re.compile(r"\$[^$]*\$|`[^`]*`|\\\w+")
_NOT_WORDS = re.compile(r"^#.*|=>.*|@.*|<[\w ]+>", re.MULTILINE)
_DECIMAL = re.compile(r"(?<![\d.,])(\d+)(,|\{,\})(\d+)(?!,?\d)")
_WORD = re.compile(r"[^\W\d_]{2,}")


@lru_cache(maxsize=16)
def grammar(language: Language, lexicon: Lexicon) -> Grammar:
    added: dict[str, State] = {}
    seen: set[tuple[str, str, str]] = set()
    # Where a built-in wording has two meanings and the project defines it for numbers, that settles it.
    # So does a project's predicate that takes a built-in wording and none of its synonyms.
    settled = {
        wording: root(name, lexicon)
        for name, concept in lexicon.concepts.items()
        if concept.constant
        if set(concept.takes) <= {"nat", "int", "rat", "real"}
        or (concept.gives == "prop" and not concept.overloads)
        for wording in concept.wordings(language)
    }
    for name, concept in lexicon.concepts.items():
        own = root(name, lexicon)
        kept = (
            each for each in concept.wordings(language) if concept.constant or settled.get(each, own) == own
        )
        for entry, steps in (rule for wording in kept for rule in _entries(language, wording, concept)):
            # Types choose between a concept and what overloads it, so one rule serves both.
            if steps and (key := (entry.category, entry.words, own)) not in seen:
                seen.add(key)
                # A project's "prime factor" is one noun, also where "prime" is an adjective.
                is_compound = entry.category in _PREFERRED and steps[1:] and not any(n for _, n in steps)
                cost = -bool(concept.constant and (is_compound or entry.modulus)) + 2 * bool(entry.function)
                added.setdefault(entry.category, State()).add(steps, _action(name, entry), cost)
    return Grammar({**_rules(language), **added})


@lru_cache(maxsize=16_384)
def _entries(language: Language, wording: str, concept: Concept) -> list[tuple[Entry, tuple[Step, ...]]]:
    return [(entry, _steps(entry, language)) for entry in _WORDINGS[language].entries(wording, concept)]


def root(name: str, lexicon: Lexicon) -> str:
    overloaded = lexicon.concepts[name].overloads
    return root(overloaded, lexicon) if overloaded else name


@cache
def _rules(language: Language) -> Mapping[str, State]:
    rules = load(_source(language), text.actions())
    if language != "en":
        for category, lent in _rules("en").items():
            _borrow(lent, rules.setdefault(category, State()), _WORDINGS[language].GLOSSARY)
    return rules


def _borrow(lent: State, own: State, words: Mapping[str, str]) -> bool:
    """Add the English rules that have only signs and these words. Tells whether there were any."""
    own.rules += lent.rules
    for theirs, ours in ((lent.words, own.words), (lent.categories, own.categories)):
        for step, following in theirs.items():
            if step in words or not step[0].isalpha():
                branch = ours.get(words.get(step, step)) or State()
                if _borrow(following, branch, words):
                    ours[words.get(step, step)] = branch
    return bool(own.rules or own.words or own.categories)


def _source(language: Language) -> str:
    files = sorted(Path(__file__).parent.glob(f"{_NAMES[language]}*.grammar"))
    return "\n".join(file.read_text("utf-8") for file in files)


def spelling(language: Language) -> Mapping[str, tuple[str, ...]]:
    return _WORDINGS[language].SPELLING


def letter_words(language: Language) -> str:
    return _WORDINGS[language].LETTER_WORDS


def with_decimal_points(prose: str, language: Language) -> str:
    """French and Swedish write 0,5. Inside brackets, that stays two numbers. Offsets are kept."""

    def pointed(number: re.Match[str]) -> str:
        before = prose[: number.start()]
        listed = number[2] == "," and sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
        return number[0] if listed else f"{number[1]}.{number[3]}".ljust(len(number[0]))

    return prose if language == "en" else _DECIMAL.sub(pointed, prose)


def language_of(prose: str, lexicon: Lexicon) -> Language:
    """The one that knows most of the words, and English in a tie. No grammar is built for this."""
    words = _WORD.findall(normalize("NFC", _FORMULA.sub(" ", prose)).lower())
    return max(_NAMES, key=lambda language: sum(word in _known(language, lexicon) for word in words))


@lru_cache(maxsize=48)
def _known(language: Language, lexicon: Lexicon) -> frozenset[str]:
    wordings = (wording for concept in lexicon.concepts.values() for wording in concept.wordings(language))
    return (
        _function_words(language)
        .union(_WORD.findall(" ".join(wordings).lower()))
        .difference(notation(lexicon))
    )


@cache
def _function_words(language: Language) -> frozenset[str]:
    borrowed = _WORDINGS[language].GLOSSARY.values()
    return frozenset([*_WORD.findall(_NOT_WORDS.sub("", _source(language))), *spelling(language), *borrowed])


def _steps(entry: Entry, language: Language) -> tuple[Step, ...]:
    slot = "<one>" if entry.role in ("value", "possessed", "fact") else "<object>"
    pieces = re.findall(r"#\d|\w+'?|,", entry.words.lower().replace("non-", "non"))
    words = (word for piece in pieces for word in spelling(language).get(piece, [piece]))
    steps = [(slot, int(word[1])) if word.startswith("#") else (word, 0) for word in words]
    if steps and entry.category in _ATTRIBUTIVE and steps[0][1]:
        # The k of "k-smooth" is no noun phrase, which could itself begin with this word.
        steps[0] = ("<prefixed value>", steps[0][1])
    return tuple(steps)


@lru_cache(maxsize=16_384)
def _action(concept: str, entry: Entry) -> Action:
    actions: dict[Role, Action] = {
        "predicate": lambda here, slots: predicates.lexical(here, concept, slots, entry.subject),
        "plural predicate": lambda here, slots: replace(actions["predicate"](here, slots), plural=True),
        "mutual": lambda here, slots: predicates.mutual(here, concept, slots),
        "plural mutual": lambda here, slots: replace(actions["mutual"](here, slots), plural=True),
        "joint": lambda here, slots: predicates.joint(here, concept, slots),
        "triple": lambda here, slots: nouns.triple_of(predicates.joint(here, concept, slots), False),
        "triples": lambda here, slots: nouns.triple_of(predicates.joint(here, concept, slots), True),
        "owned": lambda here, slots: predicates.lexical(
            here, concept, {**slots, 2: Phrase((predicates.OWNER,))}
        ),
        "modular": lambda here, slots: predicates.lexical(here, concept, {2: Phrase((predicates.MODULUS,))}),
        "of both": lambda here, slots: predicates.lexical(
            here, concept, {2: anaphora.one_of_two(here, False), 3: anaphora.one_of_two(here, True)}
        ),
        "word": lambda here, slots: (concept, False),
        "plural word": lambda here, slots: (concept, True),
        "concept": lambda here, slots: concept,
        "type": lambda here, slots: App(concept),
        "value": lambda here, slots: phrases.composed(here, concept, slots),
        "possessed": lambda here, slots: phrases.composed(
            here, concept, {**slots, entry.subject: anaphora.possessor(here)}
        ),
        "fact": lambda here, slots: predicates.filled(here, concept, slots, {}),
    }
    action = actions[entry.role]
    if entry.modulus:
        return lambda here, slots: action(here, {**slots, entry.modulus: omissions.understood_modulus(here)})
    if entry.function:
        return lambda here, slots: action(
            here, {**slots, entry.function: omissions.understood_function(here)}
        )
    return action
