"""Takes data in any form, and gives a table back in the same form."""

from __future__ import annotations

import itertools
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from pdfa import _native, _pandas
from pdfa._call import call, warn
from pdfa._errors import PdfaError
from pdfa._native import Source, Table

_DATA_EXTENSIONS = (
    *(".csv", ".tsv", ".txt", ".log", ".json", ".jsonl", ".ndjson", ".xes", ".xlsx"),
    *(".parquet", ".arrow", ".feather", ".gz", ".zst"),
)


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


def take(data: Any, options: Mapping[str, Any], model: _native.Model | None = None) -> Input:
    """Prepare `data` for a call with these options, importing no library that the caller has not."""
    is_log = bool(options.get("case_pattern")) or (model is not None and model.reads_log())
    is_file = is_log or options.get("format") is not None
    if isinstance(data, str | os.PathLike):
        return Input(_from_paths([data]))
    if isinstance(data, list | tuple):
        if _may_be_counts(data):
            raise TypeError(
                "these pairs may be sequences with their counts; if so pass dict(data), and "
                "otherwise make each pair a list"
            )
        return Input(_from_iterable(data, is_file, model))
    if _is(data, "pandas", "DataFrame", "Series"):
        if is_file and data.ndim == 1:
            return Input(_from_iterable(data, is_file), _pandas.from_table)
        return _from_pandas(data, options, model)
    if _is(data, "polars", "DataFrame", "LazyFrame", "Series"):
        polars = sys.modules["polars"]
        if is_file and isinstance(data, polars.Series):
            return Input(_from_iterable(data, is_file), polars.DataFrame)
        frame = data
        if isinstance(data, polars.Series):
            is_events = not data.dtype.is_nested() and _names_symbols(data.name, options)
            other = "symbol" if data.dtype.is_numeric() else "sequence"
            frame = data.to_frame(data.name if is_events else other)
        frame = frame.collect() if isinstance(frame, polars.LazyFrame) else frame
        kinds = {
            n: _portable(k, polars) for n, k in frame.schema.items() if _portable(k, polars) != k
        }
        return Input(Source.arrow(frame.cast(kinds)), polars.DataFrame)
    if _is(data, "pyarrow", "Array", "ChunkedArray"):
        data = sys.modules["pyarrow"].table({"sequence": data})
    if _is(data, "pyspark.sql", "DataFrame"):
        raise TypeError("for a Spark DataFrame, use the functions of pdfa.spark")
    if hasattr(data, "__arrow_c_stream__"):
        return Input(Source.arrow(data), _to_arrow)
    if hasattr(data, "read"):
        contents = data.read()
        contents = contents.encode() if isinstance(contents, str) else contents
        return Input(Source.contents(str(getattr(data, "name", "file")), contents))
    if isinstance(data, Mapping):
        if data and all(isinstance(count, int) for count in data.values()):
            counts = {key: count for key, count in data.items() if count > 0}
            counted = ({"sequence": key, "count": count} for key, count in counts.items())
            return _keyed(counts, counted)
        rows = _rows_of_columns(data, options, model)
        return _keyed(data, data.values()) if rows is None else Input(_from_iterable(rows, is_file))
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return Input(_from_iterable(data, is_file, model))
    raise TypeError(
        f"data is a table, a path or an iterable of sequences, not {type(data).__name__}"
    )


def columns_of(
    head: Any, options: Mapping[str, Any], model: _native.Model | None
) -> dict[str, Any]:
    """What the library makes of a table's first rows: its `id` and `used` columns, and `events`."""
    found = _look_at(Source.arrow(head), options, model)
    # A used name with a dot may be a field within a column.
    names = [*found["used"], options.get("by") or ""]
    used = [
        column
        for column in head.column_names
        if any(name == column or name.startswith(column + ".") for name in names)
    ]
    return {**found, "used": used}


def as_line(item: Any) -> bytes:
    """A line of a file for a text, for a row that is a dict, or for a sequence."""
    if not isinstance(item, str | bytes):
        import json

        if isinstance(item, Mapping):
            item = {key: _as_in_table(value) for key, value in item.items()}
        item = json.dumps(item, default=_for_json)
    line = item.encode() if isinstance(item, str) else bytes(item)
    return line if line.endswith(b"\n") else line + b"\n"


def _as_in_table(value: object) -> object:
    """A table's `to_dict` gives NaN for a missing value, and makes floats of the integers by it."""
    if not isinstance(value, float):
        return value
    if math.isnan(value):
        return None
    # A larger one may have been rounded, which the reader must see.
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _may_be_counts(items: Sequence[Any]) -> bool:
    """Whether they look like the result of `Counter.most_common`."""
    pairs = (type(item) is tuple and len(item) == 2 and type(item[1]) is int for item in items)
    if not items or not all(pairs) or not all(isinstance(item[0], str | tuple) for item in items):
        return False
    return len(dict(items)) == len(items)


