"""Making a file that was just written ready to be imported."""

from pathlib import Path

from formalist.statement.source import FormalistError


async def build(file: Path) -> str | None:
    """Why other files cannot import it, if they cannot. Agda compiles its imports by itself."""
    if file.suffix != ".lean":
        return None
    from formalist.provers.lean import building

    try:
        return await building.build(file)
    except FormalistError as error:
        return f"{file.name} is written, but not compiled. {error}"
