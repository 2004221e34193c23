"""The words of a defining sentence that need not be known: new terms, lead-ins, glosses and remarks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.lexicon.companions import KINDS
from formalist.prose.definitions.spotting import emphasized
from formalist.prose.passage import span_of
from formalist.prose.syntax.terminals import Token
from formalist.statement.source import Span
from formalist.statement.terms import concept_of, free_names

_GRAMMATICAL = re.compile(
    "an?|the|and|or|iff?|when|whenever|provided|is|are|be|that|which|such|for|of|to|by|on|at|in|with|modulo|mod"
    "|from|under|over|between|than|as|not?|every|all|each|some|any|there|we|its?|their|called|said|written"
    "|denoted|defined|given|means|otherwise|exactly|precisely|has|have|then|where|equals|denotes|write|nth"
    "|being|rounded|truncated"
)
_NUMBERS = re.compile("integer|natural|rational|real|complex|positive|prime|even|odd")
_QUALIFYING = re.compile(
    r"\b(?:if|when|whenever|for|let|given|suppose|assume|unless|except|not|no|modulo|mod|only)\b"
    rf"|\b(?:in|on|over|among|with|to)\b.*\b(?:{_NUMBERS.pattern})",
    re.IGNORECASE,
)
_ASSUMING = re.compile(
    rf"\b(?:if|when|whenever|let|given|suppose|assume|unless|except|modulo|mod|only|{_NUMBERS.pattern})s?\b"
    r"|\b(?:round\w* (?:down|up)|ignoring)\b",
    re.IGNORECASE,
)
_SETTING_UP = re.compile(
    rf"\d|\b(?:all|every|each|always|in base|work|reduc|{_NUMBERS.pattern})", re.IGNORECASE
)
_PRESENTING = frozenset(["is", "are", "gives", "want", "need", "use", "uses"])
_COMPARING = re.compile(r"(?:as|like) (?!long|soon|well)|the [a-z ]+ being\b")
_EXCEPTING = re.compile(
    r"\b(?:if|when|otherwise|else|unless|except|exclud|includ|convention|count|allow|also|but|however|must"
    r"|ha(?:s|ve) to|leaves? out|requir|not\b|never|round|discard|ignor|drop|only"
    r"|too\b|it\b|its\b|their|result)",
    re.IGNORECASE,
)
_RESTATING = re.compile(r"(?:that is|i\W*e|equivalently|or equivalently|in other words|for example|e\W*g)\b")
_REMARKING = re.compile(
    r"(?:so(?! that| long)|(?:and )?indeed|thus|hence|for instance|as (?:happens|in|with)"
    r"|in particular|informally|possibly|the empty \w+ being"
    r"|since|(?:which|it|this) (?:just )?(?:measures|counts|records|tells|says|is how))\b"
    r"|(?:giving|which gives) \W*\d+, ?\d|which is (?:about|approximately|roughly)"
    r"|an? (?:real|rational) number$"
)
_GOING_ON = re.compile(
    r"\b(?:if|when|whenever|otherwise|else|provided|unless|except|where|for all)\b"
    r"|[,;] (?:and|or|but)\b"
)
_LEADING_IN = {
    *",:;—",
    "gives",
    "leaves",
    "yields",
    "get",
    "obtain",
    "now",
    "then",
    "next",
    "finally",
    "lastly",
    "similarly",
    "likewise",
    "also",
    "so",
}
_TELLING = re.compile(
    rf"(?:{'|'.join(KINDS)}|example|instance|counterexample|subset|pair|string|word|vector|matrix)s?$"
    r"|round|floor|whole|truncat|ignor|mod|quotient|approx|about|roughly|never|wrong|false|otherwise"
)
"""These words may bear on what a formula beside them means."""
_INSTRUCTING = re.compile(r"\W*(?:we |let us )?(?:let|put|set|define|write|call|say)\b")
_EQUATING = re.compile(r"\W*(?:we )?(?:let|put|set|define)\b(?![^=]*\b(?:if|when)\b)[^=]*(?:=|\bbe the\b)")
_REDEFINING = re.compile(r"=|\b(?:mod|modulo|base|round|[Ll]et|[Ss]uppose|[Aa]ssume|integers?|real)\b")
_SHORT_WORDS = frozenset(["a", "go", "do", "me", "my", "he"])
_PURPOSE = re.compile(r"To [a-z][^,;:]*,")
_GLOSSING = re.compile(r"(?:the|read|pronounced|which (?:is|we read))\b")


def nameable(token: Token, is_sure: bool, is_stressed: bool) -> Token:
    """With the keys of the grammar file's wildcards."""
    if token.problem or "<sign>" in token.keys:
        return replace(token, keys=token.keys | {"·sign"})
    is_word = token.term is None and any(k[0].isalpha() and not _GRAMMATICAL.fullmatch(k) for k in token.keys)
    is_idle = any(
        key.isalpha() and not _QUALIFYING.match(key) and not _NUMBERS.match(key) for key in token.keys
    )
    is_gloss = is_idle and is_sure and not any(map(_TELLING.match, token.keys))
    fits = {"·name": is_word, "·stressed": is_word and is_stressed, "·word": is_idle, "·idle": is_gloss}
    return replace(token, keys=token.keys.union(key for key in fits if fits[key]))


