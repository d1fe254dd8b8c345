"""The Chinese Treebank: heads by Sun and Jurafsky (2004), chunks by Chen, Zhang and Isahara (2006)."""

from collections.abc import Sequence

from srlfw import Tree
from srlfw_languages.chinese import Chinese
from srlfw_languages.treebank import LEFT, RIGHT, PennStyle, dissolve, join_verb_group, labels_of

VERBS = {"VV", "VA", "VC", "VE"}
VERB_COMPOUNDS = {"VCD", "VRD", "VSB", "VCP", "VNV", "VPT"}
MODIFIERS = {"NP": {"ADJP", "UCP"}, "ADJP": {"ADVP"}, "QP": {"CLP"}, "DP": {"CLP"}}

HEAD_RULES = {
    "ADJP": (RIGHT, "ADJP JJ AD"),
    "ADVP": (RIGHT, "ADVP AD CS JJ NP PP P VA VV"),
    "CLP": (RIGHT, "CLP M NN NP"),
    "CP": (RIGHT, "CP IP VP"),
    "DNP": (RIGHT, "DEG DNP DEC QP"),
    "DP": (LEFT, "M DP DT OD"),
    "DVP": (RIGHT, "DEV AD VP"),
    "FRAG": (RIGHT, "VV NN"),
    "IP": (RIGHT, "VP IP NP"),
    "LCP": (RIGHT, "LCP LC"),
    "LST": (RIGHT, "CD NP QP"),
    "NP": (RIGHT, "NP NN IP NR NT"),
    "PP": (LEFT, "P PP"),
    "PRN": (LEFT, "PU"),
    "QP": (RIGHT, "QP CLP CD"),
    "UCP": (LEFT, "IP NP VP"),
    "VCD": (LEFT, "VV VA VE"),
    "VCP": (LEFT, ""),
    "VNV": (LEFT, ""),
    "VP": (LEFT, "VE VC VV VNV VPT VRD VSB VCD VP"),
    "VPT": (LEFT, "VA VV"),
    "VRD": (LEFT, "VV VA"),
    "VSB": (RIGHT, "VV VE"),
}
CHUNK_HEADS = {
    "ADJP": "JJ AD VA",
    "ADVP": "AD CS",
    "CLP": "M",
    "DNP": "DEG DEC",
    "DP": "DT M",
    "DVP": "DEV",
    "LCP": "LC",
    "LST": "CD OD",
    "NP": "NN NR NT PN JJ ETC FW",
    "PP": "P",
    "QP": "CD OD M",
    "VP": "VV VA VC VE AS BA LB SB",
}
TAGS = (
    "AD AS BA CC CD CS DEC DEG DER DEV DT EM ETC FW IC IJ JJ LB LC M MSP NN NOI NR NT OD ON P PN PU SB SP "
    "URL VA VC VE VV X"
)


class ChineseTreebank(Chinese, PennStyle):
    """Chinese with the Chinese Treebank's tags (NN, VV, AD, ...)."""

    name = "zh_ctb"
    tags = frozenset(TAGS.split())
    head_rules = HEAD_RULES
    chunk_heads = CHUNK_HEADS

    def is_ordinary_verb(self, tag: str) -> bool:
        return tag == "VV"

    def coarse_tag(self, tag: str) -> str:
        return tag[0] if tag[0] in "NV" else tag

    def splice(self, parent: str, children: list[Tree | int], tags: Sequence[str]) -> list[Tree | int]:
        labels = labels_of(children, tags)
        # A modifier stays a phrase once a phrase that could head the parent has come before it.
        reach = labels.index(parent) if parent in labels else len(labels)
        modifiers = MODIFIERS.get(parent, ())
        places = {
            p
            for p, label in enumerate(labels)
            if label in VERB_COMPOUNDS or (p < reach and label in modifiers)
        }
        children = dissolve(children, places)
        return join_verb_group(children, tags, VERBS, {"ADVP"}) if parent == "VP" else children
