"""The part of speech of an English wording, told from its shape, and its inflections."""

import re
from collections.abc import Iterator
from dataclasses import replace

from formalist.lexicon.concepts import Concept
from formalist.prose.languages.wordings import WORDS, Entry, Nouns

GLOSSARY: dict[str, str] = {}
SPELLING: dict[str, tuple[str, ...]] = {}
LETTER_WORDS = "aA"

_IRREGULAR = {"radius": "radii", "matrix": "matrices", "vertex": "vertices", "modulus": "moduli"}
_IRREGULAR |= {f"{stem}um": f"{stem}a" for stem in ("maxim", "minim", "suprem", "infim", "extrem", "spectr")}
_IRREGULAR |= {"series": "series"}


def plural(noun: str) -> str:
    """Inflects the head, which comes before any preposition."""
    head, *tail = re.split(r"(?= (?:of|to|for|on|in|with|modulo|mod|#\d)\b)", noun, maxsplit=1)
    *before, last = head.split(" ")
    if re.search("[sx]is$", last):
        return " ".join([*before, last.removesuffix("is") + "es"]) + "".join(tail)
    regular = re.sub(r"(?<=[^aeiou])y$", "ie", last) + ("es" if re.search(r"(s|x|ch|sh)$", last) else "s")
    return " ".join([*before, _IRREGULAR.get(last, regular)]) + "".join(tail)


_NOUNS = Nouns(
    indefinite="an? (.+)",
    function=f"the ({WORDS}) of #1",
    operation=f"the ({WORDS}) (?:of|between) #1 and #2",
    relation=f"an? ({WORDS}) of #2",
    plural=plural,
)


def entries(wording: str, concept: Concept) -> Iterator[Entry]:
    for entry in _entries(wording, concept):
        yield entry
        found = re.fullmatch(r"(.+) modulo #(\d)", entry.words)
        if found and (concept.constant or found[1].startswith("congruent")):
            yield replace(entry, words=found[1], modulus=int(found[2]))
        found = re.fullmatch(r"(.+) (?:under|for) #(\d)", entry.words)
        if found and concept.constant and concept.takes[int(found[2]) - 1].startswith("function"):
            yield replace(entry, words=found[1], function=int(found[2]))


def _entries(wording: str, concept: Concept) -> Iterator[Entry]:
    if found := re.fullmatch(rf"\(#1, #2\) is an? ({WORDS}) (?:of|for) #3", wording):
        yield Entry("<relation word>", found[1], "word")
        yield Entry("<relation word>", plural(found[1]), "plural word")
    wording = re.sub(r"\((#\d)(?:, #\d)+\)", r"\1", wording)
    if concept.gives == "type" and (sorts := _NOUNS.sorts(wording)):
        yield from sorts
    elif concept.gives != "prop":
        yield from _values(wording)
        yield from _titles(wording) if concept.constant or concept.gives.startswith("function") else ()
    elif found := re.fullmatch(r"#1, #2 and #3 (are )?(.+)", wording):
        is_adjective = found[1] and not re.match("an? ", found[2])
        category = "<mutual adjective>" if is_adjective else "<mutual complement>"
        yield Entry(category if found[1] else "<mutual verb>", found[2], "joint")
        yield from (
            [] if found[1] else [Entry("<mutual verb>", re.sub(r"\b ", "s ", found[2], count=1), "joint")]
        )
        if (noun := re.fullmatch(rf"form an? ({WORDS})", found[2])) and not noun[1].endswith("triple"):
            yield from (
                Entry("<worded noun>", noun[1], "triple"),
                Entry("<worded noun>", plural(noun[1]), "triples"),
            )
    elif found := re.fullmatch(r"#1 and #2 (are )?(.+)", wording):
        adjective = "<mutual complement>" if "#" in found[2] or " of " in found[2] else "<mutual adjective>"
        yield Entry(adjective if found[1] else "<mutual verb>", found[2], "mutual")
        if concept.constant and found[1] and re.match(r"[\w-]+[^su]s(?: mod|$)", found[2]):
            yield Entry("<worded noun>", found[2], "plural mutual")
    elif found := re.fullmatch(r"#(\d) is (.+)", wording):
        yield from _complements(found[2], int(found[1]))
        if modular := re.fullmatch(rf"#1 is (an? )?({WORDS}) modulo #2", wording):
            yield Entry("<modular noun>" if modular[1] else "<modular adjective>", modular[2], "modular")
            yield from [Entry("<modular nouns>", plural(modular[2]), "modular")] * bool(modular[1])
    elif found := re.fullmatch(r"(#\d) (\w+ly) (\w+s\b.*)", wording):
        verbs = (each for each in _entries(f"{found[1]} {found[3]}", concept) if each.role == "predicate")
        yield from (replace(each, words=f"{found[2]} {each.words}") for each in verbs)
    elif found := re.fullmatch(r"#(\d) (\w+s)\b(.*)", wording):
        stem = _stem(found[2])
        gerund = re.sub(r"(?<![eo])e$", "", re.sub(r"ie$", "y", stem)) + "ing"
        for category, form in (("<verb>", found[2]), ("<verb>", stem), ("<participle>", gerund)):
            yield Entry(category, form + found[3], "predicate", int(found[1]))
            if found[1] == "1" and found[3].endswith(" between #2 and #3"):
                yield Entry(category, form + found[3].replace("#2 and #3", "them"), "of both")
        if (found[1], found[3]) == ("1", " #2"):
            yield from (Entry("<transitive verb>", form, "concept") for form in (found[2], stem))
        if found[1] == "1" and concept.constant and (last := re.fullmatch(r"([^#]*) (\w+) #2", found[3])):
            yield from (
                Entry(f"<verb before {last[2]}>", form + last[1], "concept") for form in (found[2], stem)
            )
        if (found[1], found[2]) == ("1", "has") and concept.constant:
            yield from (Entry("<worded complement>", word + found[3], "predicate") for word in ("with", "of"))
        if (found[1], found[2]) == ("1", "has") and (owned := re.fullmatch(rf" ({WORDS}) #2", found[3])):
            yield Entry("<attribute>", owned[1], "concept")
    else:
        yield Entry("<fact>", wording, "fact")


