"""The parser as a stage. Its compiled parts load only when it is trained or used."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from srlfw import Context, Predictor, Sentence, Stage, State
from srlfw_pcfg.options import ParserOptions


class Pcfg(ParserOptions, Stage):
    """A PCFG with latent annotations, trained by splitting and merging, and parsed from coarse to fine."""

    name = "pcfg"
    slowness = 8
    gives = ("pos", "tree")

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        return [{"cycles": 1, "iterations": 4}]

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        from srlfw_pcfg.training import fit

        return fit(self, gold, context)

    def load(self, state: State, context: Context) -> Predictor:
        from srlfw_pcfg.parsing import Parser

        return Parser(self, state, context.language)
