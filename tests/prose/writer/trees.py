"""Random typed statements, built from the signatures of the lexicon's primitive concepts."""

from formalist.lexicon.concepts import OF_DEFINITIONS
from formalist.lexicon.files import builtin
from formalist.lexicon.signatures import parse_type
from formalist.statement.terms import App, Bind, Call, Cast, Num, Var, app, free_names, substitute
from formalist.statement.tree import Conclusion, Premise, Statement, Variable
from formalist.statement.types import (
    COMPLEX,
    INT,
    NAT,
    NUMBERS,
    PROP,
    RAT,
    REAL,
    TYPE,
    function,
    list_of,
    set_of,
)

CONNECTIVES = ("not", "and", "or", "implies", "iff")
ALPHA, PAIR = Var("α"), app("pair", NAT, REAL)
ORDERED = (NAT, INT, RAT, REAL)
NAMES = {
    NAT: "nmk",
    INT: "abc",
    RAT: "qr",
    REAL: "xyt",
    COMPLEX: "zw",
    ALPHA: "sv",
    PROP: "PQ",
    set_of(REAL): "AB",
    set_of(NAT): "ST",
    set_of(ALPHA): "UV",
    set_of(set_of(NAT)): "W",
    set_of(PAIR): "X",
    PAIR: "p",
    app("finset", NAT): "E",
    list_of(NAT): ["l", "xs"],
    list_of(ALPHA): ["ys"],
    function(REAL, REAL): "fg",
    function(NAT, REAL): "uh",
    function(NAT, NAT): "φ",
    function(ALPHA, ALPHA): "F",
}
LIMITS = {
    "neg": {"N": (INT, RAT, REAL, COMPLEX)},
    "abs": {"N": (INT, RAT, REAL)},
    "floor": {"N": (RAT, REAL)},
    "ceil": {"N": (RAT, REAL)},
    "prime": {"Z": (NAT,)},
    "sum": {"A": (NAT,)},
    "product": {"A": (NAT,)},
    **{concept: {"N": NUMBERS} for concept in ("add", "sub", "mul", "div", "pow")},
    **{concept: {"A": (*NUMBERS, *(t for t in NAMES if t != PROP))} for concept in ("eq", "ne")},
}
RANGES = {"N": ORDERED, "M": (NAT, REAL), "Z": (NAT, INT), **dict.fromkeys("ABC", (NAT, REAL, ALPHA))}
EXPONENTS = {RAT: (NAT, INT), REAL: (NAT, INT, REAL)}
"""Read-back starts from a prover's term, and no such term is taken for one of these."""
SIGNATURES = {
    name: ([parse_type(text) for text in concept.takes], parse_type(concept.gives))
    for name, concept in builtin().concepts.items()
    if concept.spellings(["mathlib", "lean"])
    and concept.gives != "type"
    and name not in (*CONNECTIVES, "true", *OF_DEFINITIONS)
}


