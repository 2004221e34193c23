"""The part of speech of a French wording, told from its shape, and its inflections.

A wording is in the masculine singular, or in the masculine plural after "#1 et #2".
"""

import re
from collections.abc import Callable, Iterator
from itertools import product

from formalist.lexicon.concepts import Concept
from formalist.prose.languages.wordings import WORDS, Entry, Nouns, glossary, spellings

GLOSSARY = glossary(
    """and et; or ou; but mais; neither ni; nor ni; plus plus; minus moins; modulo modulo; finset finset;
    finsets finsets; zero zéro; two deux; three trois; four quatre; five cinq; six six; seven sept;
    eight huit; nine neuf; ten dix; eleven onze; twelve douze"""
)
SPELLING = spellings(
    """le: la l'; de: d'; que: qu'; ne: n'; si: s'; lorsque: lorsqu'; de le: du; de les: des; à: à; à le: au;
    à les: aux; un: une; tout: toute; tous: toutes; tel: telle tels telles; quel: quelle quels quelles;
    aucun: aucune; chacun: chacune; certain: certaine; seul: seule; petit: petite; grand: grande; vrai: vraie;
    faux: fausse; vérifié: vérifiée; donné: donnée donnés données"""
)
LETTER_WORDS = "aA"

_THE = r"(?:le |la |l')"
_COMPLEMENT = re.compile(
    r"(?:^| )(?:(?:de|du|des|à|au|par|en|sur|dans|entre|avec|que|modulo|pour|sans)\b|d'|#)"
)
_INVARIABLE = re.compile(r"\w{4,}ment|non|ou|et|plus|partout")
_FEMININE = {"if": "ive", "el": "elle", "ul": "ulle", "er": "ère", "et": "ète", "eux": "euse", "en": "enne"}
_FEMININE_NOUN = re.compile(r"\w+(?:ion|ité|elle|ie|ure|[ae]nce|ente)|image|aire|arête|orbite")
_VERBS = {
    "a": ("ont", "ait", "ayant"),
    "vaut": ("valent", "vaille", "valant"),
    "admet": ("admettent", "admette", "admettant"),
}


def plural(words: str) -> str:
    return _inflected(
        words, lambda word: re.sub(r"(?<![sxz])$", "s", re.sub(r"(?:al|(?<=e)au)$", "aux", word))
    )


_NOUNS = Nouns(
    indefinite="une? (.+)",
    function=f"{_THE}({WORDS}) de #1",
    operation=f"{_THE}({WORDS}) (?:de|entre) #1 et (?:de )?#2",
    relation=f"une? ({WORDS}) de #2",
    plural=plural,
)


def entries(wording: str, concept: Concept) -> Iterator[Entry]:
    if concept.gives == "type" and (sorts := _NOUNS.sorts(wording)):
        yield from sorts
    elif concept.gives != "prop":
        yield from _NOUNS.values(wording)
    elif found := re.fullmatch(r"#1 et #2 sont (.+)", wording):
        category = "<mutual complement>" if "#" in found[1] else "<mutual adjective>"
        yield from (Entry(category, form, "mutual") for form in {found[1], feminine_plural(found[1])})
    elif found := re.fullmatch(r"#1 et #2 (.+)", wording):
        yield Entry("<mutual verb>", found[1], "mutual")
    elif found := re.fullmatch(r"#(\d) est (.+)", wording):
        yield from _complements(found[2], int(found[1]))
    elif found := re.fullmatch(r"#(\d) (\w+)( .*|)", wording):
        *finite, participle = _conjugated(found[2])
        for verb in {found[2], *finite}:
            yield Entry("<verb>", verb + found[3], "predicate", int(found[1]))
            yield Entry("<denied verb>", f"ne {verb} pas{found[3]}", "predicate", int(found[1]))
        yield Entry("<participle>", participle + found[3], "predicate", int(found[1]))
    else:
        yield Entry("<fact>", wording, "fact")


def _complements(words: str, subject: int) -> Iterator[Entry]:
    if nouns := _NOUNS.complements(words, subject):
        yield from nouns
    elif re.match(_THE, words):
        yield Entry("<worded role>", words, "predicate", subject)
    else:
        category = "<worded complement>" if "#" in words else "<worded adjective>"
        forms = {agreeing(words, *features) for features in product([False, True], repeat=2)}
        yield from (Entry(category, form, "predicate", subject) for form in forms)


def is_feminine(noun: str) -> bool:
    """Of a noun phrase with its article. After "l'", only the noun's ending tells."""
    first = noun.partition(" ")[0]
    return first in ("une", "la") or (first.startswith("l'") and bool(_FEMININE_NOUN.fullmatch(first[2:])))


def agreeing(adjective: str, feminine: bool, several: bool) -> str:
    words = _inflected(adjective, _feminine) if feminine else adjective
    return plural(words) if several else words


def feminine_plural(masculine: str) -> str:
    singular = _inflected(masculine, lambda word: re.sub("aux$", "al", word).removesuffix("s"))
    return agreeing(singular, True, True).replace("entre eux", "entre elles")


def _feminine(word: str) -> str:
    ending = next((ending for ending in _FEMININE if word.endswith(ending)), None)
    return word.removesuffix(ending) + _FEMININE[ending] if ending else word.removesuffix("e") + "e"


def _inflected(words: str, inflect: Callable[[str], str]) -> str:
    """Every word agrees, up to the first preposition."""
    end = found.start() if (found := _COMPLEMENT.search(words)) else len(words)
    head = (
        word if not word or _INVARIABLE.fullmatch(word) else inflect(word) for word in words[:end].split(" ")
    )
    return " ".join(head) + words[end:]


def _conjugated(verb: str) -> tuple[str, ...]:
    """The plural, the subjunctive and the participle."""
    if verb.endswith("tient"):
        return tuple(verb.removesuffix("ient") + ending for ending in ("iennent", "ienne", "enant"))
    stem = verb.removesuffix("e")
    return _VERBS.get(verb) or (stem + "ent", stem + "e", stem + ("eant" if stem.endswith("g") else "ant"))
