//! `pdfa detect --summary`.

use std::path::PathBuf;

use pdfa_core::Alphabet;
use pdfa_detect::{Detector, Group, Groups};
use pdfa_io::Reader;
use serde_json::json;

use super::{headline, source_line};
use crate::output::{print_json, print_table, require_sequences_in_files};

/// The most causes in the summary's table.
const MOST_LISTED: usize = 20;

/// Where an alarm was raised.
struct Place {
    id: String,
    file: PathBuf,
    line: u64,
}

/// Prints the alarms by cause, and returns their number.
pub(super) fn summarise(
    detector: &mut Detector,
    reader: &mut Reader,
    is_json: bool,
) -> anyhow::Result<u64> {
    let mut groups = Groups::default();
    while let Some(record) = reader.next_record()? {
        if detector.judge(record.symbols).anomaly {
            let finding = detector.explain(record.symbols);
            let line = source_line(record, &finding);
            groups.add(finding, record.count, || Place {
                id: record.id.to_string(),
                file: record.path.to_owned(),
                line,
            });
        }
    }
    require_sequences_in_files(reader)?;
    let groups = groups.into_sorted();
    let alarms = groups.iter().map(|group| group.alarms).sum();
    if is_json {
        let findings: Vec<_> =
            groups.iter().map(|group| group_json(group, reader.alphabet())).collect();
        let (sequences, rate) = (reader.summary().sequences, detector.rate());
        print_json(
            &json!({ "sequences": sequences, "anomalies": alarms, "false_alarm": rate, "findings": findings }),
        )?;
    } else {
        print_table(&[[headline(alarms, reader, detector)]])?;
        print_groups(&groups, reader.alphabet())?;
    }
    Ok(alarms)
}

fn group_json(group: &Group<Place>, names: &Alphabet) -> serde_json::Value {
    let Group { alarms, finding, example: Place { id, file, line }, .. } = group;
    json!({
        "cause": finding.cause.describe(names).to_string(),
        "count": alarms,
        "first": {
            "id": id,
            "file": file.to_string_lossy(),
            "line": line,
            "position": finding.position,
            "found": finding.found(names).to_string(),
            "expected": finding.expected(names).to_string(),
        },
    })
}

fn print_groups(groups: &[Group<Place>], names: &Alphabet) -> std::io::Result<()> {
    let header = ["alarms", "cause", "first id", "line", "position", "found", "expected"];
    let mut table = vec![header.map(String::from).to_vec()];
    let (listed, rest) = groups.split_at(groups.len().min(MOST_LISTED));
    table.extend(listed.iter().map(|Group { alarms, finding, example, .. }| {
        vec![
            alarms.to_string(),
            finding.cause.describe(names).to_string(),
            example.id.clone(),
            example.line.to_string(),
            finding.position.to_string(),
            finding.found(names).to_string(),
            finding.expected(names).to_string(),
        ]
    }));
    if !rest.is_empty() {
        let alarms: u64 = rest.iter().map(|group| group.alarms).sum();
        table.push(vec![alarms.to_string(), format!("{} more (see --json)", rest.len())]);
    }
    if listed.is_empty() { Ok(()) } else { print_table(&table) }
}
