//! Shows how far a batch is, and names its faulty rows.

use crate::{console::Console, quantities::roughly, system::SecondReader};
use slidetile::{
    Event, ReadOptions, Reader,
    batch::Portion,
    results::{Row, RowStatus, Tally},
    units,
};
use std::{
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

/// So many faulty rows are also named on standard error.
const MAX_WARNINGS: u64 = 100;
/// A shorter run has no need of a total, or of a progress line.
const WAIT_BEFORE_COUNTING: Duration = Duration::from_millis(500);

/// A board counts as slow once it has been searched for this long.
const SLOW_SECONDS: f64 = 1.0;
/// Work that has sent no event for this long is taken to be over.
const SILENT_SECONDS: f64 = 2.0;

/// The source and options for counting the boards of a file.
pub struct BoardCounter {
    pub input: SecondReader,
    pub options: ReadOptions,
    pub portion: Portion,
}

impl BoardCounter {
    fn count(self) -> u64 {
        let instances = Reader::new(self.input, self.options).map_while(Result::ok);
        let own = (1..)
            .zip(instances)
            .filter(|&(position, _)| self.portion.holds(position));
        own.count() as u64
    }
}

pub struct BatchProgress {
    console: Console,
    faults: AtomicU64,
    total: Arc<OnceLock<u64>>,
    state: Mutex<ProgressState>,
}

#[derive(Default)]
struct ProgressState {
    /// The time at which the solving began, in seconds of the command.
    began: f64,
    tally: Tally,
    slowest: Option<SlowWork>,
}

/// A long search, or the building of a table.
struct SlowWork {
    board: Option<String>,
    /// The time that it has taken, and the time of its last event in seconds of the command.
    seconds: f64,
    last_seen: f64,
    words: String,
}

impl BatchProgress {
    pub fn new(console: &Console) -> Self {
        BatchProgress {
            console: console.clone(),
            faults: AtomicU64::new(0),
            total: Arc::default(),
            state: Mutex::default(),
        }
    }

    /// Starts the clock, with the `tally` of an earlier run. A pipe cannot be counted, and so has no
    /// total.
    pub fn begin(&self, tally: Tally, counter: Option<BoardCounter>) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = ProgressState {
            began: self.console.seconds(),
            tally,
            slowest: None,
        };
        if let Some(counter) = counter.filter(|_| !self.console.is_quiet()) {
            let total = self.total.clone();
            let count = move || {
                thread::sleep(WAIT_BEFORE_COUNTING);
                total.set(counter.count())
            };
            // If no thread can be had, there is simply no total.
            thread::Builder::new().spawn(count).ok();
        }
    }

    pub fn on_row(&self, row: &Row, tally: &Tally) {
        let fault = match row.status {
            RowStatus::Invalid => row.error.clone(),
            _ => row.contradiction(),
        };
        if let Some(fault) = fault
            && self.faults.fetch_add(1, Relaxed) < MAX_WARNINGS
        {
            self.console.warn(&format!("board {}: {fault}", row.id));
        }
        self.update(|state| {
            state.tally = *tally;
            state
                .slowest
                .take_if(|work| work.board.as_ref() == Some(&row.id));
        });
    }

    pub fn on_event(&self, event: &Event) {
        let Some(words) = self.console.progress_in_words(event) else {
            return self.console.show(event);
        };
        let (board, seconds) = match *event {
            Event::Search { seconds, .. } if seconds < SLOW_SECONDS => return,
            Event::Search { board, seconds, .. } => (board.map(String::from), seconds),
            _ => (None, 0.0),
        };
        self.update(|state| {
            let is_slower = |other: &SlowWork| other.board != board && other.seconds > seconds;
            if !state.slowest.as_ref().is_some_and(is_slower) {
                state.slowest = Some(SlowWork {
                    board,
                    seconds,
                    last_seen: self.console.seconds(),
                    words,
                });
            }
        });
    }

    /// Makes a `change`, and shows the new state.
    fn update(&self, change: impl FnOnce(&mut ProgressState)) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let is_over =
            |work: &mut SlowWork| self.console.seconds() > work.last_seen + SILENT_SECONDS;
        state.slowest.take_if(is_over);
        change(&mut state);
        if self.console.seconds() < state.began + WAIT_BEFORE_COUNTING.as_secs_f64() {
            return;
        }
        let total = self.total.get().copied();
        self.console
            .status(|| state.in_words(total, self.console.seconds()));
    }
}

impl ProgressState {
    /// `1,200 of 10,000 boards done, 300.0 a second, about 29 s left`, or else with the slowest work.
    fn in_words(&self, total: Option<u64>, now: f64) -> String {
        let done = self.tally.rows();
        let boards = match total {
            Some(total) => format!(
                "{} of {}",
                units::grouped(done),
                units::counted(total, "board")
            ),
            None => units::counted(done, "board"),
        };
        if let Some(work) = &self.slowest {
            let whose = work.board.as_ref().map(|id| format!("board {id}: "));
            return format!("{boards} done; {}{}", whose.unwrap_or_default(), work.words);
        }
        let speed = (done - self.tally.resumed) as f64 / (now - self.began);
        let left = total.map(|total| roughly(total.saturating_sub(done) as f64 / speed));
        let left = left.map(|left| format!(", about {left} left"));
        format!(
            "{boards} done, {speed:.1} a second{}",
            left.unwrap_or_default()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_goes_by_the_boards_of_this_run() {
        let mut state = ProgressState::default();
        state.tally.solved = 1200;
        state.tally.resumed = 1000;
        assert_eq!(
            state.in_words(Some(10_000), 20.0),
            "1,200 of 10,000 boards done, 10.0 a second, about 15 minutes left"
        );
        assert_eq!(
            state.in_words(None, 8.0),
            "1,200 boards done, 25.0 a second"
        );
    }
}
