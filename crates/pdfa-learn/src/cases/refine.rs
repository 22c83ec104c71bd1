//! Puts the estimates together.

use std::collections::BTreeSet;

use pdfa_core::{Alphabet, Pdfa, SymbolId, Timing};

use super::ends::Separated;
use super::log::Log;
use super::open::{OpenCases, OpenShares};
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
    /// The automaton with new probabilities, if ends are named, some cases are open or recent ones
    /// are favoured.
    pub automaton: Option<Pdfa>,
    /// Its times, if any case takes any.
    pub timing: Option<Timing>,
    /// The share of the cases that seem to be open.
    pub open_share: f64,
    /// Where they stand in the new automaton, or else in the old.
    pub open: OpenShares,
    /// The symbols that are not said to end a case, though no case went on from them.
    pub dead_ends: Vec<SymbolId>,
    /// The share of the cases after which a case's weight halves, for what comes next.
    pub next_half_life: Option<f64>,
    /// The same, for the time that remains.
    pub remaining_half_life: Option<f64>,
}

impl CaseSample {
    /// Where these cases, whose symbols `alphabet` names, are open in `pdfa`. If `ends_with` has any of
    /// its symbols, they settle it.
    pub fn open_shares(
        &self,
        pdfa: &Pdfa,
        alphabet: &Alphabet,
        ends_with: &[SymbolId],
    ) -> OpenShares {
        let log = Log::new(self, alphabet, pdfa);
        OpenCases::estimate(&log, pdfa, &mut log.waits()[0], ends_with).shares
    }

    /// Estimates times for `pdfa`, which was learned from these cases as if all had ended, and
    /// corrects it for those that had not. `alphabet` names the cases' symbols.
    pub fn refine(&self, pdfa: &Pdfa, alphabet: &Alphabet, options: &RefineOptions) -> Refined {
        let has_ends = !options.ends_with.is_empty() && !options.keeps_probabilities;
        let separated = has_ends.then(|| Separated::of(pdfa, &options.ends_with));
        let pdfa = separated.as_ref().map_or(pdfa, |separated| &separated.pdfa);
        let log = Log::new(self, alphabet, pdfa);
        let (has_durations, mut refined) = (log.has_durations(), Refined::default());
        if !has_durations && options.ends_with.is_empty() {
            return refined;
        }
        let [mut waits, others] = log.waits();
        let open = OpenCases::estimate(&log, pdfa, &mut waits, &options.ends_with);
        let waits = waits.with(&others);
        let cases: f64 = log.cases().map(|case| case.count).sum();
        refined.open_share = open.count() / cases.max(1.0);
        let (has_open, favours_recent) =
            (open.count() >= 0.5, options.favours_recent && has_durations);

        if (has_open || has_ends || favours_recent) && !options.keeps_probabilities {
            let mut draft = Draft(pdfa.rows().map(|row| row.to_row()).collect());
            separated.iter().for_each(|own| own.share_stops(&log, &mut draft));
            if has_open {
                open.correct(&mut draft, pdfa.state_count());
            }
            separated.iter().for_each(|own| own.forbid_other_stops(&mut draft));
            refined.next_half_life =
                favours_recent.then(|| favour_recent(&log, &open, &mut draft)).flatten();
            if has_open || has_ends || refined.next_half_life.is_some() {
                let shared = draft.0.split_off(pdfa.state_count());
                let automaton =
                    Pdfa::with_shared_rows(pdfa.alphabet().clone(), pdfa.start(), draft.0, shared);
                refined.automaton = Some(automaton.expect("every step is as possible as it was"));
            }
        }
        if has_durations {
            let remaining = || {
                let prefixes =
                    Prefixes::of(&log, &open, MOST_PREFIXES[usize::from(favours_recent)]);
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
        if !options.ends_with.is_empty() {
            refined.dead_ends = dead_ends(&log, &options.ends_with);
        }
        Refined { open: open.shares, ..refined }
    }
}

fn dead_ends(log: &Log<'_>, ends_with: &[SymbolId]) -> Vec<SymbolId> {
    let split = || log.cases().filter_map(|case| case.symbols.split_last());
    let mut lasts = BTreeSet::from_iter(split().map(|own| *own.0));
    split().flat_map(|own| own.1).chain(ends_with).for_each(|symbol| _ = lasts.remove(symbol));
    lasts.into_iter().collect()
}
