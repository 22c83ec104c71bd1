//! Ranking the next symbol, on problems of the SPiCe competition (Balle et al., 2016).

use anyhow::{Context, Result, ensure};
use pdfa_core::{Pdfa, Predictor};
use pdfa_io::{ReadOptions, read_sample};
use pdfa_learn::baseline::Baseline;

use super::data::{Sequences, read_numbers};
use super::report::{Figures, header, row, say};
use super::{Bench, Goal};

const RANKS: usize = 5;

/// How the target files write stop.
const STOP: f64 = -1.0;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = bench.data("spice")?;
    let files = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut problems: Vec<u32> = files
        .filter_map(|file| {
            file.ok()?.file_name().to_str()?.strip_suffix(".spice.train")?.parse().ok()
        })
        .collect();
    problems.sort_unstable();
    say("## SPiCe")?;
    say("NDCG@5 on the public prefixes. The 3-gram is the smoothed one of `pdfa eval`.")?;
    header(&["problem", "compact", "predict", "3-gram", "compact time", "predict time"])?;
    let mut gains = Figures::default();
    for problem in problems.iter().map(u32::to_string).filter(|problem| bench.wants(problem)) {
        let file = |suffix: &str| folder.join(format!("{problem}.spice.{suffix}"));
        let prefixes = Sequences::read(&file("prefix.public"))?;
        let targets = read_numbers(&file("target.public"))?;
        ensure!(
            targets.len() == prefixes.iter().len(),
            "targets {problem} do not fit the prefixes"
        );

        let (compact, compact_cost) = bench.learn(&file("train"), Goal::Compact)?;
        let (predict, predict_cost) = bench.learn(&file("train"), Goal::Predict)?;
        let (sample, _) = read_sample(&[file("train")], &ReadOptions::default())?;
        let models = [compact, predict, Baseline::Trigram.fit(&sample)];
        let scores = models.map(|model| mean_ndcg(&model, &prefixes, &targets));
        gains.push(&problem, 100.0 * scores[1] / scores[2]);
        let [compact, predict, trigram] = scores.map(|score| format!("{score:.4}"));
        row(&[problem, compact, predict, trigram, compact_cost.time(), predict_cost.time()])?;
    }
    gains.summarize_gains("Predict as % of the 3-gram")
}

/// A prefix that the model cannot follow scores nothing.
fn mean_ndcg(model: &Pdfa, prefixes: &Sequences, targets: &[Vec<f64>]) -> f64 {
    let predictor = Predictor::new(model);
    let number = |symbol| model.alphabet().name(symbol).parse().unwrap_or(f64::NAN);
    let scores =
        prefixes.in_terms_of(model.alphabet()).zip(targets).filter_map(|(prefix, target)| {
            let top = predictor.top(model.walk(&prefix?)?, RANKS);
            Some(ndcg(top.iter().map(|next| next.symbol.map_or(STOP, number)), target))
        });
    scores.sum::<f64>() / targets.len() as f64
}

/// `target` is the best possible gain, and then pairs of a symbol and its probability.
fn ndcg(ranking: impl Iterator<Item = f64>, target: &[f64]) -> f64 {
    let Some((best, pairs)) = target.split_first() else { return 0.0 };
    let gains = ranking.zip(2..).filter_map(|(symbol, place)| {
        let pair = pairs.chunks_exact(2).find(|pair| pair[0] == symbol)?;
        Some(pair[1] / f64::from(place).log2())
    });
    gains.sum::<f64>() / best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_fall_with_the_logarithm_of_the_place() {
        let target = [1.0, STOP, 1.0];
        assert_eq!(ndcg([STOP, 3.0].into_iter(), &target), 1.0);
        assert_eq!(ndcg([3.0, 4.0, STOP].into_iter(), &target), 0.5);
        assert_eq!(ndcg([3.0].into_iter(), &target), 0.0);
    }
}
