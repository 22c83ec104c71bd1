//! OpenFst's text format: an acceptor in the log semiring, and its symbol table.

use std::io::{self, Write};

use pdfa_core::Pdfa;

use super::escape;
use crate::error::{Error, quote};

/// The name of label 0, which OpenFst keeps for the empty string.
const EPSILON: &str = "<eps>";

pub(crate) const TABLE_EXTENSION: &str = "syms";

/// The format has no comments, so the mark is an exponent that leaves the first weight as it is.
const MARK: &str = "e+0000";

pub(crate) fn is_ours(start: &[u8]) -> bool {
    start.split(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(MARK.as_bytes()))
}

pub(crate) fn is_symbol_table(start: &[u8]) -> bool {
    start.strip_prefix(EPSILON.as_bytes()).is_some_and(|rest| rest.starts_with(b"\t0\n"))
}

/// Fails if a symbol would make a line too long for OpenFst, which then stops reading with no error.
pub(crate) fn check_labels(automaton: &Pdfa) -> Result<(), Error> {
    /// Its lines hold 8,095 bytes, and an edge also has two states and a weight.
    const LONGEST_LABEL: usize = 8000;
    labels(automaton).iter().find(|label| label.len() > LONGEST_LABEL).map_or(Ok(()), |label| {
        Err(Error::invalid(format!(
            "the symbol {} takes {} bytes, and OpenFst reads at most {LONGEST_LABEL}; shorten it in \
             the data, or export to another format",
            quote(label),
            label.len()
        )))
    })
}

pub(crate) fn write(automaton: &Pdfa, out: &mut dyn Write) -> io::Result<()> {
    let labels = labels(automaton);
    let mut is_first = true;
    let mut end_line = |out: &mut dyn Write, probability: f64| {
        // Adding zero turns -0 into 0.
        let weight = -probability.ln() + 0.0;
        match std::mem::take(&mut is_first) {
            true => writeln!(out, "{weight}{MARK}"),
            false => writeln!(out, "{weight:?}"),
        }
    };
    // The state on the first line is the start.
    let start = automaton.start();
    for state in [start].into_iter().chain(automaton.states().filter(|&state| state != start)) {
        for edge in automaton.transitions(state) {
            write!(out, "{state}\t{}\t{}\t", edge.target, labels[edge.symbol.index()])?;
            end_line(out, edge.probability)?;
        }
        if automaton.stop(state) > 0.0 {
            write!(out, "{state}\t")?;
            end_line(out, automaton.stop(state))?;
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
