"""The signs that bind a variable over a range: ∑, ∏, ⋃, ⋂, ∫ and lim."""

from abc import abstractmethod
from itertools import takewhile

from formalist.prose.formula.finite_sets import enclosed_set, finite_set
from formalist.prose.formula.operators import Operators
from formalist.prose.formula.relations import RELATIONS, membership
from formalist.prose.formula.series import index_range
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    fresh_name,
    joined,
    operands,
)
from formalist.statement.types import NAT, UNKNOWN

_ENDING = RELATIONS | {*"∑∏,∧∨⇒↔"}


class BigOperators(Operators):
    integrating = False

    @abstractmethod
    def argument(self) -> Term:
        """What a superscript, a subscript or a LaTeX command takes."""

    def big_operator(self, concept: str) -> Term:
        self.expect("_")
        condition = self.index_condition()
        # As is usual, a p that is not counted from one number to another runs over the primes.
        is_counted = concept_of(condition) not in ("divides", "le", "lt")
        match condition:
            case App("eq", (Var(index), first)) if self.skip("^"):
                if (last := self.argument()) == App("infinity"):
                    return self.series(concept, index, first)
                indices = index_range(first, last)
            case App("and", (App("le", (first, Var(index))), App("le", (Var(same), last)))) if same == index:
                indices = index_range(first, last)
            case App("lt", (Var(index), count)):
                indices = app("below", count)
            case App("divides", (Var(index), number)):
                indices = app("divisors", number)
            case _ if {"i", "j"} <= set(free_names(condition)) and operands("and", condition)[2:]:
                self.fail("a sum over two indices is not read")
            case _:
                index = (free_names(condition) or [""])[0]
                members = Bind("set", index, UNKNOWN, condition)
                bounded = finite_set(members) or (concept_of(condition) == "member" and enclosed_set(members))
                indices = bounded or self.fail("the range of this index is not known")
        if index == "p" and not is_counted:
            indices = app("filter", indices, Bind("lambda", index, NAT, app("prime", Var(index))))
        summand = self.product()
        ahead = takewhile(lambda symbol: symbol.text not in _ENDING, self.symbols[self.index :])
        if self.sign in ("+", "-") and any(symbol.text == index for symbol in ahead):
            self.fail(f"it is unclear how far the range of {index} reaches; add parentheses")
        return app(concept, indices, Bind("lambda", index, NAT, summand))

    def index_condition(self) -> Term:
        """Several may be listed, as in `d ∣ n, d < n`."""
        if self.skip("(") or self.skip("{"):
            return joined("and", self.items(")}")[0])
        return self.argument()

    def series(self, concept: str, index: str, first: Term) -> Term:
        """The limit of its partial sums, which unlike a library's `∑'` claims that it converges."""
        summand = Bind("lambda", index, NAT, self.product())
        last = fresh_name("NMK", [index, *free_names(summand)])
        partial = app(concept, index_range(first, Var(last)), summand)
        return app("limit", Bind("lambda", last, NAT, partial), App("infinity"))

    def big_union(self) -> Term:
        """Or intersection. An index that runs from a numeral, or is only named, is a natural number."""
        binder: Binder = "exists" if self.take().text == "⋃" else "forall"
        self.expect("_")
        match condition := self.index_condition():
            case App("eq", (Var() as index, first)) if self.skip("^"):
                upper = [app("le", index, last) for last in [self.argument()] if last != App("infinity")]
                condition = joined("and", [app("is_a", index, NAT), app("le", first, index), *upper])
            case App("ge" | "gt", (Var() as index, Num())) if index.name in "ijkmn":
                condition = app("and", app("is_a", index, NAT), condition)
            case Var() as index if index.name in "ijkmn":
                condition = app("is_a", index, NAT)
            case App("member" | "is_a" | "gt" | "ge", (Var() as index, _)):
                pass
            case _:
                self.fail("the range of this index is not known")
        part = self.factor()
        member = Var(fresh_name("xyz", free_names(app("and", condition, part))))
        body = app("and" if binder == "exists" else "implies", condition, membership(member, part))
        return Bind("set", member.name, UNKNOWN, Bind(binder, index.name, UNKNOWN, body))

    def integral(self) -> Term:
        self.take()
        self.expect("_")
        lower = self.argument()
        self.expect("^")
        upper, self.integrating = self.argument(), True
        body, self.integrating = self.sum(), False
        self.expect("d")
        return app("integral", lower, upper, Bind("lambda", self.variable(), UNKNOWN, body))

    def limit(self) -> Term:
        self.take()
        self.expect("_")
        match self.argument():
            case App("tends", (Var(name), point)):
                return app("limit", Bind("lambda", name, UNKNOWN, self.product()), point)
        return self.fail()
