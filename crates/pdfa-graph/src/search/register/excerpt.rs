//! A random share of the corpus, laid out to test many registers against one graph.

use foldhash::HashSet;
use pdfa_core::seeded_rng;
use rand::Rng;

use super::rule::Register;
use crate::search::corpus::{Corpus, STOP, Token};
use crate::search::counts::TransitionCounts;
use crate::search::score::Score;

pub(super) struct Excerpt {
    /// At each position: the token before it, and its state.
    tokens: Vec<Token>,
    states: Vec<u32>,
    /// Each position with its weight, grouped by state and then by next token. States with one
    /// outcome have nothing to reveal, and are left out.
    visits: Vec<(u32, u32)>,
    outcomes: Vec<Outcome>,
    /// The corpus's visits for each of these.
    pub(super) scale: f64,
}

/// The visits to one state that one token follows.
struct Outcome {
    state: u32,
    token: Token,
    log_prob: f64,
    /// Where they end in `visits`.
    end: usize,
}

/// Working space, indexed by a register's value and zero between uses.
#[derive(Default)]
pub(super) struct Scratch {
    /// This one is indexed by position.
    values: Vec<u32>,
    counts: Vec<u32>,
    rows: Vec<(u32, u32, f64)>,
    counted: Vec<u32>,
    met: Vec<u32>,
    /// The states that gave evidence in the last test.
    pub(super) revealing: Vec<u32>,
    /// The largest value in the last test.
    pub(super) largest: u32,
}

impl Excerpt {
    /// About `length` positions.
    pub(super) fn new(corpus: &Corpus, graph: &TransitionCounts, length: usize) -> Self {
        // A repeated sequence is thinned like any other, but takes room only once.
        let mut share = (length as f64 / corpus.tokens.len() as f64).min(1.0);
        let repeated = corpus.sequences().take_while(|&(_, count)| count > 1);
        let singles =
            corpus.tokens.len() - repeated.clone().map(|(tokens, _)| tokens.len()).sum::<usize>();
        let expected = |share: f64| {
            let room = |(tokens, count): (&[Token], u32)| {
                tokens.len() as f64 * (share * f64::from(count)).min(1.0)
            };
            repeated.clone().map(room).sum::<f64>() + share * singles as f64
        };
        while expected(share) > 1.5 * length as f64 {
            share /= 1.5;
        }

        let (mut before, mut states, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        // The edge that each position leaves by or, for a stop, the number of edges plus its state.
        let (mut exits, edges) = (Vec::new(), graph.edges().len() as u32);
        let mut rng = seeded_rng(length as u64);
        let mut due: f64 = rng.random();
        for (tokens, count) in corpus.sequences() {
            due += share * f64::from(count);
            // The first sequence always has a part, so that there is one.
            let weight = (due as u32).max(states.is_empty().into());
            if weight == 0 {
                continue;
            }
            due -= f64::from(weight);
            let (mut last, mut state) = (STOP, 0);
            for &token in tokens.iter().take(length) {
                let next = graph.step(state, token);
                before.push(last);
                states.push(state);
                exits.push(if token == STOP { edges + state } else { next.edge });
                (last, state) = (token, next.target);
            }
            weights.resize(states.len(), weight);
        }

        let mut slots = vec![0; graph.edges().len() + graph.states().len()];
        exits.iter().for_each(|&exit| slots[exit as usize] += 1);
        let place = |exit: usize| match (exit as u32).checked_sub(edges) {
            Some(state) => (state, STOP),
            None => (graph.edge(exit as u32).source, graph.edge(exit as u32).token),
        };
        let mut used: Vec<usize> = (0..slots.len()).filter(|&exit| slots[exit] > 0).collect();
        used.sort_unstable_by_key(|&exit| place(exit));
        let (mut outcomes, mut end) = (Vec::new(), 0);
        for exit in used {
            let (state, token) = place(exit);
            let (count, total) = (graph.next.get(state, token), graph.visits(state));
            if count == total {
                slots[exit] = usize::MAX;
                continue;
            }
            end += std::mem::replace(&mut slots[exit], end);
            let log_prob = (f64::from(count) / f64::from(total)).ln();
            outcomes.push(Outcome { state, token, log_prob, end });
        }
        let mut visits = vec![(0, 0); end];
        for ((position, &exit), &weight) in (0..).zip(&exits).zip(&weights) {
            if let Some(visit) = visits.get_mut(slots[exit as usize]) {
                *visit = (position, weight);
                slots[exit as usize] += 1;
            }
        }
        let weight: f64 = weights.iter().copied().map(f64::from).sum();
        let scale = corpus.total() as f64 / weight;
        Self { tokens: before, states, visits, outcomes, scale }
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// What is gained by the pairs of a state and a value that would pay for a row of their own.
    pub(super) fn evidence(
        &self,
        register: &Register,
        score: &Score,
        scratch: &mut Scratch,
    ) -> f64 {
        let Scratch { values, counts, rows, counted, met, revealing, largest } = scratch;
        values.clear();
        register.follow(&self.tokens, values);
        *largest = values.iter().copied().max().unwrap_or(0);
        let room = counts.len().max(*largest as usize + 2);
        counts.resize(room, 0);
        rows.resize(room, (0, 0, 0.0));
        revealing.clear();

        let (mut evidence, mut start) = (0.0, 0);
        for outcomes in self.outcomes.chunk_by(|a, b| a.state == b.state) {
            for outcome in outcomes {
                let visits = &self.visits[start..outcome.end];
                // The values that occur are found afterwards, from whichever list is shorter.
                for &(position, weight) in visits {
                    counts[values[position as usize] as usize] += weight;
                }
                counted.clear();
                if visits.len() > *largest as usize {
                    counted.extend(0..=*largest);
                } else {
                    counted.extend(visits.iter().map(|&(position, _)| values[position as usize]));
                }
                start = outcome.end;
                for &value in &*counted {
                    let count @ 1.. = std::mem::take(&mut counts[value as usize]) else { continue };
                    let (total, stops, gain) = &mut rows[value as usize];
                    met.extend((*total == 0).then_some(value));
                    *total += count;
                    *stops += if outcome.token == STOP { count } else { 0 };
                    *gain += score.prior.cell(outcome.token, count)
                        - f64::from(count) * outcome.log_prob;
                }
            }
            let (before, is_split) = (evidence, met.len() > 1);
            for value in met.drain(..) {
                let (total, stops, gain) = std::mem::take(&mut rows[value as usize]);
                let gain = gain - score.prior.total(total, || stops) - score.state_penalty;
                evidence += if is_split { gain.max(0.0) } else { 0.0 };
            }
            revealing.extend((evidence > before).then_some(outcomes[0].state));
        }
        evidence
    }

    /// Each of the states that are live, once for each value past the first that the last test met there.
    pub(super) fn copies(&self, is_live: &[bool], scratch: &Scratch) -> Vec<u32> {
        let pairs =
            self.states.iter().zip(&scratch.values).filter(|pair| is_live[*pair.0 as usize]);
        let mut states = Vec::from_iter(HashSet::from_iter(pairs).into_iter().map(|pair| *pair.0));
        states.sort_unstable();
        states.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
    }
}
