//! Moves that send an edge, or all the edges into a state, somewhere better.

use foldhash::HashMap;
use pdfa_core::CancelToken;
use petgraph::Direction::Incoming;
use rayon::prelude::*;

use super::lookahead::{Lookahead, Rival};
use crate::search::corpus::{Corpus, Token};
use crate::search::counts::{TransitionCounts, UsedEdge};
use crate::search::following::Following;
use crate::search::prior::Prior;
use crate::search::shortlist::{Profiles, Shortlist};
use crate::search::target_prior::{self, TargetPrior};
use crate::search::tuning::{DECISIVE, HANDICAP, INERTIA, SHORTLIST};

pub(super) struct Retargeting<'a> {
    counts: &'a TransitionCounts,
    prior: &'a Prior,
    cancel: &'a CancelToken,
    following: Following,
    profiles: Profiles,
    targets: TargetPrior,
    /// By source and target: the edges between them. By source: all its edges.
    parallel: HashMap<(u32, u32), u32>,
    degrees: Vec<u32>,
    /// A graph of one state has no rivals to follow.
    lookahead: Option<Lookahead<'a>>,
}

/// A new target, and what it is expected to gain.
pub(super) struct Move {
    moved: Moved,
    to: u32,
    pub(super) gain: f64,
}

enum Moved {
    Edge(u32),
    /// All the edges into it.
    State(u32),
}

impl Move {
    pub(super) fn is_merge(&self) -> bool {
        matches!(self.moved, Moved::State(_))
    }
}

#[derive(Default)]
struct Scratch {
    /// The next tokens of the suffixes that would move.
    next: Vec<(Token, u32)>,
    shortlist: Shortlist,
    rivals: Vec<Rival>,
}

/// The target of each edge after `moves`. A state that merges takes in no other.
pub(super) fn targets(counts: &TransitionCounts, moves: &[Move]) -> Vec<u32> {
    let mut targets: Vec<u32> = counts.edges().map(|edge| edge.target).collect();
    let mut merged = Vec::from_iter(counts.states());
    let mut absorbs = vec![false; merged.len()];
    for &Move { ref moved, to, .. } in moves {
        match *moved {
            Moved::Edge(edge) => targets[edge as usize] = to,
            Moved::State(state) if !absorbs[state as usize] && merged[to as usize] == to => {
                merged[state as usize] = to;
                absorbs[to as usize] = true;
            }
            Moved::State(_) => {}
        }
    }
    targets.into_iter().map(|target| merged[target as usize]).collect()
}

impl<'a> Retargeting<'a> {
    pub(super) fn new(
        corpus: &'a Corpus,
        counts: &'a TransitionCounts,
        prior: &'a Prior,
        cancel: &'a CancelToken,
    ) -> Self {
        let first_steps = || {
            let mut profiles = Profiles::new(prior);
            for state in counts.states() {
                let scales = prior.scales(counts.visits(state), counts.stops(state));
                profiles.set(state as usize, scales, counts.next.row(state));
            }
            let mut targets = TargetPrior::new(corpus.token_kinds());
            let (mut parallel, mut degrees) = (HashMap::default(), vec![0; counts.states().len()]);
            for edge in counts.edges().skip(1) {
                targets.add(edge.token, edge.target);
                *parallel.entry((edge.source, edge.target)).or_default() += 1;
                degrees[edge.source as usize] += 1;
            }
            (Following::new(corpus, counts), profiles, targets, parallel, degrees)
        };
        // The longer job goes first, since the other has to wait for a thread to wake.
        let (lookahead, (following, profiles, targets, parallel, degrees)) = corpus.join(
            || (counts.states().len() > 1).then(|| Lookahead::new(corpus, counts, prior)),
            first_steps,
        );
        Self { counts, prior, cancel, following, profiles, targets, parallel, degrees, lookahead }
    }

    pub(super) fn into_following(self) -> Following {
        self.following
    }

    /// Every move that is expected to gain, the best first.
    pub(super) fn moves(&self, state_penalty: f64) -> Vec<Move> {
        self.best_moves(state_penalty, self.counts.edges().len() as u32)
    }

    /// Every merge that is expected to gain, the best first.
    pub(super) fn merges(&self, state_penalty: f64) -> Vec<Move> {
        self.best_moves(state_penalty, 1)
    }

