"""The open Chinese PropBank that ships with srlfw. `zh_open/README.md` describes its files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from srlfw import (
    Argument,
    Corpus,
    CorpusReader,
    Format,
    Proposition,
    RecordError,
    Registry,
    Reporter,
    Sentence,
)
from srlfw.files import read_toml
from srlfw.reading import Record, blocks
from srlfw.sentences import CONTINUATION, PREDICATE_ROLE, SPLITS, Split

FOLDER = Path(__file__).parent / "zh_open"
GAP = ".."

_PREDICATE = re.compile(r"(.+?)(\.\d\d)?")


class ZhOpen(CorpusReader):
    """Whole sentences of modern Chinese in ten genres, model-written and model-labeled, for any use."""

    name = "zh_open"
    license = "MIT"

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        splits: dict[Split, list[Sentence]] = {split: [] for split in SPLITS}
        for path in sorted(FOLDER.glob("*.txt")):
            for sentence in _Compact().read(path.read_text("utf-8").splitlines(keepends=True), path.name):
                splits[sentence.extra.pop("split")].append(sentence)
        glossary = {
            sense: {key if key == "meaning" else _role(key): text for key, text in roles.items()}
            for sense, roles in read_toml(FOLDER / "frames.toml").items()
        }
        frames: dict[str, list[list[str]]] = {}
        for sense, roles in glossary.items():
            frames.setdefault(sense.rpartition(".")[0], []).append(sorted(roles.keys() - {"meaning"}))
        return Corpus(self.name, splits, "zh_ctb", frames, self.license, glossary=glossary)


class _Compact(Format):
    name = "zh_open"

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return blocks(lines)

    def parse(self, text: str) -> Sentence:
        heading, tokens, *lines = [*text.split("\n"), *[""] * ("\n" not in text)]
        id, _, split = heading.strip().partition(" ")
        pairs = [token.rpartition("/") for token in tokens.split()]
        if split not in SPLITS or not pairs or not all(word and tag for word, _, tag in pairs):
            raise RecordError("a record starts with its id and split, and then a line of word/TAG")
        words, tags = [pair[0] for pair in pairs], [pair[2] for pair in pairs]
        spans, props = _Spans(words), list[Proposition]()
        for number, line in enumerate(lines, 2):
            after = props[-1].predicate + 1 if props else 0
            try:
                props.append(
                    spans.proposition(line, [w for w in range(after, len(words)) if tags[w][0] == "V"])
                )
            except RecordError as error:
                raise RecordError(str(error), number) from None
        extra = {"genre": id.partition("-")[0], "split": split}
        return Sentence(words, tags, props=props, id=id, extra=extra)


class _Spans:
    """Finds the spans that a proposition's line names by their text."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._text = "".join(words)
        self._edges = {edge: word for word, edge in enumerate(accumulate(map(len, words), initial=0))}

    def proposition(self, line: str, verbs: Sequence[int]) -> Proposition:
        """Read `A0=我 V=看.01 A1=这本..书`, whose predicate is the first of `verbs` that fits."""
        roles, _, texts = zip(*(item.partition("=") for item in line.split()), strict=True)
        if roles.count(PREDICATE_ROLE) != 1 or not all(texts):
            raise RecordError("a proposition is items like A0=text, of which one is V=")
        items, middle = list(zip(roles, texts, strict=True)), roles.index(PREDICATE_ROLE)
        lemma, number = _PREDICATE.fullmatch(texts[middle]).groups()  # type: ignore[union-attr]
        for verb in (verb for verb in verbs if self._words[verb] == lemma):
            before = self._placed(items[:middle][::-1], 0, verb, leftward=True)
            after = self._placed(items[middle + 1 :], verb + 1, len(self._words), leftward=False)
            if len(before) * len(after) > 1:
                raise RecordError("a shortened span fits in several ways; give more of its characters")
            if before and after:
                return Proposition(verb, before[0][::-1] + after[0], lemma, lemma + (number or ".01"))
        raise RecordError(f"these spans are not whole words, in this order, around a verb {lemma}")

    def _placed(
        self, items: list[tuple[str, str]], low: int, high: int, leftward: bool
    ) -> list[list[Argument]]:
        """The ways to put the items between two words, going away from the predicate."""
        if not items:
            return [[]]
        (role, text), ways = items[0], list[list[Argument]]()
        for start, end in sorted(self._matches(text), reverse=leftward):
            if low <= start and end <= high:
                rest = self._placed(items[1:], *((low, start) if leftward else (end, high)), leftward)
                ways += [[Argument(start, end, _role(role)), *others] for others in rest]
                if ways and GAP not in text:  # a span that is written out is the nearest that fits
                    break
        return ways

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
        head, gap, tail = text.partition(GAP)
        for start in filter(self._edges.__contains__, self._find(head, 0)):
            ends = (
                (at + len(tail) for at in self._find(tail, start + len(head))) if gap else [start + len(head)]
            )
            yield from ((self._edges[start], self._edges[end]) for end in ends if end in self._edges)

    def _find(self, text: str, start: int) -> Iterator[int]:
        while (start := self._text.find(text, start) + 1) > 0:
            yield start - 1


def _role(short: str) -> str:
    """`A0` is `ARG0`, and `TMP` is `ARGM-TMP`."""
    name = short.removeprefix(CONTINUATION)
    return short.removesuffix(name) + (f"ARG{name[1:]}" if name[1:].isdecimal() else f"ARGM-{name}")
