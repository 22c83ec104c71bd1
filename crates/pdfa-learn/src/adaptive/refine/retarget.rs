//! Moves that send an edge, or all the edges into a state, somewhere better.

use rayon::prelude::*;

use super::lookahead::{Lookahead, Rival};
use crate::adaptive::census::{Census, UsedEdge};
use crate::adaptive::corpus::{Corpus, Token};
use crate::adaptive::entrances::{Entrances, Wiring};
use crate::adaptive::following::Following;
use crate::adaptive::prior::Prior;

use crate::adaptive::shortlist::{Profiles, Shortlist};

/// The nats that a move must gain, so that edges do not drift on noise.
const INERTIA: f64 = 1.5;

/// A rival this far behind on the first token is not followed further.
const HANDICAP: f64 = 2.5;

/// The log prior that an edge's true target has not been found.
const LOST: f32 = -2.0;

/// Less work than this is not worth handing to another thread.
const BATCH: usize = 64;

pub(super) struct Retargeting<'a> {
    census: &'a Census,
    prior: &'a Prior,
    pub(super) following: Following,
    /// By state: the edges that enter it.
    entering: Vec<Vec<u32>>,
    profiles: Profiles,
    entrances: Entrances,
    lookahead: Lookahead<'a>,
}

#[derive(Default)]
struct Scratch {
    /// The next tokens of the suffixes that would move.
    counts: Vec<(Token, u32)>,
    shortlist: Shortlist,
    rivals: Vec<Rival>,
}

impl<'a> Retargeting<'a> {
    pub(super) fn new(corpus: &'a Corpus, census: &'a Census, prior: &'a Prior) -> Self {
        let (following, lookahead) = corpus.join(
            || Following::new(corpus, census, |_| true),
            || Lookahead::new(corpus, census, prior),
        );
        let mut profiles = Profiles::new(prior, corpus.token_kinds());
        for state in (0..census.state_count() as u32).filter(|&state| Some(state) != census.ground)
        {
            profiles.set(state as usize, census.totals[state as usize], census.counts.row(state));
        }
        let wiring = if census.ground.is_some() { Wiring::Scattered } else { Wiring::Clustered };
        let mut entrances = Entrances::new(corpus.token_kinds(), wiring);
        for edge in census.edges[1..].iter().filter(|edge| Some(edge.target) != census.ground) {
            entrances.add(edge.token, edge.target);
        }
        let entering = census.entering(census.targets());
        Self { census, prior, following, entering, profiles, entrances, lookahead }
    }

    /// The target that each edge should have.
    pub(super) fn targets(&self, state_cost: f64) -> Vec<u32> {
        let census = self.census;
        let merged = self.merges(state_cost, usize::MAX);
        let target = |scratch: &mut Scratch, (index, edge): (usize, &UsedEdge)| {
            // A state's only entrance moves by a merge, and the ground state's own edges stay.
            let is_fixed = if Some(edge.target) == census.ground {
                edge.source == edge.target
            } else {
                index == 0 || self.entering[edge.target as usize].len() == 1
            };
            let moved = if is_fixed { None } else { self.best_move(edge, scratch) };
            merged[moved.map_or(edge.target, |rival| rival.state) as usize]
        };
        census
            .edges
            .par_iter()
            .enumerate()
            .with_min_len(BATCH)
            .map_init(Scratch::default, target)
            .collect()
    }

    /// By state: the state that it should merge into, or itself. At most `most` states merge.
    pub(super) fn merges(&self, state_cost: f64, most: usize) -> Vec<u32> {
        let states = self.census.state_count() as u32;
        let mut merges: Vec<(Rival, u32)> = (1 + u32::from(self.census.ground.is_some())..states)
            .into_par_iter()
            .with_min_len(BATCH / 4)
            .map_init(Scratch::default, |scratch, state| {
                Some((self.best_merge(state, state_cost, scratch)?, state))
            })
            .flatten()
            .collect();
        merges.sort_by(|a, b| b.0.gain.total_cmp(&a.0.gain));
        let mut merged: Vec<u32> = (0..states).collect();
        let mut absorbs = vec![false; merged.len()];
        for (rival, state) in merges.into_iter().take(most) {
            if !absorbs[state as usize] && merged[rival.state as usize] == rival.state {
                merged[state as usize] = rival.state;
                absorbs[rival.state as usize] = true;
            }
        }
        merged
    }

    fn best_move(&self, edge: &UsedEdge, scratch: &mut Scratch) -> Option<Rival> {
        let Self { census, prior, entrances, .. } = self;
        let bonus = |state| {
            f64::from(if Some(state) == census.ground {
                entrances.joint_bonus(edge.token, census.state_count()) + LOST
            } else if state == edge.target {
                entrances.wiring().bonus(entrances.edges(edge.token, state) - 1)
            } else {
                entrances.bonus(edge.token, state)
            })
        };
        scratch.counts.clear();
        scratch.counts.extend(self.following.after(edge));
        let counts = &scratch.counts;
        let held = |token, count| census.counts.get(edge.target, token) - count;
        let staying = prior.gain(counts, held, census.totals[edge.target as usize] - edge.count)
            + bonus(edge.target)
            + INERTIA;

        let listed = if census.ground.is_some() { 16 } else { 5 };
        self.profiles.shortlist(
            counts,
            entrances.bonuses(edge.token),
            listed,
            10.0,
            &mut scratch.shortlist,
        );
        scratch.shortlist.best.extend(census.ground.map(|ground| (0.0, ground)));
        self.enlist(edge.target, |state| bonus(state) - staying, scratch);
        let is_moved = |source, token, _| source == edge.source && token == edge.token;
        self.lookahead.race(&[edge], is_moved, &mut scratch.rivals)
    }

    fn best_merge(&self, state: u32, state_cost: f64, scratch: &mut Scratch) -> Option<Rival> {
        scratch.counts.clear();
        self.census.counts.push_row(state, |count| count, &mut scratch.counts);
        let counts = &scratch.counts;
        let staying = self.prior.row(counts) - state_cost;
        self.profiles.shortlist(
            counts,
            std::iter::empty(),
            5,
            f32::MAX / 2.0,
            &mut scratch.shortlist,
        );
        self.enlist(state, |_| -staying, scratch);
        let edges: Vec<_> = self.entering[state as usize]
            .iter()
            .map(|&edge| &self.census.edges[edge as usize])
            .collect();
        self.lookahead.race(&edges, |_, _, target| target == state, &mut scratch.rivals)
    }

    /// Turns the shortlist into rivals, each with its gain on the first token plus `offset`.
    fn enlist(&self, present: u32, offset: impl Fn(u32) -> f64, scratch: &mut Scratch) {
        let Self { census, prior, .. } = self;
        scratch.rivals.clear();
        for &(_, state) in scratch.shortlist.best.iter().filter(|&&(_, state)| state != present) {
            let held = |token, _| census.counts.get(state, token);
            let gain =
                prior.gain(&scratch.counts, held, census.totals[state as usize]) + offset(state);
            if gain > -HANDICAP {
                scratch.rivals.push(Rival { state, gain });
            }
        }
    }
}
