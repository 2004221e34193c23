"""The ways in which a request to Lean fails, where callers tell them apart."""

from pathlib import Path

from formalist.provers.lean.project import Workspace
from formalist.statement.source import FormalistError


class Unavailable(FormalistError):
    """A module of the plugin did not build with this Lean."""

    def __init__(self, module: str) -> None:
        super().__init__(f"Formalist's Lean module {module} is off with this Lean. Run `formalist doctor`.")


class Interrupted(FormalistError):
    """Lean hung or crashed. The next request gets a new process."""


class ImportsFailed(FormalistError):
    """Lean could not load the imports, so it checked nothing."""

    def __init__(self, file: Path, workspace: Workspace, report: str) -> None:
        unbuilt = "out of date" in report or ("setup-file" in report and workspace.folder != workspace.root)
        self.mistyped = not unbuilt and ("setup-file" not in report or "bad import" in report)
        """The fault is in the file's own text."""
        if unbuilt:
            super().__init__(
                f"The imports of {file.name} are not built, or are out of date. "
                f"Run `lake build` in {workspace.root}."
            )
        else:
            super().__init__(
                f"Lean cannot load the imports of {file.name}. Check their names, and that the file is in a "
                f"Lake project that has them and is built with `lake build`.\n{report}"
            )
