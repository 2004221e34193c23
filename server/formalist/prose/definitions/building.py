"""From what a sentence says to a typed definition."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from formalist.lexicon.companions import KINDS
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import name_for
from formalist.lexicon.signs import ARITHMETIC, name_in
from formalist.prose.definitions.conventions import kind_of_type
from formalist.prose.definitions.notation import NEW, head_of, template_of
from formalist.prose.definitions.parameters import Typer, relevant, unknown
from formalist.prose.definitions.recursion import SELF, Case, offset, recurs
from formalist.prose.definitions.said import Row, Said
from formalist.prose.definitions.values import saturated, value_of
from formalist.prose.definitions.wordings import predicate_wording, value_wording, variables_of
from formalist.prose.formula.definitions import letters
from formalist.prose.formula.relations import INDEXED
from formalist.prose.meaning.discourse import ANONYMOUS
from formalist.prose.meaning.scope import arguments_of_functions, conjunction
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.terminals import constrained
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    fresh_name,
    map_children,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import NUMBERS, PROP, UNKNOWN


def built(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    """`notations` is the lexicon under which the sentence was parsed."""
    said = replace(said, conditions=(*said.conditions, *(c for w in said.wordings for c in w.conditions)))
    definition = (_value if said.rows else _predicate)(said, text, typer, notations)
    taken = {concept.constant for concept in typer.lexicon.concepts.values() if concept.constant}
    kinds = (kind_of_type(each.type) for each in definition.parameters[:1])
    told_apart = [
        definition.name + kind.capitalize() for kind in kinds if kind in KINDS and definition.wordings
    ]
    name = fresh_name([definition.name, *told_apart, f"{definition.name}'"], taken)
    return replace(definition, name="").renamed(name)


def _predicate(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    assert said.claim
    names = variables_of(said.wordings[0]) if said.wordings else []
    notation: tuple[str, ...] = ()
    if said.notation:
        written = [arg.name if isinstance(arg, Var) else "" for arg in head_of(said.notation)[1]]
        template = template_of(said.notation, notations)
        if not template or "" in written or (names and sorted(names) != sorted(written)):
            raise Unreadable(
                "this notation must show each argument once", *filter(None, [said.notation.span])
            )
        notation = (_renumbered(template, written, names or written),)
        names = names or written
    if len(set(names)) != len(names):
        raise Unreadable("an argument is named twice")
    claim = _about(said.claim, names, said.conditions, typer.lexicon)
    claim = _generalized(claim, names, said.conditions, typer.lexicon)
    conditions = relevant(said.conditions, {*names, *free_names(claim)})
    _require_known([claim, *conditions])
    typed = typer.settled(names, conditions, claim, {})
    if typed.reading.added:
        raise Unreadable("this must be a whole number in range", *filter(None, [typed.reading.added[0].span]))
    body = conjunction([*typed.conditions, typed.claim])
    if idle := [each.name for each in typed.parameters if each.name not in free_names(body)]:
        raise Unreadable(f"this sets no condition on {idle[0]}")
    complete = (words for words in said.wordings if sorted(variables_of(words)) == sorted(names))
    wordings = tuple(predicate_wording(words, names, text) for words in complete)
    name = name_for(wordings[0], PROP) if wordings else _name_of_sign(notation[0], PROP)
    return NewDefinition(name, typed.parameters, PROP, body, wordings, notation, notes=typed.reading.notes)


def _name_of_sign(template: str, result: Term) -> str:
    """Its own name, or Unicode's for its sign: `circledPlus`."""
    signs = re.sub(r"#\d|[\s^_{}(),=\\]", "", template)
    spelled = signs if signs.isascii() and signs.isalpha() else unicodedata.name(signs[:1] or " ").lower()
    return (name_in(template) or "").replace("𝒫", "P") or name_for(
        re.sub(r"operator|greek \w+ letter|white| above .*", "", spelled), result
    )


def _renumbered(template: str, written: Sequence[str], names: Sequence[str]) -> str:
    first, *rest = template.split("#") if "\\#" not in template else [template]
    return "#".join([first, *(f"{names.index(written[int(piece[0]) - 1]) + 1}{piece[1:]}" for piece in rest)])


def _about(claim: Term, names: Sequence[str], conditions: Sequence[Term], lexicon: Lexicon) -> Term:
    """In "A function is odd if f(-x) = -f(x)", f is that function."""
    if len(names) != 1 or not names[0].startswith(ANONYMOUS) or names[0] in free_names(claim):
        return claim
    loose = {*free_names(claim)}.difference(letters(lexicon), *map(free_names, conditions))
    heads = {part.function for part in subterms(claim) if isinstance(part, Call)}
    is_function = any(concept_of(part) == "function" for each in conditions for part in children(each))
    fitting = [name for name in loose if (Var(name) in heads) == is_function]
    return substitute(claim, {fitting[0]: Var(names[0])}) if len(fitting) == 1 else claim


