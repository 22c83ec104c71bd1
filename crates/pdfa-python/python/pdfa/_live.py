"""Follows events that Python hands over one by one."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator, Mapping
from typing import Any

from pdfa import _native
from pdfa._call import rows
from pdfa._data import Data, as_line, take


def follow(
    model: _native.Model, data: Data, options: Mapping[str, Any]
) -> Generator[dict[str, Any], None, None]:
    """The rows of `Model.follow`."""
    # A thread that is waiting on `sys.stdin` would make the interpreter abort as it exits.
    if data is sys.stdin or data is getattr(sys.stdin, "buffer", None):
        data = "-"
    if isinstance(data, Iterator) and not hasattr(data, "__arrow_c_stream__"):
        return _follow_iterator(model, data, options)
    return rows("follow", options, [model], [take(data, options, model).source])


def _follow_iterator(
    model: _native.Model, items: Iterator[Any], options: Mapping[str, Any]
) -> Generator[dict[str, Any], None, None]:
    import threading

    name = getattr(items, "name", None)
    source, feed = _native.Source.stream(name if isinstance(name, str) else "stream")
    failures: list[BaseException] = []

    def hand_over() -> None:
        try:
            for item in items:
                if not feed.write(as_line(item)):
                    break
        except BaseException as error:  # noqa: BLE001
            failures.append(error)
        finally:
            feed.close()

    # The iterator may wait long for an item, and verdicts must not wait with it.
    threading.Thread(target=hand_over, name="pdfa.follow", daemon=True).start()
    try:
        yield from rows("follow", options, [model], [source])
    finally:
        feed.close()
    if failures:
        raise failures[0]
