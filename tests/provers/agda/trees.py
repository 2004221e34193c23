"""Typed statements from a compact text: `(forall (m n) nat (implies (le m n) (lt m (add n 1))))`.

A numeral takes the type of its neighbours, or the one after its colon. `@name` is a project's constant.
"""

import re
from dataclasses import replace

from formalist.lexicon.files import builtin
from formalist.statement.terms import App, Bind, Call, Cast, Const, Num, Var
from formalist.statement.tree import Variable, decompose
from formalist.statement.types import NAT, PROP, TYPE, function, set_of

BINDERS = ("forall", "exists", "exists_unique", "lambda", "set_of")


def statement(text, **variables):
    scope = {name: term(type_) for name, type_ in variables.items()}
    read = decompose(term(text, scope))
    given = tuple(Variable(name, type_, in_scope=True) for name, type_ in scope.items())
    return replace(read, context=given + read.context)


def term(text, scope=None):
    stack = [[]]
    for word in re.findall(r"[()]|[^\s()]+", text):
        if word == "(":
            stack.append([])
        else:
            item = stack.pop() if word == ")" else word
            stack[-1].append(item)
    return _build(stack[0][0], scope or {})


def _build(tree, scope):
    head, *rest = tree if isinstance(tree, list) else [tree]
    head, _, annotation = head.partition(":")
    stated = term(f"({annotation.replace(',', ' ')})", scope) if annotation else None
    if head in BINDERS:
        names, domain = rest[0] if isinstance(rest[0], list) else [rest[0]], _build(rest[1], scope)
        body = _build(rest[2], scope | dict.fromkeys(names, domain))
        types = {"lambda": function(domain, body.type), "set_of": set_of(domain)}
        for name in reversed(names):
            body = Bind(head.removesuffix("_of"), name, domain, body, type=types.get(head))
        return body
    args = [_build(each, scope) for each in rest]
    if head[0].isdigit():
        return Num(head, type=stated)
    if head[0] == "@":
        return Const(head[1:], tuple(args), type=stated)
    if head == "cast":
        return Cast(args[0], type=stated)
    if head in scope:
        variable = Var(head, type=None if scope[head] == PROP else scope[head])
        if not args:
            return variable
        domain, codomain = scope[head].args
        return Call(variable, (_typed(args[0], domain),), type=codomain)
    return _concept(head, args, stated)


def _concept(name, args, stated):
    entry, found = builtin().concepts[name], {}
    patterns = [_pattern(each) for each in entry.takes]
    for pattern, arg in zip(patterns, args, strict=True):
        _match(pattern, arg.type, found)
    args = [_typed(arg, _filled(pattern, found)) for pattern, arg in zip(patterns, args, strict=True)]
    gives = stated or _filled(_pattern(entry.gives), found)
    return App(name, tuple(args), type=None if gives in (PROP, TYPE) else gives)


def _pattern(text):
    parts = re.findall(r"\([^)]*\)|\S+", text)
    return App(parts[0], tuple(_pattern(part.strip("()")) for part in parts[1:]))


def _match(pattern, type_, found):
    if pattern.concept.isupper() and type_:
        found.setdefault(pattern.concept, type_)
    elif isinstance(type_, App):
        for inner, part in zip(pattern.args, type_.args, strict=False):
            _match(inner, part, found)


def _filled(pattern, found):
    if pattern.concept.isupper():
        return found.get(pattern.concept, NAT)
    return App(pattern.concept, tuple(_filled(inner, found) for inner in pattern.args))


def _typed(arg, type_):
    return replace(arg, type=type_) if isinstance(arg, Num) and arg.type is None else arg
