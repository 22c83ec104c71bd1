//! Maximises a smooth function of a few numbers.

/// Climbs from `point` a coordinate at a time, by a parabola through three probes, for `sweeps`
/// sweeps. Coordinates should be on a scale where 1 is a large change. Returns the best point
/// met and its value.
pub(crate) fn maximise<const N: usize>(
    mut point: [f64; N],
    sweeps: usize,
    value_at: impl Fn(&[f64; N]) -> f64,
) -> ([f64; N], f64) {
    let mut value = value_at(&point);
    for sweep in 0..sweeps {
        let width = 1.0 / (1 + sweep) as f64;
        for axis in 0..N {
            let probe = |offset: f64| {
                let mut moved = point;
                moved[axis] += offset;
                (moved, value_at(&moved))
            };
            let (below, above) = (probe(-width), probe(width));
            let bend = (2.0 * value - below.1 - above.1).max(1e-12);
            let peak = probe((width * (above.1 - below.1) / (2.0 * bend)).clamp(-2.5, 2.5));
            for probed in [below, above, peak] {
                if probed.1 > value {
                    (point, value) = probed;
                }
            }
        }
    }
    (point, value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_top_of_a_tilted_hill() {
        let value = |&[x, y]: &[f64; 2]| -(x - 2.0).cosh() - (x + y).powi(2) / 4.0;
        let ([x, y], _) = maximise([0.0; 2], 12, value);
        assert!((x - 2.0).abs() < 0.01 && (y + 2.0).abs() < 0.01, "{x} {y}");
    }
}
