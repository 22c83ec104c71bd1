//! Running the certified learner.

use pdfa_core::counts::ceiling;
use pdfa_core::message::{option, option_set};
use pdfa_core::{Cases, Fingerprint, Fingerprinter, Sample, SampleBuilder};
use pdfa_learn::certified::{Certified, CertifiedLearner, Request};
use pdfa_learn::pac::{Algorithm, Guarantee, Simulation, Strings};

use super::options::{Examples, LearnOptions, PacOptions};
use super::pac::DEPENDENT_WINDOWS;
use super::summary::{CertifiedSummary, LearnSummary, Learned};
use crate::pass::Pass;
use crate::text::readable;
use crate::{Data, Error, Job, Model, Result};

/// The records of a pipe that are shuffled together. A file is shuffled whole.
const PIPE_BATCH: usize = 1 << 20;

/// A finished run, before it is reported.
struct Run {
    request: Request,
    certified: Certified,
    /// Holds the learned automaton too.
    model: pdfa_io::Model,
    is_simulated: bool,
    /// Why the assumptions are known not to hold, if the learner could not see it.
    breach: Option<&'static str>,
}

/// Learns from data or a target, and notes what is proven.
pub(super) fn learn(examples: Examples, options: &LearnOptions, job: &Job) -> Result<Learned> {
    options.require_no_goal()?;
    let PacOptions { problem, symbols, .. } = options.pac.clone();
    if options.pac != (PacOptions { problem: problem.clone(), symbols, ..PacOptions::default() }) {
        return Err(Error::usage(format_args!(
            "{} chooses its own sizes; leave out {}, {} and {}",
            option_set("algorithm", "certified"),
            option("constants"),
            option("m0"),
            option("round_size")
        )));
    }
    let usual = Request::default();
    let request = Request {
        states: problem.states,
        mu: problem.mu,
        length: problem.length,
        symbols,
        epsilon: problem.epsilon.unwrap_or(usual.epsilon),
        delta: problem.delta.unwrap_or(usual.delta),
    };
    let run = match examples {
        Examples::Target(target) => from_target(request, &target, options, job)?,
        Examples::Data(data) => from_data(request, *data, options.seed, job)?,
    };
    let mut summary = LearnSummary::of(&run.model.automaton);
    summary.certified = Some(report(&run, job));
    Ok(Learned { model: run.model.into(), summary })
}

fn learner(request: Request, seed: u64, job: &Job) -> Result<CertifiedLearner> {
    Ok(CertifiedLearner::new(request)?.seed(seed).cancel(job.token().clone()))
}

fn from_target(request: Request, target: &Model, options: &LearnOptions, job: &Job) -> Result<Run> {
    let algorithm = request.length.map_or(Algorithm::PalmerGoldberg, |_| Algorithm::ClarkThollard);
    let (problem, met) =
        options.pac.problem.problem_for(algorithm, &target.automaton, request.symbols, job)?;
    let (states, mu) = (Some(problem.parameters().states), Some(problem.parameters().mu));
    let request = Request { states, mu, ..request };
    job.stage("learning")?;
    let simulation = Simulation::new(&target.automaton, options.seed);
    let certified = learner(request, options.seed, job)?.learn(simulation)?;
    let mut model = pdfa_io::Model::new(certified.automaton.clone());
    model.splitting = target.splitting.clone();
    model.training = target.training.clone();
    let breach = (!met).then_some("the target violates the parameters");
    Ok(Run { request, certified, model, is_simulated: true, breach })
}

fn from_data(request: Request, data: Data, seed: u64, job: &Job) -> Result<Run> {
    let learner = learner(request, seed, job)?;
    let mut pass = Pass::open(data, job)?.keeping_cases(Cases::STORED);
    let batch = if pass.reader.can_rewind() { usize::MAX } else { PIPE_BATCH };
    let (mut seen, mut order, mut has_ended) = (Fingerprinter::default(), Order::default(), false);
    let read = || -> Result<Option<Sample>> {
        if has_ended {
            return Ok(None);
        }
        let mut builder = SampleBuilder::new();
        for _ in 0..batch {
            let Some(record) = pass.next_record()? else {
                has_ended = true;
                break;
            };
            builder.push(record.symbols, record.count);
        }
        pass.reader.require_sequences()?;
        let sample = builder.finish(pass.reader.alphabet().clone());
        sample.iter().for_each(|(symbols, count)| seen.push(symbols, count, sample.alphabet()));
        order.add(&sample);
        job.stage("learning")?;
        Ok(Some(sample))
    };
    let certified = learner.learn(Strings::from_batches(read, seed))?;
    let read = pass.reader.summary();
    job.note(&read);
    let breach = read.splitting.window.map(|_| DEPENDENT_WINDOWS).or(order.is_uneven.then_some(
        "the pipe's later sequences differ from its earlier ones; if that is only because they are \
         sorted, give them as a file, which is shuffled",
    ));
    let mut model = pdfa_io::Model::new(certified.automaton.clone());
    model.splitting = read.splitting;
    model.add_training(Fingerprint { cases: pass.cases, ..seen.fingerprint() });
    Ok(Run { request, certified, model, is_simulated: false, breach })
}

