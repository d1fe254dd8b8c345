"""The neural learner's options."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field

from srlfw import Examples, Ints, Learner, LearnerContext, Scorer, State

HIDDEN, FEW_UNITS = 96, 15_000


class Thinc(Learner):
    """Embeddings of the templates' columns, a bidirectional LSTM over the sequence, and a CRF on top."""

    name = "thinc"
    slowness = 4

    embedding: int = Field(16, ge=1, le=1024, description="The size of each column's vector")
    hidden: int | None = Field(
        None,
        ge=1,
        le=4096,
        description=f"The LSTM's size in each direction. Unless it is given, it is {HIDDEN}; with fewer than "
        f"{FEW_UNITS:,} training units it is half that, and `learn_rate` is doubled",
    )
    depth: int = Field(2, ge=0, le=16, description="The number of LSTM layers")
    dropout: float = Field(0.25, ge=0, lt=1, description="The share of features and activations dropped")
    margin: float = Field(2, ge=0, description="The lead that training asks of each unit's right label")
    learn_rate: float = Field(0.002, gt=0, description="Adam's step size at the start")
    batch_units: int = Field(500, ge=1, description="About how many units make one update")
    epochs: int = Field(15, ge=1, description="The most passes over the data")
    patience: int = Field(4, ge=1, description="Stop after this many passes that do worse on held-out data")
    held_out: float = Field(0.03, ge=0, lt=1, description="The share of train that decides when to stop")
    min_count: int = Field(3, ge=1, description="Features seen fewer times get no vector")
    gpu: bool = Field(False, description="Use a GPU, which CuPy must find")

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        return [{"hidden": 8, "epochs": 3, "learn_rate": 0.02}]

    def sized_for(self, units: int) -> Self:
        """With few units, a narrower network that takes larger steps is as accurate, in half the time."""
        if self.hidden:
            return self
        shrink = 2 if units < FEW_UNITS else 1
        return self.model_copy(update={"hidden": HIDDEN // shrink, "learn_rate": self.learn_rate * shrink})

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        from srlfw_neural.bilstm.training import fit

        return fit(self.sized_for(len(answers)), examples, answers, context)

    def load(self, state: State) -> Scorer:
        from srlfw_neural.bilstm.network import Network

        return Network.restored(self, state).scores
