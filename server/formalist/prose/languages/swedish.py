"""The part of speech of a Swedish wording, told from its shape, and its inflections.

A wording's adjective is in the common gender, or in the plural after "#1 och #2".
"""

import re
from collections.abc import Iterator

from formalist.lexicon.concepts import Concept
from formalist.prose.languages.wordings import WORDS, Entry, glossary, spellings

GLOSSARY = glossary(
    """and och; or eller; but men; not inte; either antingen; neither varken; nor eller; both både; plus plus;
    minus minus; modulo modulo; zero noll; two två; three tre; four fyra; five fem; six sex; seven sju;
    eight åtta; nine nio; ten tio; eleven elva; twelve tolv"""
)
SPELLING = spellings(
    """en: ett; någon: något några; ingen: inget inga; sådan: sådant sådana; unik: unikt;
    vilken: vilket vilka"""
)
LETTER_WORDS = "i"

_OF = "(?:av|till|i|för|ur)"
_COMPLEMENT = re.compile(r"(?:^| )(?:(?:av|till|i|för|med|än|på|från|mellan|mot|modulo|överallt)\b|#)")
_ADVERBS = frozenset(
    ["strikt", "strängt", "uppåt", "nedåt", "relativt", "rent", "högst", "minst", "uppräkneligt"]
)
_NEUTER = [
    ("(?<=e)n$", "t"),
    ("(?<=ät)$", "t"),
    ("(?<=[^ ]a)d$", "t"),
    ("(?<=[eiouyåäö])d$", "tt"),
    ("d$", "t"),
    ("(?<![aet])$", "t"),
]
_PLURAL = [("en$", "na"), ("(?<=[^ ]ad)$", "e"), ("(?<=^tom)$", "ma"), ("(?<![ae])$", "a")]
_NOUN_PLURAL = [
    ("rot$", "rötter"),
    ("are$", "are"),
    ("a$", "or"),
    ("el$", "ler"),
    ("(?<=ing)$", "ar"),
    ("$", "er"),
]


def entries(wording: str, concept: Concept) -> Iterator[Entry]:
    if concept.gives == "type" and (found := re.fullmatch(rf"(?:en|ett) ({WORDS})", wording)):
        several = plural(wording)
        length = "compound" if " " in found[1] else "simple"
        yield Entry(f"<{length} sort>", found[1], "type")
        yield Entry("<unchanged sorts>" if several == found[1] else f"<{length} sorts>", several, "type")
    elif concept.gives != "prop":
        yield from _values(wording)
    elif found := re.fullmatch(r"#1 och #2 (är )?(.+)", wording):
        adjective = "<mutual complement>" if "#" in found[2] else "<mutual adjective>"
        yield Entry(adjective if found[1] else "<mutual verb>", found[2], "mutual")
        if not found[1]:
            verb, _, rest = found[2].partition(" ")
            yield Entry("<inverted fact>", f"{verb} #1 och #2 {rest}", "fact")
    elif found := re.fullmatch(r"#(\d) är (.+)", wording):
        yield from _complements(found[2], int(found[1]))
    elif found := re.fullmatch(r"#(\d) (\w+)( .*|)", wording):
        yield Entry("<verb>", found[2] + found[3], "predicate", int(found[1]))
        yield Entry("<denied verb>", f"{found[2]} inte{found[3]}", "predicate", int(found[1]))
        yield Entry("<inverted fact>", f"{found[2]} #{found[1]}{found[3]}", "fact")
    else:
        yield Entry("<fact>", wording, "fact")


def _values(wording: str) -> Iterator[Entry]:
    if found := re.fullmatch(rf"({WORDS}) {_OF} #1", wording):
        yield from (Entry("<function>", form, "concept") for form in {found[1], _indefinite(found[1])})
        yield Entry("<functions>", plural(f"en {_indefinite(found[1])}") + "na", "concept")
    elif found := re.fullmatch(rf"({WORDS}) (?:av|till|mellan) #1 och #2", wording):
        yield from (Entry("<operation>", form, "concept") for form in {found[1], _indefinite(found[1])})
    elif not wording.startswith("#"):
        yield Entry("<worded value>", wording, "value")


def _complements(words: str, subject: int) -> Iterator[Entry]:
    if subject == 1 and (found := re.fullmatch(rf"((?:en|ett) ({WORDS})) {_OF} #2", words)):
        yield Entry("<relation word>", found[2], "word")
        yield Entry("<relation word>", plural(found[1]), "plural word")
    elif found := re.fullmatch(r"(?:en|ett) (.+)", words):
        yield Entry("<worded noun>", found[1], "predicate", subject)
        yield Entry("<worded noun>", plural(words), "plural predicate", subject)
    elif words.startswith(("den ", "det ")):
        yield Entry("<worded role>", words, "predicate", subject)
    else:
        category = "<worded complement>" if "#" in words else "<worded adjective>"
        forms = {words, agreeing(words, True, False), agreeing(words, False, True)}
        yield from (Entry(category, form, "predicate", subject) for form in forms)


def is_neuter(noun: str) -> bool:
    """Of a noun phrase with an article, or in the definite form."""
    first = noun.partition(" ")[0]
    return first == "ett" or first.endswith("et")


def agreeing(adjective: str, neuter: bool, several: bool) -> str:
    words, rest = _head(adjective)
    endings = _PLURAL if several else _NEUTER if neuter else []
    return " ".join(word if word in _ADVERBS else _ended(word, endings) for word in words) + rest


def plural(noun: str) -> str:
    """From "ett reellt tal", "reella tal"."""
    (article, *adjectives, head), rest = _head(noun)
    neuter = article == "ett"
    common = (re.sub(r"(?<![nt])t$", "", word) if neuter else word for word in adjectives)
    head = head + "n" * head.endswith("e") if neuter else _ended(head, _NOUN_PLURAL)
    return " ".join([*(agreeing(word, False, True) for word in common), head]) + rest


def _indefinite(definite: str) -> str:
    """The form after "dess" or "vars": "summa" from "summan"."""
    return re.sub(r"^de[nt] |(?<=a)n$|(?<=are)n$|e[nt]$", "", definite)


def _head(words: str) -> tuple[list[str], str]:
    """The words that agree, and the rest from the first preposition on."""
    end = found.start() if (found := _COMPLEMENT.search(words)) else len(words)
    return words[:end].split(), words[end:]


def _ended(word: str, endings: list[tuple[str, str]]) -> str:
    return next((re.sub(old, new, word, count=1) for old, new in endings if re.search(old, word)), word)
