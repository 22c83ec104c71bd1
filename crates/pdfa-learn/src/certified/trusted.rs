//! The part of a model's graph that has been shown to be the source's, and the rounds that grow it.

use std::collections::BTreeMap;

use pdfa_core::{Pdfa, StateId};
use pdfa_graph::multiset::Multiset;

use super::ladder::{Ladder, are_within};
use super::skeleton::Skeleton;
use crate::certify::Assumptions;
use crate::certify::openings::Openings;
use crate::pac::{PacError, Purpose, Route, Supply, Tally, Way};

/// The largest share of a round that is tapped, and of the visits to one node.
const MOST_TAPPED: f64 = 0.6;
/// How far a node's stream is kept ahead of the edges that wait for it.
const TAP_LEAD: f64 = 1.35;
/// An edge that has failed this many rungs is probably false. At twice as many it is dropped.
const DOUBTFUL_RUNG: i32 = 12;
/// About how many suffixes an edge needs to pass by elimination.
const ELIMINATION_SIZE: f64 = 500.0;
/// The nodes that are compared with each other in search of two that refute mu.
const COMPARED_NODES: usize = 40;

/// A graph that is sound unless a test has erred, and the evidence on the edges that it lacks.
pub(super) struct Trusted<'a> {
    model: &'a Pdfa,
    assumed: Assumptions,
    skeleton: Skeleton,
    /// The risk of the first ladder in the queue, and of one pair of limits on an opening.
    ladder_nats: f64,
    opening_nats: f64,
    /// By cell: the steps of all sequences so far.
    steps: Vec<f64>,
    /// By node: its tapped suffixes, and its visits per sequence in the last round.
    tapped: Vec<Multiset>,
    rates: Vec<f64>,
    /// By cell: the pending edges that some sequence has taken.
    trials: BTreeMap<usize, Trial>,
    is_contradicted: bool,
}

struct Trial {
    suffixes: Multiset,
    target: usize,
    ladder: Ladder,
    /// Whether its first symbols differ from its target's.
    is_false: bool,
}

impl<'a> Trusted<'a> {
    /// The model's tree. If the assumptions hold, a false edge is ever added to it with a chance
    /// of at most `exp(-nats)`.
    pub(super) fn new(model: &'a Pdfa, assumed: Assumptions, nats: f64) -> Result<Self, PacError> {
        let skeleton = Skeleton::of(model)?;
        let (nodes, cells) = (skeleton.states.len(), skeleton.ways.len());
        let [ladder, opening] = shares(nodes, skeleton.queue.len(), Route::width(model));
        Ok(Self {
            model,
            assumed,
            skeleton,
            ladder_nats: nats - ladder.ln(),
            opening_nats: nats - opening.ln(),
            steps: vec![0.0; cells],
            tapped: vec![Multiset::default(); nodes],
            rates: vec![1.0; nodes],
            trials: BTreeMap::new(),
            is_contradicted: false,
        })
    }

