//! Makes a layer from the one before it, shard after shard.
//!
//! The calling thread leads: it gathers each shard's inputs, from memory, files and other ranks,
//! and hands out its bundles. While the workers make those, it gathers for the next shard, and the
//! spills of the last are synced. The source is let go as it is used, so the two layers together
//! take little more room than one.

use super::{
    bundle::Bundle,
    files::ShardName,
    fill::Fill,
    inputs::Inputs,
    layer::Layer,
    mover::{Mover, Unpacked},
    pusher::StateSlots,
    rotor::{Rotor, Sources},
    shard_file::Encoder,
    shard_maker::{MadeShard, ShardMaker},
    team::Team,
    trade::Trader,
};
use crate::{
    distances::exchange::Exchange,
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
pub(super) struct Manner {
    /// Whether the source stays whole.
    pub keeps_source: bool,
    /// Whether cancelling stops it part of the way through, when both layers are lost.
    pub may_stop: bool,
    pub state_slots: StateSlots,
}

/// A worker's own memory.
#[derive(Default)]
struct Workbench {
    unpacked: Unpacked,
    bundle: Bundle,
    encoder: Encoder,
}

/// A shard, and the room that its inputs were in.
type Finished<'a> = (MadeShard<'a>, Inputs<'a>);

/// A shard under way. Whoever is last to let go of it finishes it.
struct ShardJob<'a, 's> {
    inputs: Inputs<'a>,
    maker: ShardMaker<'a, 's>,
    failure: OnceLock<Error>,
    outcome: Sender<Result<Finished<'a>>>,
}

impl<'a> ShardJob<'a, '_> {
    fn let_go(self: Arc<Self>) {
        let Some(mut job) = Arc::into_inner(self) else {
            return;
        };
        job.inputs.clear();
        let made = match job.failure.into_inner() {
            Some(error) => Err(error),
            None => job.maker.finish(),
        };
        // The leader no longer listens if another shard has failed.
        job.outcome.send(made.map(|made| (made, job.inputs))).ok();
    }
}

/// The groups of a bundle, and their shard.
type BundleTask<'a, 's> = (Range<usize>, Arc<ShardJob<'a, 's>>);

/// What is kept from one layer to the next.
pub(super) struct Advancer<'a> {
    team: &'a Team<'a>,
    exchange: &'a dyn Exchange,
    rotor: Rotor<'a>,
    workbenches: Vec<Workbench>,
    spare_inputs: Vec<Inputs<'a>>,
}

impl<'a> Advancer<'a> {
    pub fn new(team: &'a Team, exchange: &'a dyn Exchange) -> Self {
        let workers = 0..team.allotment.workers;
        Advancer {
            team,
            exchange,
            rotor: Rotor::new(team.geometry, team.kernel),
            workbenches: workers.map(|_| Workbench::default()).collect(),
            spare_inputs: Vec::new(),
        }
    }

    /// The layer after `source`, and the states in it on all ranks.
    pub fn advance(&mut self, source: &mut Layer<'a>, manner: Manner) -> Result<(Layer<'a>, u64)> {
        let team = self.team;
        let fills = source.fills.clone();
        let layer_work = LayerWork {
            team,
            mover: Mover {
                rotor: &self.rotor,
                state_slots: manner.state_slots,
            },
            source_depth: source.depth,
            source_fills: &fills,
            may_stop: manner.may_stop,
        };
        let mut foreman = Foreman {
            team,
            trader: Trader::new(team, self.exchange),
            rank: self.exchange.rank(),
            manner,
            target: Layer::uniform(team.geometry, source.depth + 1, source.kind, Fill::Empty),
            reached: 0,
            under_way: VecDeque::new(),
            spare_inputs: &mut self.spare_inputs,
        };
        team.writing(|syncer| {
            let (tasks, queue) = channel::unbounded();
            thread::scope(|scope| {
                for workbench in &mut self.workbenches {
                    let queue = queue.clone();
                    let work = || layer_work.work(queue, workbench);
                    spawn(scope, team.allotment.workers, work)?;
                }
                // If every worker panics, the tasks go with their queue, and nobody waits for them.
                drop(queue);
                foreman.lead(source, syncer, tasks)
            })
        })?;
        let reached = self.exchange.total(foreman.reached);
        foreman.target.share_fills(self.exchange);
        Ok((foreman.target, reached))
    }
}

