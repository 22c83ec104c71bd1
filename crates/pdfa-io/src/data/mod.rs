//! Sequence data: its formats, how they are told apart, and the reader over all of them.
//!
//! Imports run one way, from the end of this list to its start:
//!
//! | Modules | Job |
//! |---|---|
//! | `bytes`, `swar`, `number`, `time`, `symbols`, `row`, `json`, `cell` | Values from text |
//! | `summary`, `slot`, `quotes`, `record`, `filter` | What is handed on |
//! | `events` | The one builder, which groups events into cases and orders them |
//! | `table` | Events or sequences from rows of any format, by a plan of their columns |
//! | `formats` | Each format as rows or as sequences |
//! | `guess` | Pure functions from a name and first bytes to a format and a plan |
//! | `folder`, `origin`, `unused`, `open`, `files` | Opens each input in turn |
//! | `cutter`, `pass`, `trial`, `reader`, `live`, `writer` | Cuts sequences, tries advice, gives out |

mod bytes;
mod cell;
mod cutter;
mod events;
mod files;
mod filter;
mod folder;
mod formats;
mod guess;
mod json;
mod live;
mod number;
mod open;
mod origin;
mod pass;
mod quotes;
mod reader;
mod record;
mod row;
mod slot;
mod summary;
mod symbols;
mod table;
mod time;
mod trial;
mod unused;
mod writer;

pub use formats::{Event, EventLog};
pub use live::{Arrival, follow};
pub use origin::Data;
pub use reader::{Reader, read_sample};
pub use record::{Id, Record};
pub use summary::Summary;
pub use time::parse_time;
pub use writer::SequenceWriter;
