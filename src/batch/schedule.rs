//! Hands tasks to threads, and their results on in order.
//!
//! There is no thread for reading or for writing. Each worker takes the next task and delivers its
//! own result, unless another is delivering, so a board costs no switch between threads.

use crate::{
    control::Control,
    error::{Error, Result},
    machine::{Resources, lock, spawn},
};
use std::{
    collections::BTreeMap,
    sync::{Condvar, Mutex},
    thread,
    time::Duration,
};

/// The most results that wait for an earlier one. Beyond that, idle threads help with the board
/// that holds them up.
const WINDOW: u64 = 2048;
/// Nor may they take more than one part in this many of the memory.
const WAITING_MEMORY_PARTS: u64 = 8;
/// A thread that waits for room looks this often whether it has been cancelled.
const CANCEL_CHECK: Duration = Duration::from_millis(50);

/// The order of a batch's rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The order of the input.
    #[default]
    Input,
    /// The order in which the boards are finished.
    Finish,
}

/// A task's number, from 0, which its result is handed in with.
pub(crate) type TaskId = u64;

/// A result that may have to wait for its turn.
pub(crate) trait Waiting: Send {
    /// The memory that it holds meanwhile.
    fn bytes(&self) -> usize;
}

type Deliver<'a, R> = Box<dyn FnMut(Vec<R>) -> Result<()> + Send + 'a>;

struct TaskSource<'a, T> {
    /// `None` once they are used up.
    tasks: Option<Box<dyn Iterator<Item = Result<T>> + Send + 'a>>,
    next_id: TaskId,
    /// A fault in getting a task. The tasks before it are still done.
    fault: Option<Error>,
}

impl<T> TaskSource<'_, T> {
    fn next(&mut self) -> Option<(TaskId, T)> {
        match self.tasks.as_mut()?.next() {
            Some(Ok(task)) => {
                self.next_id += 1;
                return Some((self.next_id - 1, task));
            }
            Some(Err(fault)) => self.fault = Some(fault),
            None => {}
        }
        self.tasks = None;
        None
    }
}

struct ResultQueue<'a, R> {
    /// `None` while a thread is delivering. That thread also delivers what gets ready meanwhile.
    deliver: Option<Deliver<'a, R>>,
    /// Results that wait for an earlier one, or for that thread.
    waiting: BTreeMap<TaskId, R>,
    waiting_bytes: usize,
    /// The results that have left.
    released: u64,
    /// Whether a thread waits for room.
    is_watched: bool,
}

impl<R: Waiting> ResultQueue<'_, R> {
    /// Removes the results whose turn it is.
    fn release(&mut self, order: Order) -> Vec<R> {
        let mut ready = Vec::new();
        while let Some(first) = self.waiting.first_entry()
            && (order == Order::Finish || *first.key() == self.released)
        {
            let result = first.remove();
            self.waiting_bytes -= result.bytes();
            self.released += 1;
            ready.push(result);
        }
        ready
    }
}

pub(crate) struct Schedule<'a, T, R> {
    /// This control is cancelled at the first failure, so it must be a child of the caller's.
    control: &'a Control,
    order: Order,
    resources: Resources,
    source: Mutex<TaskSource<'a, T>>,
    queue: Mutex<ResultQueue<'a, R>>,
    /// Tells that results have left the outlet.
    delivered: Condvar,
    failure: Mutex<Option<Error>>,
}

/// Stops the other threads if this one panics, so that they do not wait for its result.
struct CancelOnPanic<'a>(&'a Control);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

impl<'a, T, R: Waiting> Schedule<'a, T, R> {
    /// `deliver` gets the results that are ready, and is called by one thread at a time.
    pub fn new(
        tasks: impl Iterator<Item = Result<T>> + Send + 'a,
        deliver: impl FnMut(Vec<R>) -> Result<()> + Send + 'a,
        order: Order,
        resources: Resources,
        control: &'a Control,
    ) -> Self {
        Schedule {
            control,
            order,
            resources,
            source: Mutex::new(TaskSource {
                tasks: Some(Box::new(tasks)),
                next_id: 0,
                fault: None,
            }),
            queue: Mutex::new(ResultQueue {
                deliver: Some(Box::new(deliver)),
                waiting: BTreeMap::new(),
                waiting_bytes: 0,
                released: 0,
                is_watched: false,
            }),
            delivered: Condvar::new(),
            failure: Mutex::new(None),
        }
    }

