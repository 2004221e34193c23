"""A typed definition as idiomatic Lean."""

from collections.abc import Sequence

from formalist.lexicon.concepts import Lexicon
from formalist.provers.lean.identifiers import variables_in
from formalist.provers.lean.layout import WIDTH, broken
from formalist.provers.lean.printer import Environment, binders, writer_for
from formalist.provers.lean.term_writer import Writer
from formalist.statement.definitions import Equation, NewDefinition
from formalist.statement.terms import App, Term, Var, free_names
from formalist.statement.tree import Variable


def declaration(definition: NewDefinition, lexicon: Lexicon, environment: Environment) -> str:
    """Raises `Inexpressible` when the libraries at the place cannot state it."""
    writer = _writer(definition, lexicon, environment)
    parameters, body = definition.parameters, definition.body
    if isinstance(body, Term):
        header = _header(definition, parameters, definition.result, writer)
        return _laid_out(f"{header} :=", body, writer, "  ")
    fixed = next(i for i in range(len(parameters)) if any(not isinstance(e.patterns[i], Var) for e in body))
    result = definition.result
    for parameter in reversed(parameters[fixed:]):
        result = App("function", (parameter.type, result))
    lines = (_equation(equation, fixed, writer) for equation in body)
    return "\n".join([_header(definition, parameters[:fixed], result, writer), *lines])


def decision(definition: NewDefinition, lexicon: Lexicon, environment: Environment) -> str:
    """The instance that makes a predicate decidable, if Lean finds its body to be so."""
    writer = _writer(definition, lexicon, environment)
    claim = " ".join([definition.name, *(writer.name(each.name) for each in definition.parameters)])
    header = " ".join(["instance", *_binders(definition, definition.parameters, writer)])
    return f"{header} : Decidable ({claim}) := by\n  unfold {definition.name}\n  infer_instance"


def decidability(definition: NewDefinition, lexicon: Lexicon, environment: Environment) -> str:
    """A command that elaborates just if the `decision` would, before the predicate is declared."""
    writer = _writer(definition, lexicon, environment)
    header = " ".join(["def", definition.name, *_binders(definition, definition.parameters, writer)])
    return f"{header} : Decidable ({writer.standalone(definition.values[0])}) := inferInstance"


def _writer(definition: NewDefinition, lexicon: Lexicon, environment: Environment) -> Writer:
    names = variables_in(definition.terms) | {parameter.name for parameter in definition.parameters}
    return writer_for(names, (), lexicon, environment)


def _binders(definition: NewDefinition, parameters: Sequence[Variable], writer: Writer) -> list[str]:
    """Lean infers the type variables from the explicit arguments."""
    types = App("all", (*(each.type for each in definition.parameters), definition.result))
    own = {each.name for each in definition.parameters}
    implicit = " ".join(writer.name(name) for name in free_names(types) if name not in own)
    sort = "Type*" if "Type*" in writer.environment.tokens else "Type _"
    instances = (f"[{writer.standalone(each)}]" for each in definition.instances)
    return [
        *[f"{{{implicit} : {sort}}}"] * bool(implicit),
        *instances,
        *binders(parameters, iter(()), writer),
    ]


def _header(definition: NewDefinition, parameters: Sequence[Variable], result: Term, writer: Writer) -> str:
    header = " ".join(["def", definition.name, *_binders(definition, parameters, writer)])
    return f"{header} : {writer.standalone(result)}"


def _equation(equation: Equation, fixed: int, writer: Writer) -> str:
    patterns = ", ".join(writer.phrase(each, expected=True).text for each in equation.patterns[fixed:])
    return _laid_out(f"  | {patterns} =>", equation.value, writer, "    ")


def _laid_out(start: str, value: Term, writer: Writer, margin: str) -> str:
    """Cases get a line each unless all fits on one."""
    pieces = []
    while isinstance(value, App) and value.concept == "if":
        condition, then, value = value.args
        pieces.append(f"if {writer.standalone(condition)} then {writer.phrase(then, expected=True).text}")
    first, *rest = *pieces, writer.phrase(value, expected=True).text
    lines = [first, *(f"else {piece}" for piece in rest)]
    for whole in (" ".join([start, *lines]), f"{start}\n{margin}{' '.join(lines)}"):
        if max(map(len, whole.split("\n"))) <= WIDTH - len("noncomputable ") * (whole.count("\n") == 0):
            return whole
    return "\n".join([start, *(part for line in lines for part in broken(margin + line))])
