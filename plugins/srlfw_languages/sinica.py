"""The Sinica Treebank, whose tags are the CKIP group's finest."""

import re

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
        """Five types, for chunks: VP (a clause too), PP, GP, DE (any 的, 地 or 得 phrase), and else NP."""
        if "‧" in label:
            return "DE"
        if label == "S" or label.startswith("V"):
            return "VP"
        return label if label in ("PP", "GP") else "NP"
