//! Kinds of value that several options take.

/// An amount of memory, such as `512M`.
pub(crate) fn parse_bytes(text: &str) -> Result<usize, &'static str> {
    parse_size(text).map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// A whole number, perhaps with a binary unit.
pub(crate) fn parse_size(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = text[digits.len()..].to_ascii_uppercase();
    let unit = unit.trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let size = digits.trim().parse().ok().zip(power);
    size.map(|(number, power)| u64::saturating_mul(number, 1 << (10 * power)))
        .ok_or("expected a whole number, then K, M, G or T")
}

/// A share or rate that is neither none nor all.
pub(crate) fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    (text.parse().ok().filter(|&share| share > 0.0 && share < 1.0))
        .ok_or("expected a number strictly between 0 and 1, such as 0.01")
}
