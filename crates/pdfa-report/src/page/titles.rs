//! What the page calls its files.

use std::path::{Component, Path};

/// A name for each path, and different names for different paths.
///
/// A page gets passed around, so it does not tell where on the machine its files were. A relative
/// path keeps its folders, and an absolute one only as many as set it apart.
pub(super) fn titles(paths: &[impl AsRef<Path>]) -> Vec<String> {
    let parts = |path: &Path| -> Vec<String> {
        let parts = path.components().filter(|part| !matches!(part, Component::CurDir));
        parts.rev().map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
    };
    let reversed = Vec::from_iter(paths.iter().map(|path| parts(path.as_ref())));
    let mut sorted = Vec::from_iter(&reversed);
    sorted.sort();
    sorted.dedup();
    let title = |(path, own): (&Path, &Vec<String>)| {
        // The paths that end most like this one are beside it in order.
        let place = sorted.partition_point(|other| *other < own);
        let neighbours = [place.wrapping_sub(1), place + 1].map(|index| sorted.get(index));
        let shared =
            |other: &&Vec<String>| own.iter().zip(*other).take_while(|(a, b)| a == b).count();
        let apart = 1 + neighbours.into_iter().flatten().map(shared).max().unwrap_or(0);
        let typed =
            if path.has_root() { 0 } else { own.iter().take_while(|part| *part != "..").count() };
        let kept = Vec::from_iter(own.iter().take(apart.max(typed)).rev());
        kept.into_iter().collect::<std::path::PathBuf>().to_string_lossy().into_owned()
    };
    paths.iter().map(AsRef::as_ref).zip(&reversed).map(title).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_apart_and_give_away_no_more() {
        let cases: [(&[&str], &[&str]); 6] = [
            (&["./jan/model.json"], &["jan/model.json"]),
            (&["/home/ann/model.json"], &["model.json"]),
            (&["/home/ann/a.json", "/home/ann/a.json"], &["a.json", "a.json"]),
            (&["/x/jan/out/m.json", "/x/feb/out/m.json"], &["jan/out/m.json", "feb/out/m.json"]),
            (&["../m.json", "m.json"], &["../m.json", "m.json"]),
            (&["/x/a/m", "/x/b/m", "/x/b/n"], &["a/m", "b/m", "n"]),
        ];
        for (paths, expected) in cases {
            assert_eq!(titles(paths), expected);
        }
    }
}
