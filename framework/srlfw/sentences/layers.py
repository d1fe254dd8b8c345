"""The layers that every sentence can have, and the set of all that are registered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from srlfw.errors import RecordError, SrlfwError, unknown
from srlfw.sentences.annotations import PLACEHOLDER, Proposition
from srlfw.sentences.layer import OUTSIDE, Item, Layer, Places, SpanLayer, WordLayer, moved_spans, store
from srlfw.sentences.roles import PREDICATE_ROLE
from srlfw.sentences.tree import Tree, span_of

if TYPE_CHECKING:
    from srlfw.sentences.sentence import Sentence


class _Field(Layer):
    """A layer that is stored in the sentence's attribute of the same name."""

    @classmethod
    def get(cls, sentence: Sentence) -> Any:
        return getattr(sentence, cls.name)

    @classmethod
    def set(cls, sentence: Sentence, value: Any) -> None:
        setattr(sentence, cls.name, value)

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        return getattr(sentence, cls.name) is not None

    @classmethod
    def check(cls, sentence: Sentence) -> None:
        """Does nothing, since `Sentence.check` checks these layers as they are read."""


class _Part(Layer):
    """A layer that is stored inside the one that it rests on, and is written and moved with that."""

    @classmethod
    def get(cls, sentence: Sentence) -> None:
        return None


class Words(_Field, WordLayer):
    """The words. A sentence without them is raw text."""

    name = "words"
    rests_on = ()

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        return bool(sentence.words) or not sentence.text or sentence.text.isspace()

    @classmethod
    def set(cls, sentence: Sentence, value: list[str] | None) -> None:
        if value is None:
            sentence.text = sentence.raw_text()
        sentence.words, sentence.offsets, sentence.provisional_words = value or [], None, False

    @classmethod
    def fits(cls, sentence: Sentence) -> bool:
        return cls.has(sentence) and not sentence.provisional_words


class Tags(_Field, WordLayer):
    """Each word's part of speech."""

    name = "pos"


class Lemmas(WordLayer):
    """Each word's dictionary form."""

    name = "lemmas"
    optional = True


class Morphology(WordLayer):
    """Each word's morphological features, joined by bars: `Case=Dat|Number=Sing`."""

    name = "features"
    rests_on = ()  # raw text may have a key of the user's own by this name, which must outlive new words
    sparse = True

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        """The features of each word of `sentence`, which are `_` where it has none."""
        return cls.get(sentence) if cls.fits(sentence) else [PLACEHOLDER] * len(sentence.words)


class DependencyTree(NamedTuple):
    """The value of the layer `dependencies`.

    Attributes:
        heads: Each word's head, which is -1 for a root.
        relations: Each word's relation to its head, or None if those are unknown.
    """

    heads: list[int]
    relations: list[str] | None = None


class Dependencies(Layer):
    """A dependency tree, which JSONL has as `dependency_heads` and `relations`."""

    name = "dependencies"

    @classmethod
    def get(cls, sentence: Sentence) -> DependencyTree | None:
        heads = sentence.extra.get("dependency_heads")
        return None if heads is None else DependencyTree(heads, sentence.extra.get("relations"))

    @classmethod
    def set(cls, sentence: Sentence, value: DependencyTree | None) -> None:
        store(sentence, "dependency_heads", value and value.heads)
        store(sentence, "relations", value and value.relations)

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        return sentence.extra.get("dependency_heads") is not None

    @classmethod
    def check(cls, sentence: Sentence) -> None:
        cls._check_columns(sentence)
        reached = [*sentence.extra["dependency_heads"], -1]
        for _ in range(len(reached).bit_length()):  # each round doubles the steps taken toward a root
            reached = [reached[word] for word in reached]
        if (word := max(reached)) >= 0:
            raise RecordError(f"the dependency tree has a cycle through {sentence.words[word]!r}")

    @classmethod
    def fits(cls, sentence: Sentence) -> bool:
        """Whether `sentence` has a tree. One with a cycle fits, and is written out, but no stage takes it."""
        try:
            cls._check_columns(sentence)
        except RecordError:
            return False
        return cls.has(sentence)

    @classmethod
    def _check_columns(cls, sentence: Sentence) -> None:
        (heads, relations), length = cls.get(sentence) or ([], None), len(sentence.words)
        if not _is_column(heads, int, length) or not all(-1 <= head < length for head in heads):
            raise RecordError(f"'dependency_heads' must give each of the {length} words its head, or -1")
        if relations is not None and not _is_column(relations, str, length):
            raise RecordError(f"'relations' must give each of the {length} words a string")

    @classmethod
    def moved(cls, value: DependencyTree, places: Places, length: int) -> DependencyTree:
        """Move `value` to `places` among `length` words. A new word, or one with no head, is a root."""
        heads = [-1] * length
        for head, place in zip(value.heads, places, strict=True):
            if head >= 0 and places[head]:
                heads[place.start : place.stop] = [places[head].start] * len(place)
        return DependencyTree(heads, value.relations and WordLayer.moved(value.relations, places, length))

    @classmethod
    def merged(cls, first: DependencyTree, second: DependencyTree, start: int) -> DependencyTree:
        """Join `first` and `second` at `start`. Each clause keeps its own root."""
        relations = (
            first.relations and second.relations and first.relations[:start] + second.relations[start:]
        )
        return DependencyTree(first.heads[:start] + second.heads[start:], relations)

    @classmethod
    def items(cls, sentence: Sentence) -> Iterable[Item]:
        return zip(cls.by_word(sentence), enumerate(sentence.extra["dependency_heads"]), strict=True)

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        """The relation of each word of `sentence` to its head."""
        return sentence.extra.get("relations") or [PLACEHOLDER] * len(sentence.words)


