//! Makes a layer from the one before it, shard after shard.
//!
//! The calling thread coordinates: it gathers each shard's inputs, from memory, files and other
//! ranks, and hands out its batches. While the workers make those, it gathers for the next shard,
//! and the spills of the last are synced. The source is freed as it is used, so the two layers
//! together take little more room than one.

use super::frame_exchange::FrameExchange;
use crate::{
    distances::{
        communicator::Communicator,
        dense::{
            expand::{
                expander::{Expander, ExpanderBuffers},
                multi_tile::StateSlots,
                vertical_moves::{SourceLayer, VerticalMoves},
            },
            storage::{
                chunk::Batch,
                files::ShardName,
                fill::Fill,
                inputs::Inputs,
                layer::Layer,
                rank_state::RankState,
                shard_builder::{BuiltShard, ShardBuilder},
                shard_file::Encoder,
            },
        },
    },
    error::{Error, Result},
    machine::spawn,
    store::Syncer,
};
use crossbeam::channel::{self, Receiver, Sender};
use std::{
    collections::VecDeque,
    ops::Range,
    sync::{Arc, OnceLock},
    thread,
};

/// How a layer is to be made.
#[derive(Clone, Copy)]
pub(crate) struct LayerOptions {
    /// Whether the source stays whole.
    pub keeps_source: bool,
    /// Whether cancelling stops it part of the way through, when both layers are lost.
    pub may_stop: bool,
    pub state_slots: StateSlots,
}

/// A worker's own memory.
#[derive(Default)]
struct WorkerBuffers {
    unpacked: ExpanderBuffers,
    batch: Batch,
    encoder: Encoder,
}

/// A finished shard, and the buffers of its inputs.
type Finished<'a> = (BuiltShard<'a>, Inputs<'a>);

/// A shard under way. The last thread to release it finishes it.
struct ShardJob<'a, 's> {
    inputs: Inputs<'a>,
    builder: ShardBuilder<'a, 's>,
    failure: OnceLock<Error>,
    outcome: Sender<Result<Finished<'a>>>,
}

impl<'a> ShardJob<'a, '_> {
    fn release(self: Arc<Self>) {
        let Some(mut job) = Arc::into_inner(self) else {
            return;
        };
        job.inputs.clear();
        let made = match job.failure.into_inner() {
            Some(error) => Err(error),
            None => job.builder.finish(),
        };
        // The coordinator no longer listens if another shard has failed.
        job.outcome.send(made.map(|made| (made, job.inputs))).ok();
    }
}

/// The groups of a batch, and their shard.
type BatchTask<'a, 's> = (Range<usize>, Arc<ShardJob<'a, 's>>);

/// Makes layer after layer, and keeps its buffers between them.
pub(crate) struct LayerBuilder<'a> {
    shared: &'a RankState<'a>,
    exchange: &'a dyn Communicator,
    vertical_moves: VerticalMoves<'a>,
    worker_buffers: Vec<WorkerBuffers>,
    spare_inputs: Vec<Inputs<'a>>,
}

impl<'a> LayerBuilder<'a> {
    pub fn new(shared: &'a RankState, exchange: &'a dyn Communicator) -> Self {
        let workers = 0..shared.allocation.workers;
        LayerBuilder {
            shared,
            exchange,
            vertical_moves: VerticalMoves::new(shared.geometry, shared.kernel),
            worker_buffers: workers.map(|_| WorkerBuffers::default()).collect(),
            spare_inputs: Vec::new(),
        }
    }

    /// The layer after `source`, and the states in it on all ranks.
    pub fn advance(
        &mut self,
        source: &mut Layer<'a>,
        options: LayerOptions,
    ) -> Result<(Layer<'a>, u64)> {
        let shared = self.shared;
        let fills = source.fills.clone();
        let layer_work = LayerWork {
            shared,
            expander: Expander {
                vertical_moves: &self.vertical_moves,
                state_slots: options.state_slots,
            },
            source_depth: source.depth,
            source_fills: &fills,
            may_stop: options.may_stop,
        };
        let mut coordinator = Coordinator {
            shared,
            frame_exchange: FrameExchange::new(shared, self.exchange),
            rank: self.exchange.rank(),
            options,
            target: Layer::uniform(shared.geometry, source.depth + 1, source.kind, Fill::Empty),
            reached: 0,
            under_way: VecDeque::new(),
            spare_inputs: &mut self.spare_inputs,
        };
        shared.writing(|syncer| {
            let (tasks, queue) = channel::unbounded();
            thread::scope(|scope| {
                for buffers in &mut self.worker_buffers {
                    let queue = queue.clone();
                    let work = || layer_work.work(queue, buffers);
                    spawn(scope, shared.allocation.workers, work)?;
                }
                // If every worker panics, the tasks go with their queue, and nobody waits for them.
                drop(queue);
                coordinator.coordinate(source, syncer, tasks)
            })
        })?;
        let reached = self.exchange.total(coordinator.reached);
        coordinator.target.share_fills(self.exchange);
        Ok((coordinator.target, reached))
    }
}

