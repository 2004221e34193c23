"""A goal as a lemma of its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from formalist.provers.agda.checking import HOLE
from formalist.provers.agda.guard import is_plain_name
from formalist.provers.agda.proving.bench import AgdaBench
from formalist.provers.agda.proving.goals import Sequent, Variable, is_sort
from formalist.provers.agda.proving.site import words_in
from formalist.provers.agda.proving.trees import Pi, conclusion, head
from formalist.provers.agda.proving.workspace import Spot
from formalist.provers.agda.tokens import short_name
from formalist.statement.terms import fresh_name

_LONGEST_NAME = 28


@dataclass(frozen=True, slots=True)
class Standalone:
    name: str
    type: str
    arguments: Sequence[str]

    @property
    def use(self) -> str:
        return " ".join([self.name, *self.arguments])

    def text(self, proof: str = HOLE) -> str:
        return f"{self.name} : {self.type}\n{self.use} = {proof}"


async def standalone(bench: AgdaBench, spot: Spot, is_whole: bool = False) -> Standalone:
    """Over the context that the goal needs, or all of it, except the parameters of the hole's module."""
    async with bench.session.turn():
        sequent = await bench.workspace.sequent(spot, "AsIs")
        local = [each for each in sequent.context if each.name not in bench.site.parameters]
        values = await bench.workspace.values(spot, [each.name for each in local if each.in_scope])
        name = await _name(bench, sequent)
    mentioned = {*words_in(" ".join([sequent.text, *(each.text for each in local)]))}
    values = {name: value for name, value in values.items() if name in mentioned}
    binders, arguments = [], []
    for each in local if is_whole else _needed(sequent, local, values):
        if each.name in values:
            binders.append(f"(let {each.name} = {values[each.name]})")
        elif is_sort(each.type) or not each.in_scope:
            typed = each.name if str(each.type).endswith("Level") else f"{each.name} : {each.text}"
            is_instance = each.name not in mentioned and "⦃" in bench.site.heading
            binders.append(f"⦃ {typed} ⦄" if is_instance else f"{{{typed}}}")
        else:
            is_named = each.name in mentioned or isinstance(each.type, str)
            binders.append(f"({each.name} : {each.text})" if is_named else _premise(each))
            arguments.append(each.name)
    return Standalone(name, _without_dots(_quantified(binders, sequent.text), local), arguments)


def _needed(sequent: Sequent, local: Sequence[Variable], values: Mapping[str, str]) -> list[Variable]:
    """What the goal mentions, and the hypotheses that speak of any of that, with what they mention."""
    names, types = {e.name for e in local}, {e.name for e in local if is_sort(e.type)}
    mentions = {e.name: names.intersection(words_in(f"{e.text} {values.get(e.name, '')}")) for e in local}
    needed = names.intersection(words_in(sequent.text))
    is_logic = head(conclusion(sequent.target)) in types or not needed - types
    for _ in local:
        for each in local:
            subjects = mentions[each.name] if is_logic else mentions[each.name] & needed - types
            is_closed_fact = not mentions[each.name] and isinstance(each.type, tuple) and each.in_scope
            if each.name in needed or subjects or is_closed_fact:
                needed |= {each.name, *mentions[each.name]}
    return [each for each in local if each.name in needed]


def _premise(hypothesis: Variable) -> str:
    is_open = isinstance(hypothesis.type, Pi) or "λ" in hypothesis.text
    return f"({hypothesis.text}) →" if is_open else f"{hypothesis.text} →"


def _quantified(binders: Sequence[str], claim: str) -> str:
    text = claim
    for index, binder in reversed(list(enumerate(binders))):
        is_last = index + 1 == len(binders) or binders[index + 1].endswith("→")
        is_first = index == 0 or binders[index - 1].endswith("→")
        is_bound = not binder.endswith("→")
        text = f"{'∀ ' * (is_bound and is_first)}{binder}{' →' * (is_bound and is_last)} {text}"
    return re.sub(r"\((\S+) : ([^\s()]+)\)((?: \(\S+ : \2\))+)", _together, " ".join(text.split()))


def _together(run: re.Match[str]) -> str:
    """`(m : ℕ) (n : ℕ)` is `(m n : ℕ)`."""
    names = re.findall(r"\((\S+) :", run[0])
    return f"({' '.join(names)} : {run[2]})"


def _without_dots(text: str, context: Sequence[Variable]) -> str:
    """Agda calls the level of a generalized `A` by the name `A.a`, which cannot be written."""
    for each in context:
        if "." in each.name:
            plain = fresh_name([short_name(each.name)], words_in(text))
            text = re.sub(rf"(?<![^\s({{]){re.escape(each.name)}(?![^\s)}}])", plain, text)
    return text


async def _name(bench: AgdaBench, sequent: Sequent) -> str:
    """The claim without its spaces, as in the standard library, if that is short and has a relation."""
    claim = "".join(sequent.text.split()).translate(str.maketrans("()→", "[]⇒"))
    is_telling = len(claim) <= _LONGEST_NAME and not claim.isalnum() and not set("_λ∀") & set(claim)
    owner = bench.site.hole.name.replace("_", "") or "goal"
    wish = claim if is_telling and is_plain_name(claim) else f"{owner}-lemma"
    taken = {token.text for token in bench.site.outline.tokens}
    while await bench.meanings.origins(name := fresh_name([wish, f"{wish}′"], taken)):
        taken.add(name)
    return name
