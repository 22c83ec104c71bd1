//! Errors that name the file, the line and the remedy.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use pdfa_core::Cancelled;
use pdfa_core::message::{Message, option_set};

use crate::limits::{Limit, Limits};
use crate::remedy::{Refusal, Remedy};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused, or compressed data is damaged.
    Io,
    /// The contents are wrong, or can be read in more than one way.
    Invalid,
    /// The input is past one of the [`Limits`](crate::Limits).
    Limit(Limit),
    /// The work was stopped through its [`CancelToken`](pdfa_core::CancelToken).
    Cancelled,
}

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    remedies: Vec<Remedy>,
    path: Option<PathBuf>,
    line: Option<u64>,
    source: Option<io::Error>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault. Standard input is `-`.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Options under which the head of the data can be read, likeliest first.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// The whole text, for a front end to word the options that it mentions.
    pub fn message(&self) -> Message {
        let mut text = match self.path() {
            Some(path) if path == Path::new("-") => "standard input: ".to_owned(),
            Some(path) => format!("{}: ", path.display()),
            None => String::new(),
        };
        if let Some(line) = self.line() {
            text += &format!("line {line}: ");
        }
        // Parsers quote the file in their messages, and a terminal would obey its control codes.
        let advice: String =
            self.remedies().iter().map(|remedy| format!("; {}", remedy.marked())).collect();
        self.0.message.chars().chain(advice.chars()).for_each(|character| {
            match character.is_control() {
                true => text.extend(character.escape_debug()),
                false => text.push(character),
            }
        });
        Message::new(text)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            remedies: Vec::new(),
            path: None,
            line: None,
            source: None,
        }))
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// An I/O failure, unless `source` only carries one of these errors through a `Read` or `Write`.
    pub(crate) fn io(message: impl Display, source: io::Error) -> Self {
        source.downcast().unwrap_or_else(|source| {
            let mut error = Self::new(ErrorKind::Io, message);
            error.0.source = Some(source);
            error
        })
    }

    /// Proposes some options. A reader tries them before it offers them.
    pub(crate) fn advise(mut self, purpose: &str, settings: &[(&'static str, &str)]) -> Self {
        self.0.remedies.push(Remedy::new(purpose, settings));
        self
    }

    pub(crate) fn remedies_mut(&mut self) -> &mut Vec<Remedy> {
        &mut self.0.remedies
    }

    pub(crate) fn into_refusal(self) -> Refusal {
        Refusal { problem: self.0.message, remedies: self.0.remedies }
    }

    /// Names the line, unless one is named already.
    pub(crate) fn at(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let mut error = Self::invalid(refusal.problem);
        error.0.remedies = refusal.remedies;
        error
    }
}

impl From<Cancelled> for Error {
    #[cold]
    fn from(cancelled: Cancelled) -> Self {
        Self::new(ErrorKind::Cancelled, cancelled)
    }
}

impl Limits {
    /// Checks the size of a file that is stored in fewer bytes.
    #[cfg(any(feature = "arrow", feature = "excel"))]
    pub(crate) fn check_expansion(&self, stored: u64, expanded: u64) -> Result<()> {
        if expanded <= self.most_expanded(stored) {
            Ok(())
        } else {
            Err(self.passed(Limit::Decompressed))
        }
    }

    #[inline]
    pub(crate) fn check(&self, limit: Limit, found: u64) -> Result<(), Error> {
        if found <= self.get(limit) { Ok(()) } else { Err(self.passed(limit)) }
    }

    #[cold]
    fn passed(&self, limit: Limit) -> Error {
        let (value, name) = (self.get(limit), limit.name());
        let what = match limit {
            Limit::Line => format!("a line is longer than the limit of {value} bytes"),
            Limit::Alphabet => format!("there are more than the limit of {value} distinct symbols"),
            Limit::Nesting => format!("elements nest deeper than the limit of {value} levels"),
            Limit::Decompressed => format!("it decompresses past the limit of {value} bytes"),
            Limit::Model => format!("the model is larger than the limit of {value} bytes"),
        };
        let raised = option_set("limit", format_args!("{name}=N"));
        let message = format!("{what}; if that is intended, raise it with {raised}");
        Error::new(ErrorKind::Limit(limit), message)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

/// A user's text for a message: quoted, escaped and cut to a readable length.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 60;
    let text = text.as_ref();
    let rest = if text.len() > SHOWN { "..." } else { "" };
    format!("{:?}{rest}", String::from_utf8_lossy(&text[..text.len().min(SHOWN)]))
}

/// A count with its noun, such as `1 row` or `2 rows`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The line, from 1, of the byte at `offset`.
pub(crate) fn line_at(bytes: &[u8], offset: usize) -> u64 {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() as u64 + 1
}
