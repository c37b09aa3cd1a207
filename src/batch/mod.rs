//! Many instances: scheduling, output in order, and resuming.
//!
//! There is no thread for reading or for writing. Each worker takes the next instance and writes its own row, so a
//! board costs no switch between threads.

mod journal;
mod request;
mod tally;

pub use journal::Journal;
pub use request::Request;
pub use tally::Tally;

use crate::{
    control::{Control, lock, machine},
    error::{Error, IoContext, Result},
    notation::{Format, Instance, Row, Table},
    puzzle::Board,
    solver::Solver,
};
use std::{
    collections::BTreeMap,
    io::Write,
    path::Path,
    str::FromStr,
    sync::{Condvar, Mutex},
    time::Duration,
};

/// The most rows that wait for an earlier one. Beyond that, idle threads help with the board that holds them up.
const WINDOW: u64 = 2048;

/// Every `count`th board, from the `index`th. Parses from `I/N`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole input.
    pub const ALL: Shard = Shard { index: 1, count: 1 };

    fn holds(self, position: u64) -> bool {
        (position - 1) % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Shard {
                index: index.trim().parse().ok()?,
                count: count.trim().parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| Error::input("write I/N, with I from 1 to N"))
    }
}

/// Where rows go.
pub enum Output<'a> {
    /// Written in turn.
    Stream(Box<dyn Write + Send + 'a>),
    /// Saved at once, and put in order at the end.
    Journal(Journal),
}

/// A board to solve.
pub(crate) struct Job {
    /// Its number among the rows of this run.
    pub sequence: u64,
    pub row: Row,
    pub boards: (Board, Board),
}

struct Source<'a> {
    instances: Box<dyn Iterator<Item = Result<Instance>> + Send + 'a>,
    position: u64,
    sequence: u64,
    /// A fault of the input. The boards before it are still answered.
    fault: Option<Error>,
}

struct Sink<'a> {
    output: Output<'a>,
    /// Lines that wait for an earlier one.
    waiting: BTreeMap<u64, String>,
    written: u64,
    tally: Tally,
    fault: Option<Error>,
}

/// Is told of each row as it is finished, with the totals.
type Observer<'a> = &'a (dyn Fn(&Row, &Tally) + Sync);

/// A run over an input.
pub struct Batch<'a> {
    pub(crate) request: &'a Request,
    pub(crate) control: &'a Control,
    table: Table,
    shard: Shard,
    ordered: bool,
    observer: Observer<'a>,
    source: Mutex<Source<'a>>,
    sink: Mutex<Sink<'a>>,
    progress: Condvar,
}

impl<'a> Batch<'a> {
    /// A failure cancels `control`.
    pub fn new(
        instances: impl Iterator<Item = Result<Instance>> + Send + 'a,
        (request, shard): (&'a Request, Shard),
        (mut output, format, ordered): (Output<'a>, Format, bool),
        observer: Observer<'a>,
        control: &'a Control,
    ) -> Result<Self> {
        let table = Row::table(format);
        let tally = match &mut output {
            Output::Journal(journal) => journal.tally,
            Output::Stream(stream) => {
                write_line(stream, &table.header()).map(|()| Tally::default())?
            }
        };
        let source = Mutex::new(Source {
            instances: Box::new(instances.fuse()),
            position: 0,
            sequence: 0,
            fault: None,
        });
        let sink = Mutex::new(Sink {
            output,
            waiting: BTreeMap::new(),
            written: 0,
            tally,
            fault: None,
        });
        Ok(Batch {
            request,
            control,
            table,
            shard,
            ordered,
            observer,
            source,
            sink,
            progress: Condvar::new(),
        })
    }

    /// Solves every board on this machine.
    pub fn run(self, solver: &Solver) -> Result<Tally> {
        self.run_beside(solver, |_| Ok(()))
    }

    /// Solves boards on this machine's threads, while the calling thread does `other`.
    pub(crate) fn run_beside(
        self,
        solver: &Solver,
        other: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<Tally> {
        let threads = machine::threads(self.request.options.threads)?;
        let work = || {
            while let Some(job) = self.take(true)? {
                self.finish(
                    job.sequence,
                    self.request
                        .answer(solver, job.row, &job.boards, self.control)?,
                )?;
            }
            Ok(())
        };
        machine::pool(threads)?.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| self.note(work()));
            self.note(other(&self));
        });
        let (mut sink, input_fault) = (lock(&self.sink), lock(&self.source).fault.take());
        let fault = sink.fault.take().or(input_fault);
        let closed = match &mut sink.output {
            Output::Journal(journal) => journal.finish(self.ordered && fault.is_none()),
            Output::Stream(_) => Ok(()),
        };
        fault.map_or(closed, Err).map(|()| sink.tally)
    }

