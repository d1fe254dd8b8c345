"""Loading a Hugging Face encoder to train, and the hardware that it trains on. This imports PyTorch."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer, pre_tokenizers
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertConfig, BertTokenizer
from transformers.utils import logging

from srlfw import SrlfwError
from srlfw_neural.windows import Windows

MAX_WINDOW = 512

_torch_settings = Lock()


class Pretrained(NamedTuple):
    """A transformer in 32-bit floats, and what cuts text into its input."""

    model: Any
    windows: Windows

    @property
    def layers(self) -> Any:
        """Its stack of layers, the lowest first."""
        return next((part for part in self.model.modules() if isinstance(part, torch.nn.ModuleList)), None)


def load_pretrained(source: str | Path, **settings: Any) -> Pretrained:
    """Load an encoder by its Hugging Face name or its folder. Code that comes with it is never run."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    place = str(Path(source).expanduser()) if str(source).startswith("~") else str(source)
    try:
        config = AutoConfig.from_pretrained(place, trust_remote_code=False)
        if config.is_encoder_decoder or config.model_type in ("t5", "mt5"):
            raise ValueError(f"it is a {config.model_type} model, which has a decoder; choose one like BERT")
        model, report = AutoModel.from_pretrained(
            place, trust_remote_code=False, dtype=torch.float32, output_loading_info=True, **settings
        )
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"its weights lack {len(missing):,} of the model's keys, such as {missing[0]}")
        tokenizer = AutoTokenizer.from_pretrained(place, trust_remote_code=False, add_prefix_space=True)
        pieces = _word_by_word(tokenizer, model.get_input_embeddings().num_embeddings)
    except (OSError, ValueError, RuntimeError) as error:
        raise SrlfwError(f"cannot load the encoder {str(source)!r}: {str(error).splitlines()[0]}") from None
    # Some models keep their first two positions for padding, and XLNet says -1 for no limit.
    limits = MAX_WINDOW, tokenizer.model_max_length, getattr(config, "max_position_embeddings", 0) - 2
    return Pretrained(model, Windows(pieces, min(limit for limit in limits if limit > 0)))


def _word_by_word(tokenizer: Any, embeddings: int) -> Tokenizer:
    """A tokenizer that gives each word of a list the pieces that it has in running text."""
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ValueError("it has no tokenizer; put its tokenizer.json or vocab.txt beside its weights")
    if len(tokenizer) > embeddings:
        raise ValueError(f"its tokenizer has {len(tokenizer):,} pieces, and its weights only {embeddings:,}")
    pieces = tokenizer.backend_tokenizer

    def keeps_spaces() -> bool:
        listed = pieces.encode(["a"], is_pretokenized=True, add_special_tokens=False).ids
        return bool(pieces.encode("a a", add_special_tokens=False).ids[-len(listed) :] == listed)

    if not keeps_spaces() and isinstance(pieces.pre_tokenizer, pre_tokenizers.ByteLevel):
        pieces.pre_tokenizer.add_prefix_space = True
    if not keeps_spaces():
        raise ValueError("its tokenizer loses the space before a word")
    return pieces


def device_for(gpu: bool | None) -> torch.device:
    """With None, a GPU if there is one."""
    found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None
    if gpu and not found:
        raise SrlfwError("`gpu = true`, but PyTorch finds no GPU; leave the option out to train on the CPU")
    return torch.device(found if found and gpu is not False else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware itself has it. Emulated, it is slower than 32 bits."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def mixed_precision(device: torch.device, enabled: bool = True) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and has_bfloat16(device))


@contextmanager
def threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def seeded(seed: int, jobs: int = 1) -> Iterator[None]:
    """PyTorch has one random generator and one pool of threads. This borrows both, and restores them."""
    with _torch_settings, torch.random.fork_rng(), threads(jobs):
        torch.manual_seed(seed)
        yield


def write_random_encoder(folder: Path, letters: str = "abcde", window: int = 16, width: int = 8) -> None:
    """A tiny BERT with random weights, for checks that must not download anything."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(letters)]
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=width, num_hidden_layers=2, num_attention_heads=2,
        intermediate_size=width, max_position_embeddings=window,
    )  # fmt: skip
    logging.disable_progress_bar()
    with seeded(0):
        model = AutoModel.from_config(config)
    model.embeddings.word_embeddings.weight.data *= 5  # or positions would drown the letters out
    model.save_pretrained(folder)
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
