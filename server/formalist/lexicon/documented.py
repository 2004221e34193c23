"""The English wordings that a definition's documentation gives it.

A set is elementary if …            #1 is elementary
`IsPerfect n` means `n` is perfect  #1 is perfect
The distance between two points.    the distance between #1 and #2
"""

import re

from formalist.lexicon.named import wordings_of
from formalist.statement.tree import Definition
from formalist.statement.types import PROP, TYPE

_LETTER = r"[^\W\d_][\d₀-₉']*"
_VARIABLE = re.compile(
    rf"`\s*(\w[\w']*)(?:\s*:[^`]*)?`|\$\s*\\?(\w[\w']*)\s*\$|(?<![\w'#-])({_LETTER})(?![\w'-])"
)
_LEAD = re.compile(
    r"^(?:(?:definition|def)\b[^.:]*?[\d.]*(?:\s*\([^)]*\))?[.:]\s+)?"
    r"(?:(?:we|one) (?:says?|calls?) |(?:says|states|asserts|whether|returns|computes) "
    r"|(?:the )?(?:predicate|proposition|property|statement) (?:(?:saying|stating|asserting) )?"
    r"|(?:holds|true) (?:if|iff|when) )?(?:that )?",
    re.IGNORECASE,
)
_DEFINIENS = re.compile(
    r"\s*(?:[,:;(]|\.(?:\s|$)|\s(?:if|iff|when|whenever|provided|means|exactly|precisely|just)\b)"
)
_MEANS = re.compile(
    r"`([^`]+)`,?\s*(?:means|says|states|asserts|holds (?:if|iff|when)|denotes|is|:)\s*(?:that\s+)?"
)
_NOUN = r"[a-z-]+(?: (?!of )[a-z-]+){0,2}?"
_WORDING = re.compile(r"(?:#\d|[^\W\d][\w-]*)(?: (?:#\d|[^\W\d][\w-]*)){0,8}")
_LOGIC = re.compile(r"\b(?:all|every|each|some|there|exists?|not|no|that|which|such|its|it|or(?! equal))\b")


def documented_wordings(definition: Definition) -> list[str]:
    text = " ".join(re.sub(r"\*+|(?<!\w)_|_(?!\w)", "", definition.documentation).split())
    if re.fullmatch(r"(?!(?i:an?|the) )[A-Za-z][a-z-]+(?: [a-z-]{2,}){0,4}", text):
        return wordings_of(text.lower().split(), definition)
    names = [parameter.name for parameter in definition.parameters]
    if (header := _MEANS.match(text)) and len(header[1].split()) > len(names):
        names, text = _argument_names(header[1], definition) or names, text[header.end() :]
    called = re.match(r"(?i)(?:we|one) calls? ", text)
    phrase = _DEFINIENS.split(_LEAD.sub("", text), maxsplit=1)[0]
    slotted = _with_slots(
        phrase[:1].lower() + phrase[1:] if phrase[1:2] != " " or phrase[0] == "A" else phrase, names
    )
    if slotted is None or _LOGIC.search(slotted):
        return []
    if called:
        slotted = re.sub(
            r"(#\d(?: and #\d)?) ", lambda m: m[0] + ("are " if "and" in m[0] else "is "), slotted, count=1
        )
    wording = _shaped(slotted, definition)
    slots = sorted(re.findall(r"#(\d)", wording))
    wanted = [] if wording.startswith("a") else [str(index + 1) for index in range(len(names))]
    return [wording] if slots == wanted and _WORDING.fullmatch(wording) else []


def _argument_names(application: str, definition: Definition) -> list[str]:
    own = re.split(r"[._]", definition.name)
    words = [
        word for word in re.split(r"[\s()]+", application) if word not in own and word != definition.name
    ]
    names = [word.partition(".")[0] for word in words if word]
    return names if len(names) == len(definition.parameters) else []


def _with_slots(phrase: str, names: list[str]) -> str | None:
    """Variables that are not the parameters' names count in their order, if that is also the alphabet's."""

    def is_variable(found: re.Match[str]) -> bool:
        is_article = found[3] in ("a", "A") and re.match(
            r" (?!is\b|and\b|are\b|[a-z]+s\b(?! if| is))[a-z]{2}", phrase[found.end() :]
        )
        return not is_article

    used = list(dict.fromkeys(m[1] or m[2] or m[3] for m in _VARIABLE.finditer(phrase) if is_variable(m)))
    order = names
    if not set(used) <= set(names):
        if len(used) != len(names) or used != sorted(used) or not set(used).isdisjoint(names):
            return None
        order = used
    return _VARIABLE.sub(
        lambda m: f"#{order.index(m[1] or m[2] or m[3]) + 1}" if is_variable(m) else m[0], phrase
    )


def _shaped(phrase: str, definition: Definition) -> str:
    """Drop the nouns that only say what the arguments are."""
    count = len(definition.parameters)
    phrase = re.sub(r" (is|are) (?:called|said to be|termed) ", r" \1 ", phrase)
    if definition.result == TYPE and phrase.startswith("a") and " is " not in phrase:
        return phrase if re.fullmatch(r"an? [\w-]+(?: [\w-]+){0,2}", phrase) and " of " not in phrase else ""
    # In Agda a predicate of types has the type of an operation on them.
    if definition.result == PROP or (definition.result == TYPE and count and not phrase.startswith("the ")):
        phrase = re.sub(rf"^(?:an? |the |two )?{_NOUN} (?=#\d)", "", phrase)
        if "#1" not in phrase:
            subject = "#1 and #2" if phrase.startswith("two ") else "#1"
            phrase = re.sub(
                rf"^(?:an?|two) {_NOUN}(?: of [a-z]+(?: numbers)?)? (?=is |are |has |have )",
                subject + " ",
                phrase,
            )
        phrase = re.sub(r"(?<!is) (?:an?|the) [a-z]+ (?=#\d)(?<! of )(?<! to )", " ", phrase)
        if count == 2 and "#2" not in phrase:
            phrase = re.sub(rf"\b(of|to|by|on|in|with|from) (?:an?|another) {_NOUN}$", r"\1 #2", phrase)
        return phrase if phrase.startswith("#") else ""
    phrase = re.sub(
        r"\b(of|between|and|to|from) (?:an? |the |two )?(?!and )[a-z]+(?: numbers?)? (?=#\d)", r"\1 ", phrase
    )
    if "#" not in phrase and count in (1, 2):
        arguments = "#1" if count == 1 else "#1 and #2"
        phrase = re.sub(
            rf"\b(of|between) {'an?' if count == 1 else 'two'} {_NOUN}$", rf"\1 {arguments}", phrase
        )
    phrase = re.sub(r"(#\d) is .*", r"\1", phrase)
    return (
        phrase if phrase.startswith("the ") else f"the {phrase}" if re.match(r"[a-z ]+ of #", phrase) else ""
    )
