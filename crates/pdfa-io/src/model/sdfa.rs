//! Ebi's stochastic deterministic finite automata.
//!
//! A state stops with whatever its edges leave over. Ebi subtracts exactly and refuses a negative
//! remainder, so the sums here are made in decimal fixed point and not in floating point. It
//! also rounds a decimal to a nearby ratio, so probabilities are written over a power of ten.

use std::borrow::Cow;
use std::io::{self, Write};

use foldhash::HashSet;
use pdfa_core::{Alphabet, Edge, Pdfa, Row};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::decimal::{self, Decimal, ONE};
use super::{json, rows};
use crate::error::{Result, quote};
use crate::{Error, Model};

/// Ebi looks its keys up by name, and so passes over this one.
const MARK: &str = r#""generator": "pdfa","#;

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(rename = "initialState", borrow)]
    start: Option<&'a RawValue>,
    transitions: Vec<Transition<'a>>,
}

#[derive(Deserialize)]
struct Transition<'a> {
    #[serde(borrow)]
    from: &'a RawValue,
    to: &'a RawValue,
    #[serde(borrow)]
    label: Cow<'a, str>,
    prob: &'a RawValue,
}

/// Whether JSON that begins with `start` has one of Ebi's keys first.
pub(super) fn recognises(start: &[u8]) -> bool {
    let key = start.strip_prefix(b"{").unwrap_or_default().trim_ascii_start();
    key.starts_with(b"\"initialState\"") || key.starts_with(b"\"transitions\"")
}

pub(super) fn is_ours(start: &[u8]) -> bool {
    recognises(start) && start.split(|&byte| byte == b'\n').nth(2) == Some(MARK.as_bytes())
}

pub(super) fn read(text: &str) -> Result<Model> {
    let document: Document =
        serde_json::from_str(text).map_err(|error| json::unparsed(text, &error))?;
    let wrong = |value: &RawValue, problem: &str| {
        Error::invalid(format!("{} {problem}", quote(bare(value)))).at(json::line_of(text, value))
    };
    let state = |value: &RawValue| {
        bare(value).parse::<u64>().map_err(|_| wrong(value, "is no state; number them from 0"))
    };
    let start = document.start.ok_or_else(|| {
        Error::invalid("there is no \"initialState\", so no sequence is possible; add one")
    })?;
    // Numbers are kept where they have no gaps, and never size an allocation.
    let ends = document.transitions.iter().flat_map(|transition| [transition.from, transition.to]);
    let ends = ends.chain([start]).map(state).collect::<Result<Vec<u64>>>()?;
    // Collecting would make room for every end, where few are distinct.
    let mut distinct = HashSet::default();
    for &number in &ends {
        distinct.insert(number);
    }
    let mut numbers = Vec::from_iter(distinct);
    numbers.sort_unstable();
    let position = |state: u64| match numbers.get(state as usize) {
        Some(&number) if number == state => state as usize,
        _ => numbers.partition_point(|&number| number < state),
    };

    let mut alphabet = Alphabet::new();
    let mut rows = vec![Row::default(); numbers.len()];
    let mut sums = vec![(0u128, start); numbers.len()];
    for (Transition { from, label, prob, .. }, ends) in
        document.transitions.iter().zip(ends.chunks(2))
    {
        let (probability, units) = decimal::parse(bare(prob)).ok_or_else(|| {
            wrong(prob, "is no probability; write a decimal or a fraction up to 1")
        })?;
        let (source, symbol) = (position(ends[0]), alphabet.intern(label).index());
        rows[source].edges.push(rows::edge(symbol as u32, position(ends[1]) as u32, probability));
        sums[source] = (sums[source].0.saturating_add(units), from);
    }
    for (row, sum) in rows.iter_mut().zip(&sums) {
        // Each term was rounded down by less than a unit.
        let left = Some(ONE.saturating_sub(sum.0)).filter(|&left| left > row.edges.len() as u128);
        row.stop = Decimal::of_units(left.unwrap_or(0)).to_f64();
    }
    let automaton =
        rows::automaton(alphabet, position(ends[ends.len() - 1]) as u32, rows.len(), rows);
    automaton.map(Model::new).map_err(|error| {
        let value = error.row().map_or(start, |row| sums[row.index()].1);
        Error::invalid(error).at(json::line_of(text, value))
    })
}

pub(super) fn write(automaton: &Pdfa, out: &mut impl Write) -> io::Result<()> {
    let label = |name| format!(r#","label":{},"prob":""#, serde_json::Value::from(name));
    let labels: Vec<String> = automaton.alphabet().names().map(label).collect();
    write!(out, "{{\n\"initialState\": {},\n{MARK}\n\"transitions\": [", automaton.start())?;
    let (mut before, mut number) = ("\n", itoa::Buffer::new());
    for state in automaton.states() {
        let (edges, stop) = (automaton.transitions(state), automaton.stop(state));
        let opening = format!(r#"{{"from":{state},"to":"#);
        for (edge, probability) in edges.iter().zip(exact_probabilities(&edges, stop)) {
            let (target, label) =
                (number.format(edge.target.index()), &labels[edge.symbol.index()]);
            [before, &opening, target, label]
                .iter()
                .try_for_each(|part| out.write_all(part.as_bytes()))?;
            probability.write(out)?;
            out.write_all(b"\"}")?;
            before = ",\n";
        }
    }
    writeln!(out, "\n]}}")
}

/// The largest probability of a row absorbs the rounding, so that a small stop is kept.
fn exact_probabilities(edges: &[Edge], stop: f64) -> Vec<Decimal> {
    let mut decimals: Vec<Decimal> =
        edges.iter().map(|edge| Decimal::of(edge.probability)).collect();
    let largest =
        (0..edges.len()).max_by(|&a, &b| edges[a].probability.total_cmp(&edges[b].probability));
    if let Some(largest) = largest.filter(|&index| edges[index].probability > stop) {
        decimals[largest] = Decimal::of(stop);
        let others = decimals.iter().map(|decimal| decimal.units_above()).sum();
        decimals[largest] = Decimal::of_units(ONE.saturating_sub(others));
    }
    decimals
}

/// A number, whether or not it is written as a string.
fn bare(value: &RawValue) -> &str {
    value.get().trim_matches('"').trim()
}
