//! Each command on a small and a large input, beside the same work through the crates.

use anyhow::{Context, Result};
use pdfa_core::{Evaluation, Pdfa, Predictor, Sample, Sampler, Scorer, seeded_rng};
use pdfa_detect::Detector;
use pdfa_io::Model;
use pdfa_learn::adaptive::{self, Learner};
use pdfa_learn::certify::Certifier;
use pdfa_learn::fit::Fitter;
use pdfa_linalg::{Analysis, Comparison, Effort};

use super::{LARGE, random, source};
use crate::bench::Bench;
use crate::bench::data::Sequences;
use crate::bench::measure::time;
use crate::bench::peers::{Peer, flexfringe_predict};
use crate::bench::report::{MISSING, duration, header, number, row, say};

const SMALL: usize = 1000;

/// The sequences that the models of [`Inputs`] learn from.
const TRAINING: usize = 20_000;

/// What the commands read from `source.pdfa`, `model.pdfa` and `data.txt`.
struct Inputs {
    source: Pdfa,
    model: Model,
    sequences: Sequences,
    sample: Sample,
}

type Call = fn(&Inputs) -> Result<()>;

/// A command line, and the same work on [`Inputs`] where the crates have it as a few calls.
const JOBS: [(&str, Option<Call>); 18] = [
    ("learn data.txt -o out.pdfa", Some(|x| keep(Learner::new().learn(&x.sample)?))),
    ("learn --goal predict data.txt -o out.pdfa", Some(learn_to_predict)),
    (
        "learn --goal detect data.txt -o out.pdfa",
        Some(|x| keep(pdfa_detect::learn(&x.sample, &Learner::new())?)),
    ),
    ("learn --algorithm clark-thollard --target tiny.json --epsilon 0.1 -o out.pdfa", None),
    ("learn --algorithm palmer-goldberg --target tiny.json --epsilon 0.1 -o out.pdfa", None),
    ("fit model.pdfa data.txt -o out.pdfa", Some(fit)),
    ("score model.pdfa data.txt", Some(score)),
    ("eval model.pdfa data.txt", Some(|x| keep(Evaluation::of(&x.model.automaton, &x.sample)))),
    ("predict model.pdfa data.txt", Some(predict)),
    ("detect model.pdfa data.txt", Some(judge)),
    ("sample model.pdfa -n COUNT", Some(sample)),
    ("cat data.txt", None),
    ("certify model.pdfa data.txt", Some(certify)),
    ("report model.pdfa data.txt -o out.html", None),
    ("info model.pdfa", Some(info)),
    ("distance source.pdfa model.pdfa", Some(distance)),
    ("diff source.pdfa model.pdfa", Some(|x| keep(x.comparison()?.differences(10)?))),
    ("bounds --algorithm clark-thollard --states 5 --symbols 2 --mu 0.1 --length 5", None),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    // Learning for prediction would take minutes at the full size.
    let large = bench.scaled(LARGE / 5);
    say(format_args!(
        "Small is {SMALL} sequences and 5 states, where the limit for `info` and `score` is 10 ms. \
         Large is {large} sequences and 50 states. Through the crates, the large input is already \
         in memory and nothing is printed."
    ))?;
    Model::new(random(3, 2, 1)).save(bench.file("tiny.json"))?;
    let measure = |line: &str, count: usize| {
        let job = bench.pdfa(&line.replace("COUNT", &count.to_string()));
        job.measure().inspect_err(|error| eprintln!("warning: {error:#}")).ok()
    };
    Inputs::write(bench, random(5, 20, 1), SMALL)?;
    let small_costs = JOBS.map(|(line, _)| measure(line, SMALL));
    let inputs = Inputs::write(bench, source(), large)?;

    header(&["command", "small", "large", "large memory", "large, through the crates"])?;
    let mut failures = 0;
    for ((line, call), small) in JOBS.into_iter().zip(small_costs) {
        let (Some(small), Some(large)) = (small, small.and_then(|_| measure(line, large))) else {
            failures += 1;
            row(&[&format!("`{line}`"), "failed", MISSING, MISSING, MISSING])?;
            continue;
        };
        let called = call.map(|call| time(|| call(&inputs))).transpose()?;
        let called = called.map_or(MISSING.to_owned(), |(seconds, ())| duration(seconds));
        row(&[format!("`{line}`"), small.time(), large.time(), large.memory(), called])?;
    }
    anyhow::ensure!(failures == 0, "{failures} commands failed");
    Ok(())
}

