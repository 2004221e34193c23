"""A lemma of the blueprint, written into a Lean file as a docstring that waits for its statement."""

from dataclasses import dataclass

from formalist.provers.blueprint.library import scopes_after
from formalist.provers.lean.identifiers import IDENTIFIER
from formalist.provers.lean.outline import outline
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.protocols import Comment
from formalist.statement.source import Document, Edit, FormalistError, Span


@dataclass(frozen=True, slots=True)
class LemmaStub:
    document: Document
    """The Lean file with the stub in it."""
    comment: Comment


def as_documentation(prose: str) -> str:
    """A space keeps `+/-` and the like from opening or closing a comment."""
    return prose.replace("/-", "/ -").replace("-/", "- /")


def with_stub(document: Document, prose: str, name: str) -> LemmaStub:
    if name and not all(map(IDENTIFIER.fullmatch, name.split("."))):
        raise FormalistError(f"\\lean{{{name}}} does not hold a Lean name.")
    end, namespace = _last_place(document.text, name)
    header = f"\ntheorem {_within(namespace, name)}" if name else ""
    gap = document.newline * 2 if end else ""
    stub = f"/-- {as_documentation(prose)} -/{header}".replace("\n", document.newline)
    last = "" if document.text[end:].lstrip(" ") else document.newline
    stubbed = document.edited([Edit(Span(end, end), gap + stub + last)])
    comments = (each for each in LeanScanner().comments(stubbed) if each.span.start == end + len(gap))
    if not (comment := next(comments, None)):
        raise FormalistError(f"{document.path.name} ends in a comment that is never closed.")
    return LemmaStub(stubbed, comment)


def _last_place(text: str, name: str) -> tuple[int, str]:
    """Before the `end`s that close the file, as deep inside as the name's namespace goes."""
    commands = outline(text).commands
    places: list[tuple[int, str]] = []
    scopes: tuple[str, ...] = ()
    mutual = False
    for command in commands:
        namespace = "".join(f"{part}." for part in scopes if part)
        if command.keyword == "end" and not mutual:
            places.append((len(text[: command.span.start].rstrip()), namespace))
        else:
            places.clear()
        mutual = command.keyword == "mutual" or (mutual and command.keyword != "end")
        scopes = scopes_after(scopes, command)
    places.append((len(text.rstrip()), "".join(f"{part}." for part in scopes if part)))
    return next((place for place in places if not name or name.startswith(place[1])), places[-1])


def _within(namespace: str, name: str) -> str:
    return name.removeprefix(namespace) if name.startswith(namespace) else f"_root_.{name}"
