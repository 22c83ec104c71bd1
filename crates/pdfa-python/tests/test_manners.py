"""The package behaves as Python's users expect."""

import copy
import datetime
import doctest
import gc
import inspect
import json
import logging
import math
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import nbclient
import nbformat
import pytest

import pdfa
from pdfa._call import call

SESSIONS = [["open", "read", "close"], ["open", "close"]] * 1000


def test_the_docstrings_examples_are_true():
    names = {"pdfa": pdfa, "sessions": SESSIONS, "model": pdfa.learn(SESSIONS, goal="detect")}
    runner = doctest.DocTestRunner()
    for name in ["__doc__", *pdfa.__all__]:
        for example in doctest.DocTestFinder().find(getattr(pdfa, name), name, False, names):
            runner.run(example)
    assert runner.tries > 25
    assert runner.failures == 0


def test_every_command_and_option_of_the_program_is_there(run):
    commands = re.findall(r"^  (\w+)  ", run("--help").split("Commands:")[1], re.MULTILINE)
    # These are about printing, or are methods of their own.
    elsewhere = {"help", "verbose", "json", "output", "force", "limit", "save", "follow", "idle"}
    for command in set(commands) - {"help", "pdfa"}:
        function = getattr(pdfa, command, None) or getattr(pdfa.Model, command)
        flags = re.findall(r"^ +(?:-\w, )?--([\w-]+)", run(command, "--help"), re.MULTILINE)
        keywords = {flag.replace("-", "_") for flag in flags} - elsewhere - {"fail_on_alarm"}
        assert keywords <= set(inspect.signature(function).parameters), command
    assert "max_states: " in pdfa.learn.__doc__


def test_summaries_are_the_programs_json(model, orders, root, run):
    model.save("m.json")
    fresh = root / "fixtures/orders-test.csv"
    bounds = ["--algorithm", "palmer-goldberg", "--target", "m.json", "--samples", 10**30]
    cases = [
        (model.summary, ["learn", orders, "-o", "m.json"]),
        (model.info(top=2), ["info", "m.json", "--top", 2]),
        (model.eval(fresh, train=orders), ["eval", "m.json", fresh, "--train", orders]),
        (model.certify(fresh, delta=0.1), ["certify", "m.json", fresh, "--delta", 0.1]),
        (model.distance(model), ["distance", "m.json", "m.json"]),
        (
            pdfa.bounds(algorithm="palmer-goldberg", target=model, samples=10**30),
            ["bounds", *bounds],
        ),
    ]
    for found, arguments in cases:
        assert json.loads(json.dumps(found)) == json.loads(run(*arguments, "--json")), arguments


def test_a_pac_learner_keeps_its_promise(root):
    target = pdfa.load(root / "fixtures/service-target.json")
    model = pdfa.learn(target=target, algorithm="clark-thollard", epsilon=0.05)
    assert model.summary["guarantee"] == "proven"
    assert target.distance(model)["kl"] <= 0.05
    assert model.distance(target)["kl"] == math.inf


def test_errors_are_typed_and_name_keywords(model, orders):
    Path("package.json").write_text("{}")
    Path("bad.jsonl").write_text('["a"]\n["b"\n')
    cases = [
        (lambda: pdfa.learn(orders, holdout=2), pdfa.UsageError, "`holdout` is 2"),
        (lambda: pdfa.learn(orders, holdout=math.nan), pdfa.UsageError, "`holdout`"),
        (lambda: pdfa.learn(orders, seed=1, goal="best"), pdfa.UsageError, "`goal`"),
        (lambda: pdfa.learn(orders, seed=-1), pdfa.UsageError, "`seed`"),
        (lambda: pdfa.learn(orders, max_state=3), TypeError, "did you mean 'max_states'"),
        (lambda: pdfa.learn("bad.jsonl"), pdfa.DataError, "line 2"),
        (lambda: pdfa.learn([]), pdfa.DataError, "no sequences"),
        (lambda: pdfa.learn(orders, limit={"alphabet": 2}), pdfa.LimitError, 'limit="alphabet=N"'),
        (lambda: pdfa.load("absent.json"), FileNotFoundError, "absent.json"),
        (lambda: model.detect(orders), pdfa.UnsuitableError, 'goal="detect"'),
        (lambda: model.certify(orders), pdfa.UnsuitableError, "holdout=0.2"),
        (lambda: model.save("package.json"), FileExistsError, "force=True"),
        (lambda: model.distance("m.json"), TypeError, "pdfa.load"),
        (lambda: pdfa.Model.from_dict({"states": [{"stop": 2}]}), pdfa.DataError, "sum to 1"),
    ]
    for attempt, kind, words in cases:
        with pytest.raises(kind, match=re.escape(words)) as caught:
            attempt()
        assert "--" not in str(caught.value)
        assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert Path("package.json").read_text() == "{}"


