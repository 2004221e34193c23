"""The figures of Huang, Smallbone and Ranta's paper on SMAD come out of the same inputs."""

import subprocess
import sys

import pytest

from formalist.lab.extras import needs_extra
from formalist.lab.metrics import Overlap, overlap
from formalist.statement.source import FormalistError


def test_bleu_is_that_of_the_papers_example():
    pair = "postulate thm22 : uncountable Real", "postulate thm22 : not (denumerable Real)"
    assert overlap([pair]).bleu == pytest.approx(23.45, abs=0.005)
    assert overlap([pair]).rouge_1 == pytest.approx(100 * 2 * 3 / (4 + 5))


def test_the_score_is_that_of_the_papers_table():
    assert Overlap(68.67, 79.61, 61.97, 73.84).smad_score(8.77) == pytest.approx(77.5, abs=0.01)


def test_a_missing_extra_is_one_line_with_the_command():
    with (
        pytest.raises(FormalistError, match=r'^This needs absent_one\. .*pip install "\.\[lab\]"$'),
        needs_extra("lab"),
    ):
        __import__("absent_one")


def test_start_up_loads_none_of_the_labs_work():
    program = (
        "import sys, formalist.lsp.features, formalist.cli.commands as c; c.create_app(); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "formalist.cli.lab" in modules and not {"formalist.lab.records", "sacrebleu"} & {*modules.split()}