def _generalized(claim: Term, names: Sequence[str], conditions: Sequence[Term], lexicon: Lexicon) -> Term:
    """In "f(-x) = f(x)" or "x ∈ A implies -x ∈ A", x is arbitrary. Other loose letters are declined."""
    fixed = {*names, *letters(lexicon), *(name for each in conditions for name in free_names(each))}
    if any(isinstance(part, Bind) and part.binder.startswith("exists") for part in subterms(claim)):
        running = set[str]()
    else:
        running = arguments_of_functions(claim)
    if concept_of(claim) == "implies":
        premise, conclusion = (set(free_names(side)) for side in children(claim))
        # In "a ∈ A and a ≤ b imply b ∈ A", a may as well be arbitrary as exist.
        running |= premise if premise & conclusion - fixed else set()
    # Its range, as in "… and t ∈ [0, 1]", is no claim about all t.
    running -= {
        each.name
        for part in operands("and", claim)
        for each in constrained(part)[:1]
        if each == children(part)[0] and concept_of(part) != "eq"
    }
    loose = [name for name in free_names(claim) if name in running and name not in fixed]
    return reduce(
        lambda body, name: Bind("forall", name, UNKNOWN, body, span=claim.span), reversed(loose), claim
    )


def _require_known(terms: Sequence[Term]) -> None:
    for part in subterms(App("all", tuple(terms))):
        if isinstance(part, App) and part.concept.startswith(NEW):
            sign = part.concept.removeprefix(NEW)
            name = name_in(sign) or sign.strip("#12 ")
            raise unknown([name], Var(name, span=part.span))


