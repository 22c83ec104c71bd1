//! Numbers the cases of a log in order of first appearance.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::Result;
use crate::input::text;

/// How many lookups are made together, so that their cache misses overlap.
const BATCH: usize = 256;

/// The ids of cases, with a zero between the parts of each so that no two run together.
#[derive(Default)]
pub(super) struct CaseIds {
    known: Names,
    /// Each case's key and number. A name of up to 7 bytes is its own key; others have a hash.
    numbers: HashTable<(u64, u32)>,
    hasher: RandomState,
    /// The name of each run of events not yet looked up, and the run's key and length.
    waiting: Names,
    runs: Vec<(u64, usize)>,
    /// The case of each event that has been looked up.
    of_event: Vec<u32>,
}

#[derive(Default)]
struct Names {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl CaseIds {
    /// Adds an event of the case that `parts` identify.
    #[inline]
    pub(super) fn push<'a>(&mut self, parts: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let Names { bytes, ends } = &mut self.waiting;
        let start = bytes.len();
        for (index, part) in parts.enumerate() {
            if !part.iter().all(|byte| matches!(byte, 1..0x80)) {
                text(part).inspect_err(|_| bytes.truncate(start))?;
            }
            bytes.extend((index > 0).then_some(0));
            bytes.extend_from_slice(part);
        }
        let (earlier, name) = bytes.split_at(start);
        let key = match name.len() {
            ..8 => name.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)),
            _ => self.hasher.hash_one(name) | 1 << 63,
        };
        let last = || &earlier[ends.len().checked_sub(2).map_or(0, |before| ends[before])..];
        match self.runs.last_mut() {
            Some(run) if run.0 == key && (is_name(key) || last() == name) => {
                run.1 += 1;
                bytes.truncate(start);
            }
            _ => {
                ends.push(bytes.len());
                self.runs.push((key, 1));
            }
        }
        if self.runs.len() == BATCH {
            self.settle();
        }
        Ok(())
    }

    /// Looks up what is waiting. The methods below see only what has been.
    pub(super) fn settle(&mut self) {
        let Self { known, numbers, hasher, waiting, runs, of_event, .. } = self;
        let likely = |run: &(u64, usize)| {
            numbers.find(hasher.hash_one(run.0), |entry| entry.0 == run.0).map(|entry| entry.1)
        };
        let likely: Vec<Option<u32>> = runs.iter().map(likely).collect();
        for (index, (&(key, length), likely)) in runs.iter().zip(likely).enumerate() {
            let (name, hash) = (waiting.get(index), hasher.hash_one(key));
            let is_it = |number: &u32| is_name(key) || known.get(*number as usize) == name;
            let search = || Some(numbers.find(hash, |entry| entry.0 == key && is_it(&entry.1))?.1);
            let number = match likely.filter(is_it).or_else(search) {
                Some(number) => number,
                None => {
                    let number = known.ends.len() as u32;
                    known.push(name);
                    numbers.insert_unique(hash, (key, number), |entry| hasher.hash_one(entry.0));
                    number
                }
            };
            of_event.extend(std::iter::repeat_n(number, length));
        }
        runs.clear();
        waiting.bytes.clear();
        waiting.ends.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.known.ends.len()
    }

    pub(super) fn of_events(&self) -> impl Iterator<Item = usize> {
        self.of_event.iter().map(|&number| number as usize)
    }

    /// The parts of a case's id.
    pub(super) fn parts(&self, number: usize) -> impl Iterator<Item = &str> {
        str::from_utf8(self.known.get(number)).unwrap_or_default().split('\0')
    }
}

fn is_name(key: u64) -> bool {
    key >> 63 == 0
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
