//! Every state with its distance, a chunk at a time.
//!
//! A count cannot be put aside, so it runs on a thread of its own, and waits there whenever it is a
//! chunk ahead.

use crate::{
    arrays::Pile,
    errors::{Raised, Result},
    settings::{Keywords, goal_for},
    watch::{LOOK_EVERY, Layers, News},
};
use pyo3::{prelude::*, types::PyDict};
use slidetile::{Board, Control, DistanceOptions, Size, error::Detail};
use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::Ordering::Relaxed,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, JoinHandle},
};

/// A chunk has no more tiles than this, on all its boards together.
const CHUNK_TILES: usize = 1 << 24;

/// Some boards at one distance.
struct Chunk {
    distance: usize,
    boards: usize,
    pile: Pile,
}

/// The count's end of the stream.
struct Chunker {
    size: Size,
    unsent: Option<Chunk>,
    sender: SyncSender<Chunk>,
}

impl Chunker {
    fn add(&mut self, distance: usize, board: &Board) -> slidetile::Result<()> {
        let is_closed = |chunk: &Chunk| {
            chunk.distance != distance || (chunk.boards + 1) * self.size.cells() > CHUNK_TILES
        };
        if self.unsent.as_ref().is_some_and(is_closed) {
            self.send()?;
        }
        let chunk = self.unsent.get_or_insert_with(|| Chunk {
            distance,
            boards: 0,
            pile: Pile::new(self.size),
        });
        chunk.pile.push(board);
        chunk.boards += 1;
        Ok(())
    }

    /// It fails once nobody is listening.
    fn send(&mut self) -> slidetile::Result<()> {
        let sent = self.unsent.take().map(|chunk| self.sender.send(chunk));
        Ok(sent.transpose().map(drop).map_err(|_| Detail::Cancelled)?)
    }

    fn run(mut self, goal: &Board, options: &DistanceOptions, control: &Control) -> Result<()> {
        let add = |distance, board: &Board| self.add(distance, board);
        slidetile::list_states(goal, 0..=usize::MAX, options, control, add)?;
        Ok(self.send()?)
    }
}

/// A count under way.
struct Running {
    chunks: Receiver<Chunk>,
    thread: JoinHandle<Result<()>>,
}

impl Running {
    fn end(self) -> Result<()> {
        drop(self.chunks);
        let ended = self.thread.join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

#[pyclass(frozen, module = "slidetile._native")]
pub struct LayerStream {
    running: Mutex<Option<Running>>,
    control: Control,
    news: Arc<News>,
    /// The one that has the count's threads.
    process: u32,
}

#[pymethods]
impl LayerStream {
    #[new]
    fn new(size: &str, max_depth: Option<usize>, keywords: &Bound<PyDict>) -> Result<Self> {
        let keywords = Keywords(keywords);
        let goal = goal_for(size.parse()?, &keywords.for_reader()?)?;
        let options = keywords.for_count(max_depth)?;
        let news = Arc::new(News::default());
        let control = news.control(Layers::Ignored);
        let (sender, chunks) = mpsc::sync_channel(1);
        let chunker = Chunker {
            size: goal.size(),
            unsent: None,
            sender,
        };
        let for_thread = control.clone();
        let started =
            thread::Builder::new().spawn(move || chunker.run(&goal, &options, &for_thread));
        let thread = started.map_err(Raised::no_thread)?;
        Ok(LayerStream {
            running: Mutex::new(Some(Running { chunks, thread })),
            control,
            news,
            process: std::process::id(),
        })
    }

    /// The next distance and boards, unless there are no more.
    fn next(&self, py: Python, listener: Py<PyAny>) -> Result<Option<(usize, Pile)>> {
        if self.is_orphaned() {
            return Err(Raised::system(
                "these layers were begun before a fork: begin them in the process that reads them",
            ));
        }
        loop {
            self.news.tell(py, &listener)?;
            match py.detach(|| self.receive()) {
                Ok(chunk) => {
                    self.news.done.fetch_add(chunk.boards as u64, Relaxed);
                    return Ok(Some((chunk.distance, chunk.pile)));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return py.detach(|| self.end()).map(|()| None);
                }
            }
        }
    }

    /// Stops the count, and waits until it has let go of its memory and its folder.
    fn close(&self, py: Python) {
        if self.is_orphaned() {
            // Its threads are not here to be joined or detached.
            std::mem::forget(self.running.try_lock().map(|mut running| running.take()));
            return;
        }
        self.control.cancel();
        py.detach(|| self.end()).ok();
    }
}

impl LayerStream {
    fn is_orphaned(&self) -> bool {
        self.process != std::process::id()
    }

    fn receive(&self) -> std::result::Result<Chunk, RecvTimeoutError> {
        match &*self.running.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(running) => running.chunks.recv_timeout(LOOK_EVERY),
            None => Err(RecvTimeoutError::Disconnected),
        }
    }

    fn end(&self) -> Result<()> {
        let running = self
            .running
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        running.map_or(Ok(()), Running::end)
    }
}
