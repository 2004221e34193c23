"""`formalist corpus`, whose texts each language's own checker accepts."""

import json
import os
import subprocess
from shutil import which

import pytest

from formalist.lab.corpus import Corpus
from formalist.lab.dedukti_sources import DeduktiSource
from formalist.lab.languages import DIALECTS
from formalist.lab.records import Record, read_records
from formalist.provers.lean.toolchain import search_path
from formalist.statement.source import FormalistError
from tests.provers.agda.projects import installed_agda, make_project
from tests.provers.rocq.test_printer import coqc

BASICS = """\
namespace Small
/-- `n` is tiny. -/
def Tiny (n : Nat) : Prop := n < 3
def twice {α : Type} (f : α → α) (x : α) : α := f (f x)
def gcd (n : Nat) : Nat := n + 1
theorem tiny_le (n : Nat) (h : Tiny n) : twice gcd n ≤ 4 := sorry
end Small
variable (k : Nat)
theorem truncated : k - 1 ≤ k := by omega
theorem exact (m : Int) : (k : Int) - m / 2 ≠ 1 ∨ ∃ q : Rat, q * 2 = 1 := sorry
theorem taken (l : List Nat) : (l.take 2).length ≤ 2 := sorry
theorem broken : 1 = [] := sorry
def size {α : Type} : List α → Nat | [] => 0 | _ :: l => size l + 1
theorem size_reverse (l : List Int) : size l.reverse = size l := sorry
def shifted {n : Nat} (m : Nat) : Nat := n + m
theorem hidden : @shifted 1 2 = 3 := rfl
"""
AGDA = """\
module Sums where
open import Data.Nat.Base
open import Relation.Binary.PropositionalEquality

double : ℕ → ℕ
double n = n + n

postulate m≤m+double : ∀ m n → m ≤ m + double n
"""
DEDUKTI = """\
Shape : Type .
sides : Shape -> Elem Nat .
def Round : Shape -> Prop := s => Eq (sides s) (nd 0) .
def half : Elem Nat -> Elem Rat := n => div n 2 .
round : (s : Shape) -> Proof (Round s) -> Proof (Lt (minus (sides s) 1) (half 0)) .
sets : (A : Set) -> (B : Set) -> Proof (subseteq (intersection A B) A) .
"""


@pytest.fixture(scope="module")
def with_agda(tmp_path_factory):
    return os.environ | installed_agda("2.6", tmp_path_factory.mktemp("agda-home")).environment


def from_dedukti(tmp_path, text, **options):
    (tmp_path / "a.dk").write_text(text)
    corpus = Corpus(**options)
    return [corpus.record(item) for item in DeduktiSource().items(tmp_path / "a.dk")]


def test_three_kinds_of_source_become_texts_that_every_checker_accepts(formalist, tmp_path, with_agda):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "Basics.lean").write_text(BASICS, "utf-8-sig", newline="\r\n")
    (tmp_path / "src" / "shapes.dk").write_text(DEDUKTI.rpartition("sets :")[0])
    (make_project(tmp_path / "src" / "agda") / "Sums.agda").write_text(AGDA, "utf-8")
    done = formalist("corpus", "src", "--out", "c.jsonl", "--variants", 3, "--json", env=with_agda)
    assert done.returncode == 1 and "broken did not elaborate" in done.stderr
    records = {record.id.rpartition("/")[2]: record for record in read_records(tmp_path / "c.jsonl")}
    summary = json.loads(done.stdout)
    assert summary["pairs"] == sum(record.pairs for record in records.values())
    assert {"language": "rocq", "reason": "it uses a constant of a library", "count": 1} in summary[
        "left_out"
    ]
    assert [name for name, record in records.items() if not (record.agda and record.rocq)] == [
        "taken",
        "hidden",
    ]
    assert records["taken"].lean == "axiom taken (l : List Nat) : (l.take 2).length ≤ 2"
    assert records["truncated"].model_dump(include={"lean", "rocq", "agda", "dedukti", "source"}) == {
        "agda": "postulate truncated : ∀ (k : ℕ) → k ∸ 1 ≤ k",
        "lean": "axiom truncated (k : Nat) : k - 1 ≤ k",
        "rocq": "Axiom truncated : forall k : nat, k - 1 <= k.",
        "dedukti": "truncated : (k : Elem Nat) -> Proof (Leq (monus k 1) k) .",
        "source": "src/Basics.lean:9",
    }
    assert records["Small.tiny_le"].en[0].startswith("Let n be a tiny natural number.")
    assert records["m≤m+double"].lean == "axiom «m≤m+double» (m n : Nat) : m ≤ m + double n"

    def texts(language):
        return [record.formal(language) for record in records.values() if record.rocq]

    coqc(tmp_path, texts("rocq"))
    for name, dialect in DIALECTS.items():
        (folder := tmp_path / name).mkdir()
        command = [which(name, path=search_path()), dialect.new_project(folder, texts(name)).name]
        checked = subprocess.run(command, cwd=folder, env=with_agda, capture_output=True, text=True)
        assert checked.returncode == 0, checked.stdout


