"""English in the Penn Treebank's style: heads after Collins (1999), chunks after CoNLL-2000."""

import re
from collections.abc import Iterator, Sequence

from srlfw import Chunk, Tree
from srlfw_languages.treebank import LEFT, RIGHT, PennStyle, dissolve, join_verb_group, labels_of

VERBS = {"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "TO"}
NOMINAL = (RIGHT, "NN|NNS|NNP|NNPS|NML|NX|POS|JJR NP $|ADJP|PRN CD JJ|JJS|RB|QP")
MODIFIERS = {"NP": {"NML", "NX", "NAC", "QP", "ADJP", "UCP"}, "ADJP": {"ADVP", "QP"}, "ADVP": {"ADVP", "QP"}}
MODIFIERS["NML"] = MODIFIERS["WHNP"] = MODIFIERS["NP"]

HEAD_RULES = {
    "ADJP": (LEFT, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (RIGHT, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (RIGHT, "CC RB IN"),
    "INTJ": (LEFT, ""),
    "LST": (RIGHT, "LS :"),
    "NAC": NOMINAL,
    "NML": NOMINAL,
    "NP": NOMINAL,
    "NX": NOMINAL,
    "PP": (RIGHT, "IN TO VBG VBN RP FW"),
    "PRN": (LEFT, ""),
    "PRT": (RIGHT, "RP"),
    "QP": (LEFT, "$ IN NNS NN JJ RB DT CD QP JJR JJS"),
    "RRC": (RIGHT, "VP NP ADVP ADJP PP"),
    "S": (LEFT, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (LEFT, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (LEFT, "SQ S SINV SBARQ FRAG"),
    "SINV": (LEFT, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": (LEFT, "VBZ VBD VBP VB MD VP SQ"),
    # In a chunk such as "has been sold" the verb that counts is the last.
    "VP": (RIGHT, "VB|VBD|VBG|VBN|VBP|VBZ VP MD TO ADJP NN NNS NP"),
    "WHADJP": (LEFT, "CC WRB JJ ADJP"),
    "WHADVP": (RIGHT, "CC WRB"),
    "WHNP": (LEFT, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (RIGHT, "IN TO FW"),
}
_NOUN_HEADS = "NN NNS NNP NNPS PRP PRP$ CD DT EX POS JJ JJR JJS WDT WP WP$ ADD FW VBG VBN RB $"
CHUNK_HEADS = {
    "ADJP": "JJ JJR JJS VBN VBG RB NN",
    "ADVP": "RB RBR RBS IN RP JJ JJR",
    "CONJP": "CC RB IN",
    "INTJ": "UH",
    "LST": "LS",
    "NP": _NOUN_HEADS,
    "PP": "IN TO VBG VBN RP",
    "PRT": "RP RB IN",
    "SBAR": "IN DT",
    "VP": " ".join(sorted(VERBS)),
    "WHADJP": "JJ WRB",
    "WHADVP": "WRB",
    "WHNP": _NOUN_HEADS,
    "WHPP": "IN TO",
}
TAGS = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG "
    "VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX # $ , . : ( ) -LRB- -RRB- `` ''"
)
ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof Rev Hon Sen Rep Gov Pres Gen Adm Col Maj Capt Lt Sgt St Mt Jr Sr Inc Corp Co Ltd Bros "
    "Jan Feb Aug Sep Sept Oct Nov Dec Fig Vol vs cf approx"
)
# These are words too, or often come last.
AMBIGUOUS = "Nos Sat Sun Wed Fax Art Ch Sec Mass Miss Ill Wash Mar Apr Jun Jul eve fig ft lb lbs oz min hrs"
STARTERS = (
    "The This That These Those There He She It We They You His Her Its Our Their My Your But And However "
    "Then Yet If When While After Although In On At What Why How"
)
_SAYING = "said|says|asked|asks|replied|answered|cried|shouted|yelled|called|whispered|exclaimed|added|wrote"
MARKERS = frozenset(["by", "to", "from", "for", "with", "of", "at", "in", "on", "into", "onto", "as"])
_INFLECTIONS = [
    (re.compile(f"(?<=..){ending}$"), stem)
    for ending, stem in [
        ("ie[sd]", "y"), ("(?<!s)s", ""), ("(ed|ing)", "e"), ("(es|ed|ing)", ""), (r"(.)\1(ed|ing)", r"\1"),
    ]
]  # fmt: skip
_QUOTES = str.maketrans("‘’“”", "''\"\"")


class English(PennStyle):
    """English with the Penn Treebank's tags (NN, VBD, JJ, ...)."""

    name = "en_ptb"
    spaced = True
    mark_tag = "NFP"
    abbreviations = frozenset(f"{word}." for word in ABBREVIATIONS.split())
    ambiguous_abbreviations = PennStyle.ambiguous_abbreviations | {f"{word}." for word in AMBIGUOUS.split()}
    scripts = ("Latin",)
    starters = frozenset(STARTERS.split())
    after_quotation = (
        rf"(?: [A-Z][\w.]*+){{1,3}} (?:{_SAYING})(?: \w+ly)?(?:[.;]|,(?! ?\"))"  # "Go!" Ann said.
    )
    tags = frozenset(TAGS.split())
    head_rules = HEAD_RULES
    chunk_heads = CHUNK_HEADS

    def normalize(self, word: str) -> str:
        """Treebanks have a typewriter's quotation marks."""
        return word if word.isascii() else super().normalize(word).translate(_QUOTES)

    def has_marker(self, role: str, words: Sequence[str], tags: Sequence[str]) -> bool:
        """A preposition before a noun phrase. "To buy it" keeps its "to", and "about 50" its "about"."""
        if not self.is_core_role(role) or words[0].lower() not in MARKERS or tags[0] not in ("IN", "TO"):
            return False
        return "VB" not in tags[1:3] and words[1].lower() not in ("least", "most")

    def stems(self, word: str) -> list[str]:
        return [ending.sub(stem, word) for ending, stem in _INFLECTIONS if ending.search(word)]

    def splice(self, parent: str, children: list[Tree | int], tags: Sequence[str]) -> list[Tree | int]:
        if parent == "VP":
            return join_verb_group(children, tags, VERBS, {"ADVP", "RB"})
        labels = labels_of(children, tags)
        reach = labels.index("NP") if "NP" in labels and parent == "NP" else len(labels)
        return dissolve(children, {p for p in range(reach) if labels[p] in MODIFIERS.get(parent, ())})

    def chunks_of(self, phrase: Tree, tags: Sequence[str]) -> Iterator[Chunk]:
        for chunk in super().chunks_of(phrase, tags):
            yield Chunk(chunk.start, chunk.end, chunk.label.removeprefix("WH"))
