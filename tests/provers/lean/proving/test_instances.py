from formalist.provers.lean.proving import instances
from formalist.provers.lean.proving.shapes import Formula, Local, Shape


def test_closers_of_equal_cost_come_in_one_order_in_every_process():
    claim = Formula(head="P", type="")
    law = Formula(head="forall", type="Nat", text="n", args=(claim,))
    local = Local(name="h", type="", claim=law, data=None, in_target=False, varies=False)
    closers = ["grind", "linarith", "nlinarith"]
    shape = Shape(locals=(local,), target=claim, binders=(), data=None, definitions=(), available=closers)
    assert [step.text.split("\n")[-1] for step in instances.steps(shape)] == closers
