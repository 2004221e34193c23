"""The lab's commands and their options. Each imports its work when it runs."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter
from cyclopts.validators import Number

from formalist.cli.training import iterate, train

Formal = Literal["agda", "lean", "rocq", "dedukti"]
Natural = Literal["en", "fr", "sv"]
Split = Literal["train", "validation", "test"]
Json = Annotated[bool, Parameter(name="--json", help="Print the results as JSON.")]
_POSITIVE = Number(gte=1)


def corpus(
    paths: Annotated[
        list[Path], Parameter(name="PATH", help="Lean, Agda or Dedukti files, or folders of them.")
    ],
    /,
    *,
    out: Annotated[Path, Parameter(help="The JSON Lines file to write.")],
    variants: Annotated[
        int, Parameter(help="The most wordings in each language. The default is 12.", validator=_POSITIVE)
    ] = 12,
    split: Annotated[
        Literal["random", "definitions"],
        Parameter(help="8:1:1 by statement, the default; or definitions to train on and theorems to test."),
    ] = "random",
    formal: Annotated[
        list[Formal] | None, Parameter(help="Only this formal language. It may be repeated.")
    ] = None,
    natural: Annotated[
        list[Natural] | None, Parameter(help="Only this natural one. It may be repeated.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Write the statements and definitions of source files in four formal and three natural languages."""
    from formalist.cli.corpus import run
    from formalist.lab.corpus import Corpus
    from formalist.lab.records import FORMAL, NATURAL

    return asyncio.run(
        run(paths, out, Corpus(variants, split, formal or FORMAL, natural or NATURAL), as_json)
    )


def score(
    data: Annotated[Path, Parameter(name="DATA", help="A corpus, or another JSON Lines file of its shape.")],
    /,
    *,
    formal: Annotated[Literal["lean", "agda"], Parameter(help="The target. The default is lean.")] = "lean",
    natural: Annotated[Natural, Parameter(help="The language of the wordings. The default is en.")] = "en",
    split: Annotated[Split | None, Parameter(help="Only this part of the data.")] = None,
    wordings: Annotated[
        int | None, Parameter(help="Only the first few wordings of each theorem.", validator=_POSITIVE)
    ] = None,
    model: Annotated[bool, Parameter(help="Score the configured model instead of the grammar.")] = False,
    outputs: Annotated[
        Path | None, Parameter(help="Score these JSON Lines of `id` and `output` instead.")
    ] = None,
    context: Annotated[
        Path | None, Parameter(help="The file at whose end the statements are checked.")
    ] = None,
    marks: Annotated[Path | None, Parameter(help="Save each case with its outcome to this file.")] = None,
    as_json: Json = False,
) -> int:
    """Score the grammar, a model or a file of outputs on the theorems of a data set."""
    from formalist.cli.score import run
    from formalist.lab.cases import cases_in
    from formalist.lab.records import read_records

    cases = list(cases_in(read_records(data), formal, natural, split, wordings))
    return asyncio.run(run(data, cases, model, outputs, context, marks, as_json))


COMMANDS: tuple[Callable[..., int], ...] = (corpus, score, train, iterate)
