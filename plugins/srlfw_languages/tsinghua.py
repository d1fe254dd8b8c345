"""The Tsinghua Chinese Treebank, whose tags are a small letter for the class and capitals for its kinds."""

import re

from srlfw_languages.chinese import Chinese

# The treebank itself tags a punctuation mark with the mark, and CIPS-ParsEval-2009 with w.
_TAG = re.compile(r"[a-z][A-Z0-9]{0,3}|[^\w\s]{1,2}")
CLAUSES = ("vp", "dj", "fj", "zj")


class Tsinghua(Chinese):
    """Chinese with the Tsinghua Chinese Treebank's tags (n, vN, uJDE, ...)."""

    name = "zh_tct"

    def has_tag(self, tag: str) -> bool:
        return bool(_TAG.fullmatch(tag))

    def is_verb(self, tag: str) -> bool:
        return tag.startswith("v") and tag != "vN"  # vN is a verb used as a noun

    def is_ordinary_verb(self, tag: str) -> bool:
        return tag == "v"

    def is_noun(self, tag: str) -> bool:
        return tag.startswith("n") or tag == "vN"

    def coarse_tag(self, tag: str) -> str:
        return tag[:1]

    def head_rank(self, parent: str, child: str) -> tuple[int, bool]:
        """A phrase's label starts as its head's tag does: `np` and `n`, `pp` and `p`."""
        parent = self.category(parent)
        wanted = "v" if parent in CLAUSES else parent[:1]
        return (not child.startswith(wanted)), wanted in "vp"
