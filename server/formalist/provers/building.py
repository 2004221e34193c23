"""Making a file that was just written ready to be imported."""

from pathlib import Path


async def build(file: Path) -> str | None:
    """Why other files cannot import it, if they cannot. Agda compiles its imports by itself."""
    if file.suffix != ".lean":
        return None
    from formalist.provers.lean import building

    return await building.build(file)
