from dataclasses import replace
from types import SimpleNamespace

from formalist.project import project_of
from formalist.provers.protocols import Known
from formalist.reasoning.translation.briefing import briefing_at
from formalist.statement.tree import Definition, Variable
from formalist.statement.types import PROP, REAL

BELOW = "The number y lies below x."


class Catalog:
    async def search(self, queries, limit, *, theorems=False):
        found = [Known("Below", "", BELOW), *(Known(f"lies{number}", "") for number in range(3))]
        return [found for _ in queries]

    async def describe(self, found):
        return [replace(each, signature="ℝ → ℝ → Prop") for each in found]


async def test_a_docstring_comes_with_the_parameters_that_it_names(tmp_path):
    parameters = (Variable("x", REAL), Variable("y", REAL))
    definitions = [
        Definition("Below", parameters, PROP, BELOW),
        Definition("Near", parameters, PROP, "Close."),
    ]
    around = SimpleNamespace(
        language="Lean 4",
        fence="lean",
        documentation="",
        header=(),
        theorems=(),
        definitions=(),
        attributes=(),
    )
    place = SimpleNamespace(surroundings=around, definitions=definitions, catalog=Catalog())
    briefing = await briefing_at(place, project_of(tmp_path / "A.lean"), ["one lies under two"])
    listed = {each.name: each.documentation for each in briefing.declarations}
    assert (listed["Below"], listed["Near"]) == (f"Arguments x y. {BELOW}", "Close.")
