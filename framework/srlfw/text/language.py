"""A language: the rules of one tag set and treebank, which templates and strategies consult."""

import re
import unicodedata
from collections.abc import Sequence
from typing import ClassVar, Self

from srlfw.plugins.component import Component
from srlfw.sentences.annotations import Chunk
from srlfw.sentences.roles import canonical_role
from srlfw.sentences.tree import Tree, bare_label

_CORE_ROLE = re.compile(r"ARG[0-9]")


class Language(Component):
    """The rules of one language and tag set.

    The defaults suit any tag set that starts verbs with V and nouns with N.

    Attributes:
        spaced: Whether running text has spaces between words.
        scripts: The names of those that it is written in, for a model that did not record its own.
        mark_tag: The tag of punctuation and emoji that a model's corpus does not have.
        abbreviations: Besides a corpus's own, words whose period ends a sentence only before a starter.
        titles: Abbreviations that lead up to something, and so never end a sentence.
        ambiguous_abbreviations: Those that end a sentence unless a small letter or a number follows.
        starters: Besides a corpus's own, words that have a capital only at the start of a sentence.
        after_quotation: A regular expression for text that shows a sentence to go on after a quotation.
    """

    kind = "language"
    spaced: ClassVar[bool] = False
    scripts: ClassVar[tuple[str, ...]] = ()
    mark_tag: ClassVar[str] = "PU"
    abbreviations: ClassVar[frozenset[str]] = frozenset()
    titles: ClassVar[frozenset[str]] = frozenset(
        {"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "e.g.", "i.e.", "vs."}
    )
    ambiguous_abbreviations: ClassVar[frozenset[str]] = frozenset({"No.", "no.", "etc.", "al.", "pp."})
    starters: ClassVar[frozenset[str]] = frozenset()
    after_quotation: ClassVar[str] = "(?!)"

    def pinned(self) -> Self:
        """The language as a model stores it, with what it takes from a library written into its options."""
        return self

    def has_tag(self, tag: str) -> bool:
        """Whether `tag` belongs to this language's tag set."""
        return False

    def is_verb(self, tag: str) -> bool:
        """Whether `tag` is that of a verb."""
        return tag.startswith(("V", "v"))

    def is_ordinary_verb(self, tag: str) -> bool:
        """Whether `tag` is that of a verb other than a copula, an existential or an adjective."""
        return self.is_verb(tag)

    def is_noun(self, tag: str) -> bool:
        """Whether `tag` is that of a noun."""
        return tag.startswith(("N", "n"))

    def coarse_tag(self, tag: str) -> str:
        """`tag` without its finer distinctions."""
        return tag[:2]

    def is_core_role(self, role: str) -> bool:
        """Whether `role` is one that a predicate's frame calls for, as opposed to an adjunct."""
        return bool(_CORE_ROLE.match(canonical_role(role)))

    def has_marker(self, role: str, words: Sequence[str], tags: Sequence[str]) -> bool:
        """Whether the first of an argument's `words`, with these `tags`, only marks its `role`, like "by"."""
        return False

    def normalize(self, word: str) -> str:
        """The form of `word` that templates see."""
        return unicodedata.normalize("NFKC", word)

    def is_word(self, word: str) -> bool:
        """Whether the language's dictionary has this normalized `word`, which no term may break."""
        return False

    def stems(self, word: str) -> list[str]:
        """The dictionary forms that a `word` in lower case may be an inflection of, the likeliest first."""
        return []

    def head_rank(self, parent: str, child: str) -> tuple[int, bool]:
        """The rank of `child` as the head of the phrase `parent`, and whether the leftmost wins a tie.

        The lowest rank wins. `child` is a phrase label or a tag.
        """
        return 0, False

    def chunks(self, tree: Tree, tags: Sequence[str]) -> list[Chunk]:
        """The chunks of a `tree` with these `tags`: by default, each run of words under one phrase."""
        chunks: list[Chunk] = []
        for phrase in tree.phrases():
            run = None
            for child in phrase.children:
                if isinstance(child, Tree):
                    run = None
                elif run:
                    run.end += 1
                else:
                    chunks.append(run := Chunk(child, child + 1, self.category(phrase.label)))
        return sorted(chunks, key=lambda chunk: chunk.start)

    def category(self, label: str) -> str:
        """What head rules and chunks call a phrase with this `label`."""
        return bare_label(label)
