//! `cargo xtask bench`. Each suite is a module that prints Markdown.

mod anomaly;
mod billion;
mod commands;
mod data;
mod detection;
mod families;
mod measure;
mod pautomac;
mod peers;
mod race;
mod random;
mod real;
mod report;
mod shapes;
mod spice;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use pdfa_core::Pdfa;
use pdfa_io::Model;

use self::measure::{Cost, Job};
use self::peers::Peers;
use self::report::say;
use crate::checkout::build_pdfa;

/// Measure accuracy, time and memory, each beside a peer or a stated limit
///
/// Times are of whole processes, and memory is their peak resident set. A run that takes under half
/// a second is repeated and the median is kept, for peers as well.
#[derive(clap::Args)]
#[command(after_help = LAYOUT)]
pub(crate) struct Args {
    /// The suites to run [default: all but billion, and without --data the synthetic ones]
    #[arg(value_name = "SUITE")]
    suites: Vec<Suite>,
    /// The folder of benchmark data
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run only the cases with this name, or whose name starts with these words
    #[arg(long = "case", value_name = "NAME", value_delimiter = ',')]
    cases: Vec<String>,
    /// The goal to learn for in pautomac, random and families
    #[arg(long, value_enum, default_value_t = Goal::Compact)]
    goal: Goal,
    /// Multiply the size of the generated data in commands, shapes and billion by this
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    scale: f64,
    /// The `pdfa` to measure [default: a release build of this checkout]
    #[arg(long, value_name = "BINARY")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    peers: Peers,
    /// Measure this one job, given as JSON.
    #[arg(long, hide = true)]
    launch: Option<String>,
}

const LAYOUT: &str = "\
DIR holds, for the suites that are run:
  pautomac/  N.pautomac.train, N.pautomac.test, N.pautomac_solution.txt, N.pautomac_model.txt and
             baselines.tsv (problem, kind, flexfringe_best_excess)
  real/      NAME.train.txt, NAME.test.txt and baselines.tsv (name, kneser_ney_bits, flexfringe_bits)
  spice/     N.spice.train, N.spice.prefix.public and N.spice.target.public
  anomaly/   hdfs.train.txt, hdfs.normal.txt, hdfs.abnormal.txt, hadoop_train, hadoop_test_normal
             and hadoop_test_abnormal
  logs/      BPI_Challenge_2012.xes.gz

Generated files go in the temporary folder (TMPDIR). billion needs 2 GB there.";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Suite {
    /// Excess perplexity, time and memory on the PAutomaC problems
    Pautomac,
    /// Held-out bits, time and memory on logs and words
    Real,
    /// Exact KL from random targets (synthetic)
    Random,
    /// Exact KL from sources with memory, counters and fixed lengths (synthetic)
    Families,
    /// NDCG@5 on SPiCe problems
    Spice,
    /// Alarms on the HDFS and Hadoop logs
    Anomaly,
    /// Every command, reader and writer, through the binary, the crates and Python (synthetic)
    Commands,
    /// Learning from awkward data, at one size and at ten times that (synthetic)
    Shapes,
    /// Learning from a billion symbols
    Billion,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Goal {
    Compact,
    Predict,
    #[value(skip)]
    Detect,
}

/// What every suite works with.
struct Bench {
    args: Args,
    binary: PathBuf,
    scratch: tempfile::TempDir,
}

