//! Learning from a file of a billion symbols, drawn from PAutomaC's target 16.

use anyhow::Result;
use pdfa_io::Model;
use pdfa_linalg::{Analysis, Comparison};

use super::data::size_of_file;
use super::report::{header, megabytes, number, row, say};
use super::{Bench, Goal};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let target = Model::load(bench.data("pautomac")?.join("16.pautomac_model.txt"))?.automaton;
    let length = Analysis::new(&target).expected_length()?;
    say("## A billion symbols")?;
    say(format_args!(
        "Drawn from PAutomaC's target 16, which has {} states. The limits are 3 minutes and 4 GB.",
        target.state_count()
    ))?;
    header(&["symbols expected", "file", "`sample` time", "time", "memory", "states", "KL"])?;
    for symbols in [100_000_000, 1_000_000_000].map(|full| bench.scaled(full)) {
        let drawing = bench.draw(&target, (symbols as f64 / length).ceil() as usize, "data.txt")?;
        let data = bench.file("data.txt");
        let (model, cost) = bench.learn(&data, Goal::Compact)?;
        row(&[
            symbols.to_string(),
            megabytes(size_of_file(&data)?),
            drawing.time(),
            cost.time(),
            cost.memory(),
            model.state_count().to_string(),
            number(Comparison::new(&target, &model)?.kl()?),
        ])?;
    }
    Ok(())
}