    /// Keeps the first failure, and stops the other threads.
    fn note(&self, result: Result<()>) {
        if let Err(error) = result {
            lock(&self.sink).fault.get_or_insert(error);
            self.control.cancel();
        }
    }

    /// The first failure, if there has been one.
    #[cfg(feature = "mpi")]
    pub(crate) fn check(&self) -> Result<()> {
        lock(&self.sink)
            .fault
            .clone()
            .map_or_else(|| self.control.check(), Err)
    }

    /// Whether the input is used up.
    #[cfg(feature = "mpi")]
    pub(crate) fn is_drained(&self) -> bool {
        self.source
            .try_lock()
            .is_ok_and(|source| source.instances.size_hint().1 == Some(0))
    }

    /// The next board; `None` at the end of the input or, unless `wait` is set, while too many rows are held up.
    pub(crate) fn take(&self, wait: bool) -> Result<Option<Job>> {
        let Some(mut source) = (if wait {
            Some(lock(&self.source))
        } else {
            self.source.try_lock().ok()
        }) else {
            return Ok(None);
        };
        loop {
            self.control.check()?;
            let sink = lock(&self.sink);
            if self.ordered
                && matches!(sink.output, Output::Stream(_))
                && source.sequence >= sink.written + WINDOW
            {
                if !wait {
                    return Ok(None);
                }
                drop(self.progress.wait_timeout(sink, Duration::from_millis(50)));
                continue;
            }
            drop(sink);
            let Some(instance) = source
                .instances
                .next()
                .and_then(|next| next.map_err(|error| source.fault = Some(error)).ok())
            else {
                source.instances = Box::new(std::iter::empty());
                return Ok(None);
            };
            source.position += 1;
            let is_done = match &lock(&self.sink).output {
                Output::Journal(journal) => journal.has(source.position)?,
                Output::Stream(_) => false,
            };
            if self.shard.holds(source.position) && !is_done {
                let (sequence, row) = (
                    source.sequence,
                    self.request.blank_row(&instance, source.position),
                );
                source.sequence += 1;
                match instance.boards {
                    Ok(boards) => {
                        return Ok(Some(Job {
                            sequence,
                            row,
                            boards,
                        }));
                    }
                    Err(_) => self.finish(sequence, row)?,
                }
            }
        }
    }

    pub(crate) fn finish(&self, sequence: u64, row: Row) -> Result<()> {
        let line = row.clone().line(&self.table);
        let Sink {
            output,
            waiting,
            written,
            tally,
            ..
        } = &mut *lock(&self.sink);
        tally.add(&row);
        (self.observer)(&row, tally);
        match output {
            Output::Journal(journal) => journal.write(row.position, &line),
            Output::Stream(stream) if !self.ordered => write_line(stream, &line),
            Output::Stream(stream) => {
                waiting.insert(sequence, line);
                let mut ready = String::new();
                while let Some(line) = waiting.remove(written) {
                    ready += &line;
                    *written += 1;
                }
                self.progress.notify_all();
                write_line(stream, &ready)
            }
        }
    }
}

fn write_line(stream: &mut dyn Write, line: &str) -> Result<()> {
    stream
        .write_all(line.as_bytes())
        .and_then(|()| stream.flush())
        .doing("write", Path::new("the output"))
}
