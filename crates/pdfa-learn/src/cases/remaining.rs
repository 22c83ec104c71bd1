//! Grows the tree of remaining times.
//!
//! The root is split by the last symbol. Below it, each node takes whichever of the previous symbol,
//! the state, the time so far and an earlier symbol most lowers the absolute error, and keeps the
//! children that pay.

use pdfa_core::{Feature, RemainingNode, Situation, Spread};
use rayon::prelude::*;

use super::log::Log;
use super::open::OpenCases;
use super::recency::{HALF_LIVES, weight};
use super::sample::scramble;

/// What a child needs, of equal weight: prefixes below the root, and cases further down.
const FEWEST: [f64; 2] = [2.0, 15.0];

/// A smaller child will do if its mean rank is this many standard errors from its parent's.
const LEAST_RANK_ERRORS: f64 = 2.9;

/// A child so large is kept beside those that pay, for its own range and its own splits.
const PLENTY: f64 = 100.0;

/// What a child must save, in its parent's mean absolute errors.
const PENALTY: f64 = 4.0;

const DEEPEST: usize = 7;

/// The share of the cases, the latest, on which a half-life is tried.
const TRIED_ON: f64 = 0.1;

/// A half-life must lower the error on those by this share, and by so many standard errors.
const LEAST_GAIN: f64 = 0.02;
const LEAST_ERRORS: f64 = 2.0;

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
    /// About `most` of them, at random.
    pub(super) fn of(log: &Log<'_>, open: &OpenCases, most: usize) -> Self {
        /// A reading of a case that is less likely than this is left out.
        const LEAST_CHANCE: f64 = 0.02;
        let events: usize = log.cases().map(|case| case.times.len()).sum();
        let highest_lot = (most as f64 / events as f64 * u64::MAX as f64) as u64;
        let (mut all, mut seen) = (Vec::new(), 0);
        for (index, case) in log.cases().enumerate() {
            let Some(&last_time) = case.times.last() else { continue };
            let mut situation = Situation::new(&[], &case.times[..1], log.start);
            for length in 0..=case.times.len() {
                let now = case.times[length.saturating_sub(1)];
                if let Some(at) = length.checked_sub(1) {
                    situation =
                        situation.then(case.symbols[at], case.states[at], now - case.times[0]);
                }
                seen += 1;
                if scramble(seen) > highest_lot {
                    continue;
                }
                let ended = if length < case.times.len() { 1.0 - open.chances[index] } else { 0.0 };
                for (chance, end, is_open) in [
                    (ended, last_time, false),
                    (open.waiting[index], log.end.time().max(last_time), true),
                ] {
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
        // By case, since the errors on its prefixes go together.
        let errors = |half_life: Option<f64>| {
            let (nodes, mut errors) =
                (self.tree_of_first(known, half_life), vec![0.0; self.cases - known]);
            for own in latest() {
                errors[own.case as usize - known] += f64::from(own.weight)
                    * (own.situation.look_up(&nodes).median - own.seconds).abs();
            }
            errors
        };
        let (plain, tried): (Vec<f64>, Vec<Vec<f64>>) = rayon::join(
            || errors(None),
            || HALF_LIVES.par_iter().map(|&own| errors(Some(own))).collect(),
        );
        let gains = tried.iter().map(|errors| {
            let gains = plain.iter().zip(errors).map(|(plain, own)| plain - own);
            gains.fold([0.0; 2], |sums, gain| [sums[0] + gain, sums[1] + gain * gain])
        });
        let (half_life, [gain, squares]) =
            HALF_LIVES.into_iter().zip(gains).rev().max_by(|a, b| a.1[0].total_cmp(&b.1[0]))?;
        let has_enough = TRIED_ON * self.cases as f64 >= FEWEST[1];
        let least = f64::max(LEAST_GAIN * plain.iter().sum::<f64>(), LEAST_ERRORS * squares.sqrt());
        (has_enough && gain > least).then_some(half_life)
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
        _ => [Feature::Previous, Feature::Elapsed(middle_elapsed(&prefixes)), Feature::State]
            .into_iter()
            .chain(telling_symbol(&prefixes))
            .collect(),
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
    /// The sum of their ranks in their parent, each from -1/2 to 1/2.
    ranks: f64,
    /// A bit for each of their cases, some of which share one.
    cases: u64,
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
        sums.cases |= 1 << (scramble(prefix.case.into()) >> 58);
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
    let mut before = 0.0;
    for (prefix, owner) in prefixes.iter().zip(owners) {
        let (sums, weight) = (&mut children[owner as usize].1, f64::from(prefix.weight));
        // The error of a median is the sum over the upper half of the weight, less that over the lower.
        let below = (sums.weight / 2.0 - sums.passed).clamp(0.0, weight);
        sums.own_error += (weight - 2.0 * below) * prefix.seconds;
        sums.parent_error += weight * (prefix.seconds - median).abs();
        sums.passed += weight;
        sums.ranks += weight * ((before + weight / 2.0) / whole.weight - 0.5);
        before += weight;
    }
    let size = |sums: &Sums| sums.weight * sums.weight / sums.squares;
    let mean_error = children.iter().map(|child| child.1.parent_error).sum::<f64>() / size(&whole);
    let gain = |sums: &Sums| sums.parent_error - sums.own_error - PENALTY * mean_error;
    // The prefixes of one case go together, so they are one piece of evidence.
    let cases =
        |sums: &Sums| size(sums).min(-64.0 * libm::log(f64::from(sums.cases.count_zeros()) / 64.0));
    let stands_apart = |sums: &Sums| {
        let variance =
            sums.weight.powi(2) / cases(sums) / 12.0 * (1.0 - sums.weight / whole.weight);
        sums.ranks.abs() > LEAST_RANK_ERRORS * variance.sqrt()
    };
    children.retain(|(_, sums)| match depth {
        0 => size(sums) >= FEWEST[0],
        _ => cases(sums) >= FEWEST[1] || stands_apart(sums),
    });
    let total: f64 =
        children.iter().map(|child| if depth == 0 { 1.0 } else { gain(&child.1).max(0.0) }).sum();
    // Both answers to a question of yes or no are kept, since either may be split again.
    let keeps_all = depth == 0 || matches!(feature, Feature::Elapsed(_) | Feature::Seen(_));
    children.retain(|(_, sums)| keeps_all || gain(sums) > 0.0 || size(sums) >= PLENTY);
    let mut keys: Vec<u32> = children.into_iter().map(|child| child.0).collect();
    keys.sort_unstable();
    (total, keys)
}

/// The kind of symbol whose having come says most about the rank of the time that remains.
fn telling_symbol(prefixes: &[Prefix]) -> Option<Feature> {
    let masks = || prefixes.iter().map(|prefix| prefix.situation.seen());
    let varying = masks().fold(0, |any, own| any | own) & !masks().fold(!0, |all, own| all & own);
    let total: f64 = prefixes.iter().map(|prefix| f64::from(prefix.weight)).sum();
    // For each kind, the weight that has had it, and the sum of its ranks about the middle.
    let (mut sums, mut before) = ([[0.0; 2]; Situation::KINDS], 0.0);
    for tied in prefixes.chunk_by(|a, b| a.seconds == b.seconds) {
        let tied_weight: f64 = tied.iter().map(|prefix| f64::from(prefix.weight)).sum();
        let rank = before + (tied_weight - total) / 2.0;
        before += tied_weight;
        for prefix in tied {
            let (mut kinds, weight) = (prefix.situation.seen() & varying, f64::from(prefix.weight));
            while kinds != 0 {
                let own = &mut sums[kinds.trailing_zeros() as usize];
                (*own, kinds) = ([own[0] + weight, own[1] + weight * rank], kinds & (kinds - 1));
            }
        }
    }
    let scores = (0..)
        .zip(sums)
        .map(|(kind, [weight, ranks])| (kind, ranks * ranks / (weight * (total - weight))));
    let best = scores.filter(|own| own.1.is_normal()).max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(kind, _)| Feature::Seen(kind))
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
