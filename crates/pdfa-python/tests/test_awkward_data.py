"""Tables and streams as people really have them, each with a reading that is known."""

import collections
import datetime
import pickle
import queue
import re
from pathlib import Path

import numpy
import pandas
import polars
import pytest

import pdfa

SESSIONS = [["open", "read", "close"], ["open", "close"]] * 1000
LOG_PATTERN = r"sid=(\w+)"


def read(data, **options):
    rows = pdfa.cat(data, **options)
    if not isinstance(rows, list):
        rows = rows.to_dicts() if isinstance(rows, polars.DataFrame) else rows.to_dict("records")
    return {row["id"]: list(row["symbols"]) for row in rows}


def test_times_are_ordered_across_a_change_of_the_clocks():
    # In Berlin these read 02:40 and then 02:10.
    moments = pandas.to_datetime(["2024-10-27 01:10Z", "2024-10-27 00:40Z"])
    frame = pandas.DataFrame(
        {"case": [1, 1], "activity": ["late", "early"], "time": moments.tz_convert("Europe/Berlin")}
    )
    for data in [frame, polars.from_pandas(frame), frame.astype({"time": object})]:
        assert read(data) == {1: ["early", "late"]}
    assert list(pdfa.cat(frame, times=True)["times"][0]) == [1729989600, 1729991400]


@pytest.mark.parametrize("missing", [None, numpy.nan, pandas.NA])
def test_a_missing_symbol_is_refused_or_skipped(missing):
    rows = [{"case": "a", "activity": name, "note": missing} for name in ["x", missing, "y"]]
    frame = pandas.DataFrame(rows)
    for data in [rows, frame, frame.astype(object), frame.astype("category")]:
        with pytest.raises(pdfa.DataError, match="skip_incomplete=True"):
            pdfa.cat(data)
        assert read(data, skip_incomplete=True) == {"a": ["x", "y"]}


