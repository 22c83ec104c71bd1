//! Grows the tree of remaining times.
//!
//! The root is split by the last symbol. Below it, each node takes whichever of the previous symbol,
//! the state and the time so far most lowers the absolute error, and keeps the children that pay.

use pdfa_core::{Feature, RemainingNode, Situation, Spread};
use rayon::prelude::*;

use super::log::Log;
use super::recency::{HALF_LIVES, weight};
use super::sample::scramble;

/// The fewest prefixes of equal weight that a child needs: below the root, and further down.
const FEWEST: [f64; 2] = [2.0, 15.0];

/// What a child must save, in its parent's mean absolute errors.
const PENALTY: f64 = 4.0;

const DEEPEST: usize = 7;

/// The share of the cases, the latest, on which a half-life is tried.
const TRIED_ON: f64 = 0.1;

/// A half-life must lower the error on those by this share.
const LEAST_GAIN: f64 = 0.02;

/// A prefix of a case.
#[derive(Clone, Copy)]
struct Prefix {
    situation: Situation,
    /// The time that remained or, for an open case, the least that it can be.
    seconds: f64,
    weight: f32,
    /// Its case's position in order of beginning.
    case: u32,
    is_open: bool,
}

/// The prefixes of a log, by rising time.
pub(super) struct Prefixes {
    all: Vec<Prefix>,
    cases: usize,
}

impl Prefixes {
    /// About `most` of them, at random. `open` has each case's chance of being open.
    pub(super) fn of(log: &Log<'_>, open: &[f64], most: usize) -> Self {
        /// A reading of a case that is less likely than this is left out.
        const LEAST_CHANCE: f64 = 0.02;
        let events: usize = log.cases().map(|case| case.times.len()).sum();
        let highest_lot = (most as f64 / events as f64 * u64::MAX as f64) as u64;
        let (mut all, mut seen) = (Vec::new(), 0);
        for (index, (case, &open)) in log.cases().zip(open).enumerate() {
            let Some(&last_time) = case.times.last() else { continue };
            for length in 0..=case.times.len() {
                seen += 1;
                if scramble(seen) > highest_lot {
                    continue;
                }
                let (now, state) =
                    (case.times[length.saturating_sub(1)], case.state_before(length, log.start));
                let situation =
                    Situation::new(&case.symbols[..length], &case.times[..length.max(1)], state);
                let ended = if length < case.times.len() { 1.0 - open } else { 0.0 };
                for (chance, end, is_open) in
                    [(ended, last_time, false), (open, log.end.max(last_time), true)]
                {
                    let weight = (chance * case.count) as f32;
                    all.extend((chance > LEAST_CHANCE).then_some(Prefix {
                        situation,
                        seconds: end - now,
                        weight,
                        case: index as u32,
                        is_open,
                    }));
                }
            }
        }
        all.sort_unstable_by_key(|prefix| (prefix.seconds.to_bits(), prefix.is_open));
        Self { all, cases: log.len() }
    }

    /// The half-life, as a share of the cases, under which the latest are clearly best predicted.
    pub(super) fn best_half_life(&self) -> Option<f64> {
        let known = ((1.0 - TRIED_ON) * self.cases as f64) as usize;
        let latest =
            || self.all.iter().filter(|prefix| prefix.case as usize >= known && !prefix.is_open);
        let error = |half_life: Option<f64>| {
            let nodes = self.tree_of_first(known, half_life);
            latest()
                .map(|own| {
                    f64::from(own.weight)
                        * (own.situation.look_up(&nodes).median - own.seconds).abs()
                })
                .sum::<f64>()
        };
        let (plain, errors): (f64, Vec<f64>) = rayon::join(
            || error(None),
            || HALF_LIVES.par_iter().map(|&own| error(Some(own))).collect(),
        );
        let best = HALF_LIVES.into_iter().zip(errors).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let has_enough = TRIED_ON * self.cases as f64 >= FEWEST[1];
        (has_enough && best.1 < (1.0 - LEAST_GAIN) * plain).then_some(best.0)
    }

    pub(super) fn tree(&self, half_life: Option<f64>) -> Vec<RemainingNode> {
        self.tree_of_first(self.cases, half_life)
    }

    fn tree_of_first(&self, cases: usize, half_life: Option<f64>) -> Vec<RemainingNode> {
        let weights: Vec<f32> = (0..cases)
            .map(|case| half_life.map_or(1.0, |own| weight(case, cases, own)) as f32)
            .collect();
        let weighed = |prefix: &Prefix| {
            Some(Prefix { weight: prefix.weight * weights.get(prefix.case as usize)?, ..*prefix })
        };
        let mut nodes = Vec::new();
        grow(self.all.iter().filter_map(weighed).collect(), 0, &mut nodes, &mut Vec::new());
        nodes
    }
}

