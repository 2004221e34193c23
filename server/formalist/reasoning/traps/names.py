"""Library names with a default value or a misleading sense, as the lexicon lists them."""

from collections.abc import Iterator

from formalist.lexicon.pitfalls import Remark, pitfalls
from formalist.reasoning.traps.findings import Finding, Subject, head
from formalist.statement.terms import Term, children, subterms


def misleading(subject: Subject) -> Iterator[Finding]:
    if subject.is_theorem and subject.declaration.proved:
        return
    own = subject.declaration.own
    heads = {head(part) for part in subject.parts} - own
    kinds = {"default-value": pitfalls().default_values, "false-friend": pitfalls().false_friends}
    for code, remarks in kinds.items():
        for remark in (remark for remark in remarks if not heads.isdisjoint(remark.names)):
            types = {head(inner) for part in subject.parts if part.type for inner in subterms(part.type)}
            use = next((part for part in subject.parts if _applies(remark, part)), None)
            if use and (heads | types).isdisjoint(remark.unless):
                yield Finding(code, "warning" if remark.certain else "hint", use.span, remark.message)


def _applies(remark: Remark, term: Term) -> bool:
    if head(term) not in remark.names:
        return False
    arguments = children(term)[remark.argument - 1 : remark.argument]
    return (not remark.headed_by or any(head(each) in remark.headed_by for each in arguments)) and (
        not remark.of_type or any(head(each.type) in remark.of_type for each in arguments)
    )
