"""Labeled sentences as a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from srlfw.errors import SrlfwError, unknown
from srlfw.sentences.sentence import Sentence
from srlfw.tables.rows import columns_of, named_apart, role_columns, roles_in, rows_of
from srlfw.text.language import Language

if TYPE_CHECKING:
    from pandas import DataFrame

_DTYPES = {str: "string", int: "Int64", float: "float64"}


def labeled_frame(
    texts: Any,
    column: Hashable,
    label: Callable[[Iterable[Sentence]], Iterator[Sentence]],
    roles: Sequence[str],
    language: Language,
    markers: bool,
) -> DataFrame:
    """What `Model.table` returns."""
    try:
        import pandas as pd
    except ImportError:
        raise SrlfwError(
            'a DataFrame needs pandas: install the extra, as with `pip install ".[tables]"`'
        ) from None

    if not isinstance(texts, pd.DataFrame):
        given = texts if isinstance(texts, pd.Series) else [texts] if isinstance(texts, str) else list(texts)
        texts = pd.Series(given, dtype=object).to_frame(column)
    if column not in texts.columns:
        raise unknown("column", column, map(str, texts.columns))
    if not texts.columns.is_unique:
        raise SrlfwError(f"the table has two columns named {texts.columns[texts.columns.duplicated()][0]!r}")
    cells = texts[column].astype(object).where(texts[column].notna(), "")
    sentences = label(_sentence(cell, number) for number, cell in enumerate(cells, 1))
    rows = [row for sentence in sentences for row in rows_of(sentence, None if markers else language)]

    columns = columns_of(role_columns({*roles, *roles_in(rows)}, language))
    del columns["input_line"]  # the index says it
    own = texts.drop(columns=[column]).iloc[[row["input_line"] - 1 for row in rows]]
    own.columns = named_apart(own.columns, columns)
    return own.assign(
        **{name: pd.array([row.get(name) for row in rows], _DTYPES[kind]) for name, kind in columns.items()}
    )


def _sentence(cell: object, number: int) -> Sentence:
    sentence = Sentence(text=cell) if isinstance(cell, str) else cell
    if not isinstance(sentence, Sentence):
        raise SrlfwError(f"row {number} holds {cell!r:.40}, which is no text")
    (sentence := sentence.without(())).input_line = number
    return sentence
