//! Numbers the cases of a log in order of first appearance, beside the thread that reads.

use std::hash::BuildHasher;
use std::hint::black_box;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use foldhash::fast::RandomState;

use crate::error::{Error, Result};
use crate::input::text;
use crate::swar::{packed, unusual};

/// How many runs of events go to the other thread at once.
const BATCH: usize = 1 << 14;

/// How many lookups are made together, so that their cache misses overlap.
const TOGETHER: usize = 256;

/// How many recent cases are kept at hand. In most logs far fewer are open at once than there are.
const RECENT: usize = 1 << 15;

/// Takes the id of each event in turn. A zero stands between its parts, so that no two run together.
#[derive(Default)]
pub(super) struct CaseNumberer {
    batch: Batch,
    hasher: RandomState,
    /// For an id of several parts.
    joined: Vec<u8>,
    /// It starts with the first full batch.
    worker: Option<(SyncSender<Batch>, JoinHandle<CaseIds>)>,
}

#[derive(Default)]
struct Batch {
    /// The key and length of each run of events with one id. An id of up to 7 bytes is
    /// [`packed`], and others have a hash.
    runs: Vec<(u64, u32)>,
    /// The ids of those runs whose key is a hash.
    long: Names,
}

#[derive(Default)]
pub(super) struct CaseIds {
    names: Names,
    /// A hash table with linear probing, at most three quarters full. Unlike a library's, it tells
    /// where a lookup will begin, so that many can be fetched from memory at once.
    entries: Vec<Entry>,
    /// Copies of the entries last used, each in the one place that its hash gives.
    recent: Vec<Entry>,
    hasher: RandomState,
    /// The case of each event.
    pub(super) of_event: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Entry {
    /// Zero if the entry is free.
    key: u64,
    case: u32,
}

#[derive(Default)]
struct Names {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl CaseNumberer {
    /// Adds an event of the case that `parts` identify.
    #[inline(always)]
    pub(super) fn push<'a>(
        &mut self,
        mut parts: impl ExactSizeIterator<Item = &'a [u8]>,
    ) -> Result<()> {
        let (name, is_checked) = match parts.len() {
            ..2 => (parts.next().unwrap_or_default(), false),
            _ => (join(parts, &mut self.joined)?, true),
        };
        let key = match name.len() {
            ..8 => packed(name),
            _ => self.hasher.hash_one(name) | 1 << 63,
        };
        let Batch { runs, long } = &mut self.batch;
        if let Some(run) = runs.last_mut()
            && run.0 == key
            && (is_packed(key) || long.get(long.ends.len() - 1) == name)
        {
            run.1 += 1;
            return Ok(());
        }
        if !is_checked && !is_plain(name, key) {
            text(name)?;
        }
        if !is_packed(key) {
            long.push(name);
        }
        runs.push((key, 1));
        if runs.len() == BATCH { self.hand_over() } else { Ok(()) }
    }

    #[cold]
    fn hand_over(&mut self) -> Result<()> {
        if self.worker.is_none() {
            let (sender, batches) = mpsc::sync_channel(8);
            let number = move || batches.into_iter().fold(CaseIds::default(), CaseIds::with);
            let worker = (thread::Builder::new().spawn(number))
                .map_err(|error| Error::io("cannot start a thread", error))?;
            self.worker = Some((sender, worker));
        }
        let empty = Batch { runs: Vec::with_capacity(BATCH), ..Batch::default() };
        let full = std::mem::replace(&mut self.batch, empty);
        // Sending fails only if the worker has panicked, which `finish` passes on.
        let _ = self.worker.as_ref().map(|worker| worker.0.send(full));
        Ok(())
    }

    pub(super) fn finish(self) -> CaseIds {
        let Some((sender, worker)) = self.worker else {
            return CaseIds::default().with(self.batch);
        };
        drop(sender);
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).with(self.batch)
    }
}

impl CaseIds {
    fn with(mut self, batch: Batch) -> Self {
        let (mut long_ids, mut hashes) = (0, [0; TOGETHER]);
        for runs in batch.runs.chunks(TOGETHER) {
            self.make_room();
            hashes.iter_mut().zip(runs).for_each(|(hash, run)| *hash = self.hash(run.0));
            self.fetch(runs, &hashes, !batch.long.ends.is_empty());
            for (&(key, length), &hash) in runs.iter().zip(&hashes) {
                long_ids += usize::from(!is_packed(key));
                let long = (!is_packed(key)).then(|| batch.long.get(long_ids - 1));
                let is_it = |entry: Entry| {
                    entry.key == key && long.is_none_or(|id| self.name(entry.case as usize) == id)
                };
                let slot = place(hash, self.recent.len());
                if !is_it(self.recent[slot]) {
                    let at = self.probe(hash, is_it);
                    if self.entries[at].key == 0 {
                        self.entries[at] = Entry { key, case: self.len() as u32 };
                        let short = key.to_le_bytes();
                        self.names.push(long.unwrap_or(&short[..key.ilog2() as usize / 8]));
                    }
                    self.recent[slot] = self.entries[at];
                }
                let case = self.recent[slot].case;
                self.of_event.push(case);
                (1..length).for_each(|_| self.of_event.push(case));
            }
        }
        self
    }

