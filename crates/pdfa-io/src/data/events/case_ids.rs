//! Numbers the cases of a log in order of first appearance.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::data::swar::{packed, unusual};
use crate::error::Result;
use crate::input::text;

/// How many lookups are made together, so that their cache misses overlap.
const BATCH: usize = 256;

/// The ids of cases, with a zero between the parts of each so that no two run together.
#[derive(Default)]
pub(super) struct CaseIds {
    known: Names,
    /// By case. A name of up to 7 bytes is [`packed`], and others have a hash.
    keys: Vec<u64>,
    /// The cases, by the hash of their key. Small entries keep the table in the cache.
    numbers: HashTable<u32>,
    hasher: RandomState,
    /// The key and length of each run of events not yet looked up.
    runs: Vec<(u64, usize)>,
    /// The names of those runs whose key is a hash.
    waiting: Names,
    /// For an id of several parts.
    joined: Vec<u8>,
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
        match self.runs.last_mut() {
            Some(run) if run.0 == key && (is_packed(key) || self.waiting.last() == name) => {
                run.1 += 1;
                return Ok(());
            }
            _ => {}
        }
        let is_plain = is_packed(key) && unusual(key, name.len()) == 0;
        if !is_checked && !is_plain {
            text(name)?;
        }
        if !is_packed(key) {
            self.waiting.push(name);
        }
        self.runs.push((key, 1));
        if self.runs.len() == BATCH {
            self.settle();
        }
        Ok(())
    }

    /// Looks up what is waiting. The methods below see only what has been.
    pub(super) fn settle(&mut self) {
        let Self { known, keys, numbers, hasher, waiting, runs, of_event, .. } = self;
        let likely = |&(key, _): &(u64, usize)| {
            numbers.find(hasher.hash_one(key), |&number| keys[number as usize] == key).copied()
        };
        let likely: Vec<Option<u32>> = runs.iter().map(likely).collect();
        let mut long_names = 0;
        for (&(key, length), likely) in runs.iter().zip(likely) {
            let bytes = key.to_le_bytes();
            let name = if is_packed(key) {
                &bytes[..key.ilog2() as usize / 8]
            } else {
                long_names += 1;
                waiting.get(long_names - 1)
            };
            let is_it = |number: &u32| is_packed(key) || known.get(*number as usize) == name;
            let search = || {
                let is_case = |number: &u32| keys[*number as usize] == key && is_it(number);
                numbers.find(hasher.hash_one(key), is_case).copied()
            };
            let number = likely.filter(is_it).or_else(search).unwrap_or_else(|| {
                let number = keys.len() as u32;
                known.push(name);
                keys.push(key);
                let hash = |&number: &u32| hasher.hash_one(keys[number as usize]);
                *numbers.insert_unique(hash(&number), number, hash).get()
            });
            (0..length).for_each(|_| of_event.push(number));
        }
        runs.clear();
        waiting.bytes.clear();
        waiting.ends.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn of_events(&self) -> impl ExactSizeIterator<Item = usize> {
        self.of_event.iter().map(|&number| number as usize)
    }

    /// Frees all but the names.
    pub(super) fn forget_events(&mut self) {
        (self.of_event, self.numbers) = Default::default();
    }

    /// A case's id, with a zero between its parts.
    pub(super) fn name(&self, number: usize) -> &[u8] {
        self.known.get(number)
    }

    /// The parts of a case's id.
    pub(super) fn parts(&self, number: usize) -> impl Iterator<Item = &str> {
        str::from_utf8(self.known.get(number)).unwrap_or_default().split('\0')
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

fn is_packed(key: u64) -> bool {
    key >> 63 == 0
}

impl Names {
    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start..self.ends[index]]
    }

    #[inline]
    fn last(&self) -> &[u8] {
        self.get(self.ends.len() - 1)
    }

    #[inline]
    fn push(&mut self, name: &[u8]) {
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len());
    }
}
