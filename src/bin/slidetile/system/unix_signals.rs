//! Unix's signals: which ones stop a run, and which crashes become a message and an exit code.
//!
//! Two handlers are set directly. `signal_hook` would first run the one that was there, and Rust's
//! own for SIGBUS restores the default, of which a second thread would then die.
#![allow(unsafe_code)]

use crate::exit::Exit;
use libc::c_int;
use signal_hook::{flag, low_level};
use std::{io, sync::Arc};

/// The signals that ask for a clean stop. One that was ignored at the start, as under `nohup`, is
/// left out and stays ignored.
pub fn stop_signals() -> impl Iterator<Item = c_int> {
    let all = [libc::SIGHUP, libc::SIGINT, libc::SIGTERM];
    all.into_iter().filter(|&number| !is_ignored(number))
}

fn is_ignored(number: c_int) -> bool {
    // SAFETY: `sigaction` is a plain C struct, for which zeros are valid. With no new action, the
    // call only writes the present one into it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn explain_crashes() {
    handle(libc::SIGBUS, on_lost_page);
    handle(libc::SIGABRT, on_abort);
    // With a handler, a write past `ulimit -f` fails as one to a full disk does.
    flag::register(libc::SIGXFSZ, Arc::default()).ok();
}

fn handle(number: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: both handlers only read `errno`, write to a descriptor, and end the process, all of
    // which POSIX allows within a signal handler.
    unsafe { libc::signal(number, handler as libc::sighandler_t) };
}

/// Tables are the only files that are mapped.
extern "C" fn on_lost_page(_: c_int) {
    let message = "slidetile: error: a table's file was cut short or became unreadable while in \
                   use; the results so far are sound\n";
    end_with(message, Exit::Fault);
}

/// Rust aborts when even a small allocation fails, and leaves the cause in `errno`.
extern "C" fn on_abort(number: c_int) {
    if io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
        let message = "slidetile: error: the system gives no more memory; raise its limit (as with \
                       ulimit -v), or lower --memory or --threads\n";
        end_with(message, Exit::Limit);
    }
    low_level::emulate_default_handler(number).ok();
}

fn end_with(message: &str, exit: Exit) -> ! {
    rustix::io::write(rustix::stdio::stderr(), message.as_bytes()).ok();
    low_level::exit(exit.code().into())
}
