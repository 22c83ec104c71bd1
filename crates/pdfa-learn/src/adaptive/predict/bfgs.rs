//! Maximises a smooth function of many numbers, given its gradient.

/// A function's value and gradient at a point, and perhaps an estimate of minus its Hessian.
pub(super) struct Slope<const N: usize> {
    pub(super) value: f64,
    pub(super) gradient: [f64; N],
    /// The lower triangle of a positive definite matrix, or empty if it was not asked for.
    pub(super) curvature: Vec<[f64; N]>,
}

/// The first steps of [`climb`] each get a fresh estimate of the curvature.
const FRESH_STEPS: usize = 4;

/// Maximises a function of many numbers by the BFGS method, in at most `evaluations` calls of
/// `slope_at(point, with_curvature)`. It ends when three steps together gain under
/// `tolerance(value)`.
pub(super) fn climb<const N: usize>(
    mut point: [f64; N],
    evaluations: usize,
    tolerance: impl Fn(f64) -> f64,
    slope_at: impl Fn(&[f64; N], bool) -> Slope<N>,
) -> [f64; N] {
    let mut here = slope_at(&point, true);
    let mut values = vec![here.value];
    let mut scale = 1.0;
    for _ in 1..evaluations {
        let direction = solve(here.curvature.clone(), here.gradient);
        let longest = direction.iter().fold(1.0, |longest, step| step.abs().max(longest));
        let step = direction.map(|step| step * scale / longest);
        let next_point = std::array::from_fn(|index| point[index] + step[index]);
        let mut next = slope_at(&next_point, values.len() <= FRESH_STEPS);
        let change = std::array::from_fn(|index| here.gradient[index] - next.gradient[index]);
        // A step that overshot teaches as much about the curvature as one that did not.
        update(&mut here.curvature, &step, &change);
        if next.value > here.value {
            if next.curvature.is_empty() {
                next.curvature = here.curvature;
            }
            (point, here, scale) = (next_point, next, 1.0);
            values.push(here.value);
            if values.last_chunk().is_some_and(|[old, _, _, new]| new - old < tolerance(*new)) {
                break;
            }
        } else {
            scale /= 2.0;
        }
    }
    point
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Makes `curvature` map `step` to `change`, if that keeps it positive definite.
fn update<const N: usize>(curvature: &mut [[f64; N]], step: &[f64; N], change: &[f64; N]) {
    let mapped: [f64; N] = std::array::from_fn(|row| {
        (0..N).map(|column| curvature[row.max(column)][row.min(column)] * step[column]).sum()
    });
    let (old, new) = (dot(step, &mapped), dot(step, change));
    if new > 1e-6 * old {
        for (row, entries) in curvature.iter_mut().enumerate() {
            for (column, entry) in entries[..=row].iter_mut().enumerate() {
                *entry += change[row] * change[column] / new - mapped[row] * mapped[column] / old;
            }
        }
    }
}

/// Solves a positive definite system, given its lower triangle, by Cholesky's method.
fn solve<const N: usize>(mut lower: Vec<[f64; N]>, mut values: [f64; N]) -> [f64; N] {
    for row in 0..N {
        for column in 0..row {
            lower[row][column] = (lower[row][column] - dot(&lower[row][..column], &lower[column]))
                / lower[column][column];
        }
        // Rounding can leave nothing of a pivot, which is then made large so that it does no harm.
        let pivot = lower[row][row] - dot(&lower[row][..row], &lower[row]);
        lower[row][row] = if pivot > 0.0 { pivot.sqrt() } else { f64::MAX };
        values[row] = (values[row] - dot(&lower[row][..row], &values)) / lower[row][row];
    }
    for row in (0..N).rev() {
        values[row] /= lower[row][row];
        for column in 0..row {
            values[column] -= lower[row][column] * values[row];
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_top_of_a_tilted_hill() {
        let value = |&[x, y]: &[f64; 2]| -(x - 2.0).cosh() - (x + y).powi(2) / 4.0;
        let slope = |point: &[f64; 2], with_curvature: bool| {
            let pull = (point[0] + point[1]) / 2.0;
            Slope {
                value: value(point),
                gradient: [-(point[0] - 2.0).sinh() - pull, -pull],
                curvature: if with_curvature { vec![[0.1, 0.0], [0.0, 9.0]] } else { Vec::new() },
            }
        };
        let [x, y] = climb([0.0; 2], 60, |_| 1e-9, slope);
        assert!((x - 2.0).abs() < 0.01 && (y + 2.0).abs() < 0.01, "{x} {y}");
    }
}
