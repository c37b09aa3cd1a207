//! Long work, beside an interpreter that stays alive.
//!
//! The work gets a thread of its own, which ends with the call, so that none is missing after a
//! `fork`. The caller's thread waits without the interpreter's lock, and takes that now and then to
//! look for Ctrl-C and to report.

use crate::errors::{Raised, Result};
use pyo3::prelude::*;
use slidetile::{Control, Event};
use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

pub const LOOK_EVERY: Duration = Duration::from_millis(50);

/// What some work has to tell.
#[derive(Default)]
pub struct News {
    /// The boards or states that are done.
    pub done: AtomicU64,
    notices: Mutex<Vec<String>>,
}

impl News {
    /// A control whose notices become news. So do its layers, if they are counted.
    pub fn control(self: &Arc<News>, layers: Layers) -> Control {
        let news = self.clone();
        Control::new().on_event(move |event| match *event {
            Event::Notice(text) => news.notices().push(text.into()),
            Event::Layer { reached, .. } if layers == Layers::Counted => {
                news.done.store(reached, Relaxed);
            }
            _ => {}
        })
    }

    fn notices(&self) -> std::sync::MutexGuard<'_, Vec<String>> {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `listener(done, notices)`, unless a signal's handler raises first.
    pub fn tell(&self, py: Python, listener: &Py<PyAny>) -> PyResult<()> {
        py.check_signals()?;
        let notices = std::mem::take(&mut *self.notices());
        listener.call1(py, (self.done.load(Relaxed), notices))?;
        Ok(())
    }
}

/// Whether the layers of a search are the work itself, or only the building of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layers {
    Counted,
    Ignored,
}

/// Does `work`, which is cancelled if `listener` or a signal's handler raises.
pub fn watched<T: Send>(
    py: Python,
    listener: &Py<PyAny>,
    layers: Layers,
    work: impl FnOnce(&Control, &News) -> Result<T> + Send,
) -> Result<T> {
    let news = Arc::new(News::default());
    let control = news.control(layers);
    let result = py.detach(|| {
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let control = &control;
            let news = &*news;
            let worker = move || drop(sender.send(work(control, news)));
            let started = thread::Builder::new().spawn_scoped(scope, worker);
            started.map_err(Raised::no_thread)?;
            loop {
                match results.recv_timeout(LOOK_EVERY) {
                    Ok(result) => return result,
                    // The scope passes the worker's panic on.
                    Err(RecvTimeoutError::Disconnected) => return Err(Raised::system("a panic")),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| news.tell(py, listener))
                            .inspect_err(|_| control.cancel())?;
                    }
                }
            }
        })
    })?;
    news.tell(py, listener)?;
    Ok(result)
}
