"""The folder of one training run, which is taken up again only by the same run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from formalist.statement.source import FormalistError

_VERSION = 1
_PLAN = "run.json"


@dataclass(frozen=True, slots=True)
class RunFolder:
    path: Path

    @property
    def model(self) -> Path:
        """The base model with the adapter merged in. It appears last, and whole."""
        return self.path / "model"

    @property
    def adapter(self) -> Path:
        return self.path / "adapter"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    def last_checkpoint(self) -> Path | None:
        """The trainer writes its state last, so a checkpoint with no readable state was cut short."""
        whole = [state.parent for state in self.checkpoints.glob("*/trainer_state.json") if _read(state)]
        return max(whole, key=lambda each: int(each.name.rpartition("-")[2]), default=None)


@contextmanager
def claimed(path: Path, plan: dict[str, object]) -> Iterator[None]:
    """`plan` is all that decides the result, as JSON. A folder that has no work yet takes any plan."""
    plan, file = {"version": _VERSION, **plan}, path / _PLAN
    try:
        path.mkdir(parents=True, exist_ok=True)
        work = [each for each in path.iterdir() if each.name not in (_PLAN, ".lock") and _holds_files(each)]
        if work and not file.exists():
            raise FormalistError(f"{path} holds other files. Give --out a new or empty folder.")
        with FileLock(path / ".lock", blocking=False):
            if not work:
                file.write_text(json.dumps(plan, indent=2) + "\n", "utf-8")
            stored = _read(file)
            if changed := [name.replace("_", " ") for name in plan if stored.get(name) != plan[name]]:
                raise FormalistError(
                    f"{path} holds a run that differs in its {', '.join(changed)}. "
                    "Repeat that run's command to resume it, or give --out a new folder."
                )
            yield
    except Timeout:
        raise FormalistError(f"Another run is training in {path}.") from None
    except OSError as error:
        raise FormalistError(f"{error.filename or path}: {error.strerror or error}.") from error


def _holds_files(path: Path) -> bool:
    return path.is_file() or any(each.is_file() for each in path.rglob("*"))


def _read(file: Path) -> dict[str, object]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError):
        return {}
