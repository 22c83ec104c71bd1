//! OpenFst's text format: an acceptor in the log semiring, and its symbol table.

use std::io::{self, Write};

use pdfa_core::Pdfa;

use super::escape;

/// The name of label 0, which OpenFst keeps for the empty string.
const EPSILON: &str = "<eps>";

pub(crate) const TABLE_EXTENSION: &str = "syms";

/// Whether the line is an edge or a stop, with its weight.
pub(crate) fn recognises(first_line: &str) -> bool {
    let is_state = |field: &str| field.parse::<u32>().is_ok();
    let is_weight = |field: &str| field.parse::<f64>().is_ok() && !is_state(field);
    match first_line.splitn(5, '\t').collect::<Vec<_>>()[..] {
        [state, weight] => is_state(state) && is_weight(weight),
        [from, to, _, weight] => is_state(from) && is_state(to) && is_weight(weight),
        _ => false,
    }
}

pub(crate) fn recognises_symbols(first_line: &str) -> bool {
    first_line.strip_prefix(EPSILON) == Some("\t0")
}

pub(crate) fn write(automaton: &Pdfa, out: &mut dyn Write) -> io::Result<()> {
    let labels = labels(automaton);
    // Adding zero turns -0 into 0.
    let weight = |probability: f64| -probability.ln() + 0.0;
    // The state on the first line is the start.
    let start = automaton.start();
    for state in [start].into_iter().chain(automaton.states().filter(|&state| state != start)) {
        for edge in automaton.transitions(state) {
            let label = &labels[edge.symbol.index()];
            writeln!(out, "{state}\t{}\t{label}\t{:?}", edge.target, weight(edge.probability))?;
        }
        if automaton.stop(state) > 0.0 {
            writeln!(out, "{state}\t{:?}", weight(automaton.stop(state)))?;
        }
    }
    Ok(())
}

pub(crate) fn write_symbols(automaton: &Pdfa, out: &mut dyn Write) -> io::Result<()> {
    let labels = [EPSILON.to_owned()].into_iter().chain(labels(automaton));
    labels.enumerate().try_for_each(|(number, label)| writeln!(out, "{label}\t{number}"))
}

/// Each name, percent-encoded where OpenFst would split it or take it for the empty string.
fn labels(automaton: &Pdfa) -> Vec<String> {
    let label = |name| match name {
        "" => "%".to_owned(),
        EPSILON => escape(name, '%', |character| character != '<'),
        _ => escape(name, '%', |character| !character.is_whitespace() && !character.is_control()),
    };
    automaton.alphabet().names().map(label).collect()
}
