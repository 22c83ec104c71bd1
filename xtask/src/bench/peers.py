"""The Python peers' side of `cargo xtask bench`: `peers.py PEER FILE`.

Each job imports only its own package, because the whole process is timed.
"""

import sys
from importlib import import_module


def learn_with_aalpy(path: str) -> None:
    """Learns a Markov chain from an Abbadingo file."""
    with open(path, encoding="ascii") as lines:
        next(lines)
        traces = [["start", *line.split()[2:], "stop"] for line in lines]
    # Alergia recurses once for each symbol of a trace.
    sys.setrecursionlimit(1_000_000)
    model = import_module("aalpy.learning_algs").run_Alergia(traces, "mc")
    print(len(model.states))


def read_with_pm4py(path: str) -> None:
    """Reads an XES log."""
    print(len(import_module("pm4py").read_xes(path)))


if __name__ == "__main__":
    {"AALpy": learn_with_aalpy, "pm4py": read_with_pm4py}[sys.argv[1]](sys.argv[2])
