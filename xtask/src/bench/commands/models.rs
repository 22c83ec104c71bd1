//! Writing, loading and analysing large models.

use anyhow::Result;
use pdfa_io::{Model, ModelFormat};
use pdfa_linalg::{Analysis, Comparison, Effort};

use super::{random, source};
use crate::bench::Bench;
use crate::bench::data::size_of_file;
use crate::bench::measure::time;
use crate::bench::report::{MISSING, duration, header, megabytes, row, say};

const STATES: usize = 100_000;

/// Each extension, and whether it can be loaded again.
const FORMATS: [(&str, bool); 7] = [
    ("pdfa", true),
    ("json", true),
    ("sdfa", true),
    ("att", false),
    ("prism", false),
    ("dot", false),
    ("svg", false),
];

pub(super) fn write_and_load(bench: &Bench) -> Result<()> {
    let large = Model::new(random(bench.scaled(STATES), 20, 1));
    large.save(bench.file("large.pdfa"))?;
    Model::new(source()).save(bench.file("small.pdfa"))?;
    say(format_args!(
        "`convert` from `.pdfa`, with 50 states (small) and with {}. The last column writes the \
         same bytes to the same disk and syncs them.",
        large.automaton.state_count()
    ))?;
    header(&["format", "small", "large", "memory", "file", "`save`", "`load`", "plain write"])?;
    for (extension, loads) in FORMATS {
        let convert = |from| bench.pdfa(&format!("convert {from} -o out.{extension}")).measure();
        let (small_cost, large_cost) = (convert("small.pdfa")?, convert("large.pdfa")?);
        let path = bench.file(&format!("out.{extension}"));
        let is_picture = ModelFormat::from_extension(extension).is_none();
        let saving = (!is_picture).then(|| time(|| Ok(large.save(&path)?))).transpose()?;
        let loading = loads.then(|| time(|| Ok(Model::load(&path)?))).transpose()?;
        let (bytes, copy) = (std::fs::read(&path)?, bench.file("copy"));
        let (writing, ()) = time(|| {
            std::fs::write(&copy, &bytes)?;
            Ok(std::fs::File::open(&copy)?.sync_all()?)
        })?;
        row(&[
            format!("`.{extension}`"),
            small_cost.time(),
            large_cost.time(),
            large_cost.memory(),
            megabytes(size_of_file(&path)?),
            saving.map_or(MISSING.to_owned(), |(seconds, ())| duration(seconds)),
            loading.map_or(MISSING.to_owned(), |(seconds, _)| duration(seconds)),
            duration(writing),
        ])?;
    }
    Ok(())
}

pub(super) fn analyse(bench: &Bench) -> Result<()> {
    let large = random(bench.scaled(STATES), 20, 1);
    let side = (1100.0 * bench.args.scale.sqrt()).ceil() as usize;
    let [first, second] = [1, 2].map(|seed| random(side, 4, seed));
    for (name, model) in [("large.pdfa", &large), ("a.pdfa", &first), ("b.pdfa", &second)] {
        Model::new(model.clone()).save(bench.file(name))?;
    }
    say("Random automata. The limits are a matter of seconds, and 2 GB.")?;
    header(&["job", "size", "time", "memory"])?;
    let command = |line: &str, size: &str| {
        let cost = bench.pdfa(line).measure()?;
        let name = line.split(' ').next().unwrap_or(line);
        row(&[&format!("`{name}`"), size, &cost.time(), &cost.memory()])
    };

    let states = format!("{} states", large.state_count());
    command("info large.pdfa", &states)?;
    let (seconds, _) = time(|| Ok(Analysis::new(&large).entropy()?))?;
    row(&["`Analysis::entropy`", &states, &duration(seconds), MISSING])?;
    let (seconds, _) = time(|| Ok(Analysis::new(&large).distinguishability(Effort::DEFAULT)))?;
    row(&["`Analysis::distinguishability`", &states, &duration(seconds), MISSING])?;

    let (seconds, (pairs, _)) = time(|| {
        let comparison = Comparison::new(&first, &second)?;
        Ok((comparison.pair_count(), comparison.kl()?))
    })?;
    let pairs = format!("{pairs} pairs");
    row(&["`Comparison::kl`", &pairs, &duration(seconds), MISSING])?;
    command("distance a.pdfa b.pdfa", &pairs)?;
    command("diff a.pdfa b.pdfa", &pairs)
}
