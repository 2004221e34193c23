"""What can be compared when the grammar declines a problem as a whole: its formulas, types and answer.

Ordinary docstrings mention related statements, so only prose that sets a problem is looked at.
"""

import re
from collections.abc import Iterator

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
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
_ANSWER = re.compile(r"Show that it is\s+(?:\\\w+\{\s*\([A-E]\)\s*\}|\([A-E]\))?[\s\\]*(\d+)\.\s*$")
_NAMES = r"\$[a-zA-Z]\b[^$]*\$(?:(?:,|,? and|) \$[a-zA-Z]\b[^$]*\$)*"
_KIND = r"(?:(?:positive|negative|non-?negative|non-?zero|distinct) )*(?P<kind>real|complex)(?: numbers?|s)"
_DECLARATIONS = (
    rf"(?i:{_KIND}) (?P<names>{_NAMES})",
    rf"(?P<names>{_NAMES}) (?:be|is|are) (?:an? |two |three )?{_KIND}",
    r"(?P<names>\$[a-zA-Z](?:, *[a-zA-Z])*) *\\in *\\mathbb *\{?(?P<kind>[RCZ])\}?\$",
)
_KINDS = {"real": REAL, "complex": COMPLEX, "r": REAL, "c": COMPLEX, "z": INT}
_SMALLEST_FORMULA = 5
"""In symbols. Any two short formulas are nearly the same."""


def fragments(prose: str, theorem: Statement, lexicon: Lexicon) -> list[Difference]:
    if not _PROBLEM.search(prose):
        return []
    prose, parts = without_asides(prose), Parts.of(theorem)
    return [*_types(prose, parts), *_formulas(prose, parts, lexicon), *_answer(prose, parts)]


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
    said = [(Phrase(term, scope), span) for term, span in _read_formulas(prose, variables, lexicon)]
    theirs, ours = {clause.form for clause in clauses}, {formula.form for formula, _ in said}
    for formula, span in said:
        if formula.form in theirs or sum(1 for _ in subterms(formula.term)) < _SMALLEST_FORMULA:
            continue
        names = set(free_names(formula.term))
        rivals = (c for c in clauses if c.form not in ours and set(free_names(c.term)) == names)
        if clause := next((clause for clause in rivals if is_slip(formula, clause)), None):
            yield Difference("changed", formula.term, clause.term, formula.term, words=span)


def _read_formulas(prose: str, variables: list[Variable], lexicon: Lexicon) -> Iterator[tuple[Term, Span]]:
    for found in _FORMULA.finditer(prose):
        if _RELATION.search(found[0]):
            try:
                readings = read(found[0], lexicon, variables)
            except Unreadable:
                continue
            statement = readings[0].statement
            if len(readings) == 1 and all(variable.in_scope for variable in statement.variables):
                span = Span(*found.span(found.lastindex or 0))
                yield from ((conclusion.term, span) for conclusion in statement.conclusions)


def _answer(prose: str, theorem: Parts) -> Iterator[Difference]:
    found = _ANSWER.search(prose)
    match theorem.conclusions:
        case [App("eq", (_, Num() as value)) as claim] if found:
            if found[1] not in (part.digits for part in subterms(claim) if isinstance(part, Num)):
                answer = Num(found[1], type=value.type)
                yield Difference("changed", answer, value, answer, words=Span(*found.span(1)))
