"""A definition without its typography. Offsets stay as they are."""

import re

from formalist.prose.definitions.spotting import LABEL, emphasized
from formalist.prose.syntax.asides import without_asides

_CASES = re.compile(
    r"""(?P<open>\\begin\{[dr]?cases\*?\}|\\left\s*\\\{\s*\\begin\{array\}\{\w+\})
    (?P<rows>.*?)(?P<close>(?:\\\\\s*)?(?:\\end\{[dr]?cases\*?\}|\\end\{array\}\s*\\right\s*\.))""",
    re.VERBOSE | re.DOTALL,
)
_NEXT_SENTENCE = re.compile(r"\s*(?:\$\$|\\\])\s+[A-Z][a-z]* [a-z$]")
_TEXT = re.compile(r"\\(?:text|textrm|mbox)\s*\{[^{}]*\}")
_BREAK = re.compile(r"[,;]?\s*(?:\\\\(?:\[\w+\])?|&)|[,;](?=\s*\}\s*\\\\)")
_ITEM = re.compile(r"(?:(?<=[:;,.] )|(?<=\band )|(?<=\bif ))\((?:[ivx]{1,4}|[a-f]|[A-Z]?\d)\)(?= )")
_REMARK = re.compile(
    r"""(?<=\s)\((?i:so|thus|hence|e\.g|i\.e|that\ is|equivalently|or\ equivalently|in\ other\ words
    |possibly|including|(?:an\ |the\ )?empty\ (?:product|sum)
    |for\ (?:example|instance)|see|think|read|pronounced|from\ the|named\ after|abbreviated)
    \b(?:[^()]|\([^()]*\))*\)
    |(?<=\s)\((?:(?:[A-Z]\.){2,}|its\ [a-z]+s)\)""",
    re.VERBOSE,
)
_BY_DEFINITION = re.compile(r":(?=\s*(?:\\iff|\\Leftrightarrow|\\Longleftrightarrow|[⇔⟺]))")


def flattened(passage: str) -> str:
    """A display of cases becomes "x, if x ≥ 0; -x, otherwise"."""
    label = LABEL.match(passage)
    letters = list(_blank(label[0]) + passage[label.end() :] if label else passage)
    for found in emphasized(passage):
        for mark in ("open", "close"):
            letters[found.start(mark) : found.end(mark)] = _blank(found[mark])
        if passage[: found.start("open")].endswith("-"):
            letters[found.start("open") - 1] = " "
    text = _TEXT.sub(lambda words: words[0].replace("$", " "), "".join(letters))
    text = _REMARK.sub(lambda words: _blank(words[0]), _ITEM.sub(lambda mark: _blank(mark[0]), text))
    return without_asides(_BY_DEFINITION.sub(" ", _CASES.sub(_listed, text)))


def _listed(cases: re.Match[str]) -> str:
    def mark(found: re.Match[str]) -> str:
        return ("," if "&" in found[0] else ";" if "\\" in found[0] else "").ljust(len(found[0]))

    stop = "." * bool(_NEXT_SENTENCE.match(cases.string, cases.end()) and "." not in cases["rows"][-4:])
    return _blank(cases["open"]) + _BREAK.sub(mark, cases["rows"]) + stop.ljust(len(cases["close"]))


def _blank(text: str) -> str:
    return " " * len(text)
