"""What the grammar may skip: a label, a citation, a link, emphasis, and the proof after "Proof."."""

import re
from unicodedata import normalize

_HEADINGS = (
    "theorem|lemma|proposition|corollary|claim|fact|exercise|problem|example|remark"
    "|observation|note|thm|prop|cor|lem|axiom|théorème|lemme|corollaire|exercice|axiome|sats|påstående|följdsats|övning"
)
_TITLES = (
    "inequality|identity|law|laws|rule|formula|property|principle|postulate|criterion|algorithm"
    "|test|fact|theorem|lemma|equation|expansion|series|trichotomy|bound|case"
)
_NUMBER = r"(?:[A-Z]?\d+[a-z]{0,8}(?:[.-]\d+)*[a-z]?|[IVX]+\b(?:\.\d+)*|[A-Z]\b)"
_NAME = r"[^\W\d][\w'’–\- ]{1,60}?"
_EMPHASIS = r"(?:\*{1,2}|_{1,2})"
_LABEL = re.compile(
    rf"""\s*(?:\#+\s*)?(?:
      {_EMPHASIS}(?P<emphasized>[^*_$`\n]{{2,80}}){_EMPHASIS}(?:\s*\([^()$`]*\))?
      (?:\s*[.:—–]|(?<=[.:][*_])|(?<=[.:][*_]{{2}})|(?=\s+[A-Z]))
    | \\(?:textbf|emph|textit)\{{(?P<latex>[^{{}}$]{{2,80}})\}}\s*[.:]?
    | (?i:{_HEADINGS}|{normalize("NFD", _HEADINGS)})(?:\.(?=\s*\d))?\s*{_NUMBER}?
      (?:\s*\((?P<bracketed>[^()$`]*)\))*
      (?:\s*[.:—–]|(?<=[\d)])(?=\s+[A-Z$]))
    | [(\[](?P<alone>[^()\[\]$`=<>]{{1,80}})[)\]]\s*[.:]?(?=\s+[A-Z$`])
    | (?:\d+(?:\.\d+)*|[a-z])[.)](?=\s+[A-Z$`]) | \((?:[ivx]{{1,4}}|[a-h]|\d\d?)\)(?=\s+[\w$`|])
    | (?<=\.)\s*[—–](?=\s) | \d+(?:\.\d+)+(?=\s+[A-Z][a-z]) | \[\d+\s+(?:marks?|points?|pts)\][.:]?
    | (?:Q|Question|Sheet|Homework|HW|Ex\.?|[Nn]o\.|Part|Step)\s*\d+(?:\.\d+)*[a-z]?[.:,]?(?=\s)
    | [A-Za-z][a-z]+(?:[A-Z][a-z]+|\d[a-z]*)+\.(?=\s)
    | (?P<titled>(?:{_NAME})?\b(?i:{_TITLES})(?:\s+(?:of|for)\s+{_NAME})?)
      (?:\s*\([^()$`]*\))?\s*(?::|\.(?=\s+\S))
    | (?P<word>[A-Z][a-z]{{3,}}(?:\s\d+)?)\.(?=\s+\S) | §\s*\d+[,.]?
    | (?P<property>[A-Z][a-z]+(?:ity|ness|ence|ion|try)\s+of\s+{_NAME}
      |[A-Z][\w'’]*(?:[-– ][A-Z][\w'’]*){{0,3}})\s*:
    )""",
    re.VERBOSE,
)
_MEANINGFUL = re.compile(
    r"\b(?:not|no|non|false|wrong|incorrect|fails?|counterexample|disproved?|refuted?"
    r"|définition|definition"
    r"|except|unless|todo|fixme|hypothesis|assumption|assume|suppose|let|if|when|for all|for every|every"
    r"|evaluate|simplify|compute|calculate|expand|factor(?=\s*$)|find|solve"
    r"|prove|show|is|are|satisfies|consider|given|modulo|mod|in|only"
    r"|faux|fausse|pas|si|soit|soient|supposons|pour|tout|est|sont|hypothèse|contre-exemple"
    r"|falskt|falsk|inte|om|låt|antag|anta|för|alla|är|antagande|motexempel"
    r"|(?<!['’])[kmn](?![.-])|(?:even|odd|positive|negative)\s+case)\b",
    re.IGNORECASE,
)
_SKIPPED = re.compile(
    r"""(?:^|(?<=[.\n]))\s*[*_]*(?:Proof|Démonstration|Preuve|Bevis)[*_]*[.:].*
    | \\(?:cite|label|ref|eqref)(?:\[[^\]]*\])?\{[^{}]*\}
    | \(?(?:[Ss]ee\s+(?:also\s+)?)?(?:\[[^\]]*\]\(https?://[^)\s]*\)|<?https?://[^\s)]*[^\s).])\)?
    | (?<=[.\s])[(\[](?:[Ss]ee\s|[Cc]f\.\s)?[A-Z][^\W\d_]{2,}
      (?:[\s,.;–'’-]+(?:[A-Z\d§][\w.]*|s|and|et\ al|pp?|theorem|lemma|inequality|identity))*
      [)\]](?=\.?\s*$)
    | \[[A-Z][A-Za-z]*\d\d[a-z]?(?:,[^\]]*)?\] | \{(?:lean|name|lit)\}(?=`)""",
    re.VERBOSE | re.DOTALL,
)
_ITEM = re.compile(r"(?<=[:;.]\s)\((?:[ivx]{1,4}|[a-f]|\d)\)(?=\s(?!Let|Suppose|Assume))")
"""An item with assumptions of its own would pass them on to the next."""
_MARKS = re.compile(
    r"(?<![\w*$)}])(\*{1,2}|_)(?=[^\W\d_]{2})[^*_$`\n]+(?<=\S)(\1)(?![\w*])"
    r"|(\\(?:emph|textbf|textit)\{)[^{}$]*(\})"
    r"|(\[\[(?:[^\W\d][^][|$]*\|)?)[^\W\d_]{2}[^][|$,]*(\]\])|(\\boxed)(?=\s*\{)"
    r"|(</?(?:center|br|div|p|i|b|em|span)(?:\s+\w+=\"[^\"]*\")*\s*/?>)|([∎□]|\\(?:qed|square|blacksquare|qedhere)\b)"
)
_HYPHEN = re.compile(
    r"""\$\$.*?\$\$ | `[^`]*` | \$[^$]+\$(-(?=[A-Za-z][a-z]))?
    | (?<![\w-])(?:[A-Za-zα-ω]|\d+)(-)
      (?=th\b|(?!sqrt|sinh|cosh|abc)(?=\w*[aeiou])[A-Za-z][a-z]{3,}\b(?![(^])
      |(?!sin|cos|tan|cot|sec|log|max|min|mod|len|sum|rad|det)[b-df-hj-np-tvw][aeiou][b-df-hj-np-tw]\b(?![(^_]))""",
    re.VERBOSE | re.DOTALL,
)
"""Of "n-th" and "$k$-smooth", where it is no minus sign."""


