//! The cores that a solver's searches share.

use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicIsize, Ordering::Relaxed},
    thread,
};

/// Counts the cores that no search is using. Each board takes one; a hard board borrows the idle
/// ones, and gives them back when new boards arrive.
pub(crate) struct Cores {
    /// Negative while more threads search than there are cores.
    idle: AtomicIsize,
}

/// One core, until dropped.
pub(crate) struct Core<'a>(&'a Cores);

impl Cores {
    pub fn new(threads: usize) -> Cores {
        Cores {
            idle: AtomicIsize::new(threads as isize),
        }
    }

    /// The core of the calling thread, whether or not one is idle.
    pub fn occupy(&self) -> Core<'_> {
        self.idle.fetch_sub(1, Relaxed);
        Core(self)
    }

    /// A core for a helper, if one is idle.
    pub fn borrow(&self) -> Option<Core<'_>> {
        let take_one = |idle| (idle > 0).then(|| idle - 1);
        self.idle.fetch_update(Relaxed, Relaxed, take_one).ok()?;
        Some(Core(self))
    }

    /// Does `work` on both `inputs`: at once if a core is idle, and otherwise in turn.
    pub fn map_both<I: Sync, O: Send>(
        &self,
        inputs: &[I; 2],
        work: impl Fn(&I) -> O + Sync,
    ) -> [O; 2] {
        let [first, second] = inputs;
        let work = &work;
        thread::scope(|scope| {
            let helper = self.borrow().and_then(|core| {
                let help = move || {
                    let _core = core;
                    work(second)
                };
                thread::Builder::new().spawn_scoped(scope, help).ok()
            });
            let of_first = work(first);
            let of_second = match helper {
                Some(helper) => helper.join().unwrap_or_else(|panic| resume_unwind(panic)),
                None => work(second),
            };
            [of_first, of_second]
        })
    }

    /// The threads that a search which has one core could run on now.
    pub fn within_reach(&self) -> usize {
        1 + self.idle.load(Relaxed).max(0) as usize
    }

    /// Whether helpers should give their cores back.
    pub fn are_overbooked(&self) -> bool {
        self.idle.load(Relaxed) < 0
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.idle.fetch_add(1, Relaxed);
    }
}
