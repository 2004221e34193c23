"""UniGeo's geometry as a small Lean library, made from `unigeo-signature.json`, and its symmetries."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from shutil import which

from formalist.provers.lean.toolchain import search_path
from formalist.statement.terms import Const, Term, Var, map_children, substitute
from formalist.statement.tree import Statement, decompose

HEADER = "import Geometry\n"
_NUMBERS = [
    "/-- The real numbers. -/\naxiom ℝ : Type",
    "@[instance] axiom realNumeral (n : Nat) : OfNat ℝ n",
    *(f"@[instance] axiom real{name} : {name} ℝ" for name in ("Add", "Sub", "Mul", "Div", "LT", "LE")),
]
_NOTATION = """\
notation:max "(" a "─" b ")" => Segment.endpoints a b
macro:max atomic("|" noWs) s:term:max noWs "|" : term => `(Segment.length $s)
notation:71 "∠" a:max ":" b:max ":" c:72 => Angle.degree (Angle.ofPoints a b c)
notation "∟" => Angle.Right
notation:max "△" a:max ":" b:max ":" c:66 => Triangle.ofPoints a b c
infix:50 " ≅ " => Triangle.congruent
infix:50 " ~ " => Triangle.similar
"""
_SYMMETRIES = {
    "Segment.endpoints": "10",
    "Angle.ofPoints": "210",
    "between": "210",
    "Line.intersectsLine": "10",
    "Point.sameSide": "102",
    "Point.opposingSides": "102",
    "distinctPointsOnLine": "102",
    "twoLinesIntersectAtPoint": "102",
    "formTriangle": "120453 201534 102354 021543 210435",
    "formQuadrilateral": "10324576 23015467 32105476 02136745 20316754 13027645 31207654",
}
"""The orders of arguments that say the same."""


def build_library(data: Path, root: Path) -> None:
    signature = json.loads((data / "unigeo-signature.json").read_text("utf-8"))
    lines = list(_NUMBERS)
    for entry in (*signature["sorts"], *signature["functions"], *signature["relations"]):
        usage = f"`{entry['name']} {' '.join(entry['args'])}`: " if "args" in entry else ""
        lines.append(
            f"/-- {usage}{entry['meaning']} -/\naxiom {entry['name']} : {entry.get('type', 'Type')}\n"
        )
    notations = [f"`{each['notation']}` is `{each['expands_to']}`." for each in signature["notations"]]
    files = {
        "Geometry.lean": "\n".join([*lines, _NOTATION]),
        "lakefile.toml": 'name = "geometry"\nlean_lib = [{name = "Geometry"}, {name = "Learned"}]\n',
        "formalist.toml": 'guide = "GUIDE.md"\n',
        "GUIDE.md": "\n".join([*signature["conventions"], *notations]),
    }
    for name, text in files.items():
        (root / name).write_text(text, "utf-8")
    lake = which("lake", path=search_path())
    assert lake, "Lean is not installed."
    subprocess.run([lake, "build", "--quiet", "Geometry"], cwd=root, check=True)


def cases(data: Path, count: int, start: int) -> list[dict[str, str]]:
    """Evenly spread over the file, and so over its five topics."""
    return _spread((data / "unigeo.jsonl").read_text("utf-8").splitlines(), count, start)


def halves(data: Path, root: Path, count: int) -> tuple[Path, list[dict[str, str]]]:
    """A corpus of every other record, and cases from the rest."""
    lines, corpus = (data / "unigeo.jsonl").read_text("utf-8").splitlines(), root / "corpus.jsonl"
    corpus.write_text("\n".join(lines[::2]), "utf-8")
    return corpus, _spread(lines[1::2], count, 0)


def _spread(lines: Sequence[str], count: int, start: int) -> list[dict[str, str]]:
    records = list(map(json.loads, lines))
    chosen = (records[(start + n * len(records) // count) % len(records)] for n in range(count))
    return [{"prose": record["informal"], "reference": record["statement"]} for record in chosen]


def up_to_symmetry(statement: Statement) -> Statement:
    """The line `BA` is called `AB`, and symmetric arguments are in order."""
    lines = {v.name: "".join(sorted(v.name)) for v in statement.variables if v.type == Const("Line")}
    variables = [replace(v, name=lines.get(v.name, v.name)) for v in statement.variables]
    rest = Statement(tuple(statement.premises), statement.conclusions).as_term()
    body = decompose(_ordered(substitute(rest, {a: Var(b, type=Const("Line")) for a, b in lines.items()})))
    return Statement((*variables, *body.context), body.conclusions)


def _ordered(term: Term) -> Term:
    term = map_children(term, _ordered)
    if not isinstance(term, Const) or term.name not in _SYMMETRIES:
        return term
    orders: list[Sequence[Term]] = [
        tuple(term.args[int(index)] for index in order) for order in _SYMMETRIES[term.name].split()
    ]
    return replace(term, args=tuple(min([term.args, *orders], key=repr)))
