//! The cases, and the model that they share.

use std::ops::Range;

use pdfa_core::{Alphabet, CancelToken, Pdfa, SampleBuilder, StateId, SymbolId, seeded_rng};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::fit::Fitter;
use rand::seq::SliceRandom;

use crate::DetectError;
use crate::error::check_rate;

/// About the most symbols that the model is learned from. It only has to name the places.
const TRAINING_SYMBOLS: usize = 300_000;

/// Cases in order, with the waits before their events where those are known.
#[derive(Clone, Debug, Default)]
pub struct Log {
    symbols: Vec<SymbolId>,
    /// Beside `symbols`, up to the last case with times: the seconds since the event before, or NaN.
    waits: Vec<f32>,
    ends: Vec<usize>,
    lives: Vec<[f64; 2]>,
}

/// A log and a model of it, ready to be [compared](Self::compare) or searched for [drift](Self::drift).
#[derive(Clone, Debug)]
pub struct Study {
    pub(super) log: Log,
    pub(super) model: Pdfa,
    pub(super) false_alarm: f64,
    pub(super) seed: u64,
    pub(super) cancel: CancelToken,
}

impl Log {
    /// Adds a case, with each symbol's time in seconds or with none.
    pub fn push(&mut self, symbols: &[SymbolId], times: &[f64]) {
        if !symbols.is_empty() && times.len() == symbols.len() {
            self.waits.resize(self.symbols.len() + 1, f32::NAN);
            self.waits.extend(times.windows(2).map(|pair| (pair[1] - pair[0]) as f32));
            self.lives.resize(self.len(), [f64::NAN; 2]);
            self.lives.push([times[0], times[times.len() - 1]]);
        }
        self.symbols.extend_from_slice(symbols);
        self.ends.push(self.symbols.len());
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The cases at these indices, in that order.
    #[must_use]
    pub fn select(&self, cases: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::default();
        for case in cases {
            if let Some(waits) = self.waits.get(self.span(case)) {
                selected.waits.resize(selected.symbols.len(), f32::NAN);
                selected.waits.extend_from_slice(waits);
            }
            if let Some(&life) = self.lives.get(case) {
                selected.lives.resize(selected.len(), [f64::NAN; 2]);
                selected.lives.push(life);
            }
            selected.push(self.case(case), &[]);
        }
        selected
    }

    pub(super) fn case(&self, case: usize) -> &[SymbolId] {
        &self.symbols[self.span(case)]
    }

    /// By case, up to the last with times: those of its first and last events, or NaN.
    pub(super) fn lives(&self) -> &[[f64; 2]] {
        &self.lives
    }

    /// Whether one moment can have caught all of `cases` under way: a fiftieth of the cases around
    /// them last as long as they took to begin. `None` unless the times tell.
    pub(super) fn ran_together(&self, cases: Range<usize>) -> Option<bool> {
        let around = self.lives.get(cases.start.saturating_sub(cases.len())..cases.end)?;
        let began = self.lives[cases.end - 1][0] - self.lives[cases.start][0];
        let lasting = around.iter().filter(|[first, last]| last - first >= began).count();
        (began >= 0.0).then_some(50 * lasting >= around.len())
    }

    /// Each two neighbouring symbols of a case that have a wait between them.
    pub(super) fn waits(&self, case: usize) -> impl Iterator<Item = ([SymbolId; 2], f32)> {
        let waits = self.waits.get(self.span(case)).unwrap_or_default().iter().skip(1);
        let pairs = self.case(case).windows(2).map(|pair| [pair[0], pair[1]]);
        pairs.zip(waits.copied()).filter(|(_, wait)| !wait.is_nan())
    }

    fn span(&self, case: usize) -> Range<usize> {
        case.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[case]
    }
}

impl Study {
    /// The lowest rate of false findings that can be asked for. Time grows as its inverse.
    pub const LOWEST_RATE: f64 = 1e-4;

    /// Learns a model of `log`, whose symbols `alphabet` names. If all cases come from one source,
    /// anything is then reported with a chance of at most `false_alarm`.
    ///
    /// # Errors
    ///
    /// If there are no cases, or the rate is not between [`Self::LOWEST_RATE`] and 1.
    pub fn new(
        mut log: Log,
        alphabet: &Alphabet,
        false_alarm: f64,
        seed: u64,
        cancel: CancelToken,
    ) -> Result<Self, DetectError> {
        check_rate(if false_alarm < Self::LOWEST_RATE { 0.0 } else { false_alarm })?;
        let mut cases: Vec<usize> = (0..log.len()).collect();
        cases.shuffle(&mut seeded_rng(seed));
        let (mut sample, mut symbols) = (SampleBuilder::new(), 0);
        for case in cases {
            sample.push(log.case(case), 1);
            symbols += log.case(case).len() + 1;
            if symbols > TRAINING_SYMBOLS {
                break;
            }
        }
        let learned = Learner::new()
            .cancel(cancel.clone())
            .learn(&sample.finish(alphabet.clone()).standalone())?;
        // The symbols that the sample lacks are all treated alike, so their order shapes nothing.
        let mut names = learned.alphabet().clone();
        let ids: Vec<SymbolId> = alphabet.names().map(|name| names.intern(name)).collect();
        let model = Fitter::new(&learned).finish(&names);
        log.symbols.iter_mut().for_each(|symbol| *symbol = ids[symbol.index()]);
        Ok(Self { log, model, false_alarm, seed, cancel })
    }

    /// The model of all cases. Results use its states and symbols.
    pub fn model(&self) -> &Pdfa {
        &self.model
    }

    /// Each step of a case, with the state that it leaves. The last is the stop.
    pub(super) fn walk(&self, case: usize) -> impl Iterator<Item = (StateId, Option<SymbolId>)> {
        let steps = self.log.case(case).iter().copied().map(Some).chain([None]);
        steps.scan(self.model.start(), |state, symbol| {
            let next = symbol.and_then(|symbol| self.model.step(*state, symbol));
            Some((std::mem::replace(state, next.map_or(*state, |edge| edge.target)), symbol))
        })
    }
}
