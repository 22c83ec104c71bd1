"""A model, and the commands that take one."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pdfa import _live, _native
from pdfa._call import call
from pdfa._data import Data, Path, Rows, take
from pdfa._keywords import keywords
from pdfa._page import Page
from pdfa._state import State

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from pdfa import _options as o


class Model:
    """A probabilistic deterministic finite automaton, from `pdfa.learn` or `pdfa.load`.

    It never changes, so threads may share it, and it can be pickled. It reads new data as its own
    was read. A notebook shows it as a flow chart. Its summaries are dicts with the keys of the
    program's `--json`, and its tables have the program's columns.
    """

    summary: dict[str, Any] | None
    """What `learn` found: the size, the fit, and any guarantee or certificate. It is not saved."""

    def __init__(self, native: _native.Model, summary: dict[str, Any] | None = None) -> None:
        self._native, self.summary = native, summary

    @classmethod
    def from_dict(cls, contents: Mapping[str, Any]) -> Model:
        """Build a model from what a `.json` file would hold.

        >>> coin = pdfa.Model.from_dict({"states": [{"stop": 0.5, "edges": [["heads", 0, 0.5]]}]})
        >>> coin.info()["expected_length"]
        1.0
        """
        import json

        text = json.dumps({"version": 2, **contents}, indent=0)
        return cls(_native.Model.from_bytes(text.encode(), "model"))

    def to_dict(self) -> dict[str, Any]:
        """Everything that a `.json` file would hold, as plain dicts and lists."""
        import json

        return dict(json.loads(self._native.to_json()))

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write it as `.json` or `.pdfa`. Replacing a file that is not our own needs `force`."""
        call("save", {"path": path, "force": force}, [self._native])

    @property
    def alphabet(self) -> list[str]:
        """The symbols that it knows."""
        return self._native.alphabet()

    @property
    def states(self) -> int:
        """The number of its states."""
        return self._native.sizes()[0]

    @property
    def is_calibrated(self) -> bool:
        """Whether it is ready for `detect`."""
        return self._native.is_calibrated()

    @property
    def start(self) -> State:
        """The state in which every sequence begins."""
        return State(self._native, self._native.start())

    def state(self, number: int) -> State:
        """The state with this number."""
        return State(self._native, range(self.states)[number])

    def log_prob(self, sequence: Iterable[str | int]) -> float:
        """The natural log of one whole sequence's probability. A string is split as the data was.

        >>> coin = pdfa.Model.from_dict({"states": [{"stop": 0.5, "edges": [["heads", 0, 0.5]]}]})
        >>> round(coin.log_prob(["heads"]), 3), coin.log_prob(["edge"])
        (-1.386, -inf)
        """
        return self._native.log_prob(sequence)

    @keywords("Read")
    def score(self, data: Data, *, steps: bool = False, **options: Unpack[o.Read]) -> Rows:
        """Each sequence's `id`, `length`, `log_prob` and first `unknown` symbol.

        With `steps`, there is a row for each step instead.

        >>> model.score([["open", "close"], ["open", "fly"]])[1]
        {'id': 2, 'length': 2, 'log_prob': -inf, 'unknown': 'fly'}
        """
        return self._table("score_steps" if steps else "score", data, options)

    @keywords("Predict")
    def predict(self, prefixes: Data, **options: Unpack[o.Predict]) -> Rows:
        """What follows each unfinished sequence. In `next`, the symbol `None` is stop.

        >>> [guess["symbol"] for guess in model.predict([["open", "close"]], top=1)[0]["next"]]
        [None]
        """
        return self._table("predict", prefixes, options)

    @keywords("Detect")
    def detect(
        self,
        data: Data,
        *,
        calibrate: Data | None = None,
        summary: bool = False,
        **options: Unpack[o.Detect],
    ) -> Rows:
        """Flag the sequences that are unlike the normal ones, and say why.

        The model comes from `goal="detect"`, or is first calibrated on `calibrate`. With `summary`,
        the result is a dict of the alarms by cause.

        >>> [row["anomaly"] for row in model.detect([["open", "close"], ["close", "open"]])]
        [False, True]
        """
        model = self if calibrate is None else self.calibrate(calibrate, **options)
        if summary:
            return model._on_data("detect_summary", data, options)
        return model._table("detect", data, options)

    @keywords("Detect")
    def calibrate(self, normal: Data, **options: Unpack[o.Detect]) -> Model:
        """A copy that is calibrated on normal sequences, which it must not have been learned from.

        >>> model.calibrate(model.sample(number=5000)).is_calibrated
        True
        """
        return Model(self._on_data("calibrate", normal, options))

    @keywords("Follow")
    def follow(
        self, data: Data, **options: Unpack[o.Follow]
    ) -> Generator[dict[str, Any], None, None]:
        """Watch events as they happen, and yield each verdict of `detect` once it is certain.

        A path is watched as the file grows. An open pipe, or any other iterator of lines or of dicts
        that are events, is read on a thread of its own until it ends.

        >>> events = iter([{"case": "a", "activity": "open"}, {"case": "a", "activity": "fly"}])
        >>> next(model.follow(events, idle="30m"))["cause"]
        'unknown symbol fly'
        """
        return _live.follow(self._native, data, {"progress": False, **options})

    @keywords("Fit")
    def fit(self, data: Data, **options: Unpack[o.Fit]) -> Model:
        """A model with the same states, and its probabilities re-estimated on new data.

        >>> pdfa.learn(sessions).fit([["open", "close"]] * 5000).start.step("open").next["close"] > 0.9
        True
        """
        return Model(self._on_data("fit", data, options))

    @keywords("Read")
    def eval(
        self, data: Data, *, train: Data | None = None, **options: Unpack[o.Read]
    ) -> dict[str, Any]:
        """How well it predicts some data, beside n-grams that are fitted to `train` if given.

        >>> figures = model.eval(sessions[:10])
        >>> figures["bits_per_symbol"] < figures["baselines"]["unigram"]["bits_per_symbol"]
        True
        """
        given = [data] if train is None else [data, train]
        sources = [take(each, options, self._native).source for each in given]
        return dict(call("eval", options, [self._native], sources))

    @keywords("Certify")
    def certify(self, data: Data, **options: Unpack[o.Certify]) -> dict[str, Any]:
        """Bound its L1 distance from the source of some data.

        You vouch that the sequences are independent, and played no part in making the model.

        >>> model.certify(model.sample(number=5000, seed=1))["l1"]["upper"] < 0.1
        True
        """
        return dict(self._on_data("certify", data, options))

    @keywords("Sample")
    def sample(
        self,
        number: int = 10,
        *,
        output: Path | None = None,
        force: bool = False,
        **options: Unpack[o.Sample],
    ) -> list[list[str]]:
        """Draw `number` sequences. With `output` they go to that file, and the list is empty.

        >>> model.sample(1, prefix=["open", "read"])
        [['open', 'read', 'close']]
        """
        given = {**options, "number": number, "path": output, "force": force}
        return call("sample" if output is None else "sample_to", given, [self._native]) or []

    @keywords("Info")
    def info(self, **options: Unpack[o.Info]) -> dict[str, Any]:
        """Its size, lengths, entropy, likeliest sequences and distinguishability.

        >>> round(model.info()["expected_length"], 1)
        2.5
        """
        return dict(call("info", options, [self._native]))

    @keywords("Distance")
    def distance(self, other: Model, **options: Unpack[o.Distance]) -> dict[str, Any]:
        """KL, Hellinger, L2, L-infinity and L1 to another model, with this one generating.

        >>> model.distance(model)["kl"]
        0.0
        """
        return dict(call("distance", options, [self._native, native_of(other)]))

    @keywords("Diff")
    def diff(self, other: Model, **options: Unpack[o.Diff]) -> dict[str, Any]:
        """The places where this model and another disagree most.

        >>> model.diff(pdfa.learn(sessions + [["open", "close"]] * 2000))["places"][0]["prefix"]
        ['open']
        """
        return dict(call("diff", options, [self._native, native_of(other)]))

    @keywords("Diff")
    def diff_report(self, other: Model, **options: Unpack[o.Diff]) -> Page:
        """`diff` as a page that draws both models."""
        return Page(call("diff_page", options, [self._native, native_of(other)]))

    @keywords("Read")
    def report(self, data: Data | None = None, **options: Unpack[o.Read]) -> Page:
        """A page to explore it on, with the fit and the surprises of any `data`.

        >>> model.report().save("model.html")
        """
        sources = [] if data is None else [take(data, options, self._native).source]
        return Page(call("report", options, [self._native], sources))

    @keywords("Chart")
    def chart(self, **options: Unpack[o.Chart]) -> str:
        """A flow chart of its busiest edges, as SVG.

        >>> model.chart(max_edges=10)[:4]
        '<svg'
        """
        return str(call("chart", options, [self._native]))

    @keywords("Convert")
    def convert(self, output: Path, *, force: bool = False, **options: Unpack[o.Convert]) -> None:
        """Write it in the format of the extension: `.sdfa`, `.att`, `.prism`, `.dot` or `.svg`.

        >>> model.convert("model.dot")
        """
        call("convert", {**options, "path": output, "force": force}, [self._native])

    def _on_data(self, command: str, data: Data, options: Mapping[str, Any]) -> Any:
        return call(command, options, [self._native], [take(data, options, self._native).source])

    def _table(self, command: str, data: Data, options: Mapping[str, Any]) -> Rows:
        source, restore = take(data, options, self._native)
        return restore(call(command, options, [self._native], [source]))

    def _repr_svg_(self) -> str:
        return self.chart()

    def __repr__(self) -> str:
        states, symbols, edges = self._native.sizes()
        calibrated = ", calibrated" if self.is_calibrated else ""
        return f"<pdfa.Model: {states} states, {symbols} symbols, {edges} edges{calibrated}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self._native.sizes())

    def __getstate__(self) -> tuple[bytes, str, dict[str, Any] | None]:
        return self._native.to_bytes(), self._native.name(), self.summary

    def __setstate__(self, state: tuple[bytes, str, dict[str, Any] | None]) -> None:
        self._native, self.summary = _native.Model.from_bytes(*state[:2]), state[2]


def native_of(model: Model) -> _native.Model:
    """The native side of an argument that should be a model."""
    if not isinstance(model, Model):
        raise TypeError(f"expected a pdfa.Model, as pdfa.load gives, not {type(model).__name__}")
    return model._native
