"""srlfw's own format, which holds everything."""

from collections.abc import Sequence

from srlfw import Format, Sentence, from_json, to_json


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
