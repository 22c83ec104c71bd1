//! What is known before a file is opened.

use pdfa_core::Alphabet;

use crate::data::table::Plan;
use crate::options::{ReadOptions, Splitting};

#[derive(Clone, Copy)]
pub(in crate::data) struct Context<'a> {
    /// With what a model or an earlier file has settled.
    pub(in crate::data) options: &'a ReadOptions,
    /// What the user asked for.
    pub(in crate::data) given: &'a Splitting,
    /// The alphabet of the model that the data is for.
    pub(in crate::data) known: Option<&'a Alphabet>,
    /// The columns that the file's folders name, with their values.
    pub(in crate::data) partition: &'a [(String, String)],
    /// That of the last table of events, which others with its columns follow.
    pub(in crate::data) earlier: Option<&'a Plan>,
    /// Whether each event is wanted as it arrives, so that a pipe must not be kept waiting.
    pub(in crate::data) is_live: bool,
}

impl<'a> Context<'a> {
    pub(in crate::data) fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            given: &options.splitting,
            known: None,
            partition: &[],
            earlier: None,
            is_live: false,
        }
    }

    /// Whether `word` is a symbol of the model.
    pub(super) fn knows(&self, word: Option<&[u8]>) -> bool {
        let name = word.and_then(|word| str::from_utf8(word).ok());
        self.known.zip(name).is_some_and(|(known, name)| known.id(name).is_some())
    }
}
