"""Runs a native call while passing on its notes, its progress and Ctrl-C."""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from pdfa import _native
from pdfa._errors import PdfaWarning
from pdfa._keywords import to_json

_POLL_SECONDS = 0.05
# Work that is over sooner shows no progress line.
_PATIENCE_SECONDS = 1.0


def call(
    command: str,
    options: Mapping[str, Any],
    models: Sequence[_native.Model] = (),
    sources: Sequence[_native.Source] = (),
    page: _native.Page | None = None,
    counts: _native.Counts | None = None,
) -> Any:
    """The result of a command that sends no rows while it runs."""
    try:
        next(rows(command, options, models, sources, page, counts))
    except StopIteration as done:
        return done.value
    raise AssertionError(f"{command} sent a row")


def rows(
    command: str,
    options: Mapping[str, Any],
    models: Sequence[_native.Model],
    sources: Sequence[_native.Source],
    page: _native.Page | None = None,
    counts: _native.Counts | None = None,
) -> Generator[Any, None, Any]:
    """Yield a command's rows as they come, and return its result. Closing this cancels it."""
    given = dict(options)
    progress = _Progress(given.pop("progress", None))
    running = _native.Call(command, to_json(given), list(models), list(sources), page, counts)
    is_done = False
    try:
        while True:
            kind, value = running.next(_POLL_SECONDS)
            if kind == "done":
                is_done = True
                return value
            if kind == "row":
                yield value
            elif kind in ("note", "warning"):
                progress.clear()
                (_note if kind == "note" else warn)(value)
            else:
                progress.update(value)
    finally:
        if not is_done:
            running.cancel(2 * _POLL_SECONDS)
        progress.clear()


def _note(text: str) -> None:
    import logging

    logging.getLogger("pdfa").info("%s", text)


def warn(text: str) -> None:
    """Warn at the line of the user's that called us."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, PdfaWarning, stacklevel=level)


class _Progress:
    """Tells a function of each stage, or keeps one line up to date where a person is watching."""

    def __init__(self, asked: bool | Callable[[str], object] | None) -> None:
        self._asked = asked
        self._started = time.monotonic()
        self._stage = self._shown = ""

    def update(self, stage: str | None) -> None:
        self._stage = stage or self._stage
        if stage and callable(self._asked):
            self._asked(stage)
        elapsed = time.monotonic() - self._started
        if elapsed >= _PATIENCE_SECONDS and self._is_shown():
            self._show(f"pdfa: {self._stage} ({elapsed:.0f} s)")

    def clear(self) -> None:
        self._show("")

    def _is_shown(self) -> bool:
        if self._asked is not None:
            return self._asked is True
        return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())

    def _show(self, line: str) -> None:
        if line != self._shown:
            print(f"\r{line:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
            self._shown = line
