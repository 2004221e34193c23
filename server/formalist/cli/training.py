"""`formalist train` and `formalist iterate`. Each imports its work when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter
from cyclopts.validators import Number

from formalist.lab.training.recipe import Recipe
from formalist.statement.source import FormalistError

if TYPE_CHECKING:
    from formalist.lab.training.examples import Syllabus

Base = Annotated[str, Parameter(help="The chat model to tune: its name on Hugging Face, or its folder.")]
Out = Annotated[Path, Parameter(help="The run's folder. The same command resumes an interrupted run.")]
Formal = Annotated[
    list[Literal["agda", "lean", "rocq", "dedukti"]] | None,
    Parameter(help="A formal language to teach. It may be repeated. The default is lean and agda."),
]
Natural = Annotated[
    list[Literal["en", "fr", "sv"]] | None,
    Parameter(help="A natural language to teach. It may be repeated. The default is all three."),
]
Options = Annotated[Recipe | None, Parameter(name="*", group="Recipe", show_default=True)]
_POSITIVE = Number(gte=1)


def train(
    data: Annotated[list[Path], Parameter(name="DATA", help="Corpora, as `formalist corpus` writes them.")],
    /,
    *,
    base: Base,
    out: Out,
    formal: Formal = None,
    natural: Natural = None,
    recipe: Options = None,
) -> int:
    """Tune a model with LoRA to formalize as a corpus does."""
    from formalist.cli.reports import tell

    (recipe := recipe or Recipe()).validate()
    syllabus = _syllabus(data, formal, natural)
    if not syllabus.training:
        raise FormalistError(
            "The data has nothing to train on in these languages, outside its held-out splits."
        )

    from formalist.lab.training.tuning import tune

    return _finish(tune(base, syllabus, recipe, out, tell).model)


def iterate(
    paths: Annotated[list[Path], Parameter(name="PATH", help="Lean or Agda files, or folders of them.")],
    /,
    *,
    base: Base,
    out: Out,
    rounds: Annotated[int, Parameter(help="The most rounds. The default is 3.", validator=_POSITIVE)] = 3,
    samples: Annotated[
        int, Parameter(help="Tries at each statement. The default is 4.", validator=Number(gte=1, lte=16))
    ] = 4,
    timeout: Annotated[float, Parameter(help="Seconds for each proof. The default is 5.")] = 5,
    data: Annotated[list[Path] | None, Parameter(help="A corpus to teach in each round as well.")] = None,
    formal: Formal = None,
    natural: Natural = None,
    recipe: Options = None,
) -> int:
    """Formalize and prove with a model, train it on what the prover verified, and repeat."""
    from formalist.cli.files import find_sources
    from formalist.cli.prove import require_positive
    from formalist.cli.reports import tell

    (recipe := recipe or Recipe()).validate()
    require_positive(timeout)
    _require_consent(out)
    sources, seed = find_sources(paths), _syllabus(data or [], formal, natural)

    from formalist.lab.training.rounds import Loop

    if model := Loop(sources, base, seed, recipe, samples, timeout, tell).run(rounds, out):
        return _finish(model)
    tell("Nothing new was verified, so no model was trained.")
    return 1


def _require_consent(out: Path) -> None:
    from formalist.model.configuration import configuration_file
    from formalist.project import read_toml
    from formalist.settings import UserConfiguration

    if not (read_toml(configuration_file(), UserConfiguration) or UserConfiguration()).collect:
        raise FormalistError(
            f"This keeps your statements and proofs in {out}, to train on. "
            f"To allow it, put `collect = true` at the top of {configuration_file()}."
        )


def _syllabus(data: list[Path], formal: Formal, natural: Natural) -> "Syllabus":
    """With the prompts of the project in which the command runs."""
    from formalist.cli.reports import tell
    from formalist.lab.records import NATURAL
    from formalist.lab.training.examples import syllabus_of
    from formalist.model.prompts import Prompts
    from formalist.project import FILE_NAME, project_of

    prompts = Prompts(project_of(Path(FILE_NAME)))
    syllabus = syllabus_of(data, prompts, formal or ("lean", "agda"), natural or NATURAL)
    if syllabus.withheld:
        tell(f"Left out {syllabus.withheld} examples whose wording or statement is also in a held-out split.")
    return syllabus


def _finish(model: Path) -> int:
    from formalist.cli.reports import tell

    print(model)
    tell("Serve it under a name of its own, and set `model.compact = true`.")
    return 0
