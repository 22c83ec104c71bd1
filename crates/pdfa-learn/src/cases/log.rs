//! The cases of a sample as walks through an automaton, oldest first.

use std::ops::Range;

use pdfa_core::{Alphabet, LogEnd, Pdfa, StateId, SymbolId};

use super::sample::CaseSample;
use super::waits::Waits;

pub(super) struct Log<'a> {
    /// With the automaton's ids.
    symbols: Vec<SymbolId>,
    /// The state after each symbol.
    states: Vec<StateId>,
    times: &'a [f64],
    /// The events and the count of each case that the automaton allows.
    cases: Vec<(Range<usize>, f64)>,
    pub(super) start: StateId,
    state_count: usize,
    pub(super) end: LogEnd,
}

#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub(super) symbols: &'a [SymbolId],
    /// The state after each symbol.
    pub(super) states: &'a [StateId],
    /// Empty if it has none, or a placeholder for one.
    pub(super) times: &'a [f64],
    pub(super) count: f64,
}

impl<'a> Log<'a> {
    /// `alphabet` names the symbols of `sample`.
    pub(super) fn new(sample: &'a CaseSample, alphabet: &Alphabet, pdfa: &Pdfa) -> Self {
        let ids: Vec<_> = alphabet.names().map(|name| pdfa.alphabet().id(name)).collect();
        let (mut symbols, mut states) =
            (sample.symbols.clone(), vec![pdfa.start(); sample.symbols.len()]);
        let (mut cases, mut first) = (Vec::new(), 0);
        for case in &sample.cases {
            let span = first..first + case.length;
            first = span.end;
            let end = span.clone().try_fold(pdfa.start(), |state, event| {
                symbols[event] = ids[symbols[event].index()]?;
                states[event] = pdfa.step(state, symbols[event])?.target;
                Some(states[event])
            });
            cases.extend(end.map(|_| (span, case.count as f64)));
        }
        // Ties are broken by all else that a case has, so that the order of the rows plays no part.
        let bits =
            |span: &Range<usize>| sample.times[span.clone()].iter().map(|time| time.to_bits());
        let names = |span: &Range<usize>| {
            symbols[span.clone()].iter().map(|&symbol| pdfa.alphabet().name(symbol))
        };
        let began =
            |span: &Range<usize>| sample.times[span.clone()].first().copied().unwrap_or(f64::NAN);
        cases.sort_by(|(a, _), (b, _)| {
            began(a)
                .total_cmp(&began(b))
                .then_with(|| bits(a).cmp(bits(b)))
                .then_with(|| names(a).cmp(names(b)))
        });
        let last_times = cases.iter().filter_map(|(span, _)| sample.times[span.clone()].last());
        let last_times =
            last_times.copied().chain([sample.log_end]).filter(|time| time.is_finite());
        let end = LogEnd::of(last_times.collect());
        let (start, state_count) = (pdfa.start(), pdfa.state_count());
        Self { symbols, states, times: &sample.times, cases, start, state_count, end }
    }

    pub(super) fn len(&self) -> usize {
        self.cases.len()
    }

    pub(super) fn cases(&self) -> impl ExactSizeIterator<Item = Case<'_>> + Clone {
        self.cases.iter().map(|(span, count)| {
            let times = Some(&self.times[span.clone()])
                .filter(|times| times.last().is_some_and(|&time| !self.end.is_placeholder(time)));
            Case {
                symbols: &self.symbols[span.clone()],
                states: &self.states[span.clone()],
                times: times.unwrap_or(&[]),
                count: *count,
            }
        })
    }

    /// Whether `case` goes on past the end of the log, and so tells nothing of what that cut off.
    pub(super) fn is_stray(&self, case: Case<'_>) -> bool {
        case.times.last().is_some_and(|&time| time > self.end.time())
    }

    /// The waits that show how long a silent case may go on waiting, and the others.
    pub(super) fn waits(&self) -> [Waits; 2] {
        let [mut telling, of_strays] = [false, true].map(|of_strays| {
            Waits::of(self.cases().map(|case| {
                let times = if self.is_stray(case) == of_strays { case.times } else { &[] };
                (case.symbols, times, case.count)
            }))
        });
        let others = of_strays.with(&telling.take_unusual());
        [telling, others]
    }

    /// How often the cases are in each state.
    pub(super) fn visits(&self) -> Vec<f64> {
        let mut visits = vec![0.0; self.state_count];
        for case in self.cases() {
            visits[self.start.index()] += case.count;
            case.states.iter().for_each(|state| visits[state.index()] += case.count);
        }
        visits
    }

    /// Whether any case takes any time.
    pub(super) fn has_durations(&self) -> bool {
        self.cases().any(|case| case.times.first() < case.times.last())
    }
}

impl Case<'_> {
    /// The state before the symbol at `position`, or at the end.
    #[inline]
    pub(super) fn state_before(&self, position: usize, start: StateId) -> StateId {
        position.checked_sub(1).map_or(start, |previous| self.states[previous])
    }
}
