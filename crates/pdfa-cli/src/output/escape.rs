//! Keeps users' text from acting on a terminal.

use std::io::{self, IsTerminal, Stdout, Write};

/// Standard output for rows. A terminal gets control codes escaped, and a file or pipe the bytes.
pub(crate) struct Screen {
    out: Stdout,
    is_terminal: bool,
    is_json: bool,
}

impl Screen {
    pub(crate) fn new(is_json: bool) -> Self {
        Self { out: io::stdout(), is_terminal: io::stdout().is_terminal(), is_json }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }
}

impl Write for Screen {
    /// Writes all of some whole characters. Line breaks pass, so users' own must be escaped already.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            let mut shown = String::with_capacity(bytes.len());
            for character in String::from_utf8_lossy(bytes).chars() {
                match character != '\n' && acts(character) {
                    true if self.is_json => shown += &format!("\\u{:04x}", u32::from(character)),
                    true => shown.extend(character.escape_default()),
                    false => shown.push(character),
                }
            }
            self.out.write_all(shown.as_bytes())?;
        } else {
            self.out.write_all(bytes)?;
        }
        self.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// `text` with the codes escaped that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if acts(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Whether it is a control code, or reverses the direction of text.
fn acts(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
