//! Values by name, in the order in which they were last used.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The slot that closes the ring, and holds no value in use.
const HEAD: usize = 0;

/// Slots are reused, so the table allocates only when more names are open than ever before.
#[derive(Debug)]
pub(super) struct Table<T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    by_name: HashTable<u32>,
    /// Seeded, because the names come from users' logs.
    hasher: RandomState,
}

#[derive(Debug, Default)]
struct Slot<T> {
    name: String,
    /// The neighbours in a ring from the least to the most recently used.
    earlier: u32,
    later: u32,
    value: T,
}

impl<T: Default> Table<T> {
    pub(super) fn new() -> Self {
        let (slots, hasher) = (vec![Slot::default()], RandomState::default());
        Self { slots, free: Vec::new(), by_name: HashTable::new(), hasher }
    }

    pub(super) fn len(&self) -> usize {
        self.by_name.len()
    }

    /// The slot of `name`, which becomes the most recently used, and whether it is new. A new slot
    /// holds whatever value was left in it.
    #[inline]
    pub(super) fn touch(&mut self, name: &str) -> (usize, bool) {
        let hash = self.hasher.hash_one(name);
        let found =
            self.by_name.find(hash, |&slot| self.slots[slot as usize].name == name).copied();
        let slot = match found {
            Some(slot) => {
                self.unlink(slot as usize);
                slot
            }
            None => self.insert(name, hash),
        };
        let newest = std::mem::replace(&mut self.slots[HEAD].earlier, slot);
        self.slots[newest as usize].later = slot;
        let own = &mut self.slots[slot as usize];
        (own.earlier, own.later) = (newest, HEAD as u32);
        (slot as usize, found.is_none())
    }

    pub(super) fn oldest(&self) -> Option<usize> {
        Some(self.slots[HEAD].later as usize).filter(|&slot| slot != HEAD)
    }

    #[inline]
    pub(super) fn get(&mut self, slot: usize) -> (&str, &mut T) {
        let Slot { name, value, .. } = &mut self.slots[slot];
        (name, value)
    }

    pub(super) fn remove(&mut self, slot: usize) {
        self.unlink(slot);
        let hash = self.hasher.hash_one(self.slots[slot].name.as_str());
        if let Ok(entry) = self.by_name.find_entry(hash, |&other| other as usize == slot) {
            self.free.push(entry.remove().0);
        }
    }

    fn insert(&mut self, name: &str, hash: u64) -> u32 {
        let Self { slots, free, by_name, hasher } = self;
        let slot = free.pop().unwrap_or_else(|| {
            slots.push(Slot::default());
            u32::try_from(slots.len() - 1).expect("the limit on sessions fits in 32 bits")
        });
        name.clone_into(&mut slots[slot as usize].name);
        by_name
            .insert_unique(hash, slot, |&slot| hasher.hash_one(slots[slot as usize].name.as_str()));
        slot
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let Slot { earlier, later, .. } = self.slots[slot];
        self.slots[earlier as usize].later = later;
        self.slots[later as usize].earlier = earlier;
    }
}
