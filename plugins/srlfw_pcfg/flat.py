"""What stands in for the parser where a corpus has no trees."""

from srlfw import Batch, Context, Predictor, State, Tree
from srlfw.stages import StandIn


class FlatTrees(StandIn):
    """Every word hangs from the root, so the tree's features say nothing."""

    name = "flat_trees"
    gives = "tree"

    def load(self, state: State, context: Context) -> Predictor:
        return _Flat()


class _Flat(Predictor):
    def predict(self, batch: Batch) -> None:
        for sentence in batch.sentences:
            if sentence.words:
                sentence.tree = Tree("ROOT", [*range(len(sentence.words))])
