"""What a variable's later uses tell of its type. "f is odd" must know in time that f is a function."""

from collections.abc import Iterator

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.signs import POINTWISE
from formalist.prose.elaboration.overloads import overloads
from formalist.statement.terms import App, Bind, Call, Term, Var, children, concept_of, operands
from formalist.statement.types import NAT, UNKNOWN, function, list_of, set_of

_OF_LISTS = dict.fromkeys(["first_entry", "last_entry", "list_max", "list_min", "list_filter"], 0) | {
    "take": 1
}
"""Each with the place of its list."""


def foreseen(binder: Bind, lexicon: Lexicon) -> Term:
    variable = Var(binder.name)
    uses = list(_uses(binder.body, binder.name))

    def is_it(arg: Term) -> bool:
        """Or, with the letter of a function, arithmetic on it."""
        is_lifted = binder.name in "fgh" and concept_of(arg) in POINTWISE
        return arg == variable or (is_lifted and any(map(is_it, children(arg))))

    for use in uses:
        match use:
            case App("subset", sides) if variable in sides and any(_takes(each, variable) for each in uses):
                return set_of(UNKNOWN)  # So that f(A) is an image.
            case App("converges_to", (sequence, _)) if sequence == variable and binder.name in "abuv":
                return function(NAT, UNKNOWN)
            case Call(head) if head == variable:
                return function(UNKNOWN, UNKNOWN)
            case App("compose", sides) if variable in sides and not overloads(lexicon).own("compose"):
                return function(UNKNOWN, UNKNOWN)
            case App(concept, args) if concept in _OF_LISTS and args[_OF_LISTS[concept]] == variable:
                return list_of(UNKNOWN)
            case App(concept, args) if concept in lexicon.concepts and any(map(is_it, args)):
                own = overloads(lexicon).own(concept)
                is_hinted = binder.name in "fgh" and concept not in (*POINTWISE, "eq")
                if own and (own is lexicon.concepts[concept] or is_hinted):
                    kinds = {
                        text.split()[0] for text, arg in zip(own.takes, args, strict=False) if is_it(arg)
                    }
                    if kinds & {"list", "function"}:
                        return list_of(UNKNOWN) if "list" in kinds else function(UNKNOWN, UNKNOWN)
    return UNKNOWN


def _takes(term: Term, variable: Var) -> bool:
    return isinstance(term, Call) and variable in term.args


def _uses(term: Term, name: str) -> Iterator[Term]:
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        if not (isinstance(part, Bind) and part.name == name):
            waiting += children(part)


def is_image(binder: Bind) -> bool:
    """The members of `{a + b : a ∈ A, b ∈ B}` have the type of `a + b`."""
    body = binder.body
    while isinstance(body, Bind) and body.binder == "exists":
        body = body.body
    match operands("and", body)[-1]:
        case App("eq", (Var(binder.name), _)):
            return binder.binder == "set" and body is not binder.body
    return False