def extents(tokens: Sequence[Token], text: str) -> Iterator[tuple[int, int]]:
    """The whole sentence, then without a lead-in that has no mathematics, or without a restatement."""
    starts, ends = [0], [len(tokens)]
    for cut in range(1, len(tokens)):
        lead, rest = span_of(tokens[:cut]).of(text), span_of(tokens[cut:]).of(text)
        is_plain, keys = not _has_variable(tokens[:cut]), tokens[cut - 1].keys
        is_plain &= not ("," in keys and "a" in tokens[cut - 2].keys)
        is_motive = keys & {*",;:", "so"} and _INSTRUCTING.match(rest) and _is_motive(lead, is_plain, rest)
        if is_motive or (is_plain and _leads_in(tokens, cut, lead, rest)):
            starts.append(cut)
        if keys & {*",;:—"} and _is_remark(tokens, cut, rest):
            ends.append(cut - 1)
    yield from ((start, end) for start in starts for end in ends if start < end)


def _leads_in(tokens: Sequence[Token], cut: int, lead: str, rest: str) -> bool:
    keys, following = tokens[cut - 1].keys, [each.keys for each in tokens[cut : cut + 2]]
    presents = keys & _PRESENTING and "the" in following[0] and "·stressed" in following[-1]
    is_idle = not any(map(_TELLING.match, lead.lower().split()))
    is_chatter = is_idle and not _SETTING_UP.search(lead)
    if presents and lead.startswith("What ") and (is_chatter or (is_idle and ", namely" in rest)):
        return True
    is_clause = cut > 1 and "," in tokens[cut - 2].keys and "and" in keys
    leads_in = bool(keys & _LEADING_IN or re.search(r"[Rr]ecall that$|^And$", lead))
    leads_in = leads_in or (is_clause and is_chatter and not _ASSUMING.search(lead))
    # What only gives a reason, or presents a term, may say "for" and "not".
    qualifying = _ASSUMING if presents or keys & {"so", ":"} else _QUALIFYING
    return bool((leads_in or presents) and not qualifying.search(lead))


def _is_remark(tokens: Sequence[Token], cut: int, rest: str) -> bool:
    is_aside = ";" in tokens[cut - 1].keys or _COMPARING.match(rest)
    return bool(
        (_REMARKING.match(rest) and not _GOING_ON.search(rest))
        or (is_aside and _is_chatter(tokens[cut:], rest))
        or (_GLOSSING.match(rest) and _is_gloss(tokens[: cut - 1], tokens[cut:]))
        or (_RESTATING.match(rest) and "otherwise" not in rest)
    )


def _is_motive(lead: str, is_plain: bool, rest: str) -> bool:
    """It tells why a definition is made: "To follow it for k moves,", "For the other root,"."""
    if _PURPOSE.fullmatch(lead):
        return True
    if lead.endswith(","):
        is_telling = _SETTING_UP.search(lead) or any(map(_TELLING.match, re.findall("[a-z]+", lead.lower())))
        return is_plain and not (is_telling or _ASSUMING.search(lead))
    if _EQUATING.match(rest):  # A condition would only leave some of its values arbitrary.
        return not (_REDEFINING.search(lead) or (not is_plain and _NUMBERS.search(lead)))
    return is_plain and not (_REDEFINING.search(lead) or _NUMBERS.search(lead))


def _has_variable(words: Sequence[Token]) -> bool:
    formulas = (word for word in words if word.keys.isdisjoint(_SHORT_WORDS))
    return any(word.problem or (word.term and free_names(word.term)) for word in formulas)


def _is_chatter(words: Sequence[Token], text: str) -> bool:
    """It has no variable, and no word that could make an exception."""
    return not (_has_variable(words) or _EXCEPTING.search(text))


def _is_gloss(before: Sequence[Token], words: Sequence[Token]) -> bool:
    """As in "g(a, b) = |a - b|, the gap between a and b"."""
    is_complete = bool(before and before[-1].term and concept_of(before[-1].term) == "eq")
    return is_complete and all(not word.keys.isdisjoint(["·idle", "<symbol>", *'“”"']) for word in words)


def with_own_term(tokens: Sequence[Token], sentence: Span, passage: str) -> list[Token]:
    """With the key `·own` where the sentence's one emphasized term comes again, in "the … of"."""
    marks = [found for found in emphasized(passage) if Span(*found.span("term")).touches(sentence)]
    if len(marks) != 1:
        return list(tokens)
    words = r"\s+".join(map(re.escape, marks[0]["term"].split()))
    again = re.compile(rf"\b[Tt]he\s+({words})\s+of\b").finditer(passage, marks[0].end())
    spans = [Span(*found.span(1)) for found in again]
    return [
        replace(token, keys=token.keys | {"·own"})
        if any(each.start <= token.span.start < each.end for each in spans)
        else token
        for token in tokens
    ]
