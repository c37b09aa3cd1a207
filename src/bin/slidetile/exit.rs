//! Exit codes.

use slidetile::ErrorKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Fault = 1,
    Input = 2,
    Unsolvable = 3,
    Limit = 4,
    Contradiction = 5,
}

impl Exit {
    pub fn of(kind: ErrorKind) -> Exit {
        match kind {
            ErrorKind::Input => Exit::Input,
            ErrorKind::Limit => Exit::Limit,
            _ => Exit::Fault,
        }
    }

    /// The code of a run over many boards, from how many of them ended in each way.
    pub fn of_many(contradicted: u64, invalid: u64, limited: u64) -> Exit {
        let by_priority = [
            (contradicted, Exit::Contradiction),
            (invalid, Exit::Input),
            (limited, Exit::Limit),
        ];
        by_priority
            .into_iter()
            .find(|&(count, _)| count > 0)
            .map_or(Exit::Done, |(_, exit)| exit)
    }
}
