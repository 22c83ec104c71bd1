//! Raw logs, in which a line is an event and its template is the symbol.
//!
//! A [`Parser`] gives each line's case, time and shape, which is its text with the plainly variable
//! parts masked. [`Templates`] then join the shapes that differ only in a value such as a user's
//! name. Both are heuristics, and neither knows which system wrote the log.
//!
//! ```
//! use pdfa_io::log::{Line, Parser, Templates};
//!
//! let mut parser = Parser::new(None);
//! let mut shapes = Vec::new();
//! for user in ["ada", "grace", "alan", "edsger"] {
//!     let text = format!("2024-05-01 10:00:00 INFO Accepted key for {user} from 10.0.0.7");
//!     if let Line::Event(event) = parser.parse(&text) {
//!         shapes.push(event.shape.to_owned());
//!     }
//! }
//! let templates = Templates::mine(shapes.iter().map(|shape| (shape.as_str(), 1)));
//! assert_eq!(templates.name(&shapes[0]), "INFO Accepted key for <*> from <*>");
//! ```

mod case_pattern;
mod clock;
mod mine;
mod parser;
mod scanner;
mod shape;
mod stamp;
mod suggest;
mod templates;
mod words;

pub use case_pattern::CasePattern;
pub use parser::{Line, LogEvent, Parser, looks_like_log};
pub use suggest::{Suggestion, suggest_case_patterns};
pub use templates::Templates;
