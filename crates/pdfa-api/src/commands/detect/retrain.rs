//! The parts of `learn` and `fit` that only a detector needs.

use pdfa_core::{Alphabet, Calibration, Fingerprinter, Pdfa, Sample, Windowing};
use pdfa_detect::Detector;
use pdfa_io::{Record, Window};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::cases::CaseSample;
use pdfa_learn::stream::BoundedSample;

use super::calibrate::detector_for;
use super::streams::Streams;
use crate::cases::ended;
use crate::pass::{Pass, note_training};
use crate::{Job, Result};

/// The normal data that there is room for: a random share of the sequences, or the start of the
/// streams that windows are cut from.
pub(in crate::commands) enum Normal {
    Sequences(Box<BoundedSample>),
    Streams { streams: Streams, room: usize },
}

impl Normal {
    pub(in crate::commands) fn new(window: Option<Window>, room: usize) -> Self {
        match window {
            Some(window) => Self::Streams { streams: Streams::new(window), room },
            None => Self::Sequences(BoundedSample::new(room, 0).into()),
        }
    }

    pub(in crate::commands) fn push(&mut self, record: Record<'_>) {
        let is_full = self.is_full();
        match self {
            Self::Sequences(sample) => sample.push(record.symbols, record.count),
            Self::Streams { .. } if is_full => {}
            Self::Streams { streams, .. } => streams.push(record),
        }
    }

    /// Calibrates `fitted`, which is `old` re-estimated on the data. If that cannot be done, the
    /// model stays uncalibrated, with a warning.
    pub(in crate::commands) fn recalibrate(
        self,
        (old, earlier): (&Pdfa, &Calibration),
        fitted: &mut pdfa_io::Model,
        alphabet: &Alphabet,
        (cases, names): &(CaseSample, Alphabet),
        ends_with: &[String],
        job: &Job,
    ) -> Result<()> {
        job.stage("calibrating")?;
        let (mut sample, windowing) = self.finish(alphabet, job);
        let read = sample.sequence_count();
        if windowing.is_none() && !cases.is_empty() {
            sample = ended(&sample, &fitted.automaton, (cases, names), ends_with)?;
        }
        let (automaton, calibration) = pdfa_detect::refit(old, earlier, &sample, windowing)?;
        // The counts have each symbol of overlapping windows many times, and open cases as ended.
        if windowing.is_some() || sample.sequence_count() < read {
            fitted.automaton = automaton;
        }
        match detector_for(fitted, &calibration, Detector::DEFAULT_RATE, job) {
            Ok(_) => fitted.calibration = Some(calibration),
            Err(error) => job.warn(format_args!(
                "the new model is not calibrated: {}",
                error.message().marked()
            )),
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        matches!(self, Self::Streams { streams, room } if streams.memory_usage() > *room)
    }

    fn finish(self, alphabet: &Alphabet, job: &Job) -> (Sample, Option<Windowing>) {
        if self.is_full() {
            job.note("the streams do not fit in the memory allowed: learning from their start");
        }
        match self {
            Self::Sequences(sample) => (sample.finish(alphabet.clone()), None),
            Self::Streams { streams, .. } => {
                let windowing = streams.windowing();
                (streams.finish(alphabet), Some(windowing))
            }
        }
    }
}

/// A detector for the windows that `pass` gives, learned from the streams that they are cut from.
pub(in crate::commands) fn learn_on_windows(
    mut pass: Pass<'_>,
    window: Window,
    learner: &Learner,
    memory: usize,
    job: &Job,
) -> Result<pdfa_io::Model> {
    let mut normal = Normal::new(Some(window), learner.largest_sample(memory));
    let mut seen = Fingerprinter::default();
    while let Some(record) = pass.next_record()? {
        seen.push(record.symbols, record.count, record.alphabet);
        normal.push(record);
    }
    pass.reader.require_sequences()?;
    let read = pass.reader.summary();
    note_training(job, &read);
    job.stage("learning")?;
    let streams = normal.finish(pass.reader.alphabet(), job).0;
    let windowing = Windowing { size: window.size, stride: window.stride };
    let (automaton, calibration) = pdfa_detect::learn_windows(&streams, windowing, learner)?;
    let mut model = pdfa_io::Model::new(automaton);
    detector_for(&model, &calibration, Detector::DEFAULT_RATE, job)?;
    job.note(
        "windows of one stream depend on each other, so their false-alarm rate is approximate",
    );
    (model.calibration, model.splitting) = (Some(calibration), read.splitting);
    model.add_training(seen.fingerprint());
    Ok(model)
}