    /// Brings into the cache what the lookups will need, in loops with no branch to mispredict.
    fn fetch(&self, runs: &[(u64, u32)], hashes: &[u64], has_long_ids: bool) {
        let (mut wanted, mut count) = ([0; TOGETHER], 0);
        for (run, &hash) in runs.iter().zip(hashes) {
            wanted[count] = place(hash, self.entries.len());
            count += usize::from(self.recent[place(hash, self.recent.len())].key != run.0);
        }
        black_box(wanted[..count].iter().fold(0, |sum, &at| sum ^ self.entries[at].case));
        if has_long_ids {
            // These are told apart by their text, which is two more steps away.
            for ((own, run), &hash) in wanted.iter_mut().zip(runs).zip(hashes) {
                let recent = self.recent[place(hash, self.recent.len())];
                let found = || self.entries[self.probe(hash, |entry| entry.key == run.0)];
                *own = if recent.key == run.0 { recent } else { found() }.case as usize;
            }
            let Names { ends, bytes } = &self.names;
            wanted
                .iter_mut()
                .for_each(|own| *own = ends.get(own.wrapping_sub(1)).map_or(0, |&at| at));
            let byte = |at: usize| bytes.get(at).map_or(0, |&byte| byte);
            black_box(wanted.iter().fold(0, |sum, &start| sum ^ byte(start) ^ byte(start + 31)));
        }
    }

    #[inline(always)]
    fn hash(&self, key: u64) -> u64 {
        self.hasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The position of the entry that `is_it`, or else of a free one.
    #[inline(always)]
    fn probe(&self, hash: u64, is_it: impl Fn(Entry) -> bool) -> usize {
        let mut at = place(hash, self.entries.len());
        while !is_it(self.entries[at]) && self.entries[at].key != 0 {
            at = (at + 1) & (self.entries.len() - 1);
        }
        at
    }

    fn make_room(&mut self) {
        if 4 * (self.len() + TOGETHER) > 3 * self.entries.len() {
            let larger = vec![Entry::default(); 2 * self.entries.len().max(TOGETHER)];
            self.recent.resize(larger.len().min(RECENT), Entry::default());
            for entry in std::mem::replace(&mut self.entries, larger) {
                if entry.key != 0 {
                    let free = self.probe(self.hash(entry.key), |_| false);
                    self.entries[free] = entry;
                }
            }
        }
    }

    /// Where each case begins if the events are grouped, and then their number. It frees the table.
    pub(super) fn take_starts(&mut self) -> Vec<u32> {
        (self.entries, self.recent) = Default::default();
        let mut starts = vec![0; self.len() + 1];
        self.of_event.iter().for_each(|&case| starts[case as usize + 1] += 1);
        (1..starts.len()).for_each(|case| starts[case] += starts[case - 1]);
        starts
    }

    pub(super) fn len(&self) -> usize {
        self.names.ends.len()
    }

    /// A case's id, with a zero between its parts.
    #[inline]
    pub(super) fn name(&self, case: usize) -> &[u8] {
        self.names.get(case)
    }
}

fn join<'a, 'b>(
    parts: impl Iterator<Item = &'a [u8]>,
    joined: &'b mut Vec<u8>,
) -> Result<&'b [u8]> {
    joined.clear();
    for part in parts {
        joined.extend_from_slice(text(part)?.as_bytes());
        joined.push(0);
    }
    Ok(&joined[..joined.len() - 1])
}

/// A place among `length`, a power of two. The top bits keep entries in order as a table grows.
#[inline(always)]
fn place(hash: u64, length: usize) -> usize {
    (hash >> (64 - length.trailing_zeros())) as usize
}

fn is_packed(key: u64) -> bool {
    key >> 63 == 0
}

/// Whether `name` is surely text, by a test that is quicker than decoding it.
#[inline(always)]
fn is_plain(name: &[u8], key: u64) -> bool {
    let Some(last) = name.last_chunk() else { return unusual(key, name.len()) == 0 };
    let oddities = |bytes: &[u8; 8]| unusual(u64::from_le_bytes(*bytes), 8);
    name.as_chunks().0.iter().fold(oddities(last), |all, bytes| all | oddities(bytes)) == 0
}

impl Names {
    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start..self.ends[index]]
    }

    #[inline]
    fn push(&mut self, name: &[u8]) {
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len());
    }
}
