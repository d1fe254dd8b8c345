"""srlfw's own format, which holds everything."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from msgspec import json

from srlfw import Format, Sentence, from_json, to_json
from srlfw.reading import Record
from srlfw_formats.json_values import values

_ARRAY = re.compile(r'\[\s*(?:[]{"]|$)')
_OPEN_RECORD = re.compile(r"\{(?:\s*|.*[,[{])")
_START = re.compile(
    r"""(?:\[\s*)?\{\s*["'][^"'\n]*["']\s*:"""  # an object, or an array of them
    r'|\[\s*(?:"(?:[^"\\]|\\.)*+"\s*(?:,\s*"|\]\Z)|\]\Z)'  # an array of strings
)
_LINE = re.compile(r"""[][{}"]|(?:[-\d.]+|true|false|null),?$""")


class Jsonl(Format):
    """One JSON object a sentence: on a line of its own, or in one array."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")
    lossless = True

    _word_layers: tuple[str, ...] = ()

    def model_post_init(self, scope: Any, /) -> None:
        """Only the registry knows which keys of a record are layers that rest on its words."""
        if scope:
            self._word_layers = tuple(scope.registry.layers.with_dependents(["words"]))

    def recognizes(self, lines: Sequence[str]) -> bool:
        return lines[0].startswith("{")

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        starts = _START.match("\n".join(lines)) or (len(lines) > 2 and any(map(_START.match, lines)))
        return bool(starts) and 2 * sum(bool(_LINE.match(line)) for line in lines) >= len(lines)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip(" \t\n"))
        if not (head := list(islice(numbered, 1))):
            return
        first = head[0][1].strip()
        if _OPEN_RECORD.fullmatch(first):  # or else a record that was cut short, with whole ones after it
            head += islice(numbered, 1)
        runs_on = len(head) > 1 and head[1][1].lstrip().startswith('"')
        if runs_on or _ARRAY.match(first):
            yield from values(chain(head, numbered), in_array=not runs_on)
        else:
            yield from (Record(number, line.strip(" \t\n")) for number, line in chain(head, numbered))

    def parse(self, text: str) -> Sentence:
        return from_json(text, self._word_layers)

    def write(self, sentence: Sentence) -> str:
        return to_json(sentence)

    def error_text(self, record: Record, id: object, message: str) -> str:
        text = record.text.encode(errors="surrogateescape").decode(errors="backslashreplace")
        fields = {"id": id, "input_line": record.line, "error": message, "input": text}
        return json.encode({key: value for key, value in fields.items() if value is not None}).decode() + "\n"
