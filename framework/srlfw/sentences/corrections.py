"""Propositions that a record gives by characters or by text, and words that are cut to fit them."""

import logging
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any

from srlfw.errors import RecordError
from srlfw.sentences.annotations import MAX_SENTENCE_WORDS
from srlfw.sentences.layer import check_span
from srlfw.sentences.layers import Predicates
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import UNSPACED, Offsets, offsets_in, squeezed

_IN_WORD = re.compile(rf"(?<=[^\W{UNSPACED}])[^\W{UNSPACED}]")
_WHOLE = re.compile(r"\S+")  # of a predicate such as "gave up", the rest are particles
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
CHARACTER_KEYS = "char_start", "char_end"
_PLACE_KEYS = "start", "end", "text", *CHARACTER_KEYS


def on_words(
    sentence: Sentence, props: Sequence[Mapping[str, Any]], word_layers: Collection[str] = ()
) -> tuple[Sentence, list[dict[str, Any]]]:
    """The sentence with words that fit the spans of these records, and the records with only word indices.

    A sentence that has no words gets provisional ones. One whose words change loses its tags and the like,
    and the plugins' `word_layers` too, whose word numbers would be wrong.
    """
    finder = _Finder(sentence)
    verbs = list(map(finder.predicate, props))
    spans = [[finder.span(arg, arg["role"]) for arg in prop.get("args") or ()] for prop in props]
    edges = [span for own in (*verbs, *spans) for span in own]
    offsets = _cut(finder.text, finder.offsets or [(0, len(finder.text))], edges, [own[0] for own in verbs])
    if offsets != finder.offsets:
        sentence = sentence.without(["words", *word_layers])
        sentence.take_offsets(offsets)
        sentence.provisional_words = not finder.offsets
    placed = []
    for prop, verb, own in zip(props, verbs, spans, strict=True):
        predicate, *particles = (word for span in verb for word in _words_of(span, offsets))
        placed.append({**prop, "predicate": predicate, "particles": particles or None})
        if own:
            placed[-1]["args"] = [
                {key: value for key, value in arg.items() if key not in _PLACE_KEYS}
                | {"start": (words := _words_of(span, offsets)).start, "end": words.stop}
                for arg, span in zip(prop["args"], own, strict=True)
            ]
    return sentence, placed


