"""Spark, on two executor processes that listen only on loopback, against one machine."""

import os
import random
import sys

import pyarrow
import pytest
from pyspark import TaskContext
from pyspark.sql import SparkSession

import pdfa
import pdfa.spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", PYSPARK_PYTHON=sys.executable
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "500",
        "spark.sql.warehouse.dir": str(folder),
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pdfa.spark, "_PIECE_ROWS", 2000)


@pytest.fixture(scope="module")
def source(root):
    return pdfa.load(root / "fixtures/service-target.json")


@pytest.fixture(scope="module")
def events(source):
    """Shuffled events, with a symbol so rare that a sample lacks it."""
    cases = [*source.sample(4000, seed=1), ["connect", "rare"], ["connect", "rarer"]]
    rows = [
        {"case": case, "activity": symbol, "time": step, "notes": [1.5]}
        for case, symbols in enumerate(cases)
        for step, symbol in enumerate(symbols)
    ]
    random.Random(1).shuffle(rows)
    return pyarrow.Table.from_pylist(rows)


@pytest.fixture(scope="module")
def frame(spark, events, tmp_path_factory):
    import pyarrow.parquet

    folder = tmp_path_factory.mktemp("events")
    for part, batch in enumerate(events.to_batches(max_chunksize=len(events) // 2 + 1)):
        pyarrow.parquet.write_table(pyarrow.table(batch), folder / f"{part}.parquet")
    return spark.read.parquet(str(folder))


def by_id(table):
    return {row["id"]: row for row in table.to_pylist()}


def test_a_sample_and_all_counts_match_one_machine(frame, events, source):
    model, local = pdfa.spark.learn(frame, sample_rows=15_000), pdfa.learn(events)
    fresh = source.sample(5000, seed=2)
    bits = [each.eval(fresh)["bits_per_symbol"] for each in (model, local)]
    assert bits[0] == pytest.approx(bits[1], rel=0.01)
    assert set(model.alphabet) == set(local.alphabet)
    sampled, counted = (data["sequences"] for data in model.to_dict()["metadata"]["training"])
    assert sampled < 2000
    assert counted == 4002


# The driver sees only pieces of the shuffled cases, which must not pass for drift.
@pytest.mark.filterwarnings("error:.*left the model")
def test_rows_equal_one_machines(frame, events):
    model = pdfa.learn(events, goal="detect")
    for name in ["score", "predict", "detect"]:
        found = getattr(pdfa.spark, name)(model, frame).toArrow()
        expected = getattr(model, name)(events)
        assert by_id(found) == by_id(expected.select(found.column_names)), name


def test_a_retried_task_counts_nothing_twice(spark, source, tmp_path):
    sequences = source.sample(6000, seed=3)
    table = pyarrow.table({"sequence": sequences})

    def fail_once_at_the_end(batches):
        yield from batches
        context = TaskContext.get()
        if context.attemptNumber() == 0:
            (tmp_path / str(context.partitionId())).touch()
            raise RuntimeError("the first attempt fails")

    frame = spark.createDataFrame(table).repartition(2)
    model = pdfa.spark.fit(source, frame.mapInArrow(fail_once_at_the_end, frame.schema))
    assert len(list(tmp_path.iterdir())) == 2
    assert model.to_dict()["states"] == source.fit(table).to_dict()["states"]

    scores = pdfa.spark.score(source, frame).toArrow()
    assert len(set(scores["id"].to_pylist())) == 6000
    assert sorted(scores["log_prob"].to_pylist()) == sorted(map(source.log_prob, sequences))


def test_a_fitted_detector_stays_calibrated(frame, source):
    old = pdfa.learn(source.sample(2000, seed=4), goal="detect")
    model = pdfa.spark.fit(old, frame, sample_rows=25_000)
    assert "rare" in model.alphabet
    alarms = model.detect(source.sample(5000, seed=5), false_alarm=0.01)
    assert sum(row["anomaly"] for row in alarms) < 100
    assert model.detect([["connect", "logout", "open"]], false_alarm=0.01)[0]["anomaly"]
