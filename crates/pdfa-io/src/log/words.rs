//! Words, and the little that is known of them in advance.

/// Stands for a masked value, in a shape and in a template's text.
pub(super) const VARIABLE: &str = "<*>";
/// Stands for any one word or value, in a pattern.
pub(super) const ANY: &str = "<_>";

/// A word, a [`VARIABLE`] or an [`ANY`], with the spaces and punctuation before it. The last token of
/// a text may have an empty word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Token<'a> {
    pub(super) before: &'a str,
    pub(super) word: &'a str,
}

impl Token<'_> {
    pub(super) fn is_constant(&self) -> bool {
        !matches!(self.word, "" | VARIABLE | ANY)
    }
}

/// What a byte can say about its word. A word's classes are those of its bytes, or-ed.
pub(super) mod class {
    pub(in crate::log) const SEPARATOR: u8 = 1;
    pub(in crate::log) const DIGIT: u8 = 2;
    /// A slash, a backslash or an at sign.
    pub(in crate::log) const ADDRESS: u8 = 4;
    pub(in crate::log) const DOT: u8 = 8;
    pub(in crate::log) const NOT_HEX: u8 = 16;
}

pub(super) static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0..=b' ' | b'=' | b',' | b';' | b':' | b'|' | b'"' | b'\'' | b'<' | b'>' | 127 => {
                class::SEPARATOR
            }
            b'(' | b')' | b'[' | b']' | b'{' | b'}' => class::SEPARATOR,
            b'0'..=b'9' => class::DIGIT,
            b'/' | b'\\' | b'@' => class::ADDRESS | class::NOT_HEX,
            b'.' => class::DOT | class::NOT_HEX,
            b'a'..=b'f' | b'A'..=b'F' => 0,
            _ => class::NOT_HEX,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == class::SEPARATOR
}

/// The tokens of a shape or a pattern.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let is_slot = |at: usize| text[at..].starts_with(VARIABLE) || text[at..].starts_with(ANY);
        let bytes = text.as_bytes();
        let start = (0..bytes.len()).find(|&at| !is_separator(bytes[at]) || is_slot(at));
        let start = start.unwrap_or(bytes.len());
        let letters = || bytes[start..].iter().take_while(|&&byte| !is_separator(byte)).count();
        let end = start + if is_slot(start) { ANY.len() } else { letters() };
        let token = Token { before: &text[..start], word: &text[start..end] };
        text = &text[end..];
        (end > 0).then_some(token)
    })
}

/// The month that `word` abbreviates, from 1.
#[inline]
pub(super) fn month(word: &[u8]) -> Option<u32> {
    const MONTHS: [&[u8; 3]; 12] = [
        b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov",
        b"Dec",
    ];
    let word: &[u8; 3] = word.try_into().ok()?;
    MONTHS.iter().position(|&name| name == word).map(|index| index as u32 + 1)
}

#[inline]
pub(super) fn is_weekday(word: &str) -> bool {
    matches!(word, "Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun")
}

/// Whether `word` belongs to the number before it, and may change with that number's size.
#[inline]
#[rustfmt::skip]
pub(super) fn is_unit(word: &str) -> bool {
    matches!(
        word,
        "B" | "kB" | "KB" | "MB" | "GB" | "TB" | "KiB" | "MiB" | "GiB" | "byte" | "bytes"
            | "ns" | "us" | "ms" | "s" | "sec" | "secs" | "second" | "seconds" | "min" | "minute" | "minutes"
            | "AM" | "PM" | "UTC" | "GMT" | "CET" | "CEST" | "EST" | "EDT" | "CST" | "CDT" | "PST" | "PDT"
    )
}

/// Whether `word` commonly ends the name of a file or a domain.
#[rustfmt::skip]
pub(super) fn is_extension(word: &str) -> bool {
    matches!(
        word,
        "com" | "org" | "net" | "io" | "exe" | "dll" | "so" | "jar" | "sh" | "py" | "js" | "php" | "html" | "css"
            | "txt" | "log" | "conf" | "json" | "xml" | "yaml" | "csv" | "pdf" | "png" | "jpg" | "zip" | "gz" | "tmp"
    )
}

pub(super) fn is_level(word: &str) -> bool {
    let levels = [
        "trace", "debug", "info", "notice", "warn", "warning", "error", "severe", "critical",
        "fatal",
    ];
    levels.iter().any(|level| word.eq_ignore_ascii_case(level))
}

/// Whether the value of this key names a thing, whatever it looks like.
#[inline]
pub(super) fn is_naming_key(key: &str) -> bool {
    let ends = |end: &str| {
        key.len()
            .checked_sub(end.len())
            .is_some_and(|at| key.as_bytes()[at..].eq_ignore_ascii_case(end.as_bytes()))
    };
    let is_id =
        matches!(key, "id" | "uid") || ["_id", "Id", "ID"].iter().any(|end| key.ends_with(end));
    is_id
        || ["user", "username", "customer", "host", "hostname", "session", "email"]
            .into_iter()
            .any(ends)
}

/// Whether the word after this one is usually somebody or something's name.
pub(super) fn introduces_a_name(word: &str) -> bool {
    matches!(word, "for" | "from" | "by" | "as" | "name")
}

/// Whether `word` says how something went, under whatever key.
pub(super) fn is_outcome(word: &str) -> bool {
    let outcomes = ["ok", "success", "successful", "fail", "failure", "timeout", "allow", "deny"];
    outcomes.iter().any(|outcome| word.eq_ignore_ascii_case(outcome))
}

/// Whether the value of this key says what happened.
pub(super) fn is_event_key(key: &str) -> bool {
    let ends = [
        "event",
        "action",
        "op",
        "operation",
        "method",
        "state",
        "status",
        "result",
        "outcome",
        "verdict",
        "decision",
        "level",
        "msg",
        "message",
        "step",
        "command",
        "cmd",
    ];
    let key = key.to_ascii_lowercase();
    ends.iter().any(|end| key.ends_with(end))
}
