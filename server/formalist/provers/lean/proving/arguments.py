"""Steps that use selected theorems, steps that finish a typed one, and steps with less in them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from formalist.provers.lean.proving.shapes import NUMBERS, Shape
from formalist.provers.protocols import Known
from formalist.provers.proving import Step

Fits = Mapping[str, Collection[str]]
"""The ways in which each theorem fits a goal, as `Formalist/Fits.lean` names them. The likeliest first."""

_LIKELIEST = 6
_ARITHMETIC_DELAY = 1.5
_LIST = re.compile(r"(simp|simp_all|simp only|grind|n?linarith) \[([^\[\]]*)\]")
_LAST_NAME = re.compile(r"[\w.'!?]*$")
_CLOSING = {"(": ")", "[": "]", "⟨": "⟩", "{": "}"}


def using(shape: Shape, fits: Fits) -> Iterator[Step]:
    """Plain arithmetic has too many lemmas for selection to help much, and closers of its own."""
    is_plain = all(part.args or part.head in ("variable", "numeral") for part in shape.parts)
    delay = _ARITHMETIC_DELAY * (is_plain and shape.target.operand_type in NUMBERS)
    steps = [*_together(shape, fits), *_singly(shape, fits)]
    return (replace(step, cost=step.cost + delay) for step in steps)


def _together(shape: Shape, fits: Fits) -> Iterator[Step]:
    unfolded = [each.name for each in shape.definitions if each.direct and not each.core][:1]
    names, laws = list(fits), [name for name, ways in fits.items() if "is a law" in ways]
    choices = [
        (shape.simp, [], laws[:3], 0.1),
        (shape.simp, [], laws[:8], 0.4),
        (shape.simp, [], laws[:16], 1.2),
        (shape.simp, unfolded, laws[:3], 0.7),
        (shape.simp, unfolded, laws[:8], 1),
        ("grind", [], names[:3], 0.6),
        ("grind", [], names[:8], 0.9),
        ("grind", unfolded, names[:5], 1.3),
    ]
    for tactic, definitions, theorems, cost in choices:
        if theorems:
            yield Step(f"{tactic} [{', '.join([*definitions, *theorems])}]", cost, 0.8)


def _singly(shape: Shape, fits: Fits) -> Iterator[Step]:
    """The likeliest are applied even if they do not fit at sight, since they may after unfolding."""
    for rank, (name, ways) in enumerate(fits.items()):
        cost = 0.15 * rank**0.5
        if "leaves unknowns" in ways:
            yield Step(f"apply {name}\nassumption", cost, 0.3)
        if "applies" in ways or rank < _LIKELIEST:
            yield Step(f"apply {name}", cost + 0.4 * ("applies" not in ways), 0.2)
        if "rewrites" in ways:
            yield Step(f"rw [{name}]", cost + 0.3, 0.3)
        if "rewrites" in ways or "rewrites a hypothesis" in ways:
            yield Step(f"{shape.simp} [{name}]", cost + 0.8, 0.4)
        if "rewrites back" in ways:
            yield Step(f"rw [← {name}]", cost + 0.6, 0.3)
            yield Step(f"{shape.simp} [← {name}]", cost + 1.3, 0.2)
        if rank < _LIKELIEST:
            yield Step(f"grind [{name}]", cost + 2, 0.8)


def completions(shape: Shape, typed: str, premises: Sequence[Known]) -> Iterator[Step]:
    """The text as it is, and with its last name finished. Its brackets are closed."""
    begun = _LAST_NAME.search(typed)
    stem, start = (typed[: begun.start()], begun[0]) if begun else (typed, "")
    names = [each.name for each in reversed(shape.locals)]
    names += [*(each.name for each in shape.definitions), *(each.name for each in premises)]
    texts = [typed.rstrip(), *(stem + name for name in names if stem and name and name.startswith(start))]
    for rank, text in enumerate(texts):
        yield Step(text + _unclosed(text), 0.5 + 0.02 * rank, source="user")


def _unclosed(text: str) -> str:
    waiting = ""
    for character in text:
        waiting = _CLOSING[character] + waiting if character in _CLOSING else waiting.removeprefix(character)
    return waiting


def simpler(text: str, used: Collection[str]) -> Iterator[str]:
    """`used` has the constants of the proof that the step gave. Unfolding may leave no trace there."""
    lines = text.split("\n")
    hints = [line for line in lines[:-1] if line.startswith("have :")]
    if hints and all(not line.startswith(" ") for line in lines):
        half = len(hints) // 2
        for dropped in [*([hints[:half], hints[half:]] if half > 1 else []), *([hint] for hint in hints)]:
            yield "\n".join(line for line in lines if line not in dropped)
    if found := _LIST.fullmatch(text):
        tactic, names = found[1], found[2].split(", ")
        traced = [
            name for name in names if any(f".{name.removeprefix('← ')}." in f".{each}." for each in used)
        ]
        for kept in [traced, *([each for each in names if each != name] for name in reversed(names))]:
            if len(kept) < len(names):
                yield f"{tactic} [{', '.join(kept)}]" if kept else tactic
    if text.startswith("simp_all"):
        yield text.replace("simp_all", "simp", 1)
