//! Graphviz's DOT language.

use std::fmt::{self, Write};

use pdfa_core::Pdfa;

use crate::document::DOT_MARK;
use crate::outline::Outline;

/// Graphviz cannot read a quoted string of 16 KiB or more, but joins several with `+`.
const LONGEST_STRING: usize = 4000;

pub(crate) fn write(automaton: &Pdfa, outline: &Outline, out: &mut impl Write) -> fmt::Result {
    writeln!(
        out,
        "digraph pdfa {{\n  {DOT_MARK}\n  rankdir=LR;\n  label={};",
        label(&[&outline.to_string()])
    )?;
    writeln!(
        out,
        "  node [shape=circle];\n  start [shape=point];\n  start -> {};",
        automaton.start()
    )?;
    for &state in &outline.states {
        let stop = automaton.stop(state);
        if stop > 0.0 {
            let shape = if outline.ends.contains(&state) { "doublecircle" } else { "circle" };
            let text = label(&[&state.to_string(), &format!("stop {}", rounded(stop))]);
            writeln!(out, "  {state} [shape={shape}, label={text}];")?;
        }
    }
    let busiest = outline.edges.iter().map(|edge| edge.2).fold(f64::MIN_POSITIVE, f64::max);
    for (state, edge, uses) in &outline.edges {
        let text = label(&[automaton.alphabet().name(edge.symbol), &rounded(edge.probability)]);
        let width = 0.5 + 2.5 * (uses / busiest).sqrt();
        writeln!(out, "  {state} -> {} [label={text}, penwidth={width:.2}];", edge.target)?;
    }
    writeln!(out, "}}")
}

fn rounded(probability: f64) -> String {
    if probability >= 0.001 { format!("{probability:.3}") } else { format!("{probability:.1e}") }
}

/// A quoted string that Graphviz shows as these lines, obeying nothing in them.
fn label(lines: &[&str]) -> String {
    let mut quoted = String::from('"');
    let mut string_start = 0;
    for (index, line) in lines.iter().enumerate() {
        quoted.push_str(if index > 0 { "\\n" } else { "" });
        for character in line.chars() {
            if quoted.len() - string_start > LONGEST_STRING {
                quoted.push_str("\" + \"");
                string_start = quoted.len();
            }
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                '&' => quoted.push_str("&amp;"),
                // These would break the line, or the SVG that Graphviz makes.
                _ if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') => {
                    quoted.push('\\');
                    quoted.extend(character.escape_default());
                }
                _ => quoted.push(character),
            }
        }
    }
    quoted + "\""
}
