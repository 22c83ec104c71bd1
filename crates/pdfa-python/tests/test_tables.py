"""Data in every form gives what the program gives for the file, and comes back in that form."""

import datetime
import json
from pathlib import Path

import numpy
import pandas
import polars
import pyarrow
import pyarrow.csv
import pytest

import pdfa

READERS = {
    "pandas": (pandas.read_csv, pandas.DataFrame),
    "pandas of objects": (lambda path: pandas.read_csv(path, dtype=object), pandas.DataFrame),
    "pandas of categories": (
        lambda path: pandas.read_csv(path, dtype="category"),
        pandas.DataFrame,
    ),
    "polars": (lambda path: polars.read_csv(path, try_parse_dates=True), polars.DataFrame),
    "lazy polars": (polars.scan_csv, polars.DataFrame),
    "arrow": (pyarrow.csv.read_csv, pyarrow.Table),
    "records": (lambda path: polars.read_csv(path).to_dicts(), list),
    "path": (str, list),
    "paths": (lambda path: [path], list),
    "paths as strings": (lambda path: [str(path)], list),
    "open file": (lambda path: path.open("rb"), list),
}


def dicts(table):
    if isinstance(table, pandas.DataFrame):
        table = pyarrow.Table.from_pandas(table)
    return table if isinstance(table, list) else pyarrow.table(table).to_pylist()


@pytest.mark.parametrize("form", READERS)
def test_models_and_scores_equal_the_programs(form, orders, run, run_for_rows):
    read, kind = READERS[form]
    run("learn", orders, "-o", "expected.json")
    model = pdfa.learn(read(orders))
    model.save("found.json")
    assert Path("found.json").read_bytes() == Path("expected.json").read_bytes()

    scores, expected = model.score(read(orders)), run_for_rows("score", "found.json", orders)
    assert isinstance(scores, kind)
    assert list(dicts(scores)[0]) == list(expected[0])
    found = [(str(row["id"]), row["log_prob"]) for row in dicts(scores)]
    assert found == [(row["id"], float(row["log_prob"])) for row in expected]


def test_predictions_equal_the_programs(model, root, run):
    path = root / "fixtures/orders-open.csv"
    model.save("m.json")
    printed = run("predict", "m.json", path, "--completions", 2).splitlines()
    for data in [path, polars.read_csv(path), pandas.read_csv(path)]:
        rows = dicts(model.predict(data, completions=2))
        assert [{**row, "id": str(row["id"])} for row in rows] == list(map(json.loads, printed))


@pytest.mark.parametrize(
    "ids",
    [
        polars.Series([7, 2**40, 7]),
        polars.Series([7, 3, 7], dtype=polars.UInt8),
        polars.Series(["007", "7", "007"]),
        polars.Series(["b", "a", "b"], dtype=polars.Categorical),
        polars.Series([1.0, 2.5, 1.0]),
        polars.Series([datetime.date(2024, 1, day) for day in (2, 1, 2)]),
    ],
    ids=lambda ids: str(ids.dtype),
)
def test_ids_keep_their_type_and_join(ids):
    frame = polars.DataFrame({"case": ids, "activity": ["a", "a", "b"]})
    model = pdfa.learn(frame)
    for rows in [model.score(frame), model.predict(frame), pdfa.cat(frame)]:
        assert rows["id"].dtype == ids.dtype
        assert frame.join(rows, left_on="case", right_on="id").height == 3
    frame = frame.to_pandas()
    joined = frame.merge(model.score(frame), left_on="case", right_on="id")
    assert sorted(joined["length"]) == [1, 2, 2]


def test_an_id_of_several_parts_has_its_columns_beside_it():
    frame = polars.DataFrame({"user": [1, 1, 2], "visit": [5, 5, 5], "page": ["a", "b", "a"]})
    rows = pdfa.cat(frame, case=["user", "visit"], symbol="page")
    assert rows.select("user", "visit", "symbols").rows() == [(1, 5, ["a", "b"]), (2, 5, ["a"])]
    windows = pdfa.cat(frame, case="user", symbol="page", window=1)
    assert windows["user"].to_list() == [1, 1, 2]


def test_a_pm4py_frame_is_read_in_the_order_of_its_times():
    frame = pandas.DataFrame(
        {
            "case:concept:name": ["x", "x"],
            "concept:name": ["ship", "pack"],
            "time:timestamp": pandas.to_datetime(["2024-01-02", "2024-01-01"], utc=True),
            "anything": [1, "two"],
        }
    )
    for data in [frame, frame.set_index("case:concept:name")]:
        assert list(pdfa.cat(data)["symbols"][0]) == ["pack", "ship"]


def test_sequences_in_any_form_are_the_same():
    lists = [["1", "2"], [], ["2"], ["2"]]
    forms = [
        lists,
        (tuple(map(int, symbols)) for symbols in lists),
        [numpy.array(symbols, dtype=int) for symbols in lists],
        pandas.Series(lists),
        polars.Series(lists),
        polars.DataFrame({"sequence": lists}),
    ]
    for form in forms:
        assert [row["symbols"] for row in dicts(pdfa.cat(form))] == lists
    assert [row["id"] for row in pdfa.cat({(1, 2): ["a"], "k": ["b"]})] == [(1, 2), "k"]


def test_strings_are_split_as_the_model_was():
    words = pdfa.learn(["open read close", "open close"] * 20)
    assert words.alphabet == ["open", "read", "close"]
    assert words.log_prob("open close") == words.log_prob(["open", "close"])
    chars = pdfa.learn(["cat", "cart"] * 20, split="chars")
    assert (
        chars.log_prob("cat") == chars.log_prob(list("cat")) == chars.score(["cat"])[0]["log_prob"]
    )


@pytest.mark.parametrize("data", [[["a", None]], [["a", 1.5]], [{"a", "b"}], [["a"], "b"], 5, [5]])
def test_what_is_no_sequence_is_refused(data):
    with pytest.raises(TypeError):
        pdfa.learn(data)


def test_an_alarms_position_stays_an_integer_in_pandas():
    model = pdfa.learn([["a", "b"]] * 2000, goal="detect")
    alarms = model.detect(pandas.Series({"good": ["a", "b"], "bad": ["b"]}))
    assert list(alarms["id"]) == ["good", "bad"]
    assert list(alarms["anomaly"]) == [False, True]
    assert alarms["position"].dtype == "Int64"


def test_outcomes_and_times_are_columns_of_their_own_types(model, root):
    frame = polars.read_csv(root / "fixtures/orders-open.csv")
    outcome = model.alphabet[-1]
    rows = model.predict(frame, reach=outcome)
    assert rows["reach"].struct.field(outcome).is_between(0, 1).all()
    assert (rows["remaining_seconds"].struct.field("median") >= 0).all()


def test_groups_of_a_table_are_compared():
    teams = [("north", "pack"), ("south", "ship")] * 100
    frame = polars.DataFrame(teams, schema=["team", "activity"], orient="row").with_row_index(
        "case"
    )
    assert pdfa.compare(frame, by="team")["p_value"] < 0.01
    assert "north" in pdfa.compare_report(frame, by="team").html
