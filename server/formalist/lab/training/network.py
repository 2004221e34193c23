"""A model from the Hugging Face hub or a folder, and messages as its tokens."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import TemplateError

from formalist.lab.extras import needs_extra
from formalist.model.dialect import Dialect
from formalist.model.messages import Message
from formalist.model.request import Request
from formalist.statement.source import FormalistError

# The hub reads this at its import. Without it, TRL reports each training run to Hugging Face.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

with needs_extra("train"):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer
    from transformers.utils import logging


@dataclass(frozen=True, slots=True)
class Network:
    model: Any
    tokenizer: Any

    @classmethod
    def load(cls, name: str, device: str) -> "Network":
        """Code that comes with a model is never run."""
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        dtype = torch.bfloat16 if _has_bfloat16(device_for(device)) else torch.float32
        try:
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            if not tokenizer.chat_template:
                raise FormalistError(f"{name} has no chat template. Take a chat or Instruct model.")
            model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise FormalistError(f"Cannot load the model {name}. {str(error).splitlines()[0]}") from error
        return cls(model.to(device_for(device)), tokenizer)

    def prompt(self, messages: Sequence[Message]) -> list[int]:
        """As a server renders it."""
        return self._tokens(self._rendered(messages, add_generation_prompt=True))

    def reply(self, messages: Sequence[Message], reply: str) -> list[int]:
        """With the tokens that end the turn."""
        whole = self._rendered([*messages, Message("assistant", reply)])
        start = len(self._rendered(messages, add_generation_prompt=True))
        return self._tokens(whole[min(start, whole.rindex(reply)) :].rstrip())

    def _rendered(self, messages: Sequence[Message], **options: bool) -> str:
        """Where a template refuses the system's message, the product joins it to the user's."""
        for dialect in (Dialect(), Dialect(system_role=False)):
            sent = dialect.parameters(Request("", "", tuple(messages)), 0)["messages"]
            try:
                return str(self.tokenizer.apply_chat_template(sent, tokenize=False, **options))
            except TemplateError as error:
                fault = error
        raise FormalistError(f"The model's chat template refuses the prompt: {fault}")

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))


def device_for(wanted: str) -> str:
    found = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    return str(found.type) if found and wanted == "auto" else "cpu"


def _has_bfloat16(device: str) -> bool:
    """In hardware. Emulated, it is far slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
