//! The memory that a solver's searches share.
//!
//! Nobody knows beforehand how much a search will need, so each takes memory as it grows. If all
//! that ran short then waited, each holding some, they would wait for ever. So only one may wait:
//! the first to run short gets priority, and keeps it until it ends. Any other that runs short
//! gives back all that it has, and starts again once it can have the priority itself.
//!
//! So the searches keep to one limit together, each starts at most twice, and none fails for want
//! of memory that it would have had alone.

use crate::machine::lock;
use std::sync::Mutex;

/// The memory of all searches.
pub(crate) struct SharedMemory(Mutex<FreeMemory>);

struct FreeMemory {
    free: u64,
    priority: Priority,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Priority {
    Vacant,
    Held,
    /// The holder is short of memory, so nobody else gets any.
    Waiting,
}

/// The memory of one search. Dropping it gives back the memory and the priority.
pub(crate) struct MemoryShare<'a> {
    shared_memory: &'a SharedMemory,
    limit: u64,
    holding: Mutex<Holding>,
}

#[derive(Default)]
struct Holding {
    bytes: u64,
    has_priority: bool,
}

/// The reply to a request for memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grant {
    Given,
    /// The request is more than the share may ever have.
    OverLimit,
    /// The share has the priority, and should ask again.
    NotYet,
    /// Another share has the priority.
    Preempted,
}

impl SharedMemory {
    pub fn new(bytes: u64) -> SharedMemory {
        SharedMemory(Mutex::new(FreeMemory {
            free: bytes,
            priority: Priority::Vacant,
        }))
    }

    /// A share that may hold `limit` bytes, which must be no more than the shared memory has.
    pub fn open(&self, limit: u64) -> MemoryShare<'_> {
        MemoryShare {
            shared_memory: self,
            limit,
            holding: Mutex::default(),
        }
    }

    /// A share that has the priority, unless another has it.
    pub fn open_with_priority(&self, limit: u64) -> Option<MemoryShare<'_>> {
        let mut balance = lock(&self.0);
        if balance.priority != Priority::Vacant {
            return None;
        }
        balance.priority = Priority::Held;
        drop(balance);
        let share = self.open(limit);
        lock(&share.holding).has_priority = true;
        Some(share)
    }
}

impl MemoryShare<'_> {
    pub(super) fn limit(&self) -> u64 {
        self.limit
    }

    /// Asks for `bytes` more, which the search cannot do without.
    pub(super) fn take(&self, bytes: u64) -> Grant {
        let mut holding = lock(&self.holding);
        if bytes > self.limit - holding.bytes {
            return Grant::OverLimit;
        }
        let mut balance = lock(&self.shared_memory.0);
        let may_take = holding.has_priority || balance.priority != Priority::Waiting;
        if may_take && bytes <= balance.free {
            balance.free -= bytes;
            holding.bytes += bytes;
            if holding.has_priority {
                balance.priority = Priority::Held;
            }
            return Grant::Given;
        }
        if !holding.has_priority && balance.priority != Priority::Vacant {
            return Grant::Preempted;
        }
        holding.has_priority = true;
        balance.priority = Priority::Waiting;
        Grant::NotYet
    }

    /// Takes as many of `bytes` more as can be spared, and returns how many.
    pub(super) fn take_spare(&self, bytes: u64) -> u64 {
        let mut holding = lock(&self.holding);
        let mut balance = lock(&self.shared_memory.0);
        if balance.priority == Priority::Waiting {
            return 0;
        }
        let taken = bytes.min(balance.free).min(self.limit - holding.bytes);
        balance.free -= taken;
        holding.bytes += taken;
        taken
    }

    pub(super) fn give_back(&self, bytes: u64) {
        lock(&self.holding).bytes -= bytes;
        lock(&self.shared_memory.0).free += bytes;
    }
}

impl Drop for MemoryShare<'_> {
    fn drop(&mut self) {
        let holding = lock(&self.holding);
        let mut balance = lock(&self.shared_memory.0);
        balance.free += holding.bytes;
        if holding.has_priority {
            balance.priority = Priority::Vacant;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_to_run_short_waits_and_the_others_make_way() {
        let shared_memory = SharedMemory::new(100);
        let first = shared_memory.open(100);
        let second = shared_memory.open(100);
        assert_eq!(first.take(50), Grant::Given);
        assert_eq!(second.take(40), Grant::Given);
        assert_eq!(first.take(51), Grant::OverLimit);

        assert_eq!(first.take(20), Grant::NotYet);
        assert_eq!(second.take(1), Grant::Preempted);
        assert_eq!(second.take_spare(1), 0);
        drop(second);
        assert!(shared_memory.open_with_priority(100).is_none());
        assert_eq!(first.take(20), Grant::Given);
        assert_eq!(shared_memory.open(100).take_spare(100), 30);

        drop(first);
        let again = shared_memory.open_with_priority(100).unwrap();
        assert_eq!(again.take(100), Grant::Given);
    }
}
