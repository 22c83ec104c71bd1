//! A folder of part files, as Spark and other engines write one table.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, quote};
use crate::input::{extension, unopened};

/// Partitions nest this deep at most, which also ends a loop of links.
const DEEPEST: usize = 32;

/// What Hive and Spark call the folder of the rows whose value is null.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The columns that the `name=value` folders on the way to a file stand for.
pub(super) type Partition = Vec<(String, String)>;

/// The files that `path` stands for, in order of name: itself, or the parts in a folder.
pub(super) fn parts(path: &Path) -> Result<Vec<(PathBuf, Partition)>> {
    if path == Path::new("-")
        || !path.metadata().map_err(|error| unopened(error).in_file(path))?.is_dir()
    {
        return Ok(vec![(path.to_owned(), Partition::new())]);
    }
    let mut parts = Vec::new();
    add_parts(path, &Partition::new(), &mut parts)?;
    let kind = |part: &(PathBuf, _)| extension(&part.0);
    let problem = match (parts.first(), parts.iter().find(|part| kind(part) != kind(&parts[0]))) {
        (None, _) => "the folder has no data files; check that it is the right one".to_owned(),
        (Some(first), Some(other)) => format!(
            "the folder has files of different kinds, such as {} and {}; name the ones to read",
            quote(name(&first.0)),
            quote(name(&other.0))
        ),
        (Some(_), None) => return Ok(parts),
    };
    Err(Error::invalid(problem).in_file(path))
}

fn add_parts(
    folder: &Path,
    partition: &Partition,
    parts: &mut Vec<(PathBuf, Partition)>,
) -> Result<()> {
    let entries =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| unopened(error).in_file(folder))?;
    paths.sort_by_cached_key(|path| in_natural_order(&name(path)));
    for path in paths {
        let refuse = |problem| Err(Error::invalid(problem).in_file(folder));
        match (name(&path).as_str(), path.is_dir()) {
            ("_delta_log" | ".hoodie", _) => {
                return refuse(
                    "this table keeps old versions of its rows among its files; export it as plain Parquet",
                );
            }
            ("_temporary", _) if !folder.join("_SUCCESS").exists() => {
                return refuse(
                    "the folder is still being written, or its job failed; write it again",
                );
            }
            (name, true) if name.contains('=') && partition.len() < DEEPEST => {
                let (column, value) = name.split_once('=').unwrap_or_default();
                let own =
                    (unescape(column), unescape(if value == NULL_PARTITION { "" } else { value }));
                add_parts(&path, &[&partition[..], &[own]].concat(), parts)?;
            }
            // Marks of success, checksums and the like.
            (name, _) if name.starts_with(['_', '.']) => {}
            (_, true) => {
                return refuse("the folder has other folders in it; name the ones to read");
            }
            (_, false) => parts.push((path, partition.clone())),
        }
    }
    Ok(())
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A key by which `data_2` comes before `data_10`.
fn in_natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}

/// Undoes the `%3A` by which a folder's name holds a colon.
fn unescape(name: &str) -> String {
    percent_encoding::percent_decode_str(name).decode_utf8_lossy().into_owned()
}
