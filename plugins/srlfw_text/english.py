"""English words as the English Web Treebank cuts them, by one pattern. It needs no heavy library."""

import regex

from srlfw import Batch, Context, Language, Predictor, Stage, State
from srlfw.text import ATTACHED, URL, Folding

# The treebank cuts at a hyphen, but not after these.
_PREFIXES = (
    "a|anti|bi|co|counter|cross|de|e|eco|ex|extra|inter|intra|macro|mega|micro|mid|mini|mis|multi|neo|non|"
    "over|pan|post|pre|pro|pseudo|quasi|re|semi|sub|super|tri|ultra|un|uni|vice|x"
)
_LETTERS = r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*"
_ENDS = r"(?![\p{L}\p{N}])"
_CLITIC = rf"(?i:n't|'(?:s|m|d|re|ve|ll)){_ENDS}"
_FIRST_HALF = (  # of "don't", "cannot" and "gonna", with or without an apostrophe
    rf"\p{{L}}+?(?=(?i:n't){_ENDS})|(?i:can(?=not{_ENDS})|(?:gon|wan)(?=na{_ENDS})|got(?=ta{_ENDS})"
    rf"|(?:do|does|did|is|are|was|ca|wo|could|would|should|have|has)(?=nt{_ENDS})|i(?=(?:m|ve){_ENDS}))"
)
_ADDRESS = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*|[\w-]{1,64}(?:\.[\w-]{1,64}){0,4}\.(?:com|org|net|edu|gov)\b"
_NUMBER = r"\d{3}-(?:\d{3}-)?\d{4}\b|\d*(?:[.,:/]\d+)+|\d+(?=(?i:[ap]m|k|m|bn|km|kg|lbs?|mins?|hrs?)\b)"
_INITIALS = rf"(?:\p{{L}}\.){{2,}}|\p{{L}}(?:\.\p{{L}})+{_ENDS}|\p{{Lu}}\.(?= +\p{{Lu}})"
_FILE = r"[\w#-]{0,64}\.(?i:docx?|xlsx?|pptx?|pdf|txt|html?|jpg|gif|zip)\b"
_MARKS = rf"[:;=]-?[()DP]{_ENDS}|[.!?]+|(?P<mark>[-*=+~#$<>^,'])(?P=mark)+|\p{{Regional_Indicator}}{{2}}|\S"


class EnglishTokenizer(Stage):
    """Cuts English into words as its treebanks do. It learns nothing."""

    name = "english_tokenizer"
    gives = "words"
    needs = ()

    def load(self, state: State, context: Context) -> Predictor:
        return _Pattern(context.language)


class _Pattern(Predictor):
    def __init__(self, language: Language) -> None:
        self._fold = Folding.of(language)
        dotted = "|".join(map(regex.escape, sorted({*language.abbreviations, "etc."})))
        self._word = regex.compile(
            # Most words are plain, and are tried first for speed.
            rf"(?V1)[a-zA-Z]+(?<!n[at]|not|^[iI]m|^[iI]ve| [iI]m| [iI]ve)(?= |$)"
            rf"|(?:{URL}|{_ADDRESS}|{_FILE}|{_NUMBER}|{_INITIALS}|(?:{dotted})(?!\W*$)|{_FIRST_HALF}|{_CLITIC}"
            rf"|(?i:(?:{_PREFIXES})-(?=\p{{L}}))?{_LETTERS}(?:(?!{_CLITIC})['&]{_LETTERS})*|{_MARKS}){ATTACHED}"
        )

    def predict(self, batch: Batch) -> None:
        for sentence in batch.sentences:
            sentence.take_offsets(
                [word.span() for word in self._word.finditer(self._fold(sentence.text or ""))]
            )
