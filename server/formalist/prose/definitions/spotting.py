"""Telling from the text alone whether a passage defines something, and what."""

import re

from formalist.lexicon.companions import KINDS

LABEL = re.compile(
    r"""\s*(?:\#+\s*|[*_]+|\\(?:textbf|emph|textit)\{)?(?:Definition|Defn?|Notation)\b\.?
    (?:\s*[A-Z]?\d+(?:[.-]\d+)*[a-z]?)?[.:]?[*_}]*(?:\s*[(\[](?!\w,\s?\w[,)])[^()\[\]]*[)\]])?[.:]?[*_}]*\s*[.:—–]?""",
    re.VERBOSE | re.IGNORECASE,
)
EMPHASIS = re.compile(
    r"""\$\$.*?\$\$|\$[^$]*\$|`[^`]*`
    | (?<![\w*])(?P<open>\*{1,3}|_{1,2}|\\(?:emph|textbf|textit|term|defn?|df)\{|["“])
      (?P<term>(?:[^\W\d_]|\$[^$]+\$)(?:[\w'’\s-]|\$[^$]+\$)*?(?<!\s))
      (?P<close>\*{1,3}|_{1,2}|[}"”])(?![\w*])""",
    re.VERBOSE | re.DOTALL,
)
_OTHER_LABEL = re.compile(
    r"\W*(?:textbf\W)?(?:theorem|lemma|proposition|corollary|claim|fact|exercise|problem|examples?|proof)\b",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"""\b(?:we|we['’]ll|one|us|I)\s+(?:shall\s+|will\s+|also\s+|then\s+|now\s+)?
      (?:say(?!\s+otherwise)|call|define|write|denote|mean|term)s?\b
    | \b(?:is|are|be)\s+(?:then\s+|also\s+)?
      (?:called|said\s+to|termed|known\s+as|defined(?!\s+by\s+recursion,[^=]*$|\s+on\s+all\b)|denoted)\b
    | (?:^|[,:]\s|\b(?:and|so|now|finally|next)\s)\s*
      (?:define|call|say|write(?!\s+(?:down|out|an?\s+[a-z]{3,})\b)|denote)\b
    | \blet\b.*\bdenote\b(?!\s+(?:an?\s|(?!the\b|its\b|their\b)(?:[a-z]+\s+)?[a-z]{3,}s\b))
    | := | ≔ | \\coloneqq | \bdefine\s+(?:\$|\\\(|\w+[(_])
    | (?:\b(?:let|put)|(?<!the\s)(?<!a\s)\bset)\s+(?:\$+|\\[(\[])?\s*
      (?!\(\w_\w\))\\?[^\W\d_][\w{}\\]*?(?:_\w|\(\w(?:,\s?\w)*\))
      \s*(?:=|\$?\s+be\s+the\b)(?!.*\b(?:then|show|prove)\b)
    | (?:^|,\s|\b(?:we|so|now|finally|next)\s)\s*(?:let|put|set)\s
      (?:[^,(]|\([^()]*\))*?(?:=|\bbe\s+the\b)(?!.*\b(?:then|show|prove)\b|\s*\(\w_\w\)\S*[^.]*\bbe\s+an?\s)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_DEFINING = re.compile(r"\b(?:if|when|whenever|iff|provided|is|are|be|consists|counts|equals|mean)\b|=")
_ASKING = re.compile(
    r"(?:^|[,;]\s)\s*(?:prove|show|find|determine|compute|how|what(?=.*\?| is\b| are\b)(?!.*\bcalled))\b",
    re.IGNORECASE,
)
ASIDE = re.compile(r"\s*(?:for (?:example|instance)|e\.g|note|thus|so|by convention)\b", re.IGNORECASE)
AMENDING = re.compile(
    r"\s*\(?(?:by convention|here|where|except|otherwise|however|in addition,? we"
    r"|(?:it|they) (?:must|should|ha(?:s|ve) to|may not|cannot)"
    r"|(?:we )?(?:also )?(?:set|put|require|exclude|insist|agree|assume)"
    r"|(?!(?:so|thus|hence|note)\b)[^.]*\b"
    r"(?:exclud\w+|leaves? out|left out|ha(?:s|ve) to be|required to|not (?:count|allow)\w*))\b",
    re.IGNORECASE,
)
NEXT_CASE = re.compile(r"\s*(?:If|When|For(?! example| instance))\b.*[(_].*=", re.DOTALL)
STOP = re.compile(
    r"(?:(?<=[.?!])|(?<=\.[*_$)])|(?<=\.\$\$)|(?<=\.\\\])|(?<=cases\}\$\$))"
    r"(?<!\bi\.e\.)(?<!\be\.g\.)\s+(?=[A-Z*_$]|\\\()"
)
_TERMS = re.compile(
    r"""\b(?:called|termed|said\s+to\s+be|known\s+as)\s+(?:an?\s+|the\s+)?(?P<a>[a-z][a-z' -]*?)
      (?=\s+(?:if|when|iff|of|provided)\b|\s*[,.$(]|$)
    | \b(?:call\s+(?:[a-z ]*\$[^$]+\$|[a-z]\b)|is|are)\s+(?:an?\s+)?
      (?P<b>[a-z][a-z' -]+?)\s+(?:if|when|iff|provided)\b
    | (?:^|[.,]\s)\s*(?:The|An?|[Dd]efine\s+the)\s+(?:\S+th\s+)?
      (?P<c>[A-Za-z][A-Za-z' -]+?)(?=\s+(?:of|is|are)\b|\s*\$)""",
    re.VERBOSE,
)
_SYMBOL = re.compile(
    r"""(?:\b(?i:define|let|write|put|set|by)\s+\$*|(?:^|\$)\s*(?=[^$=]*:=))
    (?:\\(?:operatorname|mathrm)\{)?(?P<name>\\?[^\W\d_]+)\}?\s*(?:[(_]|:?=|\$\s+(?:denote|for))""",
    re.VERBOSE,
)
_BEARER = re.compile(
    r"(?:We (?:call|say(?: that)?) )?((?:[Aa]n? |The |\$)(?:[^*.,(]|\([^*.()]*\))+?)"
    r"(?:(?: is (?:called |said to be )?| has | )(?:an? )?\*|(?<= \w) is [\w-]+ if )"
)
_NAMING = re.compile(
    r"\b(?:call|called|said to|termed|[Dd]efine|defined|say)\b(?! otherwise| on | for )|\w\(\w(?:, ?\w)*\)"
)
_CONVENTION = re.compile(
    r"\b(?:throughout|all (?:\w+ )?(?:variables|numbers|functions|sets|sequences|lists)\b"
    r".* (?:are|range|go|denote|have)"
    r"|(?:number|set|function|sequence|list)\W* (?:always |will )?means?|we (?:study|work|stay|consider)"
    r"|in (?:this|these) \w+|conventions?|(?:letters|variables|numbers)\b.* (?:stand|denote|range|will)"
    r"|letters are|(?:sequences|functions|lists|sets)(?=: )"
    r"|(?:lists|sets|sequences|functions|numbers) (?:here |below |today )?(?:are|will|have)"
    r"|think of an? (?:\w+ )?(?:list|set|sequence)|by an? \W?(?:number|relation)\W? we"
    r"|indices (?:run|range|start)"
    r"|stands? for|everything\b|unless (?:we|otherwise|stated)|from now on|in what follows|for us|always"
    r"|(?:a|every|all|our) \*?(?:sequence|list|set|function|number|relation)s?\W* "
    r"(?:here |below )?(?:is|are|will|hold|contain))\b",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"\b(?:Let|Fix|For an?|denote|are (?:sub)?sets|Below|Here|Today"
    r"|(?:Every|All|Our) (?:function|set|sequence|relation)s?)\b"
)


def emphasized(passage: str) -> list[re.Match[str]]:
    label = LABEL.match(passage)
    return [found for found in EMPHASIS.finditer(passage, label.end() if label else 0) if found["term"]]


def has_cue(sentence: str) -> bool:
    marked = [found for found in emphasized(sentence) if found["open"] not in '"“']
    return bool(_CUE.search(sentence) or (marked and _DEFINING.search(sentence)))


def is_definition(passage: str) -> bool:
    """A passage that defines something only in order to make a claim about it is none."""
    if LABEL.match(passage):
        return True
    sentences = STOP.split(passage.strip())
    if _OTHER_LABEL.match(passage) or any(map(_ASKING.search, sentences)):
        return False
    if _CONVENTION.search(" ".join(passage.split())) and not names_anything(passage):
        return False
    last = max((index for index, sentence in enumerate(sentences) if has_cue(sentence)), default=None)
    if last is None:
        return False
    names = re.search(r"\b(?:call|say|said|termed)", passage) or emphasized(passage)
    return bool(names) or all(map(ASIDE.match, sentences[last + 1 :]))


def names_anything(passage: str) -> bool:
    """Beside the kinds of thing that every text has, and their usual notation."""
    terms = {found["term"].lower().removesuffix("s") for found in emphasized(passage)}
    return bool(terms - set(KINDS) or _NAMING.search(passage))


def defined_terms(passage: str) -> list[str]:
    """The words, or else the symbols, as far as their setting shows."""
    if not is_definition(passage):
        return []
    label = LABEL.match(passage)
    text = " ".join(passage[label.end() if label else 0 :].split())
    marked = [" ".join(found["term"].split()) for found in emphasized(text)]
    symbols = [found["name"] for found in _SYMBOL.finditer(text)]
    worded = [found[found.lastgroup or 0] for found in _TERMS.finditer(text)]
    return list(dict.fromkeys(marked or worded[-1:] or symbols))


def with_bearer(passage: str, before: str) -> str:
    """A definition that begins "It is…" goes on with the thing that the one before it began with."""
    bearer = _BEARER.match(before)
    return (
        re.sub(r"^It(?= is | has | \*)", lambda _: re.sub("^a", "A", bearer[1]), passage)
        if bearer
        else passage
    )


def is_convention(passage: str) -> bool:
    """It may say what the variables of a whole text range over."""
    text = " ".join(passage.split())
    is_setting = _SETTING.search(text) and not is_definition(passage)
    return bool(_CONVENTION.search(text) or is_setting) and not LABEL.match(passage)
