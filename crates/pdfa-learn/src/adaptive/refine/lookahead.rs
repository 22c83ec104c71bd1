//! What a change of target does beyond the first token, measured on the suffixes themselves.

use pdfa_core::StateId;

use crate::adaptive::census::{Census, UsedEdge};
use crate::adaptive::corpus::{Corpus, STOP, Token};
use crate::adaptive::positions::Positions;
use crate::adaptive::prior::Prior;
use crate::adaptive::table::Table;

/// The current graph with log probabilities, for walking suffixes from any state.
pub(super) struct Lookahead<'a> {
    corpus: &'a Corpus,
    positions: Positions,
    steps: Table<Step>,
    /// By token and by state: the two terms of the log probability of a step never seen.
    unseen_token: Vec<f32>,
    unseen_state: Vec<f32>,
    fallback: Vec<StateId>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Step {
    target: u32,
    log_prob: f32,
    /// The log probability for a visit that is itself among the counts, with that visit left out.
    left_out: f32,
}

/// A state that might take over some suffixes, and what that has gained so far.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub(super) state: u32,
    pub(super) gain: f64,
}

/// The most suffixes that are followed for one move.
const FOLLOWED: u32 = 400;

/// The tokens after the first on which two paths are compared.
const DEPTH: usize = 4;

/// A rival this many nats behind is dropped.
const HOPELESS: f64 = 8.0;

impl<'a> Lookahead<'a> {
    pub(super) fn new(corpus: &'a Corpus, census: &Census, prior: &Prior) -> Self {
        let kinds = corpus.token_kinds();
        let fallback = census.fallback(census.targets(), kinds);
        let concentration = prior.concentration() as f32;
        let unseen_token: Vec<f32> =
            (0..kinds).map(|token| (prior.pseudo_count(token as Token) as f32).ln()).collect();
        let unseen_state: Vec<f32> =
            census.totals.iter().map(|&total| -(total as f32 + concentration).ln()).collect();
        let mut steps = Table::new(census.state_count(), kinds);
        for (state, &total) in (0..).zip(&census.totals) {
            for token in 0..steps.width() {
                let log_prob = unseen_token[token] + unseen_state[state as usize];
                *steps.get_mut(state, token as Token) =
                    Step { target: fallback[token].index() as u32, log_prob, left_out: log_prob };
            }
            census.counts.row(state).for_each(|(token, count)| {
                let log_prob = |left_out: u32| {
                    let share = (count - left_out) as f32 + prior.pseudo_count(token) as f32;
                    (share / ((total - left_out) as f32 + concentration)).ln()
                };
                *steps.get_mut(state, token) =
                    Step { target: 0, log_prob: log_prob(0), left_out: log_prob(1) };
            });
        }
        for edge in &census.edges[1..] {
            steps.get_mut(edge.source, edge.token).target = edge.target;
        }
        let positions = Positions::new(corpus, census, |edge| edge.positions.min(FOLLOWED));
        Self { corpus, positions, steps, unseen_token, unseen_state, fallback }
    }

    /// Adds to each rival's gain the change in log likelihood after the first token, were `edges`
    /// to enter it, and returns the best rival if it gains at all.
    ///
    /// `is_moved(source, token, target)` recognises those edges.
    pub(super) fn race(
        &self,
        edges: &[&UsedEdge],
        is_moved: impl Fn(u32, Token, u32) -> bool,
        rivals: &mut Vec<Rival>,
    ) -> Option<Rival> {
        let total: u32 = edges.iter().map(|edge| edge.count).sum();
        // Only so many suffixes are followed. A loss on these is scaled up to all, and a gain is not.
        let share = f64::from(FOLLOWED) / f64::from(total);
        let at_first = rivals.clone();
        let mut followed = 0.0;
        for edge in edges {
            let wanted = (share * f64::from(edge.count)).ceil() as usize;
            for position in self.positions.after(edge).iter().take(wanted).map(|&at| at as usize) {
                if rivals.is_empty() {
                    return None;
                }
                let weight = f64::from(self.corpus.weight(position));
                followed += weight;
                self.follow(
                    edge.target,
                    &self.corpus.tokens[position..],
                    weight,
                    &is_moved,
                    rivals,
                );
            }
        }
        for rival in rivals.iter_mut() {
            let first = at_first.iter().find(|first| first.state == rival.state)?.gain;
            rival.gain += (rival.gain - first).min(0.0) * (f64::from(total) / followed - 1.0);
        }
        rivals
            .iter()
            .copied()
            .filter(|rival| rival.gain > 0.0)
            .max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// Weighs one suffix, which is now read from `present`.
    #[inline(always)]
    fn follow(
        &self,
        present: u32,
        tokens: &[Token],
        weight: f64,
        is_moved: &impl Fn(u32, Token, u32) -> bool,
        rivals: &mut Vec<Rival>,
    ) {
        // The present path: each state, and the log probability of the token read there.
        let mut path = [(0, 0.0); DEPTH];
        let mut length = 0;
        let (mut source, mut state) = (present, self.step(present, tokens[0]).target);
        // A later use of a moved edge has its own position, and is weighed there.
        while length < DEPTH && tokens[length] != STOP && !is_moved(source, tokens[length], state) {
            let step = self.step(state, tokens[length + 1]);
            path[length] = (state, step.left_out);
            (source, state) = (state, step.target);
            length += 1;
        }
        let hopeless = -HOPELESS * weight.sqrt();
        let mut any_hopeless = false;
        for rival in rivals.iter_mut() {
            let mut state = self.step(rival.state, tokens[0]).target;
            let mut gain = 0.0;
            // Paths that have met stay together. Walking on is cheaper than a branch.
            for (&(present, log_prob), &token) in path[..length].iter().zip(&tokens[1..]) {
                let step = self.step(state, token);
                gain += f32::from(u8::from(state != present)) * (step.log_prob - log_prob);
                state = step.target;
            }
            rival.gain += weight * f64::from(gain);
            any_hopeless |= rival.gain < hopeless;
        }
        if any_hopeless {
            rivals.retain(|rival| rival.gain >= hopeless);
        }
    }

    #[inline(always)]
    fn step(&self, state: u32, token: Token) -> Step {
        if usize::from(token) < self.steps.width() {
            self.steps.get(state, token)
        } else {
            self.rare_step(state, token)
        }
    }

    #[inline(never)]
    fn rare_step(&self, state: u32, token: Token) -> Step {
        let step = self.steps.get(state, token);
        if step != Step::default() {
            return step;
        }
        let log_prob = self.unseen_token[usize::from(token)] + self.unseen_state[state as usize];
        Step {
            target: self.fallback[usize::from(token)].index() as u32,
            log_prob,
            left_out: log_prob,
        }
    }
}
