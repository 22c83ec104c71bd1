"""Learn from and apply models to a Spark DataFrame of events or sequences.

>>> model = pdfa.spark.learn(events, goal="detect")  # doctest: +SKIP
>>> pdfa.spark.detect(model, today).where("anomaly").show()  # doctest: +SKIP

Spark brings each case's events together, and executors run pdfa's Rust code on whole cases. So
pdfa must be installed on them too. The driver holds a bounded sample, a model and its counts.
"""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow
import pyarrow.compute
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema

from pdfa import _native
from pdfa._call import call
from pdfa._data import columns_of
from pdfa._errors import DataError, PdfaWarning, UnsuitableError, UsageError
from pdfa._functions import learn as learn_locally
from pdfa._keywords import keywords
from pdfa._model import Model, native_of
from pdfa._options import KEYWORDS
from pdfa._pandas import HEAD_ROWS

if TYPE_CHECKING:
    from pyspark.sql import Column
    from typing_extensions import Unpack

    from pdfa import _options as o

__all__ = ["detect", "fit", "learn", "predict", "score"]

_SAMPLE_ROWS = 2_000_000
# An executor hands whole cases to Rust in pieces of about this many rows.
_PIECE_ROWS = 1_000_000
# Partitions' counts are added by so many tasks, and then by the driver.
_ADDERS = 8
_ORDER = "_pdfa_order"
_READING = frozenset(name for name, _, _ in KEYWORDS["Read"])


@keywords("Learn")
def learn(
    frame: DataFrame, *, sample_rows: int = _SAMPLE_ROWS, **options: Unpack[o.Learn]
) -> Model:
    """Find the structure on a random sample of whole cases, then count all of the data.

    The sample has about `sample_rows` rows, counting each symbol of a list as one. Data that fits
    gives the model of `pdfa.learn`. With `goal="detect"`, `holdout` or a PAC algorithm the sample
    is all that is used, since a calibration or guarantee holds only for its own probabilities.
    """
    reading = {name: value for name, value in options.items() if name in _READING}
    cases = _Cases.of(frame, None, reading)
    sample, is_whole = cases.sample(sample_rows, options.get("seed") or 0)
    model = learn_locally(sample, **options)
    is_final = options.get("goal") == "detect" or options.get("holdout") is not None
    if is_whole or is_final or options.get("algorithm") not in (None, "adaptive"):
        return model
    counted = _fit(model, cases, {**reading, "ends_with": options.get("ends_with")})
    counted.summary = dict(
        zip(["states", "symbols", "edges"], native_of(counted).sizes(), strict=True)
    )
    return counted


@keywords("Fit")
def fit(
    model: Model, frame: DataFrame, *, sample_rows: int = _SAMPLE_ROWS, **options: Unpack[o.Fit]
) -> Model:
    """`Model.fit`, counted on the executors.

    A model for detection is calibrated again, on whole cases with about `sample_rows` rows in all.
    """
    cases = _Cases.of(frame, model, options)
    if not model.is_calibrated:
        return _fit(model, cases, options)
    sample, is_whole = cases.sample(sample_rows, seed=0)
    if is_whole:
        return model.fit(sample, **options)
    return _fit(model, cases, options, [_native.Source.arrow(sample)])


@keywords("Read")
def score(
    model: Model, frame: DataFrame, *, steps: bool = False, **options: Unpack[o.Read]
) -> DataFrame:
    """`Model.score`, as a Spark DataFrame."""
    return _apply("score_steps" if steps else "score", model, frame, options)


@keywords("Predict")
def predict(model: Model, frame: DataFrame, **options: Unpack[o.Predict]) -> DataFrame:
    """`Model.predict`, as a Spark DataFrame."""
    return _apply("predict", model, frame, options)


@keywords("Detect")
def detect(model: Model, frame: DataFrame, **options: Unpack[o.Detect]) -> DataFrame:
    """`Model.detect`, as a Spark DataFrame.

    Spark's rows have no numbers and no order, so it has no `line` and does not watch for drift.
    """
    return _apply("detect", model, frame, {**options, "watch_stream": False}).drop("line")


