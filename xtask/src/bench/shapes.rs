//! How the cost of learning grows with the data, on shapes that strain one part of the learner.

use std::io::Write;

use anyhow::Result;
use pdfa_core::{Alphabet, Edge, Pdfa, RandomTarget, Row, StateId, SymbolId, seeded_rng};
use rand::Rng;

use super::data::{size_of_file, write_file};
use super::report::{Figures, header, megabytes, number, row, say};
use super::{Bench, Goal};

const DATA: &str = "shape.txt";

enum Shape {
    /// Sequences drawn from an automaton.
    Drawn(Pdfa),
    /// One walk of an automaton that is not allowed to stop.
    Endless(Pdfa),
}

/// Each shape's name, and its larger size in sequences, or in symbols for a walk.
fn shapes() -> Result<[(&'static str, Shape, usize); 7]> {
    let random = |states, symbols, out_degree, stop| {
        RandomTarget { states, symbols, out_degree, stop }.generate(&mut seeded_rng(1))
    };
    let zipf = (1..=50_000).map(|rank| 1.0 / f64::from(rank));
    Ok([
        ("many duplicates", Shape::Drawn(random(10, 8, 2, 0.3)), 5_000_000),
        ("few duplicates", Shape::Drawn(random(30, 20, 8, 0.01)), 100_000),
        ("two symbols", Shape::Drawn(random(30, 2, 2, 0.05)), 500_000),
        ("large alphabet", Shape::Drawn(independent(zipf.collect())?), 200_000),
        ("one sequence", Shape::Endless(random(20, 8, 4, 0.1)), 10_000_000),
        ("many states", Shape::Drawn(random(3000, 20, 4, 0.1)), 1_000_000),
        ("noise", Shape::Drawn(independent(vec![1.0; 20])?), 500_000),
    ])
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    say("## Awkward shapes")?;
    say("Default learning from a tenth of the data, then from all of it. The large alphabet has \
         50,000 symbols, and the one sequence ten million. The limits are 12 for both growths and \
         5 for memory over file.")?;
    header(&[
        "shape",
        "true states",
        "states found",
        "file",
        "time",
        "memory",
        "time growth",
        "memory growth",
        "memory / file",
    ])?;
    let mut ratios: [Figures; 3] = Default::default();
    for (name, shape, size) in shapes()?.into_iter().filter(|shape| bench.wants(shape.0)) {
        let learn = |size| {
            shape.write(bench, bench.scaled(size))?;
            bench.learn(&bench.file(DATA), Goal::Compact)
        };
        let ((small_model, small), (large_model, large)) = (learn(size / 10)?, learn(size)?);
        let file = size_of_file(&bench.file(DATA))?;
        let figures =
            [large.seconds / small.seconds, large.bytes / small.bytes, large.bytes / file];
        ratios.iter_mut().zip(figures).for_each(|(all, figure)| all.push(name, figure));
        let (Shape::Drawn(source) | Shape::Endless(source)) = &shape;
        let cells = [
            name.to_owned(),
            source.state_count().to_string(),
            format!("{}, {}", small_model.state_count(), large_model.state_count()),
            megabytes(file),
            format!("{}, {}", small.time(), large.time()),
            format!("{}, {}", small.memory(), large.memory()),
        ];
        row(&[&cells[..], &figures.map(number)].concat())?;
    }
    let names = ["Time growth", "Memory growth", "Memory over file"];
    ratios.iter().zip(names).try_for_each(|(figures, name)| figures.summarize_costs(name))
}

impl Shape {
    fn write(&self, bench: &Bench, size: usize) -> Result<()> {
        let source = match self {
            Self::Drawn(source) => return bench.draw(source, size, DATA).map(drop),
            Self::Endless(source) => source,
        };
        let (mut state, mut rng) = (source.start(), seeded_rng(2));
        write_file(&bench.file(DATA), |out| {
            for _ in 0..size {
                let row = source.row(state);
                let mut left = rng.random::<f64>() * (1.0 - row.stop);
                let passes = |edge: &&Edge| {
                    left -= edge.probability;
                    left < 0.0
                };
                let edge = row.edges.iter().find(passes).unwrap_or(&row.edges[0]);
                write!(out, "{} ", source.alphabet().name(edge.symbol))?;
                state = edge.target;
            }
            writeln!(out)
        })
    }
}

/// One state, which emits symbols in proportion to `weights`.
fn independent(weights: Vec<f64>) -> Result<Pdfa> {
    let (only, stop) = (StateId::new(0), 0.05);
    let scale = (1.0 - stop) / weights.iter().sum::<f64>();
    let edges = (weights.iter().enumerate())
        .map(|(symbol, weight)| Edge::new(SymbolId::new(symbol), only, scale * weight));
    Ok(Pdfa::new(Alphabet::numbered(weights.len()), only, [Row::new(stop, edges.collect())])?)
}
