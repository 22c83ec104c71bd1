//! Noticing, as it happens, that a stream as a whole has left its model.

use foldhash::HashMap;
use pdfa_core::{Pdfa, Sampler, StateId, SymbolId, seeded_rng};

/// The most steps that are watched, and the draws and symbols from which their shares are found.
const MOST_WATCHED: usize = 64;
const MOST_DRAWS: u32 = 10_000;
const MOST_DRAWN_SYMBOLS: usize = 500_000;
/// The model's odds of a step may be wrong by this factor, beyond so many standard errors.
const TOLERANCE: f64 = 2.0;
const STANDARD_ERRORS: f64 = 4.0;
/// Each bet is on odds this many times larger than those allowed.
const STAKES: [f64; 2] = [2.5, 25.0];
/// Bets are settled after this many sequences.
const BATCH: usize = 8;

/// The symbol before a step, unless it is the first, and its own, unless it is the stop.
type Step = [Option<SymbolId>; 2];

/// Bets, from every point of a stream onwards, that the share of its sequences that take some step
/// is far from the model's.
///
/// Suppose that the sequences are independent, and that each such share is within what is allowed
/// for the model's own error. Then the bets' total is a supermartingale, and by Ville's inequality
/// a departure is ever reported with a chance of at most the rate, however long the stream is.
#[derive(Clone, Debug)]
pub struct StreamWatch<'a> {
    model: &'a Pdfa,
    /// By state: the steps watched there, each with its bit.
    bits: Vec<Vec<(Step, u64)>>,
    watched: Vec<Watched>,
    /// The steps that each sequence of this batch took.
    batch: Vec<u64>,
    batches: u64,
    /// The part of each bet's capital that has not been staked yet.
    unstaked: f64,
    threshold: f64,
}

/// The first sign that a stream has left its model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Departure {
    /// The sequences seen by then.
    pub sequences: u64,
    /// The step that shows it: the symbol before it or the start, and its own or the end.
    pub step: [Option<SymbolId>; 2],
    /// The share of the model's sequences that take it.
    pub usual: f64,
    /// Whether more of the stream's do, or fewer.
    pub is_rise: bool,
}

/// Which of the watched steps a sequence takes.
#[derive(Clone, Copy, Debug)]
pub struct WatchedSteps(u64);

#[derive(Clone, Debug)]
struct Watched {
    step: Step,
    usual: f64,
    /// For a rise and then a fall, at each stake: the payout by takes in a batch, and the capital.
    bets: Vec<([f64; BATCH + 1], f64)>,
}

impl<'a> StreamWatch<'a> {
    /// Watches for departures from `model`, which was learned from so many `sequences`.
    pub fn new(model: &'a Pdfa, sequences: u64, rate: f64) -> Self {
        let (sampler, mut rng) =
            (Sampler::new(model).max_length(MOST_DRAWN_SYMBOLS), seeded_rng(0));
        // For each step: the draws that take it, and the last of them.
        let mut takers = HashMap::<_, (u32, u32)>::default();
        let (mut draws, mut drawn, mut symbols) = (0, 0, Vec::new());
        while draws < MOST_DRAWS && drawn < MOST_DRAWN_SYMBOLS {
            // A draw that is cut short still shows which steps it takes.
            let _ = sampler.draw(&mut rng, &mut symbols);
            (draws, drawn) = (draws + 1, drawn + symbols.len());
            walk(model, &symbols, |state, step| {
                let known = takers.entry((state, step)).or_default();
                *known = (known.0 + u32::from(known.1 != draws), draws);
            });
        }
        let mut commonest: Vec<_> = takers.into_iter().collect();
        commonest.sort_unstable_by_key(|&(step, (count, ..))| (std::cmp::Reverse(count), step));
        let size = 1.0 / (1.0 / f64::from(draws) + 1.0 / sequences.max(1) as f64);
        let (mut bits, mut watched) = (vec![Vec::new(); model.state_count()], Vec::new());
        for ((state, step), (count, _)) in commonest.into_iter().take(MOST_WATCHED) {
            bits[state.index()].push((step, 1 << watched.len()));
            let usual = f64::from(count) / f64::from(draws);
            let rises = STAKES.map(|stake| payouts(usual, size, stake));
            let mut falls = STAKES.map(|stake| payouts(1.0 - usual, size, stake));
            falls.iter_mut().for_each(|payouts| payouts.reverse());
            let bets = rises.into_iter().chain(falls).map(|payouts| (payouts, 0.0)).collect();
            watched.push(Watched { step, usual, bets });
        }
        let threshold = (watched.len() * 2 * STAKES.len()) as f64 / rate;
        Self { model, bits, watched, batch: Vec::new(), batches: 0, unstaked: 1.0, threshold }
    }

