//! The product with a counter.
//!
//! A register is a number that tokens raise, lower or clear. It can hold a position, a number of
//! failures, a depth, a phase or a setting. Where rows differ by its value, the graph is replaced
//! by its product with the register, in the states that lead to those rows.

mod excerpt;
mod rule;

use pdfa_core::CancelToken;
use rayon::prelude::*;

use self::excerpt::{Excerpt, Scratch};
use self::rule::{Action, Register};
use super::corpus::{Corpus, Token};
use super::counts::TransitionCounts;
use super::score::Score;
use super::tuning::{CLIMB_EFFORT, DECISIVE, REGISTER_TOKENS};

/// The product of the graph with the best register found, if that is expected to raise the score.
/// One round of tests reads a few times `budget` tokens.
pub(super) fn product(
    corpus: &Corpus,
    counts: &TransitionCounts,
    score: &Score,
    budget: usize,
    cancel: &CancelToken,
) -> Option<TransitionCounts> {
    let mut seeds = seeds(corpus.token_kinds().min(REGISTER_TOKENS));
    let (excerpt, evidence) = race(&mut seeds, corpus, counts, score, budget)?;

    // A token that shows something alone is the likeliest partner for another.
    let mut partners = Vec::new();
    for seed in &seeds {
        partners.extend((!partners.contains(&seed.token)).then_some(seed.token));
    }
    let Seed { token, register, .. } = seeds.swap_remove(0);
    let mut starts =
        vec![register, Register::of(token, Action::RAISE), Register::of(token, Action::CLEAR)];
    starts.dedup();
    let climb = |start: &Register, effort: f64| {
        let tests = (effort * budget as f64) as usize / excerpt.len();
        let climber = Climber { excerpt: &excerpt, score, partners: &partners, tests, cancel };
        let mut scratch = Scratch::default();
        let register = climber.climb(start.clone(), &mut scratch);
        let evidence = excerpt.evidence(&register, score, &mut scratch);
        let keeps_value = |edge| register.keeps_value(counts.edge(edge).token);
        let is_live = counts.leading_to(&scratch.revealing, keeps_value);
        let copied = excerpt.copies(&is_live, &scratch);
        let cost: f64 = copied.into_iter().map(|state| score.copy_cost(counts, state)).sum();
        (excerpt.scale * evidence - cost, register, is_live)
    };
    // The work follows the evidence for each token read, until a register is seen to pay.
    let effort = (1000.0 * evidence / excerpt.len() as f64).min(CLIMB_EFFORT / 4.0);
    let found: Vec<_> = starts.par_iter().map(|start| (climb(start, effort), start)).collect();
    let best = found.into_iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let (quick, start) = best.filter(|((gain, ..), _)| *gain > 0.0)?;
    // A climb can fit the excerpt's noise, so the whole corpus chooses, with the plainest as a rival.
    let mut climbs = vec![climb(start, CLIMB_EFFORT), quick, climb(&Register::position(), 0.0)];
    climbs.dedup_by(|a, b| a.1 == b.1);
    let products =
        climbs.into_iter().filter(|climb| climb.0 > 0.0).map(|(_, register, is_live)| {
            let product = counts.product(corpus, |edge, value| {
                if is_live[edge.target as usize] { register.after(edge.token, value) } else { 0 }
            });
            (score.of(&product), product)
        });
    products.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, product)| product)
}

/// A register to start from, the token that it is about, and its evidence in the last test.
struct Seed {
    register: Register,
    token: Token,
    evidence: f64,
}

