//! The subtrees of a sweep that no thread has yet: its seeds, and what busy threads give away.

use super::{block::Block, seeds::Seeds};
use crate::machine::lock;
use crossbeam::utils::Backoff;
use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::*},
    },
    time::Duration,
};

/// How long a thread sleeps between looks for work, once it has spun for a while.
const NAP: Duration = Duration::from_micros(20);

pub(super) struct Backlog {
    seeds: Seeds,
    /// Subtrees that busy threads have put up for idle ones to steal.
    offers: Mutex<Vec<Block>>,
    /// Threads that hold work, and offers not yet taken. All is done when this is 0 and no seeds
    /// are left.
    busy: AtomicUsize,
    /// Threads that wait for an offer.
    hungry: AtomicUsize,
    ended: AtomicBool,
}

impl Backlog {
    pub fn new(seeds: Seeds) -> Backlog {
        Backlog {
            seeds,
            offers: Mutex::default(),
            busy: AtomicUsize::new(0),
            hungry: AtomicUsize::new(0),
            ended: AtomicBool::new(false),
        }
    }

    /// Tells every thread to stop, whatever is left.
    pub fn end(&self) {
        self.ended.store(true, Relaxed);
    }

    pub fn is_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    /// Waits for nodes, unless there will be no more. The thread then counts as busy until it calls
    /// [`rest`](Self::rest).
    pub fn take(&self) -> Option<Block> {
        self.busy.fetch_add(1, AcqRel);
        if !self.is_ended()
            && let Some(seeds) = self.seeds.take()
        {
            return Some(seeds);
        }
        self.rest();
        self.hungry.fetch_add(1, Relaxed);
        let offer = self.wait_for_offer();
        self.hungry.fetch_sub(1, Relaxed);
        offer
    }

    pub fn rest(&self) {
        self.busy.fetch_sub(1, AcqRel);
    }

    /// Whether a thread waits that no offer is there for.
    pub fn is_wanting(&self) -> bool {
        let hungry = self.hungry.load(Relaxed);
        hungry > 0 && hungry > lock(&self.offers).len()
    }

    pub fn offer(&self, nodes: Block) {
        self.busy.fetch_add(1, AcqRel);
        lock(&self.offers).push(nodes);
    }

    /// An offer's count in `busy` passes to the thread that takes it.
    fn wait_for_offer(&self) -> Option<Block> {
        let backoff = Backoff::new();
        while !self.is_ended() && self.busy.load(Acquire) > 0 {
            if let Some(nodes) = lock(&self.offers).pop() {
                return Some(nodes);
            }
            if backoff.is_completed() {
                std::thread::sleep(NAP);
            } else {
                backoff.snooze();
            }
        }
        None
    }
}
