"""LoRA+ on TRL's trainer. The loss counts the replies alone."""

import json
import math
import shutil
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from formalist.lab.extras import needs_extra
from formalist.lab.training.examples import Example, Syllabus
from formalist.lab.training.folder import RunFolder, claimed
from formalist.lab.training.network import Network
from formalist.lab.training.recipe import Recipe
from formalist.statement.source import FormalistError

with needs_extra("train"):
    import datasets
    import torch
    from peft import LoraConfig, get_peft_model
    from peft.optimizers import create_loraplus_optimizer
    from transformers import EarlyStoppingCallback, PrinterCallback, TrainerCallback, set_seed
    from trl import SFTConfig, SFTTrainer

PATIENCE = 3
SECONDS_BETWEEN_CHECKPOINTS = 120
_LOG_LINES = 50

Tell = Callable[[str], None]


def tune(base: str, syllabus: Syllabus, recipe: Recipe, out: Path, tell: Tell) -> RunFolder:
    """Called again after an interruption, it goes on from the last checkpoint."""
    folder, taught = RunFolder(out), sha256()
    for example in (*syllabus.training, None, *syllabus.validation):
        taught.update(repr(example).encode())
    plan = {"base": base, "examples": taught.hexdigest(), **asdict(recipe)}
    del plan["device"]
    with claimed(out, plan):
        if folder.model.exists():
            tell(f"{out} is already trained.")
            return folder
        network = Network.load(base, recipe.device)
        trainer = _trainer(network, syllabus, recipe, folder, tell)
        _train(trainer, folder, tell)
        _save(trainer, network, folder)
    return folder


def _trainer(network: Network, syllabus: Syllabus, recipe: Recipe, folder: RunFolder, tell: Tell) -> Any:
    datasets.disable_progress_bars()
    training = _tokenized(network, syllabus.training, recipe.length)
    if not training:
        raise FormalistError(f"Every example is longer than --length, {recipe.length} tokens.")
    if overlong := len(syllabus.training) - len(training):
        tell(f"Left out {overlong} examples that are longer than --length, {recipe.length} tokens.")
    validates = recipe.epochs > 1 and not recipe.steps
    validation = _tokenized(network, syllabus.validation, recipe.length) if validates else []
    device, dtype = network.model.device.type, network.model.dtype
    tokens = sum(len(row["input_ids"]) for row in training)
    tell(f"Training on {len(training):,} examples of {tokens:,} tokens ({device}, {dtype}).")

    set_seed(recipe.seed)
    lora = LoraConfig(
        task_type="CAUSAL_LM",
        target_modules="all-linear",
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        lora_dropout=recipe.dropout,
    )
    model = get_peft_model(network.model, lora)
    optimizer = create_loraplus_optimizer(
        model, torch.optim.AdamW, lr=recipe.learning_rate, loraplus_lr_ratio=recipe.lora_plus
    )
    arguments = SFTConfig(
        output_dir=str(folder.checkpoints),
        per_device_train_batch_size=recipe.batch,
        per_device_eval_batch_size=recipe.batch,
        gradient_accumulation_steps=recipe.accumulate,
        num_train_epochs=recipe.epochs,
        max_steps=recipe.steps or -1,
        learning_rate=recipe.learning_rate,
        lr_scheduler_type="cosine",
        seed=recipe.seed,
        max_length=recipe.length,
        completion_only_loss=True,
        train_sampling_strategy="group_by_length",
        use_cpu=device == "cpu",
        bf16=dtype == torch.bfloat16,
        activation_checkpointing=device != "cpu",
        dataloader_pin_memory=device == "cuda",
        eval_strategy="epoch" if validation else "no",
        save_strategy="epoch" if validation else "no",
        load_best_model_at_end=bool(validation),
        restore_callback_states_from_checkpoint=True,
        save_total_limit=2,
        logging_steps=1 / _LOG_LINES,
        disable_tqdm=True,
        report_to="none",
    )
    trainer = SFTTrainer(
        model,
        arguments,
        train_dataset=datasets.Dataset.from_list(training),
        eval_dataset=datasets.Dataset.from_list(validation) if validation else None,
        processing_class=network.tokenizer,
        optimizers=(optimizer, None),
        callbacks=[EarlyStoppingCallback(PATIENCE)] if validation else [],
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


def _tokenized(network: Network, examples: Sequence[Example], length: int) -> list[dict[str, list[int]]]:
    """A long one is dropped, since cutting it would teach half a statement."""
    pairs = ((network.prompt(each.messages), network.reply(each.messages, each.reply)) for each in examples)
    return [
        {"input_ids": prompt + reply, "completion_mask": [0] * len(prompt) + [1] * len(reply)}
        for prompt, reply in pairs
        if len(prompt) + len(reply) <= length
    ]


class _Overseer(TrainerCallback):  # type: ignore[misc]
    """Tells the losses, and has a checkpoint made now and then, and before an interruption takes effect."""

    def __init__(self, tell: Tell) -> None:
        self._tell, self._saved = tell, time.monotonic()
        self.is_interrupted = False

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_save |= (
            self.is_interrupted or time.monotonic() - self._saved > SECONDS_BETWEEN_CHECKPOINTS
        )

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._saved = time.monotonic()
        if self.is_interrupted:
            self._tell(f"Stopped after step {state.global_step}. The same command resumes.")
            raise KeyboardInterrupt

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        for key, name in (("loss", "loss"), ("eval_loss", "validation loss")):
            if key in logs:
                if not math.isfinite(logs[key] + logs.get("grad_norm", 0)):
                    raise FormalistError(
                        "The training has diverged. Lower --learning-rate, with a new --out."
                    )
                self._tell(f"step {state.global_step} of {state.max_steps}: {name} {logs[key]:.4f}")

    @contextmanager
    def holding_signals(self) -> Iterator[None]:
        """A second signal takes effect at once."""

        def hold(*_: object) -> None:
            if self.is_interrupted:
                raise KeyboardInterrupt
            self.is_interrupted = True

        before = {number: signal.signal(number, hold) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def _train(trainer: Any, folder: RunFolder, tell: Tell) -> None:
    trainer.add_callback(overseer := _Overseer(tell))
    if checkpoint := folder.last_checkpoint():
        tell(f"Resuming after step {checkpoint.name.rpartition('-')[2]}.")
    try:
        with overseer.holding_signals():
            trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    except torch.OutOfMemoryError:
        raise FormalistError("Out of memory. Lower --batch or --length, or take a smaller model.") from None


def _save(trainer: Any, network: Network, folder: RunFolder) -> None:
    (folder.path / "losses.json").write_text(json.dumps(trainer.state.log_history, indent=1) + "\n", "utf-8")
    model, staged = trainer.model, folder.path / "model.partial"
    model.save_pretrained(folder.adapter)
    merged = model.merge_and_unload()
    merged.config.use_cache = True
    merged.save_pretrained(staged)
    network.tokenizer.save_pretrained(staged)
    staged.rename(folder.model)
    shutil.rmtree(folder.checkpoints, ignore_errors=True)
