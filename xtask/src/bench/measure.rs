//! Wall time and peak memory of whole processes, and the time of calls.
//!
//! A child starts with its parent's peak memory as its own, and this program holds large data. So
//! each job is started and timed by a fresh copy of this program, which has done nothing else.
//! Its few megabytes are the least that any job can show.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

/// Work is repeated until it has taken this long in all, or has been done `MAX_RUNS` times.
const ENOUGH_SECONDS: f64 = 0.5;
const MAX_RUNS: usize = 15;

/// The unit in which the system gives peak memory.
const RSS_BYTES: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

/// A command to measure. Its standard output is thrown away unless it is given a file.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    command: Vec<OsString>,
    folder: PathBuf,
    stdout: Option<PathBuf>,
    timeout: Duration,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) bytes: f64,
    /// Whether the job was stopped at its timeout, so that both figures are lower bounds.
    pub(super) stopped: bool,
}

impl Job {
    pub(super) fn new(program: impl Into<OsString>, folder: &Path) -> Self {
        let timeout = Duration::from_secs(1200);
        Self { command: vec![program.into()], folder: folder.into(), stdout: None, timeout }
    }

    pub(super) fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.command.push(argument.into());
        self
    }

    pub(super) fn words(self, arguments: &str) -> Self {
        arguments.split_whitespace().fold(self, Self::arg)
    }

    /// The cost of a job that must finish.
    pub(super) fn measure(self) -> Result<Cost> {
        let (name, timeout) = (self.to_string(), self.timeout);
        let cost = self.measure_within(timeout)?;
        ensure!(!cost.stopped, "`{name}` did not finish in {timeout:?}");
        Ok(cost)
    }

    pub(super) fn measure_within(self, timeout: Duration) -> Result<Cost> {
        let job = Self { timeout, ..self };
        // The link stays good when a build replaces this program's file.
        let link = Path::new("/proc/self/exe");
        let output =
            Command::new(if link.exists() { link.into() } else { std::env::current_exe()? })
                .args(["bench", "--launch", &serde_json::to_string(&job)?])
                .env_remove("RUST_BACKTRACE")
                .output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{job}` failed: {}", complaint.trim());
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// The cost of the job, and what it printed.
    pub(super) fn capture(mut self) -> Result<(Cost, String)> {
        let path = self.stdout.insert(self.folder.join("stdout")).clone();
        Ok((self.measure()?, fs::read_to_string(path)?))
    }

    /// Runs the job and says whether it finished in time.
    fn run_once(&self) -> Result<bool> {
        let log = self.folder.join("stderr");
        let stdout = self.stdout.as_ref().map(File::create).transpose()?;
        let mut child = Command::new(&self.command[0])
            .args(&self.command[1..])
            .stdin(Stdio::null())
            .stdout(stdout.map_or_else(Stdio::null, Stdio::from))
            .stderr(File::create(&log)?)
            .spawn()
            .context("cannot start it")?;
        let Some(status) = child.wait_timeout(self.timeout)? else {
            child.kill()?;
            child.wait()?;
            return Ok(false);
        };
        if !status.success() {
            let log = fs::read(log)?;
            bail!("{status}: {}", String::from_utf8_lossy(&log[log.len().saturating_sub(400)..]));
        }
        Ok(true)
    }
}

impl std::fmt::Display for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.command.join(" ".as_ref()).display().fmt(f)
    }
}

/// The fresh copy's side of [`Job::measure_within`].
pub(super) fn launch(job: &str) -> Result<()> {
    let job: Job = serde_json::from_str(job)?;
    std::env::set_current_dir(&job.folder)?;
    let (seconds, finished) = time(|| job.run_once())?;
    let bytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * RSS_BYTES;
    Ok(serde_json::to_writer(io::stdout(), &Cost { seconds, bytes, stopped: !finished })?)
}

/// The median time of `work` in seconds, and its last result.
pub(super) fn time<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut times = Vec::new();
    loop {
        let started = Instant::now();
        let result = std::hint::black_box(work()?);
        times.push(started.elapsed().as_secs_f64());
        if times.len() == MAX_RUNS || times.iter().sum::<f64>() >= ENOUGH_SECONDS {
            times.sort_by(f64::total_cmp);
            return Ok(((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0, result));
        }
    }
}
