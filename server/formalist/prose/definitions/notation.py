"""Finding the notation that a sentence brings in, so that its formulas can be parsed."""

import re
from collections.abc import Container, Iterator, Sequence

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.legend import slots
from formalist.lexicon.signs import POWER, SIGNS, name_in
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
_SIGN = f"[{''.join(FREE_SIGNS)}]"
_INDEX = rf"_ (?:\{{ )?{_LETTER} (?:\}} )?"
_VALUE_AT = r"(?:\( [^()]+ \) |_ (?:\{ [^{}]+ \}|\S+) )"
_INFIX = re.compile(rf"{_LETTER} (?P<sign>{_SIGN}|\#|[≡+*×](?= _))(?P<index> {_INDEX}| ){_LETTER} {_END}")
_LABELLED = re.compile(rf"{_LETTER} (?P<sign>{_SIGN}|[≤<≥>⊆]) _ {_SCRIPT}{_LETTER} {_END}")
_POINTWISE = re.compile(rf"\( {_LETTER} (?P<sign>{_SIGN}) {_LETTER} \) {_VALUE_AT}{_END}")
_OPERATOR = re.compile(
    rf"(?:\( )?(?P<name>[A-ZΑ-Ω∇∂]|nabla|partial|hat|widehat|tilde|widetilde|check|bar) "
    rf"(?P<index>[_^] (?:[{{(] [^{{}}()]+ [}})] |\S+ ))?"
    rf"(?:\{{ )?{_LETTER} (?:\}} )?(?:\) )?(?P<value>{_VALUE_AT})?(?:(?=[=≔] )|(?<=[∇∂] . \( . \) )$)"
)
_APPLIED = re.compile(rf"(?P<name>{_LETTER}+) (?P<args>{_ARGUMENTS}){_END}")
_SHIFTED = re.compile(r"(?P<index>[nk]) [↦→] (?P<name>[abuv]) \( [^()]*(?P=index)[^()]* \) $")
_CURRIED = re.compile(rf"(?P<name>{_LETTER}+) (?P<args>{_ARGUMENTS}){_VALUE_AT}(?=[=≔] )")
_SCRIPTED = re.compile(
    rf"(?:\{{ )?(?P<name>{_LETTER}+) (?:\}} )?(?P<mark>[_^]) {_SCRIPT}(?P<args>{_VALUE_AT})?{_END}"
)
_PREFIXED = re.compile(rf"(?P<name>{_LETTER}{{2,}}) {_LETTER} {_END}")
_ORDER = re.compile(r"[fgh] = ([OoΘΩω]) \( [fgh] \) ")
_FENCED = {
    rf"‖ {_LETTER} ‖ {_END}": "‖#1‖",
    rf"⟨ {_LETTER} ⟩ {_END}": "⟨#1⟩",
    rf"⟨ {_LETTER} , {_LETTER} ⟩ {_END}": "⟨#1, #2⟩",
    rf"⟨ {_LETTER} , {_LETTER} ⟩ {_INDEX}{_END}": "⟨#1, #2⟩_#3",
    rf"\[ {_LETTER} \] {_INDEX}{_END}": "[#1]_#2",
    rf"\[ {_LETTER} \] {_END}": "[#1]",
    rf"\( {_LETTER} \) {_INDEX}{_END}": "(#1)_#2",
    rf"bar (?:\{{ )?{_LETTER} (?:\}} )?$": "\\bar #1",
    rf"(?:hat|widehat) (?:\{{ )?{_LETTER} (?:\}} )?$": "\\hat #1",
    rf"(?:tilde|widetilde) (?:\{{ )?{_LETTER} (?:\}} )?$": "\\tilde #1",
    rf"{_LETTER} \[ {_LETTER} \] {_END}": "#1[#2]",
    rf"\[ {_LETTER} , {_LETTER} \] [=≔] ": "[#1, #2]",
    rf"⦃ {_LETTER} ⦄ [=≔] (?!.*⦃)": "\\{#1\\}",
    rf"\| {_LETTER} \| {_INDEX}{_END}": "|#1|_#2",
    rf"{_LETTER} ℤ {_END}": "#1ℤ",
    rf"{_LETTER} # {_END}": "#1\\#",
    rf".* ! ! {_END}": "#1!!",
}
_DECORATIONS = frozenset("*+-†∘⋆⊥♭'#•∨")
_OPERATIONS = frozenset("#⋆⊕⊖⊗⊙⊛⊞⊟⊠⋄△•⊔⊓⊎↑⊘⊚⊡▽⋎⋏≀⨾")


def with_new_notation(lexicon: Lexicon, runs: Sequence[Run]) -> Lexicon:
    alone = {each.text for run in runs for each in run.symbols if len(each.text) == 1}
    formulas = [_spaced(run, alone) for run in runs]
    known = {text for concept in lexicon.concepts.values() for text in concept.notation}
    found = dict(each for formula in formulas for each in _templates(formula, formulas, lexicon))
    new = [
        t
        for t in found
        if t not in known and not any(other.startswith((f"{t}(", f"{t} (")) for other in (*found, *known))
    ]
    concepts = {
        f"{NEW}{template}": Concept(
            takes=("A",) * len(slots(template)),
            gives=found[template],
            notation=(template, *filter(None, [name_in(template)])),
        )
        for template in new
    }
    return lexicon.under(Lexicon.model_construct(concepts=concepts, macros={}))