def _value(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    said = replace(said, rows=tuple(_by_remainder(_at_a_point(row)) for row in said.rows))
    shown = said.notation
    while isinstance(shown, Bind):
        shown = shown.body
    left = next((row.left for row in said.rows if row.left), shown)
    worded = variables_of(said.wordings[0]) if said.wordings else []
    head, args = head_of(left) if left else (SELF, tuple(map(Var, worded)))
    template = template_of(left, notations) if left else None
    where = [left.span] if left and left.span else []
    if (left and not template) or (shown and head_of(shown)[0] != head):
        raise Unreadable("it is unclear what is being defined", *where)
    is_start = isinstance(head, Var) and head.name in worded  # As in "the walk of x is x_0 = x, …".
    if (
        isinstance(head, Var)
        and is_start
        and not (left and left.type == INDEXED and said.rows[0].value == head)
    ):
        raise Unreadable("it is unclear what is being defined", *filter(None, [head.span]))
    lefts = [*filter(None, [shown]), *(row.left for row in said.rows if row.left)]
    names = _names([each for _, each in map(head_of, lefts) if len(each) == len(args)] or [args])
    # `|x|` and `A + B` are defined by the signs' usual meaning, and `n!` in terms of itself.
    is_usual = isinstance(head, App) and not head.concept.startswith(NEW) and len(said.rows) == 1
    is_usual |= concept_of(head) in ARITHMETIC

    def own(term: Term) -> Term:
        return term if is_usual else _recurring(term, head)

    cases = list(_cases(said.rows, head, args, names))
    cases = [replace(case, value=own(case.value), guard=tuple(map(own, case.guard))) for case in cases]
    conditions = [
        substitute(each, {head.name: SELF}) if isinstance(head, Var) and not is_start else each
        for each in said.conditions
    ]
    _require_known([*conditions, *(term for case in cases for term in (case.value, *case.guard))])
    used = {name for case in cases for name in free_names(case.value)}
    if len(worded) == len(names) and {*names, *used}.isdisjoint(worded):
        same = dict(zip(worded, map(Var, names), strict=True))
        conditions, worded = [substitute(each, same) for each in conditions], names
        renamed = (
            replace(w, parts=tuple(same.get(p.name, p) if isinstance(p, Var) else p for p in w.parts))
            for w in said.wordings
        )
        said = replace(said, wordings=tuple(renamed))
    if missing := [name for name in worded if name not in names]:
        # As in "the n-th partial sum of a is s_n = …", whose notation is for this passage alone.
        is_sequence = left and (left.type == INDEXED or recurs(cases)) and used.issuperset(missing)
        if not (is_sequence or set(names) <= set(worded)):
            raise Unreadable("the words and the notation have different arguments")
        names, template, more = [*names, *missing], None, tuple(map(Var, missing))
        cases = [
            replace(case, patterns=(*case.patterns, *more), value=_passing(case.value, more))
            for case in cases
        ]
    is_indexed = bool(left and left.type == INDEXED)
    is_family = is_indexed or "_" in (template or "")
    is_operator = bool(re.search(r"#1\)?\(#2\)", template or "")) and not is_family
    titles = (each for each in said.wordings if each.parts[0] == "the")
    wordings = tuple(value_wording(title, names, text, is_family, is_operator) for title in titles)
    ordinals = (names[int(slot) - 1] for wording in wordings for slot in re.findall(r"#(\d)-th", wording))
    indices = {*ordinals, *names[:is_indexed]}
    value = value_of(names, cases, conditions, indices, typer)
    value = value if concept_of(head) in ARITHMETIC else saturated(value)
    if template and len(value.parameters) == len(names) + 1:
        template += f"{' ' * template[-1].isdigit()}(#{len(value.parameters)})" if names else "(#1)"
    if concept_of(head) in ARITHMETIC and all(each.type in NUMBERS for each in value.parameters):
        raise Unreadable("this sign has a meaning for numbers already", *where)
    if len(cases) == 1 and (idle := [name for name in names[:-1] if name not in used]):
        raise Unreadable(f"this does not depend on {idle[0]}", *where)
    if len(cases) == 1 and any(SELF in subterms(each) for each in cases[0].guard):
        raise Unreadable("these cases cannot be told apart", *where)
    if SELF in cases[0].patterns or (len(cases) == 1 and SELF in subterms(cases[0].value)):
        raise Unreadable("this is defined in terms of itself, with no first value")
    name = name_for(wordings[0], value.result) if wordings else _name_of_sign(template or "", value.result)
    if template and name_in(template) and name in (each.name for each in value.parameters):
        raise Unreadable("an argument has the name of what is defined")
    return NewDefinition(
        name,
        value.parameters,
        value.result,
        value.body,
        wordings,
        (template,) if template else (),
        value.first_index,
        notes=value.notes,
    )


def _at_a_point(row: Row) -> Row:
    """A left side that awaits its last argument gets one, and `(f * g)(n)` gives its own up."""
    match row.left:
        case Call(App(concept) as sign, (Var(name),)) if concept in ARITHMETIC:
            return replace(row, left=sign, value=Bind("lambda", name, UNKNOWN, row.value))
    if not isinstance(row.left, Bind):
        return row
    return _at_a_point(replace(row, left=row.left.body, value=Call(row.value, (Var(row.left.name),))))


def _by_remainder(row: Row) -> Row:
    """The case `w(2n + 1)` is that of an odd argument, whose half is n."""
    match row.left:
        case Call(_, (App("add", (multiple, Num() as rest)),)):
            pass
        case Call(_, (multiple,)):
            rest = Num("0")
        case _:
            return row
    match multiple:
        case App("mul", (Num() as base, Var(name) as n)) if float(rest.digits) < float(base.digits):
            part = {name: app("quotient", n, base)}
            guard = (app("eq", app("mod", n, base), rest), *(substitute(each, part) for each in row.guard))
            return Row(replace(row.left, args=(n,)), substitute(row.value, part), guard)
    return row


def _names(lefts: Sequence[Sequence[Term]]) -> list[str]:
    """Each parameter is called as it is where it first is a variable, or a variable and a number."""
    taken = {name for left in lefts for pattern in left for name in free_names(pattern)}
    names: list[str] = []
    for patterns in zip(*lefts, strict=True):
        found = next((found[0] for found in map(offset, patterns) if found and found[0] not in names), None)
        names.append(found or fresh_name("nmk" if isinstance(patterns[0], Num) else "lst", {*taken, *names}))
    return names


def _cases(rows: Sequence[Row], head: Term, args: Sequence[Term], names: Sequence[str]) -> Iterator[Case]:
    for row in rows:
        applied, args = head_of(row.left) if row.left else (head, args)
        variables = [name for pattern in args for name in free_names(pattern)]
        is_linear = len(set(variables)) == len(variables) and all(map(_is_pattern, args))
        if (
            applied != head
            or len(args) != len(names)
            or not is_linear
            or (row.is_last and row is not rows[-1])
        ):
            raise Unreadable(
                "this is no case of the definition", *filter(None, [(row.left or row.value).span])
            )
        own = {found[0]: Var(name) for name, p in zip(names, args, strict=True) if (found := offset(p))}
        patterns, guard = (tuple(substitute(each, own) for each in terms) for terms in (args, row.guard))
        yield Case(patterns, substitute(row.value, own), guard)


def _is_pattern(term: Term) -> bool:
    match term:
        case App("cons", (first, rest)):
            return _is_pattern(first) and _is_pattern(rest)
    return isinstance(term, Num) or concept_of(term) == "nil" or (offset(term) or ("", -1))[1] >= 0


def _recurring(term: Term, head: Term) -> Term:
    term = map_children(term, lambda child: _recurring(child, head))
    applied, args = head_of(term)
    if applied != head or concept_of(term) == "insert":
        return term
    return Call(SELF, args, span=term.span) if args else term


def _passing(term: Term, more: tuple[Term, ...]) -> Term:
    term = map_children(term, lambda child: _passing(child, more))
    return (
        replace(term, args=(*term.args, *more)) if isinstance(term, Call) and term.function == SELF else term
    )