/// The workers' view of the layer that they are making.
struct LayerWork<'a> {
    shared: &'a RankState<'a>,
    expander: Expander<'a>,
    source_depth: usize,
    source_fills: &'a [Fill],
    may_stop: bool,
}

impl LayerWork<'_> {
    fn work(&self, queue: Receiver<BatchTask>, buffers: &mut WorkerBuffers) {
        for (groups, job) in queue {
            if job.failure.get().is_none()
                && let Err(error) = self.make(groups, &job, buffers)
            {
                job.failure.get_or_init(|| error);
            }
            job.release();
        }
    }

    fn make(
        &self,
        groups: Range<usize>,
        job: &ShardJob,
        buffers: &mut WorkerBuffers,
    ) -> Result<()> {
        if self.may_stop {
            self.shared.control.check()?;
        }
        let sources = SourceLayer {
            depth: self.source_depth,
            fills: self.source_fills,
            inputs: &job.inputs,
        };
        let batch = &mut buffers.batch;
        batch.restart(groups, self.shared.geometry.slots(self.source_depth + 1));
        self.expander
            .advance(&sources, &mut buffers.unpacked, batch);
        job.builder.add(batch, &mut buffers.encoder)
    }
}

/// The calling thread's part in making one layer.
struct Coordinator<'a, 's> {
    shared: &'a RankState<'a>,
    frame_exchange: FrameExchange<'a, 'a>,
    rank: usize,
    options: LayerOptions,
    target: Layer<'a>,
    /// The states in the shards that have joined the target.
    reached: u64,
    /// The results of the other shards, oldest first.
    under_way: VecDeque<Receiver<Result<Finished<'a>>>>,
    spare_inputs: &'s mut Vec<Inputs<'a>>,
}

impl<'a> Coordinator<'a, '_> {
    fn coordinate<'s>(
        &mut self,
        source: &mut Layer<'a>,
        syncer: &'s Syncer,
        tasks: Sender<BatchTask<'a, 's>>,
    ) -> Result<()> {
        let mut has_notified = false;
        for round in 0..self.shared.schedule.rounds() {
            self.wait_until_at_most(self.shared.allocation.shards_at_once - 1)?;
            if !self.options.may_stop && !has_notified && self.shared.control.is_cancelled() {
                let depth = self.target.depth;
                let notice = format!("finishing layer {depth}, to save it");
                self.shared.control.notice(notice);
                has_notified = true;
            }
            let mut inputs = self.spare_inputs.pop().unwrap_or_default();
            self.frame_exchange.exchange(round, source, &mut inputs)?;
            match self.shared.schedule.shard(self.rank, round) {
                Some(shard) => {
                    let frames = self.shared.geometry.read_frames(shard, source.depth);
                    inputs.fetch(self.shared, source, &source.partial_among(frames))?;
                    self.hand_out(self.target.name(shard), inputs, syncer, &tasks);
                }
                None => self.spare_inputs.push(inputs),
            }
            if !self.options.keeps_source {
                self.release(source, round)?;
            }
        }
        self.wait_until_at_most(0)
    }

    fn hand_out<'s>(
        &mut self,
        name: ShardName,
        inputs: Inputs<'a>,
        syncer: &'s Syncer,
        tasks: &Sender<BatchTask<'a, 's>>,
    ) {
        let (outcome, finished) = channel::bounded(1);
        self.under_way.push_back(finished);
        let job = Arc::new(ShardJob {
            inputs,
            builder: ShardBuilder::new(self.shared, syncer, name),
            failure: OnceLock::new(),
            outcome,
        });
        for groups in self.shared.geometry.batches(name.shard) {
            let sent = tasks.send((groups, job.clone()));
            assert!(sent.is_ok(), "every worker has panicked");
        }
        job.release();
    }

    /// Frees what no later round reads. The shards that are under way still hold their share.
    fn release(&self, source: &mut Layer, round: usize) -> Result<()> {
        let last_uses = self.shared.schedule.last_uses(source.depth, round);
        for &(shard, slot) in &last_uses.slots {
            if let Some(chunks) = source.shards[shard].chunks.get_mut(slot) {
                *chunks = Vec::new();
            }
        }
        let mut shards = last_uses.shards.iter();
        shards.try_for_each(|&shard| self.shared.remove_spill(source, shard))
    }

    fn wait_until_at_most(&mut self, shards: usize) -> Result<()> {
        let excess = self.under_way.len().saturating_sub(shards);
        for finished in self.under_way.drain(..excess) {
            // Only a worker's panic drops a shard, and the scope passes that on.
            let (made, inputs) = finished.recv().map_err(Error::system)??;
            self.reached += made.join(self.shared, &mut self.target);
            self.spare_inputs.push(inputs);
        }
        Ok(())
    }
}
