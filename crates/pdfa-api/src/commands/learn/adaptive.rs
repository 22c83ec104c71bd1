//! Learning with the default algorithm: the passes for `memory` and `holdout`, and calibration.

use std::num::NonZeroUsize;

use pdfa_core::message::option;
use pdfa_core::{Cases, Evaluation, Fingerprint, Pdfa, Sample};
use pdfa_io::Model;
use pdfa_learn::adaptive::{self, Learner};
use pdfa_learn::cases::{CaseSample, RefineOptions};
use pdfa_learn::certify::Certifier;

use super::intake::Intake;
use super::options::{Goal, LearnOptions};
use super::summary::{HeldOut, LearnSummary, Learned};
use crate::cases::{ended, not_for_windows, refine, symbols_named};
use crate::commands::certify::{Certificate, check_independent};
use crate::commands::detect::{detector_for, learn_on_windows, require_common_symbols};
use crate::pass::{Pass, note_training};
use crate::text::{counted, percent};
use crate::{Data, Error, Job, Result};

/// The chance that the certificate on held-out sequences is wrong.
const HOLDOUT_DELTA: f64 = 0.05;

pub(super) fn learn(data: Data, options: &LearnOptions, job: &Job) -> Result<Learned> {
    // A calibration holds only for the probabilities that it was made with.
    let will_count = options.goal != Goal::Detect;
    let learner = learner(options, job);
    let pass = Pass::open(data, job)?.keeping_cases(Cases::STORED);
    let window = pass.reader.summary().splitting.window;
    if window.is_some() && !options.ends_with.is_empty() {
        return Err(not_for_windows());
    }
    if let (Goal::Detect, None, Some(window)) = (options.goal, options.holdout, window) {
        let model = learn_on_windows(pass, window, &learner, options.memory, job)?;
        return Ok(Learned { summary: LearnSummary::of(&model.automaton), model: model.into() });
    }
    let mut intake = Intake::read(
        pass,
        CaseSample::new(!options.ends_with.is_empty()),
        learner.largest_sample(options.memory),
        options.memory / 8,
        will_count,
        options.holdout.unwrap_or(0.0),
        options.seed,
    )?;
    note_intake(&intake, will_count, job);
    if intake.sample.is_empty() {
        return Err(Error::unsuitable(format_args!(
            "{} took every sequence; lower it or give more data",
            option("holdout")
        )));
    }
    if options.holdout.is_some() {
        check_independent(&intake.summary().splitting)?;
    }

    let sample = &intake.sample;
    if options.goal == Goal::Detect {
        require_common_symbols(sample)?;
    }
    job.stage("learning")?;
    let whole_cases = (!will_count && !intake.cases.is_empty() && window.is_none())
        .then(|| {
            let cases = (&intake.cases, intake.alphabet());
            ended(sample, &learner.learn(sample)?, cases, &options.ends_with)
        })
        .transpose()?;
    let (model, training) = rayon::join(
        || learn_for_goal(options.goal, &learner, whole_cases.as_ref().unwrap_or(sample)),
        || Fingerprint::of(sample),
    );
    let mut model = model?;
    if will_count && !intake.is_whole() {
        model.automaton = intake.count_rest(&model.automaton)?;
        note_training(job, &intake.summary());
    }
    model.splitting = intake.summary().splitting;
    let mut refining = RefineOptions::default();
    refining.ends_with =
        symbols_named(&options.ends_with, model.automaton.alphabet(), "ends_with")?;
    (refining.favours_recent, refining.keeps_probabilities) =
        (options.goal == Goal::Predict, !will_count);
    let open = refine(
        &mut model,
        &intake.cases,
        intake.alphabet(),
        intake.summary().sequences,
        &refining,
        job,
    )?;
    if let Some(calibration) = &model.calibration {
        detector_for(&model, calibration, pdfa_detect::Detector::DEFAULT_RATE, job)?;
    }
    let mut summary = LearnSummary {
        open_cases: (open > 0).then_some(open),
        ..LearnSummary::of(&model.automaton)
    };
    // After counting the rest, the sample is only the part that the model fits best.
    if intake.is_whole() || !will_count {
        summary.add_fit(&model.automaton, whole_cases.as_ref().unwrap_or(&intake.sample));
    }
    let training = Fingerprint { cases: intake.cases(), ..training };
    std::iter::once(training).chain(intake.input()).for_each(|data| model.add_training(data));
    if options.holdout.is_some() {
        summary.held_out = Some(evaluate(&model.automaton, intake, options.seed, job)?);
    }
    job.token().check()?;
    Ok(Learned { model: model.into(), summary })
}

fn learner(options: &LearnOptions, job: &Job) -> Learner {
    let goal = match options.goal {
        Goal::Compact | Goal::Detect => adaptive::Goal::Compact,
        Goal::Predict => adaptive::Goal::Predict,
    };
    let max_states = options.max_states.map_or(usize::MAX, NonZeroUsize::get);
    Learner::new().goal(goal).max_states(max_states).seed(options.seed).cancel(job.token().clone())
}

fn note_intake(intake: &Intake<'_>, will_count: bool, job: &Job) {
    if intake.is_whole() || !will_count {
        note_training(job, &intake.summary());
    }
    if !intake.is_whole() {
        let kept = counted(intake.sample.sequence_count(), "sequence");
        let plan = match will_count {
            true => format!("finding the structure on {kept}, then counting all"),
            false => format!("learning from {kept} chosen at random"),
        };
        job.note(format_args!("the data passes {}: {plan}", option("memory")));
    }
}

fn learn_for_goal(goal: Goal, learner: &Learner, sample: &Sample) -> Result<Model> {
    Ok(match goal {
        Goal::Compact | Goal::Predict => Model::new(learner.learn(sample)?),
        Goal::Detect => {
            let (automaton, calibration) = pdfa_detect::learn(sample, learner)?;
            let mut model = Model::new(automaton);
            model.calibration = Some(calibration);
            model
        }
    })
}

fn evaluate(pdfa: &Pdfa, intake: Intake<'_>, seed: u64, job: &Job) -> Result<HeldOut> {
    if intake.held_out_share() < 1.0 {
        job.note(format_args!(
            "the held-out sequences pass {} too: evaluating on a random {} of them",
            option("memory"),
            percent(intake.held_out_share())
        ));
    }
    let held_out = intake.into_held_out();
    if held_out.is_empty() {
        return Err(Error::unsuitable(format_args!(
            "{} took no sequence; raise it or give more data",
            option("holdout")
        )));
    }
    job.stage("certifying")?;
    let certifier = Certifier::new(HOLDOUT_DELTA)?.seed(seed).conditional();
    let certificate = certifier.cancel(job.token().clone()).certify(pdfa, &held_out)?;
    let evaluation = Evaluation::of(pdfa, &held_out);
    Ok(HeldOut {
        sequences: evaluation.sequences,
        bits_per_symbol: evaluation.bits_per_symbol(),
        accuracy: evaluation.accuracy(),
        certificate: Certificate::of(&certificate),
    })
}
