"""The propositions that relation signs make, and the types that expressions name."""

from dataclasses import replace

from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Const,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    joined,
    map_children,
    substitute,
    subterms,
)
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS, PROP, RAT, REAL, TYPE, function, set_of

NUMBER_SETS: dict[str, Term] = dict(zip("ℕℤℚℝℂ", NUMBERS, strict=True))
PLAIN_LETTERS: dict[str, Term] = {"N": NAT, "Z": INT, "Q": RAT, "R": REAL, "C": COMPLEX}
_DIRECT = {"=": "eq", "≔": "eq", "≠": "ne", "<": "lt", "≤": "le", ">": "gt", "≥": "ge", "∣": "divides"}
_DIRECT |= {"|": "divides", "⊊": "proper_subset", "⊥": "perpendicular", "∥": "parallel"}
_MIRRORED = {"⊇": "⊆", "⊃": "⊂", "⊋": "⊊"}
NEGATED = {"∉": "∈", "∤": "∣", "⊈": "⊆", "≮": "<", "≰": "≤", "≯": ">", "≱": "≥", "≢": "≡"}
RELATIONS = frozenset([*_DIRECT, *_MIRRORED, *NEGATED, "∈", "⊆", "⊂", "≡"])
_CONNECTIVES = frozenset(["not", "and", "or", "implies", "iff"])
_PROPOSITIONS = frozenset(
    [
        *_DIRECT.values(),
        *_CONNECTIVES,
        "member",
        "subset",
        "congruent",
        "is_a",
        "tends",
        "equivalent",
        "subset_either_way",
    ]
)
_PAIRS = ("ab", "cd", "mn", "xy", "uv")
ZERO = Num("0")
VAGUE = (App("number"), App("whole"), App("coefficient"))
"""Kinds of number that leave the type to use. A coefficient is the k of "of the form 4k + 1"."""
INDEXED = App("indexed")
"""Stands as the type of `a_n` until it has one, to tell it from `a(n)`."""


def is_proposition(term: Term) -> bool:
    """As far as its form shows. The parser marks applied predicates with the type `PROP`."""
    if isinstance(term, Bind):
        return term.binder not in ("lambda", "set")
    return term.type == PROP or (isinstance(term, App) and term.concept in _PROPOSITIONS)


def negation(term: Term) -> Term:
    if isinstance(term, App) and term.concept == "eq":
        return App("ne", term.args, span=term.span)
    return App("not", (term,), span=term.span)


def relate(sign: str, left: Term, right: Term, modulus: Term | None = None) -> Term:
    if sign in NEGATED:
        return negation(relate(NEGATED[sign], left, right, modulus))
    if sign in _MIRRORED:
        return relate(_MIRRORED[sign], right, left)
    if sign in "=≡" and sum(_is_plus_minus(part) for part in subterms(right)) == 1:
        return joined("or", (relate(sign, left, _signed(right, plus), modulus) for plus in (True, False)))
    if sign == "≠" and sum(_is_plus_minus(part) for part in subterms(right)) == 1:
        return joined("and", (relate(sign, left, _signed(right, plus), modulus) for plus in (True, False)))
    if modulus is not None and sign in "=≡≠":
        congruence = app("congruent", left, right, modulus)
        return negation(congruence) if sign == "≠" else congruence
    match sign, left:
        case "=", App("limit", (sequence, point)):
            return limit(sequence, point, right)
        case "=", App("tuple") if isinstance(right, Num):
            raise Unreadable(
                "a pair is no number; for a common divisor write gcd", *filter(None, [right.span])
            )
        case "=" | "≠", App("cons", (Var(), App("nil"))) if _is_bracketed_letter(right):
            raise Unreadable("say what the brackets mean here", *filter(None, [left.span]))
        case "∈", _:
            return membership(left, right)
        case "⊆" | "⊂", _ if right in NUMBERS and left not in NUMBERS:
            return app("is_a", left, set_of(right))
        case "⊆", _:
            return app("subset", left, right)
        case "⊂", _:
            return app("subset_either_way", left, right)
        case "≡", _:
            return app("equivalent", left, right)
    return app(_DIRECT[sign], left, right)


def _is_bracketed_letter(term: Term) -> bool:
    """`[x] = [y]` speaks of classes or whole parts, and hardly of lists."""
    match term:
        case App("cons", (Var(), App("nil"))):
            return True
    return False


