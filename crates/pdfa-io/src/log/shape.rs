//! Masks the parts of a message that are plainly values.

use super::words::{
    CLASSES, VARIABLE, class, is_extension, is_naming_key, is_separator, is_unit, is_weekday, month,
};

/// A longer message is told from others by its first words.
const MOST_WORDS: usize = 64;
/// A longer word is data, and a longer run of punctuation is cut.
const LONGEST_WORD: usize = 100;
/// What stands inside this many brackets is a dump of data.
const DATA_DEPTH: usize = 2;

/// Writes a text in which each run of values is one [`VARIABLE`], and none leads.
#[derive(Debug, Default)]
pub(super) struct ShapeWriter {
    text: String,
    words: usize,
    is_after_variable: bool,
    /// The brackets and quotes within the current run of values that have not been matched there.
    unmatched: Vec<u8>,
}

impl ShapeWriter {
    /// The shape of `message`.
    pub(super) fn mask(&mut self, message: &str) -> &str {
        self.clear();
        let bytes = message.as_bytes();
        let (mut at, mut depth, mut key) = (0, 0usize, "");
        while at < bytes.len() && self.words < MOST_WORDS {
            let from = at;
            while let Some(&byte) = bytes.get(at).filter(|&&byte| is_separator(byte)) {
                match byte {
                    // A logger's name that was abbreviated keeps brackets that never close.
                    b'[' if bytes[..at].ends_with(b".") => {}
                    b'(' | b'[' | b'{' => depth += 1,
                    b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                at += 1;
            }
            let (start, mut classes) = (at, 0);
            while let Some(&byte) = bytes.get(at).filter(|&&byte| !is_separator(byte)) {
                classes |= CLASSES[usize::from(byte)];
                at += 1;
            }
            // A URL's query has separators of its own.
            if bytes.get(at) == Some(&b'=')
                && classes & class::ADDRESS != 0
                && message[start..at].contains('?')
            {
                at += bytes[at..].iter().take_while(|byte| !b" \t\"'])>".contains(byte)).count();
                classes |= class::DIGIT;
            }
            let (before, word) = (&message[from..start], &message[start..at]);
            if word.is_empty() || is_status(key, before, word) {
                self.word(before, word);
            } else if classes & class::DIGIT != 0
                || depth >= DATA_DEPTH
                || is_value(word, classes, &bytes[at..])
                || self.follows_as_value(key, before, word)
            {
                self.variable(before);
            } else {
                self.word(before, word);
            }
            key = word;
        }
        self.finish()
    }

    /// Whether what came before makes `word` a value.
    #[inline]
    fn follows_as_value(&self, key: &str, before: &str, word: &str) -> bool {
        // A dash stands in for a missing field.
        let is_dash =
            word == "-" && (self.is_after_variable || key.is_empty() || before.ends_with('['));
        is_dash
            || self.is_after_variable && before == " " && is_unit(word)
            || matches!(before, "=" | "=\"" | "='" | "\":\"" | "\": \"") && is_naming_key(key)
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.unmatched.clear();
        (self.words, self.is_after_variable) = (0, false);
    }

    #[inline]
    pub(super) fn variable(&mut self, before: &str) {
        if self.is_after_variable || self.words == 0 {
            for byte in before.bytes() {
                if !self.close(byte)
                    && matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"')
                {
                    self.unmatched.push(byte);
                }
            }
        } else {
            // The sign of a number is part of it.
            self.separate(
                before
                    .strip_suffix(['<', '>'])
                    .filter(|rest| rest.ends_with(' '))
                    .unwrap_or(before),
            );
            self.text.push_str(VARIABLE);
        }
        self.is_after_variable = true;
    }

    #[inline]
    pub(super) fn word(&mut self, mut before: &str, word: &str) {
        // Brackets that opened among the values go with them, up to where they close.
        let (mut nested, mut closed) = (0, 0);
        for (at, byte) in before.bytes().enumerate() {
            match byte {
                _ if self.unmatched.is_empty() => break,
                b'(' | b'[' | b'{' => nested += 1,
                b')' | b']' | b'}' if nested > 0 => nested -= 1,
                _ if self.close(byte) => closed = at + 1,
                _ => {}
            }
        }
        before = &before[closed..];
        // So do brackets whose value is missing.
        before = before.strip_prefix(" ()").filter(|_| self.is_after_variable).unwrap_or(before);
        if self.words == 0 {
            self.unmatched.retain(|byte| b"([{".contains(byte));
            before = &before[before.trim_end_matches(['(', '[', '{', '"', '<']).len()..];
        }
        self.text.extend(self.unmatched.drain(..).take(LONGEST_WORD).map(char::from));
        self.separate(before);
        self.text.push_str(word);
        (self.words, self.is_after_variable) = (self.words + 1, false);
    }

    pub(super) fn finish(&mut self) -> &str {
        match self.text.trim_end() {
            "" => VARIABLE,
            text => text,
        }
    }

    /// Takes `byte` as the end of the last unmatched bracket or quote, if it is.
    #[inline]
    fn close(&mut self, byte: u8) -> bool {
        let closes = |open: &mut u8| {
            matches!((*open, byte), (b'(', b')') | (b'[', b']') | (b'{', b'}') | (b'"', b'"'))
        };
        self.unmatched.pop_if(closes).is_some()
    }

    /// Writes punctuation, with each run of spaces and control codes as one space.
    #[inline]
    fn separate(&mut self, before: &str) {
        for byte in before.bytes().take(LONGEST_WORD) {
            if byte.is_ascii_graphic() {
                self.text.push(char::from(byte));
            } else if !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }
}

/// Whether `word` is a code that says what happened, as in `status=500`.
#[inline]
fn is_status(key: &str, before: &str, word: &str) -> bool {
    matches!(word.as_bytes(), [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9'])
        && matches!(before, "=" | "=\"" | "\":" | "\": ")
        && ["status", "status_code", "statuscode"]
            .iter()
            .any(|end| key.to_lowercase().ends_with(end))
}

/// Whether a word with no digit is a value all the same. `rest` is the text after it.
#[inline]
fn is_value(word: &str, classes: u8, rest: &[u8]) -> bool {
    if word.len() == 3 && (month(word.as_bytes()).is_some() || is_weekday(word)) {
        let next =
            rest.iter().position(|&byte| !is_separator(byte)).map_or(&[][..], |at| &rest[at..]);
        return next.first().is_some_and(u8::is_ascii_digit)
            || next.get(..3).and_then(month).is_some();
    }
    let is_address = || word.contains('@') || word.matches(['/', '\\']).count() >= 2;
    let is_host_or_file = || {
        word.trim_end_matches('.').rsplit_once('.').is_some_and(|(name, end)| {
            let is_short = end.len() <= 3 && end.bytes().all(|byte| byte.is_ascii_lowercase());
            matches!(rest, [b':', b'0'..=b'9', ..])
                || is_extension(end)
                || is_short && name.contains('.')
        })
    };
    classes & class::NOT_HEX == 0 && word.len() >= 6
        || word.len() > LONGEST_WORD && word.is_ascii()
        || classes & class::ADDRESS != 0 && is_address()
        || classes & class::DOT != 0 && is_host_or_file()
        // These would read as a slot.
        || matches!(word, "*" | "_") && rest.starts_with(b">")
}
