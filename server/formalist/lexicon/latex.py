"""A blueprint's LaTeX files, and the macros that its author defines in them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from formalist.project import Project
from formalist.statement.source import Document, FormalistError

Reader = Callable[[Path], Document]

_MAIN_FILES = ("web.tex", "print.tex", "content.tex")
_INERT = re.compile(
    r"""(?P<inert>%[^\r\n]* | \\begin\{(comment|verbatim|lstlisting|minted)\}.*?\\end\{\2\}
        | \\iffalse\b.*?\\(?:else|fi)\b) | \\.""",
    re.VERBOSE | re.DOTALL,
)
_INPUT = re.compile(r"\\(?:input|include|subfile)(?:\s*\{([^{}#]+)\}|[ \t]+([^\s{}\\#]+))")
_DEFINITION = re.compile(
    r"""\\(?P<how>(?:new|renew|provide)command|DeclareMathOperator|DeclarePairedDelimiter|def)\*?
        \s*\{?\s*\\(?P<name>[A-Za-z]+)\s*\}?\s*
        (?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])? | (?P<slots>(?:\#\d)+))?""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|\S", re.DOTALL)
_OPTION = re.compile(r"\*?(?:\[([^\]]*)\])?")
_MOST_EXPANSIONS = 5000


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
        name = (found[1] or found[2]).strip().removesuffix(".tex")
        project.inside(base / name)
        choices = (folder / f"{name}{end}" for folder in (base, document.path.parent) for end in (".tex", ""))
        if file := next(filter(Path.is_file, choices), None):
            yield project.inside(file)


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
    position, count = 0, 0
    while token := _TOKEN.search(text, position):
        position = token.end()
        if token[0][0] == "\\" and (macro := macros.get(token[0][1:])):
            if (count := count + 1) > _MOST_EXPANSIONS or len(text) > 100 * _MOST_EXPANSIONS:
                raise FormalistError(f"The macro {token[0]} is defined in terms of itself.")
            body, end = _applied(macro, text, position)
            text, position = _joined([text[: token.start()], body, text[end:]]), token.start()
    return text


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
