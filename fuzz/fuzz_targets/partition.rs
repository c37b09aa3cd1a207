//! Any text is a partition or an error, and a small partition can be planned.
#![no_main]

use slidetile::{Goal, Options, Partition, Solver};

const MAX_PLANNED_CELLS: usize = 16;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(partition) = text.parse::<Partition>()
        && partition.size().cells() <= MAX_PLANNED_CELLS
    {
        let goal = Goal::First.board(partition.size()).unwrap();
        let mut options = Options::default();
        options.partition = Some(partition);
        Solver::new(options).unwrap().plan_tables(&goal).ok();
    }
});
