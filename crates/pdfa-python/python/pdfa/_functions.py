"""The commands that start from no model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from pdfa._call import call
from pdfa._data import Data, Path, Rows, take
from pdfa._errors import UsageError
from pdfa._keywords import keywords
from pdfa._model import Model, native_of
from pdfa._native import Source
from pdfa._page import Page

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from pdfa import _options as o


@keywords("Learn")
def learn(
    data: Data | None = None, *, target: Model | None = None, **options: Unpack[o.Learn]
) -> Model:
    """Learn a model from example sequences or events, with nothing to tune.

    A PAC algorithm can instead learn from counts that are simulated from a `target`. The model's
    `summary` has the fit and any guarantee.

    >>> model = pdfa.learn([["open", "read", "close"], ["open", "close"]] * 500)
    >>> round(model.start.step("open").probability("read"), 2)
    0.5
    """
    if (data is None) == (target is None):
        raise UsageError("give either data or a `target` to simulate")
    if target is not None:
        return Model(*call("learn", options, [native_of(target)]))
    return Model(*call("learn", options, sources=[take(data, options).source]))


def load(path: Path, *, limit: str | dict[str, int | str] | None = None) -> Model:
    """Read a `.json`, `.pdfa`, `.sdfa` or PAutomaC model. `limit` raises a limit on its size.

    >>> model.save("model.json")
    >>> pdfa.load("model.json") == model
    True
    """
    return Model(call("load", {"path": path, "limit": limit}))


@keywords("Read")
def cat(
    data: Data, *, model: Model | None = None, times: bool = False, **options: Unpack[o.Read]
) -> Rows:
    """The data as it is read, or as `model` reads it: each sequence's `id`, `symbols` and `count`.

    With `times`, it also has each event's time in seconds since 1970.

    >>> pdfa.cat([["a", "b", "c"]], window=2)[1]
    {'id': '1:2', 'symbols': ['b', 'c'], 'count': 1}
    """
    models = [] if model is None else [native_of(model)]
    source, restore = take(data, options, *models)
    return restore(call("cat", {**options, "times": times}, models, [source]))


@keywords("Outliers")
def outliers(data: Data, **options: Unpack[o.Outliers]) -> Rows:
    """Every case of one unlabelled log, the most unusual first, with the columns of `detect`.

    >>> pdfa.outliers([["close", "open", "open"], *sessions])[0]["id"]
    1
    """
    source, restore = take(data, options)
    return restore(call("outliers", options, sources=[source]))


@keywords("Drift")
def drift(data: Data, **options: Unpack[o.Drift]) -> dict[str, Any]:
    """The points at which the process behind a log changed, and what changed there.

    >>> len(pdfa.drift(sessions[:400] + [["open", "write", "close"]] * 400)["changes"])
    1
    """
    return dict(call("drift", options, sources=[take(data, options).source]))


@keywords("Drift")
def drift_report(data: Data, **options: Unpack[o.Drift]) -> Page:
    """`drift` as a page."""
    return Page(call("drift_page", options, sources=[take(data, options).source]))


@keywords("Compare")
def compare(data: Data, *others: Data, **options: Unpack[o.Compare]) -> dict[str, Any]:
    """Whether several logs differ, or the groups that `by` makes of one, and where.

    >>> pdfa.compare(sessions[:200], [["open", "close"]] * 200)["p_value"] < 0.01
    True
    """
    return dict(call("compare", options, sources=_groups(data, others, options)))


@keywords("Compare")
def compare_report(data: Data, *others: Data, **options: Unpack[o.Compare]) -> Page:
    """`compare` as a page."""
    return Page(call("compare_page", options, sources=_groups(data, others, options)))


def _groups(data: Data, others: tuple[Data, ...], options: Mapping[str, Any]) -> list[Source]:
    by = options.get("by")
    if by is not None and (others or isinstance(data, Iterator)):
        raise UsageError("`by` needs one table or path, which it reads twice")
    return [take(each, options).source for each in (data, *(others if by is None else [data]))]


@keywords("Bounds")
def bounds(
    *,
    algorithm: Literal["clark-thollard", "palmer-goldberg"],
    target: Model | None = None,
    **options: Unpack[o.Bounds],
) -> dict[str, Any]:
    """How many sequences a PAC algorithm needs. Sizes are decimal strings, since they may be huge.

    A `target` supplies any of `states`, `symbols`, `mu` and `length` that is left out.

    >>> sizes = pdfa.bounds(algorithm="palmer-goldberg", states=5, symbols=2, mu=0.1)
    >>> int(sizes["revised"]["total_size"]) > 10**6
    True
    """
    models = [] if target is None else [native_of(target)]
    return dict(call("bounds", {**options, "algorithm": algorithm}, models))
