"""Turns pandas's tables into Arrow's, and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pdfa._native import Table

# The library works out what the columns are for from fewer rows than this.
HEAD_ROWS = 10_000


def as_frame(series: Any, names_symbols: bool) -> Any:
    """The table that a Series stands for: one of sequences, of their counts, or of events."""
    index, is_numeric = series.index, series.dtype.kind in "biuf"
    has_times = any(index.get_level_values(at).dtype.kind == "M" for at in range(index.nlevels))
    # A group-by gives such an index, and has made one value of each group's events.
    is_grouped = any(index.names) and index.is_unique and not has_times
    is_scalar = is_numeric or any(isinstance(value, str) for value in series.iloc[:HEAD_ROWS])
    if is_scalar and names_symbols and not is_grouped:
        return series.to_frame()
    if not is_numeric:
        return series.to_frame("sequence").assign(id=_ids(index)).reset_index(drop=True)
    if index.dtype.kind != "O" or has_times:
        return series.to_frame("symbol")
    # `size` leaves the name of what it counted.
    counts = series.to_frame("count" if series.name in (None, *index.names) else series.name)
    return counts.rename_axis("sequence") if index.nlevels == 1 else counts


def to_arrow(
    frame: Any, columns_of: Callable[[Any], dict[str, Any] | None]
) -> tuple[Any, Callable[[Table], Any]]:
    """An Arrow table, and the way back. `columns_of` says how the call would read such a table."""
    try:
        import pyarrow
    except ImportError:
        raise ImportError("pdfa reads pandas through Arrow: pip install pyarrow") from None

    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    columns = [(name, frame.index.get_level_values(name).to_series()) for name in named]
    columns += frame.items()
    if frame.index.dtype.kind == "M" and all(column.dtype.kind != "M" for _, column in columns):
        columns.append(("datetime", frame.index.to_series()))

    def table(rows: int) -> Any:
        arrays = [_to_array(column.iloc[:rows]) for _, column in columns]
        return pyarrow.table(arrays, names=[str(name) for name, _ in columns])

    has_objects = any(_holds_objects(column) for _, column in columns)
    found = columns_of(table(HEAD_ROWS)) if has_objects or named else None
    if found is None:
        return table(len(frame)), from_table
    # Python objects are converted one by one, and a log often has many such columns to spare.
    if len(frame) > HEAD_ROWS:
        columns = [(n, c) for n, c in columns if str(n) in found["used"] or not _holds_objects(c)]
    ids = [column for name, column in columns if [str(name)] == found["id"]]
    is_used = any(str(name) in found["used"] for name in named)
    if named and not (is_used or found["events"] or found["id"] or "id" in frame.columns):
        import pandas

        ids = [pandas.Series(_ids(frame.index))]
        columns.append(("id", ids[0]))

    def restore(rows: Table) -> Any:
        result = from_table(rows)
        # Ids of several types went in as text.
        if ids and ids[0].dtype == object and _kind(ids[0]).startswith("mixed"):
            own = {str(value): value for value in ids[0]}
            result["id"] = [own.get(text, text) for text in result["id"]]
        return result

    return table(len(frame)), restore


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


def _kind(column: Any) -> str:
    import pandas

    return str(pandas.api.types.infer_dtype(column))


def _holds_objects(column: Any) -> bool:
    return bool(column.dtype == object or getattr(column.dtype, "storage", None) == "python")


def _to_array(column: Any) -> Any:
    import pyarrow

    try:
        return pyarrow.array(column, from_pandas=True)
    except (pyarrow.ArrowException, OverflowError):
        # Its values are of several types, so it is read as it would be from a CSV file.
        return pyarrow.array(column.astype("string"), from_pandas=True)
