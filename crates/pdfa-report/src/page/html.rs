//! Joins the template, the style, the script and the data into one file.

use serde_json::{Value, json};

use crate::document::PAGE_MARK;
use crate::picture::Labels;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");

/// Modules in the order in which they run. They are joined into one, so top-level names are unique.
const SCRIPTS: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/format.js"),
    include_str!("script/chips.js"),
    include_str!("script/table.js"),
    include_str!("script/model.js"),
    include_str!("script/speller.js"),
    include_str!("script/viewport.js"),
    include_str!("script/marks.js"),
    include_str!("script/waits.js"),
    include_str!("script/chart.js"),
    include_str!("script/lengths.js"),
    include_str!("script/panels.js"),
    include_str!("script/findings.js"),
    include_str!("script/state.js"),
    include_str!("script/trace.js"),
    include_str!("script/main.js"),
];

pub(super) fn assemble(mut data: Value, labels: &Labels) -> String {
    data["labels"] = labels.iter().map(|pair| json!(pair)).collect();
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // Users' text goes in last, and with no `<` it cannot end its element.
    (TEMPLATE.replace("/* mark */", PAGE_MARK).replace("/* style */", STYLE))
        .replace("/* script */", &script)
        .replace("/* data */", &data.to_string().replace('<', "\\u003c"))
}
