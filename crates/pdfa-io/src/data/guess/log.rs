//! Tells a raw log, and asks how to cut it into cases.

use pdfa_core::message::option;

use super::head::{Context, Head, ROW_BYTES};
use crate::error::{Error, Result, quote};
use crate::log::{looks_like_log, suggest_case_patterns};
use crate::options::{Format, Splitting};
use crate::remedy::{Refusal, Remedy};

/// The lines by which a log is told, enough to get past a stack trace.
const TELLING_LINES: usize = 100;
/// The lines in which ids that recur are sought.
const SEARCHED_LINES: usize = 2000;

/// Whether the options or the model say that a file with this `name` and `first` line is a raw log.
pub(super) fn is_meant(name: &str, first: &str, context: Context<'_>) -> bool {
    // Sequences that were drawn or written from such a model hold templates already.
    let has_templates = [".csv", ".tsv"].iter().any(|end| name.ends_with(end))
        || ["[\"", "{\"symbols\""].iter().any(|start| first.starts_with(start))
        || first.starts_with("{\"id\":") && first.contains("\"symbols\":[");
    match context.options.format {
        Some(format) => format == Format::Log,
        None => {
            context.given.case_pattern.is_some()
                || context.options.splitting.templates.is_some() && !has_templates
        }
    }
}

/// Whether a file that is no table looks like a raw log, and nothing says how else to read it.
pub(super) fn is_recognised(name: &str, head: &Head<'_>, context: Context<'_>) -> bool {
    let Splitting { unit, delimiter, columns, .. } = context.given;
    let is_open = context.known.is_none()
        && context.options.separator.is_none()
        && (unit, delimiter, &columns.sequence) == (&None, &None, &None)
        && columns.symbol.is_empty()
        && ![".csv", ".tsv"].iter().any(|end| name.ends_with(end));
    is_open && looks_like_log(&text(head.lines(false).take(TELLING_LINES)))
}

/// Fails with proposals unless something cuts the log into sequences. `rival` is why it is no table.
pub(super) fn require_cases(
    head: &Head<'_>,
    rival: Option<Error>,
    context: Context<'_>,
) -> Result<()> {
    let Splitting { case_pattern, columns, gap, window, .. } = &context.options.splitting;
    if case_pattern.is_some() || !columns.case.is_empty() || gap.is_some() || window.is_some() {
        return Ok(());
    }
    let mut lines = head.lines(true);
    let next = || (lines.offset <= ROW_BYTES).then(|| lines.next())?;
    let [pattern, gap, window] = ["case_pattern", "gap", "window"].map(option);
    let mut refusal = Refusal::new(format!(
        "this is a raw log, with an event a line; say which lines belong together with {pattern}, {gap} or {window}"
    ));
    let rivals = rival.iter().flat_map(Error::remedies);
    let is_table = |own: &&Remedy| ["separator", "case", "symbol"].contains(&own.settings[0].0);
    refusal.remedies.extend(rivals.filter(is_table).cloned());
    for found in suggest_case_patterns(&text(std::iter::from_fn(next).take(SEARCHED_LINES))) {
        let purpose = format!(
            "for ids such as {}, which {:.0}% of the first events have, in {} cases",
            quote(&found.example),
            100.0 * found.coverage,
            found.cases
        );
        refusal = refusal.advise(&purpose, &[("case_pattern", &found.pattern)]);
    }
    refusal = refusal.advise("if it has no ids", &[("window", "20")]);
    if context.options.format.is_none() {
        refusal =
            refusal.advise("if each line is a sequence of words after all", &[("format", "lines")]);
    }
    Err(refusal.into())
}

fn text<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    String::from_utf8_lossy(&lines.collect::<Vec<_>>().join(&b'\n')).into_owned()
}
