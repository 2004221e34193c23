"""What the portfolio knows of a goal, from the JSON that `Formalist/Shapes.lean` makes."""

from collections.abc import Iterator, Sequence
from itertools import count

from pydantic import BaseModel, ConfigDict

INTEGERS = ("Nat", "Int")
ORDERED_FIELDS = ("Rat", "Real")
NUMBERS = (*INTEGERS, *ORDERED_FIELDS, "Complex", "NNReal")
ORDERS = ("LE.le", "LT.lt", "GE.ge", "GT.gt")
INFIX = {
    "HPow.hPow": ("^", 75),
    "HMul.hMul": ("*", 70),
    "HDiv.hDiv": ("/", 70),
    "HMod.hMod": ("%", 70),
    "HAdd.hAdd": ("+", 65),
    "HSub.hSub": ("-", 65),
    "Eq": ("=", 50),
    "Ne": ("≠", 50),
    "LE.le": ("≤", 50),
    "LT.lt": ("<", 50),
    "GE.ge": ("≥", 50),
    "GT.gt": (">", 50),
    "Dvd.dvd": ("∣", 50),
}
ARGUMENT = 1024
"""The precedence of a function's argument."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Formula(_Frozen):
    head: str
    """A constant, or one of numeral, variable, call, forall, exists and implies."""
    type: str
    """The head of its type, or of its bound variable's."""
    text: str = ""
    """An atom's if that is a number, or the bound variable's name."""
    args: tuple["Formula", ...] = ()

    @property
    def value(self) -> int | None:
        return int(self.text) if self.head == "numeral" else None

    @property
    def operand_type(self) -> str:
        return self.args[0].type if self.args else ""

    @property
    def sides(self) -> tuple["Formula", ...]:
        """Of a relation. An order's smaller side comes first."""
        return self.args[::-1] if self.head in ("GE.ge", "GT.gt") else self.args

    @property
    def is_strict(self) -> bool:
        return self.head in ("LT.lt", "GT.gt")

    def parts(self, *, under_binders: bool = False) -> Iterator["Formula"]:
        yield self
        if under_binders or self.head not in ("forall", "exists"):
            for arg in self.args:
                yield from arg.parts(under_binders=under_binders)

    def conjuncts(self) -> list["Formula"]:
        return [part for arg in self.args for part in arg.conjuncts()] if self.head == "And" else [self]

    def written(self, precedence: int = 0) -> str:
        """Of a number, or a relation between numbers."""
        if self.head in INFIX:
            sign, own = INFIX[self.head]
            left, right = self.args
            text = f"{left.written(own + (sign == '^'))} {sign} {right.written(own + (sign != '^'))}"
        elif self.head == "Neg.neg":
            text, own = f"-{self.args[0].written(76)}", 65
        elif self.head == "Nat.cast":
            [natural] = self.args
            inner = natural.text if natural.head == "variable" else f"({natural.written()} : Nat)"
            text, own = f"({inner} : {self.type})", ARGUMENT
        elif self.head == "Inv.inv":
            text, own = f"{self.args[0].written(ARGUMENT)}⁻¹", ARGUMENT - 1
        else:
            text = self.text
            own = ARGUMENT if " " not in text else ARGUMENT - 1 if self.head == "call" else 1
        return text if own >= precedence else f"({text})"


class Data(_Frozen):
    """An inductive type."""

    name: str
    indexed: bool
    constructors: tuple[tuple[str, tuple[tuple[str, bool], ...]], ...]
    """Each with its explicit fields, and whether they are recursive."""

    @property
    def recursive(self) -> bool:
        return any(recursive for _, fields in self.constructors for _, recursive in fields)


class Local(_Frozen):
    name: str
    """Empty if it cannot be written."""
    type: str
    claim: Formula | None
    """What a hypothesis says."""
    data: Data | None
    in_target: bool
    varies: bool
    """It is a value that no other variable's type depends on, so an induction can generalize it."""


class Unfoldable(_Frozen):
    name: str
    recursive: bool
    core: bool
    direct: bool
    """The goal mentions it, and not only the body of another."""
    in_target: bool


class Shape(_Frozen):
    locals: tuple[Local, ...]
    target: Formula
    binders: tuple[tuple[str, bool], ...]
    """What could be introduced: its name if it has one, and whether it is a hypothesis."""
    data: Data | None
    definitions: tuple[Unfoldable, ...]
    """The most recently defined first."""
    available: frozenset[str]
    """Those of the tactics and constants asked about that exist here."""

    @property
    def variables(self) -> list[Local]:
        return [each for each in self.locals if each.name and not each.claim]

    @property
    def hypotheses(self) -> list[tuple[str, Formula]]:
        """Those that have names."""
        return [(each.name, each.claim) for each in self.locals if each.name and each.claim]

    @property
    def facts(self) -> list[Formula]:
        return [part for each in self.locals if each.claim for part in each.claim.conjuncts()]

    @property
    def parts(self) -> list[Formula]:
        return [part for formula in (self.target, *self.facts) for part in formula.parts()]

    @property
    def simp(self) -> str:
        return "simp_all" if self.facts else "simp"

    def fresh(self, wanted: Sequence[str]) -> list[str]:
        """Names like these that shadow nothing."""
        taken, names = {each.name for each in self.locals}, []
        for name in wanted:
            variants = (name + (str(number) if number else "") for number in count())
            names.append(next(each for each in variants if each not in taken))
            taken.add(names[-1])
        return names
