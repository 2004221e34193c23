"""Proved steps as theorems of their own, and a module of them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.provers.composing import Lemma
from formalist.provers.lean.composing.moves import proved_by, whole
from formalist.provers.lean.identifiers import IDENTIFIER
from formalist.provers.lean.inquiry import Inquiry
from formalist.provers.lean.names import theorem_name
from formalist.provers.lean.project import project_root
from formalist.provers.lean.proving import problems, script
from formalist.provers.lean.proving.bench import LeanBench
from formalist.provers.lean.surroundings import surroundings
from formalist.provers.protocols import Inexpressible
from formalist.provers.proving import Goal, Proof, Step
from formalist.statement.tree import Statement

_TRIAL_SECONDS = 0.25
"""For the proof without a hypothesis. One that it needs can make a tactic search for long."""


async def goals_after(bench: LeanBench, goal: Goal, step: Step) -> tuple[Goal, ...]:
    [outcome] = await bench.run(goal, [step])
    if outcome.status != "ran" or outcome.assumes:
        raise Inexpressible(outcome.message or "it does not hold here")
    return outcome.goals


async def lemma(
    bench: LeanBench, inquiry: Inquiry, lexicon: Lexicon, goal: Goal, proof: Proof
) -> Lemma | None:
    """Its statement is the goal as Lean prints it, so it is checked again as a theorem."""
    step = whole(script.tactics(proof), [proof], "tactic").step
    if not (least := await _least(bench, goal, step)):
        return None
    *context, target = (" ".join(each.split()) for each in re.split(r"\n(?=\S)", least.text))
    claim = target.removeprefix("⊢ ")
    signature = " ".join([*map(problems.binder, _mentioned(context, claim + " " + step.text)), f": {claim}"])
    [verdict] = await inquiry.verdicts(["\n".join(proved_by(f"example {signature}", step.text.split("\n")))])
    if verdict.status != "elaborates":
        return None
    statement = await bench.statement(least)
    name = theorem_name(Statement((), statement.conclusions), lexicon) if statement else "step"
    return Lemma(name, signature, claim, step.text, _header(bench, f"{signature} {step.text}"))


def module(path: Path, lemmas: Sequence[Lemma], comment: str) -> str:
    """Everything stands in the module's own namespace, so that no name clashes with an imported one."""
    lines = [line for lemma in lemmas for line in lemma.header]
    itself = f"import {_module_name(path)}"
    imports = dict.fromkeys(line for line in lines if _is_import(line) and line != itself)
    namespace = "".join(IDENTIFIER.findall(path.stem)) or "Conjectures"
    blocks, names = ["\n".join(imports), f"/-! {comment} -/", f"namespace {namespace}"], set[str]()
    by_scope: dict[tuple[str, ...], list[Lemma]] = {}
    for each in lemmas:
        by_scope.setdefault(tuple(line for line in each.header if not _is_import(line)), []).append(each)
    for scope, group in by_scope.items():
        blocks += ["\n".join(["section", *scope])] if scope else []
        for each in group:
            variants = (f"{each.name}_{number}" if number > 1 else each.name for number in count(1))
            names.add(name := next(variant for variant in variants if variant not in names))
            blocks.append("\n".join(proved_by(f"theorem {name} {each.signature}", each.proof.split("\n"))))
        blocks += ["end"] if scope else []
    return "\n\n".join(filter(None, [*blocks, f"end {namespace}"])) + "\n"


async def _least(bench: LeanBench, goal: Goal, proof: Step) -> Goal | None:
    """Without the hypotheses that the proof does not need. None if it leans on something unproved."""
    shape = await bench.shape(goal)
    names = [name for name, _ in shape.hypotheses] if shape else []

    async def holds_without(groups: Sequence[Sequence[str]]) -> list[bool]:
        texts = (f"clear {' '.join(group)}\n{proof.text}" for group in groups)
        outcomes = await bench.run(goal, [Step(text, 0, _TRIAL_SECONDS, proof.source) for text in texts])
        return [each.status == "ran" and not (each.goals or each.assumes) for each in outcomes]

    if names and not all(await holds_without([names])):
        spare = await holds_without([[name] for name in names]) if len(names) > 1 else [False]
        names = [name for name, is_spare in zip(names, spare, strict=True) if is_spare]
        names = names if len(names) < 2 or all(await holds_without([names])) else []
    with suppress(Inexpressible):
        if names:
            return (await goals_after(bench, goal, Step(f"clear {' '.join(names)}")))[0]
        return None if await goals_after(bench, goal, proof) else goal
    return None


def _mentioned(context: Sequence[str], text: str) -> list[str]:
    """Without the plain variables that nothing speaks of."""
    kept: list[str] = []
    for line in reversed(context):
        names, _, type_ = line.partition(" : ")
        used = {word for each in (text, *kept) for word in IDENTIFIER.findall(each)}
        wanted = [name for name in names.split() if name in used or " " in type_]
        kept += [f"{' '.join(wanted)} : {type_}"] if wanted else []
    return kept[::-1]


def _header(bench: LeanBench, text: str) -> tuple[str, ...]:
    """A lemma about the file's own declarations imports that file, and opens their namespaces."""
    around, words = surroundings(bench.site), set(IDENTIFIER.findall(text))
    is_local = any(each.name.rpartition(".")[2] in words for each in (*around.definitions, *around.theorems))
    header, path = [f"import {_module_name(bench.site.document.path)}"] * is_local, []
    for line in around.header:
        if line.startswith("namespace "):
            path.append(line.split()[1])
            header += [f"open {'.'.join(path)}"] * is_local
        elif _is_import(line):
            header.append(f"import {line.split()[-1]}")
        elif line.startswith("open "):
            header.append(line.removesuffix(" in"))
    return tuple(header)


def _is_import(line: str) -> bool:
    return "import" in line.split()[:3]


def _module_name(path: Path) -> str:
    parts = path.with_suffix("").relative_to(project_root(path.parent)).parts
    return ".".join(part if IDENTIFIER.fullmatch(part) else f"«{part}»" for part in parts)