pub(super) fn score_beside_flexfringe(bench: &Bench) -> Result<()> {
    if !Peer::FlexFringe.is_present(bench)? {
        return Ok(());
    }
    let count = bench.scaled(LARGE);
    let inputs = Inputs::write(bench, source(), count)?;
    let [train, test] = ["train.dat", "test.dat"].map(|name| bench.file(name));
    // Symbols are written by number, and this reading gives them the numbers that the model has.
    Sequences::read(&bench.file("train.txt"))?.write_abbadingo(&train)?;
    inputs.sequences.write_abbadingo(&test)?;
    let peer = flexfringe_predict(bench, &train, &test)?.context("FlexFringe did not predict")?;
    say(format_args!(
        "Each program learns from the same {TRAINING} sequences, and then writes a file with a row \
         for each of {count} others. Only the second step is timed."
    ))?;
    header(&["command", "time", "memory", "times faster"])?;
    row(&["FlexFringe, `--mode predict`", &peer.time(), &peer.memory(), MISSING])?;
    for command in ["score", "detect"] {
        let (own, _) = bench.pdfa(command).words("model.pdfa data.txt").capture()?;
        let speedup = peer.bound(number(peer.seconds / own.seconds));
        row(&[format!("`{command}`"), own.time(), own.memory(), speedup])?;
    }
    Ok(())
}

impl Inputs {
    fn write(bench: &Bench, source: Pdfa, count: usize) -> Result<Self> {
        Sequences::draw(&source, TRAINING, 0)?.write_lines(&bench.file("train.txt"))?;
        let (training, _) = pdfa_io::read_sample(&[bench.file("train.txt")], &Default::default())?;
        let (automaton, calibration) = pdfa_detect::learn(&training, &Learner::new())?;
        let mut model = Model::new(automaton);
        model.calibration = Some(calibration);
        model.splitting.unit = Some(pdfa_io::Unit::Words);
        model.save(bench.file("model.pdfa"))?;

        bench.draw(&source, count, "data.txt")?;
        let data = [bench.file("data.txt")];
        let open = || pdfa_io::Reader::for_model(&data, &Default::default(), &model);
        let (sequences, (sample, _)) = (Sequences::collect(open()?)?, open()?.into_sample()?);
        Ok(Self { source, model, sequences, sample })
    }

    fn comparison(&self) -> Result<Comparison<'_>> {
        Ok(Comparison::new(&self.source, &self.model.automaton)?)
    }
}

/// Stops the compiler from leaving out the work behind `result`.
fn keep<T>(result: T) -> Result<()> {
    std::hint::black_box(result);
    Ok(())
}

fn learn_to_predict(inputs: &Inputs) -> Result<()> {
    keep(Learner::new().goal(adaptive::Goal::Predict).learn(&inputs.sample)?)
}

fn fit(inputs: &Inputs) -> Result<()> {
    let mut fitter = Fitter::new(&inputs.model.automaton);
    inputs.sequences.iter().for_each(|symbols| _ = fitter.add(symbols, 1));
    keep(fitter.finish(&inputs.sequences.alphabet))
}

fn score(inputs: &Inputs) -> Result<()> {
    let scorer = Scorer::new(&inputs.model.automaton);
    inputs.sequences.iter().try_for_each(|symbols| keep(scorer.log_prob(symbols)))
}

fn predict(inputs: &Inputs) -> Result<()> {
    let model = &inputs.model.automaton;
    let predictor = Predictor::new(model);
    let mut states = inputs.sequences.iter().filter_map(|prefix| model.walk(prefix));
    states.try_for_each(|state| keep(predictor.top(state, 5)))
}

fn judge(inputs: &Inputs) -> Result<()> {
    let calibration = inputs.model.calibration.as_ref().context("there is no calibration")?;
    let mut detector = Detector::new(&inputs.model.automaton, calibration, Detector::DEFAULT_RATE)?;
    inputs.sequences.iter().try_for_each(|symbols| keep(detector.judge(symbols)))
}

fn sample(inputs: &Inputs) -> Result<()> {
    let sampler = Sampler::new(&inputs.model.automaton);
    let (mut rng, mut symbols) = (seeded_rng(0), Vec::new());
    inputs.sequences.iter().try_for_each(|_| {
        sampler.draw(&mut rng, &mut symbols)?;
        keep(&symbols)
    })
}

fn certify(inputs: &Inputs) -> Result<()> {
    keep(Certifier::new(0.05)?.certify(&inputs.model.automaton, &inputs.sample)?)
}

fn info(inputs: &Inputs) -> Result<()> {
    let analysis = Analysis::new(&inputs.model.automaton);
    let mu = analysis.distinguishability(Effort::DEFAULT);
    keep((analysis.entropy()?, analysis.length_bound()?, mu))
}

fn distance(inputs: &Inputs) -> Result<()> {
    let both = inputs.comparison()?;
    keep((both.kl()?, both.hellinger()?, both.l2()?))?;
    keep((both.linf(Effort::DEFAULT)?, both.l1(Effort::DEFAULT)?))
}
