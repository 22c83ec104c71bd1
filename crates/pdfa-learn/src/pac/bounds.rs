//! The sample sizes, and every constant on the way to them. `docs/pac.md` has the derivations.

use libm::{log, log2};

use super::{Algorithm, Constants, PacError, Parameters, Problem};

/// The sample sizes for a [`Problem`]. Each is a whole number, good to 14 significant digits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The suffixes that a candidate needs before it is tested.
    pub m0: f64,
    /// The fresh sequences of each round.
    pub round_size: f64,
    /// The sequences of Palmer-Goldberg's probability phase.
    pub estimate_size: Option<f64>,
    /// The most sequences that a run can draw.
    pub total_size: f64,
    /// The intermediate values, under the names that `docs/pac.md` gives them.
    pub constants: Vec<(&'static str, f64)>,
    /// The intermediate values that are whole numbers.
    pub partial_sizes: Vec<(&'static str, f64)>,
}

impl Bounds {
    /// The intermediate value called `name`, if these bounds have one.
    pub fn constant(&self, name: &str) -> Option<f64> {
        (self.constants.iter().chain(&self.partial_sizes))
            .find(|(known, _)| *known == name)
            .map(|&(_, value)| value)
    }

    fn finite(self) -> Result<Self, PacError> {
        if self.total_size.is_finite() { Ok(self) } else { Err(PacError::BoundOverflow) }
    }
}

impl Problem {
    /// The sample sizes under `constants`.
    ///
    /// # Errors
    ///
    /// If they overflow a float.
    pub fn bounds(&self, constants: Constants) -> Result<Bounds, PacError> {
        match (self.algorithm, constants) {
            (Algorithm::ClarkThollard, _) => clark_thollard(&self.parameters, constants),
            (Algorithm::PalmerGoldberg, Constants::Published) => slides(&self.parameters),
            (Algorithm::PalmerGoldberg, Constants::Revised) => {
                revised_palmer_goldberg(&self.parameters)
            }
        }
        .finite()
    }

    /// For comparison, the sizes of Palmer and Goldberg's journal version, which reuses one sample
    /// in every round. They come from a third party's reading of it, and no learner here runs them.
    ///
    /// Returns `None` for Clark-Thollard, or if they overflow a float.
    pub fn journal_bounds(&self) -> Option<Bounds> {
        let bounds =
            (self.algorithm == Algorithm::PalmerGoldberg).then(|| journal(&self.parameters));
        bounds?.finite().ok()
    }

    /// The least epsilon whose total size is at most `sequences`, the other parameters being as
    /// they are. Returns `None` if even the largest epsilon needs more.
    pub fn epsilon_for(&self, constants: Constants, sequences: f64) -> Option<f64> {
        let affordable = |epsilon| {
            let problem = Self { parameters: Parameters { epsilon, ..self.parameters }, ..*self };
            problem.bounds(constants).is_ok_and(|bounds| bounds.total_size <= sequences)
        };
        let (mut low, mut high) = (f64::MIN_POSITIVE, self.largest_epsilon());
        if !affordable(high) {
            return None;
        }
        for _ in 0..64 {
            let middle = low.sqrt() * high.sqrt();
            if affordable(middle) { high = middle } else { low = middle }
        }
        Some(high)
    }
}

/// Equation 3.
pub(super) fn gamma_min(parameters: &Parameters) -> f64 {
    let length = parameters.length.unwrap_or(1.0);
    parameters.epsilon / (4.0 * (length + 1.0) * (parameters.symbols as f64 + 1.0))
}

/// The most edges that the target can have.
fn edges(parameters: &Parameters) -> f64 {
    parameters.states as f64 * parameters.symbols as f64
}

/// Equations 3 to 8 and 17, and Table 1.
fn clark_thollard(parameters: &Parameters, constants: Constants) -> Bounds {
    let Parameters { mu, epsilon, delta, .. } = *parameters;
    let (n, a, k) = (parameters.states as f64, parameters.symbols as f64, edges(parameters));
    let l = parameters.length.expect("a Clark-Thollard problem has a length");
    let gamma_min = gamma_min(parameters);
    let delta_prime = delta / (2.0 * (k + 2.0));
    let epsilon_4 = epsilon / (2.0 * (l + 1.0));
    let (epsilon_1, exit, own) = match constants {
        Constants::Published => {
            let epsilon_3 = epsilon / (2.0 * (n + 1.0) * log(1.0 / gamma_min));
            let epsilon_2 = epsilon_3 / (2.0 * n * l * (l + 1.0));
            let epsilon_5 = epsilon_3 / (2.0 * a * l * (l + 1.0));
            let epsilon_6 = epsilon_2 * epsilon_5 / (l + 1.0);
            let own = vec![
                ("eps_2", epsilon_2),
                ("eps_3", epsilon_3),
                ("eps_4", epsilon_4),
                ("eps_5", epsilon_5),
                ("eps_6", epsilon_6),
            ];
            (epsilon_4 * gamma_min / 2.0, epsilon_6, own)
        }
        Constants::Revised => {
            let theta = (epsilon_4 / log(a + 1.0)).min(1.0);
            (gamma_min, theta, vec![("eps_4", epsilon_4), ("theta", theta)])
        }
    };
    let for_suffixes = 8.0 / (mu * mu) * log(96.0 * k / (delta_prime * mu));
    let for_symbols = log(12.0 * k * (a + 1.0) / delta_prime) / (2.0 * epsilon_1 * epsilon_1);
    let m0 = round_up(for_suffixes.max(for_symbols));
    let round_size = round_up((2.0 * k * m0).max(4.0 * log(1.0 / delta_prime)) / exit);
    let mut constants =
        vec![("gamma_min", gamma_min), ("delta_prime", delta_prime), ("eps_1", epsilon_1)];
    constants.extend(own);
    let partial_sizes = vec![
        ("max_rounds", k + 2.0),
        ("m0_for_suffixes", round_up(for_suffixes)),
        ("m0_for_symbols", round_up(for_symbols)),
    ];
    let total_size = (k + 2.0) * round_size;
    Bounds { m0, round_size, estimate_size: None, total_size, constants, partial_sizes }
}

/// The sizes on the slides.
fn slides(parameters: &Parameters) -> Bounds {
    let Parameters { mu, epsilon, delta, .. } = *parameters;
    let k = edges(parameters);
    // The slides give no m0. This is the one that their round size implies.
    let m0 = round_up(2.0 * k / (delta * mu * mu));
    let for_frequencies = 8.0 * (k / epsilon).powi(2) * log(4.0 * k * k / delta);
    let round_size = round_up(for_frequencies.max(8.0 * k * k / (epsilon * delta * mu * mu)));
    let estimate =
        round_up(131_072.0 * k.powi(4) / (delta * epsilon.powi(3)) * log(4.0 * k / delta));
    Bounds {
        m0,
        round_size,
        estimate_size: Some(estimate),
        total_size: (k + 2.0) * round_size + estimate,
        constants: vec![("eps_structure", epsilon)],
        partial_sizes: vec![("max_rounds", k + 2.0), ("m0_implied", m0)],
    }
}

/// What our proof of Palmer-Goldberg needs, and no more.
fn revised_palmer_goldberg(parameters: &Parameters) -> Bounds {
    let Parameters { mu, epsilon, delta, .. } = *parameters;
    let (n, k) = (parameters.states as f64, edges(parameters));
    let spread = 1.0 + (log(4.0 * (k + 1.0) / delta) / 2.0).sqrt();
    let m0 = round_up(16.0 / (mu * mu) * spread * spread);
    // Mass that leaves the graph is missed once and handed to other strings once.
    let round_size = round_up(4.0 * k * m0 / (epsilon / 2.0));
    let asked_of = |size: f64| {
        let (outcomes, doublings) = (k + n, (log2(size) + 2.0 * log2(8.0 * n / delta)).floor());
        let nats = log(8.0 * outcomes * (doublings + 1.0) / delta);
        round_up(16.0 * outcomes / (epsilon * epsilon) * nats)
    };
    // What is asked of a sample grows with the log log of its size, so this ends in a few steps.
    let mut estimate = 1.0;
    while asked_of(estimate) > estimate {
        estimate = asked_of(estimate);
    }
    Bounds {
        m0,
        round_size,
        estimate_size: Some(estimate),
        total_size: (k + 2.0) * round_size + estimate,
        constants: vec![("eps_structure", epsilon / 2.0)],
        partial_sizes: vec![
            ("max_rounds", k + 2.0),
            ("m_safe", m0),
            ("estimate_sufficient", estimate),
        ],
    }
}

fn journal(parameters: &Parameters) -> Bounds {
    let Parameters { mu, epsilon, delta, .. } = *parameters;
    let (k, half) = (edges(parameters), delta / 2.0);
    let m0 = round_up((16.0 / mu).powi(2) * (log2(16.0 / (half * mu)) + log2(k) + k));
    let for_frequencies = 8.0 * (k / epsilon).powi(2) * (k * log(2.0) + log(k / half));
    let round_size = round_up(for_frequencies.max(4.0 * m0 * k / epsilon));
    let estimate = round_up(262_144.0 * k.powi(4) * log(2.0 * k / half) / (epsilon * half).powi(3));
    let total_size = round_size + estimate;
    let (constants, partial_sizes) = Default::default();
    Bounds { m0, round_size, estimate_size: Some(estimate), total_size, constants, partial_sizes }
}

/// The ceiling, except that a round number which arithmetic has nudged upwards stays round.
fn round_up(value: f64) -> f64 {
    let round: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    if (round - value).abs() <= 8.0 * f64::EPSILON * value { round.ceil() } else { value.ceil() }
}
