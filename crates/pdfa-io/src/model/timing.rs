//! A model's times, as files hold them.

use pdfa_core::{Feature, Pdfa, RemainingNode, Slowness, Spread, Tail, Timing, Wait};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quote};

/// How long steps take and how long remains, in seconds.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Timing")]
pub(super) struct StoredTiming {
    /// A tree whose root is first, and whose nodes come before their children.
    remaining: Vec<StoredNode>,
    waits: Vec<StoredWait>,
    slowness: StoredSlowness,
}

/// How rare long waits are.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Slowness")]
struct StoredSlowness {
    /// The shortest wait that the clock showed, which is added to each.
    tick: f64,
    tails: Vec<StoredTail>,
    /// Falling surprises of a case's slowest step, each with the share of normal cases that may pass it.
    ranks: Vec<(f64, f64)>,
    /// Past the first of those, the surprise over which the share falls by a factor of e.
    decay: f64,
}

/// The slowest waits of one kind.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Tail")]
struct StoredTail {
    after: String,
    /// Left out for all waits after that symbol.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    /// The median of such waits, the start of their tail, and the longest.
    seconds: [f64; 3],
    /// The share of such waits that are in the tail.
    share: f64,
    /// Their number.
    count: f64,
    /// The mean of the squared logarithm of each over the median, less that of the start of the tail.
    scale: f64,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RemainingTime")]
struct StoredNode {
    /// The 10th, 50th and 90th percentiles.
    seconds: [f64; 3],
    /// What tells the children apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<StoredFeature>,
    /// The key and position of each. A symbol's key is its position in the alphabet from 1, or 0 for
    /// none; that of `elapsed` is 1 above the cut, that of `seen` 1 if so, and otherwise they are 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Feature")]
enum StoredFeature {
    Last,
    Previous,
    State,
    Elapsed(f64),
    /// Whether the case has had a symbol whose position, from 0, leaves this remainder under 64.
    Seen(u8),
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Wait")]
struct StoredWait {
    after: String,
    symbol: String,
    /// The 10th, 50th and 90th percentiles.
    seconds: [f64; 3],
    /// The mean time that a case spends on this step.
    per_case: f64,
    count: f64,
}

impl StoredTiming {
    pub(super) fn of(timing: &Timing, pdfa: &Pdfa) -> std::io::Result<Self> {
        // The fields of a model are public, so its times may be another automaton's.
        Timing::new(
            pdfa,
            timing.nodes().to_vec(),
            timing.waits().to_vec(),
            timing.slowness().clone(),
        )
        .map_err(std::io::Error::other)?;
        let node = |node: &RemainingNode| StoredNode {
            seconds: [node.remaining.low, node.remaining.median, node.remaining.high],
            by: (!node.children.is_empty()).then_some(match node.feature {
                Feature::Last => StoredFeature::Last,
                Feature::Previous => StoredFeature::Previous,
                Feature::State => StoredFeature::State,
                Feature::Elapsed(cut) => StoredFeature::Elapsed(cut),
                Feature::Seen(kind) => StoredFeature::Seen(kind),
            }),
            children: node.children.clone(),
        };
        let wait = |wait: &Wait| StoredWait {
            after: pdfa.alphabet().name(wait.after).to_owned(),
            symbol: pdfa.alphabet().name(wait.symbol).to_owned(),
            seconds: [wait.spread.low, wait.spread.median, wait.spread.high],
            per_case: wait.per_case,
            count: wait.count,
        };
        let (remaining, waits) =
            (timing.nodes().iter().map(node).collect(), timing.waits().iter().map(wait).collect());
        let tail = |tail: &Tail| StoredTail {
            after: pdfa.alphabet().name(tail.after).to_owned(),
            symbol: tail.symbol.map(|symbol| pdfa.alphabet().name(symbol).to_owned()),
            seconds: [tail.median, tail.from, tail.longest],
            share: tail.share,
            count: tail.count,
            scale: tail.scale,
        };
        let Slowness { tails, tick, ranks, decay } = timing.slowness().clone();
        let tails = tails.iter().map(tail).collect();
        Ok(Self { remaining, waits, slowness: StoredSlowness { tick, tails, ranks, decay } })
    }

    pub(super) fn resolve(self, pdfa: &Pdfa) -> Result<Timing> {
        let broken = |problem: String| {
            Error::invalid(format!(
                "{problem}; remove \"timing\" from the model, or learn it again"
            ))
        };
        let id = |name: &str| {
            pdfa.alphabet().id(name).ok_or_else(|| {
                broken(format!("its times name {}, which is no symbol", quote(name)))
            })
        };
        let node = |StoredNode { seconds: [low, median, high], by, children }| RemainingNode {
            remaining: Spread { low, median, high },
            feature: match by {
                Some(StoredFeature::Last) | None => Feature::Last,
                Some(StoredFeature::Previous) => Feature::Previous,
                Some(StoredFeature::State) => Feature::State,
                Some(StoredFeature::Elapsed(cut)) => Feature::Elapsed(cut),
                Some(StoredFeature::Seen(kind)) => Feature::Seen(kind),
            },
            children,
        };
        let wait = |StoredWait { after, symbol, seconds: [low, median, high], per_case, count }| {
            Ok(Wait {
                after: id(&after)?,
                symbol: id(&symbol)?,
                spread: Spread { low, median, high },
                per_case,
                count,
            })
        };
        let waits = self.waits.into_iter().map(wait).collect::<Result<_>>()?;
        let tail = |StoredTail {
                        after,
                        symbol,
                        seconds: [median, from, longest],
                        share,
                        count,
                        scale,
                    }| {
            let (after, symbol) = (id(&after)?, symbol.as_deref().map(id).transpose()?);
            Ok(Tail { after, symbol, median, from, longest, share, count, scale })
        };
        let StoredSlowness { tick, tails, ranks, decay } = self.slowness;
        let tails = tails.into_iter().map(tail).collect::<Result<_>>()?;
        let slowness = Slowness { tails, tick, ranks, decay };
        Timing::new(pdfa, self.remaining.into_iter().map(node).collect(), waits, slowness)
            .map_err(|error| broken(error.to_string()))
    }
}
