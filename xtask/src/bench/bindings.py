"""The figures of docs/python.md. It needs the wheel installed, with each job's own packages.

bindings.py calls                      one sequence, and the import
bindings.py frames FOLDER BINARY       ten million events, beside the binary and pm4py
bindings.py pautomac FILE...           learning in one process, beside AALpy
bindings.py spark FOLDER EVENTS        two executors, beside a bare group-by
"""

import contextlib
import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pdfa

TARGET = Path(__file__).parents[3] / "fixtures/service-target.json"
PART_EVENTS = 2_500_000


def calls() -> None:
    """Times calls on one sequence of five symbols, and `import pdfa` in new processes."""
    model = pdfa.load(TARGET)
    sequence = next(symbols for symbols in model.sample(1000) if len(symbols) >= 5)[:5]
    works: dict[str, Callable[[], object]] = {
        "log_prob(one)": lambda: model.log_prob(sequence),
        "score([one])": lambda: model.score([sequence]),
        "predict([one])": lambda: model.predict([sequence]),
    }
    for name, work in works.items():
        best = min(timeit.repeat(work, timer=time.process_time, number=2000))
        print(f"{name}: {best / 2000 * 1e6:.2f} microseconds")
    script = "import time; t = time.process_time(); import pdfa; print(time.process_time() - t)"
    imports = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5)]
    print(f"import pdfa: {min(imports) * 1e3:.1f} ms")


def frames(folder: str, binary: str) -> None:
    """Times learning from frames that are already in memory, and the binary on their files."""
    polars, pm4py = import_module("polars"), import_module("pm4py")
    log = events(Path(folder), 10**7)
    frame = polars.read_parquet(log)
    command = [binary, "learn", str(log), "-o", os.devnull]
    report(
        "the binary on Parquet", lambda: subprocess.run(command, check=True, capture_output=True)
    )
    report("pdfa.learn on Polars", lambda: pdfa.learn(frame))
    names = {"case": "case:concept:name", "activity": "concept:name", "time": "time:timestamp"}
    # pm4py insists on ids that are text.
    table = frame.cast({"case": polars.String}).rename(names).to_pandas()
    report("pdfa.learn on pandas", lambda: pdfa.learn(table))
    report("pm4py.discover_dfg", lambda: pm4py.discover_dfg(table))
    objects = table.astype({names["case"]: object, names["activity"]: object})
    report("pdfa.learn on pandas with object columns", lambda: pdfa.learn(objects))
    report("pm4py.discover_dfg on those", lambda: pm4py.discover_dfg(objects))


def pautomac(*paths: str) -> None:
    """Times both learners on the same lists of symbols."""
    alergia = import_module("aalpy.learning_algs").run_Alergia
    sys.setrecursionlimit(1_000_000)

    def race(path: str) -> None:
        sequences = [row["symbols"] for row in pdfa.cat(path) for _ in range(row["count"])]
        traces = [["start", *symbols, "stop"] for symbols in sequences]
        report(f"{Path(path).name}, pdfa", lambda: pdfa.learn(sequences))
        report(f"{Path(path).name}, AALpy", lambda: alergia(traces, "mc"))

    for path in paths:
        race(path)


def spark(folder: str, count: str) -> None:
    """Times `pdfa.spark.learn` on two executors of one core each, bound to loopback."""
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost", PYSPARK_PYTHON=sys.executable
    )
    sql, on_spark = import_module("pyspark.sql"), import_module("pdfa.spark")
    # Written by another process, so that this one's peak memory is the driver's.
    subprocess.run([sys.executable, __file__, "write", folder, count], check=True)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        # The default of 200 suits a cluster. Here it only adds files to the shuffle.
        "spark.sql.shuffle.partitions": str(max(2, int(float(count)) // PART_EVENTS)),
    }
    builder = sql.SparkSession.builder.master("local-cluster[2,1,2048]").config(map=settings)
    session = builder.config("spark.executor.memory", "2g").getOrCreate()
    frame = session.read.parquet(str(events(Path(folder), int(float(count)))))
    frame.count()
    steps = sql.functions.sort_array(
        sql.functions.collect_list(sql.functions.struct("time", "activity"))
    )
    report(
        "a bare group-by", frame.groupBy("case").agg(steps).write.format("noop").mode("append").save
    )
    models = []
    report("pdfa.spark.learn", lambda: models.append(on_spark.learn(frame)))
    java = Path(f"/proc/{session.sparkContext._gateway.proc.pid}/status").read_text()
    peaks = [
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        int(java.split("VmHWM:")[1].split()[0]),
    ]
    print(f"the driver's peak memory: Python {peaks[0] >> 10} MB, Java {peaks[1] >> 10} MB")
    session.stop()
    source = pdfa.load(TARGET)
    fresh = source.sample(20_000, seed=2**32)
    bits = [model.eval(fresh)["bits_per_symbol"] for model in (models[0], source)]
    print(f"held-out bits a symbol: {bits[0]:.5f}; of the true source: {bits[1]:.5f}")


def events(folder: Path, count: int) -> Path:
    """A folder of Parquet files with about `count` events, whose cases are interleaved."""
    path = folder / f"events-{count}"
    if path.exists():
        return path
    polars, source = import_module("polars"), pdfa.load(TARGET)
    draft = folder / "draft"
    draft.mkdir(parents=True, exist_ok=True)
    cases = int(PART_EVENTS / source.info()["expected_length"])
    for part in range(count // PART_EVENTS):
        # Through a file, since lists of Python's strings would take most of the time.
        source.sample(cases, seed=part, output=folder / "drawn.txt", force=True)
        lines = polars.read_csv(folder / "drawn.txt", has_header=False, new_columns=["activity"])
        drawn = lines.select(polars.col("activity").str.split(" "))
        rows = drawn.with_row_index("case", part * cases).explode("activity")
        case = polars.col("case").cast(polars.Int64)
        seconds = 1_700_000_000 + case + 600 * polars.int_range(polars.len()).over("case")
        rows = rows.select(case, "activity", time=polars.from_epoch(seconds)).sort("time")
        rows.write_parquet(draft / f"part-{part:05}.parquet")
    return draft.rename(path)


def report(name: str, work: Callable[[], Any]) -> None:
    """Prints the time that `work` takes, with that of the processes that it starts."""

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), time.process_time() + sum(os.times()[2:4]) + descendants_time()

    before = clocks()
    work()
    wall, processor = (end - start for start, end in zip(before, clocks(), strict=True))
    print(f"{name}: {wall:.3f} s, {processor:.3f} s of CPU", flush=True)


def descendants_time(parent: str = "self") -> float:
    """The CPU time of the processes that are still running under this one, such as Spark's."""
    total = 0.0
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in listing.read_text().split():
                ticks = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[11:15]
                total += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + descendants_time(child)
    return total


if __name__ == "__main__":
    jobs: dict[str, Callable[..., object]] = {
        "calls": calls,
        "frames": frames,
        "pautomac": pautomac,
        "spark": spark,
        "write": lambda folder, count: events(Path(folder), int(float(count))),
    }
    jobs[sys.argv[1]](*sys.argv[2:])
