"""A contest's question and its answer become one sentence, without the choices and the instructions."""

import re

_ANSWER = re.compile(r"(?:(?:(?:Show|Prove)\s+that\s+(?:it|the\s+answer)|The\s+answer)\s+is|Answer\s*:)\s*")
_STYLE = r"\\(?:textbf|mathrm|text|mathbf|textrm)\s*"
_LABEL = re.compile(
    rf"{_STYLE}\{{\s*\(?([A-E])\)?(?:\\?\s)*\}} | \(\s*{_STYLE}\{{([A-E])\}}\s*\) | (?<![\w}}])\(([A-E])\)",
    re.VERBOSE,
)
_FORM = (
    "as|an?|in|common|simplified|reduced|improper|exact|simplest|lowest|fraction|decimal|integer|number|mixed"
    "|radical|form|terms|interval|notation|using|single"
)
_INSTRUCTION = re.compile(
    rf"\(?(?:Express|Give|Write|Enter|Leave)\s+(?:your|the|an)\s+answer(?:\s+(?:{_FORM}))+\.\)?"
)
"""Not "modulo 1000" or "in degrees", which change the number."""
_END_OF_QUESTION = re.compile(r"[.?:](?=(?:[\s$]|\\\]|\\end\{\w+\*?\})*$)")
_PADDING = re.compile(r"^(?:[\s~$]|\\[\s;,])+|(?:[\s~$.]|\\[\s;,]|\\q?quad)+$")


def with_answer_joined(prose: str) -> str:
    """The length stays as it is. A lettered answer is replaced by the choice that it names."""
    *_, marker = None, *_ANSWER.finditer(prose)
    if marker is None or not prose[: marker.start()].strip():
        return prose
    question, answer = prose[: marker.start()], prose[marker.start() :]
    labels = list(_LABEL.finditer(question))
    if "".join(map(_letter, labels)).startswith("ABC"):
        ends = [label.start() for label in labels[1:]] + [len(question)]
        choices = {
            _letter(label): question[label.end() : end] for label, end in zip(labels, ends, strict=True)
        }
        question = question[: labels[0].start()].rstrip()
        question = question[: question.rindex("$")] if question.count("$") % 2 else question
        given = _PADDING.sub("", prose[marker.end() :])
        label = _LABEL.match(given)
        value = given[label.end() :] if label else choices.get(given, given)
        value = _PADDING.sub("", value) or _PADDING.sub("", choices.get(_letter(label), "") if label else "")
        answer = f"Answer: ${value}$".rjust(len(prose) - len(question))
    question = _INSTRUCTION.sub(lambda found: " " * len(found[0]), question)
    return _END_OF_QUESTION.sub(" ", question) + answer


def _letter(label: re.Match[str]) -> str:
    return label[label.lastindex or 0]
