//! Options that would get past an error.

use std::fmt::{self, Display};

use pdfa_core::message::option_set;

/// Options under which the head of a refused file was tried, and could be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// When it is the right one, such as `if each word is a symbol`.
    pub purpose: String,
    /// Each option's name in snake case, and its value. A switch has the value `true`.
    pub settings: Vec<(&'static str, String)>,
    /// The start of the first sequence that these options give, for people.
    pub first_sequence: Option<String>,
}

/// Why data would be refused, made ready before it is known whether it will be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Refusal {
    pub(crate) problem: String,
    pub(crate) remedies: Vec<Remedy>,
}

impl Refusal {
    pub(crate) fn new(problem: impl Display) -> Self {
        Self { problem: problem.to_string(), remedies: Vec::new() }
    }

    /// Proposes some options. A reader tries them before it offers them.
    pub(crate) fn advise(mut self, purpose: &str, settings: &[(&'static str, &str)]) -> Self {
        self.remedies.push(Remedy::new(purpose, settings));
        self
    }

    /// Proposes to ignore the times.
    pub(crate) fn or_file_order(self) -> Self {
        self.advise("to keep the order of the rows", &[("time", "none")])
    }
}

impl Remedy {
    pub(crate) fn new(purpose: &str, settings: &[(&'static str, &str)]) -> Self {
        let settings = settings.iter().map(|&(name, value)| (name, value.to_owned())).collect();
        Self { purpose: purpose.to_owned(), settings, first_sequence: None }
    }

    /// The advice as part of a message, with its options marked.
    pub(crate) fn marked(&self) -> impl Display {
        fmt::from_fn(move |out| {
            write!(out, "{}, pass", self.purpose)?;
            for (name, value) in &self.settings {
                write!(out, " {}", option_set(name, value))?;
            }
            self.first_sequence
                .iter()
                .try_for_each(|first| write!(out, " (first sequence: {first})"))
        })
    }
}
