"""JSON that is not a record on each line: one array of records, or records that run over several lines."""

import re
from collections.abc import Iterable, Iterator

from srlfw import RecordError
from srlfw.files import MAX_LINE_CHARACTERS
from srlfw.reading import Record

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{}]|[^][{}",\s]++')
_DEPTH = {"[": 1, "{": 1, "]": -1, "}": -1}


def values(lines: Iterable[tuple[int, str]], in_array: bool) -> Iterator[Record]:
    """Each value of numbered lines as a record, without holding more than one. A string is a `text`."""
    outer = int(in_array)  # the depth at which records stand
    held: list[str] = []
    depth = first = size = 0
    has_ended = False
    for number, line in lines:
        start = 0
        for token in _TOKEN.finditer(line):
            before, depth = depth, depth + _DEPTH.get(token[0], 0)
            if has_ended or depth < 0:
                raise RecordError("more follows the end of the JSON", number)
            has_ended = in_array and depth == 0
            if before == outer <= depth:
                first, start, size = number, token.start(), 0
            if before >= outer == depth:
                text, held = "".join([*held, line[start : token.end()]]), []
                yield Record(first, f'{{"text": {text}}}' if text[0] == '"' else text)
        if depth > outer:
            held.append(line[start:])
            if (size := size + len(held[-1])) > MAX_LINE_CHARACTERS:
                raise RecordError(f"a record is past the limit of {MAX_LINE_CHARACTERS:,} characters", first)
    if depth:
        raise RecordError("the JSON ends before its brackets close; is the file cut short?", first or 1)
