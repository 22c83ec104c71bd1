//! Learning with the default algorithm: the passes for `memory` and `holdout`, and calibration.

use std::num::NonZeroUsize;

use pdfa_core::message::option;
use pdfa_core::{Cases, Evaluation, Fingerprint, Pdfa, Sample};
use pdfa_io::Model;
use pdfa_learn::adaptive::{self, Learner};
use pdfa_learn::cases::{CaseSample, OpenShares, RefineOptions, states_with_ends};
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
        || learn_for_goal(options, &learner, whole_cases.as_ref().unwrap_or(sample)),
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
    let learned_from = match intake.is_whole() {
        true => intake.sample.sequence_count(),
        false => {
            (intake.summary().sequences as f64 * (1.0 - options.holdout.unwrap_or(0.0))) as u64
        }
    };
    let (open, shares) =
        refine(&mut model, &intake.cases, intake.alphabet(), learned_from, &refining, job)?;
    if let Some(calibration) = &model.calibration {
        detector_for(&model, calibration, pdfa_detect::Detector::DEFAULT_RATE, job)?;
    }
    let mut summary = LearnSummary {
        open_cases: (open > 0).then_some(open),
        ..LearnSummary::of(&model.automaton)
    };
    // After counting the rest, the sample is only the part that the model fits best.
    if intake.is_whole() || !will_count {
        let ended = || (open > 0).then(|| shares.ended(&intake.sample, &model.automaton));
        let ended = whole_cases.or_else(ended).filter(|ended| !ended.is_empty());
        summary.add_fit(&model.automaton, ended.as_ref().unwrap_or(&intake.sample));
    }
    let training = Fingerprint { cases: intake.cases(), ..training };
    std::iter::once(training).chain(intake.input()).for_each(|data| model.add_training(data));
    if options.holdout.is_some() {
        summary.held_out = Some(evaluate(&model.automaton, intake, &shares, options.seed, job)?);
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

fn learn_for_goal(options: &LearnOptions, learner: &Learner, sample: &Sample) -> Result<Model> {
    Ok(match options.goal {
        Goal::Compact | Goal::Predict => Model::new(with_room_for_ends(options, learner, sample)?),
        Goal::Detect => {
            let (automaton, calibration) = pdfa_detect::learn(sample, learner)?;
            let mut model = Model::new(automaton);
            model.calibration = Some(calibration);
            model
        }
    })
}

/// An automaton that stays within `max_states` when its ends get states of their own.
fn with_room_for_ends(options: &LearnOptions, learner: &Learner, sample: &Sample) -> Result<Pdfa> {
    let mut pdfa = learner.learn(sample)?;
    let Some(most) = options.max_states.map(NonZeroUsize::get) else { return Ok(pdfa) };
    loop {
        let ends =
            Vec::from_iter(options.ends_with.iter().filter_map(|name| pdfa.alphabet().id(name)));
        let needed = states_with_ends(&pdfa, &ends);
        if needed <= most {
            return Ok(pdfa);
        } else if pdfa.state_count() == 1 {
            return Err(Error::usage(format_args!(
                "{} needs two states, to end in one and not in the other; raise {}",
                option("ends_with"),
                option("max_states")
            )));
        }
        pdfa = learner.clone().max_states(pdfa.state_count() * most / needed).learn(sample)?;
    }
}

fn evaluate(
    pdfa: &Pdfa,
    intake: Intake<'_>,
    open: &OpenShares,
    seed: u64,
    job: &Job,
) -> Result<HeldOut> {
    if intake.held_out_share() < 1.0 {
        job.note(format_args!(
            "the held-out sequences pass {} too: evaluating on a random {} of them",
            option("memory"),
            percent(intake.held_out_share())
        ));
    }
    let all = intake.into_held_out();
    let held_out = open.ended(&all, pdfa);
    if held_out.is_empty() {
        return Err(Error::unsuitable(format_args!(
            "{} took no {}; raise it or give more data",
            option("holdout"),
            if all.is_empty() { "sequence" } else { "case that has ended" }
        )));
    }
    job.stage("certifying")?;
    let certifier = Certifier::new(HOLDOUT_DELTA)?.seed(seed).conditional();
    let certificate = certifier.cancel(job.token().clone()).certify(pdfa, &held_out)?;
    let (evaluation, mut certificate) =
        (Evaluation::of(pdfa, &held_out), Certificate::of(&certificate));
    allow_for_open_cases(&mut certificate, all.sequence_count() - held_out.sequence_count(), job);
    Ok(HeldOut {
        sequences: evaluation.sequences,
        bits_per_symbol: evaluation.bits_per_symbol(),
        accuracy: evaluation.accuracy(),
        certificate,
    })
}

/// Widens a certificate on the cases that have ended, for `open` ones that may end in any way.
fn allow_for_open_cases(certificate: &mut Certificate, open: u64, job: &Job) {
    if open == 0 {
        return;
    }
    let (cases, share) =
        (counted(open, "case"), open as f64 / (open + certificate.sequences) as f64);
    job.note(format_args!(
        "the held-out figures leave out {cases} that may not have ended, and the limits allow for any end to those"
    ));
    let Certificate { l1, assumption_free_upper, conditional, .. } = certificate;
    l1.lower = (l1.lower - 2.0 * share).max(0.0);
    let conditional = conditional.as_mut().and_then(|structure| structure.upper.as_mut());
    for upper in [&mut l1.upper, assumption_free_upper].into_iter().chain(conditional) {
        *upper = (*upper + 2.0 * share).min(2.0);
    }
    certificate.useful = l1.upper - l1.lower <= 1.0;
    certificate.witness.take_if(|_| l1.lower == 0.0);
    certificate.assumptions.push(format!("{} of the cases are open", percent(share)));
}
