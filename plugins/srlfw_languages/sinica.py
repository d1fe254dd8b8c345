"""The Sinica Treebank, whose tags are the CKIP group's finest."""

import re
from collections.abc import Sequence

from srlfw import Chunk, Tree
from srlfw_languages.chinese import Chinese

# The coarser CKIP tags (Na, VC, D, P) are another tag set, and mean nothing to a model of this one.
_TAG = re.compile(
    r"A|C[ab][a-c]{1,2}|D[a-k][a-c]{0,2}|DE|DM|I|N[a-fh][a-u]{1,3}|Ng|Nv\d|P\d\d|Str|T[a-d]|V[A-L_]\d{1,2}"
)
CORE_ROLES = {"agent", "theme", "goal", "range", "experiencer", "causer"}


class Sinica(Chinese):
    """Chinese with the Sinica Treebank's tags (Nab, VC2, Dbb, ...)."""

    name = "zh_sinica"

    def has_tag(self, tag: str) -> bool:
        return bool(_TAG.fullmatch(tag))

    def is_ordinary_verb(self, tag: str) -> bool:
        return self.is_verb(tag) and not tag.startswith(("VH", "V_"))

    def is_core_role(self, role: str) -> bool:
        return role in CORE_ROLES

    def head_rank(self, parent: str, child: str) -> tuple[int, bool]:
        if parent in ("S", "VP"):
            return (not child.startswith("V")), False
        if parent == "PP":
            return (not child.startswith("P")), True
        return 0, False

    def category(self, label: str) -> str:
        """Five types: VP (a clause too), PP, GP, DE (any 的, 地 or 得 phrase), and else NP."""
        if "‧" in label:
            return "DE"
        if label == "S" or label.startswith("V"):
            return "VP"
        return label if label in ("PP", "GP") else "NP"

    def chunks(self, tree: Tree, tags: Sequence[str]) -> list[Chunk]:
        """Each run of words that hang directly from one phrase, except in a clause.

        There every such word is an argument or the head, so each is a chunk alone: ADVP or VP.
        """
        in_clauses = {
            child: "VP" if place in (phrase.heads or ()) else "ADVP"
            for phrase in tree.phrases()
            if phrase.label in ("S", "VP")
            for place, child in enumerate(phrase.children)
            if isinstance(child, int)
        }
        runs = [run for run in super().chunks(tree, tags) if run.start not in in_clauses]
        alone = [Chunk(word, word + 1, label) for word, label in in_clauses.items()]
        return sorted(runs + alone, key=lambda chunk: chunk.start)
