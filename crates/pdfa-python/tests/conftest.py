"""The tests run against the installed wheel, whose `pdfa` command gives the expected results."""

import csv
import io
import subprocess
import sysconfig
from pathlib import Path

import pytest

import pdfa

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def orders():
    return ROOT / "fixtures/orders.csv"


@pytest.fixture(scope="session")
def model(orders):
    return pdfa.learn(orders)


@pytest.fixture(scope="session")
def program():
    return Path(sysconfig.get_path("scripts")) / "pdfa"


@pytest.fixture(scope="session")
def run(program):
    def run(*arguments):
        return subprocess.run(
            [program, *map(str, arguments)], check=True, capture_output=True, text=True
        ).stdout

    return run


@pytest.fixture(scope="session")
def run_for_rows(run):
    return lambda *arguments: list(csv.DictReader(io.StringIO(run(*arguments))))
