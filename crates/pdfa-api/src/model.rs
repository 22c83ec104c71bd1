//! A model that is cheap to clone and share.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use pdfa_core::{Pdfa, Scorer};
use pdfa_io::{Limits, Unit};

use crate::Result;
use crate::output::Output;

/// An automaton, with how its data was read, what it was trained on, and any calibration.
///
/// Clones share one immutable value, which any number of threads may use at once. It derefs to the
/// [`pdfa_io::Model`] that holds those parts.
#[derive(Clone)]
pub struct Model {
    shared: Arc<WithScorer>,
    /// What pages and messages call it.
    name: Option<Arc<Path>>,
}

type LazyScorer<'a> = OnceLock<Scorer<'a>>;

self_cell::self_cell!(
    struct WithScorer {
        owner: pdfa_io::Model,
        #[not_covariant]
        dependent: LazyScorer,
    }
);

impl Model {
    /// Reads a `.json`, `.pdfa`, `.sdfa` or deterministic PAutomaC model. `-` is standard input.
    ///
    /// # Errors
    ///
    /// If the file is unreadable, damaged, needs a newer `pdfa`, or is not a valid automaton.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(path, Limits::default())
    }

    /// Like [`Self::load`], with other limits than the default ones.
    pub fn load_within(path: impl AsRef<Path>, limits: Limits) -> Result<Self> {
        Ok(Self::from(pdfa_io::Model::load_within(&path, limits)?).named(path))
    }

    /// Reads the contents of an uncompressed model file, as `to_bytes` and `to_json` give them.
    ///
    /// # Errors
    ///
    /// As for [`Self::load`].
    pub fn from_bytes(contents: impl Into<Vec<u8>>) -> Result<Self> {
        Ok(pdfa_io::Model::from_bytes(contents)?.into())
    }

    /// Writes the model whole or not at all, in the format of the name's extension or else as JSON.
    ///
    /// # Errors
    ///
    /// As for [`Output::for_model`], or if the file cannot be written.
    pub fn save(&self, output: impl Into<Output>) -> Result<()> {
        output.into().for_model(self.calibration.is_some())?.write(self)
    }

    /// The same model under the name that pages and messages give it. Loading names it by its path.
    #[must_use]
    pub fn named(self, name: impl AsRef<Path>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Its name, or `model` if it has none.
    pub fn name(&self) -> &Path {
        self.name.as_deref().unwrap_or(Path::new("model"))
    }

    /// The natural log of the probability of one whole sequence; `-inf` if it is impossible.
    pub fn log_prob(&self, symbols: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        let alphabet = self.automaton.alphabet();
        self.with_scorer(|scorer| {
            let start = (self.automaton.start(), 0.0);
            let walked = symbols.into_iter().try_fold(start, |(state, total), name| {
                let (next, log_prob) = scorer.step(state, alphabet.id(name.as_ref())?)?;
                Some((next, total + log_prob))
            });
            walked.map_or(f64::NEG_INFINITY, |(state, total)| total + scorer.log_stop(state))
        })
    }

    /// The symbols of a line: one that the model knows, or else as plain lines of its data were split.
    pub fn split<'a>(&self, line: &'a str) -> Vec<&'a str> {
        match (&self.splitting.delimiter, self.splitting.unit) {
            _ if self.automaton.alphabet().id(line).is_some() => vec![line],
            (_, Some(Unit::Chars)) => line.split_inclusive(|_| true).collect(),
            (Some(delimiter), _) if line.contains(delimiter) => {
                line.split(delimiter).map(str::trim).collect()
            }
            _ => line.split_whitespace().collect(),
        }
    }

    /// Lends the scorer, which is built on first use and then kept.
    pub(crate) fn with_scorer<T>(&self, work: impl FnOnce(&Scorer<'_>) -> T) -> T {
        (self.shared)
            .with_dependent(|model, lazy| work(lazy.get_or_init(|| Scorer::new(&model.automaton))))
    }
}

impl Deref for Model {
    type Target = pdfa_io::Model;

    fn deref(&self) -> &pdfa_io::Model {
        self.shared.borrow_owner()
    }
}

impl From<pdfa_io::Model> for Model {
    fn from(model: pdfa_io::Model) -> Self {
        Self { shared: Arc::new(WithScorer::new(model, |_| OnceLock::new())), name: None }
    }
}

impl From<Pdfa> for Model {
    fn from(automaton: Pdfa) -> Self {
        pdfa_io::Model::new(automaton).into()
    }
}

/// Names play no part.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
