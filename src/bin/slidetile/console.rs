//! Standard output, standard error and the progress line.

use crate::{
    advice::{explain_remark, explain_warning},
    exit::{Exit, Failure, Result, cannot},
    interruptible::InterruptibleStream,
    quantities::{roughly, short},
    signals::Signals,
    system::Stream,
};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use slidetile::{
    BestSoFar, Control, ErrorKind, Event, Forecast, Reader,
    results::{Format, printable},
    units,
};
use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

const REDRAWS_PER_SECOND: u8 = 10;
/// Where there is no terminal, long work says how it is going in a plain line this often at first.
const LOG_SECONDS: u64 = 10;
/// Later it waits for one part in this many of its time so far, so that a log stays short.
const LOG_PARTS: u64 = 10;
const PERCENT: f64 = 100.0;

/// Results go to standard output, and all else to standard error. Clones are one console.
#[derive(Clone)]
pub struct Console {
    bar: ProgressBar,
    /// Whether the bar was visible at the start. Asking the bar takes a lock, which a batch would feel.
    has_terminal: bool,
    quiet: Arc<AtomicBool>,
    /// Whether results and the progress line go to the same screen.
    shares_terminal: bool,
    /// Whether the progress line has been drawn. Until then, it must not be redrawn either.
    has_progress_line: Arc<AtomicBool>,
    /// Whether a file has taken standard output, so that results go to standard error.
    is_output_taken: Arc<AtomicBool>,
    started: Instant,
    /// The second at which the next plain line of progress is due.
    next_log: Arc<AtomicU64>,
    layer_speed: Arc<Mutex<LayerSpeed>>,
    signals: Signals,
    out: InterruptibleStream,
    err: InterruptibleStream,
    silent_control: Control,
}

impl Console {
    pub fn new(quiet: bool) -> Console {
        let target = if quiet {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr_with_hz(REDRAWS_PER_SECOND)
        };
        let style = ProgressStyle::with_template("{elapsed_precise} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = ProgressBar::with_draw_target(None, target).with_style(style);
        let silent_control = Control::new();
        let signals = Signals::cancelling(&silent_control);
        Console {
            has_terminal: !bar.is_hidden(),
            shares_terminal: !bar.is_hidden() && io::stdout().is_terminal(),
            bar,
            quiet: Arc::new(quiet.into()),
            has_progress_line: Arc::default(),
            is_output_taken: Arc::default(),
            started: Instant::now(),
            next_log: Arc::new(LOG_SECONDS.into()),
            layer_speed: Arc::default(),
            out: InterruptibleStream::new(Stream::StandardOutput, &signals),
            err: InterruptibleStream::new(Stream::StandardError, &signals),
            signals,
            silent_control,
        }
    }

    /// A control that signals cancel, and whose events are shown.
    pub fn control(&self) -> Control {
        let for_events = self.clone();
        let for_warnings = self.clone();
        self.silent_control
            .clone()
            .on_event(move |event| for_events.show(event))
            .on_warning(move |warning| for_warnings.notice(&explain_warning(warning)))
    }

    /// A control that signals cancel, and that shows nothing.
    pub fn silent_control(&self) -> Control {
        self.silent_control.clone()
    }

    /// Fails once a stop has been asked for.
    pub fn check(&self) -> slidetile::Result<()> {
        self.silent_control.check()
    }

    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    /// Does something that may take long and cannot look for a signal, which then ends the process.
    /// There must be nothing to save or clean up.
    pub fn interruptible<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        Ok(self
            .signals
            .interruptible(|| self.check().map(|()| work()))?)
    }

    /// Shows what a reader says of its input.
    pub fn remarking<'a>(&'a self, reader: Reader<'a>) -> Reader<'a> {
        reader.on_remark(|remark| match explain_remark(remark) {
            doubt if remark.is_doubt() => self.warn(&format!("warning: {doubt}")),
            text => self.notice(&text),
        })
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet.load(Relaxed)
    }

    /// The time since the command began.
    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn show(&self, event: &Event) {
        match *event {
            Event::Notice(text) => self.notice(text),
            Event::Forecast {
                bounds,
                best,
                board,
                ..
            } => {
                if let Some(forecast) = forecast_in_words(bounds, best) {
                    let whose = board
                        .map(|id| format!(" for board {id}"))
                        .unwrap_or_default();
                    self.notice(&format!("forecast{whose}: {forecast}"));
                }
            }
            _ => {
                if let Some(progress) = self.progress_in_words(event) {
                    self.status(|| progress);
                }
            }
        }
    }

