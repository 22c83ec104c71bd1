//! The sample sizes against values computed separately, with 90 digits.

use pdfa_learn::pac::Algorithm::{ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::{self, Published, Revised};
use pdfa_learn::pac::{Bounds, PacError, Parameters, Plan};

const CASES: [Parameters; 4] = [
    case(2, 2, 2.0, 0.4, 0.5, 0.2),
    case(5, 2, 5.0, 0.1, 0.1, 0.05),
    case(12, 13, 10.0, 0.1, 0.1, 0.05),
    case(50, 20, 20.0, 0.01, 0.01, 0.01),
];

const fn case(
    states: usize,
    symbols: usize,
    length: f64,
    mu: f64,
    epsilon: f64,
    delta: f64,
) -> Parameters {
    Parameters { states, symbols, mu, epsilon, delta, length: Some(length) }
}

fn ct(case: Parameters, constants: Constants) -> Bounds {
    case.check(ClarkThollard).unwrap().bounds(constants).unwrap()
}

fn pg(case: Parameters, constants: Constants) -> Bounds {
    case.check(PalmerGoldberg).unwrap().bounds(constants).unwrap()
}

fn journal(case: Parameters) -> Bounds {
    case.check(PalmerGoldberg).unwrap().journal_bounds().unwrap()
}

#[test]
fn constants_match_the_reference() {
    for (name, expected) in [
        ("gamma_min", [1.388888889e-2, 1.388888889e-3, 1.623376623e-4, 5.668934240e-6]),
        ("delta_prime", [1.666666667e-2, 2.083333333e-3, 1.582278481e-4, 4.990019960e-6]),
        ("eps_1", [5.787037037e-4, 5.787037037e-6, 3.689492326e-7, 6.748731239e-10]),
        ("eps_3", [1.948558317e-2, 1.266608169e-3, 4.407778904e-4, 8.115486877e-6]),
        ("eps_6", [2.197268237e-7, 7.427297475e-12, 2.339251728e-15, 4.444790469e-21]),
    ] {
        for (case, expected) in CASES.into_iter().zip(expected) {
            let found = ct(case, Published).constant(name).unwrap();
            assert!((found / expected - 1.0).abs() < 1e-9, "{name}: {found} for {expected}");
        }
    }
}

#[test]
fn sizes_match_the_reference() {
    type Size = fn(Parameters) -> f64;
    let table: [(Size, [f64; 4]); 12] = [
        (
            |c| ct(c, Published).m0,
            [13532716.0, 180053194930.0, 69515144105728.0, 2.70557174229178e19],
        ),
        (
            |c| ct(c, Published).round_size,
            [492710567567136.0, 4.84841749045459e23, 9.27165071802284e30, 1.21741250179026e43],
        ),
        (
            |c| ct(c, Published).total_size,
            [2.95626340540282e15, 5.81810098854551e24, 1.46492081344761e33, 1.21984732679385e46],
        ),
        (|c| ct(c, Revised).m0, [23495.0, 3125924.0, 359065827.0, 383442707241.0]),
        (
            |c| ct(c, Revised).round_size,
            [2477942.0, 8242028448.0, 65042941567631.0, 9.80615937652376e18],
        ),
        (|c| pg(c, Published).m0, [250.0, 40000.0, 624000.0, 2000000000.0]),
        (|c| pg(c, Revised).constant("m_safe").unwrap(), [634.0, 12916.0, 16103.0, 2004724.0]),
        (|c| pg(c, Published).round_size, [8000.0, 16000000.0, 3893760000.0, 800000000000000.0]),
        (
            |c| pg(c, Published).estimate_size.unwrap(),
            [5881456590.0, 175233085673779.0, 1.46432239254099e19, 1.69072654104528e26],
        ),
        (|c| journal(c).m0, [23431.0, 664725.0, 4503790.0, 2632328952.0]),
        (|c| journal(c).round_size, [749792.0, 265890000.0, 28103649600.0, 1.05293158080000e15]),
        (
            |c| journal(c).estimate_size.unwrap(),
            [2352582635766.0, 1.12149174831218e18, 9.37166331226234e22, 2.70516246567245e31],
        ),
    ];
    for (size, expected) in table {
        for (found, expected) in CASES.map(size).into_iter().zip(expected) {
            assert!((found / expected - 1.0).abs() < 1e-14, "{found} for {expected}");
        }
    }
    assert_eq!(pg(CASES[3], Published).round_size, 8e14);
}

#[test]
fn revised_palmer_goldberg_asks_only_what_its_proof_needs() {
    let bounds = pg(CASES[0], Revised);
    assert_eq!((bounds.m0, bounds.round_size), (634.0, 4.0 * 4.0 * 634.0 / 0.25));
    // Worked by hand: 8 rounds of 4 x 6 x 1373 / 0.05, and 14400 ln(8 x 9 x 36 / 0.05).
    let small =
        Parameters { states: 3, symbols: 2, mu: 0.3, epsilon: 0.1, delta: 0.05, length: None };
    assert_eq!(pg(small, Revised).total_size, 8.0 * 659_040.0 + 156_326.0);
}

#[test]
fn the_inverse_undoes_the_bound() {
    for algorithm in [ClarkThollard, PalmerGoldberg] {
        for (case, constants) in CASES.into_iter().zip([Published, Revised, Revised, Published]) {
            let problem = case.check(algorithm).unwrap();
            let total = problem.bounds(constants).unwrap().total_size;
            let epsilon = problem.epsilon_for(constants, total).unwrap();
            assert!((epsilon / case.epsilon - 1.0).abs() < 1e-6, "{epsilon} for {case:?}");
            assert_eq!(problem.epsilon_for(constants, 100.0), None);
        }
    }
}

#[test]
fn parameters_out_of_range_are_named() {
    let good = CASES[0];
    let mut cases = vec![
        ("states", Parameters { states: 0, ..good }),
        ("symbols", Parameters { symbols: 0, ..good }),
        ("mu", Parameters { mu: 1.01, ..good }),
        ("mu", Parameters { mu: 0.0, ..good }),
        ("delta", Parameters { delta: 1.0, ..good }),
        ("epsilon", Parameters { epsilon: 6.1, ..good }),
    ];
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        cases.push(("mu", Parameters { mu: bad, ..good }));
        cases.push(("epsilon", Parameters { epsilon: bad, ..good }));
        cases.push(("delta", Parameters { delta: bad, ..good }));
        cases.push(("length", Parameters { length: Some(bad), ..good }));
    }
    for (expected, case) in cases {
        for algorithm in [ClarkThollard, PalmerGoldberg] {
            let named = matches!(case.check(algorithm), Err(PacError::OutOfRange(range)) if range.name == expected);
            assert!(named, "{case:?}");
        }
    }
}

#[test]
fn sizes_past_the_limits_are_errors() {
    let plan =
        |epsilon| Plan::new(&Parameters { epsilon, ..CASES[0] }.check(ClarkThollard)?, Published);
    assert!(matches!(plan(1e-12), Err(PacError::TooLargeToRun { .. })));
    assert!(matches!(plan(1e-300), Err(PacError::BoundOverflow)));
}
