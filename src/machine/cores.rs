//! The cores that a solver's searches share.

use super::threads::{Pool, into_inner, lock};
use crate::error::{Error, Result};
use std::sync::{
    Mutex, OnceLock,
    atomic::{AtomicIsize, Ordering::Relaxed},
};

/// Counts the cores that no search is using. Each board takes one. A hard board borrows the idle
/// cores, and gives them back when new boards arrive.
pub(crate) struct Cores {
    count: usize,
    /// Negative while more threads search than there are cores.
    idle: AtomicIsize,
    pool: OnceLock<Result<Pool>>,
}

/// One core, until dropped.
pub(crate) struct Core<'a>(&'a Cores);

impl Cores {
    pub fn new(count: usize) -> Cores {
        Cores {
            count,
            idle: AtomicIsize::new(count as isize),
            pool: OnceLock::new(),
        }
    }

    /// A thread for each core. They start on first use, and last as long as the solver.
    pub fn pool(&self) -> Result<&Pool> {
        let pool = self.pool.get_or_init(|| Pool::new(self.count));
        pool.as_ref().map_err(Error::clone)
    }

    /// The core of the calling thread, whether or not one is idle.
    pub fn occupy(&self) -> Core<'_> {
        self.idle.fetch_sub(1, Relaxed);
        Core(self)
    }

    /// A core for a helper, if one is idle.
    fn borrow(&self) -> Option<Core<'_>> {
        let take_one = |idle| (idle > 0).then(|| idle - 1);
        self.idle.fetch_update(Relaxed, Relaxed, take_one).ok()?;
        Some(Core(self))
    }

    /// Does `work`, and waits for its helpers. `work` is given a function that starts `help` on an
    /// idle core, and says whether there was one.
    pub fn with_helpers<T: Send>(
        &self,
        help: &(dyn Fn() + Sync),
        mut work: impl FnMut(&dyn Fn() -> bool) -> T + Send,
    ) -> T {
        let helped = self.pool().and_then(|pool| {
            pool.in_place_scope(|scope| {
                let start = |core| {
                    scope.spawn(move |_| {
                        help();
                        drop(core);
                    });
                };
                work(&|| self.borrow().map(start).is_some())
            })
        });
        // If the system refuses threads, the work only takes longer.
        helped.unwrap_or_else(|_| work(&|| false))
    }

    /// Does `work` on both `inputs`: at once if a core is idle, and otherwise in turn.
    pub fn map_both<I: Sync, O: Send>(
        &self,
        inputs: &[I; 2],
        work: impl Fn(&I) -> O + Sync,
    ) -> [O; 2] {
        let [first, second] = inputs;
        if self.within_reach() == 1 {
            return [work(first), work(second)];
        }
        let of_second = Mutex::new(None);
        let help = || *lock(&of_second) = Some(work(second));
        let of_first = self.with_helpers(&help, |start_helper| {
            start_helper();
            work(first)
        });
        let of_second = into_inner(of_second).unwrap_or_else(|| work(second));
        [of_first, of_second]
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
