"""One round of conjectures from a model, each formalized as a comment would be, and added to the argument."""

from dataclasses import dataclass, replace

from formalist.actions.formalize import by_grammar
from formalist.model.client import Model
from formalist.model.messages import OverBudget
from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.provers.protocols import Comment
from formalist.reasoning.extraction.conjectures import Conjecture, Rejected, as_step, conjectures
from formalist.reasoning.extraction.engine import Engine
from formalist.reasoning.extraction.informal import InformalProof
from formalist.reasoning.extraction.steps import every
from formalist.reasoning.translation.agreement import all_of
from formalist.reasoning.translation.candidates import Workplace
from formalist.reasoning.translation.quotes import located, sentences
from formalist.reasoning.translation.translator import Declined, Translator
from formalist.statement.argument import Have, Move, Unread
from formalist.statement.source import Span
from formalist.statement.tree import Statement

TRIES = 10


@dataclass(frozen=True, slots=True)
class Conjecturer:
    at: Workplace
    informal: InformalProof
    goal: Statement
    goal_text: str
    model: Model

    async def add_to(self, engine: Engine, number: int) -> bool:
        """Whether the round of that number has brought anything new."""
        prompts, earlier = Prompts(project_of(self.at.document.path)), list(every(engine.lines))
        found = await conjectures(self.model.afresh(), prompts, self.informal, self.goal_text, earlier)
        statements = await all_of([self._formalized(each) for each in found])
        is_new = False
        for conjecture, statement in zip(found, statements, strict=True):
            move: Move = Unread("It could not be formalized.", span=self._span(conjecture), origin="model")
            reason = ""
            if statement:
                said = {
                    each.move.term: each for each in reversed(engine.lines) if isinstance(each.move, Have)
                }
                known = [term for term, each in said.items() if not (each.is_dropped or each.is_guess)]
                try:
                    term = as_step(statement, self.goal, known, by_contradiction=conjecture.by_contradiction)
                    reason = f"It repeats a step that is {said[term].status}." if term in said else ""
                except Rejected as rejection:
                    term, reason = statement.as_term(), str(rejection)
                move = Have(term, literal=False, span=move.span, origin="model")
            [line] = engine.add((move,))
            line.round, line.says = number, conjecture.prose
            if reason:
                line.drop("rejected", reason)
            is_new |= not line.is_dropped
        return is_new

    async def _formalized(self, conjecture: Conjecture) -> Statement | None:
        """The tries share one budget of tokens."""
        at = replace(self.at, comment=Comment(self.at.comment.span, conjecture.prose, "other"))
        offers = (await by_grammar(at)).offers
        # One that seems false is kept, since the engine refutes it and tells the model.
        if offers and offers[0].choice.count == 1 and offers[0].reading.is_whole:
            return offers[0].reading.statement
        model = self.model.afresh()
        for sample in range(TRIES):
            try:
                candidate = await Translator(at, model, sample).run()
            except (Declined, OverBudget):
                return None
            if candidate.elaborated:
                return candidate.elaborated.statement
        return None

    def _span(self, conjecture: Conjecture) -> Span | None:
        """The sentence that it quotes."""
        prose = self.informal.comment.prose
        quoted = located(conjecture.quote, prose, Span(0, len(prose)))
        return quoted and next((each for each in sentences(prose) if each.end > quoted.start), quoted)
