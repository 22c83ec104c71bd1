//! Finds the case that a line belongs to.

use std::ops::Range;

use regex::{CaptureLocations, Regex};

use crate::error::{Error, Result, quote};

/// A regular expression whose first match in a line gives its case: the first group that took
/// part, or else all of the match.
#[derive(Clone, Debug)]
pub struct CasePattern {
    regex: Regex,
    groups: CaptureLocations,
}

impl CasePattern {
    /// # Errors
    ///
    /// If `pattern` is not a regular expression.
    pub fn new(pattern: &str) -> Result<Self> {
        let regex = Regex::new(pattern).map_err(|error| {
            let reason = error.to_string();
            let reason = reason.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::invalid(format!(
                "the case pattern {} is no regular expression: {reason}",
                quote(pattern)
            ))
        })?;
        Ok(Self { groups: regex.capture_locations(), regex })
    }

    /// Where in `line` the case's id stands.
    #[inline]
    pub(super) fn find(&mut self, line: &str) -> Option<Range<usize>> {
        let found = if self.groups.len() == 1 {
            self.regex.find(line)?.range()
        } else {
            self.regex.captures_read(&mut self.groups, line)?;
            (1..self.groups.len()).find_map(|group| self.groups.get(group)).map(|(a, b)| a..b)?
        };
        (!found.is_empty()).then_some(found)
    }
}
