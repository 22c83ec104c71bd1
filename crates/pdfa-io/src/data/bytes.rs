//! White space, words and names.

/// Between the parts of a symbol or case that comes from several columns.
pub(super) const JOINER: &str = "__";

/// The runs between ASCII white space.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// `bytes` without white space of any script at either end.
#[inline(always)]
pub(super) fn trim(bytes: &[u8]) -> &[u8] {
    match bytes {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] | [] => bytes,
        _ => trim_slowly(bytes.trim_ascii()),
    }
}

fn trim_slowly(bytes: &[u8]) -> &[u8] {
    match bytes {
        [0x80..=0xff, ..] | [.., 0x80..=0xff] => {
            str::from_utf8(bytes).map_or(bytes, |text| text.trim().as_bytes())
        }
        _ => bytes,
    }
}

pub(super) fn has_inner_space(line: &[u8]) -> bool {
    let line = trim(line);
    match line.iter().find(|byte| !byte.is_ascii_graphic()) {
        None => false,
        Some(b' ') => true,
        Some(_) => line.utf8_chunks().any(|chunk| chunk.valid().contains(char::is_whitespace)),
    }
}

/// A name without its case, spacing and punctuation.
pub(super) fn simplify(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The name made of `parts`, in `buffer` if there are several.
#[inline(always)]
pub(super) fn join<'a: 'b, 'b>(
    mut parts: impl ExactSizeIterator<Item = &'a [u8]>,
    buffer: &'b mut Vec<u8>,
) -> &'b [u8] {
    let first = parts.next().unwrap_or_default();
    if parts.len() == 0 {
        return first;
    }
    first.clone_into(buffer);
    parts.for_each(|part| buffer.extend(JOINER.as_bytes().iter().chain(part)));
    buffer
}