    /// The progress line for an event of a search or of a layer.
    pub fn progress_in_words(&self, event: &Event) -> Option<String> {
        match *event {
            Event::Layer {
                subject,
                depth,
                reached,
                total,
                is_recalled,
                time_left,
                ..
            } => {
                let states =
                    states_so_far(reached, total, self.speed(subject, reached, is_recalled));
                let left =
                    time_left.map(|left| format!(", about {} left", roughly(left.as_secs_f64())));
                Some(format!(
                    "{subject}: layer {depth}, {states}{}",
                    left.unwrap_or_default()
                ))
            }
            Event::Search {
                best_so_far: Some(best_so_far),
                ..
            } => Some(best_in_words(best_so_far)),
            Event::Search {
                bound,
                generated,
                seconds,
                forecast,
                ..
            } => Some(search_in_words(bound, generated, seconds, forecast)),
            _ => None,
        }
    }

    fn speed(&self, subject: &str, reached: u64, is_recalled: bool) -> Option<f64> {
        let mut layer_speed = self
            .layer_speed
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if is_recalled {
            layer_speed.start(subject, reached, self.seconds());
            return None;
        }
        layer_speed.speed(subject, reached, self.seconds())
    }

    /// Replaces the progress line. The text is made only if it will be seen.
    pub fn status(&self, text: impl FnOnce() -> String) {
        if self.has_terminal && !self.bar.is_hidden() {
            self.has_progress_line.store(true, Relaxed);
            self.bar.set_message(printable(&text()).into_owned());
        } else if self.take_turn_to_log() {
            self.notice(&text());
        }
    }

    fn take_turn_to_log(&self) -> bool {
        let now = self.seconds() as u64;
        let next = now + LOG_SECONDS.max(now / LOG_PARTS);
        let advance = |due| (now >= due).then_some(next);
        self.next_log
            .fetch_update(Relaxed, Relaxed, advance)
            .is_ok()
    }

