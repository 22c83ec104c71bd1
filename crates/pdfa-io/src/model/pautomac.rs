//! The target models of the PAutomaC competition, where they are deterministic.
//!
//! The sections give the probabilities of starting in a state (`I`), of stopping there (`F`), of a
//! symbol given that the state does not stop (`S`), and of a target given the symbol (`T`).

use std::collections::{BTreeMap, BTreeSet};

use pdfa_core::{Alphabet, Row};

use super::rows;
use crate::error::{Result, quote};
use crate::{Error, Limit, Limits, Model, Unit};

/// The files print 12 digits, and copies of them often fewer.
const ROUNDING: f64 = 1e-5;

const SECTIONS: [(&str, usize); 4] = [("I:", 1), ("F:", 1), ("S:", 2), ("T:", 3)];

/// A section's positive probabilities and their lines, by state, symbol and target.
type Section = BTreeMap<[u32; 3], (f64, u64)>;

pub(super) fn read(text: &str, limits: Limits) -> Result<Model> {
    let [initial, stops, emissions, targets] = sections(text)?;
    let mut starts = initial.iter();
    let (&[start, ..], &(certainty, line)) =
        starts.next().ok_or_else(|| Error::invalid("section I gives no start state; add one"))?;
    let mut steps = BTreeMap::new();
    for (&[state, symbol, target], &(probability, line)) in &targets {
        if emissions.contains_key(&[state, symbol, 0])
            && let Some((other, ..)) = steps.insert([state, symbol], (target, probability, line))
        {
            let problem =
                format!("state {state} goes to both {other} and {target} on symbol {symbol}");
            return Err(nondeterministic(&problem).at(line));
        }
    }
    if let Some((&[other, ..], &(_, line))) = starts.next() {
        return Err(
            nondeterministic(&format!("it starts in both state {start} and {other}")).at(line)
        );
    }
    check_sum(certainty, "starting").map_err(|error| error.at(line))?;

    // Numbers are kept where they have no gaps, and never size an allocation.
    let numbers: BTreeSet<u32> = (stops.keys().chain(emissions.keys()).map(|key| key[0]))
        .chain(steps.values().map(|step| step.0))
        .chain([start])
        .collect();
    let numbers: Vec<u32> = numbers.into_iter().collect();
    let position = |state| numbers.partition_point(|&number| number < state) as u32;
    let mut rows = Vec::new();
    let mut lines = Vec::new();
    for &state in &numbers {
        let (stop, mut first_line) = stops.get(&[state, 0, 0]).copied().unwrap_or((0.0, line));
        let own = emissions.range([state, 0, 0]..=[state, u32::MAX, 0]);
        let total: f64 = own.clone().map(|(_, entry)| entry.0).sum();
        let mut edges = Vec::new();
        for (&[_, symbol, _], &(probability, line)) in own {
            let &(target, certainty, step_line) = steps.get(&[state, symbol]).ok_or_else(|| {
                let problem =
                    format!("state {state} has no target on symbol {symbol} in section T");
                Error::invalid(format!("{problem}; the file may be cut short")).at(line)
            })?;
            check_sum(certainty, "the targets").map_err(|error| error.at(step_line))?;
            edges.push(rows::edge(symbol, position(target), (1.0 - stop) * probability / total));
            first_line = line;
        }
        if stop < 1.0 {
            let what = format!("the symbols of state {state}");
            check_sum(total, &what).map_err(|error| error.at(first_line))?;
        }
        rows.push(Row::new(stop, edges));
        lines.push(first_line);
    }
    let symbols = emissions.keys().map(|key| u64::from(key[1]) + 1).max().unwrap_or(0);
    limits.check(Limit::Alphabet, symbols)?;
    let alphabet = Alphabet::numbered(symbols as usize);
    let automaton =
        rows::automaton(alphabet, position(start), rows.len(), rows).map_err(|error| {
            Error::invalid(&error).at(lines[error.row().map_or(0, |row| row.index())])
        })?;
    let mut model = Model::new(automaton);
    model.splitting.unit = Some(Unit::Words);
    Ok(model)
}

fn sections(text: &str) -> Result<[Section; 4]> {
    let mut sections = <[Section; 4]>::default();
    let mut current = 0;
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).zip(1..) {
        if let Some(next) = SECTIONS.iter().position(|section| line.starts_with(section.0)) {
            current = next;
        } else if !line.is_empty() {
            let (name, arity) = SECTIONS[current];
            let (key, probability) = entry(line, arity).ok_or_else(|| {
                let example = ["(0)", "(0,1)", "(0,1,2)"][arity - 1];
                let found = quote(line);
                Error::invalid(format!("expected `{example} 0.5` under {name} but found {found}"))
                    .at(number)
            })?;
            if probability > 0.0 && sections[current].insert(key, (probability, number)).is_some() {
                return Err(Error::invalid("this entry is a repeat; remove one").at(number));
            }
        }
    }
    Ok(sections)
}

fn entry(line: &str, arity: usize) -> Option<([u32; 3], f64)> {
    let (indices, probability) = line.strip_prefix('(')?.split_once(')')?;
    let mut indices = indices.split(',');
    let mut key = [0; 3];
    for index in &mut key[..arity] {
        *index = indices.next()?.trim().parse().ok()?;
    }
    let probability: f64 = probability.trim().parse().ok()?;
    (indices.next().is_none() && (0.0..=1.0).contains(&probability)).then_some((key, probability))
}

fn check_sum(sum: f64, what: &str) -> Result<()> {
    if (sum - 1.0).abs() <= ROUNDING {
        return Ok(());
    }
    Err(Error::invalid(format!("the probabilities of {what} sum to {sum}; they must sum to 1")))
}

fn nondeterministic(problem: &str) -> Error {
    Error::invalid(format!(
        "the model is nondeterministic: {problem}; learn a deterministic one from its sequences"
    ))
}
