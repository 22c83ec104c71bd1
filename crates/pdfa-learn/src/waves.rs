//! Runs large jobs no more at a time than there are threads.

use rayon::prelude::*;

/// The result of `work` on each of `jobs`, in order.
///
/// In a plain parallel loop, a thread that waits inside one job starts another, and so all of them
/// can come to hold their memory at once.
pub fn in_waves<J: Sync, T: Send>(jobs: &[J], work: impl Fn(&J) -> T + Sync) -> Vec<T> {
    let waves = jobs.chunks(rayon::current_num_threads());
    waves.flat_map(|wave| wave.par_iter().map(&work).collect::<Vec<_>>()).collect()
}
