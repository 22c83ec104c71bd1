//! Each command on inputs of three sizes, through the binary, the crates and Python.

use std::io::Write;

use anyhow::{Context, Result};
use pdfa_core::{Pdfa, seeded_rng};
use pdfa_io::Model;
use rand::Rng;

use super::calls::Call;
use super::{LARGE, random, source};
use crate::bench::Bench;
use crate::bench::data::Sequences;
use crate::bench::measure::{Cost, time};
use crate::bench::peers::{Peer, flexfringe_predict, time_in_python};
use crate::bench::report::{MISSING, duration, header, number, row, say};

const SMALL: usize = 1000;

/// The sequences that `model.pdfa` and `timed.pdfa` learn from.
const TRAINING: usize = 20_000;

/// Command lines on the files of [`write_inputs`].
const JOBS: [&str; 28] = [
    "learn data.txt -o out.pdfa",
    "learn events.csv -o out.pdfa",
    r"learn app.log --case-pattern sid=(\w+) -o out.pdfa",
    "learn --goal predict data.txt -o out.pdfa",
    "learn --goal detect data.txt -o out.pdfa",
    "learn --algorithm certified --states 50 --mu 0.1 data.txt -o out.pdfa",
    "learn --algorithm clark-thollard --target tiny.pdfa --epsilon 0.1 -o out.pdfa",
    "learn --algorithm palmer-goldberg --target tiny.pdfa --epsilon 0.1 -o out.pdfa",
    "fit model.pdfa data.txt -o out.pdfa",
    "score model.pdfa data.txt",
    "eval model.pdfa data.txt",
    "predict model.pdfa data.txt",
    "predict timed.pdfa events.csv",
    "detect model.pdfa data.txt",
    "detect timed.pdfa events.csv",
    "outliers data.txt",
    "outliers events.csv",
    "drift data.txt",
    "drift events.csv",
    "compare data.txt train.txt",
    "sample model.pdfa --number COUNT",
    "cat data.txt",
    "certify model.pdfa data.txt",
    "report model.pdfa data.txt -o out.html",
    "info model.pdfa",
    "distance source.pdfa model.pdfa",
    "diff source.pdfa model.pdfa",
    "bounds --algorithm clark-thollard --states 5 --symbols 2 --mu 0.1 --length 5",
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let large = bench.scaled(LARGE / 5);
    say(format_args!(
        "Small is {SMALL} sequences and 5 states. Large is {large} sequences and 50 states, and \
         growth is its cost over that of a tenth of it. The crates and Python read the large files \
         in a process that is already running, and write nothing."
    ))?;
    Model::new(random(3, 2, 1)).save(bench.file("tiny.pdfa"))?;
    let line_for = |line: &str, count: usize| line.replace("COUNT", &count.to_string());
    let costs = |source: Pdfa, count: usize| -> Result<Vec<Cost>> {
        write_inputs(bench, &source, count)?;
        JOBS.iter().map(|line| bench.pdfa(&line_for(line, count)).measure()).collect()
    };
    let (small, tenth) = (costs(random(5, 20, 1), SMALL)?, costs(source(), large.div_ceil(10))?);
    let whole = costs(source(), large)?;

    let columns = "command,small,large,memory,time growth,memory growth,crates,Python";
    header(&Vec::from_iter(columns.split(',')))?;
    for (index, line) in JOBS.into_iter().enumerate() {
        let (tenth, whole, full_line) = (tenth[index], whole[index], line_for(line, large));
        let call = Call::parse(&full_line);
        row(&[
            format!("`{}`", line.split(" -o ").next().unwrap_or(line)),
            small[index].time(),
            whole.time(),
            whole.memory(),
            number(whole.seconds / tenth.seconds),
            number(whole.bytes / tenth.bytes),
            duration(time(|| call.run(bench))?.0),
            time_in_python(bench, &call.in_python())?.map_or(MISSING.to_owned(), duration),
        ])?;
    }
    Ok(())
}

pub(super) fn score_beside_flexfringe(bench: &Bench) -> Result<()> {
    if !Peer::FlexFringe.is_present(bench)? {
        return Ok(());
    }
    let count = bench.scaled(LARGE);
    write_inputs(bench, &source(), count)?;
    let [train, test] = ["train.dat", "test.dat"].map(|name| bench.file(name));
    Sequences::draw(&source(), TRAINING, 0)?.write_abbadingo(&train)?;
    Sequences::draw(&source(), count, 1)?.write_abbadingo(&test)?;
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

/// Writes `source`, `count` of its sequences in three forms, and two models of other sequences.
fn write_inputs(bench: &Bench, source: &Pdfa, count: usize) -> Result<()> {
    Model::new(source.clone()).save(bench.file("source.pdfa"))?;
    let [training, data] =
        [(TRAINING, 0), (count, 1)].map(|(n, seed)| Sequences::draw(source, n, seed));
    let (training, data) = (training?, data?);
    training.write_lines(&bench.file("train.txt"))?;
    data.write_lines(&bench.file("data.txt"))?;
    let as_row = |id, name: &str, time| format!("case-{id},{name},{time}");
    write_events(bench, &training, "train.csv", "case,activity,time\n", as_row)?;
    write_events(bench, &data, "events.csv", "case,activity,time\n", as_row)?;
    let letters =
        |name: &str| String::from_iter(name.bytes().map(|byte| char::from(b'a' + byte % 26)));
    let as_line =
        |id, name: &str, time| format!("{time} INFO sid={id:x}0a {} in 12 ms", letters(name));
    write_events(bench, &data, "app.log", "", as_line)?;
    bench.pdfa("learn --goal detect train.txt -o model.pdfa").measure()?;
    bench.pdfa("learn --goal detect train.csv -o timed.pdfa").measure().map(drop)
}

/// Writes a `line` for each event. A case begins every minute, and waits are up to ten.
fn write_events(
    bench: &Bench,
    sequences: &Sequences,
    name: &str,
    header: &str,
    line: impl Fn(usize, &str, jiff::Timestamp) -> String,
) -> Result<()> {
    let mut rng = seeded_rng(1);
    sequences.write_each(&bench.file(name), header, |out, id, names| {
        let mut second = 1_700_000_000 + 60 * id as i64;
        names.iter().try_for_each(|name| {
            second += rng.random_range(1..600);
            let time = jiff::Timestamp::from_second(second).map_err(std::io::Error::other)?;
            writeln!(out, "{}", line(id, name, time))
        })
    })
}
