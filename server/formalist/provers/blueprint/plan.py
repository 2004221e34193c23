"""One blueprint beside its Lean project: what is still to state, on what it rests, and where it goes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.latex import Reader, macros_of, main_files, with_inputs
from formalist.project import project_of, read_toml
from formalist.provers.blueprint.library import Library, Module
from formalist.provers.blueprint.nodes import Node, nodes
from formalist.provers.blueprint.stub import LemmaStub, as_documentation, with_stub
from formalist.provers.lean.project import lakefile
from formalist.provers.protocols import Excerpt
from formalist.statement.source import Document, FormalistError


class Plan:
    def __init__(self, file: Path, read: Reader) -> None:
        self._project = project = project_of(file)
        if not lakefile(project.root):
            raise FormalistError("A blueprint must lie inside its Lean project, below the lakefile.")
        file, read = file.resolve(), partial(_naming_faults, read)
        mains = main_files(file, project)
        base = (mains or [file])[0].parent
        whole = with_inputs([*mains, file], base, project, read)
        own = with_inputs([file], base, project, read)
        # The project's lexicon says what a macro means, where the preamble only says how it looks.
        overridden = (read_toml(project.inside(project.settings.lexicon), Lexicon) or Lexicon()).macros
        self._macros = {name: macro for name, macro in macros_of(whole).items() if name not in overridden}
        self._labelled = {node.label: node for document in whole for node in nodes(document)}
        self.lemmas = [node for document in own for node in nodes(document) if node.is_open]
        self.library = Library(project.root, read)

    def stated_in(self, node: Node) -> Module | None:
        """A lemma with no `\\lean` is known by its docstring."""
        if node.names:
            return next(filter(None, map(self.library.declaring, node.names)), None)
        return self.library.documenting(as_documentation(node.prose(self._macros)))

    def stub(self, node: Node) -> LemmaStub:
        stub = with_stub(self._destination(node).document, node.prose(self._macros), (*node.names, "")[0])
        return replace(stub, comment=replace(stub.comment, uses=tuple(self._background(node))))

    def _used(self, node: Node) -> list[Node]:
        return [self._labelled[label] for label in node.uses if label in self._labelled]

    def _background(self, node: Node) -> Iterator[Excerpt]:
        for used in self._used(node):
            for name in used.names or (used.label,):
                module = self.library.declaring(name)
                yield Excerpt(
                    name, module.declarations[name].source if module else "", used.prose(self._macros)
                )

    def _destination(self, node: Node) -> Module:
        if node.file:
            if module := self.library.modules.get(self._project.inside(node.file)):
                return module
            raise FormalistError(f"`% formalist: file {node.file}` names no Lean file of the project.")
        needed = {module.document.path for module in map(self.stated_in, self._used(node)) if module}
        for module in self._candidates(node):
            if needed <= self.library.visible_from(module):
                return module
        lack = "imports all that this lemma uses" if needed else "exists yet"
        raise FormalistError(
            f"No Lean file of the project {lack}. Make one, and put `% formalist: file Its/Path.lean` above "
            "the lemma."
        )

    def _candidates(self, node: Node) -> Iterator[Module]:
        """In order of preference."""
        modules = self.library.modules.values()
        yield from (m for m in modules if _letters(m.document.path) == _letters(node.document.path))
        others = list(nodes(node.document))
        others.sort(key=lambda other: (other.span > node.span, abs(other.span.start - node.span.start)))
        yield from filter(None, map(self.stated_in, [*others, *self._used(node)]))
        yield from sorted(modules, key=lambda m: (m.only_imports, -len(self.library.visible_from(m))))


def _naming_faults(read: Reader, path: Path) -> Document:
    try:
        return read(path)
    except FormalistError as error:
        raise FormalistError(f"{path}: {error}") from error


def _letters(path: Path) -> str:
    return re.sub(r"[\W_]|^\d+", "", path.stem.lower())
