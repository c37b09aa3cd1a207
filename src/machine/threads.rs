//! Threads of our own, so that rayon's global pool stays the caller's.

use super::resources::available_threads;
use crate::error::{Detail, Error, Result};
use std::{
    fmt::Display,
    sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    thread::{self, Scope, ScopedJoinHandle},
};

/// Locks a mutex whose contents stay usable after a panic in a caller's listener.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the contents of a mutex, even after a panic.
pub(crate) fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Locks for reading, even after a panic.
pub(crate) fn read<T>(shared: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    shared.read().unwrap_or_else(PoisonError::into_inner)
}

/// Locks for writing, even after a panic.
pub(crate) fn write<T>(shared: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    shared.write().unwrap_or_else(PoisonError::into_inner)
}

fn refused(threads: usize, cause: impl Display) -> Error {
    let message = cause.to_string();
    Detail::ThreadsRefused { threads, message }.into()
}

/// Starts one of `threads` threads.
pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    threads: usize,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>> {
    let started = thread::Builder::new().spawn_scoped(scope, work);
    started.map_err(|error| refused(threads, error))
}

/// Threads for rayon's parallel iterators.
pub(crate) struct Pool(rayon::ThreadPool);

impl Pool {
    /// Starts so many `threads`, or one for each core if that is fewer. More would only take turns.
    pub fn new(threads: usize) -> Result<Pool> {
        let threads = threads.min(available_threads());
        let built = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        built.map(Pool).map_err(|error| refused(threads, error))
    }

    /// Runs `work` on the pool, while the calling thread waits.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.outside_other_pools(|| self.0.install(work))?
    }

    /// Runs `work` beside the pool, and then waits for the jobs that it has spawned on the pool.
    pub fn in_place_scope<'scope, T: Send>(
        &self,
        work: impl FnOnce(&rayon::Scope<'scope>) -> T + Send,
    ) -> Result<T> {
        self.outside_other_pools(|| self.0.in_place_scope(work))
    }

    /// Runs `work`, which waits for this pool, on a thread that belongs to no other pool.
    ///
    /// A worker of another rayon pool, as in a caller's `par_iter`, would not just wait. It would
    /// start more of its own pool's jobs, and one of those may wait for ever for a lock or for
    /// memory that this very thread holds.
    fn outside_other_pools<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let is_rayon_worker = rayon::current_thread_index().is_some();
        if !is_rayon_worker || self.0.current_thread_index().is_some() {
            return Ok(work());
        }
        thread::scope(|scope| {
            let joined = spawn(scope, self.0.current_num_threads(), work)?.join();
            Ok(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}
