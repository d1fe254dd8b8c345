"""The network. Its three parts are trained together, and each is exported as one graph."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn

from srlfw import SrlfwError, State
from srlfw_neural.joint.heads import ARGUMENTS, PREDICATES, SENSES, TAGS, WORDS
from srlfw_neural.joint.stage import Joint
from srlfw_neural.pretrained import Pretrained

LSTM_LAYERS = 2
MAX_DISTANCE = 16  # words further from the predicate than this are all equally far


class SharedDropout(nn.Module):  # type: ignore[misc]
    """Drops the same activations all along a sequence, which also takes few random numbers."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, vectors: Tensor) -> Tensor:
        if not self.training:
            return vectors
        kept = torch.rand(len(vectors), 1, vectors.shape[2], device=vectors.device) >= self.rate
        return vectors * kept.to(vectors.dtype) / (1 - self.rate)


class PieceEncoder(nn.Module):  # type: ignore[misc]
    """[windows, pieces] -> each piece's part as a word's first, its part as a last, and its cut's scores."""

    def __init__(self, transformer: Any, options: Joint, cuts: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.dropout = SharedDropout(options.dropout / 2)
        self.project = nn.Linear(transformer.config.hidden_size, 2 * options.width + cuts)

    def forward(self, pieces: Tensor, mask: Tensor | None = None) -> Tensor:
        states = self.transformer(input_ids=pieces, attention_mask=mask).last_hidden_state
        return self.project(self.dropout(states))


class WordHeads(nn.Module):  # type: ignore[misc]
    """[words, width], the sums of their pieces' parts -> their vectors, and the scores of each head."""

    def __init__(self, options: Joint, sizes: Mapping[str, int]) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(options.width)
        self.hidden = nn.Linear(options.width, options.width)
        self.out = nn.ModuleDict(
            {layer: nn.Linear(options.width, sizes.get(layer, 1)) for layer in (TAGS, PREDICATES, SENSES)}
        )

    def forward(self, sums: Tensor) -> tuple[Tensor, ...]:
        vectors = self.norm(sums)
        hidden = nn.functional.gelu(self.hidden(vectors))
        return vectors, *(out(hidden) for out in self.out.values())


class RoleHead(nn.Module):  # type: ignore[misc]
    """[predicates, words, width] and each predicate's place -> [predicates, words, labels].

    A word's input is its vector, scaled and shifted by its predicate's, plus that of their distance.
    """

    def __init__(self, options: Joint, labels: int) -> None:
        super().__init__()
        width = options.width
        self.predicate = nn.Linear(width, 2 * width)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, width)
        nn.init.normal_(self.distance.weight, std=0.5)
        self.lstms = nn.ModuleList(
            nn.LSTM(width, width // 2, bidirectional=True, batch_first=True) for _ in range(LSTM_LAYERS)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(LSTM_LAYERS + 1))
        self.dropout = SharedDropout(options.dropout)
        self.out = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, labels))

    def forward(self, words: Tensor, predicates: Tensor, mask: Tensor | None = None) -> Tensor:
        own = words.gather(1, predicates[:, None, None].expand(-1, 1, words.shape[2]))
        shift, scale = self.predicate(own).chunk(2, dim=-1)
        distances = torch.arange(words.shape[1], device=words.device) - predicates[:, None]
        states = words * (1 + scale) + shift
        states = states + self.distance(distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE)
        for norm, lstm in zip(self.norms, self.lstms, strict=False):
            given = self.dropout(norm(states))
            states = states + 2 * lstm(given if mask is None else given * mask[..., None])[0]
        return self.out(self.dropout(self.norms[-1](states)))


class Network(nn.Module):  # type: ignore[misc]
    """A frozen transformer with low-rank adapters, and the heads. `sizes` counts each head's labels."""

    def __init__(self, pretrained: Pretrained, options: Joint, sizes: Mapping[str, int]) -> None:
        super().__init__()
        if not (stack := pretrained.layers):
            raise SrlfwError(f"the encoder {str(options.pretrained)!r} has no stack of layers to adapt")
        if options.depth and options.depth < len(stack):
            del stack[options.depth :]
            pretrained.model.config.num_hidden_layers = options.depth
        inside = set(stack.modules())
        linear = [
            name for name, m in pretrained.model.named_modules() if m in inside and type(m) is nn.Linear
        ]
        adapters = LoraConfig(r=options.rank, lora_alpha=2 * options.rank, target_modules=linear)
        self.pieces = PieceEncoder(get_peft_model(pretrained.model, adapters), options, sizes.get(WORDS, 0))
        self.words = WordHeads(options, sizes)
        self.roles = RoleHead(options, sizes.get(ARGUMENTS, 1))

    def trained(self) -> dict[str, Tensor]:
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    def state(self) -> State:
        """What was trained, in half precision."""
        return {name: w.detach().cpu().numpy().astype(np.float16) for name, w in self.trained().items()}

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def restore(self, state: State) -> None:
        """A head may have gained labels, whose rows come last and keep their new weights."""
        for name, weights in self.trained().items():
            stored = torch.from_numpy(state[name].astype(np.float32))
            if stored.shape[1:] != weights.shape[1:] or len(stored) > len(weights):
                raise SrlfwError("the model was trained with another `width`, `rank` or encoder")
            weights[: len(stored)] = stored
