"""Finding the notation that a sentence brings in, so that its formulas can be parsed."""

import re
from collections.abc import Iterator, Sequence

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.legend import slots
from formalist.lexicon.signs import SIGNS, name_in
from formalist.prose.formula.definitions import notation
from formalist.prose.formula.relations import INDEXED
from formalist.prose.formula.symbols import FREE_SIGNS
from formalist.prose.syntax.tokens import Run
from formalist.statement.terms import App, Call, Term, Var

NEW = "new "
"""Starts the name of a concept that stands in for new notation."""

_LETTER = r"[^\W\d_]"
_ARGUMENTS = r"\( [^(),]+(?:, [^(),]+)*\) "
_END = r"(?=[=≔↔] |$)"
_SCRIPT = r"(?:\{ (?P<braced>[^{}]+) \}|(?P<bare>\S+)) "
_INFIX = re.compile(rf"{_LETTER} (?P<sign>[{''.join(FREE_SIGNS)}]) {_LETTER} {_END}")
_APPLIED = re.compile(rf"(?P<name>{_LETTER}+) (?P<args>{_ARGUMENTS}){_END}")
_SCRIPTED = re.compile(rf"(?P<name>{_LETTER}+) (?P<mark>[_^]) {_SCRIPT}(?P<args>{_ARGUMENTS})?{_END}")
_FENCED = {
    rf"‖ {_LETTER} ‖ ": "‖#1‖",
    rf"⟨ {_LETTER} ⟩ ": "⟨#1⟩",
    rf"⟨ {_LETTER} , {_LETTER} ⟩ ": "⟨#1, #2⟩",
    rf"bar \{{ {_LETTER} \}} ": "\\bar{#1}",
    rf"{_LETTER} # ": "#1\\#",
}
_DECORATIONS = frozenset("*+-†∘⋆⊥♭'")
_OPERATIONS = frozenset("⋆⊕⊖⊗⊙⊛⊞⊟⊠⋄△•⊔⊓⊎↑")


def with_new_notation(lexicon: Lexicon, runs: Sequence[Run]) -> Lexicon:
    formulas = ["".join(f"{symbol.text} " for symbol in run.symbols) for run in runs]
    known = {text for concept in lexicon.concepts.values() for text in concept.notation}
    found = dict(each for formula in formulas for each in _templates(formula, formulas, lexicon))
    new = [t for t in found if t not in known and not any(other.startswith(f"{t}(") for other in found)]
    concepts = {
        f"{NEW}{template}": Concept(
            takes=("A",) * len(slots(template)),
            gives=found[template],
            notation=(template, *filter(None, [name_in(template)])),
        )
        for template in new
    }
    return lexicon.under(Lexicon.model_construct(concepts=concepts, macros={}))


def applied_letters(runs: Sequence[Run]) -> frozenset[str]:
    """Those that begin a formula as in `d(n) = …`, however else they are used."""
    formulas = ("".join(f"{symbol.text} " for symbol in run.symbols) for run in runs)
    heads = (_APPLIED.match(formula) for formula in formulas)
    return frozenset(head["name"] for head in heads if head and not re.search("[-+]", head["args"]))


def _templates(formula: str, formulas: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each with `prop` for a relation."""
    if found := _INFIX.match(formula):
        is_operation = found["sign"] in _OPERATIONS or formula[found.end() :].startswith(("=", "≔"))
        yield f"#1 {found['sign']} #2", "A" if is_operation else "prop"
    elif found := _APPLIED.match(formula):
        if (len(found["name"]) > 1 or found["name"] == "π") and found["name"] not in notation(lexicon):
            yield found["name"] + _slotted(found["args"], 1), "A"
    elif (found := _SCRIPTED.match(formula)) and (template := _scripted(found, formulas)):
        yield template, "A"
    yield from ((template, "A") for shape, template in _FENCED.items() if re.match(shape + _END, formula))


def _scripted(found: re.Match[str], formulas: Sequence[str]) -> str | None:
    name, script, args = found["name"], found["braced"] or found["bare"], found["args"] or ""
    if found["mark"] == "^":
        if bracketed := re.fullmatch(r"([\[(]) [^,]+ ([\])])", script):
            return f"#1^{{{bracketed[1]}#2{bracketed[2]}}}{_slotted(args, 3)}"
        return f"#1^{{{script}}}{_slotted(args, 2)}" if script in _DECORATIONS else None
    stands_alone = any(re.search(rf"(?<!\S){name} (?!_)", formula) for formula in formulas)
    is_label = not any(re.search(rf"(?<![_{{] )(?<!\S){re.escape(script)} ", each) for each in formulas)
    if stands_alone and is_label and (script.isalpha() or script in _DECORATIONS):
        return f"#1_{{{script}}}{_slotted(args, 2)}"
    count = script.count(",") + 1
    if count == 1 and not args:
        return None
    indices = "#1" if count == 1 else f"{{{_slotted(script, 1)[1:-1]}}}"
    return f"{name}_{indices}{_slotted(args, count + 1)}"


def _slotted(arguments: str, first: int) -> str:
    numbers = range(first, first + arguments.count(",") + 1)
    return arguments and f"({', '.join(f'#{number}' for number in numbers)})"


def head_of(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """What is applied, and to what."""
    match term:
        case Call(function, args):
            return function, args
        case App("insert", (Call() as element, App("empty_set"))):
            return head_of(element)
        case App(concept, args):
            return App(concept), args
    return term, ()


def template_of(term: Term, lexicon: Lexicon) -> str | None:
    """How the left side of a definition is written, if that is notation at all."""
    head, args = head_of(term)
    applied = _slotted(" ".join("," * (len(args) - 1)) or " " * len(args), 1)
    if isinstance(head, Var):
        stated = (
            t for c in reversed(lexicon.concepts.values()) for t in c.notation if t[:2] == f"{head.name}_"
        )
        family = next((t for t in stated if len(slots(t)) == len(args) > 1), None)
        return f"{head.name}_#1" if term.type == INDEXED else family or head.name + applied
    if not isinstance(head, App) or head.concept not in lexicon.concepts:
        return None
    known = [text for text, concept in SIGNS.items() if concept == head.concept]
    own = lexicon.concepts[head.concept].notation
    named = [name + applied for name in own if name.isalpha() and name.islower()]
    return next(iter([*known, *filter(slots, own), *named]), None)
