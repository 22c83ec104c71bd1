"""Turns pandas's tables into Arrow's, and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pdfa._native import Table

# The library works out what the columns are for from fewer rows than this.
HEAD_ROWS = 10_000


def to_arrow(frame: Any, used: Callable[[Any], list[str]]) -> Any:
    """`used` names the columns of an Arrow table that the call would read."""
    try:
        import pyarrow
    except ImportError:
        raise ImportError("pdfa reads pandas through Arrow: pip install pyarrow") from None

    if frame.ndim == 1:
        frame = frame.rename("sequence").to_frame().assign(id=_ids(frame.index))
        frame = frame.reset_index(drop=True)
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    columns = [(name, frame.index.get_level_values(name).to_series()) for name in named]
    columns += frame.items()
    if frame.index.dtype.kind == "M" and all(column.dtype.kind != "M" for _, column in columns):
        columns.append(("datetime", frame.index.to_series()))

    def table(rows: int) -> Any:
        arrays = [_to_array(column.iloc[:rows]) for _, column in columns]
        return pyarrow.table(arrays, names=[str(name) for name, _ in columns])

    # Python objects are converted one by one, and a log often has many such columns to spare.
    if len(frame) > HEAD_ROWS and any(_holds_objects(column) for _, column in columns):
        kept = used(table(HEAD_ROWS))
        columns = [(n, c) for n, c in columns if str(n) in kept or not _holds_objects(c)]
    return table(len(frame))


def from_table(table: Table) -> Any:
    """A DataFrame of a call's rows."""
    import pandas
    import pyarrow

    arrow = pyarrow.table(table)
    frame = arrow.to_pandas()
    for name, column in zip(arrow.column_names, arrow.columns, strict=True):
        # Otherwise a position with gaps would turn into a float.
        if column.type == pyarrow.int64() and column.null_count:
            frame[name] = column.to_pandas(types_mapper=lambda _: pandas.Int64Dtype())
    return frame


def _ids(index: Any) -> Any:
    """The levels of a MultiIndex are joined, as the library joins the columns of an id."""
    return index if index.nlevels == 1 else ["__".join(map(str, key)) for key in index]


def _holds_objects(column: Any) -> bool:
    return bool(column.dtype == object or getattr(column.dtype, "storage", None) == "python")


def _to_array(column: Any) -> Any:
    import pyarrow

    try:
        return pyarrow.array(column, from_pandas=True)
    except (pyarrow.ArrowException, OverflowError):
        # Its values are of several types, so it is read as it would be from a CSV file.
        return pyarrow.array(column.astype("string"), from_pandas=True)
