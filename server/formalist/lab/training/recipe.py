"""How a model is tuned. The command line imports this, so it stays light."""

import math
from dataclasses import dataclass, fields
from typing import Literal

from formalist.statement.source import FormalistError


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults are those with which the SMAD paper tuned Qwen2.5-7B-Instruct."""

    rank: int = 8
    """Of the LoRA matrices, which go into every linear layer."""
    alpha: int = 32
    """LoRA's scale."""
    dropout: float = 0.1
    """LoRA's dropout."""
    learning_rate: float = 5e-5
    """At the start. It falls to zero along a cosine."""
    lora_plus: float = 16
    """How many times faster LoRA's second matrices learn."""
    batch: int = 2
    """Examples in one pass."""
    accumulate: int = 8
    """Passes in one step."""
    epochs: int = 1
    """Given a validation split, it stops after three that do not improve, and keeps the best."""
    steps: int | None = None
    """Train for this many steps instead."""
    length: int = 2048
    """An example with more tokens is left out."""
    seed: int = 0
    """For the first weights and the order of the examples."""
    device: Literal["auto", "cpu"] = "auto"
    """`auto` takes a GPU if there is one."""

    def validate(self) -> None:
        if not 0 <= self.dropout < 1:
            raise FormalistError("--dropout must be at least 0, and less than 1.")
        if not 0 <= self.seed < 2**32:
            raise FormalistError("--seed must be at least 0, and less than 2³².")
        for name in (each.name for each in fields(self) if each.name not in ("dropout", "seed", "device")):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise FormalistError(f"--{name.replace('_', '-')} must be a positive number.")
