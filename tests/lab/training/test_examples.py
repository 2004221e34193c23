import json
import sys

import pytest

from formalist.cli.commands import create_app
from formalist.lab.training.examples import syllabus_of
from formalist.lab.training.folder import claimed
from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.statement.source import FormalistError

RECORDS = [
    {
        "id": "a",
        "lean": "axiom a (n : Nat) : n = n",
        "agda": "postulate a : 0 ≡ 0",
        "en": ["One.", "Shared."],
    },
    {"id": "b", "split": "test", "lean": "axiom b : 1 = 1", "en": ["Shared."]},
    {"id": "c", "split": "train", "lean": "axiom c : 1 = 1", "en": ["The same statement."]},
    {"id": "d", "split": "validation", "lean": "axiom d : 2 = 2", "en": ["Two."]},
]


@pytest.fixture
def data(tmp_path):
    (file := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    return file


def test_no_held_out_wording_or_statement_is_taught(data):
    syllabus = syllabus_of([data], Prompts(project_of(data)), ["lean", "agda"], ["en"])
    taught = [(*(message.content for message in each.messages), each.reply) for each in syllabus.training]
    assert taught == [
        ("Formalize in Lean.", "One.", "∀ (n : Nat), n = n"),
        ("Formalize in Agda.", "One.", "0 ≡ 0"),
    ]
    assert ([each.reply for each in syllabus.validation], syllabus.withheld) == (["2 = 2"], 3)


def test_a_folder_of_other_files_is_left_alone(data):
    with pytest.raises(FormalistError, match="holds other files"), claimed(data.parent, {}):
        pass
    assert list(data.parent.iterdir()) == [data]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--learning-rate", "nan"], "--learning-rate must be a positive number"),
        (["train", "--natural", "sv"], "nothing to train on"),
        (["train"], r'pip install ".\[train\]"'),
        (["iterate"], "collect = true"),
    ],
)
def test_a_command_that_cannot_run_says_why_and_writes_nothing(data, monkeypatch, arguments, message):
    for name in ("tuning", "network"):
        monkeypatch.delitem(sys.modules, f"formalist.lab.training.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(FormalistError, match=message):
        create_app()([*arguments, str(data), "--base", "any", "--out", str(data.parent / "out")])
    assert list(data.parent.iterdir()) == [data]