    /// Takes the next sequence. It reports a departure once, and after that does nothing.
    pub fn observe(&mut self, symbols: &[SymbolId]) -> Option<Departure> {
        if self.watched.is_empty() {
            return None;
        }
        self.observe_steps(self.steps(symbols))
    }

    /// All that [`Self::observe`] needs of a sequence, for one that must wait its turn.
    pub fn steps(&self, symbols: &[SymbolId]) -> WatchedSteps {
        let mut taken = 0;
        walk(self.model, symbols, |state, step| {
            taken |=
                self.bits[state.index()].iter().find(|own| own.0 == step).map_or(0, |own| own.1);
        });
        WatchedSteps(taken)
    }

    /// As [`Self::observe`].
    pub fn observe_steps(&mut self, steps: WatchedSteps) -> Option<Departure> {
        self.batch.push(steps.0);
        (self.batch.len() == BATCH).then(|| self.settle()).flatten()
    }

    fn settle(&mut self) -> Option<Departure> {
        self.batches += 1;
        // The stakes of all batches sum to one, and fall slowly enough for a late change to show.
        let left = 1.0 / (self.batches as f64 + std::f64::consts::E).ln();
        let stake = std::mem::replace(&mut self.unstaked, left) - left;
        let (sequences, mut best) = (self.batches * BATCH as u64, (self.threshold, None));
        for (bit, Watched { step, usual, bets }) in self.watched.iter_mut().enumerate() {
            let takes: u64 = self.batch.iter().map(|taken| taken >> bit & 1).sum();
            for (index, (payouts, capital)) in bets.iter_mut().enumerate() {
                *capital = (*capital + stake) * payouts[takes as usize];
                if *capital > best.0 {
                    let is_rise = index < STAKES.len();
                    best = (
                        *capital,
                        Some(Departure { sequences, step: *step, usual: *usual, is_rise }),
                    );
                }
            }
        }
        self.batch.clear();
        best.1.inspect(|_| self.watched.clear())
    }
}

/// What a bet on a rise pays for each number of takes. It is fair at the largest share allowed for
/// one that was estimated as `share` from `size` sequences.
fn payouts(share: f64, size: f64, stake: f64) -> [f64; BATCH + 1] {
    let spread = STANDARD_ERRORS * STANDARD_ERRORS / size;
    let estimate = (share + spread + (spread * share * (1.0 - share)).sqrt()).min(1.0);
    let allowed = TOLERANCE * estimate / (1.0 + (TOLERANCE - 1.0) * estimate);
    let cost = (1.0 + (stake - 1.0) * allowed).powi(BATCH as i32);
    std::array::from_fn(|takes| stake.powi(takes as i32) / cost)
}

/// Shows `visit` each step with the state that it leaves. An impossible one leaves it unchanged.
#[inline]
fn walk(model: &Pdfa, symbols: &[SymbolId], mut visit: impl FnMut(StateId, Step)) {
    let (mut state, mut before) = (model.start(), None);
    for &symbol in symbols {
        visit(state, [before.replace(symbol), Some(symbol)]);
        state = model.step(state, symbol).map_or(state, |edge| edge.target);
    }
    visit(state, [before, None]);
}
