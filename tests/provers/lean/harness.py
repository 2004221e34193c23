"""Driving the Lean prover from text in which `‸` marks the comment."""

import subprocess
from shutil import which

from formalist.lexicon.files import builtin
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.lean.toolchain import search_path
from formalist.statement.source import Document
from formalist.statement.terms import Var, app
from formalist.statement.tree import Conclusion, Statement, Variable
from formalist.statement.types import NAT

CURSOR = "‸"


def marked(path, text):
    document, offset = Document(path, text.replace(CURSOR, "")), text.index(CURSOR)
    [comment] = [c for c in LeanScanner().comments(document) if c.span.start <= offset < c.span.end]
    return document, comment


async def place_at(prover, path, text):
    return await prover.place(*marked(path, text))


def reflexivity(in_scope=False):
    n = Var("n", type=NAT)
    return Statement((Variable("n", NAT, in_scope),), (Conclusion(app("le", n, n)),))


async def formalized(prover, path, text, in_scope=False):
    """The text with `n ≤ n` stated at the cursor, which Lean must accept."""
    place = await place_at(prover, path, text)
    draft = await place.draft(reflexivity(in_scope), builtin())
    [verdict] = await place.check([draft])
    assert verdict.status == "elaborates", verdict.message
    return place.site.document.edited(draft.edits).text


async def statuses(place, *signatures):
    verdicts = await place.check([place.site.draft("candidate", signature) for signature in signatures])
    return [verdict.status for verdict in verdicts]


async def errors(prover, document):
    found = await prover.diagnostics(document, lambda _: None)
    return [d.span.of(document.text) for d in found if d.severity == "error"]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def lake_build(root):
    subprocess.run([which("lake", path=search_path()), "build"], cwd=root, check=True, capture_output=True)
