//! `pdfa detect`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use pdfa_api::values::parse_duration;
use pdfa_api::{Alarm, AlarmGroup, DetectOptions, DetectSummary, FollowOptions, Job, Result};

use crate::data_args::{DataArgs, ForceArgs};
use crate::output::{Rows, print, print_table};
use crate::progress;

/// The most causes in the summary's table.
const MOST_LISTED: usize = 20;

/// Flag sequences that are unlike the normal ones, and say why
///
/// Writes CSV of `id`, `anomaly` and `p_value`; an alarm also has the `position` (from 1), what was
/// `found` and `expected` there, its `cause` and its source `line`, and in a raw log that line's
/// `file` and `text`. A sequence on one line of a pipe is answered at once, and with --follow so are
/// interleaved events.
///
/// The model comes from `pdfa learn --goal detect`, or is any model with --calibrate. With no clean
/// data to learn from, use `pdfa outliers`.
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
    /// Watch a pipe, or a file as it grows and is rotated, and write each row as soon as it is certain
    #[arg(short, long, conflicts_with = "summary")]
    follow: bool,
    /// With --follow, end a session that has had no event for this long, such as 90s or 30m
    #[arg(long, value_name = "DURATION", requires = "follow", value_parser = parse_duration)]
    idle: Option<Duration>,
    /// Exit with status 3 if there was an alarm
    #[arg(long)]
    fail_on_alarm: bool,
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
  pdfa detect model.json /var/log/app.log --follow --idle 5m
  tail -f sessions.txt | pdfa detect model.json - --false-alarm 0.0001
  pdfa detect other.json --calibrate more-normal.txt --save calibrated.json";

/// The exit status for `--fail-on-alarm`.
const ALARM: u8 = 3;

/// Returns the exit status.
pub(crate) fn run(args: Args, job: &Job) -> Result<u8> {
    let inputs = args.files.iter().chain(&args.calibrate);
    let output = args.save.as_ref().map(|path| args.force.output(path).apart_from(inputs));
    let file = output.map(|output| output.updating(&args.model).for_model(true)).transpose()?;
    let options = DetectOptions { false_alarm: args.false_alarm, ..Default::default() };
    let mut model = args.data.load_model(&args.model)?;
    if let Some(normal) = args.data.of_any(&args.calibrate) {
        progress::start_workers(None);
        model = progress::show(|| pdfa_api::calibrate(&model, normal, &options, job))?;
    }
    file.map_or(Ok(()), |file| file.write(&model))?;
    let Some(data) = args.data.of_any(&args.files) else { return Ok(0) };
    let totals = if args.summary {
        let summary = progress::show(|| pdfa_api::detect_summary(&model, data, &options, job))?;
        print(&summary, args.json, for_people)?;
        summary.totals
    } else if args.follow {
        let options = FollowOptions { detect: options, idle: args.idle };
        Rows::print(args.json, |rows| pdfa_api::follow(&model, data, &options, job, rows))?
    } else {
        Rows::print(args.json, |rows| pdfa_api::detect(&model, data, &options, job, rows))?
    };
    Ok(if args.fail_on_alarm && totals.anomalies > 0 { ALARM } else { 0 })
}

fn for_people(DetectSummary { totals, findings, .. }: &DetectSummary) -> io::Result<()> {
    print_table(&[[totals.to_string()]])?;
    let (listed, rest) = findings.split_at(findings.len().min(MOST_LISTED));
    let more = (!rest.is_empty()).then(|| {
        let alarms: u64 = rest.iter().map(|group| group.count).sum();
        vec![alarms.to_string(), format!("{} more (see --json)", rest.len())]
    });
    let is_log = listed.iter().any(|group| group.first.text.is_some());
    let header: &[&str] = match is_log {
        true => &["alarms", "cause"],
        false => &["alarms", "cause", "first id", "line", "position", "found", "expected"],
    };
    let mut table = vec![header.iter().map(|&name| name.to_owned()).collect()];
    for AlarmGroup { cause, count, first, .. } in listed {
        let Alarm { id, file, line, position, found, expected, text, .. } = first;
        let mut row = vec![count.to_string(), cause.clone()];
        // Templates are too long to stand side by side.
        if let Some(text) = text {
            let details = [
                format!("expected {expected}"),
                format!("first in {id}, at {file}:{line}: {text}"),
            ];
            table.push(row);
            table.extend(details.map(|detail| vec![String::new(), format!("  {detail}")]));
        } else {
            row.extend([
                id.to_string(),
                line.to_string(),
                position.to_string(),
                found.clone(),
                expected.clone(),
            ]);
            table.push(row);
        }
    }
    table.extend(more);
    if listed.is_empty() { Ok(()) } else { print_table(&table) }
}