class Trees:
    def __init__(self, random):
        self.random = random
        self.variables = {}
        self.bound, self.atoms = set(), set()

    def statement(self):
        premises = [Premise(self.claim(2, {})) for _ in range(self.random.choice([0, 0, 1, 2]))]
        claim = self.claim(self.random.choice([1, 2, 3]), {})
        variables = [Variable(name, type) for name, type in self.variables.items()]
        return Statement((Variable("α", TYPE), *variables, *premises), (Conclusion(claim),))

    def claim(self, depth, scope):
        form = self.random.choice(["atom", "atom", "connective", "quantifier"]) if depth else "atom"
        if form == "quantifier":
            binder = self.random.choice(["forall", "forall", "exists", "exists", "exists_unique"])
            return self.binder(binder, self.random.choice([*NUMBERS, *NAMES]), PROP, depth - 1, scope)
        if form == "connective":
            concept = self.random.choice(CONNECTIVES)
            return App(concept, tuple(self.claim(depth - 1, scope) for _ in range(1 + (concept != "not"))))
        if self.random.random() < 0.05:
            atom = self.variable(PROP, scope)
        else:
            atom = self.application(PROP, self.random.choice([0, 1, 2]), scope, self.random.random() < 0.5)
        # The reader refuses a clause that is joined to itself.
        if atom in self.atoms:
            return self.claim(0, scope)
        self.atoms.add(atom)
        return atom

    def binder(self, binder, domain, result, depth, scope):
        name = self.unused(domain, {*scope, *self.variables})
        self.bound.add(name)
        inner = {**scope, name: domain}
        body = self.claim(depth, inner) if result == PROP else self.value(result, depth, inner)
        type = {"set": set_of(domain), "lambda": function(domain, result)}.get(binder)
        return Bind(binder, name, domain, body, type=type)

    def unused(self, type, taken):
        letters = NAMES.get(type, "GH" if type.concept == "function" else "CD") if type != ALPHA else "sv"
        return next(name for mark in ("", *"₁₂₃₄₅₆₇₈₉") for x in letters if (name := x + mark) not in taken)

    def variable(self, type, scope):
        bound = [name for name, own in scope.items() if own == type]
        known = bound * 3 + [
            name for name, own in self.variables.items() if own == type and name not in scope
        ]
        if known and (len(known) > 1 or self.random.random() < 0.5):
            return Var(self.random.choice(known), type=type)
        name = self.unused(type, {*self.bound, *self.variables})
        self.variables[name] = type
        return Var(name, type=type)

    def value(self, type, depth, scope):
        chance, head = self.random.random(), getattr(type, "concept", None)
        if type in NUMBERS[1:] and chance < 0.15:
            value = self.value(self.random.choice(NUMBERS[: NUMBERS.index(type)]), depth, scope)
            return Cast(value.value if isinstance(value, Cast) else value, type=type)
        if type in NUMBERS and chance < 0.35:
            return Num(self.random.choice(["0", "1", "2", "17", *["0.5"] * (type in (RAT, REAL))]), type=type)
        if not depth or chance < 0.4:
            return self.variable(type, scope)
        if head == "function" and chance < 0.7:
            return self.binder("lambda", *type.args, depth - 1, scope)
        if head == "set" and chance < 0.55:
            return self.binder("set", *type.args, PROP, depth - 1, scope)
        if type in (NAT, REAL, ALPHA) and (chance < 0.5 or type == ALPHA):
            domain = self.random.choice([type, NAT] if type == REAL else [type])
            head = self.value(function(domain, type), self.random.choice([0, 0, 1]), scope)
            return Call(head, (self.value(domain, depth - 1, scope),), type=type)
        return self.application(type, depth - 1, scope, chance > 0.75)

    def application(self, type, depth, scope, common):
        """`common` favours the signs of arithmetic, where types and truncation are at stake."""
        fitting = [(name, found) for name in SIGNATURES if (found := self.instance(name, type)) is not None]
        usual = [(name, found) for name, found in fitting if name in LIMITS or name in ("lt", "le", "gt")]
        if not fitting:
            return self.variable(type, scope)
        name, found = self.random.choice(usual if common and usual else fitting)
        parameters = SIGNATURES[name][0]
        ranges = RANGES | LIMITS.get(name, {}) | ({"M": EXPONENTS.get(type, (NAT,))} if name == "pow" else {})
        for letter in free_names(App("", tuple(parameters))):
            found.setdefault(letter, self.random.choice(ranges[letter]))
        types = [substitute(parameter, found) for parameter in parameters]
        args = [self.value(wanted, depth, scope) for wanted in types]
        if name in ("sum", "product", "integral"):
            args[-1] = self.binder("lambda", *types[-1].args, depth, scope)
        return App(name, tuple(args), type=None if type == PROP else type)

    def instance(self, name, type):
        found = {}
        ranges = {"N": ORDERED, "Z": RANGES["Z"]} | LIMITS.get(name, {})

        def fits(pattern, type):
            if isinstance(pattern, Var):
                return found.setdefault(pattern.name, type) == type and type in ranges.get(
                    pattern.name, [type]
                )
            same = isinstance(type, App) and type.concept == pattern.concept
            return same and all(map(fits, pattern.args, type.args))

        return found if fits(SIGNATURES[name][1], type) else None