/// Notices batches that cannot have come from one source, by how their sequences begin.
#[derive(Default)]
struct Order {
    first: Option<(f64, [f64; 61])>,
    is_uneven: bool,
}

impl Order {
    fn add(&mut self, batch: &Sample) {
        let (size, mut shares) = (batch.sequence_count().max(1) as f64, [0.0; 61]);
        for (symbols, count) in batch.iter() {
            let opening = symbols.iter().take(12);
            let bucket = opening.fold(1, |bucket, symbol| (7 * bucket + symbol.index()) % 61);
            shares[bucket] += count as f64 / size;
        }
        let (first_size, first) = self.first.get_or_insert((size, shares));
        // By Hoeffding's inequality, two samples of one source are so far apart once in 10^13.
        let margin = 4.0 * (1.0 / size + 1.0 / *first_size).sqrt();
        self.is_uneven |= first.iter().zip(shares).any(|(a, b)| (a - b).abs() > margin);
    }
}

fn report(run: &Run, job: &Job) -> CertifiedSummary {
    let Run { request, certified, .. } = run;
    let assumed = certified.assumptions;
    let breach =
        (run.breach.map(str::to_owned)).or(certified.refutation.as_ref().map(ToString::to_string));
    let guarantee = if breach.is_some() { Guarantee::None } else { certified.guarantee };
    let needed = certified.sequences_needed.filter(|_| breach.is_none()).map(two_digits_up);
    let error = if request.length.is_some() { "KL divergence" } else { "L1 distance" };
    let statement = format!(
        "{error} at most {} with probability at least 1 - {}",
        readable(two_digits_up(certified.epsilon)),
        readable(request.delta)
    );
    let names_all =
        request.symbols.is_none() && (request.length.is_some() || certified.handed_over.is_some());
    let source = format!(
        "the sequences are independent draws from an automaton{} that meets the parameters",
        if names_all { " over these symbols" } else { "" }
    );
    match (&breach, guarantee) {
        (Some(breach), _) => job.warn(format_args!("no guarantee applies: {breach}")),
        (_, Guarantee::Conditional) => job.note(format_args!(
            "conditional: {statement}, if the source has at most {} states and a mu of at least \
             {}. Where {} or {} is left out, the model's own value is assumed, and nothing shows \
             that the source meets it",
            assumed.states,
            assumed.mu,
            option("states"),
            option("mu")
        )),
        _ if run.is_simulated => job.note(format_args!("guarantee: {statement}")),
        _ => job.note(format_args!("guarantee: {statement}, if {source}")),
    }
    if let Some(needed) = needed {
        job.warn(format_args!(
            "the data ended before {} was proven, which would take roughly {needed:.1e} sequences",
            option_set("epsilon", readable(request.epsilon))
        ));
    }
    CertifiedSummary {
        guarantee: guarantee.name(),
        measure: if request.length.is_some() { "kl" } else { "l1" },
        epsilon: certified.epsilon,
        reached: certified.reached && breach.is_none(),
        delta: request.delta,
        state_bound: assumed.states,
        mu: assumed.mu,
        length: assumed.length,
        attempts: certified.attempts,
        handed_over: certified.handed_over.map(Algorithm::name),
        sequences_used: certified.sequences,
        sequences_needed: needed.and_then(ceiling),
    }
}

fn two_digits_up(value: f64) -> f64 {
    let unit = 10f64.powf(value.log10().floor() - 1.0);
    if value.is_normal() { (value / unit - 1e-9).ceil() * unit } else { value }
}
