"""The generated projects and texts. Each text has a number in it, so that no round meets an earlier one's."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path

from formalist.provers.lean.toolchain import search_path

STANDIN = Path(__file__).parents[2] / "tests" / "standin"
NOTES = "notes.md"
LAKE = shutil.which("lake", path=search_path()) or "lake"


@dataclass(frozen=True)
class Size:
    name: str
    lines: int
    files: int
    scale: int
    """Times the usual sentence, and the usual number of comments, holes or definitions."""
    rounds: int


SIZES = (
    Size("small", lines=50, files=1, scale=1, rounds=3),
    Size("large", lines=5000, files=200, scale=10, rounds=1),
)


@dataclass(frozen=True)
class Texts:
    """In one prover's language. `{n}` is the number, and ‸ marks the cursor or the selection."""

    name: str
    header: str
    filler: tuple[str, ...]
    comment: str
    mistake: str
    named: str
    slip: str
    goal: str
    premises: str
    argued: str


LEAN = Texts(
    name="Lean",
    header="import Mathlib\n",
    filler=(
        "/-- For all natural numbers a and b, a ≤ a + b + {n}. -/\n"
        "theorem bound_{n} (a b : ℕ) : a ≤ a + b + {n} := by\n  omega\n",
        "theorem length_{n} (xs ys : List ℕ) (h : xs.length = {n}) :\n"
        "    (xs ++ ys).length = {n} + ys.length := by\n  rw [List.length_append]\n  rw [h]\n",
        "-- A step of the chain.\ntheorem chain_{n} (a b : ℕ) (p : a < b) (q : b < {n} + 2) :\n"
        "    a < {n} + 2 := by\n  apply Nat.lt_trans p\n  exact q\n",
        "def shift{n} (k : ℕ) : ℕ :=\n  k + {n}\n",
        "theorem swap_{n} (p q : Prop) (h : p ∧ q) : q ∧ p := by\n"
        "  constructor\n  · exact h.2\n  · exact h.1\n",
    ),
    comment="/-- {} -/\n",
    mistake="example : ℕ := missing{n}\n",
    named="theorem na‸med{n} (m n : ℤ) (h : m ∣ n) : m ∣ n * {n} := sorry\n",
    slip="/-- For every natural number k, k < k + {n}. -/\n"
    "theorem slip{n} (k : ℕ) : k ≤ k + {n} := by omega\n",
    goal="theorem goal{n} (a b : ℕ) (h : a < b) : a + {n} < b + b + {n} := by\n  ‸sorry\n",
    premises="theorem given{n} (a b : ℕ) ‸(p : a < b) (q : b < {n})‸ : a < {n} := Nat.lt_trans p q\n",
    argued="/-- Proof. We have $(a-b)^2 \\ge 0$. Hence $2ab \\le a^2 + b^2$. -/\n"
    "theorem argued{n} (a b : ℝ) : 2 * a * b ≤ a ^ 2 + b ^ 2 + {n} := by\n  ‸sorry\n",
)
AGDA = Texts(
    name="Agda",
    header="module {module} where\n\nopen import Data.Nat\nopen import Data.Nat.Properties\n"
    "open import Relation.Binary.PropositionalEquality\n",
    filler=(
        "-- | For all natural numbers m and n, m + n + {n} = n + m + {n}.\n"
        "swap{n} : ∀ m n → m + n + {n} ≡ n + m + {n}\nswap{n} m n = cong (_+ {n}) (+-comm m n)\n",
        "shift{n} : ℕ → ℕ\nshift{n} zero = {n}\nshift{n} (suc k) = shift{n} k\n",
    ),
    comment="-- | {}\n",
    mistake="wrong : ℕ\nwrong = missing{n}\n",
    named="na‸med{n} : ∀ m n → m ≤ n → m ≤ n + {n}\nnamed{n} m n p = {{!!}}\n",
    slip="-- | For every natural number k, k < k + {n}.\n"
    "slip{n} : ∀ k → k ≤ k + {n}\nslip{n} k = m≤m+n k {n}\n",
    goal="goal{n} : ∀ a b → a + b + {n} ≡ b + a + {n}\ngoal{n} a b = ‸{{!!}}\n",
    premises="given{n} : ∀ a b → ‸a < b → b < {n}‸ → a < {n}\ngiven{n} a b p q = <-trans p q\n",
    argued="-- | Proof. We have a + b = b + a.\n"
    "argued{n} : ∀ a b → (a + b) * {n} ≡ (b + a) * {n}\nargued{n} a b = ‸{{!!}}\n",
)


@dataclass(frozen=True)
class Sample:
    """A project, with one file in its root that is edited at its end."""

    texts: Texts
    size: Size
    file: Path
    number: Callable[[], int]

    def fresh(self, template: str, copies: int = 1) -> str:
        return "\n".join(template.format(n=self.number()) for _ in range(copies))

    def sentence(self) -> str:
        premises = " and ".join(f"m > {self.number()}" for _ in range(2 * self.size.scale - 1))
        return self.texts.comment.format(f"‸For all natural numbers m and n, if {premises} then m ≤ m + n.")

    def comments(self) -> str:
        claim = "For all natural numbers m and n, m ≤ m + n + {n}."
        return self.fresh(self.texts.comment.format(claim), 10 * self.size.scale)

    def notes(self) -> str:
        """Each definition but the first of ten builds on the one before."""
        words = ["".join(parts) for parts in product("bdfgklmnpr", ["alic"], "aeiou", ["tal", "nous"])]
        lines = []
        for index, word in enumerate(words[: 10 * self.size.scale]):
            builds = f"$n$ is {words[index - 1]} and " if index % 10 else ""
            lines.append(f"**Definition.** A natural number $n$ is *{word}* if {builds}$n > {index + 1}$.\n")
        return "\n".join(lines)


def module(texts: Texts, name: str, lines: int, first: int = 1) -> str:
    parts, numbers = [texts.header.format(module=name)], count(first)
    while sum(part.count("\n") + 1 for part in parts) < lines:
        number = next(numbers)
        parts.append(texts.filler[number % len(texts.filler)].format(n=number))
    return "\n".join(parts) + "\n"


def sample(texts: Texts, size: Size, root: Path, imports: str = "") -> Sample:
    suffix, name = texts.name.lower(), size.name.title()
    (file := root / f"{name}.{suffix}").write_text(imports + module(texts, name, size.lines), "utf-8")
    (root / "Others").mkdir(exist_ok=True)
    for number in range(1, size.files):
        text = module(texts, f"Others.M{number}", 100, 10_000 + 100 * number)
        (root / "Others" / f"M{number}.{suffix}").write_text(text, "utf-8")
    made = Sample(texts, size, file, count(2).__next__)
    (root / NOTES).write_text(made.notes(), "utf-8")
    return made


def lean_project(root: Path, batteries: Path | None) -> Path:
    """It depends on a copy beside it of the stand-in for Mathlib, which imports all of Lean."""
    library = shutil.copytree(STANDIN, root.with_name("standin"), dirs_exist_ok=True)
    root.mkdir()
    shutil.copy(library / "lean-toolchain", root)
    paths = {"standin": library} | ({"batteries": batteries} if batteries else {})
    required = "".join(f"[[require]]\nname = '{name}'\npath = '{path}'\n" for name, path in paths.items())
    (root / "lakefile.toml").write_text(f"name = 'sample'\n{required}[[lean_lib]]\nname = 'Notes'\n", "utf-8")
    subprocess.run([LAKE, "build", "Mathlib"], cwd=root, check=True, capture_output=True)
    return root
