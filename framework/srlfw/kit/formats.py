"""The contract of a format, checked on the sample sentences that it writes, or on its `example`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest import SkipTest

from srlfw.errors import SrlfwError
from srlfw.kit.common import CheckFailed, require
from srlfw.kit.fixtures import FEW, Fixtures
from srlfw.plugins.registry import Entry, Registry
from srlfw.reading.formats import Format
from srlfw.reading.sources import read
from srlfw.reading.tables import TableFormat
from srlfw.sentences.annotations import PLACEHOLDER
from srlfw.sentences.records import to_json
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import squeezed

PROSE = ["The committee met on Monday, and agreed to the plan.", "Nobody was against it."]
CHINESE_PROSE = ["委员会星期一开会，同意了这个计划。", "没有人反对。"]
DAMAGED_PLACES = 40


@dataclass
class Case:
    """A format under one of its settings, and a file of it."""

    format: Format
    registry: Registry
    path: Path
    sentences: list[Sentence]  # those that it can write
    content: bytes = b""

    def write(self, sentences: Sequence[Sentence]) -> bytes:
        format = self.format
        parts: Iterator[str | bytes] = map(format.text, sentences)
        if isinstance(format, TableFormat):
            parts = format.write_table({format.column: str}, [[[s.raw_text()] for s in sentences]])
        return b"".join(part if isinstance(part, bytes) else self.encoded(part) for part in parts)

    def encoded(self, text: str) -> bytes:
        return text.encode(self.format.encoding or "utf-8")

    def read(self, content: bytes) -> list[Sentence]:
        self.path.write_bytes(content)
        return list(read(self.path, self.format, registry=self.registry))

    @property
    def text(self) -> str:
        """The file, if it is text that the format can read."""
        is_text = self.format.can_read and not getattr(self.format, "is_binary", False)
        return self.content.decode(self.format.encoding or "utf-8") if is_text else ""


def cases(entry: Entry, fixtures: Fixtures) -> Iterator[Case]:
    for format in fixtures.configured(entry.thing):
        case, refusal = Case(format, fixtures.registry, fixtures.new_folder() / "file", []), None
        writes = isinstance(format, TableFormat) or type(format).write is not Format.write
        require(writes or format.can_read, "it has neither `parse` nor `write`")
        for sentence in fixtures.sentences[:FEW] if writes else ():
            try:
                case.write([sentence])
                case.sentences.append(sentence)
            except SrlfwError as error:
                refusal = error
        if not (case.sentences or format.example):
            raise SkipTest(
                f"{refusal or 'it cannot be written'}; to check it, give it an `example` of a file"
            )
        case.content = case.write(case.sentences) if case.sentences else case.encoded(format.example)
        require(case.content.strip(), "it writes nothing")
        yield case


def reads_its_example(case: Case) -> None:
    require(not case.format.example or case.read(case.encoded(case.format.example)), "it finds no sentence")


def reads_what_it_writes(case: Case) -> None:
    if not (case.sentences and case.format.can_read):
        return
    found = case.read(case.content)
    require(
        len(found) == len(case.sentences), f"it wrote {len(case.sentences)} sentences, and read {len(found)}"
    )
    for written, sentence in zip(case.sentences, found, strict=True):
        if sentence.words:  # a format that does not hold the words has placeholders
            pairs = zip(written.words, sentence.words, strict=False)
            is_same = len(written.words) == len(sentence.words) and all(
                b in (a, PLACEHOLDER) for a, b in pairs
            )
        else:
            is_same = squeezed(written.raw_text()) == squeezed(sentence.raw_text())
        require(is_same, f"it wrote {written.raw_text()!r}, and read {sentence.raw_text()!r}")
    require(case.write(found) == case.content, "a file changes when it is read and written again")
    if case.format.lossless:
        require(found == case.sentences, "it does not give back all that it wrote, so it is not `lossless`")


def takes_missing_layers(case: Case) -> None:
    """It may leave out a layer that is unknown, or refuse the sentence."""
    for sentence in case.sentences[:3]:
        for layers in (), ("words",), ("words", "pos"), ("words", "pos", "predicates"):
            try:
                with suppress(SrlfwError):
                    case.write([sentence.only(layers)])
            except Exception as error:
                raise CheckFailed(
                    f"writing a sentence with only {', '.join(layers) or 'its text'} causes "
                    f"{type(error).__name__}: {error}; write it without the rest, or raise RecordError"
                ) from error


def ignores_blank_lines_at_the_ends(case: Case) -> None:
    if text := case.text:
        expected, text = case.read(case.content), text.removeprefix("\ufeff")
        require(case.read(case.encoded(f"\n{text}\n\n")) == expected, "blank lines change what it reads")
        is_same = case.read(case.encoded(text.rstrip("\r\n"))) == expected
        require(is_same, "it reads a file differently if the last line has no end")


def refuses_damaged_files(case: Case) -> None:
    """Each file lacks one token of the start, has junk in its place, or ends there."""
    tokens = list(re.finditer(r"\w+|[^\w ]", text := case.text[:2000]))[: 5 * DAMAGED_PLACES]
    for token in tokens[:: 1 + len(tokens) // DAMAGED_PLACES]:
        start, rest = text[: token.start()], text[token.end() :]
        for damaged in start, start + rest, f"{start}x{rest}", f"{start}999{rest}":
            try:
                with suppress(SrlfwError):
                    list(case.format.read(StringIO(damaged, newline=None), ""))
            except Exception as error:
                raise CheckFailed(
                    f"a damaged file causes {type(error).__name__}: {error}; raise RecordError instead"
                ) from error


def recognizes_only_its_own_files(case: Case) -> None:
    format, own = case.format, [line.strip(" \t") for line in case.text.splitlines() if line.strip()]
    if own and type(format).recognizes is not Format.recognizes:
        require(format.recognizes(own), "`recognizes` is false of the format's own file")
    for lines in (PROSE, CHINESE_PROSE) if not format.holds_raw_text else ():
        require(
            not format.is_unmistakable(lines), "it takes prose for its own, which keeps that from `label`"
        )
    lines = [to_json(Sentence(line.split())).strip() for line in PROSE]
    if format.is_unmistakable(lines):
        with suppress(SrlfwError):
            if [sentence.words for sentence in format.read(lines, "")] == list(map(str.split, PROSE)):
                return
        raise CheckFailed("it takes JSONL for its own")


CHECKS: list[Callable[[Case], None]] = [
    reads_its_example,
    reads_what_it_writes,
    takes_missing_layers,
    ignores_blank_lines_at_the_ends,
    refuses_damaged_files,
    recognizes_only_its_own_files,
]
