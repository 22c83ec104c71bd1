//! The commands that make models.

mod adaptive;
mod pac;
mod safeguards;

use pdfa_core::{RandomTarget, seeded_rng};
use pdfa_io::Model;

use crate::common::Folder;

/// A folder with `target.json`, and `data.txt`: 3,000 sequences in sorted order.
fn folder() -> Folder {
    let folder = Folder::new();
    let target = RandomTarget::new(4, 3).generate(&mut seeded_rng(1));
    Model::new(target).save(folder.path("target.json")).unwrap();
    folder.write("data.txt", "open close\n".repeat(2000) + &"open read close\n".repeat(1000));
    folder
}

/// A folder that also has `drawn.txt`, drawn from the target.
fn folder_with_draws(count: usize) -> Folder {
    let folder = folder();
    folder.text(&format!("sample target.json -n {count} --seed 1 -o drawn.txt"));
    folder
}
