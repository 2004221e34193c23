"""Groups of premises that recur, and where a definition's body occurs."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from formalist.reasoning import recurrence
from formalist.reasoning.patterns.matching import occurrence
from formalist.reasoning.recurrence import recurring
from formalist.statement.terms import Const, Var, Verbatim, app, substitute
from formalist.statement.tree import Conclusion, Instance, Premise, Statement, Variable
from formalist.statement.types import NAT, TYPE
from tests.provers.agda.trees import statement, term


def assuming(names, *premises, on="nat"):
    text = "true"
    for premise in reversed(premises):
        text = f"(implies {premise} {text})"
    return statement(f"(forall ({names}) {on} {text})")


def over(names, text):
    return term(text, dict.fromkeys(names.split(), NAT))


def sides(a, b, c):
    return [f"(lt {a} (add {b} {c}))", f"(lt {b} (add {a} {c}))", f"(lt {c} (add {a} {b}))", f"(lt 0 {a})"]


def test_names_order_and_other_premises_do_not_hide_a_group():
    [group] = recurring(
        [
            assuming("a b c", *sides("a", "b", "c")),
            assuming("x y z n", "(even n)", *reversed(sides("z", "x", "y"))),
            assuming("p q r", *sides("p", "q", "r"), "(prime p)"),
        ]
    )
    assert group.premises == tuple(over("a b c", each) for each in sides("a", "b", "c"))
    assert [[value.name for value in use.arguments] for use in group.uses] == [[*"abc"], [*"zxy"], [*"pqr"]]
    assert (group.uses[1].clauses, group.saving) == ((8, 7, 6, 5), 27)


def test_what_differs_becomes_a_parameter():
    rows = [("2", "n"), ("3", "n"), ("5", "n"), ("7", "n")]
    [group] = recurring([assuming("n", f"(lt {k} {n})", f"(divides {k} (add {n} 1))") for k, n in rows])
    assert group.body == over("k n", "(and (lt k n) (divides k (add n 1)))")

    operands = ["n", "(add n 2)", "(mul n n)", "(mul 3 n)"]
    [group] = recurring([assuming("n", f"(prime {each})", f"(lt 2 {each})") for each in operands])
    assert (group.name, group.body) == ("PrimeCondition", over("n", "(and (prime n) (lt 2 n))"))
    assert [use.arguments for use in group.uses] == [(over("n", each),) for each in operands]


def test_a_bound_variable_is_no_parameter_and_is_not_captured():
    texts = [f"(forall {x} nat (le (mul {x} {x}) (add {x} {n})))" for x, n in ("kn", "jk", "ik")]
    [group] = recurring([assuming("n k", text) for text in texts])
    assert group.body == over("n", texts[0])


def test_what_is_not_worth_a_definition():
    assert recurring([assuming("a", "(lt 0 a)")] * 50) == []
    assert recurring([assuming("a b c", *sides("a", "b", "c"))]) == []
    assert recurring([assuming("a b c", *sides("a", "b", "c"), on=on) for on in ("nat", "int")]) == []
    opaque = Premise(app("or", *[app("lt", Var("a"), Verbatim("b"))] * 2))
    assert recurring([Statement((Variable("a", NAT), opaque), ())] * 9) == []


def test_a_type_comes_with_its_instances():
    def commuting(name):
        group = Var(name)
        a, b = Var("a", type=group), Var("b", type=group)
        premise = app("eq", replace(app("mul", a, b), type=group), replace(app("mul", b, a), type=group))
        context = (Variable(name, TYPE), Instance(Const("Group", (group,))), Variable("a", group))
        return Statement((*context, Variable("b", group), Premise(premise)), (Conclusion(premise),))

    [found] = recurring([commuting(name) for name in "GHKGGH"])
    assert found.parameters == (Variable("G", TYPE), Variable("a", Var("G")), Variable("b", Var("G")))
    assert found.instances == (Const("Group", (Var("G"),)),)


values = st.recursive(
    st.sampled_from(["a", "b", "c", "1", "2"]),
    lambda inner: st.builds("({} {} {})".format, st.sampled_from(["add", "mul"]), inner, inner),
    max_leaves=2,
)
premises = st.builds("({} {} {})".format, st.sampled_from(["lt", "eq"]), values, values)
corpora = st.lists(premises, min_size=1, max_size=5).flatmap(
    lambda pool: st.lists(st.lists(st.sampled_from(pool) | premises, max_size=5), max_size=7)
)
quickly = settings(max_examples=60, deadline=None, derandomize=True)


@quickly
@given(corpora)
def test_every_use_gives_its_premises_back(corpus):
    statements = [assuming("a b c", *each) for each in corpus]
    groups = recurring(statements)
    for group in groups:
        names = [parameter.name for parameter in group.parameters]
        for use in group.uses:
            written = {index: statements[use.statement].context[index].term for index in use.clauses}
            given = dict(zip(names, use.arguments, strict=True))
            assert [substitute(premise, given) for premise in group.premises] == list(written.values())
            assert occurrence(names, group.body, written)
    claimed = [(use.statement, index) for group in groups for use in group.uses for index in use.clauses]
    assert len(claimed) == len(set(claimed))
    savings = [group.saving for group in groups]
    assert savings == sorted(savings, reverse=True)
    assert all(saving > 0 for saving in savings)


@quickly
@given(st.lists(st.tuples(st.permutations("abc"), st.lists(premises, max_size=2), st.randoms()), min_size=3))
def test_a_planted_group_is_the_best(plan):
    statements = []
    for names, noise, random in plan:
        planted = [*sides(*names), *(each.replace("(lt", "(le") for each in noise)]
        statements.append(assuming("a b c", *random.sample(planted, len(planted))))
    best = recurring(statements)[0]
    assert best.saving >= 16 * len(plan) - 21


def test_ten_times_the_statements_take_ten_times_the_work(monkeypatch):
    keys, combined = [], recurrence.combined
    monkeypatch.setattr(recurrence, "combined", lambda parts: keys.append(None) or combined(parts))
    crowded = assuming("a b c", *(f"(lt a (add b {n}))" for n in range(10)))
    recurring([crowded] * 2)
    few = len(keys)
    recurring([crowded] * 20)
    assert len(keys) - few == 10 * few


def test_an_occurrence_respects_binders_and_repeated_parameters():
    body = over("n", "(and (lt 2 n) (exists k nat (eq n (mul 2 k))))")

    def found(*texts):
        match = occurrence(["n"], body, {index: over("m j", text) for index, text in enumerate(texts)})
        return match and (match.clauses, match.values["n"])

    assert found("(exists k nat (eq m (mul 2 k)))", "(lt 2 j)", "(gt m 2)") == ((2, 0), over("m", "m"))
    assert not found("(lt 2 j)", "(exists k nat (eq m (mul 2 k)))")
    assert not found("(lt 2 m)", "(exists m nat (eq m (mul 2 m)))")
    assert not found("(lt 2 m)", "(exists k nat (eq m (mul 2 j)))")
