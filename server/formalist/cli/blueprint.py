"""`formalist formalize` on a blueprint, where one LaTeX file leads to others and to Lean files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from formalist.actions.blueprint import Lemma, formalize_lemmas
from formalist.actions.offers import Formalization
from formalist.cli.batch import Status, for_each_file
from formalist.cli.files import SourceFile
from formalist.cli.reports import tell
from formalist.model.client import Model
from formalist.provers.blueprint.plan import Plan
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import Language, blueprint_language
from formalist.statement.source import Document


async def for_each_blueprint(
    paths: Sequence[Path],
    model_for: Callable[[Progress], Model | None],
    deliver: Callable[[SourceFile, str], None],
    report: Callable[[SourceFile, list[Formalization]], Status],
) -> Status:
    """`deliver` gets each Lean file with its new text, and `report` each lemma with its LaTeX file."""
    files: dict[Path, SourceFile] = {}

    def read(path: Path) -> Document:
        if path not in files:
            files[path] = SourceFile.read(_as_shown(path))
        return files[path].document

    async def action(prover: Prover, document: Document, progress: Progress) -> tuple[Plan, list[Lemma]]:
        plan = Plan(document.path, read)
        return plan, await formalize_lemmas(prover, plan, model_for(progress), progress)

    def finish(_: SourceFile, outcome: tuple[Plan, list[Lemma]]) -> Status:
        plan, lemmas = outcome
        for path, module in plan.library.modules.items():
            if (text := module.document.text) != (file := files[path]).document.text:
                deliver(file, text)
                # So that a later blueprint builds on this one, written or not.
                files[path] = replace(file, content=file.encode(text), document=module.document)
                tell(f"{file.path} receives the statements.")
        reported = (report(files[lemma.node.document.path], [lemma.result]) for lemma in lemmas)
        return max(reported, default=Status.DONE)

    return await for_each_file(paths, action, finish, find=_with_languages)


def _as_shown(path: Path) -> Path:
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # On Windows, it is on another drive.
        return path


def _with_languages(paths: Sequence[Path]) -> list[tuple[Path, Language]]:
    return [(path, language) for path in paths if (language := blueprint_language(path))]
