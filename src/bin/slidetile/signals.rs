//! Turns SIGINT and SIGTERM into a request to stop.

use crate::exit::SIGNAL_BASE;
use signal_hook::{
    consts::{SIGINT, SIGTERM, SIGXFSZ},
    flag,
};
use slidetile::Control;
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// No signal has this number.
const NONE_YET: usize = 0;

/// Remembers which signal came.
#[derive(Clone)]
pub struct Signals {
    last: Arc<AtomicUsize>,
}

impl Signals {
    /// Makes the signals cancel `control`. One whose handler is refused simply kills.
    pub fn cancelling(control: &Control) -> Signals {
        let last = Arc::new(AtomicUsize::new(NONE_YET));
        // A second Ctrl-C does not wait for a checkpoint.
        let interrupted = i32::from(SIGNAL_BASE) + SIGINT;
        flag::register_conditional_shutdown(SIGINT, interrupted, control.flag()).ok();
        for number in [SIGINT, SIGTERM] {
            flag::register_usize(number, last.clone(), number as usize).ok();
            flag::register(number, control.flag()).ok();
        }
        // With a handler, a write past `ulimit -f` fails as one to a full disk does.
        flag::register(SIGXFSZ, Arc::default()).ok();
        Signals { last }
    }

    pub fn received(&self) -> Option<u8> {
        let number = self.last.load(Relaxed);
        (number != NONE_YET).then_some(number as u8)
    }
}
