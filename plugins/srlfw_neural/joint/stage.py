"""The joint stage's options."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from srlfw import Context, Predictor, Registry, Sentence, Stage, State
from srlfw.plugins import Provenance
from srlfw_neural.sources import Source, provenance

HeadName = Literal["words", "pos", "predicates", "senses", "arguments"]


class Joint(Stage):
    """Words, tags, predicates, senses and arguments from one pass of a pretrained encoder."""

    name = "joint"
    extra = "encoder"
    stores: ClassVar = {"pretrained": "path"}  # to train further, or to label with no bundled encoder
    slowness = 40
    # Training itself checks that `pretrained` has the same weights, wherever they now are.
    tunable = (
        "pretrained", "dropout", "epochs", "batch_pieces", "learn_rate", "tuning_rate", "gpu", "bundle",
    )  # fmt: skip

    pretrained: Source = Field(description="The encoder's Hugging Face name, or its folder")
    heads: list[HeadName] = Field(
        ["words", "pos", "predicates", "senses", "arguments"], min_length=1, description="The layers to give"
    )
    depth: int | None = Field(None, ge=1, description="How many of the encoder's lower layers to keep")
    rank: int = Field(16, ge=1, le=512, description="The rank of the adapters that tune the encoder")
    width: int = Field(256, ge=2, le=4096, multiple_of=2, description="The size of a word's vector")
    dropout: float = Field(0.2, ge=0, lt=1, description="The share of the heads' activations that is dropped")
    epochs: int = Field(10, ge=1, description="Passes over the data")
    batch_pieces: int = Field(500, ge=1, description="About how many of the encoder's pieces make an update")
    learn_rate: float = Field(2e-3, gt=0, description="The heads' largest step size")
    tuning_rate: float = Field(5e-4, gt=0, description="The adapters' largest step size")
    gpu: bool | None = Field(None, description="Train on a GPU: by default, if PyTorch finds one")
    bundle: bool = Field(
        True, description="Put the encoder into the model. Otherwise the model's first use downloads it"
    )

    _registry: Registry = PrivateAttr()

    @model_validator(mode="after")
    def _keep_registry(self, info: ValidationInfo) -> Self:
        if info.context:
            self._registry = info.context.registry
        return self

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        from srlfw_neural.pretrained import write_random_encoder

        write_random_encoder(folder, "".join(map(chr, range(0x4E00, 0xA000))), window=64, width=32)
        quick = {"width": 64, "epochs": 10, "batch_pieces": 200, "learn_rate": 0.01, "dropout": 0}
        return [{"pretrained": str(folder)} | quick]

    @property
    def gives(self) -> list[HeadName]:  # type: ignore[override]
        return self.heads

    @property
    def needs(self) -> set[str]:  # type: ignore[override]
        on_predicates = {"senses", "arguments"}.intersection(self.heads)
        return ({"words", "predicates"} if on_predicates else {"words"}).difference(self.heads)

    @property
    def learns_from(self) -> frozenset[str]:
        """Each head learns from the sentences that have its layer."""
        return frozenset({"words"})

    def without(self, layers: Collection[str]) -> Self | None:
        heads = [head for head in self.heads if head not in layers]
        return self.model_copy(update={"heads": heads}) if heads else None

    def cannot_continue(self) -> None:
        return None

    def sources(self, language: str) -> list[Provenance]:
        return [provenance(self.pretrained)]

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        from srlfw_neural.joint.export import exported
        from srlfw_neural.joint.training import train

        state = train(self, self._registry, gold, context)
        return state | {"graphs": exported(self, state, context.reporter)} if self.bundle else state

    def load(self, state: State, context: Context) -> Predictor:
        from srlfw_neural.joint.first_use import built_once
        from srlfw_neural.joint.labeling import Labeler

        return Labeler(
            self._registry, state, state.get("graphs") or built_once(self, state, context.reporter)
        )
