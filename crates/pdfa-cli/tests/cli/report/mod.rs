//! `report` and `diff -o`: the data in their pages, and the pages in a browser.

mod browser;
mod contents;
mod interaction;

use std::fs;
use std::path::PathBuf;

use pdfa_core::{RandomTarget, seeded_rng};
use pdfa_io::Model;
use serde_json::Value;

use crate::common::Folder;

/// Its names would break a page that took them for markup. State 1 backs off to state 0.
const MODEL: &str = r#"{"version": 1, "states": [
    {"stop": 0.1, "edges": [["log in", 1, 0.8], ["</script>", 2, 0.1]]},
    {"stop": 0, "edges": [["<img src=x>", 2, 0.55], ["<!--<script>", 1, 0]],
     "backoff": {"row": 0, "weight": 0.5}},
    {"stop": 0.9, "edges": [["a, b &amp;", 0, 0.1]]}]}"#;

const DATA: &str = r#"{"id": "usual", "symbols": ["log in", "<img src=x>"], "count": 7}
{"id": "<b>odd</b>", "symbols": ["log in", "</script>"]}
{"id": "new", "symbols": ["log in", "/* data */", "log in"], "count": 2}
"#;

impl Folder {
    /// Holds `a.json`, a changed `b.json` and `data.jsonl`.
    fn with_two_models() -> Self {
        let folder = Self::new();
        let changed =
            MODEL.replace("1, 0.8], [\"</script>\", 2, 0.1", "1, 0.5], [\"</script>\", 2, 0.4");
        for (name, text) in [("a.json", MODEL), ("b.json", &changed), ("data.jsonl", DATA)] {
            folder.write(name, text);
        }
        folder
    }

    fn with_random_model(states: usize) -> Self {
        let (folder, automaton) =
            (Self::with_two_models(), RandomTarget::new(states, 4).generate(&mut seeded_rng(1)));
        Model::new(automaton).save(folder.path("random.pdfa")).unwrap();
        folder
    }

    fn page(&self, arguments: &str) -> PathBuf {
        self.text(&format!("{arguments} -o page.html"));
        self.path("page.html")
    }

    /// The JSON in a page, up to where a browser would end it.
    fn data(&self, arguments: &str) -> Value {
        let page = fs::read_to_string(self.page(arguments)).unwrap();
        let rest = page.split_once(r#"type="application/json">"#).unwrap().1;
        serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
    }
}