/// The position; and for each token its count, the steps since it, and its balance against the
/// tokens next to it in frequency, since those that undo each other are about as common.
fn seeds(kinds: usize) -> Vec<Seed> {
    let seed = |token, register| Seed { register, token, evidence: 0.0 };
    let mut seeds = vec![seed(1, Register::position())];
    for token in 1..kinds as Token {
        let count = Register::of(token, Action::RAISE);
        let neighbours = [token - 1, token + 1]
            .into_iter()
            .filter(|&other| other > 0 && usize::from(other) < kinds);
        let balances = neighbours.map(|other| count.clone().with(other, Action::LOWER));
        let alone = [count.clone(), Register::position().with(token, Action::CLEAR)];
        seeds.extend(alone.into_iter().chain(balances).map(|register| seed(token, register)));
    }
    seeds
}

/// Sorts `seeds` by successive halving: of those that show something, at most a quarter go on to
/// four times the data. Returns the last excerpt and the winner's evidence, if that is clear.
fn race(
    seeds: &mut [Seed],
    corpus: &Corpus,
    counts: &TransitionCounts,
    score: &Score,
    budget: usize,
) -> Option<(Excerpt, f64)> {
    // Enough for some sequences to end, and for the states to be visited.
    let sequences = 50 * corpus.tokens.len() / corpus.starts().len();
    let shortest = sequences.clamp(1000, 30_000) + counts.edges().len() / 2;
    let (mut racing, mut length) = (seeds.len(), (2 * budget / seeds.len()).max(shortest));
    loop {
        let excerpt = Excerpt::new(corpus, counts, length);
        let test = |scratch: &mut Scratch, seed: &mut Seed| {
            seed.evidence = excerpt.evidence(&seed.register, score, scratch);
        };
        seeds[..racing].par_iter_mut().for_each_init(Scratch::default, test);
        seeds[..racing].sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let evidence = seeds[0].evidence;
        let over = |nats: f64| seeds[..racing].partition_point(|seed| seed.evidence > nats);
        // A rare effect shows only faintly at first, so the leaders go on with less.
        let showing = over(score.state_penalty).max(over(score.state_penalty / 4.0).min(2));
        if showing == 0 || evidence > 10.0 * DECISIVE || length >= corpus.tokens.len().min(budget) {
            return (evidence > 5.0 * score.state_penalty).then_some((excerpt, evidence));
        }
        (racing, length) = (showing.min(racing.div_ceil(4)), (4 * length).min(budget));
    }
}

struct Climber<'a> {
    excerpt: &'a Excerpt,
    score: &'a Score,
    /// The tokens whose actions may change, the most promising first.
    partners: &'a [Token],
    /// About how many registers may be tried.
    tests: usize,
    cancel: &'a CancelToken,
}

impl Climber<'_> {
    /// Changes one token's action at a time while that pays, then limits the values.
    fn climb(&self, mut best: Register, scratch: &mut Scratch) -> Register {
        let mut evidence = self.excerpt.evidence(&best, self.score, scratch);
        let (mut largest, mut unchanged) = (scratch.largest, 0);
        for &token in self.partners.iter().cycle().take(self.tests / Action::ALL.len()) {
            if unchanged == self.partners.len() || self.cancel.is_cancelled() {
                break;
            }
            unchanged += 1;
            let (present, mut bar) = (best.clone(), evidence + self.score.state_penalty);
            let changes = Action::ALL.map(|action| present.clone().with(token, action));
            for register in changes.into_iter().filter(|register| *register != present) {
                let found = self.excerpt.evidence(&register, self.score, scratch);
                if found > bar {
                    (best, evidence, bar, largest, unchanged) =
                        (register, found, found, scratch.largest, 0);
                }
            }
        }

        let unlimited = best.capped(largest);
        let caps = (0..largest.max(1).ilog2()).map(|power| unlimited.clone().capped(1 << power));
        let cycles = (2..=largest).map(|period| unlimited.clone().modulo(period)).take(self.tests);
        let mut best = unlimited.clone();
        for register in caps.chain(cycles).take_while(|_| !self.cancel.is_cancelled()) {
            let found = self.excerpt.evidence(&register, self.score, scratch);
            if found > evidence {
                (best, evidence) = (register, found);
            }
        }
        best
    }
}
