"""Each limit on input that the manual states refuses with its figure, under caps on time and memory."""

from pathlib import Path

import pytest

from formalist.actions.corpus import read_corpus
from formalist.actions.saved import read_saved
from formalist.lexicon.files import builtin
from formalist.lexicon.latex import Macro, expanded
from formalist.prose.definitions.reader import read_definitions
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.provers.untrusted import objection_to_characters
from formalist.reasoning.arguments.outline import read_argument
from formalist.statement.source import FormalistError
from tests.fuzzing.caps import capped
from tests.fuzzing.readers import goal


def sparse(file, size):
    with file.open("wb") as opened:
        opened.truncate(size)
    return file


def argued(prose):
    return read_argument(prose, goal(), builtin())


CASES = {
    "file": (lambda: read_saved(sparse(Path("A.lean"), 10**11)), "limit of 5 MB"),
    "note": (lambda: read_corpus([sparse(Path("a.md"), 10**7)]), "limit of 5 MB"),
    "corpus": (lambda: read_corpus([sparse(Path(f"{n}.md"), 10**6) for n in range(51)]), "limit of 50 MB"),
    "statement": (lambda: read("[a " * 10**6, builtin()), "limit of 10,000 characters"),
    "definition": (lambda: read_definitions("[a " * 10**6, builtin()), "limit of 10,000 characters"),
    "proof": (lambda: argued("[a " * 10**6), "limit of 10,000 characters"),
    "claims": (lambda: argued("So n > 0. " * 400), "limit of 300"),
    "numeral": (lambda: read(f"x < {'9' * 5000}.", builtin()), "limit of 1,000 digits"),
    "readings": (lambda: read("x > 1 or x < 0 and y > 0. " * 100, builtin()), "too many ways"),
    "model's text": (lambda: objection_to_characters("x" * 10**7), "limit of 20,000 characters"),
    "model's brackets": (lambda: objection_to_characters("(" * 20_000), "limit of 100"),
    "looping macro": (lambda: expanded(r"\a" + " b" * 10**5, {"a": Macro(r"\a")}), "in terms of itself"),
    "growing macro": (lambda: expanded(r"\a b", {"a": Macro(r"\a{#1 b c d}", 1)}), "in terms of itself"),
    "doubling macro": (lambda: expanded(r"\a b", {"a": Macro(r"\a{#1#1}", 1)}), "in terms of itself"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_refuses_by_name(name, tmp_path, monkeypatch):
    attempt, message = CASES[name]

    def work():
        try:
            return str(attempt())
        except (FormalistError, Unreadable) as refusal:
            return str(refusal)

    monkeypatch.chdir(tmp_path)
    goal()  # The child inherits the grammar.
    assert message in capped(work)


def test_many_uses_of_a_macro_are_no_recursion():
    assert expanded(r"\N " * 6000, {"N": Macro(r"\Nats"), "Nats": Macro("ℕ")}) == "ℕ " * 6000
