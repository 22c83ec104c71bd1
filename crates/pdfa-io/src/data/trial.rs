//! Tries each piece of advice on the head of the file, so that only what works is offered.

use super::files::Files;
use super::pass::Pass;
use super::slot::Slot;
use super::symbols::Symbols;
use crate::error::{Error, Result};
use crate::options::ReadOptions;
use crate::remedy::Remedy;

/// How many rows or sequences a trial reads.
const TRIAL_ROWS: u64 = 2000;

/// How many problems in a row one piece of advice may solve.
const MOST_STEPS: usize = 4;

/// `error` with its file named, and with only those remedies that work.
#[cold]
pub(super) fn with_tried_advice(error: Error, files: &Files) -> Error {
    let Some(current) = files.paths.get(files.current()) else { return error };
    let mut error = error.in_file(current);
    let index =
        files.paths.iter().position(|path| error.path() == Some(path)).unwrap_or(files.current());
    let proposed = std::mem::take(error.remedies_mut());
    let tried = proposed.into_iter().filter_map(|remedy| try_out(remedy, files, index));
    *error.remedies_mut() = tried.collect();
    error
}

/// `remedy` with the first sequence that it gives, and with whatever else the head turns out to need.
fn try_out(mut remedy: Remedy, files: &Files, index: usize) -> Option<Remedy> {
    for _ in 0..MOST_STEPS {
        let mut options = ReadOptions {
            splitting: files.given.clone(),
            most_rows: Some(TRIAL_ROWS),
            ..files.options.clone()
        };
        remedy.settings.iter().try_for_each(|(name, value)| options.apply(name, value))?;
        let error = match read_head(files.again(index, options)?) {
            Ok(first) => return Some(Remedy { first_sequence: Some(first?), ..remedy }),
            Err(error) => error,
        };
        // The likeliest remedy for the next problem is added, unless it is this problem again.
        let is_new = |name: &str| {
            name != "skip_incomplete" && remedy.settings.iter().all(|old| old.0 != name)
        };
        let next = error
            .remedies()
            .first()
            .filter(|next| next.settings.iter().all(|new| is_new(new.0)))?;
        remedy.settings.extend(next.settings.clone());
    }
    None
}

/// The first sequence, unless the head has no symbols or has brackets stuck to them.
fn read_head(mut files: Files) -> Result<Option<String>> {
    let mut symbols =
        Symbols::new(files.known().cloned().unwrap_or_default(), files.options.limits);
    let (mut pass, mut slot) = (Pass::default(), Slot::default());
    let is_split = files.given.delimiter.is_some();
    while pass.records < TRIAL_ROWS
        && pass.sequences < TRIAL_ROWS << 4
        && pass.advance(&mut files, &mut slot, &mut symbols)?
    {
        let name =
            |symbol: Option<&_>| symbol.map_or("", |&symbol| symbols.alphabet().name(symbol));
        let (first, last) = (name(slot.symbols.first()), name(slot.symbols.last()));
        let is_torn = |[open, close]: [char; 2]| {
            first.contains(open) && !first.contains(close) && last.ends_with(close)
        };
        if is_split && [['[', ']'], ['(', ')'], ['{', '}']].into_iter().any(is_torn) {
            return Ok(None);
        }
    }
    Ok(pass.first.filter(|_| pass.steps > pass.sequences))
}
