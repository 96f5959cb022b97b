"""A BERT or RoBERTa checkpoint in safetensors, rewritten for CTranslate2.

CTranslate2's own converter needs PyTorch, so the model's specification is filled here.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
SOURCE_FILES = (CONFIG, TOKENIZER, WEIGHTS)
DESCRIPTION, HEAD = "description.json", "head.npz"
# Raise this when the same checkpoint would be converted differently.
FORMAT = 1
FAMILIES = ("bert", "roberta", "xlm-roberta")
# The dense layers that follow the encoder, in order, with tanh between them.
HEADS = (
    ("qa_outputs",),
    ("classifier.dense", "classifier.out_proj"),
    ("pooler.dense", "classifier"),
)

Weights = dict[str, NDArray[np.float32]]


class UnusableModel(Exception):
    """The message says why, to whoever chose the model."""


def convert(source: Path, target: Path, *, precision: str) -> None:
    from safetensors.numpy import load_file  # noqa: PLC0415

    config = json.loads((source / CONFIG).read_text())
    if config.get("model_type") not in FAMILIES or config.get("hidden_act") != "gelu":
        raise UnusableModel("it is not a BERT or RoBERTa model")
    weights = {
        key.removeprefix("bert.").removeprefix("roberta."): value.astype(np.float32, copy=False)
        for key, value in load_file(source / WEIGHTS).items()
    }
    # RoBERTa numbers its positions from just past the padding token's id.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    spec = _specification(config, weights, first_position)
    spec.validate()
    spec.optimize(quantization=precision)
    spec.save(str(target))
    head = next((names for names in HEADS if all(f"{name}.weight" in weights for name in names)), ())
    np.savez(target / HEAD, *(weights[f"{name}.{part}"] for name in head for part in ("weight", "bias")))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)
    description = {
        "dimensions": config["hidden_size"],
        "most_tokens": config["max_position_embeddings"] - first_position,
        "token_types": config["type_vocab_size"],
        "labels": [label.lower() for _, label in sorted(config.get("id2label", {}).items())],
    }
    (target / DESCRIPTION).write_text(json.dumps(description))


def _specification(config: dict[str, Any], weights: Weights, first_position: int) -> Any:
    from ctranslate2 import specs  # noqa: PLC0415

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first_position:]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The runtime is given ids, so its vocabulary only has to be the right size.
    spec.register_vocabulary([str(number) for number in range(len(encoder.embeddings[0].weight))])
    spec.config.unk_token = spec.config.bos_token = spec.config.eos_token = "0"
    return spec
