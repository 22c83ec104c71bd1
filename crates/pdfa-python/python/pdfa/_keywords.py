"""Gives functions the library's options as keywords, with their docs."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from pdfa._errors import UsageError
from pdfa._options import KEYWORDS

# `re.UNICODE`, without importing that module.
_UNICODE = 32

_P = ParamSpec("_P")
_T = TypeVar("_T")


def keywords(group: str) -> Callable[[Callable[_P, _T]], Callable[_P, _T]]:
    """Let a function's `**options` be just those of `group`, and list them in its help."""

    def decorate(function: Callable[_P, _T]) -> Callable[_P, _T]:
        code, options = function.__code__, KEYWORDS[group]
        own = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        known = {*own, *(name for name, _, _ in options)}

        @functools.wraps(function)
        def checked(*arguments: _P.args, **given: _P.kwargs) -> _T:
            for name in given.keys() - known:
                raise _unexpected(function.__name__, name, known)
            return function(*arguments, **given)

        lines = [
            f"    {name}: {about}" + ("" if default is None else f" Default {default!r}.")
            for name, default, about in options
        ]
        about = (function.__doc__ or "").rstrip()
        last = about.rpartition("\n")[2]
        margin = "\n" + last[: len(last) - len(last.lstrip())]
        checked.__doc__ = margin.join([about, "", "Keyword Args:", *lines])
        # `inspect` reads this in place of `**options`, and it spares importing that module here.
        vars(checked)["__text_signature__"] = _signature(function, own, options)
        del vars(checked)["__wrapped__"]
        return checked

    return decorate


def _signature(function: Any, own: tuple[str, ...], options: list[tuple[str, Any, str]]) -> str:
    count = function.__code__.co_argcount
    defaults = dict(zip(reversed(own[:count]), reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    defaults.update((name, default) for name, default, _ in options)
    # A function's other positional arguments come after its keyword-only ones among its names.
    has_rest = function.__code__.co_flags & 0x04
    rest = function.__code__.co_varnames[len(own)] if has_rest else ""
    names = [*own[:count], f"*{rest}", *own[count:], *(name for name, _, _ in options)]
    return f"({', '.join(f'{n}={defaults[n]!r}' if n in defaults else n for n in names)})"


def _unexpected(function: str, name: str, known: set[str]) -> TypeError:
    import difflib

    hint = "".join(
        f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, 1)
    )
    return TypeError(f"{function}() got an unexpected keyword argument {name!r}{hint}")


def to_json(options: dict[str, Any]) -> str:
    """The options that were given, for the native module."""
    if not options:
        return "{}"
    import json

    entries = []
    for name, value in options.items():
        if name == "path" and value is not None:
            value = os.path.expanduser(value)
        # JSON readers round an integer this large, and sample sizes may be.
        exact = str(value) if isinstance(value, int) and value >= 2**64 else value
        try:
            text = json.dumps(exact, default=_plain, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise UsageError(f"`{name}` is not valid: {error}") from None
        if value is not None:
            entries.append(f'"{name}":{text}')
    return f"{{{','.join(entries)}}}"


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "total_seconds"):
        return value.total_seconds()
    if getattr(getattr(value, "dtype", None), "kind", None) == "m":
        return value.astype("timedelta64[us]").tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    # A compiled pattern's flags would be lost, unless it has only the one that every text has.
    if isinstance(getattr(value, "pattern", None), str) and value.flags == _UNICODE:
        return value.pattern
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be an option")
