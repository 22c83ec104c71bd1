//! Reading data to judge a model by, without the cases that either end of the log has cut off.

use pdfa_core::{Sample, SampleBuilder, SymbolId, Timing};
use pdfa_io::Record;
use pdfa_learn::cases::CaseSample;

use crate::pass::Pass;
use crate::text::counted;
use crate::{Error, Job, Model, Result};

pub(crate) struct WholeCases {
    pub(crate) all: Sample,
    /// Its distinct sequences are in the same order.
    pub(crate) whole: Sample,
    /// How many seem not to have ended.
    pub(crate) open: u64,
    /// For each record with times, whether it seems to have begun before the log.
    pub(crate) lacks_start: Vec<bool>,
}

impl WholeCases {
    /// Shows `see` each record, with the position of its sequence among the distinct ones.
    pub(crate) fn read(
        pass: &mut Pass<'_>,
        model: &Model,
        mut see: impl FnMut(Record<'_>, usize),
    ) -> Result<Self> {
        let (mut sample, mut cases) = (SampleBuilder::new(), CaseSample::new(false));
        let mut starts = Vec::new();
        while let Some(record) = pass.next_record()? {
            let Some(index) = sample.insert(record.symbols, record.count) else { continue };
            cases.push(record.symbols, record.times, record.count);
            starts.extend(record.times.first().map(|&began| (index, began)));
            see(record, index);
        }
        pass.reader.require_sequences()?;
        let (pdfa, all) = (&model.automaton, sample.finish(pass.reader.alphabet().clone()));
        let ends_with = ends_with(model);
        // The ends of a window are not those of a case.
        let has_windows = pass.reader.summary().splitting.window.is_some();
        if has_windows || cases.is_empty() && ends_with.is_empty() {
            let lacks_start = vec![false; starts.len()];
            return Ok(Self { whole: all.clone(), all, open: 0, lacks_start });
        }
        let slowness = model.timing.as_ref().map(Timing::slowness);
        let timed = Vec::from_iter(starts.iter().map(|&(index, began)| (all.get(index).0, began)));
        let lacks_start = pdfa_detect::began_before_the_log(pdfa, slowness, &timed);
        let mut midway = vec![0; all.distinct_count()];
        starts.iter().zip(&lacks_start).for_each(|(own, &lacks)| midway[own.0] += u64::from(lacks));
        let begun = all.with_counts(|index, count| count - midway[index]);
        let whole = cases.open_shares(pdfa, all.alphabet(), &ends_with).ended(&begun, pdfa);
        let open = begun.sequence_count() - whole.sequence_count();
        Ok(Self { all, whole, open, lacks_start })
    }

    /// How many cases seem to have begun before the log.
    pub(crate) fn midway(&self) -> u64 {
        self.all.sequence_count() - self.whole.sequence_count() - self.open
    }

    /// Says what was left out, and fails if that is everything.
    pub(crate) fn note(&self, job: &Job) -> Result<()> {
        if self.whole.is_empty() {
            return Err(Error::unsuitable("no case has ended; give data that has whole ones"));
        }
        let parts = [(self.open, "not have ended"), (self.midway(), "have begun before the log")];
        for (cases, why) in parts.into_iter().filter(|own| own.0 > 0) {
            job.note(format_args!("left out {} that may {why}", counted(cases, "case")));
        }
        if self.whole.sequence_count() < self.all.sequence_count() / 10 {
            job.warn(
                "nine cases in ten are left out, so the figures say little; the log is short \
                 beside its cases, or they no longer begin or end as the model's do",
            );
        }
        Ok(())
    }
}

/// The symbols that were said to end a case.
pub(crate) fn ends_with(model: &Model) -> Vec<SymbolId> {
    model.ends_with.iter().filter_map(|name| model.automaton.alphabet().id(name)).collect()
}