def _values(wording: str) -> Iterator[Entry]:
    if found := re.fullmatch(rf"the #1-th (of the )?({WORDS})", wording):
        yield Entry("<terms>" if found[1] else "<term noun>", found[2], "concept")
    else:
        yield from _NOUNS.values(wording)
    if found := re.fullmatch(rf"the ({WORDS}) of #([12])( (?!and ){WORDS} #[12])", wording):
        for its in ("its", "its own"):
            yield Entry("<worded value>", f"{its} {found[1]}{found[3]}", "possessed", int(found[2]))
    elif found := re.fullmatch(rf"the (#[12][ -]{WORDS}) of #([12])", wording):
        yield Entry("<worded value>", f"its {found[1]}", "possessed", int(found[2]))


def _titles(wording: str) -> Iterator[Entry]:
    """What may stand before the notation: "the residue class [a]", or just "the class [a]"."""
    if found := re.match(
        r"the (?:#\d(?:-th)? )?([^#]+?)(?= (?:of|at|on|between|for|with|#\d)\b| #|$)", wording
    ):
        for noun in dict.fromkeys([found[1], found[1].rpartition(" ")[2]]):
            yield from (Entry("<title>", form, "concept") for form in (noun, plural(noun)))


def _complements(words: str, subject: int) -> Iterator[Entry]:
    if nouns := _NOUNS.complements(words, subject, compound="<compound noun>"):
        yield from nouns
        if subject == 1 and (
            found := re.fullmatch(rf"an? ({WORDS}) of #2( (?:mod|modulo|under|for) #3)", words)
        ):
            yield Entry("<worded noun>", found[1] + found[2], "owned")
    elif re.fullmatch(rf"#\d {WORDS}", words):
        yield Entry("<worded adjective>", words, "predicate", subject)
    elif words.startswith("the "):
        yield Entry("<worded role>", words, "predicate", subject)
    else:
        yield Entry(
            "<worded complement>" if "#" in words else "<worded adjective>", words, "predicate", subject
        )


def _stem(verb: str) -> str:
    """From the third person: "lie" from "lies", but "satisfy" from "satisfies"."""
    if verb == "has":
        return "have"
    return re.sub(r"(?<=\w\w)ie$", "y", re.sub(r"(ss|[cs]h|x|o)e$", r"\1", verb.removesuffix("s")))
