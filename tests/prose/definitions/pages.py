"""Pages of notes, in which each definition builds on those before it."""

from formalist.lexicon.defined import with_definitions
from formalist.lexicon.files import builtin
from formalist.prose.definitions.reader import read_definitions
from formalist.provers.lean import printer
from formalist.provers.lean.definitions import declaration
from tests.prose.lean_text import TOKENS

NUMBERS = [
    r"Let $\sigma(n)$ denote the sum of the divisors of $n$.",
    r"**Definition 2.1 (Euclid).** A positive integer $n$ is *perfect* if $\sigma(n) = 2n$.",
    r"A \emph{twin prime} is a prime $p$ such that $p + 2$ is also prime.",
    r"The *radical* of $n$, denoted $\operatorname{rad}(n)$, is the product of the primes dividing $n$.",
    r"We say that $a$ *resembles* $b$, and write $a \sim b$, if $rad(a) = rad(b)$.",
    r"The *Lucas numbers* are defined by $L_0 = 2$, $L_1 = 1$ and $L_n = L_{n-1} + L_{n-2}$ for $n \ge 2$.",
    r"Define $c(n) = n/2$ if $n$ is even and $3n + 1$ otherwise.",
]
THEOREMS = {
    "No perfect number is a twin prime.": ": ¬∃ n : ℕ, IsPerfect n ∧ IsTwinPrime n",
    "Twin primes are odd.": "(n : ℕ) (hn : IsTwinPrime n) : Odd n",
    r"$\sigma(6) = 12$ and $L_2 = 3$.": ": σ 6 = 12 ∧ lucasNumber 2 = 3",
    r"If $a \sim b$ then $b$ resembles $a$.": "(a b : ℕ) (hab : Resembles a b) : Resembles b a",
    r"The radical of $c(4)$ is $\operatorname{rad}(2)$.": ": radical (c 4) = radical 2",
    "The third Lucas number is 4.": ": lucasNumber 3 = 4",
    "7 is a Lucas number.": ": ∃ k : ℕ, 7 = lucasNumber k",
}


def defined(passages, standing=()):
    """The definitions, and the lexicon that they make."""
    found, lexicon = [], builtin()
    for passage in passages:
        new = read_definitions(passage, lexicon, standing)
        found, lexicon = found + new, with_definitions(lexicon, new)
    return found, lexicon


def last_as_lean(*passages, standing=()):
    found, lexicon = defined(passages, standing)
    environment = printer.Environment(frozenset(printer.wanted(lexicon)), frozenset(), TOKENS)
    return " ".join(declaration(found[-1], lexicon, environment).split()).removeprefix("def ")
