"""A passage is one definition, theorem, example or paragraph. Each format gives blocks, which join here."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from formalist.prose.syntax.asides import with_accents
from formalist.statement.source import FormalistError

Kind = Literal["definition", "claim", "example", "proof", "prose"]

_KINDS: dict[Kind, str] = {
    "definition": "definitions?|defn?|dfn|defin|notations?|définition",
    "claim": "theorem|lemma|proposition|corollary|conjecture|sublemma|claim|fact|exercise|problem|observation"
    "|thm|lem|prop|cor|théorème|lemme|corollaire|sats",
    "example": "(?:non-?|counter)?examples?|exemple|exempel",
    "proof": "proof|solution|démonstration|preuve|bevis",
    "prose": "remarks?|note",
}
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z]?|[IVX]+(?:\.\d+)*\b|[A-Z]\b(?=[.:*]|$)"
_LABEL = re.compile(
    rf"""(?P<open>\*)?(?:[(\[]?(?:{_NUMBER})[.)\]]?\s+)?
    (?P<word>(?i:{"|".join(_KINDS.values())}))\b
    (?:\.?\s*(?P<number>{_NUMBER}))?
    (?P<close>[.:]?\*(?(open)|(?!)))?
    (?:\s*\*?[(\[](?P<title>(?:[^()\[\]]|\([^()]*\)){{1,100}})[)\]])?
    (?(close)|(?(open)(?:\s*[.:—–-]\s*(?P<named>[^*]{{1,80}}?))?[.:]?\*))
    (?P<stop>\s*(?:[.:—–]|-+(?=\s))\*?(?=\s|$))?\s*""",
    re.VERBOSE,
)
_INITIAL = re.compile(r"(?:\(([DT])\d+\)|([DT])\d+[.:])\s+(?=[A-Z][a-z]*\s)")
"""Not the "(D1) d(x, y) ≥ 0" of a list of axioms."""
FORMULA = r"""\$\$.+?\$\$ | (?<!\\)\$(?:[^$\\]|\\.)++\$ | `[^`]+`
    | \\\((?:[^\\]|\\[^()])++\\\) | (?<!\\)\\\[(?:[^\\]|\\[^\[\]])++\\\]
    | \\begin\{(?P<display>equation|align|alignat|eqnarray|gather|multline|displaymath|math)\*?\}
      (?:(?!\\begin\{(?P=display)\*?\}).)+?\\end\{(?P=display)\*?\}"""
"""A verbose pattern, in which `.` must match a line end. The search for a closing delimiter stops at
the next opening one, or else each that is left open would cost a pass over all the rest."""
_EMPHASIS = re.compile(
    rf"""{FORMULA} | (?<![\w*\\}})^{{])(?P<mark>\*{{1,3}}|_{{1,3}})(?=[^\s*_])
    (?P<words>.{{1,300}}?)(?<=[^\s^{{])(?P=mark)(?![\w*])""",
    re.VERBOSE | re.DOTALL,
)
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
_FINISHED = re.compile(r"[.?!∎□](?:[\s*$)”\"]|\\[\])]|\\end\{\w+\*?\})*$")
_GOES_ON = re.compile(r"\$\$|\\\[|\\begin|[a-z]+\b(?<!\b[a-z])|[.,;]")
_SETS_THE_STAGE = re.compile(r"(?:Let|Suppose|Assume|Fix|Consider)\b(?!.*[.] +[A-Z])")
_ENDING = 200
"""The characters that tell how a passage ends. Searching all of a long list for each item is slow."""


class Malformed(FormalistError):
    def __init__(self, path: Path, line: int, fault: str) -> None:
        super().__init__(f"{path}:{line}: {fault}")
        self.fault = fault


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    """On one line, without its label. Emphasis is `*so*`."""
    kind: Kind = "prose"
    title: str = ""
    path: Path = field(default=Path(), compare=False)
    line: int = field(default=1, compare=False)
    declares: tuple[str, ...] = ()
    """The formal names that it already has, as a docstring or by a blueprint's `\\lean`."""

    @property
    def labelled(self) -> str:
        """The label tells the grammar that "A number is *perfect* if…" claims nothing."""
        return f"Definition. {self.text}" if self.kind == "definition" else self.text


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    line: int
    form: Literal["paragraph", "heading", "item"] = "paragraph"


def kind_of(word: str) -> Kind | None:
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, word, re.IGNORECASE)), None)


def plain(text: str) -> str:
    """Spacing, composed letters and emphasis, each written in one way."""
    line = " ".join(
        _INVISIBLE.sub("", unicodedata.normalize("NFC", with_accents(text, padded=False))).split()
    )
    return _EMPHASIS.sub(lambda found: f"*{found['words']}*" if found["mark"] else found[0], line)


def is_labelled(line: str) -> bool:
    return not line[:1].islower() and _label(plain(line), is_heading=False) is not None


def without_label(text: str) -> str:
    label = _label(text, is_heading=False)
    return label.text if label and not label.title else text


def passages_of(blocks: Iterable[Block], path: Path, kind: Kind = "prose") -> Iterator[Passage]:
    """A label that stands alone, as a heading does, holds until the next label or heading.

    "Definition 4" is a single one, so the remarks that follow it are prose again.
    """
    section = Passage("", kind, path=path)
    current: Passage | None = None
    in_list = is_single = False
    for block in blocks:
        text = plain(block.text)
        label = _label(text, block.form == "heading")
        if current and not label and (joined := _joined(current.text, text, block, in_list)):
            current, in_list = replace(current, text=joined), block.form == "item"
            continue
        yield from [current] if current else []
        current, in_list = None, False
        if label:
            current = replace(label, path=path, line=block.line)
            section = Passage("", kind, path=path) if label.text else current
            current = current if label.text else None
            is_single = label.kind == "definition" and any(map(str.isdigit, text.removesuffix(label.title)))
        elif block.form == "heading":
            section = Passage("", kind, path=path)
        elif text:
            current = replace(section, text=text, line=block.line)
            if is_single and not _SETS_THE_STAGE.match(text):
                section = Passage("", kind, path=path)
    yield from [current] if current else []


def _label(text: str, is_heading: bool) -> Passage | None:
    if not is_heading and (initial := _INITIAL.match(text)):
        return Passage(text[initial.end() :], "definition" if "D" in initial.groups() else "claim")
    found = _LABEL.match(text)
    if not found or not (kind := kind_of(found["word"])):
        return None
    rest, title = text[found.end() :], found["title"] or found["named"] or ""
    if is_heading:
        # A chapter called "Definitions and examples" labels nothing.
        is_label = found["number"] or found["stop"] or title or not rest
        return Passage("", kind, (title or rest).strip("*. ")) if is_label else None
    # "Theorem 2 shows that…" refers to one.
    goes_on = rest[:1].islower() and rest[1:2].isalpha() and not found["word"].isupper()
    is_set_off = found["open"] or found["stop"] or ((found["number"] or title) and not goes_on)
    return Passage(rest, kind, title.strip("*. ")) if is_set_off or not rest else None


def _joined(before: str, text: str, block: Block, in_list: bool) -> str | None:
    """A display, a list and the rest of a sentence belong to what leads up to them."""
    if block.form == "heading" or not text:
        return None
    ending = before[-_ENDING:]
    is_open = not _FINISHED.search(ending)
    if block.form == "item":
        if not in_list:
            return f"{before} {text}" if is_open and not _is_title(before) else None
        return f"{before}{';' * (is_open and not re.search(r'([,;:]| and| or)$', ending))} {text}"
    is_unfinished = is_open and not in_list and bool(re.search(r"[,:;]$|\b(?:if|by|as|is|that|iff)$", ending))
    return f"{before} {text}" if is_unfinished or (is_open and _GOES_ON.match(text)) else None


def _is_title(text: str) -> bool:
    return len(text.split()) < 4 and "$" not in text
