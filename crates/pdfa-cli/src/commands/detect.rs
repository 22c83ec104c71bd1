//! `pdfa detect`.

use std::io;
use std::path::PathBuf;

use pdfa_api::{AlarmGroup, DetectOptions, DetectSummary, Job, Result};

use crate::data_args::{DataArgs, ForceArgs};
use crate::output::{Rows, print, print_table};
use crate::progress;

/// The most causes in the summary's table.
const MOST_LISTED: usize = 20;

/// Flag sequences that are unlike the normal ones, and say why
///
/// Writes CSV of `id`, `anomaly` and `p_value`; an alarm also has the `position` (from 1), what was
/// `found` and `expected` there, its `cause` and its source `line`. A symbol that the model does not
/// know is always an anomaly. A line from a pipe is answered at once.
///
/// The model comes from `pdfa learn --goal detect`, or is any model with --calibrate.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Data files, or - for standard input
    #[arg(required_unless_present = "save", value_name = "DATA")]
    files: Vec<PathBuf>,
    /// The share of normal sequences that may be flagged
    #[arg(long, value_name = "RATE", default_value_t = DetectOptions::default().false_alarm)]
    false_alarm: f64,
    /// Calibrate on these normal sequences, which you vouch that the model was not learned from
    #[arg(long, value_name = "FILE")]
    calibrate: Vec<PathBuf>,
    /// Write the model with its new calibration
    #[arg(long, value_name = "MODEL", requires = "calibrate")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Group the alarms by cause instead of writing a row for each sequence
    #[arg(long)]
    summary: bool,
    /// Write JSON Lines instead of CSV, or the summary as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa learn normal.txt --goal detect -o model.json
  pdfa detect model.json today.txt --summary
  tail -f sessions.txt | pdfa detect model.json - --false-alarm 0.0001
  pdfa detect other.json --calibrate more-normal.txt --save calibrated.json";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let inputs = args.files.iter().chain(&args.calibrate);
    let output = args.save.as_ref().map(|path| args.force.output(path).apart_from(inputs));
    let file = output.map(|output| output.updating(&args.model).for_model(true)).transpose()?;
    let options = DetectOptions { false_alarm: args.false_alarm };
    let mut model = args.data.load_model(&args.model)?;
    if let Some(normal) = args.data.of_any(&args.calibrate) {
        progress::start_workers(None);
        model = progress::show(|| pdfa_api::calibrate(&model, normal, &options, job))?;
    }
    file.map_or(Ok(()), |file| file.write(&model))?;
    let Some(data) = args.data.of_any(&args.files) else { return Ok(()) };
    if args.summary {
        let summary = progress::show(|| pdfa_api::detect_summary(&model, data, &options, job))?;
        return print(&summary, args.json, for_people);
    }
    Rows::print(args.json, |rows| pdfa_api::detect(&model, data, &options, job, rows)).map(drop)
}

fn for_people(DetectSummary { totals, findings, .. }: &DetectSummary) -> io::Result<()> {
    print_table(&[[totals.to_string()]])?;
    let header = ["alarms", "cause", "first id", "line", "position", "found", "expected"];
    let mut table = vec![header.map(String::from).to_vec()];
    let (listed, rest) = findings.split_at(findings.len().min(MOST_LISTED));
    table.extend(listed.iter().map(|AlarmGroup { cause, count, first, .. }| {
        vec![
            count.to_string(),
            cause.clone(),
            first.id.to_string(),
            first.line.to_string(),
            first.position.to_string(),
            first.found.clone(),
            first.expected.clone(),
        ]
    }));
    if !rest.is_empty() {
        let alarms: u64 = rest.iter().map(|group| group.count).sum();
        table.push(vec![alarms.to_string(), format!("{} more (see --json)", rest.len())]);
    }
    if listed.is_empty() { Ok(()) } else { print_table(&table) }
}
