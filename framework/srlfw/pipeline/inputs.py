"""What `label` keeps of its input, what it replaces, and what it must refuse."""

from collections.abc import Collection, Sequence

from srlfw.data.language import Language
from srlfw.data.sentence import LAYERS, Layer, Sentence
from srlfw.errors import SrlfwError, unknown
from srlfw.pipeline.recipe import Recipe

KEPT: set[Layer] = {"words", "pos", "predicates"}
MAX_FOREIGN_TAGS = 1 / 3  # of a sentence's tags; a real tag set has a few that training never saw

_HOW_TO_GIVE: dict[Layer, str] = {
    "words": 'as "words"',
    "pos": 'as "pos"',
    "predicates": 'as "props": [{"predicate": 1}]',
}


class InputPolicy:
    def __init__(
        self,
        recipe: Recipe,
        language: Language,
        tags: Sequence[str],
        keep: Collection[Layer],
        replace: Collection[Layer],
    ) -> None:
        self._predicted: set[Layer] = set()
        required: set[Layer] = set()
        for stage in recipe.stages.values():
            required |= stage.needs - self._predicted
            self._predicted |= {stage.gives, *stage.fills} - required
        for layer in (*keep, *replace):
            if layer not in LAYERS:
                raise unknown("layer", layer, LAYERS)
        if impossible := set(replace) - self._predicted:
            raise SrlfwError(f"this model cannot replace {min(impossible)}, since it does not predict it")
        kept = KEPT | {"tree"} if "heads" in self._predicted else KEPT
        self._replaced = (self._predicted - kept - set(keep)) | set(replace)
        self._required = [layer for layer in LAYERS if layer in required]
        self._reads_tags = any("pos" in stage.needs | stage.fills for stage in recipe.stages.values())
        self._language = language
        self._tags = tags
        self._known_tags = set(tags)
        self._tags_by_letters = {tag.casefold(): tag for tag in reversed(tags)}

    def prepare(self, sentence: Sentence) -> Sentence:
        """A copy that lacks just what the model is to predict."""
        prepared = sentence.without(self._replaced)
        for layer in self._required:
            if not prepared.has(layer):
                raise SrlfwError(
                    f"{sentence.where}: the sentence has no {layer}, and this model cannot predict it. "
                    f"Give it {_HOW_TO_GIVE.get(layer, 'in the input')}, or use a model that can."
                )
        if prepared.pos and self._reads_tags and not self._known_tags.issuperset(prepared.pos):
            prepared.pos = self._own_tags(prepared.pos, sentence.where)
        return prepared

    def _own_tags(self, tags: list[str], where: str) -> list[str] | None:
        """The tags as the model spells them, or None if they are another tag set's and can be replaced."""
        foreign = [tag for tag in tags if tag not in self._known_tags and not self._language.has_tag(tag)]
        if foreign and all(tag.casefold() in self._tags_by_letters for tag in tags):
            return [self._tags_by_letters[tag.casefold()] for tag in tags]
        if len(foreign) <= MAX_FOREIGN_TAGS * len(tags):
            return tags
        if "pos" in self._predicted:
            return None
        raise SrlfwError(
            f"{where}: the tags {', '.join(map(repr, list(dict.fromkeys(foreign))[:5]))} are of another "
            f"tag set. This model knows {self._language.name} tags, such as {', '.join(self._tags[:5])}. "
            "Tag the words with those, or use a model that predicts its own tags."
        )
