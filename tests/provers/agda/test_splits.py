"""The text of a `with`, from given answers. `test_proving.py` has Agda check such steps."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from formalist.provers.agda.proving.goals import Sequent, Variable
from formalist.provers.agda.proving.splits import Splitter
from formalist.provers.agda.proving.trees import Syntax
from formalist.provers.agda.proving.workspace import Spot


@pytest.mark.parametrize(
    ("type_", "patterns"), [("Signal", ["stop", "go"]), (("Dec", "P"), ["yes q", "no ¬q"])]
)
async def test_a_with_renames_its_proof_and_no_constructor(type_, patterns):
    workspace = SimpleNamespace(type_of=AsyncMock(return_value=type_))
    meanings = SimpleNamespace(
        of=AsyncMock(return_value=SimpleNamespace(kind="data")),
        parts=lambda _: {"stop": "Signal", "go": "Signal"},
    )
    syntax, goal = Syntax(), "f x | p x"
    sequent = Sequent((Variable("p", syntax.read("A → B"), True, "A → B"),), syntax.read(goal), goal, syntax)
    [step] = await Splitter(SimpleNamespace(left="t p"), workspace, meanings).steps(Spot(), sequent)
    assert step.text.splitlines() == ["t p with p x", *(f"... | {each} = ?" for each in patterns)]
