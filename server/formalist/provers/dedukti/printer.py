"""A declaration as Dedukti. It may be typed, or as the reader gave it.

next : (n : Elem Nat) -> Proof (even n) -> Proof (odd (plus n 1)) .
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from formalist.provers.dedukti.encoding import (
    BARE,
    BINDERS,
    FRAME,
    FUNCTIONS,
    PROOF_OF,
    SAME_AT,
    SAME_SET,
    constants,
)
from formalist.provers.dedukti.syntax import KEYWORDS
from formalist.provers.exporting import Declaration, ascii_identifier
from formalist.provers.protocols import Inexpressible
from formalist.statement.definitions import Equation
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
)
from formalist.statement.tree import Conclusion, LocalDefinition, Statement, Variable
from formalist.statement.types import INT, NAT, NUMBERS, PROP, TYPE, UNKNOWN, function


class DeduktiExporter:
    def __init__(self) -> None:
        self.reserved = KEYWORDS | FRAME | {name for name, _ in constants().values()}

    def identifier(self, name: str) -> str:
        return ascii_identifier(name)

    def write(self, declaration: Declaration) -> str:
        name, statement, body = declaration.name, declaration.statement, declaration.body
        if declaration.kind == "theorem":
            return f"{name} : {_type(_product(statement, app(PROOF_OF, statement.claim)))} ."
        head = f"{name} : {_type(_product(statement, statement.claim))}"
        if body is None:
            return f"{head} ."
        if isinstance(body, tuple):
            return f"def {head} .\n" + "\n".join(_rules(declaration, body))
        names = (each.name if isinstance(each, Variable) else "_" for each in statement.context)
        value = _type(body) if statement.claim == app(BARE, Const("Type")) else _term(body)
        return f"def {head} := {''.join(f'{each} => ' for each in names)}{value} ."


def _product(statement: Statement, type: Term) -> Term:
    for clause in reversed(statement.context):
        if isinstance(clause, Variable):
            type = Bind("forall", clause.name, clause.type, type)
        elif isinstance(clause, LocalDefinition):
            type = Statement((clause,), (Conclusion(type),)).as_term()
        else:
            type = function(app(PROOF_OF, clause.term), type)
    return type


def _type(term: Term) -> str:
    match term:
        case Bind("forall", name, domain, body):
            return f"({name} : {_type(domain)}) -> {_type(body)}"
        case App("function", (domain, codomain)):
            return f"{_domain(domain)} -> {_type(codomain)}"
        case App(concept, (inner,)) if concept in (PROOF_OF, BARE):
            return f"Proof {_atom(inner)}" if concept == PROOF_OF else _term(inner)
    return "Set" if term == TYPE else "Prop" if term == PROP else f"Elem {_atom(term)}"


def _domain(type: Term) -> str:
    return f"({_type(type)})" if isinstance(type, Bind) or concept_of(type) == "function" else _type(type)


def _term(term: Term) -> str:
    match term:
        case Var(name):
            return name
        case Num(digits) if "." in digits:
            return "div {} {}".format(*Fraction(digits).as_integer_ratio())
        case Num(digits):
            return digits
        case Cast(value):
            return _term(value)
        case Const(name, args):
            return _applied(name, args)
        case Call(head, args):
            return _applied(_atom(head), args)
        case Bind("lambda", name, domain, body):
            return f"{name}{'' if domain == UNKNOWN else f' : {_domain(domain)}'} => {_term(body)}"
        case Bind(binder, name, domain, body):
            return f"{BINDERS[binder]} {_atom(domain)} ({name} => {_term(body)})"
        case App(concept, (inner,)) if concept == BARE:
            return _type(inner)
        case App():
            term = _explicit(term)
            if term.concept not in constants():
                raise Inexpressible(
                    f"Dedukti's encoding has no “{term.concept.replace('_', ' ')}” among values"
                )
            return _applied(constants()[term.concept][0], term.args)
    raise Inexpressible("it has a term that only its own prover can write")


def _explicit(term: App) -> App:
    """The constant must say what the types did."""
    match term:
        case App("sub", args) if term.type == NAT:
            return App("monus", args)
        case App("div", args) if term.type in (NAT, INT):
            return App("quotient", args)
        case App("set", args):
            return App("powerset", args)
        case App("function", args):
            return App(FUNCTIONS, args)
        case App("eq" | "ne" as concept, (left, right)) if left.type and left.type not in NUMBERS:
            if left.type == PROP:
                same = app("iff", left, right)
            elif concept_of(left.type) == "set":
                same = app(SAME_SET, left, right)
            else:
                same = app(SAME_AT, left.type, left, right)
            return same if concept == "eq" else app("not", same)
    return term


def _applied(head: str, args: Iterable[Term]) -> str:
    return " ".join([head, *map(_atom, args)])


def _atom(term: Term) -> str:
    text = _term(term)
    return f"({text})" if " " in text else text


def _rules(declaration: Declaration, equations: Sequence[Equation]) -> Iterator[str]:
    if declaration.implicit:
        raise Inexpressible("Dedukti has no implicit arguments")
    sides = [Const(declaration.name, tuple(map(_pattern, each.patterns))) for each in equations]
    if any(_overlap(*pair) for pair in combinations(sides, 2)):
        raise Inexpressible("its equations overlap, and rewrite rules have no order")
    for left, equation in zip(sides, equations, strict=True):
        yield f"[{', '.join(free_names(left))}] {_term(left)} --> {_term(equation.value)} ."


def _overlap(one: Term, other: Term) -> bool:
    match one, other:
        case (Var(), _) | (_, Var()):
            return True
        case (Num(digits), App("successor", (rest,))) | (App("successor", (rest,)), Num(digits)):
            return int(digits) > 0 and _overlap(Num(str(int(digits) - 1)), rest)
        case Num(digits), Num(others):
            return int(digits) == int(others)
    return concept_of(one) == concept_of(other) and all(map(_overlap, children(one), children(other)))


def _pattern(term: Term) -> Term:
    match term:
        case App("add", (value, Num(digits))):
            for _ in range(int(digits)):
                value = app("successor", value)
            return value
    return term
