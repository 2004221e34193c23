"""Write a made-up library of random theorems, for `formalist corpus` to turn into training data.

Usage: training_library.py FOLDER [THEOREMS]

It has words of its own, which no base model knows. The theorems are not meant to be true.
"""

import random
import sys
from pathlib import Path

VOCABULARY = """\
/-- A number `n` is *tidy* if it is a multiple of 10. -/
def IsTidy (n : Nat) : Prop := n % 10 = 0

/-- A number `n` is *slim* if it is less than 100. -/
def IsSlim (n : Nat) : Prop := n < 100

/-- `a` shadows `b` -/
def Shadows (a b : Nat) : Prop := 2 * b ≤ a

/-- the bulk of `n` -/
def bulk (n : Nat) : Nat := 3 * n + 1
"""
LETTERS = ("n", "m n", "a b", "x y", "k", "x", "p q", "i j")
THEOREMS_IN_A_FILE = 50


def value(chance: random.Random, names: list[str], is_natural: bool) -> str:
    name, other, number = chance.choice(names), chance.choice(names), chance.randint(2, 30)
    forms = [name, name, name, f"{name} + {number}", f"{number} * {name}", f"{name} ^ 2"]
    forms += [f"{name} + {other}", f"{name} * {other}"] if name != other else []
    return chance.choice(forms + ([f"bulk {name}"] if is_natural else []))


def claim(chance: random.Random, names: list[str], is_natural: bool) -> str:
    left = value(chance, names, is_natural)
    others = [name for name in names if name not in left.split()]
    right = value(chance, others, is_natural) if others else str(chance.randint(0, 60))
    if is_natural and chance.random() < 0.4:
        left, right = (f"({each})" if " " in each else each for each in (left, right))
        return chance.choice([f"IsTidy {left}", f"IsSlim {left}", f"Shadows {left} {right}"])
    return f"{left} {chance.choice('<≤=≠>≥∣')} {right}"


def signature(chance: random.Random) -> str:
    names, is_natural = chance.choice(LETTERS).split(), chance.random() < 0.75
    while True:
        claims = [claim(chance, names, is_natural) for _ in range(chance.choice([1, 2, 2]))]
        used = " ".join(claims).replace("(", "").replace(")", "").split()
        if len(set(claims)) == len(claims) and set(names) <= set(used):
            premises = "".join(f" (h : {each})" for each in claims[:-1])
            return f"({' '.join(names)} : {'Nat' if is_natural else 'Int'}){premises} : {claims[-1]}"


def write(folder: Path, count: int) -> None:
    chance, signatures = random.Random(0), dict[str, None]()
    while len(signatures) < count:
        signatures[signature(chance)] = None
    theorems = [f"theorem fact_{number} {each} := sorry\n" for number, each in enumerate(signatures)]
    (folder / "Library").mkdir(parents=True)
    (folder / "lakefile.toml").write_text('name = "library"\n\n[[lean_lib]]\nname = "Vocabulary"\n')
    (folder / "Vocabulary.lean").write_text(VOCABULARY, "utf-8")
    for start in range(0, count, THEOREMS_IN_A_FILE):
        text = "\n".join(["import Vocabulary\n", *theorems[start : start + THEOREMS_IN_A_FILE]])
        (folder / "Library" / f"Part{start // THEOREMS_IN_A_FILE}.lean").write_text(text, "utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000)
