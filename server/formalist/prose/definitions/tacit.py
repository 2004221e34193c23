"""Definitions with no label, emphasis or "we say". Only a word or a symbol that is new gives them away."""

import re
from collections.abc import Container, Sequence

from formalist.lexicon.companions import KINDS
from formalist.lexicon.files import builtin
from formalist.prose.languages.language import grammar
from formalist.prose.passage import sentences_of
from formalist.prose.syntax.asides import without_asides
from formalist.prose.syntax.chart import Chart

_SETTING = r"(?:(?:For|Given|If)\b(?:[^$.]|\$[^$]*\$)*?, )?"
_CONDITIONAL = re.compile(
    rf"{_SETTING}(?P<head>(?:[Aa]n? |[Tt]wo |\$|[A-Za-z] )[^.,;:]*?) (?:if|when|iff|provided)\b"
)
_BEARER = re.compile(rf"\b(?:{'|'.join(KINDS)}|real|prime|pair)s?\b|\$|\b[b-z]\b")
_FORMULA = re.compile(r"\$[^$]*\$")
_VALUED = re.compile(
    rf"""{_SETTING.replace(" ", "[ ]")}(?P<head>(?:[Tt]he|[Tt]heir|[Ii]ts)\ [^.,;:=]*?)
    (?<![\w\\])\$?(?P<name>\\(?:mathrm|operatorname)\{{\w+\}}|\\?[A-Za-z]+)
    (?:_\w(?:\(\w(?:,\ ?\w)*\))?|\([A-Za-z](?:,\ ?[A-Za-z])*\))
    (?:\ ?=|\$?\ (?:is|consists|denotes|counts)\b)""",
    re.VERBOSE,
)
_NAME = r"\$?[A-Za-z]\b(?! [a-z]+ (?:is|of) )\$?"
_APPLIED = r"\$?\\?[A-Za-z]+\([a-zA-Z](?:, ?[a-zA-Z])*\)"
_NOUN = re.compile(
    rf"[Aa]n? ([A-Za-z -]{{3,30}}?)(?: (?:of|for) {_NAME})? is an? [a-z -]*"
    rf"(?:{'|'.join(KINDS)})\b[^.]* (?:that|which|whose|with)\b"
    r"|([A-Z][a-z]+s) are (?:just|simply) [a-z ]+\.$"
    r"|The ([A-Za-z -]{3,30}s) are \$?\w[(_₀][^.=]*=[^.]*="
    rf"|[Tt]he ([A-Za-z -]{{3,30}}?) (?:(?:of|from|up to) (?:an? [a-z ]+ )?{_NAME}|{_APPLIED})"
    r"[^.]*\b(?:is|are)\b"
    rf"|[^.]* is (?:the|an?) ([a-z -]{{3,30}}) of {_NAME}\.$"
)
_MADE = re.compile(rf"{_SETTING}([Tt]he ([a-z -]{{3,30}}?) of {_NAME}[^.]*?) is the (?:{'|'.join(KINDS)}) ")
_SPELLED_OUT = re.compile(r"(?<![\w\\])(?P<name>[A-Za-z])\(\w\)\$?, where[\s$\\[]*(?P=name)\(\w\) ?=")
_LEAD_IN = re.compile(r"^(?:[^$:=]*: |(?:And|Finally|Lastly|Next|Now|Similarly),? )")
_OF_A_LETTER = re.compile(r"^(?:[Tt]heir|[Ii]ts)\b|\b(?:of|from|at|between|with) [\w ]*(?:\$\w\$|\b[b-z]\b)")
_ILLUSTRATING = re.compile(r"\b(?:example|instance|counterexample|answer|solution)s?\b")


def defines_tacitly(passage: str, known: Container[str], before: str) -> bool:
    """`known` are the words that have a meaning, and `before` is the text so far."""
    body = without_asides(passage)
    is_titled, text = body.lstrip() != passage.lstrip(), _LEAD_IN.sub("", " ".join(body.split()))
    text = re.sub('["“”]', "", text)
    if (found := _CONDITIONAL.match(text)) and _BEARER.search(found["head"]):
        words = re.findall(r"[a-z]{3,}", _FORMULA.sub(" ", found["head"]))
        if any(word not in known for word in words[-3:]):
            return True
        if " and only if " not in text and _is_new_use(found["head"], words[-3:], before):
            return True
    if _ILLUSTRATING.search(text):
        return False
    if (found := _NOUN.match(re.sub(f"^{_SETTING}", "", text))) and any(
        word not in known for word in found[found.lastindex or 0].lower().split()
    ):
        return True
    if (found := _MADE.match(text)) and _is_new_use(f"{found[1]} is 0", found[2].split(), before):
        return True
    if not (found := _VALUED.match(text) or _SPELLED_OUT.search(text)):
        return False
    is_used = re.search(rf"(?<![A-Za-z\\]){re.escape(found['name'])}[(_]", before)
    if found.re is _SPELLED_OUT:
        return not is_used
    is_arbitrary = found["name"] in ("f", "g", "h")
    return not (is_used or is_arbitrary) and bool(is_titled or _OF_A_LETTER.search(found["head"]))


def _is_new_use(clause: str, words: Sequence[str], before: str) -> bool:
    """The grammar has each word of "p is a period of f", but not in that use, nor has the text given one."""
    rules = grammar("en", builtin())
    if not words or any(word not in rules.words for word in words) or " ".join(words[-2:]) in before:
        return False
    sentences = sentences_of(clause, rules, builtin())
    return " is " in clause and not any(Chart(rules, tokens).parses("<clause>") for tokens in sentences)
