"""A Hugging Face transformer as a reader of the words. Only the `encoder` learner imports this."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertConfig, BertTokenizer
from transformers.utils import logging

from srlfw import Batch, Ints, SrlfwError, State, Units
from srlfw.arrays import Floats, offsets_of
from srlfw_thinc.encoder import Encoder
from srlfw_thinc.windows import Windows

MIXED_LAYERS = 4  # a word's vector is the mean of the top ones
MAX_WINDOW = 512
WARM_UP = 0.05  # of training

_torch_random = Lock()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """PyTorch has one random generator: keep it to ourselves, and leave it as it was."""
    with _torch_random, torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


class Transformer:
    def __init__(self, options: Encoder, model: Any, tokenizer: Tokenizer, window: int) -> None:
        self.options = options
        self.device = torch.device("cuda" if options.gpu and torch.cuda.is_available() else "cpu")
        self.model = model.to(self.device).eval().requires_grad_(False)
        self.windows = Windows(tokenizer, window)
        self.width = 2 * model.config.hidden_size
        self._optimizer: Any = None
        self._frozen_vectors: dict[int, Any] | None = None  # by training sentence

    @staticmethod
    def fetched(options: Encoder, source: str) -> Transformer:
        """To be trained. Code that a model's repository holds is never run."""
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        place = str(Path(source).expanduser()) if source.startswith("~") else source
        try:
            model = AutoModel.from_pretrained(place, trust_remote_code=False, dtype=torch.float32)
            tokenizer = AutoTokenizer.from_pretrained(place, trust_remote_code=False, add_prefix_space=True)
        except (OSError, ValueError) as error:
            raise SrlfwError(f"cannot load the encoder {source!r}: {str(error).splitlines()[0]}") from None
        # Some models keep their first two positions for padding.
        window = min(MAX_WINDOW, tokenizer.model_max_length, model.config.max_position_embeddings - 2)
        reader = Transformer(options, model, tokenizer.backend_tokenizer, window)
        reader._prepare_training()
        return reader

    def _prepare_training(self) -> None:
        if not self.options.tuned_layers:
            self._frozen_vectors = {}
            return
        stacks = [module for module in self.model.modules() if isinstance(module, torch.nn.ModuleList)]
        tuned = (stacks[0][-self.options.tuned_layers :] if stacks else self.model).requires_grad_(True)
        self._optimizer = torch.optim.AdamW(tuned.parameters(), weight_decay=0.01, fused=True)

    @staticmethod
    def restored(options: Encoder, state: State) -> Transformer:
        # These keys could name code to fetch.
        plain = {k: v for k, v in state["config"].items() if not k.startswith("_") and "impl" not in k}
        with torch.random.fork_rng():
            model = AutoModel.from_config(AutoConfig.for_model(**plain), trust_remote_code=False)
        model.float().load_state_dict(
            {name: torch.from_numpy(values) for name, values in state["weights"].items()}
        )
        return Transformer(options, model, Tokenizer.from_str(state["tokenizer"].decode()), state["window"])

    def state(self) -> State:
        """The whole encoder, in half precision, so that a model needs no download."""
        weights = self.model.state_dict().items()
        return {
            "config": json.loads(self.model.config.to_json_string(use_diff=False)),
            "tokenizer": self.windows.tokenizer.to_str().encode(),
            "window": self.windows.size,
            "weights": {
                name: (w.half() if w.is_floating_point() else w).cpu().numpy() for name, w in weights
            },
        }

    def read(self, units: Units, block: Ints, is_train: bool) -> tuple[Floats, Callable[[Floats], None]]:
        """For each unit, the mean vector of its words beside its predicate's."""
        chosen = block.ravel()
        sentences, rows = np.unique(units.sentence[chosen], return_inverse=True)
        is_tuning = is_train and self._optimizer is not None
        with torch.set_grad_enabled(is_tuning):
            words = self._word_vectors(units.batch, sentences.tolist(), is_tuning)
            shift = offsets_of(np.diff(units.batch.offsets)[sentences])[rows] - units.sentence_start[chosen]
            start, end = (
                torch.from_numpy(edge[chosen] + shift).to(self.device) for edge in (units.start, units.end)
            )
            sums = torch.nn.functional.pad(words.cumsum(0), (0, 0, 1, 0))
            own = (sums[end] - sums[start]) / (end - start)[:, None]
            predicate = (
                torch.zeros_like(own) if units.predicates is None else words[units.predicate[chosen] + shift]
            )
            vectors = torch.cat([own, predicate], dim=1).reshape(*block.shape, -1)

        def backward(d_vectors: Floats) -> None:
            if is_tuning:
                vectors.backward(torch.from_numpy(np.ascontiguousarray(d_vectors)).to(self.device))

        return vectors.detach().cpu().numpy(), backward

    def update(self, done: float, rate: float) -> None:
        """One step, when the share `done` of training is over and steps have shrunk to `rate`."""
        if self._optimizer:
            (group,) = self._optimizer.param_groups
            group["lr"] = self.options.tuning_rate * min(rate, done / WARM_UP)
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
            self._optimizer.step()
            self._optimizer.zero_grad()

    def _word_vectors(self, batch: Batch, sentences: list[int], is_tuning: bool) -> Any:
        known = {} if self._frozen_vectors is None else self._frozen_vectors
        if new := [sentence for sentence in sentences if sentence not in known]:
            texts = [[batch.words.show(w) for w in range(*batch.offsets[s : s + 2])] for s in new]
            known |= zip(new, self._encode(texts, is_tuning).split(list(map(len, texts))), strict=True)
        return torch.cat([known[sentence] for sentence in sentences])

    def _encode(self, texts: list[list[str]], is_tuning: bool) -> Any:
        """The mean vector of each word's pieces."""
        pieces, mask, words = (torch.from_numpy(array).to(self.device) for array in self.windows.of(texts))
        if self._optimizer:
            self.model.train(is_tuning)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=is_tuning and self._has_bfloat16):
            layers = self.model(
                input_ids=pieces, attention_mask=mask, output_hidden_states=True
            ).hidden_states
        states = torch.stack([layer[words >= 0].float() for layer in layers[-MIXED_LAYERS:]]).mean(0)
        words, size = words[words >= 0], sum(map(len, texts))
        totals = states.new_zeros(size, states.shape[1]).index_add(0, words, states)
        return totals / words.bincount(minlength=size).clamp(min=1)[:, None]

    @property
    def _has_bfloat16(self) -> bool:
        if self.device.type == "cuda":
            return bool(torch.cuda.is_bf16_supported())
        return any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)


def write_random_encoder(folder: Path, letters: str = "abcde", window: int = 16) -> None:
    """A tiny BERT with random weights, for checks that must not download anything."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(letters)]
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=8, num_hidden_layers=2, num_attention_heads=2,
        intermediate_size=8, max_position_embeddings=window,
    )  # fmt: skip
    logging.disable_progress_bar()
    with seeded(0):
        AutoModel.from_config(config).save_pretrained(folder)
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
