"""Parquet, a few thousand rows at a time. The input's own columns keep their types."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any

from msgspec import json

from srlfw import RecordError
from srlfw.files import PathLike, open_bytes
from srlfw.reading import Record, TableFormat, cell_text

if TYPE_CHECKING:
    from pyarrow import Array, DataType

BATCH_ROWS = 256
ROW_GROUP_BYTES = 8 << 20


class Parquet(TableFormat):
    """A typed table: texts to label in one column, or a row for each proposition."""

    name = "parquet"
    suffixes = (".parquet", ".pq")
    extra = "tables"
    is_binary = True

    def binary_records(self, stream: IO[bytes]) -> Iterator[Record]:
        """A record's line is its row's number, from 1."""
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

        if not stream.seekable():
            raise RecordError("Parquet cannot be read from a pipe; name the file", 1)
        number = 0
        try:
            file = ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
            names = file.schema_arrow.names
            if (column := self.text_column(names)) is None:
                raise self.no_such_column(names, 1)
            for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
                for cells in zip(*map(_json_values, batch.columns), strict=True):
                    row, number = dict(zip(names, cells, strict=True)), number + 1
                    if not isinstance(row[column], str | None):
                        raise RecordError(
                            f"the column {column!r} holds {row[column]!r:.40}, not text", number
                        )
                    yield self.record(number, row, column)
        except (pa.ArrowException, OSError) as error:
            raise RecordError(f"it is not a whole Parquet file: {error}", number + 1) from None

    def column_types(self, path: PathLike) -> Mapping[str, Any]:
        from pyarrow.parquet import read_schema

        with open_bytes(path) as stream:
            return {it.name: it.type for it in read_schema(stream) if _carrier(it.type) is not None}

    def write_table(self, columns: Mapping[str, Any], batches: Iterable[list[list[Any]]]) -> Iterator[bytes]:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        usual = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
        schema = pa.schema({name: usual.get(own, own) for name, own in columns.items()})
        held, size = [], 0
        with ParquetWriter(sink := io.BytesIO(), schema) as writer:
            for rows in filter(None, batches):
                held.append(pa.record_batch(list(map(_array, zip(*rows, strict=True), schema.types)), schema))
                if (size := size + held[-1].nbytes) >= ROW_GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(held))
                    yield sink.getvalue()
                    held, size = [], sink.truncate(sink.seek(0))
            if held:
                writer.write_table(pa.Table.from_batches(held))
        yield sink.getvalue()


def _carrier(own: DataType) -> DataType | None:
    """A type whose values are JSON, and which this one can be cast to and from. None if there is none."""
    import pyarrow as pa
    from pyarrow import types

    if types.is_timestamp(own) or types.is_date(own) or types.is_decimal(own):
        return pa.string()
    if types.is_dictionary(own):
        return _carrier(own.value_type) if _is_text(own.value_type) else None
    if types.is_list(own) or types.is_large_list(own) or types.is_struct(own):
        inner = [own.field(place).type for place in range(own.num_fields)]
        return own if all(_carrier(it) == it for it in inner) else None
    plain = types.is_integer, types.is_float32, types.is_float64, types.is_boolean, _is_text
    return own if any(test(own) for test in plain) else None


def _is_text(own: DataType) -> bool:
    return str(own) in ("string", "large_string", "string_view")


def _json_values(column: Array) -> list[Any]:
    """Values of any other type, such as bytes or a duration, become text."""
    if (carrier := _carrier(column.type)) is not None:
        return column.cast(carrier).to_pylist()
    return json.decode(json.encode(column.to_pylist(), enc_hook=str))


def _array(values: Sequence[Any], own: DataType) -> Array:
    import pyarrow as pa

    carrier = _carrier(own)
    return pa.array(list(map(cell_text, values)) if _is_text(carrier) else values, carrier).cast(own)
