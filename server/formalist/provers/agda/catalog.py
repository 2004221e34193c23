"""The declarations of the project's and its libraries' modules, read from their source."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from formalist.provers.agda.libraries import Project
from formalist.provers.agda.literate import SUFFIXES, suffix_of
from formalist.provers.agda.outline import Declaration, Outline, outline_of
from formalist.provers.agda.scope import Scope
from formalist.provers.agda.surroundings import stated, theorems_among, type_of
from formalist.provers.agda.tokens import module_of, short_name
from formalist.provers.catalog import IndexedCatalog
from formalist.provers.index import Index, Query, Stamps, squeezed
from formalist.provers.protocols import Known
from formalist.statement.source import Document

MODULES_AT_ONCE = 20
_MOST_NAMESAKES = 2_000


class AgdaCatalog(IndexedCatalog):
    """Names are qualified by their module, but those of the buffer. A draft imports what it so names."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(Index.of(f"agda {scope.session.project.root}"))
        self._scope = scope

    async def describe(self, found: Sequence[Known]) -> list[Known | None]:
        async with self._scope.session.turn():
            await self._scope.probe()
            origins = await self._scope.origins(short_name(each.name) for each in found)
            types = await self._scope.types(each.name for each in found if not each.signature)

        def written(name: str) -> str:
            meanings = (origin.name for origin in origins[short_name(name)])
            return (
                short_name(name) if any(each.startswith(f"{module_of(name)}.") for each in meanings) else name
            )

        signatures = [e.signature or types.get(e.name) or await self._indexed_type(e.name) for e in found]
        return [
            None if signature is None else replace(each, name=written(each.name), signature=signature)
            for each, signature in zip(found, signatures, strict=True)
        ]

    async def _indexed_type(self, name: str) -> str | None:
        """As its source has it, for a name that is not in scope."""
        [found] = await self._search([Query([squeezed(name)], _MOST_NAMESAKES, exact=True)])
        return next((each.signature for each in found if f".{each.name}".endswith(f".{name}")), None)

    async def _own(self) -> Sequence[Known]:
        insertion = self._scope.insertion
        return list(_declarations(outline_of(insertion.document), (), insertion.offset))

    async def _update(self) -> Stamps:
        async with self._scope.session.turn():
            await self._scope.probe()
            sorts = (await self._scope.origins(["Set"]))["Set"]
        # Agda's built-in modules lie beside the one that declares `Set`.
        built_in = [each.file.parents[1] for each in sorts if each.file and each.name == "Agda.Primitive.Set"]
        files = await asyncio.to_thread(_modules, self._scope.session.project, built_in)
        stamps = {module: stamp for module, (_, stamp) in files.items()}
        missing = await asyncio.to_thread(self._index.missing, stamps)

        def store(modules: Sequence[str]) -> None:
            self._index.store(stamps, {module: read_module(module, files[module][0]) for module in modules})

        for start in range(0, len(missing), MODULES_AT_ONCE):
            await asyncio.to_thread(store, missing[start : start + MODULES_AT_ONCE])
        here = self._scope.insertion.document.path.resolve()
        return {module: stamp for module, stamp in stamps.items() if files[module][0] != here}


def _modules(project: Project, built_in: Sequence[Path]) -> dict[str, tuple[Path, str]]:
    """A lone file may lie in a home folder, so only its neighbours are looked at."""
    includes = [include for each in (*project.libraries, project.own) if each for include in each.includes]
    found = [(include, file) for include in (*built_in, *includes) for file in include.rglob("*.*agda*")]
    found += [] if project.own else [(project.root, file) for file in project.root.glob("*.*agda*")]
    modules = {}
    for include, file in found:
        parts = file.relative_to(include).parts
        if file.name.endswith(tuple(SUFFIXES)) and not parts[0].startswith((".", "_")) and file.is_file():
            module, status = ".".join(parts).removesuffix(suffix_of(file)), file.stat()
            modules[module] = file, f"{file} {status.st_mtime_ns} {status.st_size}"
    return modules


def read_module(module: str, file: Path) -> list[Known]:
    try:
        text = file.read_text("utf-8", errors="replace")
    except OSError:
        return []
    # The cache of outlines is for buffers.
    outline = outline_of.__wrapped__(Document(file, text))
    return [] if "WARNING_ON_IMPORT" in text else list(_declarations(outline, (module,), len(text)))


def _declarations(outline: Outline, module: tuple[str, ...], limit: int) -> Iterator[Known]:
    pragmas = (token.text.split() for token in outline.tokens if token.kind == "pragma")
    deprecated = {words[2] for words in pragmas if words[1:2] == ["WARNING_ON_USAGE"] and len(words) > 2}
    items = [item for item in stated(outline) if item.span.end <= limit]
    items = [item for item in items if not module or not item.is_inside("private")]
    theorems = theorems_among(items)
    for item in items:
        path = [*module, *outline.module_path(item)]
        for member, inner in _members(item):
            for name in (name for name in member.names if name != "_" and name not in deprecated):
                full = ".".join([*path, *inner, name])
                yield Known(full, type_of(member), outline.documentation(member), item in theorems)


def _members(item: Declaration) -> Iterator[tuple[Declaration, list[str]]]:
    """Itself, its constructors, and its fields, which stand in a module of its name."""
    yield item, []
    for member in item.body or ():
        if item.kind == "data" and member.kind == "signature":
            yield member, []
        elif member.kind == "field":
            yield from ((field, item.names) for field in member.body or () if field.kind == "signature")
