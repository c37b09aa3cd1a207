//! Any text is a partition or an error, and a small partition can be planned.
#![no_main]

use slidetile::{Goal, Options, Partition, Solver};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(partition) = text
        .parse::<Partition>()
        .ok()
        .filter(|partition| partition.size().cells() <= 16)
    {
        let (goal, mut options) = (
            Goal::First.board(partition.size()).unwrap(),
            Options::default(),
        );
        options.partition = Some(partition);
        Solver::new(options).unwrap().plan_tables(&goal).ok();
    }
});