_TERMS_SHOWN = re.compile(
    r"(?<![\w\\])([a-z])((?:_0|₀), ?\1(?:_1|₁), ?(?:\1(?:_2|₂), ?)?(?:\.\.\.|…|\\l?dots))(?! ?,? ?\1[_ₙ])"
    r"|(?<![\w\\])([a-z]) ?= ?\(\3(?:_n|ₙ)\)(?!_)"
)
"""`a_0, a_1, …` and `a = (a_n)` are the sequence `a`."""


_ACCENTS = dict(zip("`'^\"~Hvc", "\u0300\u0301\u0302\u0308\u0303\u030b\u030c\u0327", strict=True))
_ACCENT = r"""\\(?:([`'^"~])|([Hvc])(?=\{))(?:\{([A-Za-z])\}|([A-Za-z]))"""
_ACCENTED = re.compile(rf"(?<![A-Za-z])(?:[A-Za-z]*{_ACCENT})+[A-Za-z]*")


def with_accents(prose: str, padded: bool = True) -> str:
    """LaTeX's `M\\"obius` is Möbius. Padding with spaces keeps the offsets."""

    def letter(accent: re.Match[str]) -> str:
        return normalize("NFC", (accent[3] or accent[4]) + _ACCENTS[accent[1] or accent[2]])

    return _ACCENTED.sub(lambda word: re.sub(_ACCENT, letter, word[0]).ljust(len(word[0]) * padded), prose)


def without_asides(prose: str) -> str:
    """Blanked, so that offsets stay as they are."""
    prose, start = with_accents(prose), 0
    while (label := _LABEL.match(prose, start)) and prose[label.end() :].strip():
        if re.match(r"\W*(?:Proof|Démonstration|Preuve|Bevis)\W*$", label[0]):
            break
        if any(_MEANINGFUL.search(words) for words in label.groupdict("").values()):
            break
        start = label.end()
    return without_markup(" " * start + _ITEM.sub(_blanked, _SKIPPED.sub(_blanked, prose[start:])))


def without_markup(prose: str) -> str:
    """The marks of emphasis, of a box and of a wiki's link are blanked."""
    letters = list(_TERMS_SHOWN.sub(lambda shown: shown[0][0].ljust(len(shown[0])), prose))
    for mark in _MARKS.finditer(prose):
        for group in (number for number, text in enumerate(mark.groups(), 1) if text):
            letters[mark.start(group) : mark.end(group)] = " " * len(mark[group])
    for hyphen in _HYPHEN.finditer("".join(letters)):
        if hyphen.lastindex:
            letters[hyphen.start(hyphen.lastindex)] = " "
    return "".join(letters)


def _blanked(found: re.Match[str]) -> str:
    is_qualification = found[0][0] in "([" and "http" not in found[0] and _MEANINGFUL.search(found[0])
    return found[0] if is_qualification else " " * len(found[0])
