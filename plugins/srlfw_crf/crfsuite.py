"""Handing examples to CRFsuite, and taking its weights back as arrays."""

import ctypes
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import numpy as np
import pycrfsuite

from srlfw import Examples, Ints, LearnerContext, Reporter, SrlfwError, State
from srlfw.kernels import LinearWeights, Vocabulary
from srlfw_crf.options import CrfOptions

BIAS = "-1"  # a feature that every unit has
DEFAULT_C2 = 0.3
_WEIGHT = r"\(([01])\) (-?\d+) --> (\d+): (\S+)"  # a line of the dump: 0 is a feature's, and 1 a transition's

_c_random = Lock()  # CRFsuite shuffles with the C library's one generator


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    reporter: Reporter
    task: object

    def message(self, message: str) -> None:
        if message.startswith(("***** Iteration", "***** Epoch")):
            self.reporter.advance(self.task)


def fit(crf: CrfOptions, examples: Examples, answers: Ints, context: LearnerContext) -> State:
    vocabulary = Vocabulary.of(examples.features, crf.min_count)
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.crfsuite")
        train(crf, examples, answers, vocabulary, path, context)
        return read_weights(path, vocabulary, len(examples.labels), answers)


def sequences(
    examples: Examples, vocabulary: Vocabulary
) -> Iterator[tuple[slice, list[list[str] | dict[str, float]]]]:
    """Each sequence's units, as CRFsuite takes them: a feature is named by its number."""
    features = vocabulary.filter(examples.features)
    names = np.array([str(number) for number in range(len(vocabulary))], object)[
        vocabulary.numbers(features.hashes)
    ]
    plain = bool((features.values == 1).all())

    def item(start: int, end: int) -> list[str] | dict[str, float]:
        if plain:
            return [BIAS, *names[start:end]]
        weights = {BIAS: 1.0}
        for name, value in zip(names[start:end], features.values[start:end].tolist(), strict=True):
            weights[name] = weights.get(name, 0) + value
        return weights

    offsets = examples.offsets.tolist() if examples.structure == "chain" else range(len(features) + 1)
    for first, after in pairwise(offsets):
        if first < after:
            yield (
                slice(first, after),
                [item(*edges) for edges in pairwise(features.offsets[first : after + 1].tolist())],
            )


def train(
    crf: CrfOptions,
    examples: Examples,
    answers: Ints,
    vocabulary: Vocabulary,
    path: Path,
    context: LearnerContext,
) -> None:
    epochs = crf.epochs or (100 if crf.algorithm == "lbfgs" else 10)
    parameters: dict[str, float] = {"max_iterations": epochs, "feature.possible_transitions": True}
    if crf.algorithm in ("lbfgs", "l2sgd"):
        parameters["c2"] = DEFAULT_C2 if crf.c2 is None else crf.c2
    if crf.c1:
        parameters["c1"] = crf.c1
    trainer = _Trainer(crf.algorithm, parameters)
    for units, items in sequences(examples, vocabulary):
        trainer.append(items, list(map(str, answers[units].tolist())))
    trainer.reporter, trainer.task = context.reporter, context.reporter.start(context.description, epochs)
    try:
        with _c_random, _utf8_paths():
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(context.seed)
            trainer.train(str(path))
    finally:
        context.reporter.finish(trainer.task)


@contextmanager
def _utf8_paths() -> Iterator[None]:
    """CRFsuite gives `fopen` a path in UTF-8, which Windows takes for its own code page unless it is told."""
    if os.name != "nt":
        yield
        return
    before = locale.setlocale(locale.LC_CTYPE)
    locale.setlocale(locale.LC_CTYPE, ".UTF-8")
    try:
        yield
    finally:
        locale.setlocale(locale.LC_CTYPE, before)


def read_weights(path: Path, vocabulary: Vocabulary, labels: int, answers: Ints) -> State:
    # CRFsuite says nothing when it cannot write, and crashes on reading a cut file. Its header has its size.
    with path.open("ab+") as file:
        size = file.tell()
        file.seek(4)
        if not size or int.from_bytes(file.read(4), "little") != size:
            raise SrlfwError(f"CRFsuite could not write its model in {path.parent}; is that disk full?")
    tagger, content = pycrfsuite.Tagger(), path.read_bytes()  # which must outlive the tagger's use
    with tagger.open_inmemory(content):
        tagger.dump(str(dump := path.with_suffix(".txt")))  # `info` parses this five times as slowly
    lines = np.fromregex(dump, _WEIGHT, [("kind", "i8"), ("source", "i8"), ("label", "i8"), ("weight", "f4")])
    steps, states = lines[lines["kind"] == 1], lines[lines["kind"] == 0]
    transitions, bias = np.zeros((labels, labels), np.float32), np.zeros(labels, np.float32)
    transitions[steps["source"], steps["label"]] = steps["weight"]
    own, states = states[states["source"] == int(BIAS)], states[states["source"] != int(BIAS)]
    bias[own["label"]] = own["weight"]
    hashes = vocabulary.hashes[states["source"]]
    return {
        "weights": LinearWeights.pack(hashes, states["label"], states["weight"], bias, seen=answers),
        "transitions": transitions,
    }
