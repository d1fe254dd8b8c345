"""Head rules and chunks for treebanks in the Penn style, driven by each language's tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from srlfw import Chunk, Language, Tree

LEFT, RIGHT = True, False


class PennStyle(Language):
    tags: ClassVar[frozenset[str]]
    head_rules: ClassVar[Mapping[str, tuple[bool, str]]]
    """For a parent: the side to scan from, and the categories to try in order. `A|B` tries both at once."""
    chunk_heads: ClassVar[Mapping[str, str]]
    """For each type of chunk, the tags that can head it."""

    def has_tag(self, tag: str) -> bool:
        return tag in self.tags

    def head_rank(self, parent: str, child: str) -> tuple[int, bool]:
        from_left, categories = self.head_rules.get(self.category(parent), (RIGHT, ""))
        tries, child = [names.split("|") for names in categories.split()], self.category(child)
        return next((rank for rank, names in enumerate(tries) if child in names), len(tries)), from_left

    def splice(self, parent: str, children: list[Tree | int], tags: Sequence[str]) -> list[Tree | int]:
        """A phrase's children, with those that belong in its chunk dissolved into their own children."""
        raise NotImplementedError

    def chunks(self, tree: Tree, tags: Sequence[str]) -> list[Chunk]:
        """A chunk is a phrase's head word, with the phrase's own words that run up to it."""
        phrases = self._flatten(tree, tags).phrases()
        found = [chunk for phrase in phrases for chunk in self.chunks_of(phrase, tags)]
        return sorted(found, key=lambda chunk: chunk.start)

    def chunks_of(self, phrase: Tree, tags: Sequence[str]) -> Iterator[Chunk]:
        heads, children = self.chunk_heads.get(phrase.label, "").split(), phrase.children
        for place in reversed(range(len(children))):
            if isinstance(head := children[place], int) and tags[head] in heads:
                first = place
                while first and isinstance(children[first - 1], int):
                    first -= 1
                yield Chunk(head - (place - first), head + 1, phrase.label)
                return

    def _flatten(self, tree: Tree, tags: Sequence[str]) -> Tree:
        label = self.category(tree.label)
        children = [self._flatten(c, tags) if isinstance(c, Tree) else c for c in tree.children]
        return Tree(label, self.splice(label, children, tags))


def dissolve(children: list[Tree | int], places: set[int]) -> list[Tree | int]:
    """The children, with those at these places replaced by their own."""
    if not places:
        return children
    return [
        part
        for place, child in enumerate(children)
        for part in (child.children if place in places and isinstance(child, Tree) else [child])
    ]


def labels_of(children: list[Tree | int], tags: Sequence[str]) -> list[str]:
    return [child.label if isinstance(child, Tree) else tags[child] for child in children]


def join_verb_group(
    children: list[Tree | int], tags: Sequence[str], verbs: set[str], others: set[str]
) -> list[Tree | int]:
    """Splice a VP whose left sisters are all verbs or `others`, then the ADVPs before the VP's own verb."""
    labels = labels_of(children, tags)
    first = next((place for place, label in enumerate(labels) if label not in verbs | others), None)
    if first is not None and labels[first] == "VP":
        children = dissolve(children, {first})
        labels = labels_of(children, tags)
    verb = max((place for place, label in enumerate(labels) if label in verbs), default=0)
    return dissolve(children, {place for place in range(verb) if labels[place] == "ADVP"})
