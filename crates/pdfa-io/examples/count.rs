//! Streams data files and prints their commonest symbols.
//!
//! `cargo run -p pdfa-io --example count -- log.csv`

use pdfa_io::{ReadOptions, Reader};

const BUILT_IN: &str = "case,activity,time\nA,close,2\nB,open,1\nA,open,1\n";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let mut paths: Vec<std::path::PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    if paths.is_empty() {
        paths.push(folder.path().join("log.csv"));
        std::fs::write(&paths[0], BUILT_IN)?;
    }

    let mut reader = Reader::open(&paths, &ReadOptions::default())?;
    let mut counts: Vec<u64> = Vec::new();
    while let Some(record) = reader.next_record()? {
        counts.resize(record.alphabet.len(), 0);
        record.symbols.iter().for_each(|symbol| counts[symbol.index()] += record.count);
    }

    println!("{}", reader.summary());
    let mut ranked: Vec<(u64, &str)> = counts.into_iter().zip(reader.alphabet().names()).collect();
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    ranked.iter().take(5).for_each(|(count, name)| println!("{count:>12}  {name:?}"));
    Ok(())
}
