//! Errors that name the file, the line and the remedy.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use pdfa_core::message::Message;

use crate::Limit;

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
}

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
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
        self.0.message.chars().for_each(|character| match character.is_control() {
            true => text.extend(character.escape_debug()),
            false => text.push(character),
        });
        Message::new(text)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind, message, path: None, line: None, source: None }))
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
