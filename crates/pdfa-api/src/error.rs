//! The one error of every call.

use std::error::Error as StdError;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use pdfa_core::Cancelled;
use pdfa_core::message::{Message, option};
use pdfa_detect::DetectError;
use pdfa_learn::adaptive::LearnError;
use pdfa_learn::certify::CertifyError;
use pdfa_learn::pac::{OutOfRange, PacError};

use crate::text::readable;

/// What a call returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed, and what to do about it.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option is out of range, missing, or at odds with another.
    Usage,
    /// The operating system refused, or a [`Sink`](crate::Sink) failed.
    Io,
    /// Data or a model is malformed, or can be read in more than one way.
    Invalid,
    /// The input or the work is past a limit.
    Limit,
    /// The output would replace a file that is not our own.
    FileExists,
    /// The data or model is well formed, but cannot support what was asked: it is too small, was
    /// used in training, or is not calibrated.
    Unsuitable,
    /// The [`Job`](crate::Job) was cancelled.
    Cancelled,
}

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    cause: Option<Box<dyn StdError + Send + Sync>>,
}

impl Error {
    /// An error whose `message` may mention options, as [`message`](crate::message) describes.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details { kind, message: Message::new(message), cause: None }))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The whole text, for a front end to word the options that it mentions.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// The error of a lower crate behind this one, which holds the facts as typed fields.
    pub fn cause<E: StdError + 'static>(&self) -> Option<&E> {
        let first = self.0.cause.as_deref().map(|cause| cause as &dyn StdError);
        std::iter::successors(first, |&cause| cause.source()).find_map(|cause| cause.downcast_ref())
    }

    /// The file at fault, if one is.
    pub fn path(&self) -> Option<&Path> {
        self.cause::<pdfa_io::Error>()?.path()
    }

    /// The line or row at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.cause::<pdfa_io::Error>()?.line()
    }

    /// Options under which the head of refused data can be read, likeliest first.
    pub fn remedies(&self) -> &[pdfa_io::Remedy] {
        self.cause::<pdfa_io::Error>().map_or(&[], pdfa_io::Error::remedies)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn unsuitable(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsuitable, message)
    }

    /// An error in the words of `cause`.
    pub(crate) fn of(kind: ErrorKind, cause: impl StdError + Send + Sync + 'static) -> Self {
        Self::new(kind, &cause).caused_by(cause)
    }

    /// Ends the message with what to do.
    pub(crate) fn remedy(mut self, remedy: impl Display) -> Self {
        if self.kind() != ErrorKind::Cancelled {
            self.0.message = Message::new(format_args!("{}; {remedy}", self.0.message.marked()));
        }
        self
    }

    /// Keeps `cause`, and ends the message with whatever lies behind that.
    fn caused_by(mut self, cause: impl StdError + Send + Sync + 'static) -> Self {
        for source in std::iter::successors(cause.source(), |&source| source.source()) {
            self.0.message = Message::new(format_args!("{}: {source}", self.0.message.marked()));
        }
        self.0.cause = Some(Box::new(cause));
        self
    }
}

/// Fails with a usage error that names the option `name`, unless its `value` `is_allowed`.
pub(crate) fn require(is_allowed: bool, name: &str, value: f64, allowed: &str) -> Result<()> {
    if is_allowed { Ok(()) } else { Err(out_of_range(name, value, allowed)) }
}

/// Requires a share or rate that is neither none nor all.
pub(crate) fn require_fraction(name: &str, value: f64) -> Result<()> {
    require(value > 0.0 && value < 1.0, name, value, "strictly between 0 and 1")
}

fn out_of_range(name: &str, value: f64, allowed: &str) -> Error {
    Error::usage(format_args!("{} is {}, but must be {allowed}", option(name), readable(value)))
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.message.fmt(formatter)
    }
}

impl StdError for Error {}

impl From<pdfa_io::Error> for Error {
    fn from(error: pdfa_io::Error) -> Self {
        let kind = match error.kind() {
            pdfa_io::ErrorKind::Io => ErrorKind::Io,
            pdfa_io::ErrorKind::Limit(_) => ErrorKind::Limit,
            pdfa_io::ErrorKind::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::Invalid,
        };
        Self::new(kind, error.message().marked()).caused_by(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of(ErrorKind::Io, error)
    }
}

impl From<Cancelled> for Error {
    fn from(error: Cancelled) -> Self {
        Self::of(ErrorKind::Cancelled, error)
    }
}

impl From<pdfa_linalg::Error> for Error {
    fn from(error: pdfa_linalg::Error) -> Self {
        match error {
            pdfa_linalg::Error::Cancelled(cancelled) => cancelled.into(),
            _ => Self::of(ErrorKind::Limit, error),
        }
    }
}

impl From<LearnError> for Error {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Cancelled(cancelled) => cancelled.into(),
            _ => Self::of(ErrorKind::Unsuitable, error),
        }
    }
}

impl From<DetectError> for Error {
    fn from(error: DetectError) -> Self {
        match error {
            DetectError::Cancelled(cancelled) => cancelled.into(),
            DetectError::Learn(error) => error.into(),
            _ => Self::of(ErrorKind::Unsuitable, error),
        }
    }
}

impl From<OutOfRange> for Error {
    fn from(range: OutOfRange) -> Self {
        out_of_range(&range.name.replace(' ', "_"), range.value, &range.allowed).caused_by(range)
    }
}

impl From<CertifyError> for Error {
    fn from(error: CertifyError) -> Self {
        match error {
            CertifyError::OutOfRange(range) => range.into(),
            CertifyError::Analysis(error) => error.into(),
            CertifyError::Rounds(error) => error.into(),
            _ => Self::of(ErrorKind::Unsuitable, error),
        }
    }
}

impl From<PacError> for Error {
    fn from(error: PacError) -> Self {
        match error {
            PacError::OutOfRange(range) => range.into(),
            PacError::Analysis(error) => error.into(),
            PacError::Cancelled(error) => error.into(),
            PacError::Learn(error) => error.into(),
            PacError::Generator(error) if error.is::<Self>() => {
                *error.downcast().expect("the guard has checked its type")
            }
            PacError::TooFewSequences { .. } | PacError::TooManySymbols { .. } => {
                Self::of(ErrorKind::Unsuitable, error)
            }
            _ => Self::of(ErrorKind::Limit, error),
        }
    }
}
