"""What stands in for the parser where a corpus has no trees."""

from collections.abc import Sequence

from srlfw import Batch, Context, Layer, Predictor, Sentence, Stage, State, Tree


class FlatTrees(Stage):
    """Every word hangs from the root, so the tree's features say nothing."""

    name = "flat_trees"
    gives = "tree"
    is_stand_in = True

    @property
    def needs(self) -> set[Layer]:
        return {"words"}

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        return {}

    def load(self, state: State, context: Context) -> Predictor:
        return _Flat()


class _Flat(Predictor):
    def predict(self, batch: Batch) -> None:
        for sentence in batch.sentences:
            if sentence.words:
                sentence.tree = Tree("ROOT", [*range(len(sentence.words))])
