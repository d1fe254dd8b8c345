"""A Hugging Face transformer as a reader of the words. Only the `encoder` learner imports this."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from srlfw import Batch, Ints, State, Units
from srlfw.arrays import Floats, offsets_of
from srlfw_neural.bilstm.encoder import Encoder
from srlfw_neural.pretrained import device_for, load_pretrained, mixed_precision, threads
from srlfw_neural.sources import fetched
from srlfw_neural.windows import Windows

MIXED_LAYERS = 4  # a word's vector is the mean of the top ones
WARM_UP = 0.05  # of training


class Transformer:
    def __init__(self, options: Encoder, model: Any, windows: Windows, gpu: bool) -> None:
        self.options = options
        self.device = device_for(gpu)
        self.model = model.to(self.device).eval().requires_grad_(False)
        self.windows = windows
        self.width = 2 * model.config.hidden_size
        self._is_training = False
        self._optimizer: Any = None
        self._frozen_vectors: dict[int, Any] | None = None  # by training sentence

    @staticmethod
    def fetched(options: Encoder, source: str | Path) -> Transformer:
        """A reader to be trained."""
        pretrained = load_pretrained(fetched(source))
        reader = Transformer(options, *pretrained, options.gpu)
        reader._prepare_training(pretrained.layers)
        return reader

    def _prepare_training(self, layers: Any) -> None:
        self._is_training = True
        if not self.options.tuned_layers:
            self._frozen_vectors = {}
            return
        tuned = (layers[-self.options.tuned_layers :] if layers else self.model).requires_grad_(True)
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
        windows = Windows(Tokenizer.from_str(state["tokenizer"].decode()), state["window"])
        # A model that was trained on a GPU labels without one too.
        return Transformer(options, model, windows, options.gpu and device_for(None).type != "cpu")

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
        # Labeling shares its jobs out by batch, so each takes one thread.
        with torch.set_grad_enabled(is_tuning), nullcontext() if self._is_training else threads(1):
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
        with mixed_precision(self.device, is_tuning):
            layers = self.model(
                input_ids=pieces, attention_mask=mask, output_hidden_states=True
            ).hidden_states
        states = torch.stack([layer[words >= 0].float() for layer in layers[-MIXED_LAYERS:]]).mean(0)
        words, size = words[words >= 0], sum(map(len, texts))
        totals = states.new_zeros(size, states.shape[1]).index_add(0, words, states)
        return totals / words.bincount(minlength=size).clamp(min=1)[:, None]
