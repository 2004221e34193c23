"""What can be compared when the grammar declines a problem as a whole: its formulas, types and answer.

Ordinary docstrings mention related statements, so only prose that sets a problem is looked at.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.prose.syntax.asides import without_asides
from formalist.reasoning.alignment import Parts
from formalist.reasoning.drift.differences import Difference
from formalist.reasoning.drift.slips import Phrase, is_slip
from formalist.reasoning.normal.forms import Binding, Scope
from formalist.statement.source import Span
from formalist.statement.terms import App, Bind, Num, Term, Var, free_names, subterms
from formalist.statement.tree import Statement, Variable
from formalist.statement.types import COMPLEX, INT, NAT, REAL

_PROBLEM = re.compile(r"\b(?:[Ss]how|[Pp]rove)\b")
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$([^$]+)\$|\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_RELATION = re.compile(r"[=<>≤≥≠≡]|\\(?:[lgn]eq?|equiv)(?![a-z])")
_ASKED = re.compile(
    r"(?i:find|what is|determine|compute|evaluate)(?: the value of)? \$(?P<value>[^$=]+?)(?:[.?]\$|\$ ?[.?])"
    r"[^?]*Show that it is\s+(?:\\\w+\{\s*\([A-E]\)\s*\}\\?)?\s*(?P<answer>[^$]+?)\.\s*$",
    re.DOTALL,
)
_NAMES = r"\$[a-zA-Z]\b[^$]*\$(?:(?:,|,? and|) \$[a-zA-Z]\b[^$]*\$)*"
_KIND = r"(?:(?:positive|negative|non-?negative|non-?zero|distinct) )*(?P<kind>real|complex)(?: numbers?|s)"
_DECLARATIONS = (
    rf"(?i:{_KIND}) (?P<names>{_NAMES})",
    rf"(?P<names>{_NAMES}) (?:be|is|are) (?:an? |two |three )?{_KIND}",
    r"(?P<names>\$[a-zA-Z](?:, *[a-zA-Z])*) *\\in *\\mathbb *\{?(?P<kind>[RCZ])\}?\$",
)
_KINDS = {"real": REAL, "complex": COMPLEX, "r": REAL, "c": COMPLEX, "z": INT}
_SMALLEST_FORMULA = 3
"""In variables and numerals. Any two short formulas are nearly the same."""


def fragments(prose: str, theorem: Statement, lexicon: Lexicon) -> list[Difference]:
    if not _PROBLEM.search(prose):
        return []
    prose, parts = without_asides(prose), Parts.of(theorem)
    return [*_types(prose, parts), *_formulas(prose, parts, lexicon), *_answer(prose, parts, lexicon)]


def _types(prose: str, theorem: Parts) -> Iterator[Difference]:
    variables = {variable.name: variable for variable in theorem.variables}
    for found in (found for pattern in _DECLARATIONS for found in re.finditer(pattern, prose)):
        stated = _KINDS[found["kind"].lower()]
        formulas = found["names"].split("$")[1::2]
        names = (re.match(r"[a-zA-Z](?:, *[a-zA-Z])*(?=\s*(?:$|[<>]|\\[gln]e))", each) for each in formulas)
        for name in (name for listed in names if listed for name in re.findall(r"\w", listed[0])):
            variable = variables.get(name)
            if variable and variable.type in (NAT, INT) and variable.type != stated:
                yield Difference(
                    "type", Var(name, type=stated), Var(name, type=variable.type, span=variable.span)
                )


def _formulas(prose: str, theorem: Parts, lexicon: Lexicon) -> Iterator[Difference]:
    """A formula that the theorem lacks, beside a clause of the theorem that differs from it by one slip."""
    inner = (Variable(b.name, b.domain) for b in subterms(theorem.matrix) if isinstance(b, Bind))
    variables = list({variable.name: variable for variable in (*inner, *theorem.variables)}.values())
    scope = Scope({v.name: Binding(v.name, v.type) for v in variables}, loose=True)
    clauses = [Phrase(atom.term, scope) for atom in Phrase(theorem.matrix, scope).atoms()]
    said = [
        (Phrase(atom.term, scope), Span(*found.span()))
        for found in _FORMULA.finditer(prose)
        if _RELATION.search(found[0]) and (claim := _claim(found[0], variables, lexicon))
        for atom in Phrase(claim, scope).atoms()
    ]
    theirs, ours = {clause.unsigned for clause in clauses}, {formula.unsigned for formula, _ in said}
    for formula, span in said:
        if formula.unsigned not in theirs and _leaves(formula.term) >= _SMALLEST_FORMULA:
            for clause in clauses:
                if clause.unsigned not in ours and _are_rivals(formula, clause):
                    yield Difference("changed", formula.term, clause.term, formula.term, words=span)
                    break


def _are_rivals(a: Phrase, b: Phrase) -> bool:
    """With the words unread, a part that is added or dropped may well be meant."""
    same_variables = set(free_names(a.term)) == set(free_names(b.term))
    return same_variables and _leaves(a.term) == _leaves(b.term) and is_slip(a, b)


def _leaves(term: Term) -> int:
    return sum(isinstance(part, Var | Num) for part in subterms(term))


def _claim(formula: str, variables: Sequence[Variable], lexicon: Lexicon) -> Term | None:
    """If it has one reading, in the theorem's variables alone."""
    with suppress(Unreadable):
        match read(formula, lexicon, variables):
            case [Reading(statement)] if all(variable.in_scope for variable in statement.variables):
                return statement.claim
    return None


def _answer(prose: str, theorem: Parts, lexicon: Lexicon) -> Iterator[Difference]:
    """The theorem gives another number for the very thing that is asked for."""
    if not (found := _ASKED.search(prose)):
        return
    scope = Scope(loose=True)
    match _claim(f"${found['value']} = {found['answer']}$", theorem.variables, lexicon), theorem.conclusions:
        case App("eq", (asked, answer)) as said, [App("eq", (given, value)) as claim]:
            numbers = {scope.value(answer).value, scope.value(value).value}
            if Phrase(asked, scope).form == Phrase(given, scope).form and len(numbers - {None}) == 2:
                yield Difference("changed", said, claim, said, words=Span(*found.span("answer")))
