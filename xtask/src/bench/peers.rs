//! The other programs that are measured.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Bench;
use super::measure::{Cost, Job};
use super::report::say;

const SCRIPT: &str = include_str!("peers.py");

#[derive(clap::Args)]
pub(super) struct Peers {
    /// A FlexFringe binary with its `ini` folder beside it
    #[arg(long, value_name = "BINARY")]
    flexfringe: Option<PathBuf>,
    /// A Python that has any of aalpy, pm4py and our own package
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// Stop a peer after this long, and take its figures as lower bounds
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    timeout: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Peer {
    FlexFringe,
    Aalpy,
    Pm4py,
}

impl Peers {
    /// Refuses a peer that was named and is not there.
    pub(super) fn check(&mut self) -> Result<()> {
        for program in [&mut self.flexfringe, &mut self.python].into_iter().flatten() {
            ensure!(program.is_file(), "{} is not a file; give its path", program.display());
            *program = std::path::absolute(&program)?;
        }
        if let Some(settings) = self.flexfringe.as_deref().map(settings) {
            ensure!(settings.is_file(), "FlexFringe's {} is missing", settings.display());
        }
        Ok(())
    }

    fn python_has(&self, package: &str) -> bool {
        let probe = format!("import importlib.util as u; exit(not u.find_spec('{package}'))");
        let finds = |python| Command::new(python).args(["-c", &probe]).status();
        self.python.as_ref().is_some_and(|python| finds(python).is_ok_and(|end| end.success()))
    }
}

fn settings(flexfringe: &Path) -> PathBuf {
    flexfringe.with_file_name("ini").join("spdfa.ini")
}

impl Peer {
    pub(super) fn name(self) -> &'static str {
        ["FlexFringe", "AALpy", "pm4py"][self as usize]
    }

    /// Whether the peer can be run. If not, the output says so.
    pub(super) fn is_present(self, bench: &Bench) -> Result<bool> {
        let peers = &bench.args.peers;
        let (present, option) = match self {
            Self::FlexFringe => (peers.flexfringe.is_some(), "--flexfringe"),
            Self::Aalpy => (peers.python_has("aalpy"), "--python"),
            Self::Pm4py => (peers.python_has("pm4py"), "--python"),
        };
        if !present {
            say(format_args!("{} is skipped: `{option}` does not give it.", self.name()))?;
        }
        Ok(present)
    }

    /// The cost of the peer's job on `input`, or `None` if it failed.
    ///
    /// FlexFringe and AALpy learn from an Abbadingo file, which must be in the scratch folder.
    /// pm4py reads an XES log.
    pub(super) fn measure(self, bench: &Bench, input: &Path) -> Result<Option<Cost>> {
        Ok(tolerate(self.job(bench)?.arg(input), bench.args.peers.timeout))
    }

    fn job(self, bench: &Bench) -> Result<Job> {
        let peers = &bench.args.peers;
        if self == Self::FlexFringe {
            let binary = peers.flexfringe.as_ref().context("there is no --flexfringe")?;
            // By default it would also spend time on a picture.
            return Ok(bench.job(binary).words("--output json --ini").arg(settings(binary)));
        }
        std::fs::write(bench.file("peers.py"), SCRIPT)?;
        let python = peers.python.as_ref().context("there is no --python")?;
        Ok(bench.job(python).arg("peers.py").arg(self.name()))
    }
}

/// The cost of FlexFringe's scoring `test` with the model that it learns from `train`.
///
/// Both are Abbadingo files in the scratch folder. This is one long job, so it gets more time.
pub(super) fn flexfringe_predict(bench: &Bench, train: &Path, test: &Path) -> Result<Option<Cost>> {
    if Peer::FlexFringe.measure(bench, train)?.is_none_or(|cost| cost.stopped) {
        return Ok(None);
    }
    let model = train.with_added_extension("ff.final.json");
    let job = Peer::FlexFringe.job(bench)?.words("--mode predict --aptafile").arg(model).arg(test);
    Ok(tolerate(job, bench.args.peers.timeout.saturating_mul(4)))
}

/// The best of three times of a `statement`, if `--python` has our own package.
pub(super) fn time_in_python(bench: &Bench, statement: &str) -> Result<Option<f64>> {
    let peers = &bench.args.peers;
    let Some(python) = peers.python.as_ref().filter(|_| peers.python_has("pdfa")) else {
        return Ok(None);
    };
    // Left to itself, `timeit` would turn off the garbage collector.
    let timeit = bench.job(python).words("-m timeit -n 1 -r 3 -u sec -s");
    let (_, printed) = timeit.arg("import gc, pdfa; gc.enable()").arg(statement).capture()?;
    let seconds = printed.split_whitespace().skip_while(|word| *word != "3:").nth(1);
    Ok(Some(seconds.context("timeit printed no time")?.parse()?))
}

/// A peer's failure is reported and does not end the suite.
fn tolerate(job: Job, timeout_seconds: u64) -> Option<Cost> {
    let timeout = Duration::from_secs(timeout_seconds);
    job.measure_within(timeout).inspect_err(|error| eprintln!("warning: {error:#}")).ok()
}