def _spaced(run: Run, alone: Container[str] = ()) -> str:
    """With a space after each symbol. `Ef` is two if its letter is among those that stand `alone`."""

    def is_pair(text: str) -> bool:
        return bool(re.fullmatch("[A-ZΑ-Ω][a-z]", text)) and (text[1] in alone or not text.isascii())

    texts = (
        " ".join(each.text) if each.kind == "letters" and is_pair(each.text) else each.text
        for each in run.symbols
    )
    return "".join(f"{text} " for text in texts)


def applied_letters(runs: Sequence[Run]) -> frozenset[str]:
    """Those that begin a formula as in `d(n) = …`, or end it as in `n ↦ a(n + 1)`."""
    heads = (_APPLIED.match(_spaced(run)) for run in runs)
    shifted = (found["name"] for run in runs if (found := _SHIFTED.search(_spaced(run))))
    return frozenset(
        [*shifted, *(head["name"] for head in heads if head and not re.search("[-+]", head["args"]))]
    )


def _templates(formula: str, formulas: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each with `prop` for a relation."""
    if (found := _LABELLED.match(formula)) and _is_name(label := found["braced"] or found["bare"], formulas):
        yield f"#1 {found['sign']}_{{{label}}} #2", "A" if found["sign"] in _OPERATIONS else "prop"
    elif found := _INFIX.match(formula):
        is_operation = found["sign"] in _OPERATIONS or formula[found.end() :].startswith(("=", "≔"))
        sign = found["sign"].replace("#", "♯") + "_#3" * bool(found["index"].strip())
        yield f"#1 {sign} #2", "A" if is_operation else "prop"
    elif found := _POINTWISE.match(formula):
        yield f"#1 {found['sign']} #2 (#3)", "A"
    elif found := _OPERATOR.match(formula):
        name = f"\\{found['name']}" if found["name"][1:] else found["name"]
        index, last = (f"{found['index'][0]}#1", 2) if found["index"] else ("", 1)
        yield f"{name}{index} #{last}{_slotted(found['value'] or '', last + 1)}", "A"
    elif (found := _PREFIXED.match(formula)) and found["name"] not in notation(lexicon):
        yield f"{found['name']}(#1)", "A"
    elif found := _CURRIED.match(formula):
        yield f"{found['name']}{_slotted(found['args'], 1)}(#{found['args'].count(',') + 2})", "A"
    elif found := _APPLIED.match(formula):
        if (len(found["name"]) > 1 or found["name"] == "π") and found["name"] not in notation(lexicon):
            yield found["name"] + _slotted(found["args"], 1), "A"
    elif (found := _SCRIPTED.match(formula)) and (template := _scripted(found, formulas)):
        yield template, "A"
    if found := _ORDER.fullmatch(formula):
        yield f"#1 = {found[1]}(#2)", "prop"
    yield from ((template, "A") for shape, template in _FENCED.items() if re.match(shape, formula))


def _scripted(found: re.Match[str], formulas: Sequence[str]) -> str | None:
    name, script, args = found["name"], found["braced"] or found["bare"], found["args"] or ""
    if found["mark"] == "^":
        if bracketed := re.fullmatch(r"([\[(]) [^,]+ ([\])])", script):
            return f"#1^{{{bracketed[1]}#2{bracketed[2]}}}{_slotted(args, 3)}"
        if name in "fg" and args and re.fullmatch(r"0|[kmn]|[kmn] \+ 1", script):
            return f"{POWER}{_slotted(args, 3)}"
        is_word = script.isalpha() and (script[1:] or script in "RT")
        mark = f"\\mathrm{{{script}}}" if is_word and script[1:] else script.replace("#", "♯")
        return f"#1^{{{mark}}}{_slotted(args, 2)}" if is_word or script in _DECORATIONS else None
    stands_alone = any(re.search(rf"(?<!\S){name} (?!_)", formula) for formula in formulas)
    if stands_alone and _is_label(script, formulas) and (script.isalpha() or script in _DECORATIONS):
        return f"#1_{{{script}}}{_slotted(args, 2)}"
    count = script.count(",") + 1
    if count == 1 and not args and not name[1:]:
        return None
    indices = "#1" if count == 1 else f"{{{_slotted(script, 1)[1:-1]}}}"
    return f"{name}_{indices}{_slotted(args, count + 1)}"


def _is_label(script: str, formulas: Sequence[str]) -> bool:
    """It is no variable, as it stands in subscripts alone."""
    return not any(re.search(rf"(?<![_{{] )(?<!\S){re.escape(script)} ", each) for each in formulas)


def _is_name(script: str, formulas: Sequence[str]) -> bool:
    """The p of `u ≤_p v`, unless p occurs anywhere else, as the R of `x ∼_R y` may in `N_R(x)`."""
    return script.isalnum() and sum(formula.split().count(script) for formula in formulas) == 1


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