    /// Acts as `--quiet` does from now on.
    pub fn silence(&self) {
        self.quiet.store(true, Relaxed);
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    /// A line on standard error, except with `--quiet`.
    pub fn notice(&self, text: &str) {
        if !self.is_quiet() {
            self.warn(text);
        }
    }

    /// A line on standard error, even with `--quiet`.
    pub fn warn(&self, text: &str) {
        let line = format!("slidetile: {}\n", printable(text));
        // If standard error is closed, there is nowhere to say so.
        self.clear_of_progress(|| self.err.clone().write_all(line.as_bytes()).ok());
    }

    /// Lifts the progress line while `write` writes.
    fn clear_of_progress<T>(&self, write: impl FnOnce() -> T) -> T {
        if self.has_progress_line.load(Relaxed) {
            self.bar.suspend(write)
        } else {
            write()
        }
    }

    /// The width of the terminal, if results in this `format` are for a person at one.
    pub fn screen_width(&self, format: Format) -> Option<usize> {
        let is_screen = format == Format::Text && io::stdout().is_terminal();
        is_screen.then(|| terminal::Term::stdout().size().1.into())
    }

    /// Makes [`print`](Self::print) leave standard output to a file.
    pub fn print_to_standard_error(&self) {
        self.is_output_taken.store(true, Relaxed);
    }

    /// Text on standard output.
    pub fn print(&self, text: &str) -> Result<()> {
        if self.is_output_taken.load(Relaxed) {
            if !self.is_quiet() {
                self.clear_of_progress(|| self.err.clone().write_all(text.as_bytes()).ok());
            }
            return Ok(());
        }
        let mut output = self;
        output
            .write_all(text.as_bytes())
            .map_err(cannot("write", "the output"))
    }

    /// Takes the progress line away for good.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    /// Reports a failure, and says how the run ends.
    pub fn fail(&self, failure: &Failure) -> Exit {
        self.clear();
        let exit = match failure.kind() {
            ErrorKind::Cancelled => return self.stopped(),
            ErrorKind::Input => Exit::Input,
            ErrorKind::Limit => Exit::Limit,
            _ => Exit::Fault,
        };
        self.warn(&format!("error: {failure}"));
        exit
    }

    fn stopped(&self) -> Exit {
        let Some(signal) = self.signals.received() else {
            // Whoever read the output has had enough.
            return Exit::Done;
        };
        self.notice("stopped by a signal");
        Exit::Signal(signal)
    }
}

fn states_so_far(reached: u64, total: Option<u64>, speed: Option<f64>) -> String {
    let mut text = format!("{} states", short(reached as f64));
    if let Some(total) = total {
        let percent = 100.0 * reached as f64 / total as f64;
        text += &format!(" ({percent:.1}%)");
    }
    if let Some(speed) = speed {
        text += &format!(", {} a second", short(speed));
    }
    text
}

/// `bound 104 (about 31 s left), 3.1G nodes, 28M a second`
fn search_in_words(bound: usize, generated: u64, seconds: f64, forecast: Option<u64>) -> String {
    let speed = generated as f64 / seconds;
    let nodes_left = forecast.and_then(|forecast| forecast.checked_sub(generated));
    let left = nodes_left.map(|left| format!(" (about {} left)", roughly(left as f64 / speed)));
    let left = left.unwrap_or_default();
    format!(
        "bound {bound}{left}, {} nodes, {} a second",
        short(generated as f64),
        short(speed)
    )
}

/// `best so far 1,204 moves, 37% done`
fn best_in_words(best_so_far: BestSoFar) -> String {
    let moves = units::counted(best_so_far.best as u64, "move");
    let done = (PERCENT * best_so_far.share_done).floor();
    format!("best so far {moves}, {done}% done")
}

/// The time left for the proof if the `best` solution is known, or else that of each coming bound.
/// A short time is no news.
fn forecast_in_words(bounds: &[Forecast], best: Option<usize>) -> Option<String> {
    let Some(best) = best else {
        let each: Vec<String> = bounds.iter().map(in_words).collect();
        return (bounds.first()?.time.as_secs() >= LOG_SECONDS).then(|| each.join("; "));
    };
    let seconds: f64 = bounds.iter().map(|bound| bound.time.as_secs_f64()).sum();
    let (first, last) = (bounds.first()?.bound, bounds.last()?.bound);
    let relation = if last + 2 >= best { "up to" } else { "over" };
    (seconds >= LOG_SECONDS as f64).then(|| {
        format!(
            "the shortest solution has {first} to {best} moves; the proof should take {relation} {}",
            roughly(seconds)
        )
    })
}

/// `bound 104, 3.1G nodes, 52 s`
fn in_words(forecast: &Forecast) -> String {
    let time = roughly(forecast.time.as_secs_f64());
    format!(
        "bound {}, {} nodes, {time}",
        forecast.bound,
        short(forecast.nodes as f64)
    )
}

/// Standard output, unbuffered, and clear of the progress line.
impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write_now = || self.out.clone().write_all(bytes);
        if self.shares_terminal {
            self.clear_of_progress(write_now)?;
        } else {
            write_now()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// One command may build many tables, so each subject is timed from its own first layer.
#[derive(Default)]
pub struct LayerSpeed {
    subject: String,
    first_seconds: f64,
    first_reached: u64,
}

impl LayerSpeed {
    /// Times a subject from here on.
    pub fn start(&mut self, subject: &str, reached: u64, seconds: f64) {
        *self = LayerSpeed {
            subject: subject.to_owned(),
            first_seconds: seconds,
            first_reached: reached,
        };
    }

    /// The states a second of a subject that has `reached` so many, `seconds` into the command. A
    /// subject's first layer has no speed.
    pub fn speed(&mut self, subject: &str, reached: u64, seconds: f64) -> Option<f64> {
        if self.subject != subject {
            self.start(subject, reached, seconds);
        }
        let spent = seconds - self.first_seconds;
        (spent > 0.0).then(|| reached.saturating_sub(self.first_reached) as f64 / spent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_table_is_not_charged_for_the_earlier_ones() {
        let mut layer_speed = LayerSpeed::default();
        assert_eq!(layer_speed.speed("first", 1, 1.0), None);
        assert_eq!(layer_speed.speed("first", 801, 3.0), Some(400.0));
        assert_eq!(layer_speed.speed("second", 1, 100.0), None);
        assert_eq!(layer_speed.speed("second", 801, 102.0), Some(400.0));
    }

    #[test]
    fn a_resumed_count_is_not_credited_with_its_checkpoint() {
        let mut layer_speed = LayerSpeed::default();
        layer_speed.start("count", 5000, 1.0);
        assert_eq!(layer_speed.speed("count", 5800, 3.0), Some(400.0));
    }
}
