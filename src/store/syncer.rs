//! Syncs files on threads of its own, so that their writers can go on working.

use super::directory::StoredFile;
use crate::{error::Result, machine::spawn};
use crossbeam::channel::{self, Sender};
use std::{sync::OnceLock, thread};

/// The files that may wait for each thread. This bounds what the system holds unwritten.
const WAITING_PER_THREAD: usize = 2;

pub(crate) struct Syncer {
    files: Sender<Box<dyn StoredFile>>,
}

impl Syncer {
    /// Does `work`, and then waits until every file that it has handed over is synced.
    pub fn during<T>(threads: usize, work: impl FnOnce(&Syncer) -> Result<T>) -> Result<T> {
        let (files, waiting) =
            channel::bounded::<Box<dyn StoredFile>>(WAITING_PER_THREAD * threads);
        let first_failure = OnceLock::new();
        let sync_all = || {
            for error in waiting.iter().filter_map(|file| file.sync().err()) {
                first_failure.get_or_init(|| error);
            }
        };
        let done = thread::scope(|scope| {
            let syncer = Syncer { files };
            for _ in 0..threads {
                spawn(scope, threads, sync_all)?;
            }
            work(&syncer)
        })?;
        first_failure.into_inner().map_or(Ok(done), Err)
    }

    /// Takes a file that has been written. Waits while too many others do.
    pub fn sync(&self, file: Box<dyn StoredFile>) {
        let sent = self.files.send(file);
        assert!(sent.is_ok(), "the receiver outlives the syncer");
    }

    /// Whether files come faster than the disk takes them.
    pub fn is_behind(&self) -> bool {
        !self.files.is_empty()
    }
}
