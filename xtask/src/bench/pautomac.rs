//! The problems of the PAutomaC competition (Verwer, Eyraud and de la Higuera, 2012).

use anyhow::{Result, ensure};
use pdfa_core::Scorer;

use super::Bench;
use super::data::{Sequences, read_baselines, read_numbers};
use super::race::Race;
use super::report::{Figures, header, row, say};

#[derive(serde::Deserialize)]
struct Problem {
    problem: String,
    kind: String,
    flexfringe_best_excess: f64,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (folder, goal) = (bench.data("pautomac")?, bench.args.goal);
    let problems: Vec<Problem> = read_baselines(&folder)?;
    say(format_args!("## PAutomaC, `--goal {}`", goal.name()))?;
    say("Excess is the test perplexity over the true model's, less one. FlexFringe's is not \
         measured here: it is the best known for each problem, from `baselines.tsv`.")?;
    let mut race = Race::new(bench)?;
    let columns = ["problem", "kind", "excess %", "FlexFringe's recorded %", "states"];
    header(&[columns.map(String::from).to_vec(), race.columns()].concat())?;

    let mut groups = ["deterministic", "other", "all"]
        .map(|name| (name, Figures::default(), Figures::default()));
    for Problem { problem, kind, flexfringe_best_excess: recorded } in problems {
        if !bench.wants(&problem) {
            continue;
        }
        let file = |suffix: &str| folder.join(format!("{problem}.pautomac{suffix}"));
        let (model, cost) = bench.learn(&file(".train"), goal)?;
        let scorer = Scorer::new(&model);
        let log_probs: Vec<f64> = (Sequences::read(&file(".test"))?.in_terms_of(model.alphabet()))
            .map(|symbols| symbols.map_or(f64::NEG_INFINITY, |symbols| scorer.log_prob(&symbols)))
            .collect();
        let solution = read_numbers(&file("_solution.txt"))?.concat();
        ensure!(solution.len() == log_probs.len() + 1, "solution {problem} does not fit its test");
        let excess = excess_percent(&solution[1..], &log_probs);

        for group in [usize::from(kind != "DPFA"), 2] {
            groups[group].1.push(&problem, excess);
            groups[group].2.push(&problem, recorded);
        }
        let costs = race.against(&problem, &file(".train"), cost)?;
        let states = model.state_count().to_string();
        let cells = vec![problem, kind, format!("{excess:.3}"), format!("{recorded:.3}"), states];
        row(&[cells, costs].concat())?;
    }
    for (name, own, recorded) in groups {
        own.summarize_errors(&format!("Excess %, {name} problems"))?;
        recorded.summarize_errors("FlexFringe's recorded on the same")?;
    }
    race.summarize()
}

/// Both sides are normalised over the test strings. The ratio of perplexities is then e to the KL.
fn excess_percent(truth: &[f64], log_probs: &[f64]) -> f64 {
    let truth_total: f64 = truth.iter().sum();
    let log_total = log_probs.iter().map(|log_prob| log_prob.exp()).sum::<f64>().ln();
    let kl: f64 = (truth.iter().zip(log_probs))
        .filter(|&(&weight, _)| weight > 0.0)
        .map(|(weight, log_prob)| (weight / truth_total, log_prob - log_total))
        .map(|(share, log_prob)| share * (share.ln() - log_prob))
        .sum();
    100.0 * kl.exp_m1()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excess_is_the_ratio_of_normalised_perplexities() {
        assert!(excess_percent(&[1.0, 3.0], &[0.01, 0.03].map(f64::ln)).abs() < 1e-12);
        // The perplexities are 2 and 1 / sqrt(0.2 * 0.8) = 2.5.
        assert!((excess_percent(&[1.0, 1.0], &[0.1, 0.4].map(f64::ln)) - 25.0).abs() < 1e-12);
    }
}
