"""Walking a model a step at a time."""

from __future__ import annotations

from pdfa import _native


class State:
    """A state of a model, from `Model.start` or `Model.state`.

    >>> model = pdfa.Model.from_dict({"states": [{"stop": 0.25, "edges": [["tick", 0, 0.75]]}]})
    >>> model.start.step("tick").next
    {'tick': 0.75, None: 0.25}
    >>> model.start.step("tock") is None
    True
    """

    __slots__ = ("_model", "_number")

    def __init__(self, model: _native.Model, number: int) -> None:
        self._model, self._number = model, number

    @property
    def number(self) -> int:
        """Its number in the model's file, from 0."""
        return self._number

    @property
    def stop(self) -> float:
        """The probability that a sequence ends here."""
        return self._model.stop(self._number)

    @property
    def next(self) -> dict[str | None, float]:
        """The probability of each possible symbol, likeliest first. `None` is stop."""
        steps: list[tuple[str | None, float]] = [*self._model.transitions(self._number)]
        steps.append((None, self.stop))
        return {symbol: p for symbol, p in sorted(steps, key=lambda step: -step[1]) if p > 0}

    def probability(self, symbol: str | int) -> float:
        """The probability that `symbol` comes next."""
        edge = self._model.step(self._number, str(symbol))
        return edge[1] if edge else 0.0

    def step(self, symbol: str | int) -> State | None:
        """The state that `symbol` leads to, or `None` if it is impossible here."""
        edge = self._model.step(self._number, str(symbol))
        return State(self._model, edge[0]) if edge else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State) or other.number != self.number:
            return False
        return other._model is self._model or other._model == self._model

    def __hash__(self) -> int:
        return self._number

    def __getstate__(self) -> tuple[bytes, int]:
        return self._model.to_bytes(), self._number

    def __setstate__(self, state: tuple[bytes, int]) -> None:
        self._model, self._number = _native.Model.from_bytes(state[0], "model"), state[1]

    def __repr__(self) -> str:
        return f"<pdfa.State {self._number}>"
