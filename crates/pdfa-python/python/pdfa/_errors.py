"""The exceptions and the warning."""

from __future__ import annotations

import errno


class PdfaError(Exception):
    """The base of every error that pdfa raises. Its message says what to do."""

    path: str | None = None
    """The file at fault, if one is."""
    line: int | None = None
    """The line of that file or the row of a table, from 1."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class UsageError(PdfaError, ValueError):
    """A keyword is out of range, missing, or at odds with another."""


class DataError(PdfaError, ValueError):
    """Data or a model is malformed, or can be read in more than one way."""


class UnsuitableError(PdfaError, ValueError):
    """The data is too small or was used in training, or the model is not calibrated."""


class LimitError(PdfaError):
    """The input or the work is past a limit."""


class FileError(PdfaError, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class OverwriteError(FileError, FileExistsError):
    """The output would replace a file that pdfa did not write. `force=True` allows it."""


class InternalError(PdfaError, RuntimeError):
    """A fault in pdfa itself. The interpreter and your models are unharmed."""


class PdfaWarning(UserWarning):
    """A result is not quite what was asked for, or could mislead."""


_BY_KIND: dict[str, type[PdfaError]] = {
    "Usage": UsageError,
    "Invalid": DataError,
    "Unsuitable": UnsuitableError,
    "Limit": LimitError,
    "Io": FileError,
    "FileExists": OverwriteError,
    "Panic": InternalError,
}


def build(
    kind: str, message: str, path: str | None, line: int | None, number: int | None
) -> PdfaError:
    """The exception for an error of the native module, which calls this."""
    error = (MissingFileError if number == errno.ENOENT else _BY_KIND.get(kind, PdfaError))(message)
    error.path, error.line = path, line
    if isinstance(error, OSError):
        error.errno = number
    return error
