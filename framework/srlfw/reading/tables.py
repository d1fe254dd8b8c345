"""The contract of a table's format: texts to label in one column, or a row for each proposition."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, ClassVar

from pydantic import Field

from srlfw.errors import RecordError
from srlfw.files import PathLike
from srlfw.reading.formats import Format, Record
from srlfw.sentences.sentence import Sentence

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode  # it lets bad bytes through


class TableFormat(Format):
    """A subclass writes `records`, or else `binary_records`, and `write_table`.

    Attributes:
        is_binary: Whether its files are not text.
    """

    is_binary: ClassVar[bool] = False

    column: str = Field("text", description="The column that holds the text to read")

    def binary_records(self, stream: IO[bytes]) -> Iterator[Record]:
        """Cut a binary `stream` into records, each made by `record`."""
        raise NotImplementedError

    def column_types(self, path: PathLike) -> Mapping[str, Any]:
        """The types that the file at `path` declares for its columns, in a form that `write_table` knows."""
        return {}

    def write_table(
        self, columns: Mapping[str, Any], batches: Iterable[list[list[Any]]]
    ) -> Iterator[str] | Iterator[bytes]:
        """The file, a part at a time.

        Args:
            columns: The type of each column: `str`, `int`, `float`, `bool`, or one from `column_types`.
            batches: Lists of rows, whose cells are JSON values.
        """
        raise NotImplementedError

    def text_column(self, names: Sequence[str]) -> str | None:
        """Which of these `names` is `column`. Letter case counts only if it must."""
        alike = (name for name in names if name.strip().casefold() == self.column.strip().casefold())
        return self.column if self.column in names else next(alike, None)

    def no_such_column(self, names: Sequence[str], line: int) -> RecordError:
        shown = ", ".join(f"{name!r:.40}" for name in names[:30])
        return RecordError(
            f"the table has no column {self.column!r}, but has {shown}. Name the one with the text: "
            f"`label` takes --column NAME, and every command takes --format {self.name}:column=NAME",
            line,
        )

    @staticmethod
    def record(line: int, row: dict[str, Any], column: str) -> Record:
        """The record of the `row` at this `line`, whose text is in `column`."""
        return Record(line, _encode([row.pop(column), row]))

    @staticmethod
    def bad_record(line: int, cause: str) -> Record:
        """A record at `line` that fails to parse with this `cause`, while the later ones can be read."""
        return Record(line, _encode(cause))

    def parse(self, text: str) -> Sentence:
        if isinstance(row := json.loads(text), str):
            raise RecordError(row)
        cell, own = row
        return Sentence(text=cell or "", id=own.get("id"), extra=own)


def cell_text(value: Any) -> str | None:
    """A JSON `value` as the cell of a column of text."""
    return value if value is None or isinstance(value, str) else _encode(value)
