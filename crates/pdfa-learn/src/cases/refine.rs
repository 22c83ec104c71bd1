//! Puts the estimates together.

use pdfa_core::{Alphabet, Pdfa, SymbolId, Timing};

use super::log::Log;
use super::open::OpenCases;
use super::recency::favour_recent;
use super::remaining::Prefixes;
use super::sample::CaseSample;
use super::waits::Waits;
use crate::draft::Draft;

/// The prefixes that remaining times are estimated from: usually, and for the best predictions.
const MOST_PREFIXES: [usize; 2] = [1 << 15, 1 << 18];

/// With more of the cases open than this, the latest cannot show how well their ends are predicted.
const MOST_OPEN_TO_TRY: f64 = 0.05;

/// What [`CaseSample::refine`] may do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RefineOptions {
    /// The automaton's symbols that end a case. If there are any, all other cases are open.
    pub ends_with: Vec<SymbolId>,
    /// Whether to favour recent cases where the latest ones show that it helps.
    pub favours_recent: bool,
    /// Whether to leave the probabilities as they are, as a calibration needs.
    pub keeps_probabilities: bool,
}

/// What a log's cases add to an automaton.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Refined {
    /// The automaton with new probabilities, if some cases are open or recent ones are favoured.
    pub automaton: Option<Pdfa>,
    /// Its times, if any case takes any.
    pub timing: Option<Timing>,
    /// The share of the cases that seem to be open.
    pub open_share: f64,
    /// The share of the cases after which a case's weight halves, for what comes next.
    pub next_half_life: Option<f64>,
    /// The same, for the time that remains.
    pub remaining_half_life: Option<f64>,
}

impl CaseSample {
    /// Estimates times for `pdfa`, which was learned from these cases as if all had ended, and
    /// corrects it for those that had not. `alphabet` names the cases' symbols.
    pub fn refine(&self, pdfa: &Pdfa, alphabet: &Alphabet, options: &RefineOptions) -> Refined {
        let log = Log::new(self, alphabet, pdfa);
        let (has_durations, mut refined) = (log.has_durations(), Refined::default());
        if !has_durations && options.ends_with.is_empty() {
            return refined;
        }
        let mut waits = Waits::of(&log);
        let open = OpenCases::estimate(&log, pdfa, &mut waits, &options.ends_with);
        let cases: f64 = log.cases().map(|case| case.count).sum();
        refined.open_share = open.count() / cases.max(1.0);
        let (has_open, favours_recent) =
            (open.count() >= 0.5, options.favours_recent && has_durations);

        if (has_open || favours_recent) && !options.keeps_probabilities {
            let mut draft = Draft(pdfa.rows().map(|row| row.to_row()).collect());
            if has_open {
                open.correct(&mut draft, pdfa.state_count());
            }
            refined.next_half_life =
                favours_recent.then(|| favour_recent(&log, &open.chances, &mut draft)).flatten();
            if has_open || refined.next_half_life.is_some() {
                let shared = draft.0.split_off(pdfa.state_count());
                let automaton =
                    Pdfa::with_shared_rows(pdfa.alphabet().clone(), pdfa.start(), draft.0, shared);
                refined.automaton = Some(automaton.expect("every step is as possible as it was"));
            }
        }
        if has_durations {
            let remaining = || {
                let prefixes =
                    Prefixes::of(&log, &open.chances, MOST_PREFIXES[usize::from(favours_recent)]);
                let may_try = favours_recent && refined.open_share <= MOST_OPEN_TO_TRY;
                let half_life = may_try.then(|| prefixes.best_half_life()).flatten();
                (prefixes.tree(half_life), half_life)
            };
            let ((nodes, half_life), slowness) = rayon::join(remaining, || waits.slowness(&log));
            refined.remaining_half_life = half_life;
            // Only times too far apart for a float are refused.
            refined.timing = Timing::new(pdfa, nodes, waits.summaries(cases, None), slowness).ok();
        }
        refined
    }
}
