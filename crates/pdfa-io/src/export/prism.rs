//! A discrete-time Markov chain in the PRISM language, which Storm also reads.
//!
//! A chain has no labels on its steps, so a variable holds the symbol last emitted.

use std::io::{self, Write};

use pdfa_core::Pdfa;

use super::escape;

const PREAMBLE: &str = r#"// A probabilistic deterministic finite automaton.
// `symbol` is the symbol last emitted, or 0 at the start and after the stop.
// In a label, _ and two hexadecimal digits stand for a byte of the symbol's UTF-8 name.
// The expected length is R{"length"}=? [ F "stop" ].
dtmc
"#;

pub(crate) fn is_ours(start: &[u8]) -> bool {
    start.starts_with(PREAMBLE.as_bytes())
}

pub(crate) fn write(automaton: &Pdfa, out: &mut dyn Write) -> io::Result<()> {
    let (stopped, symbols) = (automaton.state_count(), automaton.alphabet().len());
    writeln!(out, "{PREAMBLE}\nmodule automaton")?;
    writeln!(out, "  s : [0..{stopped}] init {};", automaton.start())?;
    writeln!(out, "  symbol : [0..{}] init 0;\n", symbols.max(1))?;
    for state in automaton.states() {
        let steps = automaton.transitions(state).into_iter();
        let steps =
            steps.map(|edge| (edge.probability, edge.target.index(), edge.symbol.index() + 1));
        let stop = Some((automaton.stop(state), stopped, 0)).filter(|stop| stop.0 > 0.0);
        write!(out, "  [] s={state}")?;
        for (index, (probability, target, symbol)) in steps.chain(stop).enumerate() {
            let joint = if index == 0 { "->" } else { "+" };
            write!(out, " {joint} {probability:?}:(s'={target})&(symbol'={symbol})")?;
        }
        writeln!(out, ";")?;
    }
    writeln!(out, "  [] s={stopped} -> true;\nendmodule\n")?;
    writeln!(out, "label \"stop\" = s={stopped};")?;
    for (name, number) in automaton.alphabet().names().zip(1..) {
        let name = escape(name, '_', |character| character.is_ascii_alphanumeric());
        writeln!(out, "label \"emit_{name}\" = symbol={number};")?;
    }
    writeln!(out, "\nrewards \"length\"\n  symbol>0 : 1;\nendrewards")
}
