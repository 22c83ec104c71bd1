//! Which attributes of a log are kept, and for what.

use std::ops::Range;

use crate::data::bytes::simplify;
use crate::data::filter::Filters;
use crate::options::{NONE, Splitting};

pub(super) const NAME: &str = "concept:name";
const TIMESTAMP: &str = "time:timestamp";
const LIFECYCLE: &str = "lifecycle:transition";

/// What tables call the standard attributes, so that a model learned from one reads the other.
const ALIASES: [(&str, &str); 7] = [
    ("activity", NAME),
    ("case", "case:concept:name"),
    ("caseid", "case:concept:name"),
    ("resource", "org:resource"),
    ("lifecycle", LIFECYCLE),
    ("timestamp", TIMESTAMP),
    ("completetimestamp", TIMESTAMP),
];

/// The most attributes that a classifier may list.
const LONGEST_CLASSIFIER: usize = 1000;

/// What a log declares before its first trace.
#[derive(Default)]
pub(super) struct Declarations {
    /// The attributes that every event has, and their defaults.
    pub(super) globals: Vec<(String, String)>,
    /// The name and keys of each.
    pub(super) classifiers: Vec<(String, String)>,
}

/// The attributes that are kept. The other fields are positions in `all`.
#[derive(Default)]
pub(super) struct Keys {
    pub(super) all: Vec<Key>,
    pub(super) symbol: Range<usize>,
    /// The text that named the symbol's several keys, which may instead be one key.
    pub(super) whole_symbol: Option<usize>,
    /// They order the events.
    pub(super) time: Range<usize>,
    pub(super) case: Range<usize>,
    pub(super) filters: Filters,
    /// It gives the times where nothing orders the events.
    pub(super) timestamp: Option<usize>,
    /// It is watched where the symbols do not tell lifecycles apart.
    pub(super) lifecycle: Option<usize>,
    /// Whether the cases are other than the traces.
    pub(super) regroups: bool,
}

pub(super) struct Key {
    pub(super) name: String,
    /// Another name that it may have in an event.
    pub(super) alias: String,
    /// Its name if it belongs to the trace.
    pub(super) in_trace: String,
    /// What an event without it has.
    pub(super) default: String,
}

impl Keys {
    /// `settled` is what the user has `given`, with what a model remembers.
    pub(super) fn new(given: &Splitting, settled: &Splitting, log: &Declarations) -> Self {
        // A model's columns for cases and times are likely a table's, and XES has its own.
        let either = |given: &[String], old: &[String]| -> Vec<String> {
            let is_for_xes = old.iter().all(|name| name.contains(':'));
            let names = if given.is_empty() && is_for_xes { old } else { given };
            names.iter().filter(|name| *name != NONE).flat_map(|list| log.keys_in(list)).collect()
        };
        let (own, old) = (&given.columns, &settled.columns);
        let (time, mut case) = (either(&own.time, &old.time), either(&own.case, &old.case));
        let is_trace_name =
            matches!(&case[..], [name] if Key::new(name).in_trace == NAME && name != NAME);
        case.retain(|_| !is_trace_name);
        let mut keys = Self { regroups: own.case == [NONE] || !case.is_empty(), ..Self::default() };

        let mut symbol: Vec<String> =
            old.symbol.iter().flat_map(|list| log.keys_in(list)).collect();
        symbol.extend(symbol.is_empty().then(|| NAME.to_owned()));
        keys.symbol = keys.add(&symbol);
        if let ([list], 2..) = (&old.symbol[..], symbol.len()) {
            keys.whole_symbol = Some(keys.add(&[log.classifier(list).unwrap_or(list)]).start);
        }
        for filter in &settled.filters {
            let position = keys.add(&[&filter.column]).start;
            let is_same = |own: &&(usize, _)| keys.all[own.0].alias == keys.all[position].alias;
            let position = keys.filters.0.iter().find(is_same).map_or(position, |own| own.0);
            keys.filters.0.push((position, filter.clone()));
        }
        // A default time or case would put events in a false order, or merge cases.
        for key in &mut keys.all {
            let global =
                log.globals.iter().find(|global| global.0 == key.name || global.0 == key.alias);
            key.default = global.map(|global| global.1.clone()).unwrap_or_default();
        }
        if keys.all.iter().all(|key| key.alias != LIFECYCLE) {
            keys.lifecycle = Some(keys.add(&[LIFECYCLE]).start);
        }
        (keys.time, keys.case) = (keys.add(&time), keys.add(&case));
        if time.is_empty() && !old.time.iter().any(|name| name == NONE) {
            keys.timestamp = Some(keys.add(&[TIMESTAMP]).start);
        }
        keys
    }

    fn add(&mut self, names: &[impl AsRef<str>]) -> Range<usize> {
        self.all.extend(names.iter().map(|name| Key::new(name.as_ref())));
        self.all.len() - names.len()..self.all.len()
    }
}

impl Declarations {
    fn classifier(&self, name: &str) -> Option<&str> {
        let found = self.classifiers.iter().find(|own| own.0 == name && name != NAME);
        found.map(|own| own.1.trim()).filter(|keys| !keys.is_empty())
    }

    fn is_global(&self, key: &str) -> bool {
        self.globals.iter().any(|global| global.0 == key)
    }

    /// The keys that a classifier's name, a key, or a list of keys between commas stands for.
    fn keys_in(&self, list: &str) -> Vec<String> {
        let Some(keys) = self.classifier(list) else {
            return match self.is_global(list) {
                true => vec![list.to_owned()],
                false => list.split(',').map(|name| name.trim().to_owned()).collect(),
            };
        };
        // A key with a space in it stands between apostrophes, or else is a declared one.
        let mut found = Vec::new();
        for (index, part) in keys.split('\'').enumerate().take(LONGEST_CLASSIFIER) {
            let all: Vec<&str> = part.split_whitespace().take(LONGEST_CLASSIFIER).collect();
            let mut words = if index % 2 == 0 { &all[..] } else { &[][..] };
            found.extend((index % 2 == 1).then(|| part.to_owned()));
            while !words.is_empty() && found.len() < LONGEST_CLASSIFIER {
                let is_key = |length: &usize| self.is_global(&words[..*length].join(" "));
                let (key, rest) =
                    words.split_at((2..=words.len().min(16)).rfind(is_key).unwrap_or(1));
                found.push(key.join(" "));
                words = rest;
            }
        }
        found
    }
}

impl Key {
    fn new(name: &str) -> Self {
        let simple = simplify(name);
        let alias = ALIASES.iter().find(|alias| alias.0 == simple).map_or(name, |alias| alias.1);
        let in_trace = alias.strip_prefix("case:").unwrap_or(name).to_owned();
        Self { name: name.to_owned(), alias: alias.to_owned(), in_trace, default: String::new() }
    }
}