def _for_json(value: Any) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    is_array = hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0
    return value.tolist() if is_array else str(value)


def _look_at(source: Source, options: Mapping[str, Any], model: _native.Model | None) -> Any:
    return call("columns", {**options, "progress": False}, [model] if model else [], [source])


def _portable(kind: Any, polars: Any) -> Any:
    """A Polars type, with text in place of those that it exports in a form of its own."""
    if isinstance(kind, polars.List):
        return polars.List(_portable(kind.inner, polars))
    if isinstance(kind, polars.Struct):
        return polars.Struct({part.name: _portable(part.dtype, polars) for part in kind.fields})
    return polars.String if str(kind) in ("Null", "Int128", "UInt128") else kind


def _names_symbols(name: object, options: Mapping[str, Any]) -> bool:
    """Whether a column of this name is taken for the symbols of events."""
    alone = {"case": "none", "time": "none", "symbol": options.get("symbol") or []}
    try:
        return bool(_look_at(_from_iterable([{str(name): "a"}], False), alone, None)["events"])
    except PdfaError:
        return False


def _from_pandas(data: Any, options: Mapping[str, Any], model: _native.Model | None) -> Input:
    def columns(head: Any) -> dict[str, Any] | None:
        try:
            return columns_of(head, options, model)
        except PdfaError:
            # The whole table may settle what its first rows leave open, and otherwise fails alike.
            return None

    if data.ndim == 1:
        data = _pandas.as_frame(data, _names_symbols(data.name, options))
    table, restore = _pandas.to_arrow(data, columns)
    return Input(Source.arrow(table), restore)


def _is(data: object, module: str, *classes: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(data, tuple(getattr(loaded, c) for c in classes))


def _from_iterable(
    data: Iterable[Any], is_file: bool, model: _native.Model | None = None
) -> Source:
    """With `is_file`, texts are the lines of a file, such as a raw log."""
    rest = iter(data)
    head = list(itertools.islice(rest, 1))
    first, items = head[0] if head else (), itertools.chain(head, rest)
    if isinstance(first, list | tuple):
        return Source.sequences(items)
    if isinstance(first, Mapping):
        return Source.contents("rows.jsonl", b"".join(map(as_line, items)))
    if isinstance(first, os.PathLike):
        return _from_paths(items)
    if not isinstance(first, str):
        return Source.sequences(items)
    texts = list(items)
    if _are_paths(texts):
        return _from_paths(texts)
    if is_file:
        return Source.contents("lines", b"".join(map(as_line, texts)))
    if model is not None and len(texts) > 1 and set(model.alphabet()).issuperset(texts):
        warn("each string is read as a whole sequence; for one sequence of these, write [[...]]")
    return Source.texts(texts)


def _from_paths(paths: Iterable[Path]) -> Source:
    return Source.paths([os.path.expanduser(path) for path in paths])


def _are_paths(texts: list[Any]) -> bool:
    """A word in a list of words may be a file's name too, but has no extension or folder."""
    if ("." in texts[0] or os.sep in texts[0]) and os.path.exists(texts[0]):
        return True
    # Files that are missing must give an error, and not a model of their names.
    return all(str(text).endswith(_DATA_EXTENSIONS) and " " not in str(text) for text in texts)


def _rows_of_columns(
    data: Mapping[Any, Any], options: Mapping[str, Any], model: _native.Model | None
) -> Iterable[dict[str, Any]] | None:
    """The rows of a dict of columns, if their names are recognised."""
    sizes = {len(column) if isinstance(column, list | tuple) else 0 for column in data.values()}
    if len(sizes) != 1 or 0 in sizes or not all(isinstance(name, str) for name in data):
        return None
    rows = (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))
    first = next(rows)
    try:
        _look_at(_from_iterable([first], is_file=False), options, model)
    except PdfaError:
        return None
    # A lone column may as well be one sequence under its id.
    return itertools.chain([first], rows) if len(data) > 1 else None


def _keyed(ids: Iterable[Any], sequences: Iterable[Any]) -> Input:
    """Sequences, or rows of them, whose results get these ids."""
    keys = list(ids)

    def restore(table: Table) -> Rows:
        rows = table.to_dicts()
        for row in rows:
            # A window's id is its sequence's number, a colon and its position.
            number, colon, position = str(row["id"]).partition(":")
            key = keys[int(number) - 1]
            row["id"] = f"{key}:{position}" if colon else key
        return rows

    return Input(_from_iterable(sequences, is_file=False), restore)


def _to_arrow(table: Table) -> Rows:
    import pyarrow

    return pyarrow.table(table)
