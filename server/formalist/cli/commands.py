"""The commands and their options. Each imports its work when it runs, so that start-up is quick."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from formalist import __version__
from formalist.cli import lab

Paths = Annotated[list[Path], Parameter(name="PATH", help="Lean or Agda files, or folders of them.")]
Json = Annotated[bool, Parameter(name="--json", help="Print the results as JSON.")]
Write = Annotated[bool, Parameter(help="Change the files instead of printing a diff.")]
Timeout = Annotated[float, Parameter(help="Seconds for each theorem. The default is 5.")]
Cluster = Annotated[str | None, Parameter(help="Spread the files over the Ray cluster at this HOST:PORT.")]


def serve(*, stdio: Annotated[bool, Parameter(show=False)] = True) -> int:
    """Run the language server on standard input and output."""
    from formalist.lsp.stdio import serve

    return serve()


def formalize(
    paths: Paths, /, *, write: Write = False, as_json: Json = False, cluster: Cluster = None
) -> int:
    """Turn unformalized comments into statements that the prover has elaborated."""
    from formalist.cli.formalize import run

    return asyncio.run(run(paths, write, as_json, cluster))


def check(
    paths: Paths,
    /,
    *,
    as_json: Json = False,
    github: Annotated[bool, Parameter(help="Print the results as GitHub Actions annotations.")] = False,
    model: Annotated[bool, Parameter(help="Have the model read comments that the grammar cannot.")] = False,
    cluster: Cluster = None,
) -> int:
    """Report the prover's diagnostics, and statements that may not mean what they seem to."""
    from formalist.cli.check import run

    return asyncio.run(run(paths, as_json, github, model, cluster))


def explain(
    paths: Paths,
    /,
    *,
    lang: Annotated[
        Literal["en", "fr", "sv"] | None, Parameter(help="The language. The default is the project's.")
    ] = None,
    expand: Annotated[bool, Parameter(help="Expand the project's own definitions in place.")] = False,
    as_json: Json = False,
) -> int:
    """Say in plain words what each theorem and definition means."""
    from formalist.cli.explain import run

    return asyncio.run(run(paths, lang, expand, as_json))


def prove(
    paths: Paths,
    /,
    *,
    write: Write = False,
    timeout: Timeout = 5,
    as_json: Json = False,
    cluster: Cluster = None,
) -> int:
    """Replace sorries and holes by proofs that the prover has checked."""
    from formalist.cli.prove import run

    return asyncio.run(run(paths, write, timeout, as_json, cluster))


def extract(
    paths: Paths,
    /,
    *,
    write: Write = False,
    timeout: Timeout = 5,
    export: Annotated[
        Path | None, Parameter(help="Write the project's proved conjectures to this file, as a module.")
    ] = None,
    as_json: Json = False,
    cluster: Cluster = None,
) -> int:
    """Prove theorems by following their informal proofs."""
    from formalist.cli.extract import run

    return asyncio.run(run(paths, write, timeout, export, as_json, cluster))


def learn(
    corpus: Annotated[
        list[Path],
        Parameter(
            name="CORPUS", help="Markdown, LaTeX, text, JSON Lines, Lean or Agda files, or folders of them."
        ),
    ],
    /,
    *,
    into: Annotated[Path, Parameter(help="The Lean or Agda file that gets the definitions. It may be new.")],
    write: Write = False,
    graph: Annotated[Path | None, Parameter(help="Save the dependency graph to this SVG file.")] = None,
    as_json: Json = False,
) -> int:
    """Find the notions that a text defines or uses, and define them in one checked file."""
    from formalist.cli.learn import run

    return asyncio.run(run(corpus, into, write, graph, as_json))


def doctor(*, as_json: Json = False) -> int:
    """Say what was found, what is missing and how to mend it."""
    from formalist.cli.doctor import run

    return asyncio.run(run(as_json))


def create_app() -> App:
    app = App(
        name="formalist",
        version=__version__,
        help="Informal mathematics to checked Lean 4 and Agda.",
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        exit_on_error=False,
    )
    commands: tuple[Callable[..., int], ...] = (
        formalize,
        check,
        explain,
        prove,
        extract,
        learn,
        doctor,
        serve,
    )
    for command in commands + lab.COMMANDS:
        app.command(command)
    return app
