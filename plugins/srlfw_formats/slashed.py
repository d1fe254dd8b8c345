"""A proposition on one line: `我/PN/S-ARG0 看/VV/rel 书/NN/S-ARG1`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from srlfw import Format, Proposition, RecordError, Sentence
from srlfw.learning import span_tags
from srlfw.reading import Record, most
from srlfw.sentences import CONTINUATION, OUTSIDE, PREDICATE_ROLE
from srlfw_formats.columns import fields
from srlfw_formats.escapes import SPACES, Escapes, tags_read, tags_to_write
from srlfw_formats.iob import is_span_tag, spans_of_tags
from srlfw_formats.props import in_order, marked_proposition
from srlfw_formats.repeats import join_repeats

PREDICATE_TAG = "rel"
_NAMES = Escapes("/")  # a word seldom needs them, as slashes count from the right
_LINE = re.compile(r"(?:\S+/\S+(?:\s+|$))++", re.ASCII)
_ROLE = re.compile(r"(?<![^ ])(?!\w+://)[^ ]+/[^ /]+/(?:rel|[BS]-A(?:RG)?[\dM]\S*|B-V)(?![^ ])")


class Slashed(Format):
    """Tokens like word/TAG/ROLE, with the sentence repeated for each predicate; or just word/TAG."""

    name = "slashed"
    suffixes = (".slashed",)

    def recognizes(self, lines: Sequence[str]) -> bool:
        """One token shows little, since Chinese text has no spaces and may end in km/h or TCP/IP."""
        first = fields(lines[0])
        tokens = [
            token.rpartition("/") for token in (first if len(first) > 1 else fields(" ".join(lines[:3])))
        ]
        return (
            len(tokens) > 1
            and not (len(first) == 1 and "://" in lines[0])
            and all(word and _looks_like_tag(tag) for word, _, tag in tokens)
            and not lines[0].startswith(('{"', "<"))
            and not any(" [" in f" {line}" and line.endswith("]") for line in lines)
        )

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        return most(_LINE.fullmatch, lines) and any(" " in line and _ROLE.search(line) for line in lines)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return join_repeats(super().records(lines), self.parse)

    def parse(self, text: str) -> Sentence:
        tokens = fields(text)
        parts = [token.rsplit("/", 2) for token in tokens]
        if _marks_only_predicate(parts):
            bare = [token.removesuffix(f"/{PREDICATE_TAG}") for token in tokens]
            words, tags = _columns(tokens, [token.rsplit("/", 1) for token in bare], "word/TAG")
            first, *others = [word for word, token in enumerate(tokens) if token != bare[word]]
            props = [Proposition(first, particles=others or None)]
            return Sentence(_NAMES.restore_all(words), tags_read(tags, _NAMES), props=props)
        if not _has_roles(parts):
            words, tags = _columns(tokens, [token.rsplit("/", 1) for token in tokens], "word/TAG")
            return Sentence(_NAMES.restore_all(words), tags_read(tags, _NAMES))
        words, tags, roles = _columns(tokens, parts, "word/TAG/ROLE")
        try:
            spans = spans_of_tags(_NAMES.restore_all(roles))
        except RecordError as error:
            raise RecordError(f"word {error.line}: {error}") from None
        prop = marked_proposition(spans)
        if spans and not prop:
            raise RecordError(f"the line has arguments, but no word whose role is {PREDICATE_TAG}")
        return Sentence(SPACES.restore_all(words), tags_read(tags, _NAMES), props=[prop] if prop else [])

    def write(self, sentence: Sentence) -> str:
        columns = SPACES.spell_all(sentence.words), tags_to_write(sentence, _NAMES)
        length = len(sentence.words)
        if sentence.props is None:
            line = _line(*columns)
            is_misread = _has_roles([token.rsplit("/", 2) for token in fields(line.rstrip("\n"))])
            return _line(_NAMES.spell_all(sentence.words), columns[1]) if is_misread else line
        lines = [
            _line(*columns, _role_tags(prop, length))
            if prop.args is not None
            else _line(_NAMES.spell_all(sentence.words), _with_predicate(columns[1], prop))
            for prop in in_order(sentence)
        ]
        return "".join(lines) or _line(*columns, [OUTSIDE] * length)


def _marks_only_predicate(parts: list[list[str]]) -> bool:
    """Whether this is a line of a blind test file, where only the predicate has a third field."""
    roles = [part[2] for part in parts if len(part) == 3]
    return len(roles) < len(parts) and set(filter(is_span_tag, roles)) == {PREDICATE_TAG}


def _has_roles(parts: list[list[str]]) -> bool:
    """Whether the tokens have three fields, and not just some word a slash, as 1/2/CD has."""
    roles = [part[2] for part in parts if len(part) == 3]
    return (
        len(roles) == len(parts) > 1
        or PREDICATE_TAG in roles
        or 2 * sum(map(is_span_tag, roles)) > len(parts)
    )


def _columns(tokens: list[str], parts: list[list[str]], shape: str) -> list[tuple[str, ...]]:
    width = shape.count("/") + 1
    columns = list(zip(*parts, strict=False))
    if len(columns) < width or any("" in column for column in columns):
        token = next(
            token for token, part in zip(tokens, parts, strict=True) if len(part) < width or "" in part
        )
        raise RecordError(f"cannot read {token[:40]!r}; this line's tokens are {shape}")
    return columns


def _line(*columns: Sequence[str]) -> str:
    return " ".join(map("/".join, zip(*columns, strict=True))) + "\n"


def _with_predicate(tags: Sequence[str], prop: Proposition) -> list[str]:
    own = {prop.predicate, *(word for word in prop.particles or () if word > prop.predicate)}
    return [f"{tag}/{PREDICATE_TAG}" if word in own else tag for word, tag in enumerate(tags)]


def _role_tags(prop: Proposition, length: int) -> list[str]:
    """A word has one tag, so an argument that overlaps the predicate or an earlier one cannot be shown."""
    tags = [OUTSIDE] * length
    tags[prop.predicate] = PREDICATE_TAG
    spans = sorted((arg.start, arg.end, _NAMES.spell(arg.role)) for arg in prop.args or ())
    spans += [(word, word + 1, CONTINUATION + PREDICATE_ROLE) for word in prop.particles or ()]
    for start, end, role in spans:
        if tags[start:end].count(OUTSIDE) == end - start:
            tags[start:end] = span_tags(role, end - start, "iobes")
    return tags


def _looks_like_tag(tag: str) -> bool:
    """Raw text has slashes too: 他/她, 2024/5/1."""
    return tag.isascii() and tag[0].isalpha() if tag[:1].isalnum() else 0 < len(tag) < 6
