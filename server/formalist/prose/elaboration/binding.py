"""Binding the variables that the prose leaves free, and giving binders the types that it declares."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from formalist.prose.elaboration.unknowns import refuse_unknown_things
from formalist.prose.formula.relations import PLAIN_LETTERS, VAGUE
from formalist.prose.meaning.scope import TRUE, arguments_of_functions, conjunction
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    map_children,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import decompose
from formalist.statement.types import TYPE, UNKNOWN, function, set_of

_CONNECTIVES = ("and", "or", "not", "iff", "implies", "native")


def bind(term: Term, scope: Mapping[str, Term], defined: Mapping[str, tuple[str, int]]) -> Term:
    """`scope` has the types of the variables that the file declares, and `defined` its one-letter names."""
    term = _with_number_sets(term, set(free_names(term)) - scope.keys())
    declared = {
        v.name
        for part in subterms(term)
        if _is(part, "is_a")
        for v in children(part)[:1]
        if isinstance(v, Var)
    }
    term = _with_definitions(term, {name: defined[name] for name in defined.keys() - declared - scope.keys()})
    term = _with_constants(term, declared | scope.keys())
    casts = (part.type for part in subterms(term) if isinstance(part, Cast) and part.type)
    types = {
        part.name
        for part in subterms(App("all", (term, *casts)))
        if isinstance(part, Var) and part.type == TYPE
    }
    term = _as_types(_curried(term, term), types)
    outer, running = [], _on_both_sides(term) - scope.keys() - types
    for name in dict.fromkeys([*free_names(term), *sorted(types)]):
        if name in running and (local := _along_spine(term, name)):
            term = local
        elif not (name in types and name in scope):
            outer.append(name)
    # "R is a symmetric relation" claims its kind, and so brings in no R.
    declared -= {name for part in operands("and", term) if _is(part, "is_a") for name in free_names(part)[:1]}
    refuse_unknown_things(term, [name for name in outer if name not in {*declared, *types, *scope}])
    spans = {part.name: part.span for part in reversed([*subterms(term)]) if isinstance(part, Var)}
    outer.sort(key=lambda name: name not in types)
    for name in reversed(outer):
        term = Bind("forall", name, TYPE if name in types else UNKNOWN, term, span=spans.get(name))
    return _declared(term, {**_assumed_types(term), **scope})


def _is(term: Term, concept: str) -> bool:
    return isinstance(term, App) and term.concept == concept


def _with_number_sets(term: Term, free: set[str]) -> Term:
    """Here "x in R" means the reals, where R is nothing but a place for things to be in."""
    capitals = {name for name in free if name.isupper()}
    if not capitals or not capitals <= PLAIN_LETTERS.keys():
        return term

    def converted(part: Term) -> Term:
        match part:
            case App("member" | "subset" as concept, (element, Var(name))) if name in capitals:
                numbers = PLAIN_LETTERS[name]
                return App(
                    "is_a", (element, numbers if concept == "member" else set_of(numbers)), span=part.span
                )
        return map_children(part, converted)

    return term if capitals & set(free_names(converted(term))) else converted(term)


def _with_definitions(term: Term, defined: Mapping[str, tuple[str, int]]) -> Term:
    match term:
        case _ if not defined:
            return term
        case Bind(_, name, _, _):
            defined = {other: entry for other, entry in defined.items() if other != name}
        case Call(Var(name), args) if name in defined and defined[name][1] == len(args):
            return App(
                defined[name][0], tuple(_with_definitions(arg, defined) for arg in args), span=term.span
            )
        case Var(name) if name in defined:
            concept, arity = defined[name]
            return _unapplied(concept, "x") if arity == 1 else App(concept, span=term.span)
        case App(said, args) if said.startswith("`"):
            # Elsewhere the letter of a function of two arguments is more likely a variable.
            binary: dict[Term, Term] = {
                Var(name): _unapplied(own, "xy") for name, (own, arity) in defined.items() if arity == 2
            }
            return replace(term, args=tuple(binary.get(a) or _with_definitions(a, defined) for a in args))
    return map_children(term, lambda child: _with_definitions(child, defined))


def _unapplied(concept: str, letters: str) -> Term:
    applied: Term = app(concept, *map(Var, letters))
    return reduce(lambda body, letter: Bind("lambda", letter, UNKNOWN, body), reversed(letters), applied)


def _with_constants(term: Term, variables: set[str]) -> Term:
    """`e` and `i`, where nothing makes variables of them."""
    free = set(free_names(term)) - variables
    powers = [
        part for part in subterms(term) if isinstance(part, App) and part.concept in ("pow", "log", "logb")
    ]
    # A project's words are said of variables, as in "e is idempotent".
    owned = (part.args for part in subterms(term) if isinstance(part, App) and part.concept.startswith("`"))
    free -= {arg.name for args in owned for arg in args if isinstance(arg, Var)}
    compared = (
        children(part) for part in subterms(term) if concept_of(part) in ("eq", "lt", "le", "gt", "ge")
    )
    # So is a letter that is compared with others, as in "i < j" or "e = v + f - 2".
    free -= {a.name for a, b in compared if isinstance(a, Var) and set(free_names(b)) - {"e", "i", "n", "x"}}
    free -= {"i"} if "j" in free_names(term) else set()
    if "e" in free and ("d" not in free_names(term) or any(part.args[0] == Var("e") for part in powers)):
        term = _exponentials(substitute(term, {"e": app("exp", Num("1"))}))
    if "i" in free and "i" not in arguments_of_functions(term):
        term = substitute(term, {"i": App("imaginary_unit")})
    return term


def _exponentials(term: Term) -> Term:
    match term := map_children(term, _exponentials):
        case App("pow", (App("exp", (Num("1"),)), exponent)):
            return App("exp", (exponent,), span=term.span)
    return term


def _as_types(term: Term, types: set[str]) -> Term:
    """The "sets" of "sets A and B, and f : A → B" are types."""
    match term:
        case App("is_a", (Var(name), App("set", (App("unknown"),)) | App("type"))) if name in types:
            return TRUE
        case App("member", (element, Var(name))) if name in types:
            return App("is_a", (element, Var(name)), span=term.span)
        case App("subset" | "subset_either_way", (Var() as part, Var(name))) if name in types:
            return App("is_a", (part, set_of(Var(name))), span=term.span)
        case Bind("forall", name, _, body) if name in types:
            return _as_types(body, types)
        case Var(name) if name in types:
            return replace(term, type=None)
        case Cast(value, type=Term() as type):
            return replace(term, value=_as_types(value, types), type=_as_types(type, types))
    return map_children(term, lambda child: _as_types(child, types))


def _on_both_sides(term: Term) -> set[str]:
    """The variables on both sides of an implication inside a clause."""
    statement = decompose(term)
    parts = subterms(App("all", (*(premise.term for premise in statement.premises), statement.claim)))
    sides = (map(free_names, children(part)) for part in parts if _is(part, "implies"))
    return {name for premise, conclusion in sides for name in set(premise) & set(conclusion)}


def _along_spine(term: Term, name: str) -> Term | None:
    """In "there is δ such that P(x) implies Q(x)", x ranges over just that implication."""
    match term:
        case Bind("forall", _, _, body):
            inner = _along_spine(body, name)
            return inner and replace(term, body=inner)
        case App("implies", (premise, rest)):
            first = _localized(premise, name)
            second = first and _along_spine(rest, name)
            return replace(term, args=(first, second)) if first and second else None
    return _localized(term, name)


def _localized(term: Term, name: str) -> Term | None:
    if name not in free_names(term):
        return term
    if _is(term, "implies") and all(name in free_names(side) for side in children(term)):
        return Bind("forall", name, UNKNOWN, term, span=term.span)
    if not (isinstance(term, Bind) or any(_is(term, connective) for connective in _CONNECTIVES)):
        return None
    parts = {id(child): _localized(child, name) for child in children(term)}
    return map_children(term, lambda child: parts[id(child)] or child) if all(parts.values()) else None


def _declared(term: Term, scope: Mapping[str, Term]) -> Term:
    if not isinstance(term, Bind):
        return map_children(term, lambda child: _declared(child, scope))
    domain, body = term.domain, term.body
    if domain == UNKNOWN:
        found = _take_declaration(body, term.name, term.binder) if term.binder != "lambda" else None
        domain, body = found or (scope.get(term.name, UNKNOWN), body)
    return replace(term, domain=domain, body=_declared(body, {**scope, term.name: domain}))


def _curried(term: Term, whole: Term) -> Term:
    """`f : ℝ × ℝ → ℝ` takes two arguments, unless a word such as "injective" speaks of the pairs."""
    match term:
        case App("is_a", (Var() as name, App("function", (App("pair", (first, second)), result)))):
            parts = list(subterms(whole))
            arities = {len(part.args) for part in parts if isinstance(part, Call) and part.function == name}
            words = {part.concept for part in parts if isinstance(part, App) and name in part.args}
            if arities == {2} and all(word.startswith("`") for word in words - {"is_a"}):
                return replace(term, args=(name, function(first, function(second, result))))
    return map_children(term, lambda child: _curried(child, whole))


def _assumed_types(term: Term) -> dict[str, Term]:
    """The type of a free n in "if n is an even integer, …, and if n is an odd integer, …"."""
    statement = decompose(term)
    parts = list(subterms(statement.claim))
    assumed = {id(p) for part in parts if _is(part, "implies") for p in operands("and", children(part)[0])}
    said: dict[Term, set[Term]] = {}
    for part in parts:
        if isinstance(part, App) and part.concept == "is_a" and part.args[1] not in VAGUE:
            said.setdefault(part.args[0], set()).add(part.args[1] if id(part) in assumed else UNKNOWN)
    free = {Var(name): name for name in free_names(statement.claim)}
    return {
        free[variable]: types.pop()
        for variable, types in said.items()
        if variable in free and len(types) == 1
    }


def _take_declaration(body: Term, name: str, binder: str) -> tuple[Term, Term] | None:
    """The first "`name` is a T" among the conditions of its quantifier, and the body without it."""
    if isinstance(body, Bind) and body.name != name and (body.binder == "forall") == (binder == "forall"):
        found = _take_declaration(body.body, name, binder)
        return found and (found[0], replace(body, body=found[1]))
    if _is(body, "native"):
        found = _take_declaration(children(body)[0], name, binder)
        return found and (found[0], app("native", found[1]))
    if binder == "forall" and not _is(body, "implies"):
        return None
    conditions, *rest = children(body) if binder == "forall" else (body,)
    parts = operands("and", conditions)
    for index, part in enumerate(parts):
        match part:
            case App("is_a", (Var(subject), type)) if subject == name and type not in VAGUE:
                others = conjunction(parts[:index] + parts[index + 1 :])
                return type, reduce(lambda a, b: b if a == TRUE else app("implies", a, b), rest, others)
    found = _take_declaration(rest[0], name, binder) if rest else None
    return found and (found[0], App("implies", (conditions, found[1]), span=body.span))
