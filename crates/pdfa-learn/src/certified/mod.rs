//! The learner that proves its own error: it learns, certifies on fresh sequences, and draws more
//! until epsilon is proven.
//!
//! It makes the assumptions of the [papers' learners](crate::pac) and hands over to them at their
//! own sample size, so it is a PAC learner too. `docs/pac.md` has the proof.
//!
//! ```
//! use pdfa_core::{RandomTarget, Sampler, seeded_rng};
//! use pdfa_learn::certified::{CertifiedLearner, Request};
//! use pdfa_learn::pac::{Guarantee, Strings};
//!
//! let mut rng = seeded_rng(1);
//! let source = RandomTarget::new(4, 3).generate(&mut rng);
//! let data = Sampler::new(&source).sample(200_000, &mut rng)?;
//!
//! let request = Request { states: Some(8), mu: Some(0.04), ..Request::default() };
//! let learned = CertifiedLearner::new(request)?.learn(Strings::from_sample(&data, 0))?;
//! assert!(learned.guarantee == Guarantee::Proven && learned.reached && learned.epsilon <= 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod ladder;
mod ledger;
#[doc(hidden)]
pub mod parts;
mod refit;
mod skeleton;
mod trusted;

use pdfa_core::counts::Count;
use pdfa_core::{Alphabet, CancelToken, Pdfa, Sample, SampleBuilder, seeded_rng};

use self::attempt::{Attempt, Ending, Proof, Target};
use self::ledger::{HAND_OVER_SHARE, LAST_RESORT_SHARE, Ledger};
use crate::adaptive::{LearnError, Learner};
use crate::certify::{Assumptions, Certifier};
use crate::fit::Fitter;
use crate::pac::{
    Algorithm, Constants, Guarantee, LongSuffixes, PacError, Parameters, Plan, Problem, Supply,
    check_length,
};

/// The first training set, the factor by which it grows, and the symbols at which it stops.
const FIRST_TRAINING: f64 = 256.0;
const TRAINING_GROWTH: f64 = 4.0;
const MOST_TRAINING_SYMBOLS: usize = 1 << 26;

/// What is asked of the learner, and what it may assume of the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// An upper bound on the source's states. Without it the model's own number is assumed, and
    /// the guarantee is [conditional](Guarantee::Conditional).
    pub states: Option<usize>,
    /// A lower bound on its distinguishability. Without it the model's own is assumed likewise.
    pub mu: Option<f64>,
    /// An upper bound on the expected suffix length from every state. With it the error is the KL
    /// divergence in nats, and without it the L1 distance.
    pub length: Option<f64>,
    /// An upper bound on the size of its alphabet. Without it the divergence and the hand-over
    /// assume that the data shows every symbol.
    pub symbols: Option<usize>,
    /// The error allowed. The default is 0.1.
    pub epsilon: f64,
    /// The chance allowed of a larger one. The default is 0.05.
    pub delta: f64,
}

/// A [`Request`] that has been checked.
#[derive(Clone, Debug)]
pub struct CertifiedLearner {
    request: Request,
    seed: u64,
    cancel: CancelToken,
}

/// A model, and what is proven of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Certified {
    /// The model.
    pub automaton: Pdfa,
    /// The status of the statement that its error is at most `epsilon`, with probability 1 - delta.
    pub guarantee: Guarantee,
    /// The limit on the error. It is infinite if there is none on the divergence.
    pub epsilon: f64,
    /// Whether that limit stands, and is as small as was asked for.
    pub reached: bool,
    /// What it assumes.
    pub assumptions: Assumptions,
    /// All the sequences drawn, for learning and for proof.
    pub sequences: Count,
    /// The models that were put to the test.
    pub attempts: u32,
    /// If the data ended first, a rough estimate of how many sequences would do.
    pub sequences_needed: Option<f64>,
    /// The paper's learner that made the model, if it came to that.
    pub handed_over: Option<Algorithm>,
    /// How the data refutes the assumptions, if it does.
    pub refutation: Option<Refutation>,
}

/// An assumption that the data shows to be false.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Refutation {
    #[error("the data shows more states than were assumed, or two that are closer than mu")]
    StatesOrMu,
    #[error(transparent)]
    Length(LongSuffixes),
}

impl Default for Request {
    fn default() -> Self {
        Self { states: None, mu: None, length: None, symbols: None, epsilon: 0.1, delta: 0.05 }
    }
}

impl Request {
    /// The problem of the paper with the same measure, for a source of `symbols` symbols.
    fn problem(&self, symbols: usize, delta: f64) -> Result<Problem, PacError> {
        let Self { states, mu, length, epsilon, .. } = *self;
        let (states, mu) = (states.unwrap_or(1), mu.unwrap_or(1.0));
        let algorithm = length.map_or(Algorithm::PalmerGoldberg, |_| Algorithm::ClarkThollard);
        let symbols = self.symbols.unwrap_or(symbols.max(1));
        Parameters { states, symbols, mu, epsilon, delta, length }.check(algorithm)
    }

    fn is_complete(&self) -> bool {
        self.states.is_some() && self.mu.is_some()
    }
}

