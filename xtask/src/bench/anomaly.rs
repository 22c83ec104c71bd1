//! Alarms on system logs, learned from normal sequences with default settings.

use std::path::Path;

use anyhow::Result;

use super::report::{MISSING, header, row, say};
use super::{Bench, Goal};

struct Log {
    name: &'static str,
    /// The files for training, of normal tests and of abnormal tests.
    files: [&'static str; 3],
    /// How many normal sequences there are in all, if the file is a sample of them.
    normal_population: Option<f64>,
}

const LOGS: [Log; 2] = [
    Log {
        name: "hdfs",
        files: ["hdfs.train.txt", "hdfs.normal.txt", "hdfs.abnormal.txt"],
        normal_population: Some(553_366.0),
    },
    Log {
        name: "hadoop",
        files: ["hadoop_train", "hadoop_test_normal", "hadoop_test_abnormal"],
        normal_population: None,
    },
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = bench.data("anomaly")?;
    say("## Anomalies")?;
    header(&["log", "caught", "false alarms", "F1", "rescaled F1", "states", "learning time"])?;
    for log in LOGS.iter().filter(|log| bench.wants(log.name)) {
        let [train, normal, abnormal] = log.files.map(|file| folder.join(file));
        let (model, cost) = bench.learn(&train, Goal::Detect)?;
        let (caught, abnormal) = count_alarms(bench, &abnormal)?;
        let (false_alarms, normal) = count_alarms(bench, &normal)?;
        let f1 = |wrong: f64| format!("{:.4}", 2.0 * caught / (caught + abnormal + wrong));
        row(&[
            log.name.to_owned(),
            format!("{caught} of {abnormal}"),
            format!("{false_alarms} of {normal}"),
            f1(false_alarms),
            log.normal_population.map_or(MISSING.to_owned(), |all| f1(all * false_alarms / normal)),
            model.state_count().to_string(),
            cost.time(),
        ])?;
    }
    say("Rescaled F1 applies the sample's false-alarm rate to all 553,366 normal HDFS blocks. It \
         estimates the F1 on the full set, for which FlexFringe's published figure is 0.88, \
         DeepLog's 0.96 and that of event-count clustering 0.988.")
}

/// The alarms that the learned model raises on `data`, and the number of sequences.
fn count_alarms(bench: &Bench, data: &Path) -> Result<(f64, f64)> {
    #[derive(serde::Deserialize)]
    struct Verdict {
        anomaly: bool,
    }
    let (_, table) = bench.pdfa("detect").arg(Bench::LEARNED).arg(data).capture()?;
    let verdicts: Vec<Verdict> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().collect::<Result<_, _>>()?;
    let alarms = verdicts.iter().filter(|verdict| verdict.anomaly).count();
    Ok((alarms as f64, verdicts.len() as f64))
}
