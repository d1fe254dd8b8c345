"""Maximizing the likelihood of the right labels, until held-out sequences get worse."""

import numpy as np

from srlfw import Examples, Ints, LearnerContext, SrlfwError, State
from srlfw.arrays import Floats, ranges, rows_of
from srlfw.kernels import Vocabulary, best_paths, chain_gradients, constrain, viable_labels
from srlfw.learning import FORBIDDEN
from srlfw.sentences import held_out
from srlfw_neural.bilstm.adam import adam
from srlfw_neural.bilstm.layers import Reader
from srlfw_neural.bilstm.learner import Thinc
from srlfw_neural.bilstm.network import Network, equal_length_blocks

MIN_UPDATES = 40  # in an epoch: a small corpus takes smaller batches
MIN_HELD_OUT = 100  # sequences: fewer would stop training by chance


def fit(
    options: Thinc, examples: Examples, answers: Ints, context: LearnerContext, reader: Reader | None = None
) -> State:
    random = np.random.default_rng(context.seed)
    vocabulary = Vocabulary.of(examples.features, options.min_count)
    network = Network(options, vocabulary, len(examples.features.names), len(examples.labels), random, reader)
    if options.gpu and not reader and network.ops.device_type != "gpu":
        raise SrlfwError("`gpu = true`, but CuPy finds no GPU; leave the option out to train on the CPU")
    trainer = _Trainer(options, network, examples, answers, random)
    best, fewest_errors, best_epoch = {}, np.inf, 0
    for epoch in context.reporter.track(range(options.epochs), context.description):
        with network.blas.limit(limits=1):
            trainer.run_epoch(epoch)
        # The recent average of the weights is better than the last, and steady enough to stop by.
        with network.model.use_params(trainer.optimizer.averages):
            errors = trainer.held_out_errors()
            if errors <= fewest_errors + np.sqrt(fewest_errors) / 2:  # within chance, the later pass wins
                best, fewest_errors, best_epoch = network.state(), min(errors, fewest_errors), epoch
        if epoch - best_epoch >= options.patience:
            break
    return best


class _Trainer:
    def __init__(
        self, options: Thinc, network: Network, examples: Examples, answers: Ints, random: np.random.Generator
    ) -> None:
        self.options, self.network, self.examples, self.answers = options, network, examples, answers
        self.random = random
        self.known = network.vocabulary.filter(examples.features)
        self.viable = viable_labels(examples)
        self.optimizer = adam(options.learn_rate, network.ops)
        sequences = np.arange(len(examples.offsets) - 1)
        units, held = examples.units, np.zeros(len(sequences), bool)
        if len(sequences) * options.held_out >= MIN_HELD_OUT / 2:
            firsts = units.sentence.take(examples.offsets[:-1], mode="clip")
            held = np.array(held_out(units.batch.sentences, options.held_out))[firsts]
        if held.sum() < MIN_HELD_OUT:
            held[:] = False
        self.held_out, self.taught = sequences[held], sequences[~held]
        self.batch_units = max(1, min(options.batch_units, len(answers) // MIN_UPDATES))

    def run_epoch(self, epoch: int) -> None:
        order, reader = self.random.permutation(self.taught), self.network.reader
        if reader:  # it reads a sentence once for all the sequences of a block
            units = self.examples.units
            order = order[np.diff(units.offsets)[order] > 0]
            ranks = self.random.permutation(len(units.batch.sentences))[units.sentence[units.offsets[order]]]
            order = order[ranks.argsort(kind="stable")]
        blocks = list(equal_length_blocks(self.examples.offsets, order, self.batch_units))
        for step, number in enumerate(self.random.permutation(len(blocks))):
            done = (epoch + step / len(blocks)) / self.options.epochs
            rate = min(1, 2 * (1 - done))
            self.optimizer.learn_rate = self.options.learn_rate * rate
            self._update(blocks[number])
            if reader:
                reader.update(done, rate)

    def _update(self, block: Ints) -> None:
        network, ops = self.network, self.network.ops
        given = network.input(self.known, self.examples.units, block)
        kept = self.random.random(len(given.values), np.float32) >= self.options.dropout
        values = given.values * kept / np.float32(1 - self.options.dropout)
        emissions, backward = network.model.begin_update(given._replace(values=values))

        units = block.T.ravel()  # a sequence at a time
        scores = ops.to_numpy(emissions).swapaxes(0, 1).reshape(len(units), -1)
        scores[np.arange(len(units)), self.answers[units]] -= self.options.margin
        offsets = np.arange(0, len(units) + 1, len(block))
        d_scores, d_transitions = chain_gradients(
            np.where(self.viable[units], scores, FORBIDDEN), self._transitions(), offsets, self.answers[units]
        )
        d_emissions = d_scores.reshape(*block.T.shape, -1).swapaxes(0, 1) / self.batch_units
        backward(ops.asarray(np.ascontiguousarray(d_emissions)))
        network.model.finish_update(self.optimizer)
        if self.examples.structure == "chain":
            gradient = ops.asarray(d_transitions / self.batch_units)
            updated, _ = self.optimizer((0, "transitions"), ops.asarray(network.transitions), gradient)
            network.transitions = ops.to_numpy(updated)

    def _transitions(self) -> Floats:
        return constrain(self.network.transitions, self.examples.grammar)

    def held_out_errors(self) -> int:
        """The held-out sequences that have a wrong label."""
        offsets = self.examples.offsets
        emissions = self.network.emissions(self.known, self.examples.units, self.held_out)
        held_offsets, units = ranges(offsets[self.held_out], offsets[self.held_out + 1])
        path = best_paths(
            np.where(self.viable[units], emissions[units], FORBIDDEN), self._transitions(), held_offsets
        )
        return len(np.unique(rows_of(held_offsets)[path != self.answers[units]]))
