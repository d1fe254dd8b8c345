"""Labeling by ONNX Runtime, without PyTorch."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

import numpy as np
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from srlfw import Batch, Predictor, Registry, Sentence, SrlfwError, State
from srlfw.arrays import Floats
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
from srlfw_neural.joint.reading import Reader
from srlfw_neural.windows import Windows

PREDICATES_AT_ONCE = 32  # which bounds the memory that a very long sentence takes


class Labeler(Predictor):
    """Each sentence goes through the graphs alone, since 8-bit activations are scaled to all of an input."""

    def __init__(self, registry: Registry, state: State, graphs: State) -> None:
        self._heads = {layer: Head(layer, own, registry) for layer, own in state["heads"].items()}
        self._read = Reader(Windows(Tokenizer.from_str(graphs["tokenizer"].decode()), graphs["window"]))
        self._pieces, self._words, self._roles = (
            _session(graphs[key]) for key in ("pieces", "words", "roles")
        )
        self._width = self._words.get_inputs()[0].shape[1]

    def predict(self, batch: Batch) -> None:
        def within(sentences: Sequence[Sentence]) -> Batch:
            return Batch(sentences, batch.language, batch.frames, batch.wants_confidence, batch.layers)

        sentences, width = batch.sentences, self._width
        if cutter := self._heads.get(WORDS):
            characters = cutter.strategy.units(within(texts := list(map(as_text, sentences))))
        tokens = tokens_of(characters.batch if cutter else batch)
        firsts, lasts = zip(*map(self._encode, tokens), strict=True)
        if cutter and not all(sentence.has(WORDS) for sentence in sentences):
            cutter.annotate(characters, np.concatenate([own[:, 2 * width :] for own in firsts]))
            for sentence, text in zip(sentences, texts, strict=True):
                if not sentence.has(WORDS):
                    sentence.take_offsets(text.offsets or [])

        outputs = []
        for sentence, own, as_first, as_last in zip(sentences, tokens, firsts, lasts, strict=True):
            first, last = edges(sentence.words, own if cutter else None)
            sums = as_first[first, :width] + as_last[last, width : 2 * width]
            results = self._words.run(None, {"sums": sums})
            outputs.append(dict(zip((ARGUMENTS, TAGS, PREDICATES, SENSES), results, strict=True)))

        for layer in filter(self._heads.__contains__, (TAGS, PREDICATES, SENSES, ARGUMENTS)):
            if lacking := [
                (s, own[layer]) for s, own in zip(sentences, outputs, strict=True) if not s.has(layer)
            ]:
                head = self._heads[layer]
                units = head.strategy.units(within([sentence for sentence, _ in lacking]))
                head.annotate(units, np.concatenate([self._scores(layer, *pair) for pair in lacking]))

    def roles(self) -> Collection[str]:
        return head.strategy.roles(head.labels) if (head := self._heads.get(ARGUMENTS)) else ()

    def _encode(self, tokens: list[str]) -> tuple[Floats, Floats]:
        """The encoder's output at each token's first piece, and at its last."""
        reading = self._read(tokens)
        parts = [
            self._pieces.run(None, {"pieces": window[None]})[0][0, is_read]
            for window, is_read in zip(reading.windows, reading.is_read, strict=True)
        ]
        pieces = np.concatenate(parts)
        return pieces[reading.first], pieces[reading.last]

    def _scores(self, layer: str, sentence: Sentence, by_word: Floats) -> Floats:
        """A row for each of the head's units. The role head starts from the words' vectors."""
        if layer in (TAGS, PREDICATES):
            return by_word
        predicates = np.array([prop.predicate for prop in sentence.props or ()], np.int64)
        if layer == SENSES:
            return by_word[predicates]
        if not len(predicates):
            return np.zeros((0, len(self._heads[layer].labels)), np.float32)
        scores = [
            self._roles.run(None, {"words": by_word[None].repeat(len(some), axis=0), "predicates": some})[0]
            for some in np.split(predicates, range(PREDICATES_AT_ONCE, len(predicates), PREDICATES_AT_ONCE))
        ]
        return np.concatenate(scores).reshape(len(predicates) * len(by_word), -1)


def _session(graph: bytes) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # jobs share out whole batches
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it would keep a plan for every length of sentence
    # A graph can name files to take its weights from. No file lies below this path.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    try:
        return InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the errors of ONNX Runtime have no other base in common
        raise SrlfwError(f"the model's network cannot be loaded: {error}") from None
