//! Held-out bits on event logs, system logs and words.

use anyhow::{Result, ensure};
use pdfa_core::Evaluation;
use pdfa_io::{ReadOptions, read_sample};

use super::data::read_baselines;
use super::race::Race;
use super::report::{Figures, MISSING, header, row, say};
use super::{Bench, Goal};

#[derive(serde::Deserialize)]
struct Set {
    name: String,
    kneser_ney_bits: f64,
    flexfringe_bits: Option<f64>,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = bench.data("real")?;
    let mut sets: Vec<Set> = read_baselines(&folder)?;
    sets.retain(|set| bench.wants(&set.name));
    say("## Real data")?;
    say("Held-out bits per symbol, stop included. Those of FlexFringe and of the Kneser-Ney \
         n-gram are not measured here: they are from `baselines.tsv`.")?;
    header(&[
        "data",
        "compact bits",
        "FlexFringe's recorded",
        "predict bits",
        "Kneser-Ney's recorded",
        "compact states",
        "predict states",
        "predict time",
        "predict memory",
    ])?;

    let [mut over_flexfringe, mut over_ngram, mut seconds]: [Figures; 3] = Default::default();
    let mut compact_costs = Vec::new();
    for Set { name, kneser_ney_bits, flexfringe_bits } in &sets {
        let [train, test] = ["train", "test"].map(|part| folder.join(format!("{name}.{part}.txt")));
        let (test, _) = read_sample(&[test], &ReadOptions::default())?;
        let learn = |goal| -> Result<_> {
            let (model, cost) = bench.learn(&train, goal)?;
            let evaluation = Evaluation::of(&model, &test);
            // They would be left out of the bits.
            ensure!(evaluation.impossible == 0, "some test sequences of {name} are impossible");
            Ok((evaluation.bits_per_symbol(), model.state_count(), cost))
        };
        let (compact_bits, compact_states, compact_cost) = learn(Goal::Compact)?;
        let (predict_bits, predict_states, predict_cost) = learn(Goal::Predict)?;
        row(&[
            name.clone(),
            format!("{compact_bits:.4}"),
            flexfringe_bits.map_or(MISSING.to_owned(), |bits| format!("{bits:.4}")),
            format!("{predict_bits:.4}"),
            format!("{kneser_ney_bits:.4}"),
            compact_states.to_string(),
            predict_states.to_string(),
            predict_cost.time(),
            predict_cost.memory(),
        ])?;
        if let Some(bits) = flexfringe_bits {
            over_flexfringe.push(name, 100.0 * compact_bits / bits);
        }
        over_ngram.push(name, 100.0 * predict_bits / kneser_ney_bits);
        seconds.push(name, predict_cost.seconds);
        compact_costs.push((name, train, compact_cost));
    }
    over_flexfringe.summarize_costs("Compact bits as % of FlexFringe's")?;
    over_ngram.summarize_costs("Predict bits as % of Kneser-Ney's")?;
    seconds.summarize_costs("Seconds to learn for prediction")?;

    say("The cost of default learning:")?;
    let mut race = Race::new(bench)?;
    header(&[vec!["data".to_owned()], race.columns()].concat())?;
    for (name, train, cost) in compact_costs {
        row(&[vec![name.clone()], race.against(name, &train, cost)?].concat())?;
    }
    race.summarize()
}
