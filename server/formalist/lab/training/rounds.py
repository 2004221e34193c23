"""Expert iteration: formalize and prove, keep what the prover verified, train on it, and repeat."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass
from pathlib import Path

from formalist.lab.cases import saved_context
from formalist.lab.records import read_lines
from formalist.lab.training.examples import Syllabus
from formalist.lab.training.folder import claimed
from formalist.lab.training.harvest import Harvester, Verified
from formalist.lab.training.recipe import Recipe
from formalist.lab.training.serving import LocalEndpoint
from formalist.lab.training.tuning import tune
from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.provers.registry import Language, Provers
from formalist.statement.source import FormalistError


@dataclass(frozen=True, slots=True)
class Loop:
    sources: Sequence[tuple[Path, Language]]
    base: str
    seed: Syllabus
    """It is taught again in each round, beside what was verified."""
    recipe: Recipe
    samples: int
    seconds: float
    tell: Callable[[str], None]

    def run(self, rounds: int, out: Path) -> Path | None:
        """The last model. Each starts from the base, so that one bad round does not mar the next."""
        model, syllabus = None, self.seed
        with claimed(out, {"base": self.base, "recipe": asdict(self.recipe)}):
            for number in range(1, rounds + 1):
                kept = out / f"verified-{number}.jsonl"
                if not kept.exists():
                    self.tell(f"Round {number}: formalizing and proving with {model or self.base}.")
                    _write(kept, asyncio.run(self._harvest(str(model or self.base))))
                verified, before = list(read_lines(kept, Verified)), len(syllabus.training)
                syllabus = syllabus.extended(each.example for each in verified)
                new = len(syllabus.training) - before
                self.tell(f"Round {number}: verified {_counted(verified)}; {new} are new.")
                if not new:
                    kept.unlink()  # So that another try, with more files or more time, starts afresh.
                    break
                model = tune(self.base, syllabus, self.recipe, out / f"round-{number}", self.tell).model
        return model

    async def _harvest(self, name: str) -> list[Verified]:
        found: list[Verified] = []
        endpoint = LocalEndpoint(name, self.recipe.device, self.samples)
        async with aclosing(endpoint), aclosing(Provers()) as provers:
            for path, language in self.sources:
                try:
                    document, prover = saved_context(path), provers.of(language)
                    prompts = Prompts(project_of(document.path))
                    harvester = Harvester(prover, language.name, prompts, endpoint.model(), self.seconds)
                    tried, verified = await harvester.file(document)
                except FormalistError as error:
                    self.tell(f"{path}: {error}")
                    continue
                self.tell(f"{path}: of {tried} comments and goals, verified {_counted(verified)}.")
                found += verified
        return found


def _counted(verified: Sequence[Verified]) -> str:
    counts = Counter(each.kind for each in verified)
    by_model = Counter(each.kind for each in verified if each.origin == "model")
    return " and ".join(f"{counts[k]} {k}s ({by_model[k]} by the model)" for k in ("statement", "proof"))


def _write(file: Path, verified: Sequence[Verified]) -> None:
    staged = file.with_suffix(".partial")
    staged.write_text("".join(f"{each.model_dump_json()}\n" for each in verified), "utf-8")
    staged.replace(file)
