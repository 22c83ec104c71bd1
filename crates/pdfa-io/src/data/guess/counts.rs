//! Whether a file declares its counts.

use super::head::{HEAD_LINES, Head};
use crate::data::bytes::words;
use crate::data::formats::counted::{Header, fields};
use crate::data::number::whole_number;
use crate::options::Format;

/// PAutomaC or Abbadingo, if the name says so or the first lines keep to the header's counts.
pub(super) fn counted_format(name: &str, head: &Head<'_>) -> Option<Format> {
    const FORMATS: [Format; 2] = [Format::Pautomac, Format::Abbadingo];
    let parts: Vec<&str> = name.split('.').skip(1).collect();
    let named = match parts[..] {
        [.., "abbadingo" | "abd"] | [.., "abbadingo", "train" | "test"] => Some(Format::Abbadingo),
        [.., "pautomac"] | [.., "pautomac" | "spice", "train" | "test"] => Some(Format::Pautomac),
        [.., "spice", "prefix", _] => Some(Format::Pautomac),
        _ => None,
    };
    let mut head = head.lines(true);
    let Some(header) = head.next_filled().and_then(Header::parse) else { return named };
    let (mut lines, mut fits, mut is_in_range) = (0, [0, 0], [true, true]);
    while lines + 1 < HEAD_LINES as u64
        && let Some(line) = head.next_filled()
    {
        lines += 1;
        for (index, format) in FORMATS.into_iter().enumerate() {
            if let Some((_, length, rest)) = fields(line, format)
                && words(rest).count() as u64 == length
            {
                fits[index] += 1;
                is_in_range[index] &=
                    words(rest).all(|word| whole_number(word).is_none() || header.numbers(word));
            }
        }
        // A pipe is kept waiting only while the question is open.
        if fits == [0, 0] && (lines == 2 || head.would_wait()) {
            break;
        }
    }
    let is_dat = parts.last() == Some(&"dat");
    let prefers_abbadingo = named.map_or(is_dat, |format| format == Format::Abbadingo);
    let (preferred, other) = (usize::from(prefers_abbadingo), usize::from(!prefers_abbadingo));
    // People add labels to a PAutomaC file and keep its name, but one odd line does not show that.
    let is_other =
        fits[other] > fits[preferred] && (named.is_none() || fits[other] == lines && lines > 2);
    let best = if is_other { other } else { preferred };
    let (fits, is_in_range) = (fits[best], is_in_range[best]);
    let is_marked = match lines.cmp(&header.sequences) {
        _ if named.is_some() => true,
        _ if is_dat && fits > 0 && 2 * fits >= lines => true,
        std::cmp::Ordering::Equal => 2 * fits > lines && (is_in_range || fits > 2),
        std::cmp::Ordering::Less => fits > 1 && 4 * fits >= 3 * lines && (is_in_range || fits > 4),
        std::cmp::Ordering::Greater => fits > 1 && fits == lines && is_in_range,
    };
    is_marked.then_some(FORMATS[best])
}
