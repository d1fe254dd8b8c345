"""What `label` keeps of its input, what it replaces, and what it must refuse."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from srlfw.errors import SrlfwError
from srlfw.pipeline.recipe import Recipe
from srlfw.sentences.annotations import Proposition
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context
from srlfw.text.characters import is_mark, pieces_of

Input: TypeAlias = Sentence | str | Sequence[str]
"""A sentence, raw text, or the words of one sentence."""

KEPT: set[str] = {"words", "pos", "predicates"}
MAX_FOREIGN_TAGS = 1 / 3  # of a sentence's tags; a real tag set has a few that training never saw
EXAMINED_ITEMS = 50
MIN_TEXT_PIECES = 2.25  # on average; Chinese words have under two characters, and English ones are one piece

_HOW_TO_GIVE: dict[str, str] = {
    "pos": 'as "pos"',
    "predicates": 'as "props": [{"predicate": 1}]',
}
_TEXT_RECIPES = "For a model that needs only text, train one with `srlfw run zh_text` or `srlfw run en_text`."


def sentence_of(
    words: Sequence[str], pos: Sequence[str] | None = None, predicates: Iterable[int] | None = None
) -> Sentence:
    for word in words:
        if word.count(" ") > 3 or (word.endswith(tuple("。！？")) and word[0].isalnum()):
            raise _no_word(word)
    props = None if predicates is None else list(map(Proposition, predicates))
    return Sentence(list(words), None if pos is None else list(pos), props=props).check()


def refuse_texts(items: Sequence[str], label: Callable[[Iterable[Input]], Iterator[Sentence]]) -> None:
    """Refuse a list whose items the model, by `label`, finds to be texts and not words.

    Another standard of segmentation joins a few words. Texts have several each, or one of them has a verb.
    """
    items = items[:EXAMINED_ITEMS]
    if sum(len(pieces_of(item)) for item in items) < MIN_TEXT_PIECES * len(items) or not items:
        return
    found = list(label(items))
    several = [sentence for sentence in found if len(sentence.words) > 1]
    if len(several) >= max(2, len(items)) or (
        sum(len(sentence.words) for sentence in found) >= 2 * len(items) and any(s.props for s in several)
    ):
        raise _no_word(max(items, key=len))


def _no_word(item: str) -> SrlfwError:
    return SrlfwError(
        f"a list is the words of one sentence, and {item[:40]!r} is no word; for a list of texts, call "
        "model.label(texts), and to insist that these are words, model.label([srlfw.Sentence(words)])"
    )


def raw_sentence(text: str, input_line: int | None = None) -> Sentence:
    """A byte order mark that `open` let through counts as a space, so that offsets still hold."""
    return Sentence(text=f" {text[1:]}" if text.startswith("\ufeff") else text, input_line=input_line)


def as_sentences(inputs: Iterable[Input]) -> Iterator[Sentence]:
    """Texts and lists of words are numbered like the lines of a file, and blank ones skipped like them."""
    if isinstance(inputs, str | Sentence):
        raise SrlfwError("a stream of inputs is wanted: call model(text) on one string, or put it in a list")
    if isinstance(inputs, bytes) or not isinstance(inputs, Iterable):
        raise SrlfwError(f"the input is {inputs!r:.40}, which is neither text nor a stream of inputs")
    return _numbered(inputs)


def _numbered(inputs: Iterable[Input]) -> Iterator[Sentence]:
    for number, given in enumerate(inputs, 1):
        if isinstance(given, Sentence):
            yield given
        elif isinstance(given, str):
            if given.strip():
                yield raw_sentence(given, number)
        elif isinstance(given, list | tuple) and all(isinstance(word, str) for word in given):
            yield replace(sentence_of(given), input_line=number)
        else:
            raise SrlfwError(f"input {number} is {given!r:.40}, not a Sentence, a string or a list of words")


class InputPolicy:
    """Decides which layers of the input a model uses, and which it predicts anew."""

    def __init__(
        self,
        recipe: Recipe,
        context: Context,
        tags: Sequence[str],
        keep: Collection[str],
        replace: Collection[str],
    ) -> None:
        self._predicted: set[str] = set()
        required: set[str] = set()
        for stage in recipe.stages.values():
            required |= stage.inputs - self._predicted
            self._predicted |= stage.outputs - required
        self._predicted.difference_update(recipe.stand_ins)
        self._layers, language = context.layers, context.language
        self._layers.in_order([*keep, *replace])
        if impossible := set(replace) - self._predicted:
            raise SrlfwError(f"this model cannot replace {min(impossible)}, since it does not predict it")
        kept = KEPT | {"tree"} if "heads" in self._predicted else KEPT
        # Beside predicted arguments, the input's senses would pass for predictions.
        stale = {"senses"} - required if "arguments" in self._predicted else set()
        replaced = (self._predicted | stale) - kept - set(keep) | set(replace)
        self._replaced, dropped = tuple(replaced), self._layers.with_dependents(replaced)
        for layer in set(keep).difference(replaced).intersection(dropped):
            base = min(replaced.intersection(self._layers.with_bases([layer])))
            raise SrlfwError(f"{layer} rests on {base}, which is predicted anew; keep both, or neither")
        self._dependents = [layer for layer in self._layers.added if layer.name in dropped]
        self._required = self._layers.in_order(required)
        self._read = self._layers.in_order({*required, *keep})
        self._reads_tags = any(
            "pos" in stage.inputs or {"pos"} < stage.outputs for stage in recipe.stages.values()
        )
        self._language = language
        self._tags = tags
        self._known_tags = {*tags, language.mark_tag} if "words" in self._predicted else set(tags)
        self._tags_by_letters = {tag.casefold(): tag for tag in reversed(tags)}

    def accepted(
        self, sentences: Iterable[Sentence], on_error: Callable[[Sentence, SrlfwError], None] | None
    ) -> Iterator[Sentence]:
        """Each sentence, prepared. One that the model cannot take goes to `on_error`, if there is one."""
        for sentence in sentences:
            try:
                yield self.prepare(sentence)
            except SrlfwError as error:
                if on_error is None:
                    raise
                on_error(sentence, error)

    def prepare(self, sentence: Sentence) -> Sentence:
        """A copy that lacks just what the model is to predict."""
        prepared = sentence.without(self._replaced)
        for dependent in self._dependents:
            if dependent.fits(sentence):  # otherwise the key is the user's own
                dependent.set(prepared, None)
        if prepared.provisional_words and not (prepared.props and "words" in self._predicted):
            prepared = prepared.without(["words"])
        self._layers.check(prepared, self._read)
        for layer in self._required:
            if not prepared.has(layer):
                raise SrlfwError(f"{sentence.where}: {self._lacking(layer)}")
        if not prepared.words and "words" in self._predicted:
            return prepared.without(["words"])  # an empty layer of no words says nothing of the text
        if prepared.pos and self._reads_tags and not self._known_tags.issuperset(prepared.pos):
            prepared.pos = self._own_tags(prepared.pos, prepared.words, sentence.where)
        return prepared

    def _lacking(self, layer: str) -> str:
        if layer == "words":
            return (
                f"this is raw text, and this model must be given {', '.join(self._required)}. "
                f"{_TEXT_RECIPES} If the input is not raw text, name its --format."
            )
        advice = (
            f"Give it {_HOW_TO_GIVE[layer]}. {_TEXT_RECIPES}" if layer in KEPT else "Give it in the input."
        )
        return f"the sentence has no {layer}, and this model cannot predict it. {advice}"

    def _own_tags(self, tags: list[str], words: list[str], where: str) -> list[str] | None:
        """The tags as the model spells them, or None if they are another tag set's and can be replaced."""
        # Marks do not count, since a corpus of clauses has no tags for them.
        counted = [tag for tag, word in zip(tags, words, strict=True) if not is_mark(word)]
        foreign = [tag for tag in counted if tag not in self._known_tags and not self._language.has_tag(tag)]
        if foreign and all(tag.casefold() in self._tags_by_letters for tag in tags):
            return [self._tags_by_letters[tag.casefold()] for tag in tags]
        if len(foreign) <= MAX_FOREIGN_TAGS * len(counted):
            return tags
        if "pos" in self._predicted:
            return None
        raise SrlfwError(
            f"{where}: the tags {', '.join(map(repr, list(dict.fromkeys(foreign))[:5]))} are of another "
            f"tag set. This model knows {self._language.name} tags, such as {', '.join(self._tags[:5])}. "
            "Tag the words with those, or use a model that predicts its own tags."
        )