def test_notes_are_logged_and_warnings_point_at_the_caller(model, orders, caplog):
    with caplog.at_level(logging.INFO, "pdfa"), pytest.warns(pdfa.PdfaWarning) as caught:
        model.eval(orders)
    assert "training data" in str(caught[0].message)
    assert caught[0].filename == __file__
    assert caplog.messages[0].startswith("read csv")


def test_a_model_survives_pickles_and_dicts(orders):
    model = pdfa.learn(SESSIONS, goal="detect", window=2)
    as_dict = json.loads(json.dumps(model.to_dict()))
    for again in [
        pickle.loads(pickle.dumps(model)),
        copy.deepcopy(model),
        pdfa.Model.from_dict(as_dict),
    ]:
        assert again == model
        assert again.detect([["close", "open", "read"]]) == model.detect(
            [["close", "open", "read"]]
        )
    assert model != pdfa.learn(orders)


def test_a_walk_multiplies_out_to_the_score(model):
    for sequence in model.sample(20):
        state, probability = model.start, 1.0
        for symbol in sequence:
            assert sum(state.next.values()) == pytest.approx(1)
            state, probability = state.step(symbol), probability * state.next[symbol]
        assert math.log(probability * state.stop) == pytest.approx(model.log_prob(sequence))
    with pytest.raises(IndexError):
        model.state(model.states)


def test_ctrl_c_interrupts_work_that_leaves_the_gil_free(model):
    # A process that a shell started in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        model.sample(10**18, output=os.devnull, progress=lambda stage: started.set())
    assert model.info()["states"] == model.states


def test_a_panic_is_an_exception(model):
    with pytest.raises(pdfa.InternalError):
        call("no such command", {})
    assert model.log_prob([]) < 0


def test_progress_names_each_stage(orders):
    stages = []
    pdfa.learn(orders, holdout=0.2, progress=stages.append)
    assert stages[:2] == ["reading", "learning"]
    assert "certifying" in stages


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_learn(model, orders):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(pdfa.learn, [orders]).get(60) == model


def test_a_growing_file_is_followed():
    model = pdfa.learn(SESSIONS, goal="detect")
    Path("live.csv").write_text("case,activity\n1,open\n1,explode\n")
    rows = model.follow("live.csv", idle=datetime.timedelta(minutes=5))
    assert next(rows)["anomaly"]
    rows.close()


def test_importing_needs_no_other_package():
    script = "import pdfa, sys; pdfa.learn([['a']]).score([['a']]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "polars", "pyarrow", "pyspark"} & set(loaded)


def test_the_command_keeps_its_exit_statuses(program):
    for arguments, status in [(["--version"], 0), (["info", "absent"], 1), (["nonsense"], 2)]:
        assert (
            subprocess.run([program, *arguments], capture_output=True, check=False).returncode
            == status
        )


def test_the_docs_examples_run(root):
    Path("fixtures").symlink_to(root / "fixtures")
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    names = {}
    for block in blocks:
        if "pdfa.spark" not in block:
            exec(block, names)  # noqa: S102
    assert "model" in names


def test_the_notebook_runs_and_shows_its_pictures(root):
    notebook = nbformat.read(root / "docs/tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=root / "docs")
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert any("image/svg+xml" in output for output in outputs)
    assert any(output.get("text/html", "").startswith("<iframe") for output in outputs)


def test_rows_are_separate_objects_and_the_collector_is_left_as_it_was():
    model = pdfa.learn([["a", "b"]] * 10)
    try:
        for switch, is_on in [(gc.disable, False), (gc.enable, True)]:
            switch()
            first, second = model.predict([["a"], ["a"]])
            assert gc.isenabled() == is_on
            assert first["next"] == second["next"] and first["next"][0] is not second["next"][0]
    finally:
        gc.enable()
