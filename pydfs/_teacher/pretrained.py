"""Open a pretrained encoder from the Hugging Face hub or from a folder."""

import contextlib
import hashlib
import logging
import math
import os
from pathlib import Path
from typing import Any

import torch

from pydfs._base.errors import ModelError
from pydfs._teacher.layout import ENCODER_VARIABLE

ENCODER = "FacebookAI/xlm-roberta-base"  # The shipped teacher and models start from it.
_SAMPLED_ROWS = 64
_log = logging.getLogger("pydfs")


def source_of(name: str) -> str:
    return os.environ.get(ENCODER_VARIABLE) or name if name == ENCODER else name


def open_encoder(
    name: str, with_weights: bool, device: torch.device, depth: float = 1
) -> tuple[Any, Any]:
    """Return the tokenizer, and the model with only this share of its layers."""
    import transformers

    library: Any = transformers
    library.logging.set_verbosity_error()
    source = source_of(name)
    is_local = source != name or _is_local(source)
    if is_local:
        library.logging.disable_progress_bar()
    else:
        _log.info("downloading %s from the Hugging Face hub, once", source)
    safe = {"trust_remote_code": False, "local_files_only": is_local}
    try:
        config = library.AutoConfig.from_pretrained(source, **safe)
        # On a CPU, attention dropout and the fused attention's gradient are both slow.
        config.attention_probs_dropout_prob = 0.0
        if depth < 1 and hasattr(config, "num_hidden_layers"):
            config.num_hidden_layers = math.ceil(depth * config.num_hidden_layers)
        options: dict[str, Any] = {"attn_implementation": "eager"} if device.type == "cpu" else {}
        tokenizer = library.AutoTokenizer.from_pretrained(source, **safe)
        # Without its files, the library makes a tokenizer that knows next to nothing.
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise ValueError("its tokenizer's files are missing")
        if not with_weights:
            model = library.AutoModel.from_config(config, trust_remote_code=False, **options)
            return tokenizer, model.float()
        options |= safe | {"config": config, "use_safetensors": True}
        return tokenizer, library.AutoModel.from_pretrained(source, **options).float()
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if name == ENCODER:
            cause += f"; without the hub, set {ENCODER_VARIABLE} to a folder with {ENCODER}"
        raise ModelError(f"{source}: cannot load the encoder: {cause}") from None


def _is_local(name: str) -> bool:
    """Whether this is a path, or a model that was downloaded before."""
    from huggingface_hub import try_to_load_from_cache

    try:
        files = [try_to_load_from_cache(name, n) for n in ("tokenizer.json", "model.safetensors")]
    except ValueError:  # No model on the hub has such a name.
        return True
    return Path(name).exists() or all(isinstance(file, str) for file in files)


def vector_width(name: str, model: Any) -> int:
    """Return the width of the model's vectors. Refuse it unless it gives one for each subword."""
    ids = torch.ones((1, 3), dtype=torch.long)
    with contextlib.suppress(Exception), torch.no_grad():  # Each model fails in its own way.
        inputs = model.eval().get_input_embeddings()(ids)
        output = model(inputs_embeds=inputs, attention_mask=ids, output_hidden_states=True)
        (shape,) = {tuple(layer.shape) for layer in output.hidden_states[1:]}
        if shape[:-1] == ids.shape:
            return int(shape[-1])
    raise ModelError(
        f"{name}: a model of type {model.config.model_type} cannot be the encoder; "
        "choose one like BERT, XLM-RoBERTa, XLNet or T5"
    )


def fingerprint(model: Any) -> str:
    """Identify an encoder by rows from all over its matrices, whatever their names and files."""
    digests = []
    for name, weight in model.named_parameters():
        # The pooler is unused, and random if the files lack it.
        if weight.dim() == 2 and not name.startswith("pooler"):
            sample = weight.detach()[:: math.ceil(len(weight) / _SAMPLED_ROWS)]
            digests.append(hashlib.sha256(sample.cpu().numpy().tobytes()).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()
