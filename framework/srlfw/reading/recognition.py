"""Telling a file's format from its name and its first lines."""

from collections.abc import Sequence
from contextlib import suppress

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, display_name, plain_suffix
from srlfw.plugins.component import Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format
from srlfw.reading.not_prose import describe
from srlfw.reading.tables import TableFormat
from srlfw.sentences.sentence import Sentence
from srlfw.text.language import Language

MAX_LINE_START = 1 << 15  # characters of one line that are looked at
MIN_PARSED = 2 / 3  # of the records, for a file that is of a format but has faults
MIN_KNOWN_TAGS = 0.9
MIN_TAGS_OF_A_SET = 5


def every_format(registry: Registry) -> list[Format]:
    """Each registered format, with its default options, whether or not the extra that it needs is here."""
    kinds = (registry.get("format", name) for name in registry.names("format"))
    return [validate(kind, {}, Scope(registry), "") for kind in kinds]


def named_by_suffix(path: PathLike, formats: list[Format]) -> list[Format]:
    """Those of the formats that claim the path's suffix."""
    suffix = plain_suffix(path)
    return [format for format in formats if suffix in format.suffixes]


def recognize(path: PathLike, start: Sequence[str], registry: Registry, raw_text: bool) -> Format:
    """The format of a file. Its content counts where that is unmistakable, and otherwise its suffix.

    Args:
        path: The file's name.
        start: Its first lines.
        registry: Has the formats to choose from.
        raw_text: Whether the file is prose, unless it shows what prose cannot show by accident.
    """
    formats = every_format(registry)
    tables = [format for format in named_by_suffix(path, formats) if isinstance(format, TableFormat)]
    formats = [format for format in formats if not isinstance(format, TableFormat)]  # CoNLL can be .tsv too
    named = named_by_suffix(path, formats)
    lines = [line.strip(" \t\n")[:MAX_LINE_START] for line in start if not line.isspace()]
    if not lines:
        return (named or formats)[0]  # nothing, in any format
    if named and (named[0].holds_raw_text or named[0].is_unmistakable(lines)):
        return named[0]
    texts = [format for format in formats if format.holds_raw_text]
    shaped = [format for format in formats if not format.holds_raw_text]
    fitting = [format for format in shaped if format.is_unmistakable(lines)]
    if named:
        fitting = [format for format in fitting if _parsed(format, start)]
        if not fitting and not named[0].recognizes(lines):
            fitting = [format for format in texts if format.is_unmistakable(lines)]
        fitting = fitting or named
    elif not fitting and raw_text:
        # A title above the sentences does not make them prose.
        likely = [f for f in shaped if f.recognizes(lines) or (len(lines) > 2 and f.recognizes(lines[1:]))]
        fitting = [format for format in likely if _has_tag_set(_parsed(format, start), registry)]
    elif not fitting:
        fitting = [format for format in shaped if format.recognizes(lines)]
    fitting = fitting or [*tables]
    if not fitting and (what := describe(lines, plain_suffix(path))):
        raise SrlfwError(f"{display_name(path)} is {what}")
    if not fitting and raw_text:
        fitting = [format for format in texts if format.recognizes(lines)]
    if len(fitting) > 1:
        fitting = [format for format in fitting if _parsed(format, start)] or fitting
    if len(fitting) != 1 or (fitting[0].holds_raw_text and not raw_text):
        choices = ", ".join(sorted(format.name for format in (fitting and fitting + named) or formats))
        raise SrlfwError(f"cannot tell the format of {display_name(path)}; give --format ({choices})")
    return fitting[0]


def _parsed(format: Format, start: Sequence[str]) -> list[Sentence]:
    """The sentences of the first lines, if most of their records are well formed."""
    records, sentences = 0, []
    with suppress(SrlfwError):  # the lines may end inside a record
        for record in format.records(start):
            records += 1
            with suppress(SrlfwError):
                sentences.append(format.sentence(record, ""))
    return sentences if len(sentences) >= MIN_PARSED * records else []


def _has_tag_set(sentences: Sequence[Sentence], registry: Registry) -> bool:
    """Whether the words have a language's tags, or else a set of tags that recur. `TCP/IP` has neither."""
    tags = [tag for sentence in sentences for tag in sentence.pos or ()]
    distinct = set(tags)
    if len(tags) < 2 * len(sentences) or len(distinct) < 2:
        return False
    if MIN_TAGS_OF_A_SET <= len(distinct) <= len(tags) / 3 and sum(map(str.isascii, tags)) > len(tags) / 2:
        words = {word for sentence in sentences for word in sentence.words}
        if len(words) >= 2 * len(distinct):
            return True
    languages = (registry.create(Language, name) for name in registry.names("language"))
    return any(sum(map(language.has_tag, tags)) >= MIN_KNOWN_TAGS * len(tags) for language in languages)
