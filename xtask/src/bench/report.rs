//! Markdown, printed a row at a time so that a long suite shows its progress.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;

use super::measure::Cost;

/// The cell of a figure that there is not.
pub(super) const MISSING: &str = "-";

/// Prints a paragraph.
pub(super) fn say(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "\n{text}")?)
}

/// Starts a table. The rows must follow with nothing between them.
pub(super) fn header(columns: &[impl AsRef<str>]) -> Result<()> {
    writeln!(io::stdout())?;
    row(columns)?;
    Ok(writeln!(io::stdout(), "|---|{}", "--:|".repeat(columns.len() - 1))?)
}

pub(super) fn row(cells: &[impl AsRef<str>]) -> Result<()> {
    let cells: Vec<&str> = cells.iter().map(AsRef::as_ref).collect();
    Ok(writeln!(io::stdout(), "| {} |", cells.join(" | "))?)
}

/// Three significant digits, or all those before the point.
pub(super) fn number(value: f64) -> String {
    significant(value, 3.0)
}

fn significant(value: f64, digits: f64) -> String {
    let decimals = if value.is_normal() { digits - 1.0 - value.abs().log10().floor() } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

pub(super) fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", number(seconds * 1e3)) } else { number(seconds) + " s" }
}

pub(super) fn megabytes(bytes: f64) -> String {
    number(bytes / 1e6) + " MB"
}

pub(super) fn machine() -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let details = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = details.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or(std::env::consts::ARCH, |(_, name)| name);
    format!("{cores} cores of {model}, under {}", std::env::consts::OS)
}

impl Cost {
    pub(super) fn time(self) -> String {
        self.bound(duration(self.seconds))
    }

    pub(super) fn memory(self) -> String {
        self.bound(megabytes(self.bytes))
    }

    /// `figure`, marked as a lower bound if this job was stopped.
    pub(super) fn bound(self, figure: String) -> String {
        if self.stopped { format!("> {figure}") } else { figure }
    }
}

/// One figure of each case, for the lines below a table. With no cases, nothing is printed.
#[derive(Default)]
pub(super) struct Figures(Vec<(String, f64)>);

impl Figures {
    pub(super) fn push(&mut self, case: &str, value: f64) {
        self.0.push((case.to_owned(), value));
    }

    /// For ratios where more is better.
    pub(super) fn summarize_gains(&self, what: &str) -> Result<()> {
        self.summarize(what, "geometric mean", self.geometric_mean(), -1.0)
    }

    /// For ratios and costs where less is better.
    pub(super) fn summarize_costs(&self, what: &str) -> Result<()> {
        self.summarize(what, "geometric mean", self.geometric_mean(), 1.0)
    }

    /// For errors, which may be zero.
    pub(super) fn summarize_errors(&self, what: &str) -> Result<()> {
        self.summarize(what, "mean", self.mean_of(|value| value), 1.0)
    }

    fn summarize(&self, what: &str, kind: &str, mean: f64, worse: f64) -> Result<()> {
        let worst = self.0.iter().max_by(|a, b| (worse * a.1).total_cmp(&(worse * b.1)));
        let Some((case, worst)) = worst else { return Ok(()) };
        let (count, mean, worst) = (self.0.len(), significant(mean, 4.0), significant(*worst, 4.0));
        say(format_args!("{what}: {kind} {mean} over {count}, worst {worst} ({case})."))
    }

    fn geometric_mean(&self) -> f64 {
        self.mean_of(f64::ln).exp()
    }

    fn mean_of(&self, map: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().map(|&(_, value)| map(value)).sum::<f64>() / self.0.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let shown = [0.0, 0.012345, 1.0, 98.76, 123456.7, f64::INFINITY].map(number);
        assert_eq!(shown, ["0", "0.0123", "1.00", "98.8", "123457", "inf"]);
    }
}
