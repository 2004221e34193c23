"""Taking a model's translations into an outline, so that no repair drops or weakens a clause."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from formalist.model.replies import TranslationReply
from formalist.reasoning.translation.checking import names_in_text
from formalist.reasoning.translation.outline import Entry, Outline, Part
from formalist.statement.terms import Verbatim

_EMPTY = re.compile(r"[(\s]*(True|⊤|Unit|true|_|\?|sorry)?[\s)]*")
_NUMERAL = re.compile(r"(?<![\w.])\d+")
_SIGNS = {
    "and": r"∧|×|/\\|&&",
    "or": r"∨|⊎|\\/|\|\|",
    "iff": r"↔|⇔|<->",
    "implies": r"→|(?<!<)->",
    "all": r"∀",
    "unique": r"∃!",
    "some": r"∃|Σ",
    "not": r"¬|≠|≢|∉|∤|!=",
    "less": r"(?<![-=|$<>])[<>](?![-=|$<>])",
    "at most": r"≤|≥|<=|>=",
    "equal": r"(?<![:<>=])==?(?!>)|≠|≡|≢|≈",
}
_WEAKENING = ("or", "implies", "not")
"""These change a claim when they are added, as all do when they are lost."""


def revised(outline: Outline, reply: TranslationReply, labels: Collection[str]) -> tuple[Outline, list[str]]:
    """Only the clauses with these labels can change. Also gives the reason for each translation refused."""
    objections = []
    for entry in outline.leaves:
        if entry.label not in labels or entry.label not in reply.translations:
            continue
        text = _bare(reply.translations[entry.label], entry.part)
        if objection := _objection(text, entry):
            objections.append(f"For clause {entry.label}, `{text}` was refused: {objection}.")
        elif text != _text(entry.part):
            part = replace(entry.part, term=Verbatim(text), origin="model", notes=())
            outline = outline.replaced(entry.label, replace(part, doubts=_doubts(text, entry)))
    return outline, objections


def with_instances(outline: Outline, reply: TranslationReply, repairing: bool) -> Outline:
    """At first an instance renders its clause, as `Group G` does "a group". In a repair it assumes more."""
    present = {_text(entry.part) for entry in outline.leaves if entry.part.role == "instance"}
    telescopes = {"", *(entry.label for entry in outline.entries if entry.part.form == "for all")}
    for label in reversed([entry.label for entry in outline.entries if entry.label in reply.instances]):
        part = next(entry.part for entry in outline.entries if entry.label == label)
        texts = [text for text in map(_unbracketed, reply.instances[label]) if text and text not in present]
        span = None if repairing else part.span
        instances = [Part("instance", "", span, "model", term=Verbatim(text)) for text in texts]
        if label.rpartition(".")[0] in telescopes:
            placed = [*instances, part] if part.role == "conclusion" else [part, *instances]
            outline = outline.replaced(label, *placed)
    return outline


def _text(part: Part) -> str:
    return part.term.text if isinstance(part.term, Verbatim) else ""


def _bare(text: str, part: Part) -> str:
    """Models tend to write the whole binder."""
    if part.role == "variable":
        binder = re.fullmatch(rf"(?s)\({re.escape(part.name)} : (.*)\)|{re.escape(part.name)} : (.*)", text)
        return (binder[1] or binder[2] or "") if binder else text
    return _unbracketed(text) if part.role == "instance" else text


def _unbracketed(instance: str) -> str:
    binder = re.fullmatch(r"(?s)(?:\[|\{\{|⦃)\s*(?:\S+ : )?(.*?)\s*(?:\]|\}\}|⦄)", instance)
    return binder[1] if binder else instance


def _objection(text: str, entry: Entry) -> str | None:
    """What both the clause and its last translation mention must stay."""
    part = entry.part
    if not text or (part.role != "variable" and _EMPTY.fullmatch(text)):
        return "it says nothing"
    variables = {variable.name for variable in entry.variables}

    def mentions(text: str) -> set[str]:
        return names_in_text(text) & variables | set(_NUMERAL.findall(text)) - {"0", "1"}

    lost = sorted(mentions(part.says) & mentions(_text(part)) - mentions(text))
    return f"the clause speaks of {', '.join(lost)}, and this no longer does" if lost else None


def _doubts(text: str, entry: Entry) -> tuple[str, ...]:
    """A change of connectives or relations may be a fair respelling, but only the user can say so."""
    part = entry.part
    before, after = _shape(_text(part)), _shape(text)
    changed = before - after or any(after[sign] > before[sign] for sign in _WEAKENING)
    if part.doubts or not (_text(part) and changed):
        return part.doubts
    return (f"a repair changed the logic of “{part.says}”, which was first written `{_text(part)}`",)


def _shape(text: str) -> Counter[str]:
    return Counter({sign: len(re.findall(pattern, text)) for sign, pattern in _SIGNS.items()})
