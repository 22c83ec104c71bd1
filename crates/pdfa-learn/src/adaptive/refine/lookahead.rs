//! What a change of target does beyond the first token, measured on the suffixes themselves.

use pdfa_core::StateId;

use super::census::{Census, UsedEdge};
use crate::adaptive::corpus::{Corpus, STOP, Token};
use crate::adaptive::prior::Prior;
use crate::adaptive::table::Table;

/// The current graph with log probabilities, for walking suffixes from any state.
pub(super) struct Lookahead<'a> {
    corpus: &'a Corpus,
    census: &'a Census,
    steps: Table<Step>,
    /// By token and by state: the two terms of the log probability of a step never seen.
    unseen_token: Vec<f32>,
    unseen_state: Vec<f32>,
    fallback: &'a [StateId],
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

const MAX_DEPTH: usize = 8;

impl<'a> Lookahead<'a> {
    pub(super) fn new(
        corpus: &'a Corpus,
        census: &'a Census,
        prior: &Prior,
        fallback: &'a [StateId],
    ) -> Self {
        let kinds = corpus.token_kinds();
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
        Self { corpus, census, steps, unseen_token, unseen_state, fallback }
    }

    /// Adds to each rival's gain the change in log likelihood after the first token, were `edges`
    /// to enter it. Rivals that fall well behind are dropped on the way.
    ///
    /// `is_moved(source, token, target)` recognises those edges.
    pub(super) fn race<'e>(
        &self,
        edges: impl Iterator<Item = &'e UsedEdge>,
        is_moved: impl Fn(u32, Token, u32) -> bool,
        rivals: &mut Vec<Rival>,
    ) {
        let depth = knob!("RDEPTH", 4.0) as usize;
        let hopeless = -knob!("RHOPE", 8.0);
        for edge in edges {
            for position in self.census.positions(edge) {
                if rivals.is_empty() {
                    return;
                }
                let tokens = &self.corpus.tokens[position..];
                if tokens[0] == STOP {
                    continue;
                }
                // The present path: each state, and the log probability of the token read there.
                let mut path = [(0, 0.0); MAX_DEPTH];
                let mut length = 0;
                let (mut source, mut state) =
                    (edge.target, self.step(edge.target, tokens[0]).target);
                // A later use of a moved edge has its own position, and is weighed there.
                while length < depth
                    && tokens[length] != STOP
                    && !is_moved(source, tokens[length], state)
                {
                    let step = self.step(state, tokens[length + 1]);
                    path[length] = (state, step.left_out);
                    (source, state) = (state, step.target);
                    length += 1;
                }
                let weight = f64::from(self.corpus.weight(position));
                rivals.retain_mut(|rival| {
                    let mut state = self.step(rival.state, tokens[0]).target;
                    let mut gain = 0.0;
                    for (&(present, log_prob), &token) in path[..length].iter().zip(&tokens[1..]) {
                        if state == present {
                            break;
                        }
                        let step = self.step(state, token);
                        gain += step.log_prob - log_prob;
                        state = step.target;
                    }
                    rival.gain += weight * f64::from(gain);
                    rival.gain > hopeless * weight.sqrt()
                });
            }
        }
    }

    #[inline]
    fn step(&self, state: u32, token: Token) -> Step {
        let step = self.steps.get(state, token);
        if usize::from(token) < self.steps.width() || step != Step::default() {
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
