"""Every code that Formalist can report has a section in the manual."""

import ast
import re
from pathlib import Path

from formalist.actions import check, drift
from formalist.reasoning import traps

ROOT = Path(__file__).parent.parent
CODE_ARGUMENTS = {"Diagnostic": 2, "problems_at": 1}


def strings(node):
    return {
        each.value
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    }


def written_codes(file):
    """Those passed as they are, or through a variable called `code`."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        match node:
            case ast.Call(ast.Name(name), args) if name in CODE_ARGUMENTS:
                code = args[CODE_ARGUMENTS[name]]
                if isinstance(code, ast.Constant) and not {"lean", "agda"} & strings(node):
                    yield code.value
            case ast.Assign([ast.Name("code")], ast.IfExp(_, one, other)) if file.parent.name == "actions":
                yield from (value.value for value in (one, other) if isinstance(value, ast.Constant))


def test_every_code_has_a_section():
    codes = {code for file in (ROOT / "server").rglob("*.py") for code in written_codes(file)}
    assert {"unreadable", "no-answer", "not-run"} <= codes
    pages = {name: (ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in ("diagnostics", "traps")}
    sections = set(re.findall(r"^#+ `?([\w-]+)`?$", "\n".join(pages.values()), re.MULTILINE))
    assert {*codes, check.HINT, *drift.CODES, *traps.CODES} - sections == set()
    assert "(traps.md)" in pages["diagnostics"]
