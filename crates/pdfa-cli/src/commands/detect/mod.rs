//! `pdfa detect`.

mod summary;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use pdfa_core::{Calibration, Pdfa};
use pdfa_detect::{Detector, Finding};
use pdfa_io::{Model, Reader, Record};
use pdfa_learn::certify::check_fresh;

use crate::data_args::DataArgs;
use crate::output::{
    Rows, calibrated_model_file, counted, note, note_reading, readable, start_workers,
};
use crate::values::parse_fraction;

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
    #[arg(long, value_name = "RATE", default_value_t = Detector::DEFAULT_RATE, value_parser = parse_fraction)]
    false_alarm: f64,
    /// Calibrate on these normal sequences, which you vouch that the model was not learned from
    #[arg(long, value_name = "FILE")]
    calibrate: Vec<PathBuf>,
    /// Write the model with its new calibration
    #[arg(long, value_name = "MODEL", requires = "calibrate")]
    save: Option<PathBuf>,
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

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let inputs = args.files.iter().chain(&args.calibrate);
    let output = args.save.as_ref().map(|path| calibrated_model_file(path, inputs)).transpose()?;
    let mut model = args.data.load_model(&args.model)?;
    let mut reader = args.data.open_for(&model, &args.files)?;
    if !args.calibrate.is_empty() {
        start_workers();
        model.calibration = Some(calibrate(&args, &model)?);
    }
    let calibration = model.calibration.as_ref().with_context(|| {
        format!(
            "{}: the model is not calibrated; learn it with `--goal detect`, or pass --calibrate \
             with normal sequences that it was not learned from",
            args.model.display()
        )
    })?;
    let mut detector = detector_for(&model.automaton, calibration, args.false_alarm)?;
    if let Some(output) = output {
        model.write(output)?;
    }
    if args.files.is_empty() {
        return Ok(());
    }
    let report = if args.summary { summary::summarise } else { write_rows };
    let alarms = report(&mut detector, &mut reader, args.json)?;
    note_reading(&reader.summary(), reader.alphabet(), &model.automaton);
    if !args.summary {
        note(headline(alarms, &reader, &detector));
    }
    Ok(())
}

fn calibrate(args: &Args, model: &Model) -> anyhow::Result<Calibration> {
    let (sample, summary) = args.data.open_for(model, &args.calibrate)?.into_sample()?;
    note_reading(&summary, sample.alphabet(), &model.automaton);
    ensure!(
        model.training.iter().all(|training| check_fresh(training, &sample).is_ok()),
        "the model was learned from data given to --calibrate, so false alarms would pass the rate; \
         use other normal data, or learn with `--goal detect`"
    );
    Ok(pdfa_detect::calibrate(&model.automaton, model.calibration.as_ref(), &sample)?)
}

/// A detector at `rate`, or with a warning at the lowest rate that can be resolved, if any can.
pub(super) fn detector_for<'a>(
    pdfa: &'a Pdfa,
    calibration: &Calibration,
    rate: f64,
) -> anyhow::Result<Detector<'a>> {
    let detector = Detector::new(pdfa, calibration, rate)?;
    if detector.rate() > rate {
        let sequences = counted(calibration.sequences(), "calibration sequence");
        let (asked, reason) = (readable(rate), shortfall(calibration, rate));
        ensure!(
            detector.rate() < 1.0,
            "{sequences} cannot resolve any false-alarm rate, let alone {asked}, as {reason}; give \
             more normal data or, if it is one long stream, cut it into sequences with --window N"
        );
        note(format_args!(
            "warning: {sequences} cannot resolve a false-alarm rate of {asked}, as {reason}; the \
             lowest that can be resolved is {}, so `pdfa detect` uses that. More normal data lowers it.",
            readable(detector.rate())
        ));
    }
    Ok(detector)
}

/// Why `calibration` cannot resolve `rate`, the main reason first.
fn shortfall(calibration: &Calibration, rate: f64) -> String {
    let needed = (1.0 / rate - 1.0 - 1e-9).ceil();
    let too_few = ((calibration.sequences() as f64) < needed || calibration.impossible == 0)
        .then(|| format!("it takes at least {}", readable(needed)));
    let novel = (calibration.impossible > 0)
        .then(|| format!("{} had a symbol or step seen nowhere else", calibration.impossible));
    too_few.into_iter().chain(novel).collect::<Vec<_>>().join(", and ")
}

fn write_rows(detector: &mut Detector, reader: &mut Reader, is_json: bool) -> anyhow::Result<u64> {
    let columns = ["id", "anomaly", "p_value", "position", "found", "expected", "cause", "line"];
    let mut alarms = 0;
    Rows::new(&columns, is_json).for_each(reader, |rows, record| {
        let verdict = detector.judge(record.symbols);
        rows.id(record.id).boolean(verdict.anomaly).number(verdict.p_value);
        if verdict.anomaly {
            alarms += record.count;
            let (finding, names) = (detector.explain(record.symbols), record.alphabet);
            rows.integer(finding.position)
                .display(finding.found(names))
                .display(finding.expected(names));
            rows.display(finding.cause.describe(names)).integer(source_line(record, &finding));
        }
        rows.end()
    })?;
    Ok(alarms)
}

fn headline(alarms: u64, reader: &Reader, detector: &Detector) -> String {
    let (alarms, sequences) =
        (counted(alarms, "alarm"), counted(reader.summary().sequences, "sequence"));
    format!("{alarms} in {sequences}, at a false-alarm rate of {}", readable(detector.rate()))
}

/// The line of the event at fault, or of the last one if the fault is at the end.
fn source_line(record: Record, finding: &Finding) -> u64 {
    *record
        .event_lines
        .get(finding.position - 1)
        .or(record.event_lines.last())
        .unwrap_or(&record.line)
}
