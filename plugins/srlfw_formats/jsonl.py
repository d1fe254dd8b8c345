"""srlfw's own format, which holds everything."""

from collections.abc import Sequence

from msgspec import json

from srlfw import Format, Sentence, from_json, to_json
from srlfw.reading import Record


class Jsonl(Format):
    """One JSON object a sentence."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")
    lossless = True

    def recognizes(self, lines: Sequence[str]) -> bool:
        return lines[0].startswith("{")

    def parse(self, text: str) -> Sentence:
        return from_json(text)

    def write(self, sentence: Sentence) -> str:
        return to_json(sentence)

    def error_text(self, record: Record, id: object, message: str) -> str:
        text = record.text.encode(errors="surrogateescape").decode(errors="backslashreplace")
        fields = {"id": id, "input_line": record.line, "error": message, "input": text}
        return json.encode({key: value for key, value in fields.items() if value is not None}).decode() + "\n"
