"""Naming a statement as the standard library would: `m≤n⇒m<n+1`, `+-comm`."""

import re

from formalist.lexicon.concepts import Lexicon
from formalist.provers.agda.tokens import short_name
from formalist.statement.terms import App, Bind, Call, Cast, Const, Num, Term, Var, Verbatim
from formalist.statement.tree import decompose

_LONGEST = 36
_LEVELS = (
    "implies ⇒",
    "iff ⇔",
    "or ∨",
    "and ∧",
    "eq ≡ ne ≢ lt < le ≤ gt > ge ≥ divides ∣ member ∈ list_member ∈ subset ⊆ proper_subset ⊂ permutation ↭",
    "add + sub - union ∪ set_difference ∖ append ++ cons ∷ max ⊔",
    "mul * div / mod % intersection ∩ min ⊓",
    "pow ^ compose ∘",
)
_INFIX = {
    concept: (symbol, level)
    for level, row in enumerate(_LEVELS)
    for concept, symbol in zip(row.split()[::2], row.split()[1::2], strict=True)
}
_AROUND = {"not": "¬{}", "neg": "-{}", "complement": "∁{}", "factorial": "{}!"}
_CONSTANTS = {"empty_set": "∅", "universe": "U", "nil": "[]", "true": "⊤", "false": "⊥", "identity": "id"}
_ATOM = len(_LEVELS)


def statement_name(term: Term, lexicon: Lexicon, equality: str = "≡") -> str:
    """The fullest name that is short enough: premises go first, and then the claim's detail."""
    namer = _Namer(lexicon, equality)
    statement = decompose(term)
    claim = statement.claim
    law = None if statement.premises else namer.law(claim)
    fuller = (law or namer.spell(term), namer.spell(claim))
    name = next((name for name in fuller if len(name) <= _LONGEST), namer.outline(claim))
    name = re.sub(r"""[\s_;@(){}"\\']|^-+(?=-)""", "", name.replace(".", ","))
    return name if len(name) > 2 and not re.fullmatch(r"-?\d+", name) else f"{name}-holds"


class _Namer:
    def __init__(self, lexicon: Lexicon, equality: str) -> None:
        self._lexicon, self._infix = lexicon, _INFIX | {"eq": (equality, _INFIX["eq"][1])}

    def law(self, claim: Term) -> str | None:
        relation, sides = self._split(claim)
        if relation not in ("≡", "≈") or len(sides) != 2:
            return None
        (operator, left), (other, right) = map(self._split, sides)
        if operator != other or len(left) != 2 or len(right) != 2:
            return None
        if left == right[::-1] and left[0] != left[1] and all(isinstance(each, Var) for each in left):
            return f"{operator}-comm"
        (first, start), (second, end) = self._split(left[0]), self._split(right[1])
        is_regrouped = first == second == operator and (*start, left[1]) == (right[0], *end)
        return f"{operator}-assoc" if is_regrouped and all(isinstance(each, Var) for each in end) else None

    def spell(self, term: Term, level: int = 0) -> str:
        match term:
            case Var(text) | Num(text) | Verbatim(text):
                return text
            case Cast(value):
                return self.spell(value, level)
            case Bind("exists", _, _, Bind("exists") as body):
                return self.spell(body)
            case Bind("exists" | "exists_unique" as binder, _, _, body):
                return f"{'∃' if binder == 'exists' else '∃!'}[{self.spell(body)}]"
            case Bind(_, _, _, body):
                return self.spell(body, level)
            case App("abs", (value,)):
                return f"∣{self.spell(value)}∣"
            case App(concept, (value,)) if concept in _AROUND:
                return _AROUND[concept].format(self.spell(value, _ATOM))
        word, args = self._split(term)
        own = next((at for symbol, at in self._infix.values() if symbol == word), None)
        if len(args) == 2 and (own is not None or not word[:1].isalnum()):
            own = own if own is not None else _INFIX["mul" if term.type else "eq"][1]
            is_logical = own <= _INFIX["and"][1]
            text = (
                f"{self.spell(args[0], own + is_logical)}{word}{self.spell(args[1], own + (not is_logical))}"
            )
            return text if own >= level else f"[{text}]"
        if isinstance(term, Const) and len(args) == 1 and short_name(term.name).startswith("_"):
            return self.spell(args[0], _ATOM) + word
        return f"{word}[{','.join(self.spell(arg) for arg in args)}]" if args else word

    def outline(self, term: Term) -> str:
        """Its first few operations."""
        words, waiting = [], [term]
        for part in waiting:
            word, args = self._split(part)
            words += [word] if args else []
            waiting += args or ([part.body] if isinstance(part, Bind) else [])
        return "-".join(list(dict.fromkeys(filter(None, words)))[:4]) or "statement"

    def _split(self, term: Term) -> tuple[str, tuple[Term, ...]]:
        match term:
            case Const(name, args):
                return short_name(name).replace("_", ""), args
            case App(concept, args) if (entry := self._lexicon.concepts.get(concept)) and entry.constant:
                return self._split(Const(entry.constant, args))
            case App(concept, args) if concept in self._infix:
                return self._infix[concept][0], args
            case App(concept, args):
                return _CONSTANTS.get(concept, concept.removeprefix("list_").replace("_", "-")), args
            case Call(function, args):
                return self.spell(function, _ATOM), args
            case Cast(value):
                return self._split(value)
        return "", ()