def test_spare_columns_of_objects_change_nothing():
    size = 12_000
    frame = pandas.DataFrame(
        {
            "case": [f"c{row // 2}" for row in range(size)],
            "activity": ["pack", "ship"] * (size // 2),
            "team": ["north"] * (size // 2) + ["south"] * (size // 2),
            "extra": [object()] * size,
        },
        dtype=object,
    )
    assert read(frame) == read(frame[["case", "activity"]].astype("string"))
    assert len(read(frame, where={"team": "south"})) == size // 4
    assert [group["name"] for group in pdfa.compare(frame, by="team")["groups"]] == [
        "north",
        "south",
    ]


def test_a_series_keeps_its_index():
    frame = pandas.DataFrame({"user": [7, 7, 8], "day": [1, 1, 2], "page": ["a", "b", "a"]})
    assert read(frame.groupby("user")["page"].agg(list)) == {7: ["a", "b"], 8: ["a"]}
    by_both = frame.groupby(["user", "day"])["page"].agg(list)
    assert read(by_both) == {"7__1": ["a", "b"], "8__2": ["a"]}


def test_counts_in_any_form_are_counts():
    texts = ["a b"] * 9 + ["a c"]
    series = pandas.Series(texts, name="path")
    for data in [
        collections.Counter(texts),
        {("a", "b"): 9, ("a", "c"): 1, ("z",): 0},
        {"sequence": ["a b", "a c"], "count": [9, 1]},
        series.value_counts(),
        series.groupby(series).size(),
        series.to_frame("sequence").value_counts(),
    ]:
        rows = pdfa.cat(data)
        rows = rows if isinstance(rows, list) else rows.to_dict("records")
        assert [(list(row["symbols"]), row["count"]) for row in rows] == [
            (["a", "b"], 9),
            (["a", "c"], 1),
        ]
    huge = collections.Counter({("a", "b"): 10**12, ("c",): 1})
    assert [row["id"] for row in pdfa.learn(huge).score(huge)] == list(huge)
    with pytest.raises(TypeError, match="dict"):
        pdfa.learn(collections.Counter(texts).most_common())


def test_a_series_of_events_is_not_split_into_letters():
    times = pandas.date_range("2024-01-01", periods=3)
    frame = pandas.DataFrame({"case": [1, 1, 2], "time": times, "activity": ["on", "off", "on"]})
    for series in [
        frame.set_index(["case", "time"])["activity"],
        frame.set_index("case")["activity"],
        frame.groupby("case")["activity"].agg(" ".join),
    ]:
        assert read(series) == {1: ["on", "off"], 2: ["on"]}
    for kind in [pandas.Series, polars.Series]:
        assert list(read(kind([200, 404]), window=2).values()) == [["200", "404"]]
    for series in [frame["activity"], polars.from_pandas(frame)["activity"]]:
        assert next(iter(read(series, window=2).values())) == ["on", "off"]
        with pytest.raises(pdfa.DataError, match="case"):
            pdfa.cat(series)


def test_ids_join_to_the_rows_that_they_came_from():
    frame = pandas.DataFrame({"shop": [2, 2, 3], "activity": ["a", "b", "a"]})
    assert read(frame.groupby("shop").agg(sequence=("activity", list))) == {2: ["a", "b"], 3: ["a"]}
    assert read(frame.assign(case=[1001, 1001, "A7"])) == {1001: ["a", "b"], "A7": ["a"]}


@pytest.mark.parametrize("symbols", [[1.0, 2.0], [True, False]])
def test_a_symbol_has_one_name_by_every_route(symbols):
    frame = pandas.DataFrame({"case": ["c", "c"], "activity": symbols})
    assert read(frame) == read(frame.to_dict("records"))
    plain = [value if isinstance(value, bool) else int(value) for value in symbols]
    assert read([plain])[1] == read(frame)["c"]


def test_what_would_be_learned_as_names_is_refused():
    frame = pandas.DataFrame({"case": [1], "activity": ["a"]})
    with pytest.raises(TypeError, match="DataFrame"):
        pdfa.learn([frame, frame])
    with pytest.raises(FileNotFoundError):
        pdfa.learn(["january.csv", "february.csv"])
    assert pdfa.learn(["open a.txt", "open b.txt"]).alphabet == ["open", "a.txt", "b.txt"]


def test_the_lines_of_a_log_are_read_as_its_file_is(root):
    path = root / "fixtures/service.log"
    lines = path.read_text().splitlines()
    model = pdfa.learn(path, case_pattern=LOG_PATTERN)
    for data in [lines, pandas.Series(lines), polars.Series(lines)]:
        assert pdfa.learn(data, case_pattern=LOG_PATTERN) == model
    assert model.score(lines) == model.score(path)


@pytest.fixture(scope="module")
def detector():
    return pdfa.learn(SESSIONS, goal="detect")


@pytest.mark.parametrize(
    "items",
    [
        [
            {"case": "a", "activity": name, "time": datetime.date(2024, 1, 1)}
            for name in ["open", "fly"]
        ],
        ["case,activity", "a,open", "a,fly"],
        [["open", "fly"]],
    ],
    ids=["dicts", "lines", "sequences"],
)
def test_an_alarm_does_not_wait_for_the_next_event(items, detector):
    events = queue.Queue()
    for item in items:
        events.put(item)

    def source():
        # If the alarm did wait, this would fail with `queue.Empty`.
        while item := events.get(timeout=60):
            yield item

    rows = detector.follow(source())
    assert next(rows)["cause"] == "unknown symbol fly"
    events.put(None)
    assert list(rows) == []


def test_a_failure_of_the_followed_iterator_is_raised(detector):
    def source():
        yield ["open", "close"]
        raise ConnectionError

    with pytest.raises(ConnectionError):
        list(detector.follow(source()))


def test_an_open_file_is_followed_to_its_end(detector):
    Path("done.csv").write_text("case,activity\n1,open\n2,open\n1,close\n2,open")
    with open("done.csv") as lines:
        assert {row["id"]: row["anomaly"] for row in detector.follow(lines)} == {
            "1": False,
            "2": True,
        }


def test_no_rows_give_no_rows(detector):
    frame = pandas.DataFrame({"case": [7], "activity": ["open"]})
    for method in [detector.score, detector.predict, detector.detect]:
        assert method([]) == []
        assert list(method(frame[:0]).columns) == list(method(frame).columns)
        assert method(polars.from_pandas(frame[:0]))["id"].dtype == polars.Int64


def test_every_form_of_a_table_is_one():
    columns = {"case": ["k", "k"], "activity": ["b", "a"]}
    spare = {"none": None, "lists": [[], []], "wide": polars.Series([1, 2], dtype=polars.Int128)}
    assert read(columns) == read(polars.DataFrame({**columns, **spare})) == {"k": ["b", "a"]}
    days = pandas.to_datetime(["2024-01-02", "2024-01-01"])
    assert read(pandas.DataFrame(columns, index=days)) == {"k": ["a", "b"]}
    assert read({"x": ["a", "b"], "y": ["b", "a"]}) == {"x": ["a", "b"], "y": ["b", "a"]}


def test_options_take_pythons_own_values():
    days = pandas.to_datetime(["2024-01-01", "2024-01-03", "2024-01-03"])
    frame = pandas.DataFrame(
        {"case": [1, 1, 2], "activity": list("abc"), "time": days, "paid": [True, False, True]}
    )
    assert read(frame, where={"activity": {"a", "b"}}) == {1: ["a", "b"]}
    assert read(frame, where={"paid": False}) == {1: ["b"]}
    for gap in [datetime.timedelta(days=1), numpy.timedelta64(86400 * 10**9, "ns")]:
        assert len(read(frame, gap=gap)) == 3
    lines = ["2025-01-06 09:00:02 sid=k opened"]
    assert list(read(lines, case_pattern=re.compile(LOG_PATTERN))) == ["k"]


def test_one_sequence_without_its_brackets_is_noticed(detector):
    with pytest.warns(pdfa.PdfaWarning, match="whole sequence"):
        detector.predict(["open", "read"])


def test_pages_and_states_survive_pickles(detector):
    page, state = detector.report(), detector.start.step("open")
    assert pickle.loads(pickle.dumps(page)).html == page.html
    assert pickle.loads(pickle.dumps(state)) == state != detector.start
