//! Models as other tools read them. A new format is a module here and a row of `ModelFormat`.

pub(crate) mod openfst;
pub(crate) mod prism;

use pdfa_core::{Pdfa, RowId};

use crate::error::Result;
use crate::{Limit, Limits};

/// About the least that an edge takes in the formats that write out every one.
const BYTES_PER_EDGE: u64 = 30;

/// Refuses at once an export that back-off would swell past [`Limit::Model`].
pub(crate) fn check_expanded_size(automaton: &Pdfa, limits: Limits) -> Result<()> {
    let edges = automaton.states().map(|state| {
        let chain = std::iter::successors(Some(RowId::from(state)), |&row| {
            Some(automaton.row(row).backoff?.row)
        });
        chain.map(|row| automaton.row(row).edges.len() as u64).max().unwrap_or(0)
    });
    limits.check(Limit::Model, edges.sum::<u64>().saturating_mul(BYTES_PER_EDGE))
}

/// `name` with each byte of the characters not `kept` written as `mark` and two hexadecimal digits.
fn escape(name: &str, mark: char, kept: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(name.len());
    for character in name.chars() {
        if character != mark && kept(character) {
            escaped.push(character);
        } else {
            let bytes = character.encode_utf8(&mut [0; 4]).as_bytes().to_vec();
            escaped.extend(bytes.iter().map(|byte| format!("{mark}{byte:02X}")));
        }
    }
    escaped
}
