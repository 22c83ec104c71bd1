use std::num::NonZeroUsize;

use pdfa_core::{Alphabet, SymbolId, Windowing, seeded_rng};
use pdfa_detect::{Detector, Event, Sessions, calibrate_windows, learn_windows};
use pdfa_learn::adaptive::Learner;

use crate::sources::{chain, sample};

const CHANCES: [f64; 2] = [0.6, 0.3];

fn windowing(size: usize, stride: usize) -> Windowing {
    Windowing { size: NonZeroUsize::new(size).unwrap(), stride: NonZeroUsize::new(stride).unwrap() }
}

#[test]
fn overlapping_windows_keep_the_rate_under_a_model_of_the_sources_size() {
    const TRIALS: u64 = 3;
    for size in [20, 100] {
        let mut means = [0.0; 2];
        for seed in 0..TRIALS {
            let mut rng = seeded_rng(seed);
            let mut stream = || sample([chain(40_000, CHANCES, &mut rng)], Alphabet::numbered(12));
            let (pdfa, crossed) =
                learn_windows(&stream(), windowing(size, 1), &Learner::new()).unwrap();
            assert!(pdfa.state_count() <= 20, "{} states", pdfa.state_count());
            let split = calibrate_windows(&pdfa, None, &stream(), windowing(size, 1)).unwrap();
            let fresh = chain(100_000, CHANCES, &mut rng);
            for (calibration, mean) in [crossed, split].iter().zip(&mut means) {
                let mut detector = Detector::new(&pdfa, calibration, 0.02).unwrap();
                let windows = fresh.windows(size).step_by(7);
                let share = 1.0 / (windows.len() as u64 * TRIALS) as f64;
                *mean +=
                    share * windows.filter(|window| detector.judge(window).anomaly).count() as f64;
            }
        }
        assert!(means.iter().all(|mean| (0.005..=0.026).contains(mean)), "{size}: {means:?}");
    }
}

#[test]
fn a_short_stream_resolves_only_the_rate_of_its_separate_windows() {
    let stream = sample([chain(5000, CHANCES, &mut seeded_rng(1))], Alphabet::numbered(12));
    let (pdfa, calibration) = learn_windows(&stream, windowing(50, 1), &Learner::new()).unwrap();
    let rate = Detector::new(&pdfa, &calibration, 0.001).unwrap().rate();
    assert!((0.009..0.012).contains(&rate), "{rate}");
}

#[test]
fn live_windows_are_those_of_the_whole_stream() {
    let mut rng = seeded_rng(1);
    let stream = sample([chain(20_000, CHANCES, &mut rng)], Alphabet::numbered(12));
    let (pdfa, calibration) = learn_windows(&stream, windowing(10, 3), &Learner::new()).unwrap();
    let mut detector = Detector::new(&pdfa, &calibration, 0.002).unwrap();
    let mut fresh = chain(200, CHANCES, &mut rng);
    fresh[100] = SymbolId::new((fresh[99].index() + 7) % 12);
    let (mut sessions, mut live) = (Sessions::new(detector.clone()), Vec::new());
    for &symbol in &fresh {
        sessions
            .push(Event::new("", symbol), &mut |row| live.push((row.window_start, row.verdict)));
    }
    sessions.finish(&mut |row| panic!("{row:?}"));
    let whole = fresh.windows(10).enumerate().step_by(3);
    let whole: Vec<_> =
        whole.map(|(start, window)| (Some(start + 1), detector.judge(window))).collect();
    assert_eq!(live, whole);
    assert!(live[32].1.anomaly);
}