def _is_column(values: Any, kind: type, length: int) -> bool:
    return isinstance(values, list) and len(values) == length and set(map(type, values)) <= {kind}


class Predicates(Layer):
    """The words that have propositions."""

    name = "predicates"

    @classmethod
    def get(cls, sentence: Sentence) -> list[Proposition] | None:
        return sentence.props

    @classmethod
    def set(cls, sentence: Sentence, value: list[Proposition] | None) -> None:
        sentence.props = value

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        return sentence.props is not None

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        predicates = {prop.predicate for prop in sentence.props or ()}
        return [PREDICATE_ROLE if word in predicates else OUTSIDE for word in range(len(sentence.words))]

    @classmethod
    def moved(cls, value: list[Proposition], places: Places, length: int) -> list[Proposition]:
        return [
            Proposition(
                places[p.predicate].start,
                p.args and moved_spans(p.args, places),
                p.lemma,
                p.roleset,
                p.particles and [word for old in p.particles for word in places[old]],
                p.extra,
            )
            for p in value
            if places[p.predicate]
        ]

    @classmethod
    def merged(cls, first: list[Proposition], second: list[Proposition], start: int) -> list[Proposition]:
        return first + second


class Senses(_Part):
    """Each predicate's sense, such as `give_up.07`, which is its proposition's `roleset`."""

    name = "senses"
    rests_on = ("predicates",)
    optional = True

    @classmethod
    def set(cls, sentence: Sentence, value: None) -> None:
        for prop in sentence.props or ():
            prop.roleset = None

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        props = sentence.props
        return props is not None and (not props or any(p.roleset is not None for p in props))

    @classmethod
    def by_word(cls, sentence: Sentence) -> Sequence[str]:
        senses = {prop.predicate: prop.roleset for prop in sentence.props or ()}
        return [senses.get(word) or PLACEHOLDER for word in range(len(sentence.words))]


class Chunks(_Field, SpanLayer):
    """Phrases that do not nest or overlap."""

    name = "chunks"


class Trees(_Field):
    """A phrase-structure tree."""

    name = "tree"

    @classmethod
    def moved(cls, value: Tree, places: Places, length: int) -> Tree | None:
        return _moved_tree(value, places, range(length))


def _moved_tree(tree: Tree, places: Places, covered: range) -> Tree | None:
    """A new word hangs from the lowest phrase that has words on both its sides, or else from the root."""
    children: list[Tree | int] = []
    heads: list[int] = []
    reached = covered.start
    for position, child in enumerate(tree.children):
        start, end = span_of(child)
        own = range(places[start].start, places[end - 1].stop)
        children += range(reached, own.start)
        first, reached = len(children), own.stop
        children += filter(None, [_moved_tree(child, places, own)]) if isinstance(child, Tree) else own
        if position in (tree.heads or ()):
            heads += range(first, len(children))
    children += range(reached, covered.stop)
    return Tree(tree.label, children, None if tree.heads is None else heads, tree.extra) if children else None