class _Cases(NamedTuple):
    """A frame with only the columns that are read, and what the library made of its first rows."""

    frame: DataFrame
    head: Any
    keys: list[str]
    has_event_rows: bool

    @classmethod
    def of(cls, frame: DataFrame, model: Model | None, options: Mapping[str, Any]) -> _Cases:
        if not isinstance(frame, DataFrame):
            raise TypeError(f"expected a Spark DataFrame, not {type(frame).__name__}")
        head = frame.limit(HEAD_ROWS).toArrow()
        if not head.num_rows:
            raise DataError("the DataFrame has no rows")
        found = columns_of(head, options, None if model is None else native_of(model))
        used = found["used"]
        if found["events"] and not found["id"]:
            raise UnsuitableError("Spark shares out events by case; name its columns with `case`")
        frame = frame.select(*map(_column, used))
        if not set(found["id"]) <= set(used):
            raise UnsuitableError("the ids are fields of a struct; select them as columns first")
        return cls(frame, head.select(used), found["id"], found["events"])

    def sample(self, rows: int, seed: int) -> tuple[Any, bool]:
        """Whole cases with about so many rows, as an Arrow table, and whether they are all."""
        if rows < 1:
            raise UsageError(f"`sample_rows` is {rows}, but must be at least 1")
        lists = [name for name, kind in self.frame.dtypes if kind.startswith("array")]
        size = functions.lit(1)
        for name in lists[:1]:
            size = functions.greatest(functions.size(_column(name)), size)
        total = self.frame.select(functions.sum(size)).collect()[0][0]
        if total <= rows:
            return self.frame.toArrow(), True
        # A hash, unlike a random number, picks the same rows when a task is run again.
        key = [*map(_column, self.keys)] or [functions.monotonically_increasing_id()]
        scale = 2**40
        place = functions.pmod(functions.xxhash64(functions.lit(str(seed)), *key), scale)
        # The limit guards the driver against a few huge cases.
        sample = self.frame.where(place < scale * rows // total).limit(4 * rows + 1).toArrow()
        if not 0 < sample.num_rows <= 4 * rows:
            raise UnsuitableError(
                "the cases are too few and too long to sample; raise `sample_rows`"
            )
        return sample, False

    def grouped(self) -> DataFrame:
        """The frame with each case's rows together, in the order that they had."""
        if not self.has_event_rows:
            return self.frame
        keys = [*map(_column, self.keys)]
        numbered = self.frame.withColumn(_ORDER, functions.monotonically_increasing_id())
        return numbered.repartition(*keys).sortWithinPartitions(*keys, _ORDER).drop(_ORDER)

    @property
    def case(self) -> list[str]:
        """The columns that tie rows together."""
        return self.keys if self.has_event_rows else []


def _column(name: str) -> Column:
    return functions.col(f"`{name.replace('`', '``')}`")


def _pieces(batches: Iterable[Any], case: list[str], rows: int) -> Iterator[_native.Source]:
    """Cut a partition into tables of whole cases, so that memory does not follow its size."""
    held: list[Any] = []
    size = 0
    for batch in batches:
        cut = _last_case(batch, case) if size + batch.num_rows >= rows else 0
        if cut:
            yield _native.Source.arrow(pyarrow.Table.from_batches([*held, batch.slice(0, cut)]))
            held, size = [], 0
        held.append(batch.slice(cut))
        size += batch.num_rows - cut
    if size:
        yield _native.Source.arrow(pyarrow.Table.from_batches(held))


def _last_case(batch: Any, case: list[str]) -> int:
    """Where the batch's last case begins, which may go on in the next."""
    if not case or not batch.num_rows:
        return int(batch.num_rows)
    firsts = (pyarrow.compute.not_equal(batch[name], batch[name][-1]) for name in case)
    others = (pyarrow.compute.indices_nonzero(differs) for differs in firsts)
    return max((rows[-1].as_py() + 1 for rows in others if len(rows)), default=0)


def _for_executors(options: Mapping[str, Any]) -> dict[str, Any]:
    # Spark already runs a task on each core.
    return {**options, "progress": False, "threads": 1}


def _fit(
    model: Model, cases: _Cases, options: Mapping[str, Any], normal: Sequence[_native.Source] = ()
) -> Model:
    given, case, rows = _for_executors(options), cases.case, _PIECE_ROWS

    def count(batches: Iterable[Any]) -> Iterator[Any]:
        pieces = _pieces(batches, case, rows)
        return _as_row(call("count", given, [native_of(model)], [piece]) for piece in pieces)

    def add(batches: Iterable[Any]) -> Iterator[Any]:
        packets = itertools.chain.from_iterable(batch["counts"].to_pylist() for batch in batches)
        return _as_row(map(_native.Counts.from_bytes, packets))

    # Counts travel as the results of tasks, of which Spark keeps one however often a task is run.
    parts = cases.grouped().mapInArrow(count, "counts binary")
    sums = parts.repartition(_ADDERS).mapInArrow(add, "counts binary").collect()
    total = _sum(_native.Counts.from_bytes(bytes(row[0])) for row in sums)
    return Model(call("fit_counts", options, [native_of(model)], normal, counts=total))


def _sum(parts: Iterator[_native.Counts]) -> _native.Counts | None:
    total = next(parts, None)
    for part in parts:
        if total is not None:
            total.merge(part)
    return total


def _as_row(parts: Iterator[_native.Counts]) -> Iterator[Any]:
    total = _sum(parts)
    if total is not None:
        yield pyarrow.record_batch({"counts": [total.to_bytes()]})


def _apply(command: str, model: Model, frame: DataFrame, options: Mapping[str, Any]) -> DataFrame:
    cases = _Cases.of(frame, model, options)
    given, case, rows = _for_executors(options), cases.case, _PIECE_ROWS
    if not cases.keys:
        # Numbers from 1 would begin again in each piece.
        numbered = frame.withColumn("id", functions.monotonically_increasing_id() + 1)
        cases, given["id"] = _Cases.of(numbered, model, {**options, "id": "id"}), "id"
    # The first rows give the result's type, and any error or warning before a job is started.
    example = call(command, given, [native_of(model)], [_native.Source.arrow(cases.head)])
    fields = pyarrow.table(example).schema
    schema = pyarrow.schema((field.name, _for_spark(field.type)) for field in fields)

    def run(batches: Iterable[Any]) -> Iterator[Any]:
        for piece in _pieces(batches, case, rows):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", PdfaWarning)
                table = pyarrow.table(call(command, given, [native_of(model)], [piece]))
            yield from table.cast(schema).to_batches()

    return cases.grouped().mapInArrow(run, from_arrow_schema(schema, prefer_timestamp_ntz=True))


def _for_spark(kind: Any) -> Any:
    """The type with the 32-bit offsets that Spark expects."""
    if pyarrow.types.is_large_list(kind):
        return pyarrow.list_(_for_spark(kind.value_type))
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([(field.name, _for_spark(field.type)) for field in kind])
    return pyarrow.string() if pyarrow.types.is_large_string(kind) else kind
