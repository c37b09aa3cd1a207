//! A caller's handle on long work.

use super::event::{Event, Warning};
use crate::error::{Detail, Result};
use crossbeam::utils::CachePadded;
use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Between two tries of something that is waited for, a thread sleeps for this part of its wait so
/// far, within these limits. So it is never much later than it need be, and leaves its core alone.
const SLEEPS_PER_WAIT: u32 = 32;
const SHORTEST_SLEEP: Duration = Duration::from_micros(100);
const LONGEST_SLEEP: Duration = Duration::from_millis(20);

type EventListener = dyn Fn(&Event) + Send + Sync;
type WarningListener = dyn Fn(&Warning) + Send + Sync;

/// A caller's handle on long work. Clones share one cancellation flag, which this crate never sets.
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
    /// Every board of a batch has a clone, so the count of references changes all the time. The padding
    /// keeps that count out of the cache line that searches read.
    shared: Arc<CachePadded<Shared>>,
    /// The id of the batch's board that the work is for.
    board: Option<Arc<str>>,
}

#[derive(Clone, Default)]
struct Shared {
    cancelled: Arc<AtomicBool>,
    /// The flags of the controls that this one is a [`child`](Self::child) of.
    ancestors: Vec<Arc<AtomicBool>>,
    on_event: Option<Arc<EventListener>>,
    on_warning: Option<Arc<WarningListener>>,
}

impl Control {
    /// A control that is silent and not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends events to `listener`, which may be called from any thread. The work waits for it, so
    /// it must not call the solver that it is listening to.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.changed(|shared| shared.on_event = Some(Arc::new(listener)))
    }

    /// Sends warnings to `listener`, as data. Without one, each is sent in words as an
    /// [`Event::Notice`].
    #[must_use]
    pub fn on_warning(self, listener: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.changed(|shared| shared.on_warning = Some(Arc::new(listener)))
    }

    /// A changed copy. Its clones stay as they are.
    fn changed(mut self, change: impl FnOnce(&mut Shared)) -> Self {
        let shared: &mut CachePadded<Shared> = Arc::make_mut(&mut self.shared);
        change(shared);
        self
    }

    /// Makes all work under this control soon return an error of the kind
    /// [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.shared.cancelled.load(Relaxed)
            || self.shared.ancestors.iter().any(|flag| flag.load(Relaxed))
    }

    /// The flag that [`cancel`](Self::cancel) sets, for a signal handler to set instead.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.shared.cancelled.clone()
    }

    /// An error of the kind [`Cancelled`](crate::ErrorKind::Cancelled), once cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Detail::Cancelled.into());
        }
        Ok(())
    }

    /// A control with the same listeners. Cancelling this one cancels it, but not the other way
    /// round.
    pub(crate) fn child(&self) -> Control {
        self.clone().changed(|shared| {
            let inherited = std::mem::take(&mut shared.cancelled);
            shared.ancestors.push(inherited);
        })
    }

    /// The same control, whose events name a board by its `id`.
    pub(crate) fn for_board(&self, id: &str) -> Control {
        Control {
            shared: self.shared.clone(),
            board: Some(id.into()),
        }
    }

    pub(crate) fn board(&self) -> Option<&str> {
        self.board.as_deref()
    }

    /// The same control, without its listeners.
    pub(crate) fn silent(&self) -> Control {
        self.clone().changed(|shared| {
            shared.on_event = None;
            shared.on_warning = None;
        })
    }

    /// Tries `attempt` until it gives something, or the work is cancelled.
    pub(crate) fn wait_for<T>(&self, mut attempt: impl FnMut() -> Option<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            if let Some(found) = attempt() {
                return Ok(found);
            }
            self.check()?;
            let sleep = started.elapsed() / SLEEPS_PER_WAIT;
            std::thread::sleep(sleep.clamp(SHORTEST_SLEEP, LONGEST_SLEEP));
        }
    }

    pub(crate) fn send(&self, event: Event) {
        if let Some(listener) = &self.shared.on_event {
            listener(&event);
        }
    }

    pub(crate) fn notice(&self, text: impl AsRef<str>) {
        self.send(Event::Notice(text.as_ref()));
    }

    pub(crate) fn warn(&self, warning: Warning) {
        match &self.shared.on_warning {
            Some(listener) => listener(&warning),
            None => self.notice(warning.to_string()),
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Control")
            .field("cancelled", &self.is_cancelled())
            .finish_non_exhaustive()
    }
}
