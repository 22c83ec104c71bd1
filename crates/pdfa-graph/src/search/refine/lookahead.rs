//! What a change of target does beyond the first token, measured on the suffixes themselves.
//!
//! A suffix is read from both targets until the two paths meet, however long that takes.

use crate::search::corpus::{Corpus, STOP, Token};
use crate::search::counts::{TransitionCounts, UsedEdge};
use crate::search::positions::Positions;
use crate::search::prior::Prior;
use crate::search::table::Table;
use crate::search::tuning::{DECISIVE, FOLLOWED};

/// The current graph with log probabilities, for walking suffixes from any state.
pub(super) struct Lookahead<'a> {
    corpus: &'a Corpus,
    positions: Positions,
    steps: Table<Step>,
    /// By token and by state: the two terms of the log probability of a step never seen.
    unseen_token: Vec<f32>,
    unseen_state: Vec<f32>,
    fallback: Vec<u32>,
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
    /// On the first token of all the suffixes, and on the rest of those followed.
    pub(super) gain: f64,
    pub(super) later_gain: f64,
}

/// How many of so many suffixes are followed.
fn followed(suffixes: u32) -> u32 {
    suffixes.min(FOLLOWED.0 + suffixes / FOLLOWED.1)
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(corpus: &'a Corpus, graph: &TransitionCounts, prior: &Prior) -> Self {
        let kinds = corpus.token_kinds();
        let fallback = graph.usual_targets(kinds, |edge| edge.target);
        let unseen_token: Vec<f32> =
            (0..kinds).map(|token| (prior.pseudo_count(token as Token) as f32).ln()).collect();
        let (mut steps, mut unseen_state) = (Table::new(graph.states().len(), kinds), Vec::new());
        for state in graph.states() {
            let (total, stops) = (graph.visits(state), graph.stops(state));
            let step = |token: Token, count: u32, [scale, scale_without]: [f64; 2]| {
                let share = f64::from(count) + prior.pseudo_count(token);
                let [log_prob, left_out] =
                    [share * scale, (share - 1.0) * scale_without].map(|p| (p as f32).ln());
                Step { target: fallback[usize::from(token)], log_prob, left_out }
            };
            let [for_stop, for_symbol] = prior.scales(total, stops);
            let [stop_without, symbol_without] = prior.scales(total - 1, stops.min(total - 1));
            let unseen = (for_symbol as f32).ln();
            unseen_state.push(unseen);
            for token in 1..steps.width() {
                let log_prob = unseen_token[token] + unseen;
                *steps.get_mut(state, token as Token) =
                    Step { target: fallback[token], log_prob, left_out: log_prob };
            }
            for (token, count) in graph.next.row(state) {
                *steps.get_mut(state, token) = step(token, count, [for_symbol, symbol_without]);
            }
            *steps.get_mut(state, STOP) = step(STOP, stops, [for_stop, stop_without]);
        }
        for edge in graph.edges().skip(1) {
            steps.get_mut(edge.source, edge.token).target = edge.target;
        }
        let positions = Positions::new(corpus, graph, |edge| followed(edge.positions));
        Self { corpus, positions, steps, unseen_token, unseen_state, fallback }
    }

    /// Adds to each rival's gain the change in log likelihood after the first token, were `edges`
    /// to enter it, and returns the best rival if it gains at all.
    ///
    /// `is_moved(source, token, target)` recognises those edges.
    pub(super) fn race(
        &self,
        edges: &[UsedEdge],
        is_moved: impl Fn(u32, Token, u32) -> bool,
        rivals: &mut Vec<Rival>,
    ) -> Option<Rival> {
        let total: u32 = edges.iter().map(|edge| edge.count).sum();
        let positions: u32 = edges.iter().map(|edge| edge.positions).sum();
        let share = f64::from(followed(positions)) / f64::from(positions);
        // Paths need never meet, so the steps are limited too.
        let mut steps = 64 * followed(positions).max(2 * FOLLOWED.0) as usize;
        let mut weight_followed = 0.0;
        for &edge in edges {
            let wanted = (share * f64::from(edge.positions)).ceil() as usize;
            for position in self.positions.after(edge).iter().take(wanted).map(|&at| at as usize) {
                if rivals.is_empty() || steps == 0 {
                    break;
                }
                let weight = f64::from(self.corpus.weight(position));
                weight_followed += weight;
                let suffix = &self.corpus.tokens[position..];
                let suffix = &suffix[..suffix.len().min(steps + 1)];
                steps -= self.follow(edge.target, suffix, weight, &is_moved, rivals);
            }
        }
        // A loss on the suffixes followed is scaled up to all, and a gain is not.
        let scale = f64::from(total) / weight_followed;
        let settled = |rival: &Rival| Rival {
            gain: rival.gain + rival.later_gain.min(scale * rival.later_gain),
            ..*rival
        };
        let gaining = rivals.iter().map(settled).filter(|rival| rival.gain > 0.0);
        gaining.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// Weighs one suffix, which is now read from `present`. Returns the length of the longest path.
    #[inline(always)]
    fn follow(
        &self,
        present: u32,
        tokens: &[Token],
        weight: f64,
        is_moved: &impl Fn(u32, Token, u32) -> bool,
        rivals: &mut Vec<Rival>,
    ) -> usize {
        if tokens[0] == STOP {
            return 0;
        }
        let second = self.step(present, tokens[0]).target;
        let is_second_moved = is_moved(present, tokens[0], second);
        let (hopeless, mut longest) = (-DECISIVE * weight.sqrt(), 0);
        rivals.retain_mut(|rival| {
            let redirected = |source, token, target| {
                if is_moved(source, token, target) { rival.state } else { target }
            };
            let mut state =
                redirected(rival.state, tokens[0], self.step(rival.state, tokens[0]).target);
            // A later use of a moved edge has its own position, where its move is weighed. So here
            // both paths take it as moved, and the gains at all positions add up to the whole.
            let (mut present, mut is_counted) =
                if is_second_moved { (rival.state, false) } else { (second, true) };
            let floor = ((hopeless - rival.gain - rival.later_gain) / weight) as f32;
            let (mut gain, mut length) = (0.0, 0);
            for &token in &tokens[1..] {
                if state == present || gain < floor {
                    break;
                }
                let (old, new) = (self.step(present, token), self.step(state, token));
                gain += new.log_prob - if is_counted { old.left_out } else { old.log_prob };
                length += 1;
                if token == STOP {
                    break;
                }
                is_counted &= !is_moved(present, token, old.target);
                (present, state) =
                    (redirected(present, token, old.target), redirected(state, token, new.target));
            }
            longest = longest.max(length);
            rival.later_gain += weight * f64::from(gain);
            gain >= floor
        });
        longest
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
        Step { target: self.fallback[usize::from(token)], log_prob, left_out: log_prob }
    }
}
