//! Maximises a smooth function of a few numbers.

const MAX_SWEEPS: usize = 20;

/// Climbs from `point` a coordinate at a time, by a parabola through three probes, until a sweep
/// gains less than `tolerance`. Coordinates should be on a scale where 1 is a large change. Returns the best point
/// met and its value.
pub fn maximise<const N: usize>(
    mut point: [f64; N],
    tolerance: f64,
    value_at: impl Fn(&[f64; N]) -> f64,
) -> ([f64; N], f64) {
    let mut value = value_at(&point);
    for sweep in 0..MAX_SWEEPS {
        let (width, before) = (1.0 / (1 + sweep).min(3) as f64, value);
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
        if value < before + tolerance {
            break;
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
        let ([x, y], _) = maximise([0.0; 2], 1e-6, value);
        assert!((x - 2.0).abs() < 0.01 && (y + 2.0).abs() < 0.01, "{x} {y}");
    }
}
