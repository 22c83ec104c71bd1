# Written by `cargo xtask codegen` from the options in pdfa-api.
# fmt: off
"""Each keyword's type, default and description."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from datetime import timedelta

KEYWORDS: dict[str, list[tuple[str, Any, str]]] = {}


class Call(TypedDict, total=False):
    progress: bool | Callable[[str], object] | None


KEYWORDS["Call"] = [
    ("progress", None, "Whether to show progress, or a function to tell of each stage. If left out, long work shows it in a terminal or notebook."),
]


class Read(Call, total=False):
    case: str | Sequence[str] | None
    case_pattern: str | None
    count: str | None
    date_order: str | None
    encoding: str | None
    format: str | None
    gap: float | str | timedelta | None
    id: str | None
    limit: str | Sequence[str] | Mapping[str, object] | None
    separator: str | None
    sequence: str | None
    sheet: str | None
    skip_incomplete: bool | None
    split: str | None
    stride: int | None
    symbol: str | Sequence[str] | None
    time: str | Sequence[str] | None
    time_format: str | None
    where: str | Sequence[str] | Mapping[str, object] | None
    window: int | None


KEYWORDS["Read"] = [
    ("case", None, "The columns that identify an event's case."),
    ("case_pattern", None, "In a raw log, the regular expression whose first group, or else whole match, is a line's case."),
    ("count", None, "The column or key that holds how often that sequence occurred."),
    ("date_order", None, "How to read a date such as 01/02/2024: `dmy`, `mdy` or `ymd`."),
    ("encoding", None, "A file's encoding, such as windows-1252, if it is neither UTF-8 nor UTF-16 with a mark."),
    ("format", None, "A file's format, instead of the one that its name and first lines suggest."),
    ("gap", None, "Begin a new sequence after a longer pause than this, such as `30m`, or so many seconds."),
    ("id", None, "The column or key that holds that sequence's id."),
    ("limit", None, "Changes to the limits on input, such as `line=2G`."),
    ("separator", None, "The character between a table's fields, instead of the one that fits its header."),
    ("sequence", None, "The column or JSON key that holds a whole sequence, in data with one a row."),
    ("sheet", None, "The sheet of a workbook, instead of the one that holds a log."),
    ("skip_incomplete", False, "Leave out events that lack a case, symbol or time, instead of failing."),
    ("split", None, "What separates the symbols in a text: `words`, `chars`, `tab`, or a text such as a comma."),
    ("stride", None, "Begin a window every so many symbols, instead of at each."),
    ("symbol", None, "The columns that make an event's symbol; in XES, attributes or a classifier."),
    ("time", None, "The columns that order a case's events, or `none` for the order given."),
    ("time_format", None, "How times are written, such as `%d.%m.%Y %H:%M`, or what a number counts: `seconds`, or `excel` days."),
    ("where", None, "Keep only the events with `COLUMN=VALUE`, or those with `COLUMN!=VALUE`."),
    ("window", None, "Cut each sequence, or one long stream with no cases, into windows of so many symbols."),
    *KEYWORDS["Call"],
]


class Learn(Read, total=False):
    algorithm: Literal["adaptive", "certified", "clark-thollard", "palmer-goldberg"] | None
    constants: Literal["published", "revised"] | None
    delta: float | None
    ends_with: str | Sequence[str] | None
    epsilon: float | None
    estimate_size: float | str | None
    goal: Literal["compact", "predict", "detect"] | None
    holdout: float | None
    length: float | None
    m0: float | str | None
    max_states: int | None
    memory: float | str | None
    mu: float | None
    round_size: float | str | None
    seed: int | None
    states: int | None
    symbols: int | None
    threads: int | None


KEYWORDS["Learn"] = [
    ("algorithm", "adaptive", "The learner. One of \"adaptive\", \"certified\", \"clark-thollard\", \"palmer-goldberg\"."),
    ("constants", None, "Which formulas give the sample sizes. If left out: published for clark-thollard, revised for palmer-goldberg. One of \"published\", \"revised\"."),
    ("delta", None, "The chance allowed of a larger error, 0.05 if left out."),
    ("ends_with", None, "The symbols that end a case. Cases that end otherwise count as still open."),
    ("epsilon", None, "The error allowed, 0.1 if left out: KL in nats if a length is used, otherwise L1."),
    ("estimate_size", None, "How many sequences palmer-goldberg estimates the probabilities from. If left out: the rest of the data, or one round from a target."),
    ("goal", "compact", "What the model is for. One of \"compact\", \"predict\", \"detect\"."),
    ("holdout", None, "Keep this share of the sequences aside, to evaluate and certify the model on."),
    ("length", None, "From every state of the source, the expected suffix is at most this long; KL needs it."),
    ("m0", None, "Test a candidate once it has this many suffixes, and give up the guarantee."),
    ("max_states", None, "Find the best model with at most so many states."),
    ("memory", 2147483648, "The bytes of memory to use. Larger data gets its structure from a sample, and is then counted in full."),
    ("mu", None, "Any two states of the source differ by at least this in the probability of some suffix."),
    ("round_size", None, "Draw this many fresh sequences each round, and give up the guarantee."),
    ("seed", 0, "The seed of every random choice."),
    ("states", None, "The source has at most this many states."),
    ("symbols", None, "An upper bound on the size of the source's alphabet, if the data may not show all of it."),
    ("threads", None, "The number of threads, instead of one for each core."),
    *KEYWORDS["Read"],
]


class Fit(Read, total=False):
    ends_with: str | Sequence[str] | None


KEYWORDS["Fit"] = [
    ("ends_with", None, "The symbols that end a case. Cases that end otherwise count as still open."),
    *KEYWORDS["Read"],
]


class Predict(Read, total=False):
    completions: int | None
    reach: str | Sequence[str] | None
    top: int | None


KEYWORDS["Predict"] = [
    ("completions", None, "Also list so many of the most probable ways to finish."),
    ("reach", None, "Also give the chance that each of these symbols is still to come."),
    ("top", 5, "How many next symbols to list."),
    *KEYWORDS["Read"],
]


class Detect(Read, total=False):
    false_alarm: float | None
    watch_stream: bool | None


KEYWORDS["Detect"] = [
    ("false_alarm", 0.001, "The share of normal sequences that may be flagged."),
    ("watch_stream", True, "Warn if the data as a whole has left the model."),
    *KEYWORDS["Read"],
]


class Follow(Read, total=False):
    false_alarm: float | None
    idle: float | str | timedelta | None
    watch_stream: bool | None


KEYWORDS["Follow"] = [
    ("false_alarm", 0.001, "The share of normal sequences that may be flagged."),
    ("idle", None, "A session with no event for this long, such as `90s` or `30m`, has ended."),
    ("watch_stream", True, "Warn if the data as a whole has left the model."),
    *KEYWORDS["Read"],
]


class Outliers(Read, total=False):
    false_alarm: float | None
    seed: int | None


KEYWORDS["Outliers"] = [
    ("false_alarm", 0.0, "Also mark the most unusual cases up to this share of the log, whether or not they stand apart."),
    ("seed", 0, "The seed of the learner's random choices."),
    *KEYWORDS["Read"],
]


class Drift(Read, total=False):
    false_alarm: float | None
    seed: int | None


KEYWORDS["Drift"] = [
    ("false_alarm", 0.01, "The chance allowed of reporting any change in a log that has none."),
    ("seed", 0, "The seed of the shuffles."),
    *KEYWORDS["Read"],
]


class Compare(Read, total=False):
    by: str | None
    false_alarm: float | None
    seed: int | None


KEYWORDS["Compare"] = [
    ("by", None, "Group the cases of one data set by this column. A case belongs where its first event does."),
    ("false_alarm", 0.01, "The chance allowed of listing any difference between groups that do not differ."),
    ("seed", 0, "The seed of the shuffles."),
    *KEYWORDS["Read"],
]


class Certify(Read, total=False):
    delta: float | None
    length: float | None
    mu: float | None
    seed: int | None
    states: int | None


KEYWORDS["Certify"] = [
    ("delta", 0.05, "The chance that the interval may be wrong."),
    ("length", None, "Also limit the KL divergence, assuming that the expected suffix from every state is at most this long."),
    ("mu", None, "Assume that any two of those states differ by at least this on some sequence."),
    ("seed", 0, "The seed that splits the data; trying several voids the guarantee."),
    ("states", None, "Assume that the source is a PDFA with at most so many states."),
    *KEYWORDS["Read"],
]


class Sample(Call, total=False):
    max_length: int | None
    prefix: str | Sequence[str] | None
    seed: int | None


KEYWORDS["Sample"] = [
    ("max_length", 100000000, "Fail if a sequence grows longer than this."),
    ("prefix", None, "Begin each sequence with these: each part is one symbol, or a line of them."),
    ("seed", 0, "The same seed gives the same sequences."),
    *KEYWORDS["Call"],
]


class Info(Call, total=False):
    effort: float | None
    per_state: bool | None
    top: int | None


KEYWORDS["Info"] = [
    ("effort", 1.0, "Search this many times as long for mu."),
    ("per_state", False, "Also give each state's weight, remaining length and likeliest prefix."),
    ("top", 5, "How many of the likeliest sequences to list."),
    *KEYWORDS["Call"],
]


class Distance(Call, total=False):
    always_estimate: bool | None
    effort: float | None
    memory: float | str | None
    seed: int | None


KEYWORDS["Distance"] = [
    ("always_estimate", True, "Sample an estimate of L1 even if its interval is already narrow."),
    ("effort", 1.0, "Work this many times as long on the intervals and the sampled estimate."),
    ("memory", 2147483648, "Give up if the pairs of states need more bytes than this."),
    ("seed", 0, "The seed of the sampled estimate."),
    *KEYWORDS["Call"],
]


class Diff(Call, total=False):
    memory: float | str | None
    top: int | None


KEYWORDS["Diff"] = [
    ("memory", 2147483648, "Give up if the pairs of states need more bytes than this."),
    ("top", 10, "How many places to list."),
    *KEYWORDS["Call"],
]


class Bounds(Call, total=False):
    delta: float | None
    epsilon: float | None
    length: float | None
    mu: float | None
    samples: float | str | None
    states: int | None
    symbols: int | None


KEYWORDS["Bounds"] = [
    ("delta", None, "The chance allowed of a larger error, 0.05 if left out."),
    ("epsilon", None, "The error allowed, 0.1 if left out: KL in nats if a length is used, otherwise L1."),
    ("length", None, "From every state of the source, the expected suffix is at most this long; KL needs it."),
    ("mu", None, "Any two states of the source differ by at least this in the probability of some suffix."),
    ("samples", None, "Also give the least epsilon that so many sequences in all can guarantee."),
    ("states", None, "The source has at most this many states."),
    ("symbols", None, "The size of the alphabet, if it is not the target's."),
    *KEYWORDS["Call"],
]


class Chart(Call, total=False):
    max_edges: int | None
    min_uses: float | None


KEYWORDS["Chart"] = [
    ("max_edges", 100, "The most edges in a picture."),
    ("min_uses", 0.005, "Leave out the edges that are used less often than this in a sequence."),
    *KEYWORDS["Call"],
]


class Convert(Call, total=False):
    limit: str | Sequence[str] | Mapping[str, object] | None
    max_edges: int | None
    min_uses: float | None
    to: str | None


KEYWORDS["Convert"] = [
    ("limit", None, "A change to the limit on an export's size, such as `model=8G`."),
    ("max_edges", 100, "The most edges in a picture."),
    ("min_uses", 0.005, "Leave out the edges that are used less often than this in a sequence."),
    ("to", None, "The format by its extension, in place of the output's own."),
    *KEYWORDS["Call"],
]
