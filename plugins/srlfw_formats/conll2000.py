"""CoNLL-2000's chunks: `deficit NN I-NP`."""

import re
from collections.abc import Sequence

from srlfw import Chunk, RecordError, Sentence
from srlfw.learning import tags_of
from srlfw.reading import most
from srlfw.sentences import PLACEHOLDER
from srlfw_formats.columns import Columns, fields, join_columns, split_columns
from srlfw_formats.escapes import SPACES, tags_read, tags_to_write
from srlfw_formats.iob import has_predicate_tag, is_span_tag, spans_of_tags, starts_labeled_span

_TAG = re.compile(r"[A-Z][A-Za-z\d$]{0,5}|[a-z]{1,2}|[^\w\s]{1,2}|-[LR]RB-")


class Conll2000(Columns):
    """A word, its tag and its chunk tag on each row."""

    name = "conll2000"
    suffixes = (".conll2000",)
    may_repeat = False

    def recognizes(self, lines: Sequence[str]) -> bool:
        rows = list(map(fields, lines))
        last = [row[-1] for row in rows]
        has_chunks = sum(is_span_tag(tag) or tag == PLACEHOLDER for tag in last[:2]) == 2
        has_only_tags = len(rows) > 2 and all(len(row) == 2 and _TAG.fullmatch(row[1]) for row in rows)
        return len(rows[0]) in (2, 3) and (has_chunks or has_only_tags) and not has_predicate_tag(last)

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        rows = list(map(fields, lines))
        last = [row[-1] for row in rows]
        return (
            len(rows) > 1
            and most(lambda row: len(row) in (2, 3) and is_span_tag(row[-1]), rows)
            and any(map(starts_labeled_span, last))
            and not has_predicate_tag(last)
        )

    def parse(self, text: str) -> Sentence:
        words, *rest = split_columns(text)
        if len(rest) not in (1, 2):
            raise RecordError(f"{len(rest) + 1} columns, where a row is a word, its tag and its chunk tag")
        sentence = Sentence(SPACES.restore_all(words))
        has_chunks = len(rest) == 2 or all(map(is_span_tag, rest[0]))
        if has_chunks and (tags := tags_read(rest.pop())):
            sentence.chunks = [Chunk(span.start, span.end, span.role) for span in spans_of_tags(tags)]
        if rest:
            sentence.pos = tags_read(rest[0])
        return sentence

    def write(self, sentence: Sentence) -> str:
        length = len(sentence.words)
        chunks = [PLACEHOLDER] * length
        if sentence.chunks is not None:
            chunks = tags_of(
                ((c.start, c.end, SPACES.spell(c.label)) for c in sentence.chunks), length, "iob2"
            )
        return join_columns([SPACES.spell_all(sentence.words), tags_to_write(sentence), chunks], " ")
