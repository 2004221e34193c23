"""Giving each variable a name that can be written and that hides no other."""

import re
from collections.abc import Mapping
from dataclasses import replace

from formalist.statement.terms import Bind, Term, Var, Verbatim, fresh_name, map_children, subterms
from formalist.statement.tree import Assumption, Conclusion, LocalDefinition, Statement, Variable, content

_NAME = re.compile(r"[^\W\d_][\w'?!]*")


def names_in(statement: Statement) -> set[str]:
    parts = (*statement.context, *_subterms(statement))
    return {part.name for part in parts if isinstance(part, Variable | LocalDefinition | Var | Bind)}


def _subterms(statement: Statement) -> list[Term]:
    return [part for clause in statement.clauses for part in subterms(content(clause))]


def with_distinct_names(statement: Statement) -> Statement:
    taken = names_in(statement)
    quoted = " ".join(part.text for part in _subterms(statement) if isinstance(part, Verbatim))

    def chosen(name: str, scope: Mapping[str, str]) -> str:
        """The prover's own text cannot follow a change of name."""
        if (_NAME.fullmatch(name) and name not in scope) or (name and name in re.findall(r"[\w'✝]+", quoted)):
            return name
        stem = _NAME.match(name)
        taken.add(new := fresh_name([stem[0]] if stem else "xyz", taken))
        return new

    def renamed(term: Term, scope: Mapping[str, str]) -> Term:
        if isinstance(term, Var):
            return replace(term, name=scope.get(term.name, term.name))
        if isinstance(term, Bind):
            name = chosen(term.name, scope)
            body = renamed(term.body, {**scope, term.name: name})
            return replace(term, name=name, domain=renamed(term.domain, scope), body=body)
        return map_children(term, lambda child: renamed(child, scope))

    names: dict[str, str] = {}
    context: list[Assumption] = []
    for clause in statement.context:
        if isinstance(clause, Variable):
            clause = replace(clause, type=renamed(clause.type, names))
        else:
            clause = replace(clause, term=renamed(clause.term, names))
        if isinstance(clause, Variable | LocalDefinition):
            names[clause.name] = chosen(clause.name, names)
            clause = replace(clause, name=names[clause.name])
        context.append(clause)
    return Statement(tuple(context), tuple(Conclusion(renamed(c.term, names)) for c in statement.conclusions))