    /// Does every task on the threads of its resources, while the calling thread does `alongside`.
    /// The first failure stops them all, and `on_failure` is told of it at once.
    pub fn run(
        &self,
        work: impl Fn(T) -> Result<R> + Sync,
        alongside: impl FnOnce() -> Result<()>,
        on_failure: &(dyn Fn(&Error) + Sync),
    ) -> Result<()> {
        let threads = self.resources.threads();
        let fail = |error: Error| {
            let mut failure = lock(&self.failure);
            if failure.is_none() {
                self.control.cancel();
                on_failure(failure.insert(error));
            }
        };
        let worker = || self.work_on(&work).unwrap_or_else(fail);
        thread::scope(|scope| {
            let _guard = CancelOnPanic(self.control);
            let started = (0..threads).try_for_each(|_| spawn(scope, threads, worker).map(drop));
            started.and_then(|()| alongside()).unwrap_or_else(fail);
        });
        let failure = lock(&self.failure).take();
        failure
            .or(lock(&self.source).fault.take())
            .map_or(Ok(()), Err)
    }

    fn work_on(&self, work: &impl Fn(T) -> Result<R>) -> Result<()> {
        let _guard = CancelOnPanic(self.control);
        while let Some((task_id, task)) = self.take()? {
            self.finish(task_id, work(task)?)?;
        }
        Ok(())
    }

    fn has_room(&self, source: &TaskSource<T>, queue: &ResultQueue<R>) -> bool {
        let is_near = source.next_id < queue.released + WINDOW;
        let is_light = queue.waiting_bytes as u64 <= self.resources.memory() / WAITING_MEMORY_PARTS;
        // In the order of finishing, no result waits for a board, but only for a slow reader.
        let is_held_up = self.order == Order::Input || !queue.waiting.is_empty();
        !is_held_up || (is_near && is_light)
    }

    /// The next task, once there is room for its result.
    fn take(&self) -> Result<Option<(TaskId, T)>> {
        let mut source = lock(&self.source);
        loop {
            self.control.check()?;
            let mut queue = lock(&self.queue);
            if self.has_room(&source, &queue) {
                break;
            }
            queue.is_watched = true;
            drop(self.delivered.wait_timeout(queue, CANCEL_CHECK));
        }
        Ok(source.next())
    }

    pub fn finish(&self, task_id: TaskId, result: R) -> Result<()> {
        let mut queue = lock(&self.queue);
        queue.waiting_bytes += result.bytes();
        queue.waiting.insert(task_id, result);
        let Some(mut deliver) = queue.deliver.take() else {
            return Ok(());
        };
        loop {
            let ready = queue.release(self.order);
            if ready.is_empty() {
                queue.deliver = Some(deliver);
                return Ok(());
            }
            if std::mem::take(&mut queue.is_watched) {
                self.delivered.notify_all();
            }
            drop(queue);
            deliver(ready)?;
            queue = lock(&self.queue);
        }
    }
}

/// For a thread that passes tasks on to other processes, and so must not wait.
#[cfg(feature = "mpi")]
impl<T, R: Waiting> Schedule<'_, T, R> {
    /// The next task, unless another thread is taking one or there is no room for its result.
    pub fn try_take(&self) -> Option<(TaskId, T)> {
        let mut source = self.source.try_lock().ok()?;
        let has_room = self.has_room(&source, &lock(&self.queue));
        if has_room { source.next() } else { None }
    }

    /// Whether the tasks are known to be used up.
    pub fn is_drained(&self) -> bool {
        self.source
            .try_lock()
            .is_ok_and(|source| source.tasks.is_none())
    }

    /// Whether the tasks are used up, and every result has been handed in.
    pub fn is_finished(&self) -> bool {
        self.source.try_lock().is_ok_and(|source| {
            let queue = lock(&self.queue);
            let results = queue.released + queue.waiting.len() as u64;
            source.tasks.is_none() && results == source.next_id
        })
    }
}