def by_characters(sentence: Sentence, props: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """These records of propositions with characters in place of word indices."""
    offsets = sentence.offsets or []

    def place(start: int, end: int) -> dict[str, int]:
        return {"char_start": offsets[start][0], "char_end": offsets[end - 1][1]}

    for prop in props:
        prop["predicate"] = place(word := prop["predicate"], word + 1) | {"text": sentence.words[word]}
        if prop.get("particles"):
            prop["particles"] = [place(word, word + 1) for word in prop["particles"]]
        for arg in prop.get("args", ()):
            arg |= place(arg.pop("start"), arg.pop("end"))
    return props


def fit_words(sentences: Sequence[Sentence], find: Callable[[list[Sentence]], None]) -> None:
    """Replace provisional words with those that `find` writes into raw text, cut to fit the spans."""
    if lacking := [sentence for sentence in sentences if sentence.provisional_words]:
        find(raw := [Sentence(text=sentence.text) for sentence in lacking])
        for sentence, found in zip(lacking, raw, strict=True):
            _take_words(sentence, found.offsets or [])


def _take_words(sentence: Sentence, found: Offsets) -> None:
    stretches, props = sentence.offsets or [], sentence.props or []
    offsets = _cut(sentence.text or "", found, stretches, [stretches[prop.predicate] for prop in props])
    sentence.props = Predicates.moved(props, [_words_of(span, offsets) for span in stretches], len(offsets))
    sentence.take_offsets(offsets)


def _cut(text: str, words: Offsets, spans: Offsets, predicates: Offsets) -> Offsets:
    """The words, cut again at the edges of the spans, and joined so that each predicate is one."""
    heads = [_WHOLE.match(text, *span).span() for span in predicates]  # type: ignore[union-attr]
    inside = {place: text[start:end] for start, end in heads for place in range(start + 1, end)}
    edges = {edge for span in (*spans, *heads) for edge in span}
    for edge in sorted(edges & inside.keys())[:1]:
        raise RecordError(
            f"a span starts or ends at character {edge}, inside the predicate {inside[edge]!r}; "
            'correct the span, or give the predicate by its text, as "predicate": "..."'
        )
    cuts = sorted(edges.union(*words) - inside.keys())
    return [span for start, end in pairwise(cuts) if (span := _stripped(text, start, end))]


def _stripped(text: str, start: int, end: int) -> tuple[int, int] | None:
    own = text[start:end]
    return (end - len(own.lstrip()), start + len(own.rstrip())) if own.strip() else None


def _words_of(span: tuple[int, int], offsets: Offsets) -> range:
    return range(bisect_left(offsets, (span[0], 0)), bisect_left(offsets, (span[1], 0)))


class _Finder:
    """Finds the characters that a record's predicates and arguments mean."""

    def __init__(self, sentence: Sentence) -> None:
        self.text = sentence.check().raw_text()
        self.offsets = offsets_in(self.text, sentence.words)
        self._counts_characters = self.text == sentence.text
        if not self.offsets and any(islice(_WORD.finditer(self.text), MAX_SENTENCE_WORDS, None)):
            raise RecordError(f"the text is past the limit of {MAX_SENTENCE_WORDS:,} words; split it")

    def predicate(self, prop: Mapping[str, Any]) -> Offsets:
        """The characters of the predicate, and of each particle."""
        given = [prop["predicate"], *(prop.get("particles") or ())]
        if not self.offsets and any(isinstance(place, int) for place in given):
            raise RecordError(
                'a number is the index of a word, and the record has no "words"; give the predicate '
                'by its text, as "predicate": "...", or by characters, as {"char_start": 1, "char_end": 2}'
            )
        places = ({"start": it, "end": it + 1} if isinstance(it, int) else it for it in given)
        return [self.span({"text": it} if isinstance(it, str) else it, "predicate") for it in places]

    def span(self, place: Mapping[str, Any], name: str) -> tuple[int, int]:
        """Characters come first, then word indices, then the text, which must agree with one of those."""
        text, by_words = place.get("text"), self._by_words(place, name)
        span = self._by_characters(place, name) or by_words
        if span is None:
            return self._by_text(text or "", name)
        if text is None or self._spells(span, text):
            return span
        if by_words and self._spells(by_words, text):  # both are as `label` wrote them
            logging.getLogger("srlfw").info("Where char_start and char_end differ from the rest, they count.")
            return span
        keys = "char_start and char_end" if span != by_words and "char_start" in place else "start and end"
        raise RecordError(
            f"{name} has the text {text!r:.60}, but its {keys}, which count "
            f"{'words' if span == by_words else 'characters'}, give {self.text[slice(*span)]!r:.60}; "
            "delete whichever is wrong"
        )

    def _spells(self, span: tuple[int, int], text: str) -> bool:
        return squeezed(self.text[slice(*span)]) == squeezed(text)

    def _by_words(self, place: Mapping[str, Any], name: str) -> tuple[int, int] | None:
        start, end = place.get("start"), place.get("end")
        if not self.offsets or (start is None and end is None):
            return None
        if start is None or end is None:
            raise RecordError(f"{name} needs both start and end, or neither")
        check_span(start, end, name, len(self.offsets))
        return self._checked(self.offsets[start][0], self.offsets[end - 1][1], name)

    def _by_characters(self, place: Mapping[str, Any], name: str) -> tuple[int, int] | None:
        start, end = place.get("char_start"), place.get("char_end")
        if start is None and end is None and not self.offsets:
            start, end = place.get("start"), place.get("end")
        if start is None and end is None:
            return None
        if not self._counts_characters:
            raise RecordError(
                f'{name} is given by characters, so the record needs a "text" that its words spell'
            )
        if start is None or (end is None and not place.get("text")):
            raise RecordError(f"{name} needs its first character, and its end or its text")
        return self._checked(start, start + len(place["text"]) if end is None else end, name)

    def _checked(self, start: int, end: int, name: str) -> tuple[int, int]:
        if 0 <= start < end <= len(self.text) and (span := _stripped(self.text, start, end)):
            return span
        raise RecordError(
            f"{name} spans the characters {start}..{end}, which is empty or outside the {len(self.text)} "
            "of the text (they count from 0, and end is exclusive)"
        )

    def _by_text(self, text: str, name: str) -> tuple[int, int]:
        if not text.strip():
            raise RecordError(f"{name} needs its text, or char_start and char_end, or start and end")
        found = list(islice(_occurrences(text.strip(), self.text), 5))
        if not found:
            raise RecordError(f"{name} has the text {text!r:.60}, which is not in the sentence")
        if len(found) > 1:
            raise RecordError(
                f"{name} has the text {text!r:.60}, which is in the sentence more than once; say which, "
                f'as {{"text": ..., "char_start": {" or ".join(str(start) for start, _ in found)}}}'
            )
        return found[0]


def _occurrences(part: str, text: str) -> Iterator[tuple[int, int]]:
    """Where `part` is in `text`, but not where it is only some of a run of letters, as "he" in "the"."""
    start = -1
    while (start := text.find(part, start + 1)) >= 0:
        if not _IN_WORD.match(text, start) and not _IN_WORD.match(text, start + len(part)):
            yield start, start + len(part)
