//! How the two rows of each pair differ. Every distance is a weighted sum of one of these.

use crate::graph::{Both, Graph};

/// The Kullback-Leibler divergence, as a sum of terms none of which is negative.
///
/// It is meaningless at a pair where the second row rules something out.
pub(super) fn kl(graph: &Graph) -> Vec<f64> {
    let tails = graph.tails(
        |step| {
            if is_ruled_out(step.p) { [0.0; 3] } else { [step.p[0], step.p[1], kl_term(step.p)] }
        },
        |[a, b, sum], [u, v]| [u * a, v * b, u * sum + a * kl_term([u, v]) + (v - u) * (b - a)],
    );
    graph.per_pair(|node| {
        let own = graph.outcomes(node).filter(|&p| !is_ruled_out(p)).map(kl_term);
        own.sum::<f64>() + tails.at(node)[2].max(0.0)
    })
}

/// The squared Hellinger distance.
pub(super) fn hellinger(graph: &Graph) -> Vec<f64> {
    let tails = graph.tails(
        |step| [step.p[0], step.p[1], hellinger_term(step.p)],
        |[a, b, sum], [u, v]| {
            let unequal = root_difference([u, v]) * (u.sqrt() * a - v.sqrt() * b) / 2.0;
            [u * a, v * b, geometric_mean([u, v]) * sum + unequal]
        },
    );
    graph.per_pair(|node| {
        graph.outcomes(node).map(hellinger_term).sum::<f64>() + tails.at(node)[2].max(0.0)
    })
}

/// The number of outcomes that the first row allows and the second does not.
pub(super) fn ruled_out(graph: &Graph) -> Vec<f64> {
    let tails = graph.tails(|step| [f64::from(is_ruled_out(step.p))], |count, _| count);
    graph.per_pair(|node| {
        graph.outcomes(node).filter(|&p| is_ruled_out(p)).count() as f64 + tails.at(node)[0]
    })
}

pub(super) fn is_ruled_out([a, b]: Both<f64>) -> bool {
    a > 0.0 && b == 0.0
}

pub(super) fn geometric_mean([a, b]: Both<f64>) -> f64 {
    if a == b { a } else { a.sqrt() * b.sqrt() }
}

/// `a ln(a / b) - a + b`.
pub(super) fn kl_term([a, b]: Both<f64>) -> f64 {
    if a == 0.0 {
        return b;
    }
    let t = (a - b) / b;
    if t.abs() < 0.01 {
        // The closed form cancels to its second order, so sum its series.
        b * t * t * (2..10).rev().fold(0.0, |sum, k| 1.0 / f64::from(k * (k - 1)) - t * sum)
    } else {
        a * (a.ln() - b.ln()) - a + b
    }
}

pub(super) fn hellinger_term(p: Both<f64>) -> f64 {
    root_difference(p).powi(2) / 2.0
}

/// `sqrt(a) - sqrt(b)` without cancellation.
fn root_difference([a, b]: Both<f64>) -> f64 {
    if a == b { 0.0 } else { (a - b) / (a.sqrt() + b.sqrt()) }
}
