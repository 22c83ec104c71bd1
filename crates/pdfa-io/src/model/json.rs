//! The `.json` model format.

use std::borrow::Cow;
use std::io::{self, Write};

use pdfa_core::{Alphabet, Row, RowView};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::metadata::{Metadata, is_default, unknown_key};
use super::{VERSION, check_version, rows};
use crate::error::{Result, line_at, quote};
use crate::{Error, Model};

/// A probabilistic deterministic finite automaton.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "pdfa model")]
struct Document<'a> {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of this format.
    #[schemars(range(min = 1, max = VERSION))]
    version: u64,
    /// The symbols. If left out, they are those of the edges in order of appearance.
    #[serde(borrow)]
    alphabet: Option<Vec<Symbol<'a>>>,
    /// The state in which every sequence begins.
    #[serde(default)]
    start: u32,
    /// A row for each state, numbered from 0.
    states: Vec<StoredRow<'a>>,
    /// Rows that are only backed off to, numbered on from the last state.
    #[serde(default)]
    shared: Vec<StoredRow<'a>>,
    #[serde(default)]
    metadata: Metadata,
}

/// The name of a symbol.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Symbol<'a>(#[serde(borrow)] Cow<'a, str>);

/// The probabilities of stopping and of each symbol, which sum to 1.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Row")]
struct StoredRow<'a> {
    /// The row's number, for readers. If given, it must match the row's position.
    id: Option<usize>,
    /// The probability of stopping.
    #[serde(default)]
    stop: f64,
    /// Each edge as its symbol, the state it enters and its probability.
    #[serde(default, borrow)]
    edges: Vec<(Symbol<'a>, u32, f64)>,
    /// The source of the symbols that have no edge here. Without one they are impossible.
    #[serde(skip_serializing_if = "Option::is_none")]
    backoff: Option<StoredBackoff>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Backoff")]
struct StoredBackoff {
    /// The state or shared row that supplies the edges, targets included.
    row: u32,
    /// The factor on their probabilities.
    weight: f64,
}

/// The JSON Schema of `.json` models.
pub fn model_schema() -> serde_json::Value {
    schemars::schema_for!(Document<'_>).to_value()
}

/// Whether a file begins as [`write`] lays it out in every version, which no formatter does.
pub(super) fn is_ours(start: &[u8]) -> bool {
    let openings = [
        "{\n",
        "  \"version\": ",
        "  \"alphabet\": [",
        "  \"start\": ",
        "  \"states\": [\n",
        "    {\"id\":0,",
    ];
    let lines = start.split_inclusive(|&byte| byte == b'\n');
    let agreeing: Vec<&[u8]> = (lines.zip(openings))
        .map_while(|(line, opening)| line.starts_with(opening.as_bytes()).then_some(line))
        .collect();
    // A large alphabet runs past what was read.
    agreeing.len() == openings.len() || agreeing.get(2).is_some_and(|names| names.len() > 1 << 13)
}

pub(super) fn read(text: &str) -> Result<Model> {
    let document: Document = serde_json::from_str(text).map_err(|error| unparsed(text, &error))?;
    check_version(document.version)?;
    let at_row = |error: Error, row| match line_of_row(text, row) {
        Some(line) => error.at(line),
        None => error,
    };
    let is_declared = document.alphabet.is_some();
    let names: Vec<_> = document.alphabet.into_iter().flatten().map(|name| name.0).collect();
    let mut alphabet = rows::alphabet(&names)?;
    let states = document.states.len();
    let rows = (document.states.into_iter().chain(document.shared).enumerate())
        .map(|(index, row)| {
            row.resolve(index, &mut alphabet, is_declared).map_err(|error| at_row(error, index))
        })
        .collect::<Result<_>>()?;
    match rows::automaton(alphabet, document.start, states, rows) {
        Ok(automaton) => document.metadata.into_model(automaton),
        Err(error) => Err(at_row(Error::invalid(&error), error.row().map_or(0, |row| row.index()))),
    }
}

pub(super) fn write(model: &Model, out: &mut impl Write) -> io::Result<()> {
    let automaton = &model.automaton;
    write!(out, "{{\n  \"version\": {VERSION},\n  \"alphabet\": ")?;
    serde_json::to_writer(&mut *out, &automaton.alphabet().names().collect::<Vec<_>>())?;
    write!(out, ",\n  \"start\": {},\n  \"states\": [", automaton.start())?;
    for (index, row) in automaton.rows().enumerate() {
        let before = match index {
            0 => "\n    ",
            _ if index == automaton.state_count() => "\n  ],\n  \"shared\": [\n    ",
            _ => ",\n    ",
        };
        out.write_all(before.as_bytes())?;
        serde_json::to_writer(&mut *out, &StoredRow::of(index, row, automaton.alphabet()))?;
    }
    out.write_all(b"\n  ]")?;
    let metadata = Metadata::of(model)?;
    if !is_default(&metadata) {
        out.write_all(b",\n  \"metadata\": ")?;
        serde_json::to_writer(&mut *out, &metadata)?;
    }
    out.write_all(b"\n}\n")
}

impl<'a> StoredRow<'a> {
    fn of(index: usize, row: RowView<'_>, alphabet: &'a Alphabet) -> Self {
        let edges = row.edges.iter().map(|edge| {
            let symbol = Symbol(alphabet.name(edge.symbol).into());
            (symbol, edge.target.index() as u32, edge.probability)
        });
        let backoff = (row.backoff).map(|backoff| StoredBackoff {
            row: backoff.row.index() as u32,
            weight: backoff.weight,
        });
        Self { id: Some(index), stop: row.stop, edges: edges.collect(), backoff }
    }

    fn resolve(self, index: usize, alphabet: &mut Alphabet, is_declared: bool) -> Result<Row> {
        if let Some(id) = self.id.filter(|&id| id != index) {
            let message = format!("row {index} has the id {id}; list the rows in order from 0");
            return Err(Error::invalid(message));
        }
        let declared = alphabet.len();
        let edges = self.edges.into_iter().map(|(Symbol(name), target, probability)| {
            let symbol = alphabet.intern(&name).index();
            if is_declared && symbol >= declared {
                let message = format!("{} is not in the alphabet; add it there", quote(&*name));
                return Err(Error::invalid(message));
            }
            Ok(rows::edge(symbol as u32, target, probability))
        });
        let backoff = self.backoff.map(|backoff| rows::backoff(backoff.row, backoff.weight));
        Ok(Row { stop: self.stop, edges: edges.collect::<Result<_>>()?, backoff })
    }
}

/// Explains a parser's failure. A newer version may look like anything, so that comes first.
pub(super) fn unparsed(text: &str, error: &serde_json::Error) -> Error {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    if let Ok(Versioned { version }) = serde_json::from_str(text)
        && let Err(error) = check_version(version)
    {
        return error;
    }
    if let Some(unknown) = unknown_key(error) {
        return unknown.at(error.line() as u64);
    }
    let message = match error.is_eof() {
        true => "the model is cut short; get a fresh copy".to_owned(),
        false => {
            format!("not a valid model: {}; correct it or get a fresh copy", json_message(error))
        }
    };
    Error::invalid(message).at(error.line() as u64)
}

/// Parses again to find where a row is, so that a good file pays nothing for positions.
fn line_of_row(text: &str, row: usize) -> Option<u64> {
    #[derive(Deserialize)]
    struct Rows<'a> {
        #[serde(borrow)]
        states: Vec<&'a RawValue>,
        #[serde(default)]
        shared: Vec<&'a RawValue>,
    }
    let rows: Rows = serde_json::from_str(text).ok()?;
    Some(line_of(text, rows.states.iter().chain(&rows.shared).nth(row)?))
}

/// The line of `text` on which `value`, a part of it, begins.
pub(super) fn line_of(text: &str, value: &RawValue) -> u64 {
    line_at(text.as_bytes(), value.get().as_ptr().addr() - text.as_ptr().addr())
}

/// A JSON parser's message without the position, which it counts from the start of its own input.
fn json_message(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    format!("{} (column {})", message.chars().take(300).collect::<String>(), error.column())
}
