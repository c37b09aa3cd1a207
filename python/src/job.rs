//! Long work on a thread of its own, which Python polls.
//!
//! The loop that waits is in Python. So Python hears Ctrl-C between two polls, and no Python code
//! runs below a Rust frame, which an interpreter that exits could not unwind. The thread ends with
//! the job, so none is missing after a `fork`.

use crate::{
    arrays::BoardArray,
    errors::{Raised, Result},
};
use numpy::PyReadonlyArray1;
use pyo3::{IntoPyObjectExt, prelude::*};
use slidetile::{Control, Event, error::Detail};
use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

const POLL_EVERY: Duration = Duration::from_millis(50);

/// A result, which becomes a Python object once the interpreter's lock is held.
type Item = Box<dyn FnOnce(Python) -> PyResult<Py<PyAny>> + Send>;

#[derive(Default)]
struct Progress {
    /// The boards or states that are done.
    done: AtomicU64,
    notices: Mutex<Vec<String>>,
}

/// The handle by which a job sends its results, reports progress, and learns that it should stop.
#[derive(Clone)]
pub struct Worker {
    pub control: Control,
    progress: Arc<Progress>,
    results: SyncSender<Item>,
    replies: Arc<Mutex<Receiver<Vec<f64>>>>,
}

impl Worker {
    pub fn add_done(&self, count: usize) {
        self.progress.done.fetch_add(count as u64, Relaxed);
    }

    /// A control that reports the states of each finished layer as done.
    pub fn counting_layers(&self) -> Control {
        let progress = self.progress.clone();
        self.control.clone().on_event(move |event| {
            progress.keep_notice(event);
            if let Event::Layer { reached, .. } = *event {
                progress.done.store(reached, Relaxed);
            }
        })
    }

    /// Waits while Python is a result behind. It fails once the job is closed.
    pub fn send<T>(&self, result: T) -> slidetile::Result<()>
    where
        T: for<'py> IntoPyObject<'py> + Send + 'static,
    {
        let sent = self.results.send(Box::new(|py| result.into_py_any(py)));
        Ok(sent.map_err(|_| Detail::Cancelled)?)
    }

    /// Sends some boards, and waits for Python's number for each. It fails once the job is closed.
    pub fn ask(&self, boards: BoardArray) -> slidetile::Result<Vec<f64>> {
        let replies = lock(&self.replies);
        self.send(boards)?;
        Ok(replies.recv().map_err(|_| Detail::Cancelled)?)
    }
}

impl Progress {
    fn keep_notice(&self, event: &Event) {
        if let Event::Notice(text) = *event {
            lock(&self.notices).push(text.into());
        }
    }
}

struct Running {
    results: Receiver<Item>,
    replies: Sender<Vec<f64>>,
    thread: JoinHandle<Result<()>>,
}

#[pyclass(frozen, generic, module = "slidetile._native")]
pub struct Job {
    running: Mutex<Option<Running>>,
    control: Control,
    progress: Arc<Progress>,
    /// The process that has the job's thread.
    process: u32,
}

impl Job {
    /// Starts work that has one result.
    pub fn start<T>(work: impl FnOnce(&Worker) -> Result<T> + Send + 'static) -> Result<Job>
    where
        T: for<'py> IntoPyObject<'py> + Send + 'static,
    {
        Job::stream(|worker| Ok(worker.send(work(worker)?)?))
    }

    /// Starts work that sends any number of results.
    pub fn stream(work: impl FnOnce(&Worker) -> Result<()> + Send + 'static) -> Result<Job> {
        let progress = Arc::new(Progress::default());
        let for_events = progress.clone();
        let control = Control::new().on_event(move |event| for_events.keep_notice(event));
        let (sender, results) = mpsc::sync_channel(1);
        let (replies, receiver) = mpsc::channel();
        let worker = Worker {
            control: control.clone(),
            progress: progress.clone(),
            results: sender,
            replies: Arc::new(Mutex::new(receiver)),
        };
        let started = thread::Builder::new().spawn(move || work(&worker));
        let thread = started.map_err(Raised::no_thread)?;
        Ok(Job {
            running: Mutex::new(Some(Running {
                results,
                replies,
                thread,
            })),
            control,
            progress,
            process: std::process::id(),
        })
    }

    fn is_from_before_fork(&self) -> bool {
        self.process != std::process::id()
    }

    fn receive(&self) -> Result<Option<Item>> {
        let wait = |running: &Running| running.results.recv_timeout(POLL_EVERY);
        let received = lock(&self.running).as_ref().map(wait);
        match received {
            Some(Ok(item)) => Ok(Some(item)),
            Some(Err(RecvTimeoutError::Disconnected)) => self.join().map(|()| None),
            Some(Err(RecvTimeoutError::Timeout)) | None => Ok(None),
        }
    }

    fn join(&self) -> Result<()> {
        let Some(Running {
            results,
            replies,
            thread,
        }) = lock(&self.running).take()
        else {
            return Ok(());
        };
        drop((results, replies));
        let ended = thread.join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

#[pymethods]
impl Job {
    /// Waits a little, and gives the next result if there is one by then.
    fn poll(&self, py: Python) -> Result<Option<Py<PyAny>>> {
        if self.is_from_before_fork() {
            return Err(Raised::system(
                "this work was begun before a fork: begin it in the process that reads it",
            ));
        }
        let item = py.detach(|| self.receive())?;
        Ok(item.map(|convert| convert(py)).transpose()?)
    }

    /// Answers the boards that the last poll gave.
    fn reply(&self, estimates: PyReadonlyArray1<f64>) {
        if let Some(running) = &*lock(&self.running) {
            running.replies.send(estimates.as_array().to_vec()).ok();
        }
    }

    fn is_running(&self) -> bool {
        lock(&self.running).is_some()
    }

    /// The boards or states that are done, and the notices since the last call.
    fn progress(&self) -> (u64, Vec<String>) {
        let notices = std::mem::take(&mut *lock(&self.progress.notices));
        (self.progress.done.load(Relaxed), notices)
    }

    /// Stops the work, and waits until it has let go of its memory and its folder.
    fn close(&self, py: Python) {
        if self.is_from_before_fork() {
            // Its thread is not here to be joined or detached.
            std::mem::forget(self.running.try_lock().map(|mut running| running.take()));
            return;
        }
        self.control.cancel();
        py.detach(|| self.join()).ok();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
