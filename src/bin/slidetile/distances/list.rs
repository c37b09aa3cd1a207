//! `slidetile distances --list`: every board at one distance, in a file that `batch` reads.

use crate::{
    advice::metric_line,
    console::Console,
    exit::{Failure, Result},
    output_file::OutputFile,
    scramble::goal_line,
    values::{self, STANDARD_STREAM},
};
use slidetile::{Board, DistancePlan, Distribution, Event, Existing, GoalSet, Metric};
use std::{
    ffi::OsString,
    fmt::Write,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The lines before the first board. `which` tells these boards from the others of their size.
pub fn heading(goal: &GoalSet, metric: Metric, which: &str) -> String {
    let size = goal.size();
    let title = format!("# The {size} boards {which}. Columns: id, board, optimal length.\n");
    title + &goal_line(goal) + &metric_line(metric)
}

pub fn push_row(text: &mut String, id: u64, board: &Board, distance: usize) {
    // Writing to a string cannot fail.
    writeln!(text, "{id}\t{board}\t{distance}").ok();
}

/// The text is written in pieces of about this size.
const WRITE_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct ListFlag {
    /// Write every board at this distance to a file
    ///
    /// batch can read that file.
    #[arg(long, num_args = 2, value_names = ["DEPTH", "FILE"], action = clap::ArgAction::Set)]
    #[arg(hide_short_help = true)]
    list: Vec<OsString>,
}

impl ListFlag {
    pub fn wanted(&self, metric: Metric) -> Result<Option<WantedList>> {
        let [depth, path] = &self.list[..] else {
            return Ok(None);
        };
        let depth = depth.to_string_lossy();
        let Ok(depth) = depth.parse() else {
            let fault =
                format!("--list takes a distance and then a file, but '{depth}' is no distance");
            return Err(Failure::usage(fault));
        };
        let path = PathBuf::from(path);
        values::check_is_no_array(&path)?;
        Ok(Some(WantedList {
            depth,
            metric,
            path,
        }))
    }
}

#[derive(Clone, Copy)]
pub struct ExpectedList {
    pub boards: u64,
    pub bytes: u64,
}

pub struct WantedList {
    depth: usize,
    metric: Metric,
    path: PathBuf,
}

impl WantedList {
    fn heading(&self, goal: &GoalSet) -> String {
        heading(
            goal,
            self.metric,
            &format!("at distance {} from the goal", self.depth),
        )
    }

    /// Whether an earlier run has written this list. A file gets its name only when it is whole.
    pub fn is_written(&self, goal: &GoalSet) -> bool {
        let start = self.heading(goal) + "1\t";
        let mut found = Vec::new();
        let read = |file: File| file.take(start.len() as u64).read_to_end(&mut found);
        if self.is_standard_output()
            || !self.path.is_file()
            || File::open(&self.path).and_then(read).is_err()
        {
            return false;
        }
        found == start.as_bytes() || found == self.heading(goal).as_bytes()
    }

    pub fn is_standard_output(&self) -> bool {
        self.path == Path::new(STANDARD_STREAM)
    }

    /// Roughly how large its file will be.
    pub fn expected(&self, goal: &GoalSet, plan: &DistancePlan) -> ExpectedList {
        let boards = plan.likely_states_at(self.depth);
        let mut row = String::new();
        push_row(&mut row, boards, goal.example(), self.depth);
        ExpectedList {
            boards,
            bytes: boards.saturating_mul(row.len() as u64),
        }
    }

    pub fn kept_notice(&self) -> String {
        let path = self.path.display();
        format!("{path} is that list already, and is kept; --force writes it again")
    }

    pub fn start(self, goal: &GoalSet, existing: Existing, console: &Console) -> Result<ListFile> {
        let unfinished = UnfinishedList {
            file: OutputFile::new(&self.path, existing, console)?,
            text: self.heading(goal),
            boards: 0,
        };
        Ok(ListFile {
            wanted: self,
            unfinished: Mutex::new(Some(unfinished)),
        })
    }
}

struct UnfinishedList {
    file: OutputFile,
    /// The text that is yet to be written.
    text: String,
    boards: u64,
}

/// A list being written. It is shared by the count's visitor and its listener.
pub struct ListFile {
    wanted: WantedList,
    unfinished: Mutex<Option<UnfinishedList>>,
}

impl ListFile {
    pub fn depth(&self) -> usize {
        self.wanted.depth
    }

    fn unfinished(&self) -> MutexGuard<'_, Option<UnfinishedList>> {
        self.unfinished
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, board: &Board) -> slidetile::Result<()> {
        let Some(list) = &mut *self.unfinished() else {
            return Ok(());
        };
        list.boards += 1;
        push_row(&mut list.text, list.boards, board, self.depth());
        if list.text.len() >= WRITE_BYTES {
            list.file.append(&list.text)?;
            list.text.clear();
        }
        Ok(())
    }

    /// Names the file once its layer has ended, so that it outlives a kill later in the count.
    pub fn notice(&self, event: &Event) -> Result<()> {
        match *event {
            Event::Layer { depth, .. } if depth == self.depth() => self.publish(),
            _ => Ok(()),
        }
    }

    /// Names the file even if the count never came to its layer.
    pub fn close(&self, found: &Distribution, console: &Console) -> Result<()> {
        if self.depth() >= found.layers.len() {
            let path = self.wanted.path.display();
            let depth = self.depth();
            console.notice(&format!(
                "no board is at distance {depth}, so {path} has none"
            ));
        }
        self.publish()
    }

    fn publish(&self) -> Result<()> {
        if let Some(list) = self.unfinished().take() {
            list.file.finish(&list.text)?;
        }
        Ok(())
    }
}
