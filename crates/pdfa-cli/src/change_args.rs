//! What `pdfa compare` and `pdfa drift` share: their options, and the table of differences.

use std::io;
use std::path::PathBuf;

use pdfa_api::text::{duration, percent, readable, significant};
use pdfa_api::{DriftOptions, GroupDifference, PageFile, Result};

use crate::data_args::{DataArgs, ForceArgs};
use crate::output::print_table;

#[derive(clap::Args)]
pub(crate) struct ChangeArgs {
    /// The chance allowed of reporting anything when all cases come from one source
    #[arg(long, value_name = "RATE", default_value_t = DriftOptions::default().false_alarm)]
    pub(crate) false_alarm: f64,
    /// The seed of the shuffles
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u64,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// Write an offline HTML page with the findings on a flow chart
    #[arg(short, long, value_name = "OUT.html", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    pub(crate) data: DataArgs,
}

impl ChangeArgs {
    /// The page to write, if any, which must not be one of the `inputs`.
    pub(crate) fn page(&self, inputs: &[PathBuf]) -> Result<Option<PageFile>> {
        let page = |path: &PathBuf| self.force.output(path).apart_from(inputs).for_page();
        self.output.as_ref().map(page).transpose()
    }
}

/// A p-value to the two digits that shuffles can give.
pub(crate) fn p_value(value: f64) -> String {
    readable(significant(value, 2))
}

/// A table with a column for each side, unless there is no difference.
pub(crate) fn print_differences(
    sides: Vec<String>,
    differences: &[GroupDifference],
) -> io::Result<()> {
    if differences.is_empty() {
        return Ok(());
    }
    let mut rows = vec![[vec![String::new()], sides, vec!["p".into(), "such as".into()]].concat()];
    for found in differences {
        let medians = found.telling_medians();
        let side = |(side, &[taken, visits]): (usize, &[u64; 2])| match medians.get(side) {
            _ if visits == 0 => "never there".to_owned(),
            Some(&seconds) => format!("median {} of {visits}", duration(seconds)),
            None => format!("{taken} of {visits} ({})", percent(taken as f64 / visits as f64)),
        };
        let examples = Vec::from_iter(found.examples.iter().map(ToString::to_string)).join(", ");
        let sides = found.counts.iter().enumerate().map(side).collect();
        rows.push([vec![found.text()], sides, vec![p_value(found.p_value), examples]].concat());
    }
    print_table(&rows)
}