class Heads(_Part):
    """The head children of each phrase of the tree."""

    name = "heads"
    rests_on = ("tree",)

    @classmethod
    def set(cls, sentence: Sentence, value: None) -> None:
        if sentence.tree and sentence.tree.heads is not None:
            sentence.tree = sentence.tree.without_heads()

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        return sentence.tree is not None and sentence.tree.heads is not None


class Arguments(_Part):
    """Each predicate's arguments, with their roles."""

    name = "arguments"
    rests_on = ("predicates",)

    @classmethod
    def set(cls, sentence: Sentence, value: None) -> None:
        for prop in sentence.props or ():
            prop.args = None

    @classmethod
    def has(cls, sentence: Sentence) -> bool:
        props = sentence.props
        return props is not None and (not props or any(p.args is not None for p in props))


class Layers(Mapping[str, type[Layer]]):
    """Layers by name. Each follows those that it rests on, and arguments come as late as they can."""

    def __init__(self, layers: Iterable[type[Layer]]) -> None:
        waiting = sorted(layers, key=lambda layer: layer is Arguments)
        self._named: dict[str, type[Layer]] = {}
        while ready := next((it for it in waiting if self._named.keys() >= set(it.rests_on)), None):
            self._named[ready.name] = ready
            waiting.remove(ready)
        self._unfounded = {layer.name: layer for layer in waiting}

    def __getitem__(self, name: str) -> type[Layer]:
        return self._named[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)

    @property
    def sparse(self) -> list[str]:
        """The names of the layers that a stage may read without needing them."""
        return [name for name, layer in self._named.items() if layer.sparse]

    def in_order(self, names: Iterable[str]) -> list[str]:
        """These names in the layers' order. One that no layer has is refused."""
        for name in sorted((wanted := set(names)) - self._named.keys()):
            if layer := self._unfounded.get(name):
                raise SrlfwError(f"the layer {name} rests on {', '.join(layer.rests_on)}, and one is unknown")
            raise unknown("layer", name, self)
        return [name for name in self._named if name in wanted]

    def with_dependents(self, names: Iterable[str]) -> list[str]:
        """These names, and those of all the layers that rest on them."""
        found = dict.fromkeys(names)
        for name, layer in self._named.items():
            if not found.keys().isdisjoint(layer.rests_on):
                found[name] = None
        return list(found)

    def with_bases(self, names: Iterable[str]) -> list[str]:
        """These names, and those of all the layers that they rest on, in order."""
        found = set(self.in_order(names))
        for name, layer in reversed(self._named.items()):
            found.update(layer.rests_on if name in found else ())
        return self.in_order(found)

    @property
    def added(self) -> list[type[Layer]]:
        """The layers that are not built in."""
        return [layer for name, layer in self._named.items() if name not in BUILT_IN]

    def check(self, sentence: Sentence, names: Iterable[str]) -> None:
        """Refuse a sentence in which one of the named layers is malformed. Other keys may hold anything."""
        for layer in map(self._named.__getitem__, names) if sentence.extra else ():
            try:
                if layer.has(sentence):
                    layer.check(sentence)
            except RecordError as error:
                raise SrlfwError(f"{sentence.where}: {error}") from None


BUILT_IN = Layers(
    [Words, Tags, Lemmas, Morphology, Dependencies, Predicates, Senses, Chunks, Trees, Heads, Arguments]
)


@lru_cache(maxsize=256)
def stored_as(name: str) -> type[Layer]:
    """A layer that can get and set the value of this name. It needs no registry: a plugin's is in `extra`."""
    return BUILT_IN.get(name) or type(name, (Layer,), {"name": name})


@lru_cache(maxsize=256)
def to_drop(names: tuple[str, ...]) -> list[type[Layer]]:
    """These layers, and the built-in ones that rest on them."""
    return list(map(stored_as, BUILT_IN.with_dependents(names)))


@lru_cache(maxsize=256)
def to_hide(shown: tuple[str, ...]) -> tuple[str, ...]:
    """The built-in layers that are not shown."""
    return tuple(name for name in BUILT_IN if name not in shown)
