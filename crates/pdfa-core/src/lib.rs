//! Probabilistic deterministic finite automata (PDFA) and the samples they describe.
//!
//! A [`Pdfa`] is valid by construction. A [`Scorer`] gives the probability of a sequence, a
//! [`Sampler`] draws sequences, and a [`Sample`] holds distinct sequences with their counts.
//! A [`Predictor`] ranks next symbols, and an [`Evaluation`] says how well a sample is predicted.
//!
//! ```
//! use pdfa_core::{Alphabet, Edge, Pdfa, Row, Scorer, StateId};
//!
//! // A coin that is tossed until it lands tails.
//! let alphabet = Alphabet::from_names(["heads"]);
//! let heads = alphabet.id("heads").unwrap();
//! let toss = StateId::new(0);
//! let row = Row::new(0.5, vec![Edge::new(heads, toss, 0.5)]);
//! let coin = Pdfa::new(alphabet, toss, [row])?;
//!
//! let log_prob = Scorer::new(&coin).log_prob(&[heads, heads]);
//! assert!((log_prob.exp() - 0.125).abs() < 1e-15);
//! # Ok::<(), pdfa_core::ModelError>(())
//! ```

mod alphabet;
mod automaton;
mod calibration;
mod cancel;
pub mod counts;
mod evaluation;
mod families;
mod fingerprint;
mod ids;
mod log_end;
pub mod message;
mod predictor;
mod random;
mod renumber;
mod sample;
mod sampler;
mod scorer;
mod slowness;
mod survey;
mod timing;

pub use alphabet::Alphabet;
pub use automaton::{Backoff, Edge, ModelError, Pdfa, Row, RowView};
pub use calibration::{
    Calibration, CalibrationError, CalibrationMethod, Measure, Scoring, Tally, Windowing,
};
pub use cancel::{CancelToken, Cancelled};
pub use evaluation::Evaluation;
pub use families::Family;
pub use fingerprint::{Cases, Fingerprint, Fingerprinter};
pub use ids::{RowId, StateId, SymbolId};
pub use log_end::LogEnd;
pub use predictor::{Next, Predictor};
pub use random::{RandomTarget, SeededRng, seeded_rng};
pub use sample::{Sample, SampleBuilder};
pub use sampler::{Sampler, TooLong};
pub use scorer::{Scorer, Step};
pub use slowness::{SlowStep, Slowness, Tail, usual_waits};
pub use survey::{Surprise, Survey};
pub use timing::{Feature, RemainingNode, Situation, Spread, Timing, TimingError, Wait, duration};
