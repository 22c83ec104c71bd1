//! The cases of the suite `anomaly` that go beyond alarms on whole sequences.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use anyhow::Result;
use pdfa_core::{Alphabet, SampleBuilder, SymbolId, Windowing, seeded_rng};
use pdfa_detect::{Detector, Event, Sessions};
use pdfa_io::{Format, ReadOptions, Reader};
use pdfa_learn::adaptive::Learner;
use rand::Rng;

use super::report::{header, row, say};
use super::{Bench, Goal};

const SOURCES: u64 = 10;
const SYMBOLS: usize = 12;
const STREAM_LENGTH: usize = 200_000;

pub(super) fn run(bench: &Bench) -> Result<()> {
    if bench.wants("adfa") {
        adfa(bench)?;
    }
    if bench.wants("windows") {
        windows()?;
    }
    if bench.wants("templates") {
        templates(bench)?;
    }
    Ok(())
}

fn adfa(bench: &Bench) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Verdict {
        p_value: f64,
    }
    let folder = bench.data("anomaly")?;
    bench.learn(&folder.join("adfa.train.txt.gz"), Goal::Detect)?;
    let p_values = |name: &str| -> Result<Vec<Verdict>> {
        let (_, table) =
            bench.pdfa("detect").arg(Bench::LEARNED).arg(folder.join(name)).capture()?;
        Ok(csv::Reader::from_reader(table.as_bytes()).deserialize().collect::<Result<_, _>>()?)
    };
    let (normal, attacks) = (p_values("adfa.normal.txt.gz")?, p_values("adfa.abnormal.txt.gz")?);
    let pairs = attacks
        .iter()
        .flat_map(|attack| normal.iter().map(|normal| normal.p_value.total_cmp(&attack.p_value)));
    let wins: f64 = pairs.map(|order| f64::from(order as i8 + 1) / 2.0).sum();
    say(format_args!(
        "`adfa`: the area under the ROC curve is {:.3}.",
        wins / (normal.len() * attacks.len()) as f64
    ))
}

fn windows() -> Result<()> {
    say(format_args!(
        "`windows`: the share of fresh windows flagged at stride 1, over the rate asked for. The \
         mean over {SOURCES} random Markov chains, each learned from {STREAM_LENGTH} symbols."
    ))?;
    header(&["window", "rate 0.01", "rate 0.001", "most states"])?;
    for size in [20, 100] {
        let (mut means, mut states) = ([0.0; 2], 0);
        for seed in 0..SOURCES {
            let stream = markov_chain(2 * STREAM_LENGTH, seed);
            let (training, fresh) = stream.split_at(STREAM_LENGTH);
            let mut sample = SampleBuilder::new();
            sample.push(training, 1);
            let windowing =
                Windowing { size: NonZeroUsize::try_from(size)?, stride: NonZeroUsize::MIN };
            let sample = sample.finish(Alphabet::numbered(SYMBOLS));
            let (model, calibration) =
                pdfa_detect::learn_windows(&sample, windowing, &Learner::new())?;
            states = states.max(model.state_count());
            for (mean, rate) in means.iter_mut().zip([0.01, 0.001]) {
                let (mut sessions, mut alarms) =
                    (Sessions::new(Detector::new(&model, &calibration, rate)?), 0.0);
                for &symbol in fresh {
                    sessions.push(Event::new("", symbol), &mut |row| {
                        alarms += f64::from(row.verdict.anomaly)
                    });
                }
                *mean += alarms / (fresh.len() + 1 - size) as f64 / rate / SOURCES as f64;
            }
        }
        row(&[
            size.to_string(),
            format!("{:.2}", means[0]),
            format!("{:.2}", means[1]),
            states.to_string(),
        ])?;
    }
    Ok(())
}

/// Each symbol is followed by one of four, the first of which is the next in a ring.
fn markov_chain(length: usize, seed: u64) -> Vec<SymbolId> {
    let mut rng = seeded_rng(seed);
    let mut successors =
        |at| [at + 1, rng.random_range(0..SYMBOLS), rng.random_range(0..SYMBOLS), at];
    let table: Vec<_> = (0..SYMBOLS).map(&mut successors).collect();
    let mut at = 0;
    let mut step = || {
        at = table[at][(0..3).take_while(|_| rng.random_bool(0.4)).count()] % SYMBOLS;
        SymbolId::new(at)
    };
    (0..length).map(|_| step()).collect()
}

fn templates(bench: &Bench) -> Result<()> {
    let folder = bench.data("raw")?;
    say("`templates`: the share of lines whose template has exactly the lines of their true one.")?;
    header(&["log", "messages", "whole lines"])?;
    let names = std::fs::read_dir(&folder)?.filter_map(|entry| {
        Some(entry.ok()?.file_name().to_str()?.strip_suffix(".labels.gz")?.to_owned())
    });
    let mut names: Vec<_> = names.collect();
    names.sort();
    let symbols = |name: &str, kind: &str, format| -> Result<Vec<SymbolId>> {
        let mut options = ReadOptions::default();
        options.format = Some(format);
        if format == Format::Log {
            let columns = &mut options.splitting.columns;
            (columns.case, columns.time) = (vec!["none".into()], vec!["none".into()]);
        }
        let (sample, _) =
            Reader::open(&[folder.join(format!("{name}.{kind}.gz"))], &options)?.into_sample()?;
        Ok(sample.get(0).0.to_vec())
    };
    let mut means = [0.0; 2];
    for name in &names {
        let truth = symbols(name, "labels", Format::Stream)?;
        let mut cells = vec![name.clone()];
        for (mean, kind) in means.iter_mut().zip(["messages", "log"]) {
            let accuracy = grouping_accuracy(&truth, &symbols(name, kind, Format::Log)?);
            *mean += accuracy / names.len() as f64;
            cells.push(format!("{accuracy:.3}"));
        }
        row(&cells)?;
    }
    row(&["mean".to_owned(), format!("{:.3}", means[0]), format!("{:.3}", means[1])])
}

fn grouping_accuracy(truth: &[SymbolId], found: &[SymbolId]) -> f64 {
    let groups = |labels: &[SymbolId]| {
        let mut groups = HashMap::<_, Vec<usize>>::new();
        labels
            .iter()
            .enumerate()
            .for_each(|(line, &label)| groups.entry(label).or_default().push(line));
        groups
    };
    let own = groups(found);
    let right = groups(truth)
        .into_values()
        .filter(|lines| found.get(lines[0]).is_some_and(|label| own[label] == *lines));
    right.map(|lines| lines.len()).sum::<usize>() as f64 / truth.len() as f64
}
