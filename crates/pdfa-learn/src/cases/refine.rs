//! Puts the estimates together.

use pdfa_core::{Alphabet, Pdfa, Sample, SymbolId, Timing};

use super::far_tail::share_out;
use super::log::Log;
use super::open::OpenCases;
use super::recency::favour_recent;
use super::remaining::Prefixes;
use super::sample::CaseSample;
use super::slowness::slowness;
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

/// Where more than this share of the silent cases seem to be open, all are left out.
const NEARLY_ALL: f64 = 0.9;

impl CaseSample {
    /// `sample` without its open cases. `pdfa` was learned from it as if all had ended, and these
    /// are some of its cases, whose symbols `alphabet` names. If `ends_with` has any symbols, they
    /// settle it. Otherwise each state loses the share of its silent cases that seem to be open.
    pub fn ended(
        &self,
        sample: &Sample,
        pdfa: &Pdfa,
        alphabet: &Alphabet,
        ends_with: &[SymbolId],
    ) -> Sample {
        let renumbered = sample.renumbered(pdfa.alphabet());
        let last = |index| renumbered.get(index).0.last().copied();
        if !ends_with.is_empty() {
            let has_ended = |index| last(index).is_some_and(|last| ends_with.contains(&last));
            return sample.with_counts(|index, count| if has_ended(index) { count } else { 0 });
        }
        let log = Log::new(self, alphabet, pdfa);
        let open = OpenCases::estimate(&log, pdfa, &mut log.waits(), &[]);
        // By state, the part of a case that rounding has yet to leave out.
        let mut owed = vec![0.0; pdfa.state_count()];
        sample.with_counts(|index, count| {
            let Some(state) = pdfa.walk(renumbered.get(index).0) else { return count };
            let (share, owed) = (open.share(state, last(index)), &mut owed[state.index()]);
            *owed += count as f64 * if share > NEARLY_ALL { 1.0 } else { share };
            let left_out = (owed.round() as u64).min(count);
            *owed -= left_out as f64;
            count - left_out
        })
    }

    /// Estimates times for `pdfa`, which was learned from these cases as if all had ended, and
    /// corrects it for those that had not. `alphabet` names the cases' symbols.
    pub fn refine(&self, pdfa: &Pdfa, alphabet: &Alphabet, options: &RefineOptions) -> Refined {
        let log = Log::new(self, alphabet, pdfa);
        let (has_durations, mut refined) = (log.has_durations(), Refined::default());
        if !has_durations && options.ends_with.is_empty() {
            return refined;
        }
        let mut waits = log.waits();
        let open = OpenCases::estimate(&log, pdfa, &mut waits, &options.ends_with);
        share_out(&mut waits);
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
            let timed = log.cases().filter(|case| !case.times.is_empty()).count();
            let ((nodes, half_life), slowness) =
                rayon::join(remaining, || slowness(&waits, log.len(), timed));
            refined.remaining_half_life = half_life;
            // Only times too far apart for a float are refused.
            refined.timing = Timing::new(pdfa, nodes, waits.summaries(cases), slowness).ok();
        }
        refined
    }
}
