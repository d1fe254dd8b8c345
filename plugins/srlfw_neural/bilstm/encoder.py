"""The options of the learner that reads the words through a pretrained encoder."""

from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from srlfw import Examples, Ints, LearnerContext, Scorer, SrlfwError, State
from srlfw.plugins import Provenance
from srlfw_neural.bilstm.learner import HIDDEN, Thinc
from srlfw_neural.sources import Source, provenance

OTHER_LANGUAGES = "other"
BY_LANGUAGE: dict[str, Source] = {
    "zh": "google-bert/bert-base-chinese",
    "en": "FacebookAI/roberta-base",
    OTHER_LANGUAGES: "FacebookAI/xlm-roberta-base",
}


class Encoder(Thinc):
    """The thinc learner, with each unit's and its predicate's vectors from a pretrained transformer."""

    name = "encoder"
    slowness = 40
    extra = "encoder"
    stores: ClassVar = {"pretrained": "name"}

    pretrained: Source | dict[str, Source] = Field(
        BY_LANGUAGE,
        description="A Hugging Face name or a folder, or a table of them by the start of the language's name",
    )
    hidden: int = Field(HIDDEN, ge=1, le=4096, description="The LSTM's size in each direction")
    tuned_layers: int = Field(6, ge=0, description="How many of its top layers are fine-tuned; 0 is frozen")
    tuning_rate: float = Field(6e-5, gt=0, description="Their largest step size")
    epochs: int = Field(5, ge=1, description="The most passes over the data")
    gpu: bool = Field(False, description="Use a GPU, which PyTorch must find")

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        from srlfw_neural.pretrained import write_random_encoder

        write_random_encoder(folder)
        (usual,) = super().check_options(folder)
        return [usual | {"pretrained": str(folder), "tuned_layers": layers} for layers in (0, 1)]

    def source(self, language: str) -> str | Path:
        if not isinstance(self.pretrained, dict):
            return self.pretrained
        fitting = [name for start, name in self.pretrained.items() if language.startswith(start)]
        if not fitting and OTHER_LANGUAGES not in self.pretrained:
            raise SrlfwError(f"`pretrained` names no encoder for the language {language}")
        return fitting[0] if fitting else self.pretrained[OTHER_LANGUAGES]

    def sources(self, language: str) -> list[Provenance]:
        return [provenance(self.source(language))]

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        from srlfw_neural.bilstm.training import fit
        from srlfw_neural.bilstm.word_vectors import Transformer
        from srlfw_neural.pretrained import seeded

        with seeded(context.seed, context.jobs):
            reader = Transformer.fetched(self, self.source(examples.units.batch.language.name))
            return fit(self, examples, answers, context, reader)

    def load(self, state: State) -> Scorer:
        from srlfw_neural.bilstm.network import Network
        from srlfw_neural.bilstm.word_vectors import Transformer

        return Network.restored(self, state, Transformer.restored(self, state["reader"])).scores