impl CertifiedLearner {
    /// Checks `request`.
    ///
    /// # Errors
    ///
    /// If a value is outside the range that [`Parameters`] gives for it.
    pub fn new(request: Request) -> Result<Self, PacError> {
        request.problem(1, request.delta)?;
        Ok(Self { request, seed: 0, cancel: CancelToken::new() })
    }

    /// Sets the seed of the default learner. Trying several voids the guarantee.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops between rounds once `cancel` is cancelled.
    #[must_use]
    pub fn cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// The run that takes over, for a source of `symbols` symbols, once as many sequences as it
    /// needs have been drawn in vain. `None` if the request lacks a parameter or it is too large.
    pub fn hand_over(&self, symbols: usize) -> Option<Plan> {
        let problem = self.request.problem(symbols, HAND_OVER_SHARE * self.request.delta).ok()?;
        Plan::new(&problem, Constants::Revised).ok().filter(|_| self.request.is_complete())
    }

    /// Draws from `supply` until epsilon is proven, an assumption is refuted or the data ends.
    ///
    /// # Errors
    ///
    /// If the supply is empty or fails, or has more symbols than the request allows.
    pub fn learn<'a>(&self, supply: impl Into<Supply<'a>>) -> Result<Certified, PacError> {
        let mut ledger = Ledger::new(supply.into(), &self.cancel);
        let mut training = Training::default();
        let mut last = None;
        let plan = loop {
            let plan = self.hand_over(self.alphabet(&mut ledger)?.len());
            ledger.budget = plan.map_or(f64::INFINITY, |plan| plan.required_sequences().as_f64());
            let Some(model) = self.train(&mut training, &mut ledger)? else { break plan };
            let can_retrain = training.next_size(&mut ledger)?.is_some();
            let gives_up = can_retrain || (ledger.is_simulated() && plan.is_some());
            let attempt = Attempt::new(&model, training.size, self.target(&model), &mut ledger)?;
            let (ending, proof) = attempt.run(gives_up, &mut ledger)?;
            last = Some(self.report(proof, &training, &mut ledger)?);
            match ending {
                // A symbol that was read meanwhile would have no probability.
                Ending::Proven if self.lacks_symbols(&model, &mut ledger)? && can_retrain => {}
                Ending::Proven | Ending::Contradicted => break None,
                Ending::GaveUp if can_retrain => {}
                Ending::GaveUp | Ending::OutOfData => break plan,
            }
        };
        let mut learned = self.finish(plan, last, &mut ledger)?;
        if !learned.reached && learned.refutation.is_none() {
            learned = self.last_resort(learned, &mut ledger)?;
        }
        let too_long = self.request.length.and_then(|length| {
            check_length(&ledger.supply.sample(training.sequences), length).err()
        });
        learned.refutation = learned.refutation.or(too_long.map(Refutation::Length));
        if learned.refutation.is_some() {
            (learned.guarantee, learned.reached) = (Guarantee::None, false);
            learned.sequences_needed = None;
        }
        Ok(learned)
    }

    /// Learns from ever more sequences until the model is worth testing. `None` if none can be added.
    fn train(
        &self,
        training: &mut Training,
        ledger: &mut Ledger,
    ) -> Result<Option<Pdfa>, PacError> {
        let mut model: Option<Pdfa> = None;
        while let Some(size) = training.next_size(ledger)? {
            let Some(sample) = training.grow(size, ledger)? else { break };
            let states_before = model.map(|model| model.state_count());
            let learned = self.model_of(&sample, ledger)?;
            let is_ready =
                self.target(&learned).is_ready(&learned, training.size, states_before)?;
            model = Some(learned);
            if is_ready {
                break;
            }
        }
        Ok(model)
    }

    fn model_of(&self, sample: &Sample, ledger: &mut Ledger) -> Result<Pdfa, PacError> {
        let model = Learner::new().seed(self.seed).cancel(self.cancel.clone()).learn(sample)?;
        if self.request.length.is_none() {
            return Ok(model);
        }
        // Every symbol that the sample lacks is treated alike, so their names shape nothing.
        let mut alphabet = model.alphabet().clone();
        self.alphabet(ledger)?.names().for_each(|name| _ = alphabet.intern(name));
        Ok(Fitter::new(&model).finish(&alphabet))
    }

    /// Rounds use each sequence once. Data that has ended, and is still in hand, goes further in
    /// a certificate that reuses it, so this starts afresh with one and keeps the better result.
    fn last_resort(&self, so_far: Certified, ledger: &mut Ledger) -> Result<Certified, PacError> {
        let Some(whole) = ledger.supply.whole() else { return Ok(so_far) };
        let sequences = whole.sequence_count().into();
        let (fresh, training) = whole.split(0.25, &mut seeded_rng(self.seed.wrapping_add(1)));
        if fresh.is_empty() || training.is_empty() {
            return Ok(so_far);
        }
        let automaton = self.model_of(&training.standalone(), ledger)?;
        let assumptions = self.target(&automaton).assumed;
        let certifier =
            Certifier::new(LAST_RESORT_SHARE * self.request.delta).expect("delta was checked");
        let certifier = certifier.seed(self.seed).cancel(self.cancel.clone());
        Ok(match certifier.upper_limit(&automaton, &fresh, assumptions)? {
            None => Certified { refutation: Some(Refutation::StatesOrMu), ..so_far },
            Some(epsilon) if epsilon <= so_far.epsilon => {
                let reached = epsilon <= self.request.epsilon;
                let sequences_needed = so_far.sequences_needed.filter(|_| !reached);
                Certified {
                    automaton,
                    epsilon,
                    reached,
                    assumptions,
                    sequences,
                    sequences_needed,
                    ..so_far
                }
            }
            Some(_) => so_far,
        })
    }

    fn target(&self, model: &Pdfa) -> Target {
        let Request { states, mu, length, epsilon, delta, .. } = self.request;
        let own = (!self.request.is_complete()).then(|| Assumptions::met_by(model)).flatten();
        let assumed = Assumptions {
            states: states.or(own.map(|own| own.states)).unwrap_or(model.state_count()),
            mu: mu.or(own.map(|own| own.mu)).unwrap_or(f64::EPSILON),
            length,
        };
        Target { assumed, epsilon, nats: -delta.ln() }
    }

    /// The symbols read so far, and stand-ins for as many more as the request allows.
    fn alphabet(&self, ledger: &mut Ledger) -> Result<Alphabet, PacError> {
        ledger.left()?;
        crate::pac::with_unseen(ledger.supply.source().alphabet(), self.request.symbols)
    }

    fn lacks_symbols(&self, model: &Pdfa, ledger: &mut Ledger) -> Result<bool, PacError> {
        let lacks = |name: &str| model.alphabet().id(name).is_none();
        Ok(self.request.length.is_some() && self.alphabet(ledger)?.names().any(lacks))
    }

    fn report(
        &self,
        proof: Proof,
        training: &Training,
        ledger: &mut Ledger,
    ) -> Result<Certified, PacError> {
        let Proof { automaton, assumptions, mut epsilon, is_contradicted, sequences_needed } =
            proof;
        if self.lacks_symbols(&automaton, ledger)? {
            epsilon = f64::INFINITY;
        }
        let reached = epsilon <= self.request.epsilon;
        let is_given = self.request.is_complete();
        Ok(Certified {
            automaton,
            guarantee: if is_given { Guarantee::Proven } else { Guarantee::Conditional },
            epsilon,
            reached,
            assumptions,
            sequences: ledger.used(),
            attempts: ledger.attempts,
            sequences_needed: (!reached).then_some(sequences_needed + training.size),
            handed_over: None,
            refutation: is_contradicted.then_some(Refutation::StatesOrMu),
        })
    }

    /// Hands over to `plan` if there is one and the data lasts, and otherwise keeps the last result.
    fn finish(
        &self,
        plan: Option<Plan>,
        last: Option<Certified>,
        ledger: &mut Ledger,
    ) -> Result<Certified, PacError> {
        let Some(plan) = plan else { return last.ok_or(LearnError::NoSequences.into()) };
        let learned = match plan.learn_with_unseen(ledger.supply.source(), self.request.symbols) {
            Err(PacError::TooFewSequences { .. }) => return self.finish(None, last, ledger),
            learned => learned?,
        };
        let Parameters { states, mu, epsilon, .. } = plan.problem().parameters();
        Ok(Certified {
            automaton: learned.automaton,
            guarantee: learned.guarantee,
            epsilon,
            reached: true,
            assumptions: Assumptions { states, mu, length: self.request.length },
            sequences: ledger.used() + learned.sequences,
            attempts: ledger.attempts,
            sequences_needed: None,
            handed_over: Some(plan.problem().algorithm()),
            refutation: (learned.guarantee == Guarantee::None).then_some(Refutation::StatesOrMu),
        })
    }
}

/// The sequences that the structure is learned from.
#[derive(Default)]
struct Training {
    sequences: SampleBuilder,
    size: f64,
    is_full: bool,
}

impl Training {
    /// The size of the next training set, unless there is no room for a clearly larger one.
    fn next_size(&self, ledger: &mut Ledger) -> Result<Option<f64>, PacError> {
        let wanted = (TRAINING_GROWTH * self.size).max(FIRST_TRAINING);
        let size = wanted.min(((self.size + ledger.left()?) / 3.0).ceil());
        Ok((!self.is_full && size > 1.5 * self.size).then_some(size))
    }

    /// `None` if no sequence was short enough to write out.
    fn grow(&mut self, size: f64, ledger: &mut Ledger) -> Result<Option<Sample>, PacError> {
        self.size +=
            ledger.write_out(size - self.size, MOST_TRAINING_SYMBOLS, &mut self.sequences)?;
        let sample = ledger.supply.sample(self.sequences.clone());
        let symbols = sample.symbol_count() as f64 + self.size;
        self.is_full = self.size < size || TRAINING_GROWTH * symbols > MOST_TRAINING_SYMBOLS as f64;
        Ok((!sample.is_empty()).then_some(sample))
    }
}
