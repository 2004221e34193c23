"""Variables that were bound by accident, twice, or to no purpose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from formalist.reasoning.traps.findings import Finding, Rewrite, Subject, head
from formalist.statement.relations import COMPARISONS, CONNECTIVES
from formalist.statement.source import Span
from formalist.statement.terms import App, Bind, Num, Term, Var, Verbatim, free_names, subterms
from formalist.statement.tree import Statement, Variable
from formalist.statement.types import NAT, TYPE

_NAMED_TYPE = re.compile(r"[A-Za-z]{3,}|[ℕℤℚℝℂ]")
"""No one calls a type variable so: the type is misspelt, or not imported."""
_OF_ANY_NUMBERS = CONNECTIVES | COMPARISONS | {"", "nat", "add", "sub", "mul", "div", "pow"}


def auto_bound(subject: Subject) -> Iterator[Finding]:
    declaration = subject.declaration
    variables = declaration.statement.variables
    in_types = {name for variable in variables for name in free_names(variable.type)}
    for variable in variables:
        if (name := variable.name) not in declaration.auto_bound:
            continue
        uses = (part.span for part in subject.parts if isinstance(part, Var) and part.name == name)
        span = subject.located(*uses, variable.span)
        message = f"Nothing declares `{name}`, so it became a variable of the whole {declaration.kind}."
        if variable.type == TYPE or name in in_types:
            if _NAMED_TYPE.fullmatch(name) and variable.type == TYPE:
                yield Finding("auto-bound", "warning", span, f"{message} Is it misspelt, or not imported?")
        elif subject.is_theorem and not declaration.proved:
            yield _undeclared(subject, variable, span, message)


def _undeclared(subject: Subject, variable: Variable, span: Span | None, message: str) -> Finding:
    name, statement = variable.name, subject.declaration.statement
    values = [each for each in statement.variables if each.type != TYPE]
    declared = [each.name for each in values if each.name not in subject.declaration.auto_bound]
    # Some authors leave all variables to the prover, or all but the explicit one of several alike.
    styled = not declared or (len(values) - len(declared) > 1 and len({each.type for each in values}) == 1)
    spare = [each.name for each in unused_variables(statement) if each.type == variable.type]
    alike = [other for other in declared if other.lower() == name.lower() or other in spare]
    alike += get_close_matches(name, declared)
    holders = [premise for premise in statement.premises if name in free_names(premise.term)]
    if alike:
        rewrite = Rewrite(f"Write {alike[0]}", span, Var(alike[0], type=variable.type))
        return Finding("auto-bound", "warning", span, f"{message} Did you mean `{alike[0]}`?", rewrite)
    if not styled and len(holders) == 1 and name not in free_names(statement.claim):
        general = Bind("forall", name, variable.type, holders[0].term)
        message += " The premise holds for that one value, not for all."
        rewrite = Rewrite(f"Assume it for all {name}", holders[0].span, general)
        return Finding("auto-bound", "warning", span, message, rewrite)
    if variable.type == NAT and _leaves_types_open(subject):
        return Finding("auto-bound", "warning", span, f"{message} It is a natural number only by default.")
    accidental = not styled or name == "π" or _NAMED_TYPE.fullmatch(name)
    return Finding("auto-bound", "warning" if accidental else "hint", span, message)


def _leaves_types_open(subject: Subject) -> bool:
    """It has only signs that any number type has, and names no type or function."""
    signature = subject.declaration.signature_span.of(subject.text)
    plain = all(head(part) in _OF_ANY_NUMBERS for part in subject.parts)
    return plain and not subject.declaration.scope and not re.search(r"ℕ|[A-Za-z]{3}", signature)


def shadowed(subject: Subject) -> Iterator[Finding]:
    """It matters when premises speak of the first variable, and the conclusion cannot."""
    statement = subject.declaration.statement
    if not subject.is_theorem or subject.declaration.proved:
        return
    assumed = {name for premise in statement.premises for name in free_names(premise.term)}
    claimed = set(free_names(statement.claim))
    for index, variable in enumerate(statement.variables):
        written = variable.span.of(subject.text) if variable.span else variable.name
        earlier = next((each for each in statement.variables[:index] if each.name == written), None)
        if earlier and not earlier.in_scope:
            cut_off = written in assumed and written not in claimed
            message = (
                f"This `{written}` is a new variable. What was assumed of the earlier one does not apply."
            )
            yield Finding("shadowed-variable", "warning" if cut_off else "hint", variable.span, message)


def unused_variables(statement: Statement) -> list[Variable]:
    """Those that no later clause mentions."""
    unused = []
    for index, clause in enumerate(statement.context):
        if isinstance(clause, Variable):
            rest = replace(statement, context=statement.context[index + 1 :]).as_term()
            texts = (part.text for part in subterms(rest) if isinstance(part, Verbatim))
            if clause.name not in free_names(rest) and not any(clause.name in text for text in texts):
                unused.append(clause)
    return unused


def unused(subject: Subject) -> Iterator[Finding]:
    """The prover's own linter covers declarations that are complete."""
    if not subject.is_theorem or subject.declaration.proved:
        return
    signature = subject.declaration.signature_span.of(subject.text)
    for variable in unused_variables(subject.declaration.statement):
        mentions = re.findall(rf"(?<![\w']){re.escape(variable.name)}(?![\w'])", signature)
        if variable.span and len(mentions) == 1 and not variable.name.startswith("_"):
            yield Finding("unused-variable", "hint", variable.span, f"Nothing mentions `{variable.name}`.")


def signs(subject: Subject) -> Iterator[Finding]:
    """A sign condition on a natural number suggests that another number type was meant."""
    if not subject.is_open:
        return
    for premise in subject.declaration.statement.premises:
        for part in subterms(premise.term):
            if (verdict := _fixed_sign(part)) is not None:
                quoted = subject.quoted(part.span, "This comparison")
                message = f"{quoted} is {verdict} true of natural numbers. Was another number type meant?"
                yield Finding("number-type", "hint", subject.located(part.span, premise.span), message)


def _fixed_sign(term: Term) -> str | None:
    match term:
        case App("le", (Num("0"), n)) | App("ge", (n, Num("0"))) if n.type == NAT:
            return "always"
        case App("lt", (n, Num("0"))) | App("gt", (Num("0"), n)) if n.type == NAT:
            return "never"
    return None
