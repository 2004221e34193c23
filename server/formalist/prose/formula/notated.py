"""Formulas with a project's own notation among the usual."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from formalist.prose.formula.mathematics import Mathematics
from formalist.prose.formula.names import Names
from formalist.prose.formula.relations import INDEXED, negation
from formalist.prose.formula.symbols import Symbol
from formalist.prose.formula.templates import Part, Script, Template
from formalist.prose.readings import Unreadable
from formalist.statement.terms import App, Bind, Call, Term, Var, free_names, fresh_name, joined, substitute
from formalist.statement.types import PROP, UNKNOWN

_ARITHMETIC = frozenset([*"+-*/×∪∩∖∘", "mod"])
_RELATED = re.compile("[a-z][RS][a-z]")
_POWER = (1, Script("^", (2,)))
_NEAR = 12
_AFTER_CLAIM = ("", *"∧∨⇒→↔,⦄}")


class Notated(Mathematics):
    def __init__(self, symbols: Sequence[Symbol], names: Names, latex: bool) -> None:
        related = (letter for symbol in symbols if _RELATED.fullmatch(symbol.text) for letter in symbol.text)
        heads = (part for template in names.templates for part in template.parts[:1] if isinstance(part, str))
        super().__init__(symbols, replace(names, variables=names.variables.union(related, heads)), latex)

    def negation(self) -> Term:
        """`x R y` is a claim where it stands alone."""
        start, fence = self.index, self.fence
        if any(symbol.text in "RS" for symbol in self.symbols[start + 1 : start + _NEAR] if symbol.text):
            with suppress(Unreadable):
                left, relation, right = self.operand(), self.relation(), self.operand()
                if self.next.text in _AFTER_CLAIM:
                    return Call(relation, (left, right), type=PROP, span=self.since(start))
        self.index, self.fence = start, fence
        return super().negation()

    def operand(self) -> Term:
        if self.next.kind == "letters" and self.next.text.islower():
            if self.next.text in self.names.functions or self.symbols[self.index + 1].text == "_":
                return self.named()
            symbol = self.take()
            return Var(symbol.text, span=symbol.span)
        return self.primary() if self.next.kind == "number" or self.sign == "(" else self.fail()

    def relation(self) -> Term:
        """`R`, or a project's operation on relations, in brackets."""
        if self.skip("("):
            whole = self.enclosed(")")
            return whole if isinstance(whole, App) and whole.concept.startswith("`") else self.fail()
        symbol = self.take()
        is_applied = self.sign == "(" and not self.next.spaced
        return Var(symbol.text, span=symbol.span) if symbol.text in "RS" and not is_applied else self.fail()

    def sum(self, congruence: bool = False) -> Term:
        start = self.index
        left, links = super().sum(congruence), list[Term]()
        while True:
            args, end = [left], self.index
            denied = self.skip("not")
            if (template := self.infix(args, is_claim=True)) is None:
                self.index = end
                return joined("and", links) if links[1:] else (links or args)[0]
            claim = self.filled(template, [*args, left := super().sum()], start)
            links.append(negation(claim) if denied else claim)

    def signed(self) -> Term:
        """Nothing says how tightly a project's operation binds, so it is not mixed with others."""
        start = self.index
        args, sign = [super().signed()], self.sign
        while self.sign == sign and (template := self.infix(args, is_claim=False)):
            args = [self.filled(template, [*args, super().signed()], start)]
            before = self.symbols[start - 1].text if start else ""
            if before in _ARITHMETIC or (self.sign in _ARITHMETIC and self.sign != sign):
                self.fail(f"it is unclear how far {sign} reaches; add parentheses")
        return args[0]

    def infix(self, args: list[Term], is_claim: bool) -> Template | None:
        """Pass an infix sign, and add the argument in its subscript, if it has one."""
        for template in self.names.templates:
            is_fitting = template.is_infix and template.is_claim == is_claim
            if is_fitting and (inner := self.followed(template.parts[1:-1])) is not None:
                args += inner
                return template
        return None

    def atom(self) -> Term:
        if not self.names.templates and not self.names.families:
            return super().atom()
        start, symbol = self.index, self.next
        term = self.templated(None, start)
        if term is None and symbol.kind == "letters":
            head = Var(self.take().text, span=symbol.span)
            term = self.templated(head, start) or self.member_of_family(head, start)
        if term is None:
            self.index = start
            term = super().atom()
        while longer := self.templated(term, start) or self.application(term):
            term = longer
        return term

    def application(self, term: Term) -> Term | None:
        """What stands for a function takes an argument or an index, as in `(f ⊕ g)(x)` and `(Δa)_n`."""
        if isinstance(term, App) and self.sign == "(" and term.concept in self.names.higher:
            self.take()
            return Call(term, tuple(self.items(")")[0]), span=term.span)
        if not isinstance(term, Bind) or term.binder != "lambda" or self.sign not in ("(", "_"):
            return None
        for value in self.items(")")[0] if self.take().text == "(" else [self.argument()]:
            term = substitute(term.body, {term.name: value}) if isinstance(term, Bind) else self.fail()
        return term

    def member_of_family(self, head: Var, start: int) -> Term | None:
        """`v_p(n)` and `C_{n,k}` apply their letter to all the arguments."""
        arity = self.names.families.get(head.name)
        if arity is None or not self.skip("_"):
            return None
        args = self.items("}")[0] if self.skip("{") else [self.argument()]
        if len(args) < arity and self.skip("("):
            args += self.items(")")[0]
        call = Call(head, tuple(args), type=INDEXED if arity == 1 else None, span=self.since(start))
        return _awaiting(call, max(arity - len(args), 0))

    def templated(self, head: Term | None, start: int) -> Term | None:
        """What a template makes of the next symbols. One that begins with a slot has the `head` there."""
        given = [head] if head else []
        for template in self.names.templates:
            is_fitting = not template.is_infix and isinstance(template.parts[0], int) == bool(head)
            if template.parts == _POWER and not (isinstance(head, Var) and head.name in self.names.functions):
                continue
            if is_fitting and (args := self.followed(template.parts[len(given) :])) is not None:
                return self.filled(template, [*given, *args], start)
        return None

    def followed(self, parts: Sequence[Part]) -> list[Term] | None:
        """The arguments, if these parts come next. Otherwise nothing is passed."""
        index, fence = self.index, self.fence
        try:
            return self.follow(parts) if parts else None
        except Unreadable:
            self.index, self.fence = index, fence
            return None

    def follow(self, parts: Sequence[Part]) -> list[Term]:
        args: list[Term] = []
        for part, after in zip(parts, [*parts[1:], None], strict=True):
            if isinstance(part, str):
                self.expect(part)
            elif isinstance(part, Script):
                self.expect(part.mark)
                args += self.follow([*part.parts, "}"] if self.skip("{") else part.parts)
            elif not isinstance(after, str):
                args.append(self.argument())
            else:
                outer, self.fence = self.fence, after if after in ("|", "‖") else None
                args.append(self.formula())
                self.fence = outer
        return args

    def filled(self, template: Template, args: Sequence[Term], start: int) -> Term:
        placed = tuple(args[template.slots.index(slot)] for slot in sorted(template.slots))
        term = App(template.concept, placed, type=PROP if template.is_claim else None, span=self.since(start))
        return _awaiting(term, template.awaited)


def _awaiting(term: App | Call, count: int) -> Term:
    if not count:
        return term
    last = Var(fresh_name("xyt", free_names(term)))
    body = _awaiting(replace(term, args=(*term.args, last)), count - 1)
    return Bind("lambda", last.name, UNKNOWN, body, span=term.span)