def test_dedukti_numbers_are_exact_and_its_sets_are_sets(tmp_path):
    *_, half, round, sets = from_dedukti(tmp_path, DEDUKTI)
    assert half.rocq == "Definition half (n : nat) : Q := (inject_Z (Z.of_nat n) / 2)%Q."
    assert "inject_Z (Z.of_nat (sides s)) - 1 < half 0%nat" in round.rocq
    assert sets.lean == "axiom sets {α : Type*} (A B : Set α) : A ∩ B ⊆ A"
    assert sets.dedukti == DEDUKTI.splitlines()[-1]


def test_what_rests_on_a_definition_that_a_language_lacks_is_left_out(tmp_path):
    text = "def root : Elem Real := sqrt 2 .\nt : Proof (Lt 1 root) .\nu : Proof (unheard 1) ."
    _, uses, unknown = from_dedukti(tmp_path, text)
    assert uses.lean and uses.rocq and not uses.agda
    assert unknown.model_dump(exclude_none=True).keys() == {
        "id",
        "split",
        "dedukti",
        "kind",
        "source",
        "version",
    }


def test_a_statement_has_one_split_under_any_names(tmp_path):
    text = "".join(f"t{x}{n} : ({x} : Elem Nat) -> Proof (Lt {x} {n}) ." for n in range(100) for x in "ab")
    splits = [record.split for record in from_dedukti(tmp_path, text, natural=[])]
    assert splits[::2] == splits[1::2]
    assert 140 < splits.count("train") < 180 and {"validation", "test"} < set(splits)


def test_the_papers_split_and_slices(formalist, tmp_path):
    (tmp_path / "a.dk").write_text(DEDUKTI)
    options = "--split", "definitions", "--formal", "agda", "--natural", "en"
    assert formalist("corpus", "a.dk", "--out", "c.jsonl", *options).returncode == 0
    records = [json.loads(line) for line in (tmp_path / "c.jsonl").read_text("utf-8").splitlines()]
    assert [record["split"] for record in records] == ["train"] * 4 + ["test"] * 2
    assert all(
        list(record) == ["id", "split", "agda", "en", "kind", "source", "version"] for record in records
    )


def test_a_failure_loses_neither_a_source_nor_an_earlier_corpus(formalist, tmp_path):
    (tmp_path / "a.dk").write_text("a : (Set .")
    (tmp_path / "c.jsonl").write_text("earlier")
    for out, message in (("c.jsonl", "a.dk: Line 1: expected"), ("a.dk", "the name of a source file")):
        done = formalist("corpus", "a.dk", "--out", out)
        assert done.returncode == 2 and message in done.stderr
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["a : (Set .", "earlier"]


def test_a_record_of_a_later_version_is_refused(tmp_path):
    (tmp_path / "c.jsonl").write_text(Record(id="a").line() + '\n{"id": "b", "version": 2}\n')
    with pytest.raises(FormalistError, match=r"c\.jsonl:3: version"):
        list(read_records(tmp_path / "c.jsonl"))
