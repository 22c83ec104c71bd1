//! Text as a picture shows and measures it.

/// `name` with nothing in it that is invisible, or that XML forbids.
pub(super) fn visible_name(name: &str) -> String {
    if name.is_empty() {
        return "\"\"".to_owned();
    }
    let words = name.len() - name.trim_start().len()..name.trim_end().len();
    let mut shown = String::new();
    for (offset, character) in name.char_indices() {
        match character {
            ' ' if !words.contains(&offset) => shown.push('␣'),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(character.escape_unicode());
            }
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// About the width of `text` in Arial or Helvetica, erring on the wide side.
pub(super) fn width(text: &str, font_size: f64) -> f64 {
    let ems = |character| match character {
        ' ' | 'i' | 'j' | 'l' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' | '\'' => 0.28,
        'r' | '-' | '(' | ')' | '[' | ']' => 0.34,
        'm' | 'w' | 'M' | '%' => 0.87,
        'W' | '@' | '\u{2000}'.. => 1.02,
        'A'..='Z' | '&' | '\u{80}'.. => 0.73,
        _ => 0.57,
    };
    font_size * text.chars().map(ems).sum::<f64>()
}

/// A probability that never rounds to all or nothing unless it is so.
pub(super) fn percent(probability: f64) -> String {
    match 100.0 * probability {
        0.0 => "0%".to_owned(),
        ..0.5 => "<1%".to_owned(),
        99.5..100.0 => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}
