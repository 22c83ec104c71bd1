//! Detection on raw logs, on live events, and with no clean data.

mod follow;
mod logs;
mod times;
mod unlabelled;

use serde_json::Value;

use crate::common::Folder;

const NORMAL: &str = include_str!("../../../../../fixtures/service.log");
const TODAY: &str = include_str!("../../../../../fixtures/service-today.log");

/// A folder with `normal.log`, its detector `m.json`, and `today.log`.
fn service() -> Folder {
    let folder = Folder::new();
    folder.write("normal.log", NORMAL);
    folder.write("today.log", TODAY);
    folder.text(r"learn normal.log --case-pattern sid=(\w+) --goal detect -o m.json");
    folder
}

fn rows(printed: &str) -> Vec<Value> {
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn alarms(printed: &str) -> Vec<Value> {
    rows(printed).into_iter().filter(|row| row["anomaly"] == true).collect()
}
