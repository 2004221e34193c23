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
    for entry in reversed([entry for entry in outline.leaves if entry.label in labels]):
        part, text = entry.part, reply.translations.get(entry.label)
        text = text and _bare(text, part)
        if text is not None and text != _text(part):
            if objection := _objection(text, entry):
                objections.append(f"For clause {entry.label}, `{text}` was refused: {objection}.")
                continue
            part = replace(part, term=Verbatim(text), origin="model", notes=(), doubts=_doubts(text, entry))
        # At first an instance renders its clause, as `Group G` does "a group". Later it assumes more.
        span = None if _text(entry.part) else part.span
        added = reply.instances.get(entry.label, ()) if _admits_instances(outline, entry) else ()
        instances = [Part("instance", "", span, "model", term=Verbatim(_unbracketed(each))) for each in added]
        placed = [*instances, part] if part.role == "conclusion" else [part, *instances]
        outline = outline.replaced(entry.label, *placed)
    return outline, objections[::-1]


def _admits_instances(outline: Outline, entry: Entry) -> bool:
    """Only a telescope has room for an assumption."""
    around = entry.label.rpartition(".")[0]
    return all(other.part.form == "for all" for other in outline.entries if other.label == around)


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