pub(crate) fn run(mut args: Args) -> Result<()> {
    if let Some(job) = &args.launch {
        return measure::launch(job);
    }
    ensure!(args.scale > 0.0 && args.scale.is_finite(), "--scale must be above 0");
    // Every job runs in the scratch folder.
    let absolute = |path: &Option<PathBuf>| path.as_ref().map(std::path::absolute).transpose();
    args.data = absolute(&args.data)?;
    args.peers.check()?;
    let suites = choose_suites(&args)?;
    let binary = absolute(&args.binary)?
        .map_or_else(|| build_pdfa(&["--release", "--package", "pdfa-cli"]), Ok)?;
    let mut bench = Bench { args, binary, scratch: tempfile::tempdir()? };

    let floor = bench.job("true").measure()?;
    say(format_args!(
        "Measured on {}. A process that does nothing measures {} and {}.",
        report::machine(),
        floor.time(),
        floor.memory()
    ))?;
    let mut failed = Vec::new();
    for suite in suites {
        let started = Instant::now();
        if let Err(error) = suite.run(&bench) {
            eprintln!("error: {error:#}");
            failed.push(name_of(suite));
        }
        eprintln!("== {} took {:.0?}", name_of(suite), started.elapsed());
        bench.scratch = tempfile::tempdir()?;
    }
    ensure!(failed.is_empty(), "these suites did not finish: {}", failed.join(" "));
    Ok(())
}

fn choose_suites(args: &Args) -> Result<Vec<Suite>> {
    let can_run = |suite: &Suite| args.data.is_some() || suite.is_synthetic();
    if let Some(&suite) = args.suites.iter().find(|suite| !can_run(suite)) {
        anyhow::bail!("{} needs --data DIR; --help says what it holds", name_of(suite));
    }
    if !args.suites.is_empty() {
        return Ok(args.suites.clone());
    }
    if args.data.is_none() {
        eprintln!("There is no --data, so only the synthetic suites are run.");
    }
    let usual = Suite::value_variants().iter().copied().filter(|&suite| suite != Suite::Billion);
    Ok(usual.filter(can_run).collect())
}

impl Suite {
    fn is_synthetic(self) -> bool {
        matches!(self, Self::Random | Self::Families | Self::Commands | Self::Shapes)
    }

    fn run(self, bench: &Bench) -> Result<()> {
        match self {
            Self::Pautomac => pautomac::run(bench),
            Self::Real => real::run(bench),
            Self::Random => random::run(bench),
            Self::Families => families::run(bench),
            Self::Spice => spice::run(bench),
            Self::Anomaly => anomaly::run(bench),
            Self::Commands => commands::run(bench),
            Self::Shapes => shapes::run(bench),
            Self::Billion => billion::run(bench),
        }
    }
}

impl Goal {
    fn name(self) -> &'static str {
        ["compact", "predict", "detect"][self as usize]
    }
}

fn name_of(suite: Suite) -> String {
    suite.to_possible_value().expect("no suite is hidden").get_name().to_owned()
}

impl Bench {
    /// The file in the scratch folder that [`Self::learn`] writes.
    const LEARNED: &str = "learned.pdfa";

    fn wants(&self, case: &str) -> bool {
        let starts = |words: &String| {
            case.strip_prefix(words).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        self.args.cases.is_empty() || self.args.cases.iter().any(starts)
    }

    /// The size of some generated data, which is `full` unless `--scale` says otherwise.
    fn scaled(&self, full: usize) -> usize {
        (full as f64 * self.args.scale).ceil() as usize
    }

    /// A folder of the benchmark data.
    fn data(&self, folder: &str) -> Result<PathBuf> {
        Ok(self.args.data.as_ref().context("there is no --data")?.join(folder))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A run of `program` in the scratch folder.
    fn job(&self, program: impl Into<OsString>) -> Job {
        Job::new(program, self.scratch.path())
    }

    /// A run of `pdfa` with these arguments, which are separated by spaces.
    fn pdfa(&self, arguments: &str) -> Job {
        self.job(&self.binary).words(arguments)
    }

    fn learn(&self, data: &Path, goal: Goal) -> Result<(Pdfa, Cost)> {
        let arguments = format!("learn --goal {} -o {}", goal.name(), Self::LEARNED);
        let cost = self.pdfa(&arguments).arg(data).measure()?;
        Ok((Model::load(self.file(Self::LEARNED))?.automaton, cost))
    }
}
