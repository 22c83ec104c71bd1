"""Learn probabilistic deterministic finite automata from example sequences, and put them to work.

>>> import pdfa
>>> model = pdfa.learn([["open", "read", "close"], ["open", "close"]] * 500)
>>> model.predict([["open", "read"]], top=1)[0]["next"][0]["symbol"]
'close'

Data is a pandas, Polars or Arrow table, a path, or any iterable of sequences. Every command of the
`pdfa` program is a function here or a method of `Model`, and every option is a keyword.
"""

from pdfa._errors import (
    DataError,
    FileError,
    InternalError,
    LimitError,
    MissingFileError,
    OverwriteError,
    PdfaError,
    PdfaWarning,
    UnsuitableError,
    UsageError,
)
from pdfa._functions import (
    bounds,
    cat,
    compare,
    compare_report,
    drift,
    drift_report,
    learn,
    load,
    outliers,
)
from pdfa._model import Model
from pdfa._native import VERSION
from pdfa._page import Page
from pdfa._state import State

__version__ = VERSION

__all__ = [
    "DataError",
    "FileError",
    "InternalError",
    "LimitError",
    "MissingFileError",
    "Model",
    "OverwriteError",
    "Page",
    "PdfaError",
    "PdfaWarning",
    "State",
    "UnsuitableError",
    "UsageError",
    "bounds",
    "cat",
    "compare",
    "compare_report",
    "drift",
    "drift_report",
    "learn",
    "load",
    "outliers",
]

# Tracebacks, help and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
