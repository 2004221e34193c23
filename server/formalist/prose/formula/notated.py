"""Formulas with a project's own notation among the usual."""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.prose.formula.mathematics import Mathematics
from formalist.prose.formula.names import Names
from formalist.prose.formula.relations import INDEXED, negation
from formalist.prose.formula.symbols import Symbol
from formalist.prose.formula.templates import Part, Script, Template
from formalist.prose.readings import Unreadable
from formalist.statement.terms import App, Bind, Call, Term, Var, free_names, fresh_name
from formalist.statement.types import PROP, UNKNOWN

_ARITHMETIC = frozenset([*"+-*/×∪∩∖∘", "mod"])
_RELATED = re.compile("[a-z][RS][a-z]")
_AFTER_CLAIM = ("", *"∧∨⇒→↔")


class Notated(Mathematics):
    def __init__(self, symbols: Sequence[Symbol], names: Names, latex: bool) -> None:
        related = (letter for symbol in symbols if _RELATED.fullmatch(symbol.text) for letter in symbol.text)
        super().__init__(symbols, replace(names, variables=names.variables.union(related)), latex)

    def negation(self) -> Term:
        """`x R y` is a claim where it stands alone."""
        start, texts = self.index, [symbol.text for symbol in self.symbols[self.index : self.index + 4]]
        if not (_RELATED.fullmatch("".join(texts[:3])) and texts[3:] and texts[3] in _AFTER_CLAIM):
            return super().negation()
        left, relation, right = (
            Var(symbol.text, span=symbol.span) for symbol in [self.take() for _ in "xRy"]
        )
        return Call(relation, (left, right), type=PROP, span=self.since(start))

    def sum(self, congruence: bool = False) -> Term:
        start, term = self.index, super().sum(congruence)
        denied = self.sign == "not"
        template = self.infix(self.symbols[self.index + denied].text, is_claim=True)
        if template is None:
            return term
        self.index += 1 + denied
        claim = self.filled(template, [term, super().sum()], start)
        return negation(claim) if denied else claim

    def signed(self) -> Term:
        """Nothing says how tightly a project's operation binds, so it is not mixed with others."""
        start, term, sign = self.index, super().signed(), self.sign
        while self.sign == sign and (template := self.infix(sign, is_claim=False)):
            self.take()
            term = self.filled(template, [term, super().signed()], start)
            if self.sign in _ARITHMETIC or (start and self.symbols[start - 1].text in _ARITHMETIC):
                self.fail(f"it is unclear how far {sign} reaches; add parentheses")
        return term

    def infix(self, sign: str | None, is_claim: bool) -> Template | None:
        fitting = (t for t in self.names.templates if sign and (t.infix, t.is_claim) == (sign, is_claim))
        return next(fitting, None)

    def atom(self) -> Term:
        if not self.names.templates and not self.names.families:
            return super().atom()
        start, symbol = self.index, self.next
        term = self.templated(None, start)
        if term is None and symbol.kind == "letters":
            self.take()
            head = Var(symbol.text, span=symbol.span)
            term = self.templated(head, start) or self.member_of_family(head, start)
        if term is None:
            self.index = start
            term = super().atom()
        while longer := self.templated(term, start):
            term = longer
        return term

    def member_of_family(self, head: Var, start: int) -> Term | None:
        """`v_p(n)` and `C_{n,k}` apply their letter to all the arguments."""
        if head.name not in self.names.families or not self.skip("_"):
            return None
        args = self.items("}")[0] if self.skip("{") else [self.argument()]
        if self.names.families[head.name] == len(args) == 1:
            return Call(head, tuple(args), type=INDEXED, span=self.since(start))
        if len(args) < self.names.families[head.name] and self.skip("("):
            args += self.items(")")[0]
        missing = self.names.families[head.name] - len(args)
        return (
            _awaiting(Call(head, tuple(args), span=self.since(start)))
            if missing == 1
            else Call(head, tuple(args), span=self.since(start))
        )

    def templated(self, head: Term | None, start: int) -> Term | None:
        """What a template makes of the next symbols. One that begins with a slot has the `head` there."""
        index, fence = self.index, self.fence
        for template in self.names.templates:
            if template.infix or isinstance(template.parts[0], int) != (head is not None):
                continue
            parts, args = template.parts[head is not None :], [head] if head else []
            is_applied = parts[-3:-2] == ("(",) and parts[-1] == ")" and len(parts) > 3
            try:
                self.follow(parts[:-3] if is_applied else parts, args)
                if is_applied and self.sign != "(" and head:
                    last = Var(fresh_name("xyt", free_names(App("all", tuple(args)))))
                    return Bind("lambda", last.name, UNKNOWN, self.filled(template, [*args, last], start))
                self.follow(parts[-3:] if is_applied else (), args)
                return self.filled(template, args, start)
            except Unreadable:
                self.index, self.fence = index, fence
        return None

    def follow(self, parts: Sequence[Part], args: list[Term]) -> None:
        for part, after in zip(parts, [*parts[1:], None], strict=False):
            if isinstance(part, str):
                self.expect(part)
            elif isinstance(part, Script):
                self.expect(part.mark)
                if self.skip("{"):
                    self.follow([*part.parts, "}"], args)
                else:
                    self.follow(part.parts, args)
            elif after is None:
                args.append(self.argument())
            else:
                outer, self.fence = self.fence, after if after in ("|", "‖") else None
                args.append(self.formula())
                self.fence = outer

    def filled(self, template: Template, args: Sequence[Term], start: int) -> Term:
        inner = (
            each for part in template.parts for each in (part.parts if isinstance(part, Script) else [part])
        )
        order = [each for each in inner if isinstance(each, int)]
        placed = tuple(args[order.index(slot)] for slot in sorted(order))
        return App(template.concept, placed, type=PROP if template.is_claim else None, span=self.since(start))


def _awaiting(call: Call) -> Term:
    last = Var(fresh_name("xyt", free_names(call)))
    return Bind("lambda", last.name, UNKNOWN, Call(call.function, (*call.args, last)), span=call.span)
