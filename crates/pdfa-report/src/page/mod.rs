//! The self-contained HTML page. Its script reads the JSON that `types.js` describes.

mod differences;
mod excerpt;
mod fit;
mod lengths;
mod view;

use std::path::Path;

use pdfa_core::{Pdfa, SymbolId};
use serde_json::{Value, json};

pub use differences::differences_page;
pub use fit::Fit;

use crate::document::PAGE_MARK;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");

/// Modules in the order in which they run. They are joined into one, so top-level names are unique.
const SCRIPTS: [&str; 8] = [
    include_str!("dom.js"),
    include_str!("model.js"),
    include_str!("viewport.js"),
    include_str!("chart.js"),
    include_str!("lengths.js"),
    include_str!("panels.js"),
    include_str!("inspect.js"),
    include_str!("main.js"),
];

/// The most symbols of one sequence on the page.
const LONGEST_SEQUENCE: usize = 2000;

/// The page about one model, and with `fit` about some data too.
///
/// `path` gives the page its title, and is not opened.
pub fn model_page(path: &Path, pdfa: &Pdfa, fit: Option<&Fit>) -> String {
    let analysis = pdfa_linalg::Analysis::new(pdfa);
    let (view, lengths) =
        rayon::join(|| view::view(path, &analysis, None), || lengths::lengths(&analysis, fit));
    assemble(&json!({"views": [view], "lengths": lengths, "fit": fit.map(Fit::to_json)}))
}

fn assemble(data: &Value) -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // Users' text goes in last, and with no `<` it cannot end its element.
    (TEMPLATE.replace("/* mark */", PAGE_MARK).replace("/* style */", STYLE))
        .replace("/* script */", &script)
        .replace("/* data */", &data.to_string().replace('<', "\\u003c"))
}

/// A page gets passed around, so it does not tell where its files were.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The `Tail` type of the script: the last `most` symbols, and how many came before.
fn tail(symbols: &[SymbolId], most: usize, spell: impl Fn(SymbolId) -> Value) -> Value {
    let skipped = symbols.len().saturating_sub(most);
    json!({"skipped": skipped, "symbols": Value::from_iter(symbols[skipped..].iter().copied().map(spell))})
}
