//! Ebi's stochastic deterministic finite automata.
//!
//! A state stops with whatever its edges leave over. Ebi subtracts exactly and refuses a negative
//! remainder, so the sums here are made in decimal fixed point and not in floating point. It
//! also rounds a decimal to a nearby ratio, so probabilities are written over a power of ten.

use std::borrow::Cow;
use std::io::{self, Write};

use pdfa_core::{Alphabet, Pdfa, Row};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{json, rows};
use crate::error::{Result, quote};
use crate::{Error, Model};

const DIGITS: usize = 36;
const ONE: u128 = 10u128.pow(DIGITS as u32);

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

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let text = json::text(bytes)?;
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
    let mut numbers = ends.chain([start]).map(state).collect::<Result<Vec<u64>>>()?;
    numbers.sort_unstable();
    numbers.dedup();
    let position =
        |value| state(value).map(|state| numbers.partition_point(|&number| number < state));

    let mut alphabet = Alphabet::new();
    let mut rows = vec![Row::default(); numbers.len()];
    let mut sums = vec![(0u128, start); numbers.len()];
    for Transition { from, to, label, prob } in &document.transitions {
        let (probability, units) = probability(bare(prob)).ok_or_else(|| {
            wrong(prob, "is no probability; write a decimal or a fraction up to 1")
        })?;
        let (source, symbol) = (position(from)?, alphabet.intern(label).index());
        rows[source].edges.push(rows::edge(symbol as u32, position(to)? as u32, probability));
        sums[source] = (sums[source].0.saturating_add(units), from);
    }
    for (row, sum) in rows.iter_mut().zip(&sums) {
        // Each term was rounded down by less than a unit.
        let left = Some(ONE.saturating_sub(sum.0)).filter(|&left| left > row.edges.len() as u128);
        row.stop = decimal(left.unwrap_or(0)).parse().unwrap_or_default();
    }
    let automaton = rows::automaton(alphabet, position(start)? as u32, rows.len(), rows);
    automaton.map(Model::new).map_err(|error| {
        let value = error.row().map_or(start, |row| sums[row.index()].1);
        Error::invalid(error).at(json::line_of(text, value))
    })
}

pub(super) fn write(automaton: &Pdfa, out: &mut dyn Write) -> io::Result<()> {
    let labels: Vec<_> = automaton
        .alphabet()
        .names()
        .map(serde_json::Value::from)
        .map(|name| name.to_string())
        .collect();
    write!(out, "{{\n\"initialState\": {},\n\"transitions\": [", automaton.start())?;
    let mut before = "\n";
    for state in automaton.states() {
        let edges = automaton.transitions(state);
        let mut texts: Vec<String> =
            edges.iter().map(|edge| edge.probability.to_string()).collect();
        // The largest probability of the row absorbs the rounding, so that a small stop is kept.
        let largest =
            (0..edges.len()).max_by(|&a, &b| edges[a].probability.total_cmp(&edges[b].probability));
        if let Some(largest) =
            largest.filter(|&index| edges[index].probability > automaton.stop(state))
        {
            texts[largest] = automaton.stop(state).to_string();
            let rounded_up =
                |text: &String| units(text).unwrap_or(ONE) + u128::from(text.len() > DIGITS + 2);
            texts[largest] = decimal(ONE.saturating_sub(texts.iter().map(rounded_up).sum()));
        }
        for (edge, probability) in edges.iter().zip(&texts) {
            let (to, label) = (edge.target, &labels[edge.symbol.index()]);
            let probability = over_power_of_ten(probability);
            write!(
                out,
                r#"{before}{{"from":{state},"to":{to},"label":{label},"prob":"{probability}"}}"#
            )?;
            before = ",\n";
        }
    }
    writeln!(out, "\n]}}")
}

/// A number, whether or not it is written as a string.
fn bare(value: &RawValue) -> &str {
    value.get().trim_matches('"').trim()
}

/// A decimal or a fraction, as a float and as units of `1 / ONE` rounded down.
fn probability(text: &str) -> Option<(f64, u128)> {
    let (value, exact) = match text.split_once('/') {
        Some((above, below)) if !below.contains('/') => {
            let (above, below) = (above.trim(), below.trim());
            let places =
                below.strip_prefix('1').filter(|zeros| zeros.bytes().all(|byte| byte == b'0'));
            match places.map(str::len) {
                Some(places) if (1..=places).contains(&above.len()) => {
                    return probability(&format!("0.{}{above}", "0".repeat(places - above.len())));
                }
                _ => (
                    leading(above, below.len())? / leading(below, below.len())?,
                    quotient(above, below),
                ),
            }
        }
        _ => (text.parse().ok()?, units(text)),
    };
    let is_valid = (0.0..=1.0 + Pdfa::SUM_TOLERANCE).contains(&value);
    is_valid.then(|| (value, exact.or_else(|| units(&value.to_string())).unwrap_or(0)))
}

/// Ebi's exact fractions outgrow a float, so both parts are scaled by the `length` of the divisor.
fn leading(digits: &str, length: usize) -> Option<f64> {
    format!("{digits}e-{}", length.saturating_sub(300)).parse().ok()
}

fn quotient(above: &str, below: &str) -> Option<u128> {
    let (above, below): (u128, u128) = (above.parse().ok()?, below.parse().ok()?);
    let mut digits = (0..DIGITS).map(|_| ());
    let first = (above.checked_div(below)?, above % below);
    let next = |(units, rest): (u128, u128), ()| {
        let rest = rest.checked_mul(10)?;
        Some((units.checked_mul(10)?.checked_add(rest / below)?, rest % below))
    };
    Some(digits.try_fold(first, next)?.0)
}

fn units(decimal: &str) -> Option<u128> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, "0"));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = &fraction[..fraction.len().min(DIGITS)];
    let scale = 10u128.pow((DIGITS - fraction.len()) as u32);
    Some(u128::from(whole.parse::<u8>().ok()?) * ONE + fraction.parse::<u128>().ok()? * scale)
}

fn over_power_of_ten(decimal: &str) -> String {
    match decimal.strip_prefix("0.") {
        Some(digits) => format!("{}/1{}", digits.trim_start_matches('0'), "0".repeat(digits.len())),
        None => decimal.to_owned(),
    }
}

fn decimal(units: u128) -> String {
    let text = format!("{}.{:0DIGITS$}", units / ONE, units % ONE);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
