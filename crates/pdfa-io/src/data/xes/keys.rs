//! Which attributes of a log are kept, and for what.

use crate::data::table::{NONE, Wanted, simplify};

pub(super) const NAME: &str = "concept:name";

/// What tables call the standard attributes, so that a model learned from one reads the other.
const ALIASES: [(&str, &str); 7] = [
    ("activity", NAME),
    ("case", "case:concept:name"),
    ("caseid", "case:concept:name"),
    ("resource", "org:resource"),
    ("lifecycle", "lifecycle:transition"),
    ("timestamp", "time:timestamp"),
    ("completetimestamp", "time:timestamp"),
];

/// The most attributes that a classifier may list.
const LONGEST_CLASSIFIER: usize = 1000;

pub(super) struct Keys {
    /// Those of the symbol, then of the time, then of the case.
    pub(super) all: Vec<Key>,
    pub(super) symbol_count: usize,
    pub(super) time_count: usize,
    /// Whether the cases are other than the traces.
    pub(super) regroups: bool,
}

pub(super) struct Key {
    pub(super) name: String,
    /// Another name that it may have in an event.
    pub(super) alias: String,
    /// Its name if it belongs to the trace.
    pub(super) in_trace: String,
}

impl Keys {
    pub(super) fn new(wanted: Wanted<'_>) -> Self {
        let Wanted { given, remembered, .. } = wanted;
        // A model's columns for cases and times are likely a table's, and XES has its own.
        let is_for_xes = |names: &[String]| names.iter().all(|name| name.contains(':'));
        let either = |given: &[String], old: &[String]| {
            let names = if given.is_empty() && is_for_xes(old) { old } else { given };
            names
                .iter()
                .filter(|name| *name != NONE)
                .flat_map(|list| keys(list))
                .collect::<Vec<_>>()
        };
        let symbol = if given.symbol.is_empty() { &remembered.symbol } else { &given.symbol };
        let mut all: Vec<Key> = symbol.iter().flat_map(|list| keys(list)).collect();
        if all.is_empty() {
            all.push(Key::new(NAME));
        }
        let (time, case) =
            (either(&given.time, &remembered.time), either(&given.case, &remembered.case));
        let is_trace_name = matches!(&case[..], [key] if key.in_trace == NAME && key.name != NAME);
        let regroups = given.case == [NONE] || !case.is_empty() && !is_trace_name;
        let (symbol_count, time_count) = (all.len(), time.len());
        all.extend(time.into_iter().chain(case.into_iter().filter(|_| regroups)));
        Self { all, symbol_count, time_count, regroups }
    }

    /// Whether the symbol was named as the classifier called `name`.
    pub(super) fn wants_classifier(&self, name: &[u8]) -> bool {
        self.symbol_count == 1 && self.all[0].name.as_bytes() == name && name != NAME.as_bytes()
    }

    /// Makes the symbol of the attributes that a classifier lists.
    pub(super) fn classify_by(&mut self, list: &str) {
        // A key with a space in it stands between apostrophes.
        let parts = list.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let listed: Vec<Key> = parts.take(LONGEST_CLASSIFIER).map(Key::new).collect();
        if !listed.is_empty() {
            self.symbol_count = listed.len();
            self.all.splice(..1, listed);
        }
    }
}

impl Key {
    fn new(name: &str) -> Self {
        let simple = simplify(name);
        let alias = ALIASES.iter().find(|alias| alias.0 == simple).map_or(name, |alias| alias.1);
        let in_trace = alias.strip_prefix("case:").unwrap_or(name).to_owned();
        Self { name: name.to_owned(), alias: alias.to_owned(), in_trace }
    }
}

fn keys(list: &str) -> impl Iterator<Item = Key> {
    list.split(',').map(|name| Key::new(name.trim()))
}
