use pdfa_core::{Calibration, Pdfa, RandomTarget, Sample, Sampler, SymbolId, seeded_rng};
use pdfa_detect::{DetectError, Detector, calibrate, learn};
use pdfa_learn::adaptive::Learner;

fn share_flagged(pdfa: &Pdfa, calibration: &Calibration, rate: f64, sample: &Sample) -> f64 {
    let mut detector = Detector::new(pdfa, calibration, rate).unwrap();
    let flagged = sample.iter().filter(|(symbols, _)| detector.judge(symbols).anomaly);
    flagged.map(|(_, count)| count).sum::<u64>() as f64 / sample.sequence_count() as f64
}

#[test]
fn false_alarms_stay_under_the_rate_without_vanishing() {
    const RATES: [f64; 3] = [0.1, 0.01, 0.001];
    const TRIALS: u64 = 12;
    let mut means = [[0.0; 3]; 2];
    for seed in 0..TRIALS {
        let mut rng = seeded_rng(seed);
        // The higher stop probabilities give many identical sequences.
        let stop = [0.1, 0.25, 0.5][seed as usize % 3];
        let target = RandomTarget { stop, ..RandomTarget::new(6, 5) }.generate(&mut rng);
        let [training, held_out, fresh] =
            [5000, 5000, 30_000].map(|size| Sampler::new(&target).sample(size, &mut rng).unwrap());
        let (pdfa, crossed) = learn(&training, &Learner::new()).unwrap();
        let split = calibrate(&pdfa, (seed % 2 == 0).then_some(&crossed), &held_out).unwrap();
        for (calibration, means) in [crossed, split].iter().zip(&mut means) {
            for (mean, rate) in means.iter_mut().zip(RATES) {
                *mean += share_flagged(&pdfa, calibration, rate, &fresh) / TRIALS as f64;
            }
        }
    }
    for (mean, rate) in means.iter().flat_map(|means| means.iter().zip(RATES)) {
        assert!((rate / 4.0..=rate).contains(mean), "{means:?}");
    }
}

/// The guarantee, exactly: whichever of a set of sequences is the new one, few of them are flagged.
#[test]
fn of_exchangeable_sequences_at_most_the_rate_are_flagged() {
    let mut rng = seeded_rng(1);
    let target = RandomTarget { stop: 0.4, ..RandomTarget::new(3, 3) }.generate(&mut rng);
    let pool = Sampler::new(&target).sample(200, &mut rng).unwrap();
    let earlier = calibrate(&target, None, &pool).unwrap();
    for rate in [0.005, 0.02, 0.1, 0.5] {
        let mut flagged = 0;
        for (new, (symbols, count)) in pool.iter().enumerate() {
            let others = pool.with_counts(|index, count| count - u64::from(index == new));
            let calibration = calibrate(&target, Some(&earlier), &others).unwrap();
            let mut detector = Detector::new(&target, &calibration, rate).unwrap();
            flagged += count * u64::from(detector.judge(symbols).anomaly);
        }
        assert!((1..=(200.0 * rate) as u64).contains(&flagged), "{flagged} of 200 at {rate}");
    }
}

#[test]
fn a_sequence_is_never_flagged_at_a_rate_below_its_own_share() {
    let counts = [7001, 1803, 905, 291];
    let sample = Sample::from_sequences(
        ["ab", "abb", "b", "aab"].map(|word| word.split_inclusive(|_| true)),
    )
    .with_counts(|index, _| counts[index]);
    let (pdfa, calibration) = learn(&sample, &Learner::new()).unwrap();
    assert_eq!(calibration.sequences(), 10_000);
    let mut detector = Detector::new(&pdfa, &calibration, 0.01).unwrap();
    for (symbols, count) in sample.iter() {
        assert!(detector.judge(symbols).p_value >= count as f64 / 10_000.0);
    }
}

#[test]
fn little_data_raises_the_rate_and_an_unknown_symbol_is_still_flagged() {
    for (size, rate) in [(1, 1.0), (2, 1.0 / 3.0), (19, 0.05), (999, 0.001), (5000, 0.001)] {
        let sample = Sample::from_sequences(vec![["a", "b"]; size]);
        let (pdfa, calibration) = learn(&sample, &Learner::new()).unwrap();
        let mut detector = Detector::new(&pdfa, &calibration, 0.001).unwrap();
        assert_eq!(detector.rate(), rate);
        assert!(!detector.judge(sample.get(0).0).anomaly);
        // All of one sequence is new, so it is no ground for calling a new symbol odd.
        assert_eq!(detector.judge(&[SymbolId::new(2)]).anomaly, size > 1);
    }
}

#[test]
fn symbols_seen_once_make_a_new_one_no_alarm() {
    let names: Vec<String> = (0..2000).map(|index| index.min(100).to_string()).collect();
    let sample = Sample::from_sequences(names.iter().map(|name| ["go", name]));
    let (pdfa, calibration) = learn(&sample, &Learner::new()).unwrap();
    assert_eq!(calibration.scoring.unwrap().novelty, 0.05);
    let mut detector = Detector::new(&pdfa, &calibration, 0.001).unwrap();
    assert_eq!(detector.rate(), 0.001);
    assert!(!detector.judge(&[SymbolId::new(0), SymbolId::new(999)]).anomaly);
}

#[test]
fn bad_rates_and_damaged_calibrations_are_refused() {
    let sample = Sample::from_sequences([["a"], ["b"], ["a"], ["b"]]);
    let (pdfa, calibration) = learn(&sample, &Learner::new()).unwrap();
    for rate in [0.0, 1.0, -0.1, f64::NAN] {
        assert!(matches!(Detector::new(&pdfa, &calibration, rate), Err(DetectError::BadRate(_))));
    }
    let damages: [fn(&mut Calibration); 5] = [
        |calibration| calibration.scoring.as_mut().unwrap().overlap = 0.0,
        |calibration| calibration.scores.clear(),
        |calibration| calibration.scores.push((-1.0, 1)),
        |calibration| calibration.tallies[0].values.clear(),
        |calibration| calibration.tallies[0].measure = pdfa_core::Measure::Count(SymbolId::new(2)),
    ];
    for damage in damages {
        let mut damaged = calibration.clone();
        damage(&mut damaged);
        assert!(matches!(Detector::new(&pdfa, &damaged, 0.1), Err(DetectError::BadCalibration(_))));
    }
}
