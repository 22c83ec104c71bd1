"""Takes data in any form, and gives a table back in the same form."""

from __future__ import annotations

import itertools
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping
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
        return Input(_from_iterable(data, is_file, model))
    if _is(data, "pandas", "DataFrame", "Series"):
        if is_file and data.ndim == 1:
            return Input(_from_iterable(data, is_file), _pandas.from_table)
        table = _pandas.to_arrow(data, lambda head: _used_or_all(head, options, model))
        return Input(Source.arrow(table), _pandas.from_table)
    if _is(data, "polars", "DataFrame", "LazyFrame", "Series"):
        polars = sys.modules["polars"]
        if is_file and isinstance(data, polars.Series):
            return Input(_from_iterable(data, is_file), polars.DataFrame)
        frame = data.to_frame("sequence") if isinstance(data, polars.Series) else data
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
    if _is(data, "collections", "Counter"):
        return Input(_from_iterable(data.elements(), is_file=False))
    if isinstance(data, Mapping):
        rows = _rows_of_events(data, options, model)
        return _from_mapping(data) if rows is None else Input(_from_iterable(rows, is_file))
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
            # A table's `to_dict` gives NaN for a missing value, which JSON does not allow.
            item = {key: None if _is_nan(value) else value for key, value in item.items()}
        item = json.dumps(item, default=_for_json)
    line = item.encode() if isinstance(item, str) else bytes(item)
    return line if line.endswith(b"\n") else line + b"\n"


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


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


def _used_or_all(head: Any, options: Mapping[str, Any], model: _native.Model | None) -> list[str]:
    try:
        return list(columns_of(head, options, model)["used"])
    except PdfaError:
        # The whole table may settle what its first rows leave open, and otherwise fails alike.
        return list(head.column_names)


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


def _rows_of_events(
    data: Mapping[Any, Any], options: Mapping[str, Any], model: _native.Model | None
) -> Iterable[dict[str, Any]] | None:
    """The rows of a dict of columns, unless it is not recognised as an event log."""
    sizes = {len(column) if isinstance(column, list | tuple) else 0 for column in data.values()}
    if len(sizes) != 1 or 0 in sizes or not all(isinstance(name, str) for name in data):
        return None
    rows = (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))
    first = next(rows)
    try:
        found = _look_at(_from_iterable([first], is_file=False), options, model)
    except PdfaError:
        return None
    return itertools.chain([first], rows) if found["events"] and found["id"] else None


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

    return Input(_from_iterable(data.values(), is_file=False), restore)


def _to_arrow(table: Table) -> Rows:
    import pyarrow

    return pyarrow.table(table)
