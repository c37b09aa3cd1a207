//! Turns SIGHUP, SIGINT and SIGTERM into a request to stop.

use crate::{exit::SIGNAL_BASE, system::stop_signals};
use signal_hook::{consts::SIGINT, flag, low_level};
use slidetile::Control;
use std::{
    io::{self, IsTerminal},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

/// No signal has this number.
const NONE_YET: usize = 0;

/// Remembers which signal came.
#[derive(Clone)]
pub struct Signals {
    last: Arc<AtomicUsize>,
    /// While this is set, a signal ends the process on the spot.
    has_nothing_to_save: Arc<AtomicBool>,
    is_on_terminal: bool,
}

impl Signals {
    /// Makes the signals cancel `control`. One whose handler is refused simply kills.
    pub fn cancelling(control: &Control) -> Signals {
        let signals = Signals {
            last: Arc::new(AtomicUsize::new(NONE_YET)),
            has_nothing_to_save: Arc::default(),
            is_on_terminal: io::stdin().is_terminal()
                || io::stdout().is_terminal()
                || io::stderr().is_terminal(),
        };
        for number in stop_signals() {
            if number == SIGINT {
                // A second Ctrl-C does not wait for a checkpoint.
                signals.end_at_once(number, control.flag());
            }
            signals.end_at_once(number, signals.has_nothing_to_save.clone());
            flag::register_usize(number, signals.last.clone(), number as usize).ok();
            flag::register(number, control.flag()).ok();
        }
        signals
    }

    /// A shell goes on with its loop after Ctrl-C, unless the command has died of that signal.
    fn dies_of(&self, number: i32) -> bool {
        number == SIGINT && self.is_on_terminal
    }

    fn end_at_once(&self, number: i32, condition: Arc<AtomicBool>) {
        if self.dies_of(number) {
            flag::register_conditional_default(number, condition).ok();
        } else {
            let code = i32::from(SIGNAL_BASE) + number;
            flag::register_conditional_shutdown(number, code, condition).ok();
        }
    }

    pub fn received(&self) -> Option<u8> {
        let number = self.last.load(SeqCst);
        (number != NONE_YET).then_some(number as u8)
    }

    /// Does something that cannot look for a signal, and leaves nothing to save or clean up.
    pub fn interruptible<T>(&self, work: impl FnOnce() -> T) -> T {
        self.has_nothing_to_save.store(true, SeqCst);
        let result = work();
        self.has_nothing_to_save.store(false, SeqCst);
        result
    }

    /// After a clean stop, dies of the signal where a shell needs to see that.
    pub fn pass_on(&self, number: u8) {
        if self.dies_of(number.into()) {
            low_level::emulate_default_handler(number.into()).ok();
        }
    }
}
