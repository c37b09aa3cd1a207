//! Standard output, standard error, the progress line and signals.

use crate::exit::Exit;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::{
    consts::{SIGINT, SIGTERM, SIGXFSZ},
    flag,
};
use slidetile::{
    Control, Error, ErrorKind, Event, Result,
    internal::{IoContext, printable, units},
};
use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

/// Where there is no terminal, long work says how it is going in a plain line this often.
const LOG_SECONDS: u64 = 10;

#[derive(Clone)]
pub struct Console {
    bar: ProgressBar,
    quiet: Arc<AtomicBool>,
    shares_terminal: bool,
    started: Instant,
    next_log: Arc<AtomicU64>,
    signal: Arc<AtomicUsize>,
    silent_control: Control,
}

impl Console {
    pub fn new(quiet: bool) -> Console {
        let target = if quiet {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr_with_hz(10)
        };
        let style = ProgressStyle::with_template("{elapsed_precise} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let (control, signal) = (Control::new(), Arc::new(AtomicUsize::new(0)));
        // A second Ctrl-C does not wait for a checkpoint. Should a handler be refused, the signal simply kills.
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, control.flag()).ok();
        for number in [SIGINT, SIGTERM] {
            flag::register_usize(number, signal.clone(), number as usize)
                .and_then(|_| flag::register(number, control.flag()))
                .ok();
        }
        // With a handler, a write past `ulimit -f` fails as a full disk's does.
        flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false))).ok();
        let bar = ProgressBar::with_draw_target(None, target).with_style(style);
        Console {
            shares_terminal: !bar.is_hidden() && io::stdout().is_terminal(),
            bar,
            quiet: Arc::new(quiet.into()),
            started: Instant::now(),
            next_log: Arc::new(LOG_SECONDS.into()),
            signal,
            silent_control: control,
        }
    }

    /// Cancelled by SIGINT and SIGTERM, and shows its events.
    pub fn control(&self) -> Control {
        let console = self.clone();
        self.control_with(move |event| console.show(event))
    }

    pub fn control_with(&self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Control {
        let console = self.clone();
        self.silent_control
            .clone()
            .on_event(listener)
            .on_setback(move |setback| console.notice(&crate::advice::explain_setback(setback)))
    }

    /// Fails once a signal has asked for a stop.
    pub fn check(&self) -> Result<()> {
        self.silent_control.check()
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn show(&self, event: &Event) {
        match *event {
            Event::Notice(text) => self.notice(text),
            Event::Layer { subject, depth, reached, total, .. } => self.status(|| {
                let share =
                    total.map_or(String::new(), |total| format!(" ({:.1}%)", 100.0 * reached as f64 / total as f64));
                let speed = reached as f64 / self.seconds() / 1e6;
                format!(
                    "{subject}: layer {depth}, {} states reached{share}, {speed:.0} million a second",
                    units::grouped(reached)
                )
            }),
            Event::Search { bound, generated, seconds, forecast, .. } => self.status(|| {
                let speed = generated as f64 / seconds;
                let rest = forecast.and_then(|forecast| forecast.checked_sub(generated));
                let rest = rest.map_or(String::new(), |rest| {
                    format!(", about {:.0} s to exhaust this bound", rest as f64 / speed)
                });
                format!("bound {bound}: {} nodes, {:.1} million a second{rest}", units::grouped(generated), speed / 1e6)
            }),
            _ => {}
        }
    }

    /// Replaces the progress line.
    pub fn status(&self, text: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            return self.bar.set_message(printable(&text()).into_owned());
        }
        let now = self.seconds() as u64;
        if self
            .next_log
            .fetch_update(Relaxed, Relaxed, |due| {
                (now >= due).then_some(now + LOG_SECONDS.max(now / 10))
            })
            .is_ok()
        {
            self.notice(&text());
        }
    }

    pub fn silence(&self) {
        self.quiet.store(true, Relaxed);
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    pub fn notice(&self, text: &str) {
        if !self.quiet.load(Relaxed) {
            self.warn(text);
        }
    }

    /// A line on standard error that shows even with `--quiet`.
    pub fn warn(&self, text: &str) {
        let line = format!("slidetile: {}\n", printable(text));
        self.bar
            .suspend(|| io::stderr().write_all(line.as_bytes()).ok());
    }

    pub fn print(&self, text: &str) -> Result<()> {
        let mut console = self;
        console
            .write_all(text.as_bytes())
            .doing("write", Path::new("the output"))
    }

    /// Takes the progress line away for good.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    /// Reports an error, and returns its exit code.
    pub fn fail(&self, error: &Error) -> u8 {
        self.clear();
        match (error.kind(), self.signal.load(Relaxed)) {
            // Whoever read our output has had enough.
            (ErrorKind::Cancelled, 0) => 0,
            (ErrorKind::Cancelled, signal) => {
                self.notice("stopped by a signal");
                128 + signal as u8
            }
            (kind, _) => {
                self.warn(&format!("error: {}", crate::advice::explain(error)));
                Exit::of(kind) as u8
            }
        }
    }
}

/// Standard output, unbuffered, and clear of the progress line.
impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || {
            io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush())
        };
        if self.shares_terminal {
            self.bar.suspend(write)
        } else {
            write()
        }
        .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
