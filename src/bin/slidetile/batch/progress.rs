//! Shows how far a batch is, and names its faulty rows.

use crate::{
    console::{Console, roughly},
    system::SecondReader,
};
use slidetile::{
    ReadOptions, Reader,
    batch::Portion,
    results::{Row, RowStatus, Tally},
    units,
};
use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

/// So many faulty rows are also named on standard error.
const MAX_WARNINGS: u64 = 100;
/// A shorter run has no need of a total.
const WAIT_BEFORE_COUNTING: Duration = Duration::from_millis(500);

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

pub struct RowWatcher<'a> {
    console: &'a Console,
    faults: AtomicU64,
    total: Arc<OnceLock<u64>>,
    /// When the solving began, in seconds of the command.
    began: OnceLock<f64>,
}

impl<'a> RowWatcher<'a> {
    pub fn new(console: &'a Console) -> Self {
        RowWatcher {
            console,
            faults: AtomicU64::new(0),

            total: Arc::default(),
            began: OnceLock::new(),
        }
    }

    /// Starts the clock. A pipe has no census, and so no total.
    pub fn begin(&self, counter: Option<BoardCounter>) {
        self.began.get_or_init(|| self.console.seconds());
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

    pub fn watch(&self, row: &Row, tally: &Tally) {
        let fault = match row.status {
            RowStatus::Invalid => row.error.clone(),
            _ => row.contradiction(),
        };
        if let Some(fault) = fault
            && self.faults.fetch_add(1, Relaxed) < MAX_WARNINGS
        {
            self.console.warn(&format!("board {}: {fault}", row.id));
        }
        self.console.status(|| {
            let seconds = self.console.seconds() - self.began.get().unwrap_or(&0.0);
            so_far(
                tally.rows(),
                tally.resumed,
                self.total.get().copied(),
                seconds,
            )
        });
    }
}

/// `1,200 of 10,000 boards done, 300.0 a second, about 29 s left`
fn so_far(done: u64, resumed: u64, total: Option<u64>, seconds: f64) -> String {
    let speed = (done - resumed) as f64 / seconds;
    let Some(total) = total else {
        let boards = units::counted(done, "board");
        return format!("{boards} done, {speed:.1} a second");
    };
    let left = roughly(total.saturating_sub(done) as f64 / speed);
    let done = units::grouped(done);
    let total = units::counted(total, "board");
    format!("{done} of {total} done, {speed:.1} a second, about {left} left")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_goes_by_the_boards_of_this_run() {
        assert_eq!(
            so_far(1200, 1000, Some(10_000), 20.0),
            "1,200 of 10,000 boards done, 10.0 a second, about 15 minutes left"
        );
        assert_eq!(so_far(50, 0, None, 2.0), "50 boards done, 25.0 a second");
    }
}
