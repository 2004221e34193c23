"""Steps that use selected theorems, steps that finish a typed one, and steps with less in them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from formalist.provers.lean.proving.shapes import NUMBERS, Shape
from formalist.provers.protocols import Known
from formalist.provers.proving import Step

_ARITHMETIC_DELAY = 1.5
_LIST = re.compile(r"(simp|simp_all|simp only|grind|solve_by_elim|n?linarith) \[([^\[\]]*)\]")
_LAST_NAME = re.compile(r"[\w.'!?]*$")
_CLOSING = {"(": ")", "[": "]", "⟨": "⟩", "{": "}"}


def using(shape: Shape, premises: Sequence[Known]) -> Iterator[Step]:
    """Plain arithmetic has too many lemmas for selection to help much, and closers of its own."""
    is_plain = all(part.args or part.head in ("variable", "numeral") for part in shape.parts)
    delay = _ARITHMETIC_DELAY * (is_plain and shape.target.operand_type in NUMBERS)
    return (replace(step, cost=step.cost + delay) for step in _using(shape, premises))


def _using(shape: Shape, premises: Sequence[Known]) -> Iterator[Step]:
    simp = "simp_all" if shape.facts else "simp"
    unfolded = [each.name for each in shape.definitions if each.direct and not each.core][:1]
    laws = [each.name for each in premises if _rewrites(each)]
    for size, cost in ((3, 0.1), (8, 0.4), (16, 1.2)):
        if laws:
            yield Step(f"{simp} [{', '.join(laws[:size])}]", cost)
        if laws and unfolded:
            yield Step(f"{simp} [{', '.join([*unfolded, *laws[:size]])}]", cost + 0.6)
        if premises and size < 16:
            yield Step(f"grind [{', '.join(each.name for each in premises[:size])}]", cost + 0.5, 1.2)
    for rank, each in enumerate(premises):
        cost = 0.2 + 0.08 * rank
        yield Step(f"apply {each.name}", cost, 0.3)
        if _rewrites(each):
            yield Step(f"rw [{each.name}]", cost + 0.3, 0.3)
            yield Step(f"rw [← {each.name}]", cost + 0.7, 0.3)
            yield Step(f"{simp} [{each.name}]", cost + 0.9, 0.5)
            yield Step(f"{simp} [← {each.name}]", cost + 1.3, 0.3)
        if rank < 6:
            yield Step(f"grind [{each.name}]", cost + 1.8 + 0.1 * rank)


def _rewrites(premise: Known) -> bool:
    conclusion = premise.signature.rpartition("→")[2]
    return " = " in conclusion or " ↔ " in premise.signature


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
