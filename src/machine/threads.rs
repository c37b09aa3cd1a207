//! Threads of our own, so that rayon's global pool stays the caller's.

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

/// As [`lock`], for good.
pub(crate) fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// As [`lock`], beside other readers.
pub(crate) fn read<T>(shared: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    shared.read().unwrap_or_else(PoisonError::into_inner)
}

/// As [`lock`], once there are no readers.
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
    pub fn new(threads: usize) -> Result<Pool> {
        let built = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        built.map(Pool).map_err(|error| refused(threads, error))
    }

    /// Runs `work` on the pool, while the calling thread does nothing else.
    ///
    /// A worker of another rayon pool, as in a caller's `par_iter`, would not just wait for
    /// `install`. It would start more of its own pool's jobs, and one of those may wait for ever
    /// for a lock or for memory that this very thread holds. So a plain thread waits in its place.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let is_rayon_worker = rayon::current_thread_index().is_some();
        if !is_rayon_worker || self.0.current_thread_index().is_some() {
            return self.0.install(work);
        }
        thread::scope(|scope| {
            let waiter = spawn(scope, self.0.current_num_threads(), || self.0.install(work))?;
            waiter
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
