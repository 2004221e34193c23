from formalist.provers.proving import Goal, Outcome, Step
from formalist.reasoning.search.hypertree import Hypertree


def goal(key, independent=True):
    return Goal(key, key, independent=independent)


def grown(*edges):
    """Each edge is a goal, a step, and the goals that it leaves."""
    tree = Hypertree()
    for source, text, left in edges:
        tree.expand(tree.node(goal(source)), Outcome(Step(text), "ran", tuple(map(goal, left))), 1)
    return tree, tree.node(goal("a"))


def test_a_step_needs_all_its_goals_and_equal_goals_are_proved_once():
    edges = [("a", "split", "bc"), ("b", "left", "d"), ("c", "right", "d")]
    assert grown(*edges, ("b", "done", ""))[1].proof is None
    _, root = grown(*edges, ("d", "done", ""))
    assert [step.text for step in root.proof.steps] == ["split", "left", "done", "right", "done"]


def test_a_cycle_proves_nothing_and_ends_the_search():
    tree, root = grown(("a", "there", "b"), ("b", "back", "a"))
    assert (root.proof, tree.cheapest(root)) == (None, None)


def test_goals_that_share_an_unknown_are_not_searched_apart():
    tree, root = grown()
    tree.expand(root, Outcome(Step("apply trans"), "ran", (goal("b", independent=False),)), 1)
    assert not root.edges


def test_the_search_leaves_an_edge_that_has_had_much_time():
    tree, root = grown(("a", "first", "bc"), ("a", "second", "d"))
    for key, cost in (("b", 1), ("c", 0), ("d", 2)):
        tree.offer(tree.node(goal(key)), [Step("try", cost)])
    assert tree.cheapest(root).node.goal.key == "b"
    root.edges[0].seconds = 5
    assert tree.cheapest(root).node.goal.key == "d"


def test_a_pruned_proof_gives_way_to_another():
    tree, root = grown(("a", "one", ""), ("a", "other", ""))
    tree.prune(lambda _, outcome: outcome.step.text == "one")
    assert root.proof.step.text == "other"


def test_the_goal_of_a_safe_step_comes_before_cheaper_steps_beside_it():
    tree, root = grown()
    tree.offer(root, [Step("other", 0.5)])
    tree.expand(root, Outcome(Step("intro", safe=True), "ran", (goal("b"),)), 1)
    tree.offer(tree.node(goal("b")), [Step("try", 1)])
    assert tree.cheapest(root).node.goal.key == "b"
    root.edges[0].seconds = 5
    assert tree.cheapest(root).node is root
