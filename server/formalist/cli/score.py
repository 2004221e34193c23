"""`formalist score`."""

import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing
from functools import cache
from pathlib import Path

from pydantic import BaseModel
from rich.console import Console
from rich.progress import track

from formalist.cli.batch import Status, cancel_on_termination
from formalist.cli.reports import tell
from formalist.lab.cases import Case, above_source, saved_context, scratch_context
from formalist.lab.output import staged
from formalist.lab.records import read_lines, read_records
from formalist.lab.scoring import Mark, Scores, System, by_grammar, by_model, by_outputs, marked
from formalist.model.client import connect
from formalist.model.configuration import NO_MODEL, model_settings
from formalist.provers.registry import LANGUAGES, Provers, language_of
from formalist.statement.source import Document, FormalistError


class Output(BaseModel):
    id: str
    output: str


async def run(
    data: Path,
    cases: Sequence[Case],
    model: bool,
    outputs: Path | None,
    context: Path | None,
    saved: Path | None,
    as_json: bool,
) -> Status:
    if not cases:
        raise FormalistError(f"{data} has no theorem in these languages and this split.")
    if saved and (language_of(saved) or _is_among(saved, [data, outputs])):
        raise FormalistError(f"--marks would overwrite {saved}. Give it another name.")
    language = next(each for each in LANGUAGES if each.name == cases[0].formal)
    if context and language_of(context) != language:
        raise FormalistError(f"{context} is no {language.name} file. --formal sets the language.")
    marks: list[Mark] = []
    cancel_on_termination()
    async with AsyncExitStack() as stack:
        system = await _system(model, outputs, cases, stack)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        file = stack.enter_context(staged(saved)) if saved else None
        prover = (await stack.enter_async_context(aclosing(Provers()))).of(language)
        given = _given(context) if context else None
        scratch = cache(lambda: scratch_context(folder, cases[0].formal, read_records(data)))
        shown = track(cases, "Scoring", console=Console(stderr=True), transient=True)
        async for mark in marked(
            prover, shown, system, lambda case: given or above_source(case) or scratch()
        ):
            marks.append(mark)
            if file:
                print(mark.model_dump_json(), file=file)
    scores = Scores.of(marks)
    print(scores.model_dump_json(indent=2) if as_json else scores)
    if faulty := next((mark for mark in marks if mark.reference_fault), None):
        tell(f"The reference of {faulty.id} does not elaborate: {faulty.reference_fault}")
        tell("If the references need imports or definitions, --context names a file that has them.")
    return Status.FINDINGS if faulty or scores.not_checked else Status.DONE


def _is_among(path: Path, others: Sequence[Path | None]) -> bool:
    return any(other and other.resolve() == path.resolve() for other in others)


def _given(context: Path) -> Document:
    try:
        return saved_context(context)
    except FormalistError as error:
        raise FormalistError(f"{context}: {error}") from error


async def _system(model: bool, outputs: Path | None, cases: Sequence[Case], stack: AsyncExitStack) -> System:
    if model and outputs:
        raise FormalistError("Give either --model or --outputs.")
    if outputs:
        texts = {line.id: line.output for line in read_lines(outputs, Output)}
        if not any(case.id in texts for case in cases):
            raise FormalistError(f"{outputs} has the id of no case, such as “{cases[0].id}”.")
        return by_outputs(texts)
    if not model:
        return by_grammar
    if endpoint := await stack.enter_async_context(connect(model_settings())):
        return by_model(endpoint)
    raise FormalistError(NO_MODEL)