/// Adds the node of `prefixes` and all below it, and returns its position.
fn grow(
    prefixes: Vec<Prefix>,
    depth: usize,
    nodes: &mut Vec<RemainingNode>,
    numbers: &mut Vec<u32>,
) -> u32 {
    let position = nodes.len();
    nodes.push(RemainingNode {
        remaining: spread(&prefixes),
        feature: Feature::Last,
        children: Vec::new(),
    });
    let features = match depth {
        0 => vec![Feature::Last],
        DEEPEST.. => Vec::new(),
        // No child could have enough prefixes, or save any time.
        _ if prefixes.len() as f64 <= FEWEST[1]
            || prefixes[0].seconds == prefixes[prefixes.len() - 1].seconds =>
        {
            Vec::new()
        }
        _ => vec![Feature::Previous, Feature::Elapsed(middle_elapsed(&prefixes)), Feature::State],
    };
    let splits =
        features.into_iter().map(|feature| (feature, split(&prefixes, feature, depth, numbers)));
    let Some((feature, (_, keys))) =
        splits.filter(|split| split.1.0 > 0.0).reduce(|a, b| if b.1.0 > a.1.0 { b } else { a })
    else {
        return position as u32;
    };
    let mut children = vec![Vec::new(); keys.len()];
    for prefix in prefixes {
        if let Some(Ok(child)) = prefix.situation.key(feature).map(|key| keys.binary_search(&key)) {
            children[child].push(prefix);
        }
    }
    let children = keys
        .into_iter()
        .zip(children)
        .map(|(key, child)| (key, grow(child, depth + 1, nodes, numbers)))
        .collect();
    nodes[position] = RemainingNode { feature, children, ..nodes[position] };
    position as u32
}

/// Sums over some prefixes, taken in order of time.
#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f64,
    squares: f64,
    passed: f64,
    /// The absolute error of their own median, and of their parent's.
    own_error: f64,
    parent_error: f64,
}

/// What splitting by `feature` saves, and the sorted keys of the children that are worth having.
///
/// `numbers` is room for each key's position among the children, from 1. It is all zero between calls.
fn split(
    prefixes: &[Prefix],
    feature: Feature,
    depth: usize,
    numbers: &mut Vec<u32>,
) -> (f64, Vec<u32>) {
    let (mut children, mut owners) = (Vec::new(), Vec::with_capacity(prefixes.len()));
    for prefix in prefixes {
        let key = prefix.situation.key(feature).unwrap_or(0);
        if numbers.len() <= key as usize {
            numbers.resize(key as usize + 1, 0);
        }
        if numbers[key as usize] == 0 {
            children.push((key, Sums::default()));
            numbers[key as usize] = children.len() as u32;
        }
        let owner = numbers[key as usize] - 1;
        let (sums, weight) = (&mut children[owner as usize].1, f64::from(prefix.weight));
        (sums.weight, sums.squares) = (sums.weight + weight, sums.squares + weight * weight);
        owners.push(owner);
    }
    let mut whole = Sums::default();
    for (key, sums) in &children {
        numbers[*key as usize] = 0;
        (whole.weight, whole.squares) = (whole.weight + sums.weight, whole.squares + sums.squares);
    }
    let mut passed = 0.0;
    let is_past_half = |prefix: &&Prefix| {
        passed += f64::from(prefix.weight);
        2.0 * passed >= whole.weight
    };
    let median = prefixes.iter().find(is_past_half).map_or(0.0, |prefix| prefix.seconds);
    for (prefix, owner) in prefixes.iter().zip(owners) {
        let (sums, weight) = (&mut children[owner as usize].1, f64::from(prefix.weight));
        // The error of a median is the sum over the upper half of the weight, less that over the lower.
        let below = (sums.weight / 2.0 - sums.passed).clamp(0.0, weight);
        sums.own_error += (weight - 2.0 * below) * prefix.seconds;
        sums.parent_error += weight * (prefix.seconds - median).abs();
        sums.passed += weight;
    }
    let size = |sums: &Sums| sums.weight * sums.weight / sums.squares;
    let mean_error = children.iter().map(|child| child.1.parent_error).sum::<f64>() / size(&whole);
    let gain = |sums: &Sums| sums.parent_error - sums.own_error - PENALTY * mean_error;
    children.retain(|child| size(&child.1) >= FEWEST[depth.min(1)]);
    let total: f64 =
        children.iter().map(|child| if depth == 0 { 1.0 } else { gain(&child.1).max(0.0) }).sum();
    // Both sides of a cut in time are kept, since either may be cut again.
    children.retain(|child| {
        depth == 0 || matches!(feature, Feature::Elapsed(_)) || gain(&child.1) > 0.0
    });
    let mut keys: Vec<u32> = children.into_iter().map(|child| child.0).collect();
    keys.sort_unstable();
    (total, keys)
}

/// The time so far that halves the weight of `prefixes`, judged from a few hundred of them.
fn middle_elapsed(prefixes: &[Prefix]) -> f64 {
    let some = prefixes.iter().step_by(prefixes.len().div_ceil(1000).max(1));
    let mut some: Vec<(f64, f64)> =
        some.map(|own| (own.situation.elapsed(), f64::from(own.weight))).collect();
    some.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = some.iter().map(|own| own.1).sum::<f64>() / 2.0;
    let is_past_half = |own: &&(f64, f64)| {
        left -= own.1;
        left <= 0.0
    };
    some.iter().find(is_past_half).map_or(0.0, |own| own.0)
}

/// Kaplan and Meier's estimate. A share that it never reaches gets the longest time there is.
fn spread(prefixes: &[Prefix]) -> Spread {
    let mut at_risk: f64 = prefixes.iter().map(|prefix| f64::from(prefix.weight)).sum();
    let (mut rising, mut surviving, mut seconds) = (prefixes.iter(), 1.0, 0.0);
    let [low, median, high] = [0.9, 0.5, 0.1].map(|share| {
        while surviving > share
            && let Some(prefix) = rising.next()
        {
            let weight = f64::from(prefix.weight);
            if !prefix.is_open {
                surviving *= 1.0 - weight / at_risk.max(weight);
            }
            (at_risk, seconds) = (at_risk - weight, prefix.seconds);
        }
        seconds
    });
    Spread { low, median, high }
}
