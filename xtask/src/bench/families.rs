//! The exact error on sources with memory, counters and fixed lengths, each at random sizes.

use anyhow::Result;
use pdfa_core::{Alphabet, Family, Pdfa, seeded_rng};
use pdfa_linalg::Comparison;

use super::Bench;
use super::data::Sequences;
use super::report::{Figures, header, number, row, say};

const SEQUENCES: [usize; 3] = [2_000, 20_000, 200_000];

/// Other seeds than the tests use.
const SEEDS: [u64; 3] = [1001, 1002, 1003];

pub(super) fn run(bench: &Bench) -> Result<()> {
    say(format_args!("## Families, `--goal {}`", bench.args.goal.name()))?;
    say(
        "Each figure is the worst KL over the floor among three sources of random sizes. The floor \
         is (edges + stops) / (2 x sequences), and knowing the structure gives under 1 on average.",
    )?;
    let sizes = SEQUENCES.map(|sequences| format!("{sequences} sequences"));
    header(&[&["family".into(), "true states".into()], &sizes[..]].concat())?;
    let mut by_size = SEQUENCES.map(|_| Figures::default());
    for family in Family::ALL {
        let name = format!("{family:?}");
        if !bench.wants(&name) {
            continue;
        }
        let sources = SEEDS.map(|seed| numbered(&family.generate(&mut seeded_rng(seed))));
        let states = sources.each_ref().map(|source| source.state_count().to_string());
        let mut cells = vec![name.clone(), states.join(", ")];
        for (sequences, ratios) in SEQUENCES.into_iter().zip(&mut by_size) {
            let mut worst = 0.0;
            for (source, seed) in sources.iter().zip(SEEDS) {
                // This format declares the alphabet, so a symbol that is never drawn stays possible.
                let train = bench.file("family.pautomac");
                Sequences::draw(source, sequences, seed)?.write_pautomac(&train)?;
                let (model, _) = bench.learn(&train, bench.args.goal)?;
                let stops = source.states().filter(|&state| source.stop(state) > 0.0).count();
                let floor = (source.edge_count() + stops) as f64 / (2.0 * sequences as f64);
                let ratio = Comparison::new(source, &model)?.kl()? / floor;
                ratios.push(&name, ratio);
                worst = ratio.max(worst);
            }
            cells.push(number(worst));
        }
        row(&cells)?;
    }
    for (sequences, ratios) in SEQUENCES.into_iter().zip(by_size) {
        ratios.summarize_costs(&format!("KL / floor at {sequences} sequences"))?;
    }
    Ok(())
}

/// The same source with the symbols' names as PAutomaC's format has them.
fn numbered(source: &Pdfa) -> Pdfa {
    let (alphabet, rows) = (Alphabet::numbered(source.alphabet().len()), source.rows());
    Pdfa::new(alphabet, source.start(), rows.map(|row| row.to_row())).expect("only names change")
}