def is_congruence(left: Term, right: Term) -> bool:
    """Nobody writes the right side of `n = 1 mod 3` for the number 1, or says that `a²` is a remainder."""
    match left, right:
        case App("add" | "sub" | "mul" | "pow" | "factorial"), App("mod", span=Span()):
            return "mod" not in _concepts(left)
        case Var(name), App("mod", (Var(other), _), span=Span() as span) if name + other in _PAIRS:
            raise Unreadable("this may be a congruence or a remainder; write ≡, or add parentheses", span)
    match right:
        case App("mod", (Num(digits) | App("neg", (Num(digits),)), modulus)) if concept_of(left) != "mod":
            is_reduced = isinstance(modulus, Num) and float(digits) < float(modulus.digits)
            return bool(free_names(left)) and (is_reduced or digits in ("0", "1"))
    return False


def limit(function: Term, point: Term, value: Term) -> Term:
    infinity = App("infinity")
    if point != infinity:
        return App("limit_at", (function, point, value), type=PROP)
    if isinstance(function, Bind) and function.name in ("n", "k", "m"):
        function = replace(function, domain=NAT)
    if value == infinity:
        return App("tends_to_infinity", (function,), type=PROP)
    return App("converges_to", (function, value), type=PROP)


def membership(element: Term, container: Term) -> Term:
    match element, container:
        case _, App(sort, ()) if container in NUMBERS:
            return app("is_a", element, App(sort))
        case _, App("part", (numbers, Var(sign))):
            whole = NAT if numbers == INT and sign in ">≥" else numbers
            bound = [] if (whole, sign) == (NAT, "≥") else [_compared_with_zero(element, sign)]
            return joined("and", [app("is_a", element, whole), *bound])
        case _, App("set_difference", (numbers, App("insert", (point, App("empty_set"))))) if (
            numbers in NUMBERS
        ):
            return app("and", app("is_a", element, numbers), app("ne", element, point))
        case _, App("set_difference", (App("real"), App("rat"))):
            return App("irrational", (element,), type=PROP)
        case _, Bind("set", name, _, condition) if "is_a" not in _concepts(condition):
            return substitute(condition, {name: element})
        case App("tuple", (a, b)), App("cross", (first, second)):
            return app("and", membership(a, first), membership(b, second))
        case App("tuple", (a, b)), App("pow", (numbers, Num("2"))):
            return app("and", membership(a, numbers), membership(b, numbers))
    return app("member", element, container)


def as_list(term: Term) -> Term:
    match term:
        case App("closed_interval", (first, second)):
            return app("cons", first, app("cons", second, App("nil")))
    return term


def _concepts(term: Term) -> set[str]:
    return {part.concept for part in subterms(term) if isinstance(part, App)}


def as_type(term: Term) -> Term:
    match term:
        case App("native", (inner,)):
            return as_type(inner)
        case Var(name):
            return PLAIN_LETTERS.get(name, Var(name, type=TYPE))
        case App("tends" | "implies", (Var("X" | "Y" | "Z" as first), Var("X" | "Y" | "Z" as second))) if (
            first + second != "ZZ"
        ):
            return function(Var(first, type=TYPE), Var(second, type=TYPE))
        case App("tends" | "implies", (domain, codomain)):
            return function(as_type(domain), as_type(codomain))
        case App("cross", (first, second)):
            return app("pair", as_type(first), as_type(second))
        case App("set" | "list" | "finset" as container, (element,)):
            return app(container, as_type(element))
        case App(concept, ()) if concept not in ("empty_set", "infinity", "pi"):
            return App(concept)
        case Const():
            return term
    raise Unreadable("only a whole type, such as ℝ, can stand here", *filter(None, [term.span]))


def _compared_with_zero(term: Term, sign: str) -> Term:
    return relate(sign, term, ZERO) if sign in "<≤≠" else relate({">": "<", "≥": "≤"}[sign], ZERO, term)


def _is_plus_minus(term: Term) -> bool:
    return isinstance(term, App) and term.concept == "±"


def _signed(term: Term, plus: bool) -> Term:
    if not isinstance(term, App) or term.concept != "±":
        return map_children(term, lambda child: _signed(child, plus))
    if len(term.args) == 2:
        return App("add" if plus else "sub", term.args)
    return term.args[0] if plus else App("neg", term.args)
