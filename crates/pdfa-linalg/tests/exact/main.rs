//! Every quantity against enumeration, a closed form or a second route.

mod backoff;
mod closed_forms;
mod enumerated;
mod models;

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        found == expected || (found - expected).abs() <= 1e-9 * expected.abs(),
        "found {found:e}, expected {expected:e}"
    );
}
