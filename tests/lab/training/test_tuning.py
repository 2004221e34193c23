"""A two-layer model with SmolLM2's tokenizer learns one statement, in a few seconds."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from formalist.cli.files import find_sources
from formalist.lab.training.examples import Syllabus, statement_example
from formalist.lab.training.recipe import Recipe
from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.statement.source import FormalistError
from tests.model.llama import serving
from tests.provers.lean.harness import write

PROSE = "Doubling never shrinks a natural number n."
THEOREM = "axiom doubling (n : Nat) : n ≤ 2 * n"
RECIPE = Recipe(learning_rate=1e-3, batch=1, accumulate=1, steps=60, dropout=0, device="cpu")
CONVERTER = Path(__file__).parents[3] / "scripts/small_model.py"


@pytest.fixture(scope="module")
def tune():
    """Imported late, so that collecting the tests loads no PyTorch."""
    from formalist.lab.training.tuning import torch, tune

    torch.set_num_threads(1)
    return tune


@pytest.fixture(scope="module")
def base(tune, tmp_path_factory):
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, set_seed

    name, folder = "HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path_factory.mktemp("base")
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "head_dim": 32}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1, "tie_word_embeddings": False}
    set_seed(0)
    model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(name, **sizes, **heads))
    model.lm_head.weight.data *= 10  # LoRA leaves it as it is, so it must allow for confidence.
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def syllabus(tmp_path_factory):
    prompts = Prompts(project_of(tmp_path_factory.mktemp("project") / "A.lean"))
    return Syllabus([statement_example(prompts, "lean", PROSE, THEOREM)])


@pytest.fixture(scope="module")
def tuned(tune, base, syllabus, tmp_path_factory):
    return tune(base, syllabus, RECIPE, tmp_path_factory.mktemp("run"), print)


def test_llama_cpp_serves_what_was_taught_to_the_tokens_that_it_was_taught_on(tuned, syllabus, tmp_path):
    from formalist.lab.training.network import Network

    subprocess.run([sys.executable, CONVERTER, tmp_path, tuned.model], check=True)
    write(tmp_path, {"formalist/config.toml": "[model]\ncompact = true", "A.lean": f"/-- {PROSE} -/\n"})
    with serving(tmp_path / "model.gguf") as origin:
        model = {"FORMALIST_BASE_URL": f"{origin}/v1", "FORMALIST_MODEL": "tuned"}
        done = subprocess.run(
            [sys.executable, "-m", "formalist", "formalize", "--write", tmp_path / "A.lean"],
            env=os.environ | model | {"XDG_CONFIG_HOME": str(tmp_path)},
            capture_output=True,
            text=True,
        )
    assert " (n : Nat) : n ≤ 2 * n := by" in done.stderr
    assert (tmp_path / "A.lean").read_text() == f"/-- {PROSE} -/\n", "nothing has checked it against the text"
    network, [example] = Network.load(str(tuned.model), "cpu"), syllabus.training
    taught = len(network.prompt(example.messages) + network.reply(example.messages, example.reply))
    assert f"Used 1 model call, {taught} tokens" in done.stderr


def test_an_interrupted_run_ends_with_the_same_weights(tune, base, syllabus, tmp_path):
    recipe, told = replace(RECIPE, steps=4, dropout=0.1), []

    def interrupt(message):
        if message.startswith("step 2 "):
            signal.raise_signal(signal.SIGTERM)

    with pytest.raises(KeyboardInterrupt):
        tune(base, syllabus, recipe, tmp_path / "cut", interrupt)
    (tmp_path / "cut/checkpoints/checkpoint-99").mkdir()  # As a kill would leave it.
    with pytest.raises(FormalistError, match="differs in its rank"):
        tune(base, syllabus, replace(recipe, rank=4), tmp_path / "cut", print)
    runs = [tune(base, syllabus, recipe, tmp_path / name, told.append) for name in ("cut", "whole")]
    assert "Resuming after step 3." in told
    assert len({(run.adapter / "adapter_model.safetensors").read_bytes() for run in runs}) == 1


def test_it_stops_when_validation_no_longer_improves(tune, base, syllabus, tmp_path):
    recipe, told = replace(RECIPE, steps=None, epochs=20, learning_rate=1e-30), []
    tune(base, replace(syllabus, validation=syllabus.training), recipe, tmp_path, told.append)
    assert sum("validation loss" in message for message in told) == 1 + 3


def test_a_round_trains_on_what_was_verified_and_the_loop_ends_with_nothing_new(tuned, tmp_path):
    from formalist.lab.training.rounds import Loop

    source, told = f"/-- {PROSE} -/\n", []
    write(tmp_path, {"A.lean": source})
    recipe = replace(RECIPE, steps=2, learning_rate=1e-6)
    loop = Loop(find_sources([tmp_path]), str(tuned.model), Syllabus(), recipe, 1, 60, told.append)
    assert loop.run(5, tmp_path / "loop") == tmp_path / "loop/round-1/model"
    kept = map(json.loads, (tmp_path / "loop/verified-1.jsonl").read_text().splitlines())
    assert [(each["kind"], each["origin"]) for each in kept] == [("statement", "model"), ("proof", "tactic")]
    assert told[-1].startswith("Round 2: verified 1 statements (1 by the model)")
    assert (tmp_path / "A.lean").read_text() == source


@pytest.mark.parametrize(
    ("model", "length", "message"), [("./no/such/model", 99, "Cannot load the model"), (None, 5, "--length")]
)
def test_bad_input_is_explained(tune, base, syllabus, tmp_path, model, length, message):
    with pytest.raises(FormalistError, match=message):
        tune(model or base, syllabus, replace(RECIPE, length=length), tmp_path, print)
