"""A typed declaration as Rocq, on its standard library.

Axiom halves : forall n : Z, Z.Even n -> (2 * (n / 2) = n)%Z.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import APPLICATION, ATOM, Spelling
from formalist.lexicon.export import spellings
from formalist.provers.exporting import Declaration, ascii_identifier
from formalist.provers.protocols import Inexpressible
from formalist.provers.spelling import Printed, fill
from formalist.provers.unfolding import kind_of, part_of, unfold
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
    free_names,
    map_children,
    subterms,
)
from formalist.statement.types import INT, NAT, PROP, RAT, REAL

HEADER = """\
Require Import Arith ZArith Znumtheory QArith Qabs Qminmax Qround Reals.
Require Import List Permutation FinFun Ensembles Finite_sets ClassicalDescription.
Open Scope nat_scope.
"""

_KEYWORDS = """
    as at by cofix else end exists exists2 fix for forall fun if in let match mod return then using where with
    Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Set SProp Theorem Variable IF
"""
_SCOPES = {"nat": "nat", "int": "Z", "rat": "Q", "real": "R"}
_CASTS = {(NAT, INT): "Z.of_nat", (INT, RAT): "inject_Z", (NAT, REAL): "INR", (INT, REAL): "IZR"}
_CASTS |= {(RAT, REAL): "Q2R"}
_BINDERS = {"forall": "forall {}, {}", "exists": "exists {}, {}", "exists_unique": "exists! {}, {}"}
_FOLDS = frozenset({"sum", "product", "list_sum", "list_product"})


class RocqExporter:
    def __init__(self) -> None:
        texts = " ".join(each.text for group in spellings("rocq").values() for each in group)
        words = re.findall(r"(?<![\w.{])[A-Za-z]\w*(?![\w.])", texts)
        self.reserved = {*_KEYWORDS.split(), *words, *_CASTS.values(), "powerRZ", "Rpower"}

    def identifier(self, name: str) -> str:
        return ascii_identifier(name)

    def write(self, declaration: Declaration) -> str:
        name, statement, body = declaration.name, declaration.statement, declaration.body
        if declaration.kind == "theorem":
            return f"Axiom {name} : {_printed(statement.as_term()).text}."
        if len(statement.variables) != len(statement.context):
            raise Inexpressible("the definition takes a proof")
        parameters, result = "", _printed(statement.claim).text
        for variable in statement.variables:
            binding = f"{variable.name} : {_printed(variable.type).text}"
            parameters += f" {{{binding}}}" if variable.name in declaration.implicit else f" ({binding})"
        if body is None:
            return f"Axiom {name} : {f'forall{parameters}, ' if parameters else ''}{result}."
        value = _printed(body).text if isinstance(body, Term) else _matched(declaration, body)
        keyword = "Fixpoint" if name in declaration.constants else "Definition"
        return f"{keyword} {name}{parameters} : {result} := {value}."


def _printed(term: Term, scope: str = "nat") -> Printed:
    """`scope` is that in which numerals and signs are read where the term stands."""
    match term:
        case Var(name):
            return Printed(name)
        case Num(digits):
            own = _scope_of(term.type)
            return Printed(digits if own == scope else f"{digits}%{own}")
        case Const(name, args):
            return _applied(Printed(name), args, scope)
        case Call(function, args):
            return _applied(_printed(function, scope), args, scope)
        case Cast(value) if (value.type, term.type) == (NAT, RAT):
            return _printed(Cast(Cast(value, type=INT), type=RAT), scope)
        case Cast(value):
            if (cast := _CASTS.get((value.type, term.type))) is None:  # type: ignore[arg-type]
                raise Inexpressible("Rocq's standard library has no such cast")
            return _applied(Printed(cast), [value], scope)
        case Bind():
            return _binder(term, scope)
        case App():
            return _concept(_faithful(term), scope)
    raise Inexpressible("it has a term that only its own prover can write")


def _scope_of(type: Term | None) -> str:
    if kind_of(type) not in _SCOPES:
        raise Inexpressible("Rocq's standard library has no such numbers")
    return _SCOPES[kind_of(type)]


def _applied(head: Printed, args: Sequence[Term], scope: str) -> Printed:
    texts = [head.at(APPLICATION), *(_printed(arg, scope).at(ATOM) for arg in args)]
    return Printed(" ".join(texts), APPLICATION) if args else head


def _binder(term: Bind, scope: str) -> Printed:
    if term.domain == RAT and term.binder not in ("forall", "exists"):
        raise _unreduced()
    names, body = [term.name], term.body
    while term.binder in ("forall", "exists") and isinstance(body, Bind):
        if (body.binder, body.domain) != (term.binder, term.domain) or body.name in names:
            break
        names, body = [*names, body.name], body.body
    binding = f"{' '.join(names)} : {_printed(term.domain).at(1)}"
    return Printed(_BINDERS.get(term.binder, "fun {} => {}").format(binding, _printed(body, scope).text), 0)


def _concept(term: Term, scope: str) -> Printed:
    if not isinstance(term, App):
        return _printed(term, scope)
    if term.concept not in _SCOPES and RAT in _parts_of_compound(term):
        raise _unreduced()
    kind = kind_of(term.type if term.concept in _FOLDS or not term.args else term.args[0].type)
    fitting = (each for each in spellings("rocq").get(term.concept, ()) if not each.on or kind in each.on)
    if spelling := next(fitting, None):
        return _spelled(term, spelling, _SCOPES[kind] if spelling.on else scope, scope)
    if simpler := unfold(term):
        return _printed(simpler, scope)
    raise Inexpressible(f"Rocq's standard library has no “{term.concept.replace('_', ' ')}”")


def _spelled(term: App, spelling: Spelling, own: str, scope: str) -> Printed:
    own = own if spelling.precedence < APPLICATION else scope
    named = {"inner": _printed(part_of(term.type))} if "{inner}" in spelling.text else {}
    printed = fill(spelling, [_printed(arg, own) for arg in term.args], named)
    return printed if own == scope else Printed(f"({printed.text})%{own}")


def _faithful(term: App) -> Term:
    """Where Rocq's own operation takes other arguments, or would give another value."""
    match term:
        case App("eq" | "ne" as concept, (left, right)) if left.type in (None, PROP):
            same = app("iff", left, right)
            return same if concept == "eq" else app("not", same)
        case App("div" | "mod" as concept, (top, divisor)) if term.type == INT and _may_be_negative(divisor):
            # The remainder is never negative, while Rocq's has the sign of the divisor.
            exact = replace(term, args=(top, Const("Z.abs", (divisor,), type=INT)))
            sign = Const("Z.sgn", (divisor,), type=INT)
            return exact if concept == "mod" else App("mul", (sign, exact), type=INT)
        case App("pow", (base, exponent)):
            return _power(term, base, exponent)
    return term


