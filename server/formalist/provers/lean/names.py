"""Naming a theorem after what it says, by Mathlib's convention: `even_add_of_odd_of_odd`."""

import re
from itertools import groupby

from formalist.lexicon.concepts import Lexicon
from formalist.provers.lean.identifiers import KEYWORDS
from formalist.statement.relations import ascending
from formalist.statement.terms import App, Bind, Call, Cast, Const, Num, Term, Var, Verbatim, subterms
from formalist.statement.tree import Statement

_LONGEST = 48
_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SIGNS = {"lt": ("pos", "neg"), "le": ("nonneg", "nonpos")}
"""For zero on the left, and on the right."""
_INFIX = """
    and or iff implies eq ne lt le gt ge add sub mul div mod pow divides congruent member list_member subset
    proper_subset union intersection set_difference compose append cons permutation
"""
_SUFFIXES = frozenset({"injective", "surjective", "bijective", "nonempty", "finite", "infinite"})
_WORDS = {
    "implies": "imp",
    "divides": "dvd",
    "congruent": "modEq",
    "fibonacci": "fib",
    "imaginary_unit": "I",
    "real_part": "re",
    "imaginary_part": "im",
    "conjugate": "conj",
    "modulus": "norm",
    "complex_exp": "exp",
    "product": "prod",
    "below": "range",
    "from_to": "Icc",
    "member": "mem",
    "list_member": "mem",
    "proper_subset": "ssubset",
    "intersection": "inter",
    "set_difference": "diff",
    "complement": "compl",
    "cartesian": "prod",
    "empty_set": "empty",
    "universe": "univ",
    "closed_interval": "Icc",
    "open_interval": "Ioo",
    "left_open_interval": "Ioc",
    "right_open_interval": "Ico",
    "cardinality": "ncard",
    "finset_cardinality": "card",
    "least": "isLeast",
    "greatest": "isGreatest",
    "supremum": "isLUB",
    "infimum": "isGLB",
    "bounded_above": "bddAbove",
    "bounded_below": "bddBelow",
    "strictly_increasing": "strictMono",
    "strictly_decreasing": "strictAnti",
    "compose": "comp",
    "identity": "id",
    "derivative": "deriv",
    "converges_to": "tendsto",
    "tends_to_infinity": "tendsto_atTop",
    "limit_at": "tendsto",
    "cauchy": "cauchySeq",
    "list_sum": "sum",
    "list_product": "prod",
    "no_duplicates": "nodup",
    "permutation": "perm",
    "tuple": "mk",
}


def theorem_name(statement: Statement, lexicon: Lexicon) -> str:
    """The fullest name that is short enough: premises lose their detail first, and then the claim."""
    premises = [premise.term for premise in statement.premises]
    name = ""
    for claim_depth, premise_depth in ((8, 3), (8, 2), (8, 1), (3, 1), (8, 0), (3, 0), (2, 0), (1, 0)):
        claim = _words(statement.claim, claim_depth, lexicon) or ["statement"]
        reasons = (_words(premise, premise_depth, lexicon) for premise in premises)
        name = "_of_".join("_".join(words) for words in (claim, *reasons) if words)
        if len(name) <= _LONGEST:
            break
    name = name[:_LONGEST]
    return f"{name}_self" if name in KEYWORDS else name


def _words(term: Term, depth: int, lexicon: Lexicon) -> list[str]:
    """What a term shows of itself down to `depth`, in reading order. Variables go unnamed."""

    def inner(*parts: Term, depth: int = depth - 1) -> list[str]:
        return [word for part in parts for word in _words(part, depth, lexicon)]

    match term:
        case _ if depth <= 0:
            return []
        case Num(digits) if digits.isdecimal() and len(digits) < 3 and int(digits) < len(_NUMERALS):
            return [_NUMERALS[int(digits)]]
        case Cast(value):
            return inner(value, depth=depth)
        case Call(function, args):
            return inner(function, *args) or ["apply"]
        case Const(name, args):
            return _lower_camel(name) + inner(*args)
        case Verbatim(text):
            names = re.findall(r"[A-Za-z][A-Za-z0-9_.]{2,}", text)
            return [word for name in names[:depth] for word in _lower_camel(name)]
        case Bind("exists" | "exists_unique" as binder, _, _, body):
            word = "exists" if binder == "exists" else "existsUnique"
            words = [each for each in inner(body, depth=depth) if each != "and"]
            return [each for each, _ in groupby([word, *words])]
        case Bind(binder, _, _, body):
            return (["setOf"] if binder == "set" else []) + inner(body, depth=depth)
        case App("not", (body,)):
            return ["not", *inner(body, depth=depth)]
        case App("gt" | "ge", (left, right)) if Num("0", type=left.type) in (left, right):
            return inner(ascending(term), depth=depth)
        case App("lt" | "le" as order, (Num("0"), value)):
            return [*inner(value), _SIGNS[order][0]]
        case App("lt" | "le" as order, (value, Num("0"))):
            return [*inner(value), _SIGNS[order][1]]
        case App("pow", (base, Num("2"))):
            return [*inner(base), "sq"]
        case App("eq", (App(one, (a, b)), App(other, (c, d)))) if (one, a, b) == (other, d, c) and a != b:
            return [_word(one, lexicon), "comm"]
        case App(concept, (left, right, *_)) if concept in _INFIX.split():
            itself = ["self"] if isinstance(right, Var) and right in subterms(left) else []
            return [*inner(left), _word(concept, lexicon), *(inner(right) or itself)]
        case App(concept, args) if concept in _SUFFIXES:
            return [*inner(*args), concept]
        case App(concept, args):
            return [_word(concept, lexicon), *inner(*args)]
    return []


def _word(concept: str, lexicon: Lexicon) -> str:
    entry = lexicon.concepts.get(concept)
    name = entry.constant if entry and entry.constant else concept
    return _WORDS.get(name) or "".join(_lower_camel(name)) or "of"


def _lower_camel(name: str) -> list[str]:
    """The last part of a name as one word, or none if it has no plain letters."""
    parts = re.findall(r"[A-Za-z][A-Za-z0-9]*", name.rstrip(".").rpartition(".")[2])
    word = "".join(part[0].upper() + part[1:] for part in parts)
    return [re.sub(r"^[A-Z]+", lambda capitals: capitals[0].lower(), word)] if word else []