    /// The graph as it stands, in `model`, which has the states and targets of the first.
    pub(super) fn route<'r>(&'r self, model: &'r Pdfa, purpose: Purpose<'r>) -> Route<'r> {
        Route { model, states: &self.skeleton.states, ways: &self.skeleton.ways, purpose }
    }

    /// Draws `size` sequences, and adds every edge that then passes. Returns how many were drawn.
    pub(super) fn explore(&mut self, supply: &mut Supply, size: f64) -> Result<f64, PacError> {
        let taps = self.taps(size);
        let tally = supply.walk(self.route(self.model, Purpose::Suffixes { taps: &taps }), size)?;
        self.count(&tally);
        let rows = tally.steps.chunks(Route::width(self.model));
        for ((rate, row), tap) in self.rates.iter_mut().zip(rows).zip(taps) {
            *rate = row.iter().sum::<f64>() / (1.0 - tap) / tally.sequences.max(1.0);
        }
        for (node, suffixes) in tally.tapped {
            self.tapped[node].absorb(suffixes);
        }
        for (cell, suffixes) in tally.exits {
            let mut trial = self.trials.remove(&cell).unwrap_or_else(|| self.trial(cell));
            trial.suffixes.absorb(suffixes);
            self.trials.insert(cell, trial);
        }
        self.test()?;
        Ok(tally.sequences)
    }

    /// Adds the steps of a walk on this graph to those that are known.
    pub(super) fn count(&mut self, tally: &Tally) {
        self.steps.iter_mut().zip(&tally.steps).for_each(|(total, count)| *total += count);
    }

    /// Whether no source that meets the assumptions would have given the data so far.
    pub(super) fn is_contradicted(&self) -> bool {
        self.is_contradicted
    }

    /// The same, after a last search for too many states, or for two that are closer than mu.
    pub(super) fn is_contradicted_at_last(&mut self) -> Result<bool, PacError> {
        let rows = self.openings();
        self.distinct_nodes(&rows);
        let nodes = self.tapped.len().min(COMPARED_NODES);
        for pair in (0..nodes).flat_map(|first| (0..first).map(move |second| [first, second])) {
            if !self.is_contradicted && rows[pair[0]].differ(&rows[pair[1]]) {
                let streams = self.tapped.get_disjoint_mut(pair).expect("the nodes are two");
                let sizes = streams.each_ref().map(|stream| stream.size().as_f64());
                self.is_contradicted =
                    are_within(streams, sizes, self.assumed.mu, self.opening_nats)?;
            }
        }
        Ok(self.is_contradicted)
    }

    /// Each node's state, its expected visits in the model, and the steps counted there.
    pub(super) fn rows(&self) -> impl Iterator<Item = (StateId, f64, &[f64])> {
        let Skeleton { states, weights, .. } = &self.skeleton;
        (states.iter().zip(weights).zip(self.steps.chunks(Route::width(self.model))))
            .map(|((&state, &weight), steps)| (state, weight, steps))
    }

    /// An estimate of how many steps of a sequence take an edge that will never be trusted.
    pub(super) fn lost_mass(&self) -> f64 {
        let width = Route::width(self.model);
        let is_lost = |cell: usize| {
            let is_doubted = |trial: &Trial| trial.is_false || trial.ladder.rung > DOUBTFUL_RUNG;
            self.skeleton.ways[cell] == Way::Out || self.trials.get(&cell).is_some_and(is_doubted)
        };
        let of_row = |(node, (_, weight, steps)): (usize, (StateId, f64, &[f64]))| {
            let taken = (0..width - 1).filter(|&symbol| steps[symbol] > 0.0);
            let lost = taken.filter(|symbol| is_lost(node * width + symbol));
            let lost: f64 = lost.map(|symbol| steps[symbol]).sum();
            weight * lost / steps.iter().sum::<f64>().max(1.0)
        };
        self.rows().enumerate().map(of_row).sum()
    }

    /// A rough forecast of the sequences after which at most `mass` of the model leaves the graph,
    /// if its edges are true and `may_eliminate` says whether elimination will work.
    pub(super) fn forecast(&self, mass: f64, may_eliminate: bool) -> f64 {
        let cells = self
            .skeleton
            .queue
            .iter()
            .copied()
            .filter(|&cell| self.skeleton.ways[cell] == Way::Pending);
        let most = if may_eliminate { ELIMINATION_SIZE } else { f64::INFINITY };
        let weight = |cell: usize| f64::from(self.skeleton.edges[cell].1);
        // Edges too rare to matter even all together are left out, which keeps large alphabets cheap.
        let negligible = mass / 10.0 / self.steps.len() as f64;
        let mut waits: Vec<[f64; 2]> = (cells.filter(|&cell| weight(cell) > negligible))
            .map(|cell| {
                let size = self.trial(cell).ladder.sizes()[0].min(most);
                [2.0 * size / weight(cell), weight(cell)]
            })
            .collect();
        waits.sort_unstable_by(|a, b| b[0].total_cmp(&a[0]));
        let mut left = mass;
        let mut matters = |[_, weight]: &[f64; 2]| {
            left -= weight;
            left < 0.0
        };
        waits.into_iter().find(|wait| matters(wait)).map_or(0.0, |wait| wait[0])
    }

    fn trial(&self, cell: usize) -> Trial {
        let Skeleton { weights, likeliest, edges, .. } = &self.skeleton;
        let (target, weight) = (edges[cell].0 as usize, f64::from(edges[cell].1));
        // About the ratio of sizes that takes the fewest sequences, when every node is tapped as much.
        let tapping = weights.len() as f64 + 2.0 / weights[target].max(f64::MIN_POSITIVE);
        let ratio = (2.0 / (weight.max(1e-30) * tapping)).sqrt().clamp(1.0, 8.0);
        let ladder = Ladder::new(self.assumed.mu, likeliest[target], ratio, self.ladder_nats + 1.0);
        Trial { suffixes: Multiset::default(), target, ladder, is_false: false }
    }

    /// Taps that keep each node's stream a little ahead of the edges that wait for it.
    fn taps(&self, size: f64) -> Vec<f64> {
        let mut lacking = vec![0.0; self.tapped.len()];
        for Trial { suffixes, target, ladder, .. } in self.trials.values() {
            let [own, theirs] = ladder.sizes();
            let wanted = TAP_LEAD * theirs * (suffixes.size().as_f64() / own).min(1.0);
            lacking[*target] =
                f64::max(lacking[*target], wanted - self.tapped[*target].size().as_f64());
        }
        let visits = |node: usize| (self.rates[node] * size).max(1.0);
        let taps = (0..lacking.len()).map(|node| (lacking[node] / visits(node)).min(MOST_TAPPED));
        let total: f64 = taps.clone().enumerate().map(|(node, tap)| tap * visits(node)).sum();
        taps.map(|tap| tap * (MOST_TAPPED * size / total.max(1.0)).min(1.0)).collect()
    }

    fn test(&mut self) -> Result<(), PacError> {
        let rows = self.openings();
        let distinct = self.distinct_nodes(&rows);
        // With as many distinct nodes as the source has states, each state is one of theirs.
        let knows_all = distinct.len() == self.assumed.states;
        let like = |openings: &Openings| -> Vec<usize> {
            distinct.iter().copied().filter(|&node| !rows[node].differ(openings)).take(2).collect()
        };
        let stop = Route::width(self.model) - 1;
        // An edge's rank counts those before it that have not passed, so false edges never share one.
        let mut rank = 0f64;
        for &cell in &self.skeleton.queue {
            if matches!(self.skeleton.ways[cell], Way::Inside(_)) {
                continue;
            }
            rank += 1.0;
            let Some(mut trial) = self.trials.remove(&cell) else { continue };
            let (first, size) = (trial.suffixes.first_symbols(), trial.suffixes.size().as_f64());
            let known = first.symbols.iter().filter(|entry| entry.0.index() + 1 < stop);
            let shares = known.map(|&(symbol, share)| (symbol.index(), share));
            let counts = shares.chain([(stop, first.stop)]).map(|(at, share)| (at, share * size));
            let own = lasting_openings(counts, size, self.opening_nats);
            trial.is_false |= own.differ(&rows[trial.target]);

            let streams = [&mut trial.suffixes, &mut self.tapped[trial.target]];
            let mut passes =
                trial.ladder.climb(streams, self.ladder_nats - rank_share(rank).ln())?;
            if knows_all {
                let states = like(&own);
                self.is_contradicted |= states.is_empty();
                passes |= states.len() == 1 && states == like(&rows[trial.target]);
            }
            self.is_contradicted |= passes && trial.is_false;
            // A false edge climbs a little, since passing would show that mu is too large.
            let last_rung = if trial.is_false { 4 } else { 2 * DOUBTFUL_RUNG };
            if passes {
                self.skeleton.ways[cell] = Way::Inside(trial.target as u32);
                rank -= 1.0;
            } else if trial.ladder.rung > last_rung {
                self.skeleton.ways[cell] = Way::Out;
            } else {
                self.trials.insert(cell, trial);
            }
        }
        Ok(())
    }

    fn openings(&self) -> Vec<Openings> {
        self.rows().map(|(_, _, steps)| row_openings(steps, self.opening_nats)).collect()
    }

    /// Some nodes that all differ from each other.
    fn distinct_nodes(&mut self, rows: &[Openings]) -> Vec<usize> {
        let visits: Vec<f64> = self.rows().map(|(_, _, steps)| steps.iter().sum()).collect();
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by(|&a, &b| visits[b].total_cmp(&visits[a]));
        let mut distinct: Vec<usize> = Vec::new();
        for node in order.into_iter().filter(|_| rows.len() >= self.assumed.states) {
            if distinct.iter().all(|&other| rows[other].differ(&rows[node])) {
                distinct.push(node);
            }
        }
        self.is_contradicted |= distinct.len() > self.assumed.states;
        distinct
    }
}

/// The shares of a graph's risk that go to the first ladder in the queue, and to one opening of
/// one node or edge. Closeness gets nine tenths in all, and elimination the rest.
pub(super) fn shares(nodes: usize, pending: usize, width: usize) -> [f64; 2] {
    let ladders: f64 = (1..=pending.max(1)).map(|rank| 1.0 / rank as f64).sum();
    [0.9 / ladders, 0.1 / ((nodes + pending) * width) as f64]
}

/// What the ladder of this rank gets, from 1, for each share that the first does.
pub(super) fn rank_share(rank: f64) -> f64 {
    1.0 / rank
}

/// The limits from the cells of one node. Symbols that the model lacks get none.
fn row_openings(steps: &[f64], nats: f64) -> Openings {
    let known = steps.iter().copied().enumerate().filter(|entry| entry.0 + 2 != steps.len());
    lasting_openings(known, steps.iter().sum(), nats)
}

/// Limits on each outcome that hold at all sizes of a stream at once, but for a chance of `exp(-nats)`.
fn lasting_openings(counts: impl Iterator<Item = (usize, f64)>, size: f64, nats: f64) -> Openings {
    Openings::new(counts, size, nats + size.ln_1p())
}
