"""What a model learns of its corpus's punctuation, so that raw text can be made to look like that corpus."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NotRequired, TypedDict

from srlfw.sentences.sentence import Sentence
from srlfw.text.characters import is_mark
from srlfw.text.language import Language
from srlfw.text.scripts import scripts_of

MAX_COMMA_SHARE = 0.01  # of the sentences of a corpus of clauses
MIN_MARK_COUNT = 5
MIN_STARTS = 3
MIN_START_SHARE = 0.8  # of a starter's uses


class Conventions(TypedDict):
    """How a corpus is written.

    Attributes:
        clauses: Whether a comma ends a sentence.
        marks: The punctuation that it has as words.
        abbreviations: Words whose period need not end a sentence.
        starters: Words that have a capital only at the start of a sentence.
        scripts: The names of the scripts that its words are mainly in.
    """

    clauses: bool
    marks: str
    abbreviations: list[str]
    starters: NotRequired[list[str]]
    scripts: NotRequired[list[str]]


def conventions_of(gold: Sequence[Sentence], language: Language) -> Conventions:
    sentences = [list(map(language.normalize, sentence.words)) for sentence in gold]
    words = Counter(word for sentence in sentences for word in sentence)
    marks = Counter(mark for word in filter(is_mark, words) for mark in word * words[word])
    last = Counter(word + "." for sentence in sentences for word, after in pairwise(sentence) if after == ".")
    dotted = {word for word in words if word[:-1].isalpha() and word[-1] == "." and words[word] > last[word]}
    first = Counter(sentence[0] for sentence in sentences if sentence and sentence[0][1:].islower())
    starters = [w for w, n in first.items() if n >= max(MIN_STARTS, MIN_START_SHARE * words[w])]
    return Conventions(
        clauses=sum("," in sentence[:-1] for sentence in sentences) <= MAX_COMMA_SHARE * len(sentences),
        marks="".join(sorted(mark for mark, count in marks.items() if count >= MIN_MARK_COUNT)),
        abbreviations=sorted(dotted | language.abbreviations),
        starters=sorted(word for word in starters if word.istitle() and words[word.lower()] >= MIN_STARTS),
        scripts=scripts_of(words),
    )
