"""Setting some training sentences aside, to see how a model does on ones that it never saw."""

from collections.abc import Sequence
from itertools import compress

from pydantic import Field

from srlfw.plugins.component import Options
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import HELD_OUT_RUNS, held_out

MIN_SENTENCES = 2 * HELD_OUT_RUNS


class HeldOut(Options):
    """An option that says how many training sentences to hold out."""

    share: float = Field(0.05, ge=0, le=0.5, description="The share of training sentences to hold out")
    refit: bool = Field(False, description="Then train again on all of them, which doubles the time")

    def split(self, sentences: Sequence[Sentence], *parallel: Sequence[Sentence]) -> list[list[Sentence]]:
        """The `sentences` to train on and those held out, then the same two parts of each `parallel` list.

        None are held out if there would be too few to learn from.
        """
        enough = len(sentences) * self.share >= MIN_SENTENCES
        held = held_out(sentences, self.share) if enough else [False] * len(sentences)
        kept = [not is_held for is_held in held]
        return [list(compress(own, side)) for own in (sentences, *parallel) for side in (kept, held)]
