"""`Elaborated` declarations from the JSON that `Formalist/Declarations.lean` makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from formalist.provers.inspection import ANSWER, Elaborated
from formalist.provers.lean.expressions import Decoder
from formalist.provers.lean.outline import outline
from formalist.provers.lean.patterns import Json, Pattern
from formalist.provers.lean.positions import Positions
from formalist.provers.lean.scanner import OPEN_ANSWER, Declaration
from formalist.provers.lean.supplements import is_supplied
from formalist.statement.source import Span
from formalist.statement.terms import Bind, Const, Term, map_children, operands, subterms
from formalist.statement.tree import (
    Assumption,
    Conclusion,
    Definition,
    Instance,
    LocalDefinition,
    Premise,
    Statement,
    Variable,
)


@dataclass(frozen=True, slots=True)
class Reader:
    positions: Positions
    patterns: Mapping[str, Sequence[Pattern]]
    descriptions: Mapping[str, Json]
    """Of every constant that the declarations use."""

    def elaborated(self, written: Declaration, found: Json) -> Elaborated:
        text, constants = self.positions.text, found["constants"]
        signature = Span(written.name_span.end, self.positions.offset(found["signature_end"]))
        slots = [Span(*slot.span()) for slot in OPEN_ANSWER.finditer(text, signature.start, signature.end)]
        decoder = self._decoder(constants)
        statement, value = _contents(found, decoder, slots)
        # `Even n ↔ n % 2 = 0` must not come back as a tautology.
        if twice := {concept for concept, spellings in decoder.spellings.items() if len(spellings) > 1}:
            decoder = replace(self._decoder(constants), plainly=twice)
            statement, value = _contents(found, decoder, slots)
        terms = [statement.as_term(), *([value] if value else [])]
        used = {part.name for term in terms for part in subterms(term) if isinstance(part, Const)}
        return Elaborated(
            found["name"] if written.keyword != "example" else "",
            "theorem" if found["theorem"] else "definition",
            written.span,
            written.name_span,
            signature,
            written.docstring,
            statement,
            value,
            proved=found["proved"] and not _has_sorry(text, Span(signature.end, written.span.end)),
            auto_bound=tuple(found["auto_bound"]),
            asks=bool(slots),
            scope=tuple(variable for variable in statement.variables if variable.in_scope),
            constants=tuple(
                _definition(name, self.descriptions[full], decoder)
                for full, (name, _) in constants.items()
                if name in used
            ),
            notations={
                name: notation
                for full, (name, _) in constants.items()
                if name in used and (notation := self.descriptions[full]["notation"])
            },
            own=frozenset(used.intersection(decoder.own.values())),
        )

    def _decoder(self, constants: Mapping[str, tuple[str, bool]]) -> Decoder:
        decoder = decoder_for(constants, self.patterns)
        documented = {full: self.descriptions[full]["documentation"] for full in decoder.own}
        own = {full: name for full, name in decoder.own.items() if not is_supplied(documented[full])}
        return replace(decoder, own=own, span=lambda extent: Span(*map(self.positions.offset, extent)))


def decoder_for(
    constants: Mapping[str, tuple[str, bool]], patterns: Mapping[str, Sequence[Pattern]]
) -> Decoder:
    """Each constant comes with how it is written at the place, and whether it is the project's own."""
    own = {full: name for full, (name, is_own) in constants.items() if is_own}
    return Decoder(own, {full: name for full, (name, _) in constants.items()}, patterns)


def _contents(found: Json, decoder: Decoder, slots: Sequence[Span]) -> tuple[Statement, Term | None]:
    def term(node: Json) -> Term:
        return _with_slots(decoder.term(node), slots) if slots else decoder.term(node)

    node, value, context = found["type"], found["value"], list[Assumption]()
    parameters = found["parameters"]
    while _opens(node, decoder) if found["theorem"] else parameters:
        name, span = node["name"], decoder.place(node["bound"])
        if node["kind"] == "let":
            context.append(LocalDefinition(name, term(node["value"]), span=span, origin="prover"))
        elif node["kind"] == "instance":
            context.append(Instance(domain := term(node["domain"]), span=domain.span, origin="prover"))
        elif node["kind"] == "implies":
            parts = operands("and", term(node["domain"]))
            context += [Premise(part, span=part.span, origin="prover") for part in parts]
        else:
            in_scope = name in found["in_scope"]
            span = None if in_scope or name in found["auto_bound"] else span
            context.append(Variable(name, term(node["domain"]), in_scope, span=span, origin="prover"))
        node, value, parameters = node["body"], value and value["body"], parameters - 1
    claims = operands("and", term(node))
    conclusions = tuple(Conclusion(claim, span=claim.span, origin="prover") for claim in claims)
    return Statement(tuple(context), conclusions), value and term(value)


def _opens(node: Json, decoder: Decoder) -> bool:
    """A `∀` that spells a concept, as `∀ a b, a ≤ b → f a ≤ f b` does, stays whole. Parameters never do."""
    if node["kind"] == "forall" and "at" in node:
        return isinstance(decoder.term(node), Bind)
    return node["kind"] in ("forall", "implies", "instance", "let")


def _with_slots(term: Term, slots: Sequence[Span]) -> Term:
    """An open answer slot may elaborate to `True`, which would assert the answer."""
    span = term.span
    if span and any(slot.start <= span.start and span.end <= slot.end for slot in slots):
        return replace(ANSWER, type=term.type, span=span)
    return map_children(term, lambda child: _with_slots(child, slots))


def _has_sorry(text: str, body: Span) -> bool:
    """Lean may have moved it into an auxiliary declaration."""
    if text.find("sorry", body.start, body.end) < 0:
        return False
    tokens = outline(text).lexed.code
    return any(token.text == "sorry" and body.start <= token.start < body.end for token in tokens)


def _definition(name: str, node: Json, decoder: Decoder) -> Definition:
    parameters = (
        Variable(each["name"], decoder.term(each["type"]), origin="prover") for each in node["parameters"]
    )
    return Definition(name, tuple(parameters), decoder.term(node["result"]), node["documentation"].strip())
