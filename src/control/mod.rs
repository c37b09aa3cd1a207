//! Progress, cancellation and limits: what a caller passes in to watch and stop long work.

mod budget;
pub mod machine;
pub mod units;

pub(crate) use budget::{Budget, Stop};

use crate::error::{Error, ErrorKind, Result};
use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, Ordering},
};

/// Locks a mutex whose contents stay usable after a panic in a caller's listener.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Something worth telling the user while work goes on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A sentence to show once, such as the news that tables are being built.
    Notice(&'a str),
    /// A breadth-first search, for a table or for a count of distances, has finished a layer.
    #[non_exhaustive]
    Layer {
        /// What is being searched.
        subject: &'a str,
        /// The layer's distance from the goal.
        depth: usize,
        /// The states at exactly that distance.
        states: u64,
        /// The states at that distance or less.
        reached: u64,
        /// All states, where the search is to reach them all.
        total: Option<u64>,
    },
    /// A search for a solution is under way. Sent a few times a second.
    #[non_exhaustive]
    Search {
        /// No solution is shorter than this.
        bound: usize,
        /// The nodes generated so far.
        generated: u64,
        /// The time searched so far.
        seconds: f64,
        /// The value that `generated` is expected to have when this bound is exhausted.
        forecast: Option<u64>,
    },
}

type Listener = dyn Fn(&Event) + Send + Sync;

/// A caller's handle on long work. Clones share one cancellation flag.
///
/// ```
/// use slidetile::{Control, Event};
///
/// let control = Control::new().on_event(|event| {
///     if let Event::Notice(text) = event {
///         eprintln!("{text}");
///     }
/// });
/// control.clone().cancel();
/// assert!(control.is_cancelled());
/// ```
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    listener: Option<Arc<Listener>>,
}

impl Control {
    /// A control that is silent and not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends events to `listener`, which may be called from any thread.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self {
            listener: Some(Arc::new(listener)),
            ..self
        }
    }

    /// Makes all work under this control return [`ErrorKind::Cancelled`] soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The flag that [`cancel`](Self::cancel) sets, for a signal handler to set instead.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// An [`ErrorKind::Cancelled`] error, once cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::new(ErrorKind::Cancelled, "stopped on request"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn send(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener(&event);
        }
    }

    pub(crate) fn notice(&self, text: impl AsRef<str>) {
        self.send(Event::Notice(text.as_ref()));
    }
}

impl std::fmt::Debug for Control {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Control")
            .field("cancelled", &self.is_cancelled())
            .finish_non_exhaustive()
    }
}
