"""Training the adapters and the heads together, on batches of sentences of about one length."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from srlfw import Context, Registry, Sentence, SrlfwError, State
from srlfw.arrays import Bools, Ints, offsets_of
from srlfw_neural.joint.checkpoints import Checkpoint
from srlfw_neural.joint.heads import (
    ARGUMENTS,
    PREDICATES,
    SENSES,
    TAGS,
    WORDS,
    Head,
    as_text,
    edges,
    tokens_of,
)
from srlfw_neural.joint.network import Network
from srlfw_neural.joint.reading import Reader, Reading
from srlfw_neural.joint.stage import Joint
from srlfw_neural.pretrained import device_for, has_bfloat16, load_pretrained, mixed_precision, seeded
from srlfw_neural.sources import checksum, fetched, revision_of

WARM_UP = 0.05  # of all the updates
LOSS_WEIGHTS = {WORDS: 0.5, TAGS: 0.5, PREDICATES: 0.5, SENSES: 0.5, ARGUMENTS: 1.0}
CONTINUED_RATE = 0.15  # of the usual step sizes, so that a few corrections do not undo the rest
UNKNOWN = -1


class Example(NamedTuple):
    """One sentence. `answers` has the layers that it is annotated with."""

    reading: Reading
    first: Ints  # each word's first piece
    last: Ints
    predicates: list[int]
    answers: dict[str, Ints]

    @property
    def size(self) -> int:
        return sum(map(len, self.reading.windows))


def train(options: Joint, registry: Registry, gold: Sequence[Sentence], context: Context) -> State:
    device, earlier = device_for(options.gpu), context.earlier
    base = checksum(folder := fetched(options.pretrained, earlier["revision"] if earlier else None))
    if earlier and earlier["checksum"] != base:
        raise SrlfwError(
            f"{context.name}: the model was trained on another encoder than {options.pretrained}"
        )
    heads: dict[str, Head] = {}
    answers: dict[str, dict[int, Ints]] = {}
    for layer in options.heads:
        own = replace(context, earlier=earlier and earlier["heads"].get(layer))
        heads[layer], answers[layer] = Head.learned(layer, gold, registry, own)
    with seeded(context.seed, context.jobs):
        pretrained = load_pretrained(folder, attn_implementation="eager")  # the fastest backward on a CPU
        examples = list(_examples(gold, heads, answers, Reader(pretrained.windows), context))
        if has_bfloat16(device):
            pretrained.model.bfloat16()
        network = Network(pretrained, options, {layer: len(head.labels) for layer, head in heads.items()})
        if earlier:
            network.restore(earlier["weights"])
        with Checkpoint.of(options.table(), context.seed, base, examples, earlier) as checkpoint:
            _optimize(network.to(device), examples, options, checkpoint, context)
    return {
        "checksum": base,
        "revision": revision_of(folder),
        "heads": {layer: head.state for layer, head in heads.items()},
        "weights": network.state(),
    }


def _examples(
    gold: Sequence[Sentence],
    heads: dict[str, Head],
    answers: dict[str, dict[int, Ints]],
    read: Reader,
    context: Context,
) -> Iterator[Example]:
    batch = context.batch(gold)
    if WORDS in heads:
        batch = heads[WORDS].strategy.units(context.batch(list(map(as_text, gold)))).batch
    for place, (sentence, tokens) in enumerate(zip(gold, tokens_of(batch), strict=True)):
        if tokens:
            reading, (first, last) = read(tokens), edges(sentence.words, tokens if WORDS in heads else None)
            yield Example(
                reading,
                reading.first[first],
                reading.last[last],
                [prop.predicate for prop in sentence.props or ()],
                {layer: own[place] for layer, own in answers.items() if place in own},
            )


def _batches(examples: Sequence[Example], limit: int, random: np.random.Generator) -> list[list[Example]]:
    """One pass over the examples. A little noise in their lengths gives other batches each time."""
    sizes = np.array([example.size for example in examples])
    limit = min(limit, sizes.sum() // 10)  # a small corpus still gets some updates
    batches: list[list[Example]] = [[]]
    for place in (sizes + 3 * random.random(len(sizes))).argsort():
        if batches[-1] and (len(batches[-1]) + 1) * sizes[place] > limit:
            batches.append([])
        batches[-1].append(examples[place])
    return [batches[number] for number in random.permutation(len(batches))]


def _optimize(
    network: Network, examples: Sequence[Example], options: Joint, checkpoint: Checkpoint, context: Context
) -> None:
    random, trained = np.random.default_rng(context.seed), network.trained()
    epochs = [_batches(examples, options.batch_pieces, random) for _ in range(options.epochs)]
    plan, ends = [batch for epoch in epochs for batch in epoch], offsets_of(np.array([*map(len, epochs)]))
    adapters = set(network.pieces.transformer.parameters())
    groups = [[w for w in trained.values() if (w in adapters) == side] for side in (True, False)]
    optimizer = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98), fused=True)
    scale = CONTINUED_RATE if context.earlier else 1
    network.train()
    network.pieces.transformer.eval()  # its dropout takes a fifth of the time, and adapters do without
    for module in network.modules():
        module.cast_input_dtype_enabled = False  # or peft copies each adapter's input to 32 bits

    if start := checkpoint.restore(trained, optimizer):
        context.note(f"going on from a checkpoint, with {start / len(plan):.0%} of training done")
    began = time.monotonic()
    for step in context.reporter.track(range(start, len(plan)), f"Training {context.name}"):
        done = (step + 1) / (len(plan) + 1)
        for group, rate in zip(
            optimizer.param_groups, (options.tuning_rate, options.learn_rate), strict=True
        ):
            group["lr"] = scale * rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        torch.manual_seed(context.seed * len(plan) + step)  # so that a kill changes nothing
        loss(network, plan[step], options.width).div(options.batch_pieces).backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        checkpoint.save_if_due(step + 1, trained, optimizer)
        if step + 1 in ends:
            minutes = (time.monotonic() - began) / (step + 1 - start) * (len(plan) - step - 1) / 60
            if minutes >= 1:
                epoch = ends.searchsorted(step + 1)
                context.note(f"epoch {epoch} of {options.epochs} is done, with {minutes:.0f} minutes left")


def loss(network: Network, batch: Sequence[Example], width: int) -> Tensor:
    """The cross-entropy of every answer that the batch has."""
    device = next(network.parameters()).device

    def joined(arrays: Sequence[Ints]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(device)

    def padded(rows: Sequence[Ints | Bools], value: int = 0) -> Tensor:
        tensors = [torch.from_numpy(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(device)

    def answers(layer: str, shapes: Sequence[tuple[int, ...]]) -> list[Ints]:
        return [e.answers.get(layer, np.full(shape, UNKNOWN)) for e, shape in zip(batch, shapes, strict=True)]

    windows = [window for e in batch for window in e.reading.windows]
    piece_starts = offsets_of(np.array([sum(own.sum() for own in e.reading.is_read) for e in batch]))
    word_starts = offsets_of(lengths := np.array([len(e.first) for e in batch]))
    rows = np.array([row for row, e in enumerate(batch) for _ in e.predicates], np.int64)
    predicates = np.array([word for e in batch for word in e.predicates], np.int64)
    first, last, tokens = (
        joined([own + start for own, start in zip(places, piece_starts, strict=False)])
        for places in zip(*((e.first, e.last, e.reading.first) for e in batch), strict=True)
    )
    with mixed_precision(device):
        pieces = network.pieces(padded(windows), padded([np.ones_like(window) for window in windows]))
        pieces = pieces[padded([own for e in batch for own in e.reading.is_read])]
        vectors, tags, is_predicate, senses = network.words(
            pieces[first, :width] + pieces[last, width : 2 * width]
        )
        judged = {
            WORDS: (
                pieces[tokens, 2 * width :],
                joined(answers(WORDS, [e.reading.first.shape for e in batch])),
            ),
            TAGS: (tags, joined(answers(TAGS, [e.first.shape for e in batch]))),
            PREDICATES: (is_predicate, joined(answers(PREDICATES, [e.first.shape for e in batch]))),
        }
        if len(predicates):
            wanted = answers(SENSES, [(len(e.predicates), 1) for e in batch])
            judged[SENSES] = senses[word_starts[rows] + predicates], joined(wanted).ravel()
            words = padded([np.arange(word_starts[row], word_starts[row + 1]) for row in rows], -1)
            roles = network.roles(vectors[words], joined([predicates]), words >= 0)
            wanted = answers(ARGUMENTS, [(len(e.predicates), n) for e, n in zip(batch, lengths, strict=True)])
            judged[ARGUMENTS] = roles[words >= 0], joined([own.ravel() for own in wanted])
    total = vectors.sum() * 0
    for layer, (scores, right) in judged.items():
        if (right != UNKNOWN).any():
            total = total + LOSS_WEIGHTS[layer] * torch.nn.functional.cross_entropy(
                scores.float(), right, ignore_index=UNKNOWN, reduction="sum"
            )
    return total
