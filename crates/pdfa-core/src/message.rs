//! Text for people that mentions options and commands without knowing how a front end spells them.
//!
//! ```
//! use pdfa_core::message::{Mention, Message, option, option_set};
//!
//! let message = Message::new(format!("raise {}, or try {}", option("memory"), option_set("goal", "compact")));
//! assert_eq!(message.to_string(), "raise `memory`, or try `goal = compact`");
//!
//! let as_flags = message.worded(|mention| match mention {
//!     Mention::Option { name, value: Some(value) } => format!("--{name} {value}"),
//!     Mention::Option { name, value: None } | Mention::Command(name) => format!("--{name}"),
//! });
//! assert_eq!(as_flags, "raise --memory, or try --goal compact");
//! ```

use std::fmt::{self, Display};

// Unicode keeps these noncharacters for a program's own use, and `{:?}` escapes them in users' text.
const OPTION: char = '\u{fdd0}';
const COMMAND: char = '\u{fdd1}';
const VALUE: char = '\u{fdd2}';
const END: char = '\u{fdd3}';

/// An error's or a note's text. It displays with each mention as a name in backticks.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Message(String);

/// Something in a [`Message`] that each front end spells its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention<'a> {
    /// An option.
    Option {
        /// Its name in snake case.
        name: &'a str,
        /// The value to give it, which is `true` for a switch.
        value: Option<&'a str>,
    },
    /// A command, by name.
    Command(&'a str),
}

/// Mentions the option with this name in snake case, in the text of a [`Message`].
pub fn option(name: &str) -> String {
    format!("{OPTION}{name}{END}")
}

/// Mentions an option with a value, unquoted. A switch has the value `true`.
pub fn option_set(name: &str, value: impl Display) -> String {
    format!("{OPTION}{name}{VALUE}{value}{END}")
}

/// Mentions a command.
pub fn command(name: &str) -> String {
    format!("{COMMAND}{name}{END}")
}

impl Message {
    /// A message of `text`, which may hold the results of [`option`], [`option_set`] and [`command`].
    pub fn new(text: impl Display) -> Self {
        Self(text.to_string())
    }

    /// The text with its mentions still marked, to be made part of another message.
    pub fn marked(&self) -> &str {
        &self.0
    }

    /// The text with each mention as `spell` words it.
    pub fn worded(&self, mut spell: impl FnMut(Mention<'_>) -> String) -> String {
        let mut worded = String::with_capacity(self.0.len());
        for piece in self.0.split_inclusive(END) {
            let start = piece.strip_suffix(END).and_then(|piece| piece.rfind([OPTION, COMMAND]));
            let (text, mark) = piece.split_at(start.unwrap_or(piece.len()));
            worded += text;
            let mark = mark.trim_end_matches(END);
            if let Some(name) = mark.strip_prefix(COMMAND) {
                worded += &spell(Mention::Command(name));
            } else if let Some(mark) = mark.strip_prefix(OPTION) {
                let mut parts = mark.splitn(2, VALUE);
                let name = parts.next().unwrap_or_default();
                worded += &spell(Mention::Option { name, value: parts.next() });
            }
        }
        worded
    }
}

impl Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(|mention| match mention {
            Mention::Option { name, value: Some(value) } => format!("`{name} = {value}`"),
            Mention::Option { name, value: None } | Mention::Command(name) => format!("`{name}`"),
        }))
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), formatter)
    }
}
