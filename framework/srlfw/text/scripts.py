"""The scripts that a model knows, and the refusal of input that is mostly in another."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TypeVar

import regex

from srlfw.errors import SrlfwError
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import UNSPACED
from srlfw.text.characters import URL

T = TypeVar("T")

MIN_SHARE = 0.1  # of a corpus; a few foreign names teach a model nothing of their language
MIN_FOREIGN = 3  # words, or Chinese characters; fewer may be a name
LATIN_WEIGHT = 1 / 3  # since names and terms in Latin letters are at home in any language
SAMPLE_SIZE = 48
LATER_SAMPLE_SIZE = 12  # a long input has many parts to sample
SAMPLE_CHARACTERS = 100_000

# A character of an unspaced script, or the first letter of a word. Addresses are in no language.
_UNIT = regex.compile(rf"(?V1){URL}|([\p{{L}}&&[{UNSPACED}]])|(\p{{L}})[[\p{{L}}\p{{M}}]--[{UNSPACED}]]*+")
_NAMES = {"CJK": "Chinese", "IDEOGRAPHIC": "Chinese", "HIRAGANA": "Kana", "KATAKANA": "Kana"}


@cache
def _script(letter: str) -> str:
    first = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "CJK").replace("-", " ").split()[0]
    return _NAMES.get(first, first.title())


def _count(text: str) -> Counter[str]:
    return Counter(_script(letter) for letter in map("".join, _UNIT.findall(text)) if letter)


def scripts_of(words: Iterable[str]) -> list[str]:
    """The names of the scripts that these words are mainly in, the commonest first."""
    counts: Counter[str] = Counter()
    for word, times in Counter(words).items():
        counts.update({script: n * times for script, n in _count(word).items()})
    return [script for script, n in counts.most_common() if n >= MIN_SHARE * counts.total()]


def _sampled(items: Sequence[T], size: int = SAMPLE_SIZE) -> Iterator[tuple[T, int]]:
    """Items from all over, each with how many it stands for."""
    step = len(items) // size | 1  # odd, since a file may have two languages by turns
    return ((items[place], min(step, len(items) - place)) for place in range(0, len(items), step))


class ScriptCheck:
    """Counts how much of one input is in none of the `known` scripts. If none is known, anything passes."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._own = 0
        self._foreign: Counter[str] = Counter()
        self._first = ""

    def count(self, items: Sequence[T], sentence_of: Callable[[T], Sentence]) -> None:
        """Count a sample of some more of the input. A bad item is left for the labeling to report."""
        size = LATER_SAMPLE_SIZE if self._own else SAMPLE_SIZE
        for item, weight in _sampled(items if self._known else (), size):
            with suppress(SrlfwError, UnicodeError):
                sentence = sentence_of(item)
                for line, lines in _sampled((" ".join(sentence.words) or sentence.text or "").splitlines()):
                    self._count_line(line[:SAMPLE_CHARACTERS], weight * lines, sentence)

    @property
    def mismatch(self) -> str | None:
        """If most of what was counted is foreign, a sentence that says so."""
        if self._foreign.total() <= self._own or self._foreign.total() < MIN_FOREIGN:
            return None
        return (
            f"{self._first}: the input is mostly in {self._foreign.most_common(1)[0][0]} script, "
            f"and this model was trained on {' and '.join(self._known)} script."
        )

    def refuse_if_foreign(self) -> None:
        if self.mismatch:
            raise SrlfwError(
                f"{self.mismatch} Use a model of the input's language, or insist with --any-script "
                "(in Python, model.label(texts, any_script=True))."
            )

    def checked(self, parts: Iterable[Sequence[Sentence]]) -> Iterator[Sentence]:
        """The sentences of each part in turn, as long as the input so far is not mostly foreign."""
        for part in parts:
            self.count(part, lambda sentence: sentence)
            self.refuse_if_foreign()
            yield from part

    def _count_line(self, line: str, weight: int, sentence: Sentence) -> None:
        counts = _count(line)
        foreign = {script: n for script, n in counts.items() if script not in self._known}
        against = sum(n * (LATIN_WEIGHT if script == "Latin" else 1) for script, n in foreign.items())
        if against > counts.total() - sum(foreign.values()):
            self._foreign[max(foreign, key=foreign.__getitem__)] += weight * counts.total()
            self._first = self._first or sentence.where
        else:
            self._own += weight * counts.total()
