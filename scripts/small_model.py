"""Fetch a 135M-parameter chat model and convert it for llama.cpp. It writes no Lean; tests want its junk.

Usage: small_model.py FOLDER [SOURCE], in an environment with gguf, huggingface-hub and safetensors.
It writes FOLDER/model.gguf. SOURCE is a SmolLM2 that `formalist train` has tuned, to convert instead.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gguf
import numpy
import safetensors
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
VOCABULARY_SIZE = 49152
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def describe_network(writer: Any, config: Any) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def describe_tokenizer(writer: Any, tokenizer: Any, template: str) -> None:
    numbers, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def as_float32(stored: Any) -> Any:
    if stored["dtype"] == "BF16":  # It is the upper half of float32.
        return (numpy.frombuffer(stored["data"], "<u2").astype("<u4") << 16).view("<f4")
    return numpy.frombuffer(stored["data"], {"F32": "<f4"}[stored["dtype"]])


def tensors(weights: Path, config: Any) -> Iterator[tuple[str, Any]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in safetensors.deserialize(weights.read_bytes()):
        tensor = as_float32(stored)
        if heads := rotary_heads.get(name.split(".")[-2]):
            # llama.cpp interleaves the two halves of each head.
            tensor = tensor.reshape(heads, 2, -1, stored["shape"][1]).swapaxes(1, 2)
        tensor = tensor.reshape(stored["shape"]).astype("<f2" if len(stored["shape"]) == 2 else "<f4")
        yield names.get_name(name, try_suffixes=(".weight",)), tensor


def convert(source: Path, target: Path) -> None:
    config, tokenizer, chat = (json.loads((source / name).read_text("utf-8")) for name in FILES[:3])
    if (config["model_type"], config["vocab_size"]) != ("llama", VOCABULARY_SIZE):
        sys.exit(f"{source} is no SmolLM2. Convert it with llama.cpp's convert_hf_to_gguf.py.")
    template = chat.get("chat_template") or (source / "chat_template.jinja").read_text("utf-8")
    writer = gguf.GGUFWriter(target, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, tokenizer, template)
    for name, tensor in tensors(source / FILES[3], config):
        writer.add_tensor(name, tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    with TemporaryDirectory() as download:
        source = (
            sys.argv[2]
            if sys.argv[2:]
            else snapshot_download(MODEL, allow_patterns=FILES, local_dir=download)
        )
        convert(Path(source), Path(sys.argv[1], "model.gguf"))