    /// The moves of all states and of so many edges. The first of either is the start, which stays.
    fn best_moves(&self, state_penalty: f64, edges: u32) -> Vec<Move> {
        let states = self.counts.states().end;
        let best = |scratch: &mut Scratch, index: u32| {
            self.cancel.check().ok()?;
            let (moved, rival) = match index.checked_sub(states) {
                None => (Moved::State(index), self.best_merge(index, state_penalty, scratch)?),
                Some(before) => {
                    let edge = self.counts.edge(before + 1);
                    (Moved::Edge(edge.index), self.best_target(edge, scratch)?)
                }
            };
            Some(Move { moved, to: rival.state, gain: rival.gain })
        };
        // The first states and edges take far longer than the rest, so the pieces are small.
        let indices = (1..states + edges - 1).into_par_iter().with_max_len(4 + edges as usize / 64);
        let mut moves: Vec<_> = indices.map_init(Scratch::default, best).flatten_iter().collect();
        moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        moves
    }

    fn best_target(&self, edge: UsedEdge, scratch: &mut Scratch) -> Option<Rival> {
        let Self { counts, prior, targets, .. } = self;
        let (lookahead, visits) = (self.lookahead.as_ref()?, counts.visits(edge.target));
        // A state's only entrance moves by a merge.
        if edge.count == visits {
            return None;
        }
        scratch.next.clear();
        scratch.next.extend(self.following.after(edge));
        // Edges from the same source speak for the present target too, as far as they agree.
        let siblings = u64::from(self.parallel[&(edge.source, edge.target)] - 1);
        let siblings = (siblings * siblings / u64::from(self.degrees[edge.source as usize])) as u32;
        let log_odds =
            target_prior::log_odds(targets.edges(edge.token, edge.target) - 1 + siblings);
        let held = |token, count| counts.next.get(edge.target, token) - count;
        let staying =
            prior.gain(&scratch.next, held, visits - edge.count) + f64::from(log_odds) + INERTIA;

        let favoured = targets.favoured(edge.token);
        self.profiles.shortlist(
            &scratch.next,
            favoured,
            SHORTLIST,
            DECISIVE as f32,
            &mut scratch.shortlist,
        );
        let offset = |state| f64::from(targets.log_odds(edge.token, state)) - staying;
        self.enlist(edge.target, edge.count, offset, scratch);
        let is_moved = |source, token, _| source == edge.source && token == edge.token;
        lookahead.race(&[edge], is_moved, &mut scratch.rivals)
    }

    fn best_merge(&self, state: u32, state_penalty: f64, scratch: &mut Scratch) -> Option<Rival> {
        let counts = self.counts;
        scratch.next.clear();
        counts.next.push_row(state, |count| count, &mut scratch.next);
        let staying = self.prior.row(&scratch.next) - state_penalty;
        self.profiles.shortlist(
            &scratch.next,
            std::iter::empty(),
            2 * SHORTLIST,
            f32::MAX / 2.0,
            &mut scratch.shortlist,
        );
        // The start can take in any state, so that a graph can always shrink.
        if scratch.shortlist.best.iter().all(|&(_, listed)| listed != 0) {
            scratch.shortlist.best.push((0.0, 0));
        }
        self.enlist(state, counts.visits(state), |_| -staying, scratch);
        let edges = Vec::from_iter(counts.adjacent(state, Incoming));
        self.lookahead.as_ref()?.race(&edges, |_, _, target| target == state, &mut scratch.rivals)
    }

    /// Turns the shortlist into rivals for `moved` visits, each with its gain on the first token
    /// plus `offset`.
    fn enlist(&self, present: u32, moved: u32, offset: impl Fn(u32) -> f64, scratch: &mut Scratch) {
        let Self { counts, prior, .. } = self;
        scratch.rivals.clear();
        for &(_, state) in &scratch.shortlist.best {
            // A state far smaller than what it would take in cannot tell where that belongs.
            if state == present || (state != 0 && counts.visits(state) < moved / 4) {
                continue;
            }
            let held = |token, _| counts.next.get(state, token);
            let gain = prior.gain(&scratch.next, held, counts.visits(state)) + offset(state);
            if gain > -HANDICAP {
                scratch.rivals.push(Rival { state, gain, later_gain: 0.0 });
            }
        }
    }
}