/// What the workers know of the layer that they are making.
struct LayerWork<'a> {
    team: &'a Team<'a>,
    mover: Mover<'a>,
    source_depth: usize,
    source_fills: &'a [Fill],
    may_stop: bool,
}

impl LayerWork<'_> {
    fn work(&self, queue: Receiver<BundleTask>, workbench: &mut Workbench) {
        for (groups, job) in queue {
            if job.failure.get().is_none()
                && let Err(error) = self.make(groups, &job, workbench)
            {
                job.failure.get_or_init(|| error);
            }
            job.let_go();
        }
    }

    fn make(&self, groups: Range<usize>, job: &ShardJob, workbench: &mut Workbench) -> Result<()> {
        if self.may_stop {
            self.team.control.check()?;
        }
        let sources = Sources {
            depth: self.source_depth,
            fills: self.source_fills,
            inputs: &job.inputs,
        };
        let bundle = &mut workbench.bundle;
        bundle.restart(groups, self.team.geometry.slots(self.source_depth + 1));
        self.mover
            .advance(&sources, &mut workbench.unpacked, bundle);
        job.maker.add(bundle, &mut workbench.encoder)
    }
}

/// The leading thread's part in making one layer.
struct Foreman<'a, 's> {
    team: &'a Team<'a>,
    trader: Trader<'a, 'a>,
    rank: usize,
    manner: Manner,
    target: Layer<'a>,
    /// The states in the shards that have joined the target.
    reached: u64,
    /// The outcomes of the others, oldest first.
    under_way: VecDeque<Receiver<Result<Finished<'a>>>>,
    spare_inputs: &'s mut Vec<Inputs<'a>>,
}

impl<'a> Foreman<'a, '_> {
    fn lead<'s>(
        &mut self,
        source: &mut Layer<'a>,
        syncer: &'s Syncer,
        tasks: Sender<BundleTask<'a, 's>>,
    ) -> Result<()> {
        let mut has_said_why = false;
        for round in 0..self.team.timetable.rounds() {
            self.wait_until_at_most(self.team.allotment.shards_at_once - 1)?;
            if !self.manner.may_stop && !has_said_why && self.team.control.is_cancelled() {
                let depth = self.target.depth;
                let notice = format!("finishing layer {depth}, to save it");
                self.team.control.notice(notice);
                has_said_why = true;
            }
            let mut inputs = self.spare_inputs.pop().unwrap_or_default();
            self.trader.trade(round, source, &mut inputs)?;
            match self.team.timetable.shard(self.rank, round) {
                Some(shard) => {
                    let frames = self.team.geometry.read_frames(shard, source.depth);
                    inputs.fetch(self.team, source, &source.partial_among(frames))?;
                    self.hand_out(self.target.name(shard), inputs, syncer, &tasks);
                }
                None => self.spare_inputs.push(inputs),
            }
            if !self.manner.keeps_source {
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
        tasks: &Sender<BundleTask<'a, 's>>,
    ) {
        let (outcome, finished) = channel::bounded(1);
        self.under_way.push_back(finished);
        let job = Arc::new(ShardJob {
            inputs,
            maker: ShardMaker::new(self.team, syncer, name),
            failure: OnceLock::new(),
            outcome,
        });
        for groups in self.team.geometry.bundles(name.shard) {
            let sent = tasks.send((groups, job.clone()));
            assert!(sent.is_ok(), "every worker has panicked");
        }
        job.let_go();
    }

    /// Lets go of what no later round reads. The shards that are under way still hold their share.
    fn release(&self, source: &mut Layer, round: usize) -> Result<()> {
        let expiry = self.team.timetable.expiry(source.depth, round);
        for &(shard, slot) in &expiry.slots {
            if let Some(slabs) = source.shards[shard].slabs.get_mut(slot) {
                *slabs = Vec::new();
            }
        }
        let mut shards = expiry.shards.iter();
        shards.try_for_each(|&shard| self.team.remove_spill(source, shard))
    }

    fn wait_until_at_most(&mut self, shards: usize) -> Result<()> {
        let excess = self.under_way.len().saturating_sub(shards);
        for finished in self.under_way.drain(..excess) {
            // Only a worker's panic drops a shard, and the scope passes that on.
            let (made, inputs) = finished.recv().map_err(Error::system)??;
            self.reached += made.join(self.team, &mut self.target);
            self.spare_inputs.push(inputs);
        }
        Ok(())
    }
}
