"""A blueprint's LaTeX files, and the macros that its author defines in them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from formalist.project import Project
from formalist.statement.source import Document, FormalistError

Reader = Callable[[Path], Document]

_MAIN_FILES = ("web.tex", "print.tex", "content.tex")
_INERT = re.compile(
    r"""(?P<inert>%[^\r\n]*
        | \\begin\{(comment|verbatim|lstlisting|minted)\}.*?(?:\\end\{\2\} | (?=\\begin\{\2\}))
        | \\iffalse\b.*?(?:\\(?:else|fi)\b | (?=\\iffalse\b))) | \\.""",
    re.VERBOSE | re.DOTALL,
)
"""Each hands over to the next of its kind, so that only one can search all the rest in vain."""
_INPUT = re.compile(r"\\(?:input|include|subfile)(?:\s*\{([^{}#]+)\}|[ \t]+([^\s{}\\#]+))")
_DEFINITION = re.compile(
    r"""\\(?P<how>(?:new|renew|provide)command|DeclareMathOperator|DeclarePairedDelimiter|def)\*?
        \s*+\{?\s*\\(?P<name>[A-Za-z]+)\s*\}?\s*
        (?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])? | (?P<slots>(?:\#\d)+))?""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(rf"{_COMMAND.pattern}|\S", re.DOTALL)
_OPTION = re.compile(r"\*?(?:\[([^\]]*)\])?")
_MOST_CHARACTERS = 100_000
"""That the macros of one text may write, beyond twenty times its length."""
_MOST_EXPANSIONS = 5000
"""That one use of a macro may lead to."""


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    arity: int = 0
    default: str | None = None
    """Of the first argument, if that is optional."""


@lru_cache(maxsize=256)
def active(text: str) -> str:
    """Comments and verbatim text are blanked, so that offsets stay as they are."""
    return _INERT.sub(lambda found: " " * len(found[0]) if found["inert"] else found[0], text)


def argument(text: str, start: int) -> tuple[str, int]:
    """The next group without its braces, or else the next token; and where it ends."""
    depth, first = 0, None
    for token in _TOKEN.finditer(text, start):
        first = first or token
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return token[0] if token is first else text[first.end() : token.start()], token.end()
    return "", len(text)


def main_files(file: Path, project: Project) -> list[Path]:
    """Those from which LaTeX reaches the file: the nearest at or above it, inside the project."""
    folders = (folder for folder in file.parents if folder.is_relative_to(project.root))
    found = ([folder / name for name in _MAIN_FILES if (folder / name).is_file()] for folder in folders)
    return next(filter(None, found), [])


def with_inputs(files: Iterable[Path], base: Path, project: Project, read: Reader) -> list[Document]:
    """Each file once, followed by what it inputs. LaTeX looks for inputs in `base`."""
    found: dict[Path, Document] = {}
    waiting = [project.inside(file) for file in files][::-1]
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = read(path)
            waiting += list(_inputs(found[path], base, project))[::-1]
    return list(found.values())


def _inputs(document: Document, base: Path, project: Project) -> Iterator[Path]:
    """A file that is not there is one of TeX's own, or is yet to be generated."""
    for found in _INPUT.finditer(active(document.text)):
        name = (found[1] or found[2]).strip()
        project.inside(base / name)
        if file := input_file(name, (base, document.path.parent)):
            yield project.inside(file)


def input_file(name: str, folders: Sequence[Path]) -> Path | None:
    stem = name.strip().removesuffix(".tex")
    choices = (folder / f"{stem}{end}" for folder in folders for end in (".tex", ""))
    # `Path.is_file` raises if the name is too long for the system.
    return next(filter(os.path.isfile, choices), None)


def macros_of(documents: Iterable[Document]) -> dict[str, Macro]:
    macros: dict[str, Macro] = {}
    for document in documents:
        for how, name, macro in _definitions(document.text):
            if how != "providecommand" or name not in macros:
                macros[name] = macro
    return macros


@lru_cache(maxsize=256)
def _definitions(source: str) -> tuple[tuple[str, str, Macro], ...]:
    text, definitions = active(source), []
    for found in _DEFINITION.finditer(text):
        body, end = argument(text, found.end())
        if found["how"] == "DeclareMathOperator":
            macro = Macro(rf"\operatorname{{{body}}}")
        elif found["how"] == "DeclarePairedDelimiter":
            macro = Macro(f"{body} #2 {argument(text, end)[0]}", 2, default="")
        else:
            macro = Macro(body, int(found["count"] or len(found["slots"] or "") // 2), found["default"])
        definitions.append((found["how"], found["name"], macro))
    return tuple(definitions)


def expanded(text: str, macros: Mapping[str, Macro]) -> str:
    """For a text that leaves the blueprint, and so must do without its preamble."""
    done, position, room = [], 0, _MOST_CHARACTERS + 20 * len(text)
    count, untouched = 0, len(text)
    while token := _COMMAND.search(text, position):
        position = token.end()
        if macro := macros.get(token[0][1:]):
            count = 0 if len(text) - token.start() <= untouched else count + 1
            body, end = _applied(macro, text, position)
            if (room := room - len(body)) < 0 or count > _MOST_EXPANSIONS:
                raise FormalistError(f"The macro {token[0]} is defined in terms of itself.")
            done.append(text[: token.start()])
            text, position, untouched = _joined([body, text[end:]]), 0, min(untouched, len(text) - end)
    return _joined([*done, text])


def _applied(macro: Macro, text: str, end: int) -> tuple[str, int]:
    arguments: list[str] = []
    if macro.default is not None and (option := _OPTION.match(text, end)):
        arguments, end = [macro.default if option[1] is None else option[1]], option.end()
    while len(arguments) < macro.arity:
        given, end = argument(text, end)
        arguments.append(given)
    pieces = re.split(r"(#\d)", macro.body)
    slots = {f"#{number}": given for number, given in enumerate(arguments, 1)}
    return _joined([slots.get(piece, piece) for piece in pieces]), end


def _joined(pieces: list[str]) -> str:
    """`\\lvert` and `x` must not become `\\lvertx`."""
    text = ""
    for piece in pieces:
        text += " " * bool(piece[:1].isalpha() and re.search(r"\\[A-Za-z]+\Z", text[-40:])) + piece
    return text


def blueprint_macros(project: Project) -> tuple[tuple[str, str], ...]:
    """As `Lexicon.macros` has them, for the LaTeX that LeanArchitect keeps in Lean files."""
    base = project.root / "blueprint" / "src"
    files = [base / name for name in _MAIN_FILES if (base / name).is_file()]
    try:
        documents = with_inputs(files, base, project, lambda path: Document(path, path.read_text("utf-8")))
    except (FormalistError, OSError, UnicodeDecodeError):
        return ()  # A broken blueprint must not stop work on Lean files, where a macro is then unreadable.
    return tuple((name, macro.body) for name, macro in macros_of(documents).items() if macro.default is None)
