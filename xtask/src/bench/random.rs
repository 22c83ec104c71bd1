//! The exact error on random targets, beside that of an estimator that knows their structure.

use anyhow::Result;
use pdfa_core::{RandomTarget, seeded_rng};
use pdfa_linalg::Comparison;

use super::Bench;
use super::data::Sequences;
use super::report::{Figures, header, number, row, say};

const STATES: [usize; 4] = [8, 30, 100, 300];
const SYMBOLS: [usize; 4] = [2, 5, 20, 60];
const SEQUENCES: [usize; 3] = [3_000, 20_000, 100_000];

pub(super) fn run(bench: &Bench) -> Result<()> {
    say(format_args!("## Random targets, `--goal {}`", bench.args.goal.name()))?;
    say("A case is states, symbols and sequences. The reference is (free parameters) / (2 x \
         sequences), which the KL approaches if the structure is known.")?;
    header(&["case", "states found", "KL", "KL / reference", "time", "memory"])?;
    let mut all = Figures::default();
    let mut by_size = SEQUENCES.map(|_| Figures::default());
    let shapes = STATES.into_iter().flat_map(|states| SYMBOLS.map(|symbols| (states, symbols)));
    for (seed, (states, symbols)) in (0..).zip(shapes) {
        let target = RandomTarget::new(states, symbols).generate(&mut seeded_rng(seed));
        for (sequences, ratios) in SEQUENCES.into_iter().zip(&mut by_size) {
            let case = format!("{states} {symbols} {sequences}");
            if !bench.wants(&case) {
                continue;
            }
            // This format declares the alphabet, so a symbol that is never drawn stays possible.
            let train = bench.file("random.pautomac");
            Sequences::draw(&target, sequences, seed + sequences as u64)?.write_pautomac(&train)?;
            let (model, cost) = bench.learn(&train, bench.args.goal)?;
            let kl = Comparison::new(&target, &model)?.kl()?;
            // A state has a probability for each edge and for stop, and they sum to one.
            let ratio = kl / (target.edge_count() as f64 / (2.0 * sequences as f64));
            all.push(&case, ratio);
            ratios.push(&case, ratio);
            let found = model.state_count().to_string();
            row(&[case, found, number(kl), number(ratio), cost.time(), cost.memory()])?;
        }
    }
    for (sequences, ratios) in SEQUENCES.into_iter().zip(by_size) {
        ratios.summarize_costs(&format!("KL / reference at {sequences} sequences"))?;
    }
    all.summarize_costs("KL / reference in all")
}
