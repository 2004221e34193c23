"""The part of speech of an English wording, told from its shape, and its inflections."""

import re
from collections.abc import Iterator

from formalist.lexicon.concepts import Concept
from formalist.prose.languages.language import Entry

_IRREGULAR = {"radius": "radii", "matrix": "matrices", "vertex": "vertices", "modulus": "moduli"}
_IRREGULAR |= {"maximum": "maxima", "minimum": "minima", "series": "series", "basis": "bases"}
_WORDS = r"[^#]+"


def entries(wording: str, concept: Concept) -> Iterator[Entry]:
    if concept.gives == "type" and (found := re.fullmatch(rf"an? ({_WORDS})", wording)):
        length = "compound" if " " in found[1] else "simple"
        yield Entry(f"<{length} sort>", found[1], "type")
        yield Entry(f"<{length} sorts>", plural(found[1]), "type")
    elif concept.gives != "prop":
        yield from _values(wording)
    elif found := re.fullmatch(r"#1 and #2 (are )?(.+)", wording):
        adjective = "<mutual complement>" if "#" in found[2] or " of " in found[2] else "<mutual adjective>"
        yield Entry(adjective if found[1] else "<mutual verb>", found[2], "mutual")
    elif found := re.fullmatch(r"#(\d) is (.+)", wording):
        yield from _complements(found[2], int(found[1]))
    elif found := re.fullmatch(r"#(\d) (\w+s)\b(.*)", wording):
        stem = (
            "have"
            if found[2] == "has"
            else re.sub(r"ies$", "y", re.sub(r"(?<=[sxh])es$|(?<!ie)s$", "", found[2]))
        )
        gerund = re.sub(r"ie$", "y", stem).removesuffix("e") + "ing"
        for category, form in (("<verb>", found[2]), ("<verb>", stem), ("<participle>", gerund)):
            yield Entry(category, form + found[3], "predicate", int(found[1]))
    else:
        yield Entry("<fact>", wording, "fact")


def _values(wording: str) -> Iterator[Entry]:
    if found := re.fullmatch(rf"the #1-th (of the )?({_WORDS})", wording):
        yield Entry("<terms>" if found[1] else "<term noun>", found[2], "concept")
    elif found := re.fullmatch(rf"the ({_WORDS}) of #1", wording):
        yield Entry("<function>", found[1], "concept")
        yield Entry("<functions>", plural(found[1]), "concept")
    elif found := re.fullmatch(rf"the ({_WORDS}) (?:of|between) #1 and #2", wording):
        yield Entry("<operation>", found[1], "concept")
    elif not wording.startswith("#"):
        yield Entry("<worded value>", wording, "value")


def _complements(words: str, subject: int) -> Iterator[Entry]:
    if subject == 1 and (found := re.fullmatch(rf"an? ({_WORDS}) of #2", words)):
        yield Entry("<relation word>", found[1], "word")
        yield Entry("<relation word>", plural(found[1]), "plural word")
    elif found := re.fullmatch(r"an? (.+)", words):
        noun = "<compound noun>" if " " in found[1] else "<worded noun>"
        yield Entry(noun, found[1], "predicate", subject)
        yield Entry(noun, plural(found[1]), "plural predicate", subject)
    elif words.startswith("the "):
        yield Entry("<worded role>", words, "predicate", subject)
    else:
        yield Entry(
            "<worded complement>" if "#" in words else "<worded adjective>", words, "predicate", subject
        )


def plural(noun: str) -> str:
    """Inflects the head, which comes before any preposition."""
    head, *tail = re.split(r"(?= (?:of|to|for|on|in|with|modulo|#\d)\b)", noun, maxsplit=1)
    *before, last = head.split(" ")
    regular = re.sub(r"(?<=[^aeiou])y$", "ie", last) + ("es" if re.search(r"(s|x|ch|sh)$", last) else "s")
    return " ".join([*before, _IRREGULAR.get(last, regular)]) + "".join(tail)
