"""Compiled routines for learners. Importing them loads Numba, so do that inside `fit` and `load`."""

from srlfw.jit import in_place_kernel, kernel, subroutine
from srlfw.learning.chain import best_paths, constrain, viable_labels, viterbi
from srlfw.learning.decoding import decode
from srlfw.learning.linear import LinearWeights
from srlfw.learning.marginals import chain_gradients, chain_posterior
from srlfw.learning.semi_markov import best_segments
from srlfw.learning.vocabulary import Vocabulary

__all__ = [
    "LinearWeights",
    "Vocabulary",
    "best_paths",
    "best_segments",
    "chain_gradients",
    "chain_posterior",
    "constrain",
    "decode",
    "in_place_kernel",
    "kernel",
    "subroutine",
    "viable_labels",
    "viterbi",
]
