"""Takes data in any form, and gives a table back in the same form."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

from pdfa._native import Source, Table


class ArrowStream(Protocol):
    """A pandas, Polars, Arrow or DuckDB table, or any other that speaks Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class LazyTable(Protocol):
    """A Polars LazyFrame."""

    def collect(self) -> Any: ...


Path: TypeAlias = "str | os.PathLike[str]"
Data: TypeAlias = "Path | ArrowStream | LazyTable | Iterable[Any]"
Rows: TypeAlias = Any
"""The kind of table that went in, or else a list with a dict for each row."""


class Input(NamedTuple):
    """Data for one call, and the way back to its kind."""

    source: Source
    restore: Callable[[Table], Rows] = Table.to_dicts


def take(data: Any) -> Input:
    """Prepare `data`, importing no library that the caller has not."""
    if isinstance(data, str | os.PathLike):
        return Input(Source.paths([data]))
    if _is(data, "pandas", "DataFrame", "Series"):
        return Input(Source.arrow(_pandas_to_arrow(data)), _to_pandas)
    if _is(data, "polars", "DataFrame", "LazyFrame", "Series"):
        polars = sys.modules["polars"]
        frame = data.to_frame("sequence") if isinstance(data, polars.Series) else data
        frame = frame.collect() if isinstance(frame, polars.LazyFrame) else frame
        return Input(Source.arrow(frame), polars.DataFrame)
    if _is(data, "pyspark.sql", "DataFrame"):
        raise TypeError("for a Spark DataFrame, use the functions of pdfa.spark")
    if hasattr(data, "__arrow_c_stream__"):
        return Input(Source.arrow(data), _to_arrow)
    if hasattr(data, "read"):
        contents = data.read()
        contents = contents.encode() if isinstance(contents, str) else contents
        return Input(Source.contents(str(getattr(data, "name", "file")), contents))
    if _is(data, "collections", "Counter"):
        return Input(_from_iterable(data.elements()))
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return Input(_from_iterable(data))
    raise TypeError(
        f"data is a table, a path or an iterable of sequences, not {type(data).__name__}"
    )


def _is(data: object, module: str, *classes: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(data, tuple(getattr(loaded, c) for c in classes))


def _from_iterable(data: Iterable[Any]) -> Source:
    rest = iter(data)
    head = list(itertools.islice(rest, 1))
    items = itertools.chain(head, rest)
    if head and _names_a_file(head[0]):
        return Source.paths(list(items))
    if head and isinstance(head[0], str):
        return Source.texts(list(items))
    if head and isinstance(head[0], Mapping):
        import json

        lines = "".join(json.dumps(dict(item), default=str) + "\n" for item in items)
        return Source.contents("rows.jsonl", lines.encode())
    return Source.sequences(items)


def _names_a_file(item: object) -> bool:
    """A word in a list of words may be a file's name too, but has no extension or folder."""
    if isinstance(item, str):
        return ("." in item or os.sep in item) and os.path.isfile(item)
    return isinstance(item, os.PathLike)


def _from_mapping(data: Mapping[Any, Any]) -> Input:
    """Sequences by their ids."""
    keys = list(data)

    def restore(table: Table) -> Rows:
        rows = table.to_dicts()
        for row in rows:
            # A window's id is its sequence's number, a colon and its position.
            number, colon, position = str(row["id"]).partition(":")
            key = keys[int(number) - 1]
            row["id"] = f"{key}:{position}" if colon else key
        return rows

    return Input(_from_iterable(data.values()), restore)


def _pandas_to_arrow(frame: Any) -> Any:
    try:
        import pyarrow
    except ImportError:
        raise ImportError("pdfa reads pandas through Arrow: pip install pyarrow") from None

    if frame.ndim == 1:
        frame = frame.rename("sequence").rename_axis("id").reset_index()
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    columns = [*((name, frame.index.get_level_values(name)) for name in named), *frame.items()]

    def convert(column: Any) -> Any:
        try:
            return pyarrow.array(column, from_pandas=True)
        except (pyarrow.ArrowException, OverflowError):
            # Its values are of several types, so it is read as it would be from a CSV file.
            return pyarrow.array(column.astype("string"), from_pandas=True)

    names = [str(name) for name, _ in columns]
    return pyarrow.table([convert(column) for _, column in columns], names=names)


def _to_pandas(table: Table) -> Rows:
    import pandas
    import pyarrow

    arrow = pyarrow.table(table)
    frame = arrow.to_pandas()
    for name, column in zip(arrow.column_names, arrow.columns, strict=True):
        # Otherwise a position with gaps would turn into a float.
        if column.type == pyarrow.int64() and column.null_count:
            frame[name] = column.to_pandas(types_mapper=lambda _: pandas.Int64Dtype())
    return frame


def _to_arrow(table: Table) -> Rows:
    import pyarrow

    return pyarrow.table(table)
