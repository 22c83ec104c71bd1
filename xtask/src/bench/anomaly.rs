//! Alarms on system logs and on simulated data, learned from normal sequences with default settings.

use std::path::Path;

use anyhow::Result;
use pdfa_core::{Calibration, Pdfa, RandomTarget, Sample, Sampler, seeded_rng};
use pdfa_detect::Detector;
use pdfa_learn::adaptive::Learner;
use rand::seq::SliceRandom;

use super::data::Sequences;
use super::report::{MISSING, header, row, say};
use super::{Bench, Goal};

/// All the normal blocks of the HDFS log.
const HDFS_NORMAL: f64 = 553_366.0;
const RESPLITS: u64 = 20;

const SOURCES: u64 = 24;
const FRESH_SEQUENCES: u64 = 200_000;
const RATES: [f64; 3] = [0.1, 0.01, 0.001];

struct Log {
    name: &'static str,
    /// The files for training, of normal tests and of abnormal tests.
    files: [&'static str; 3],
    /// How many normal sequences there are in all, if the file is a sample of them.
    normal_population: Option<f64>,
}

const LOGS: [Log; 2] = [
    Log {
        name: "hdfs",
        files: ["hdfs.train.txt", "hdfs.normal.txt", "hdfs.abnormal.txt"],
        normal_population: Some(HDFS_NORMAL),
    },
    Log {
        name: "hadoop",
        files: ["hadoop_train", "hadoop_test_normal", "hadoop_test_abnormal"],
        normal_population: None,
    },
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    say("## Anomalies")?;
    if LOGS.iter().any(|log| bench.wants(log.name)) {
        published_splits(bench)?;
    }
    if bench.wants("resplits") {
        resplits(bench)?;
    }
    if bench.wants("simulated") {
        simulated()?;
    }
    super::detection::run(bench)
}

fn published_splits(bench: &Bench) -> Result<()> {
    let folder = bench.data("anomaly")?;
    header(&["log", "caught", "false alarms", "F1", "rescaled F1", "states", "learning time"])?;
    for log in LOGS.iter().filter(|log| bench.wants(log.name)) {
        let [train, normal, abnormal] = log.files.map(|file| folder.join(file));
        let (model, cost) = bench.learn(&train, Goal::Detect)?;
        let (caught, abnormal) = count_alarms(bench, &abnormal)?;
        let (false_alarms, normal) = count_alarms(bench, &normal)?;
        let f1 = |wrong: f64| format!("{:.4}", f1(caught, abnormal, wrong));
        row(&[
            log.name.to_owned(),
            format!("{caught} of {abnormal}"),
            format!("{false_alarms} of {normal}"),
            f1(false_alarms),
            log.normal_population.map_or(MISSING.to_owned(), |all| f1(all * false_alarms / normal)),
            model.state_count().to_string(),
            cost.time(),
        ])?;
    }
    say("Rescaled F1 applies the sample's false-alarm rate to all 553,366 normal HDFS blocks. It \
         estimates the F1 on the full set, for which FlexFringe's published figure is 0.88, \
         DeepLog's 0.96 and that of event-count clustering 0.988.")
}

/// Pools the normal HDFS blocks, and deals them again into parts of the same sizes.
fn resplits(bench: &Bench) -> Result<()> {
    let folder = bench.data("anomaly")?;
    let [train, normal, abnormal] = LOGS[0].files.map(|file| read_names(&folder.join(file)));
    let (train, abnormal) = (train?, Sample::from_sequences(abnormal?));
    let (training_size, faults) = (train.len(), abnormal.sequence_count() as f64);
    let pool = [train, normal?].concat();
    let mut figures = [const { Vec::new() }; 3];
    for seed in 0..RESPLITS {
        let mut dealt: Vec<_> = pool.iter().collect();
        dealt.shuffle(&mut seeded_rng(seed));
        let (training, test) = dealt.split_at(training_size);
        let [training, test] =
            [training, test].map(|part| Sample::from_sequences(part.iter().copied()));
        let (model, calibration) = pdfa_detect::learn(&training, &Learner::new())?;
        let [wrong, caught] = [&test, &abnormal]
            .map(|data| share_flagged(&model, &calibration, Detector::DEFAULT_RATE, data));
        let (wrong, caught) = (wrong?, caught?);
        figures[0].push(wrong * test.sequence_count() as f64);
        figures[1].push(100.0 * caught);
        figures[2].push(f1(caught * faults, faults, wrong * HDFS_NORMAL));
    }
    say(format_args!("`resplits`: HDFS, over {RESPLITS} random splits of its normal blocks."))?;
    header(&["figure", "least", "mean", "most"])?;
    for (name, values) in ["false alarms", "caught, %", "rescaled F1"].into_iter().zip(figures) {
        let [least, mean, most] = spread(&values).map(|value| format!("{value:.3}"));
        row(&[name, &least, &mean, &most])?;
    }
    Ok(())
}

/// The false alarms on fresh data from the source that the model was learned from.
fn simulated() -> Result<()> {
    say(format_args!(
        "`simulated`: the share of {FRESH_SEQUENCES} fresh sequences flagged, over the rate asked \
         for. The mean over {SOURCES} random automata, and the worst."
    ))?;
    header(&["calibration", "sequences", "rate 0.1", "rate 0.01", "rate 0.001"])?;
    for size in [2_000, 20_000] {
        let runs = (0..SOURCES).map(|seed| simulate(seed, size)).collect::<Result<Vec<_>>>()?;
        for (method, name) in ["`--goal detect`", "`--calibrate`"].into_iter().enumerate() {
            let cell = |rate: usize| {
                let [_, mean, most] =
                    spread(&Vec::from_iter(runs.iter().map(|run| run[method][rate])));
                format!("{mean:.2} ({most:.2})")
            };
            row(&[name.to_owned(), size.to_string(), cell(0), cell(1), cell(2)])?;
        }
    }
    Ok(())
}

/// The share flagged over each of [`RATES`]: cross-validated, and calibrated on a second sample.
fn simulate(seed: u64, size: u64) -> Result<[[f64; 3]; 2]> {
    let (number, mut rng) = (seed as usize, seeded_rng(seed));
    let shape = RandomTarget::new([5, 10, 20, 30][number % 4], [4, 12][number / 4 % 2]);
    let source = RandomTarget { stop: [0.05, 0.1, 0.3][number / 8], ..shape }.generate(&mut rng);
    let mut draw = |size| Sampler::new(&source).sample(size, &mut rng);
    let (training, held_out, fresh) = (draw(size)?, draw(size)?, draw(FRESH_SEQUENCES)?);
    let (model, crossed) = pdfa_detect::learn(&training, &Learner::new())?;
    let split = pdfa_detect::calibrate(&model, None, &held_out)?;
    let mut ratios = [[0.0; 3]; 2];
    for (calibration, ratios) in [crossed, split].iter().zip(&mut ratios) {
        for (ratio, rate) in ratios.iter_mut().zip(RATES) {
            *ratio = share_flagged(&model, calibration, rate, &fresh)? / rate;
        }
    }
    Ok(ratios)
}

fn share_flagged(model: &Pdfa, calibration: &Calibration, rate: f64, data: &Sample) -> Result<f64> {
    let mut detector = Detector::new(model, calibration, rate)?;
    let data = data.renumbered(model.alphabet());
    let flagged = data.iter().filter(|(symbols, _)| detector.judge(symbols).anomaly);
    Ok(flagged.map(|(_, count)| count).sum::<u64>() as f64 / data.sequence_count() as f64)
}

fn f1(caught: f64, faults: f64, false_alarms: f64) -> f64 {
    2.0 * caught / (caught + faults + false_alarms)
}

/// The least, the mean and the most.
fn spread(values: &[f64]) -> [f64; 3] {
    let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, pick);
    [extreme(f64::min), values.iter().sum::<f64>() / values.len() as f64, extreme(f64::max)]
}

/// Sequences by name, so that a part of them knows only the symbols that it has.
fn read_names(path: &Path) -> Result<Vec<Vec<String>>> {
    let read = Sequences::read(path)?;
    let names = |symbols: &[_]| symbols.iter().map(|&id| read.alphabet.name(id).into()).collect();
    Ok(read.iter().map(names).collect())
}

/// The alarms that the learned model raises on `data`, and the number of sequences.
fn count_alarms(bench: &Bench, data: &Path) -> Result<(f64, f64)> {
    #[derive(serde::Deserialize)]
    struct Verdict {
        anomaly: bool,
    }
    let (_, table) = bench.pdfa("detect").arg(Bench::LEARNED).arg(data).capture()?;
    let verdicts: Vec<Verdict> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().collect::<Result<_, _>>()?;
    let alarms = verdicts.iter().filter(|verdict| verdict.anomaly).count();
    Ok((alarms as f64, verdicts.len() as f64))
}