def _may_be_negative(term: Term) -> bool:
    return not (isinstance(term, Num | Cast) or (isinstance(term, Const) and term.name == "Z.abs"))


def _power(term: App, base: Term, exponent: Term) -> Term:
    if exponent.type == NAT and base.type in (INT, RAT):
        whole = replace(exponent, type=INT) if isinstance(exponent, Num) else Cast(exponent, type=INT)
        return replace(term, args=(base, whole))
    if exponent.type == NAT or (base.type, exponent.type) == (RAT, INT):
        return term
    if (base.type, exponent.type) == (REAL, INT):
        return Const("powerRZ", term.args, type=REAL)
    if base.type == exponent.type == REAL and isinstance(base, Num) and float(base.digits):
        return Const("Rpower", term.args, type=REAL)
    raise Inexpressible("Rocq's powers with such an exponent are right only for a positive base")


def _parts_of_compound(term: App) -> list[Term]:
    """What a type is made of, or else the type of a set, list, pair or function."""
    compound = term if term.concept in ("set", "finset", "list", "pair", "function") else term.type
    return list(subterms(compound))[1:] if compound else []


def _unreduced() -> Inexpressible:
    return Inexpressible("Rocq's sets, lists and functions tell 1/2 from 2/4")


def _matched(declaration: Declaration, equations: Sequence[Equation]) -> str:
    subjects = [
        each.name for each in declaration.statement.variables if each.name not in declaration.implicit
    ]
    cases = []
    for equation in equations:
        smaller: dict[Term, str] = {}
        patterns = ", ".join(_pattern(pattern, smaller).text for pattern in equation.patterns)
        cases.append(f"| {patterns} => {_printed(_sharing(equation.value, smaller)).text}")
    return f"match {', '.join(subjects)} with {' '.join(cases)} end"


def _pattern(term: Term, smaller: dict[Term, str]) -> Printed:
    """Rocq recurs only on a part that has a name, so `n + 2` names `n + 1` in `smaller`."""
    match term:
        case App("add", (Var(name) as variable, Num(digits))):
            text = name
            for step in range(1, int(digits)):
                alias = smaller[App("add", (variable, Num(str(step), type=NAT)), type=NAT)] = f"{name}'{step}"
                text = f"(Datatypes.S {text} as {alias})"
            return Printed(f"Datatypes.S {text}", APPLICATION)
        case App("cons", (first, rest)):
            return Printed(f"{_pattern(first, smaller).at(ATOM)} :: {_pattern(rest, smaller).text}", 40)
        case App("nil"):
            return Printed("nil")
    return _printed(term)


def _sharing(term: Term, smaller: dict[Term, str]) -> Term:
    if term in smaller:
        return Var(smaller[term], type=NAT)
    if isinstance(term, Bind):
        smaller = {part: alias for part, alias in smaller.items() if term.name not in free_names(part)}
    return map_children(term, lambda child: _sharing(child, smaller))
